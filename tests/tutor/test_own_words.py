"""Answers in the words of students' books, and questions that can be solved from their own text.

The numbers were worked by hand. The Hopfield net and the map are Fausett's examples.
"""

import re

import pytest

import nnstep
from nnstep.catalog import open_work
from nnstep.page.work import Work

pytestmark = pytest.mark.quick

HOPFIELD = {
    "algorithm": "hopfield",
    "patterns": [[1, 1, 1, 0]],
    "probes": [[0, 0, 1, 0]],
    "external": True,
    "order": [1, 4, 3, 2],
}
THRESHOLDS = {
    "algorithm": "hopfield",
    "weights": [[0, -0.5, 0.2], [-0.5, 0, 0.6], [0.2, 0.6, 0]],
    "threshold": [-0.1, 0, 0],
    "probes": [[0, 0, 0], [1, 1, 0]],
    "at_zero": 0,
}
MAP = {
    "algorithm": "som",
    "weights": [[0.3, 0.7], [0.6, 0.9], [0.1, 0.5], [0.4, 0.3], [0.8, 0.2]],
    "samples": [[0.5, 0.2]],
    "learning_rate": 0.2,
}
DESCENT = {
    "algorithm": "formula",
    "given": {"x": 1, "y": 2},
    "compute": {"f": "x^2 + 3*y^2 - x*y"},
    "learn": ["x", "y"],
    "learning_rate": 0.1,
    "epochs": 2,
}
DUDA = {
    "algorithm": "perceptron",
    "book": "duda",
    "learning_rate": 1,
    "bias": 0,
    "weights": [0, 0],
    "samples": [{"x": [0, 0], "d": 1}, {"x": [0, 1], "d": 1}, {"x": [1, 0], "d": -1}, {"x": [1, 1], "d": -1}],
}
SOFTMAX = {
    "algorithm": "backprop",
    "book": "pytorch",
    "loss": "cross-entropy",
    "layers": [{"weights": [[0.1, -0.2], [0.4, 0.3], [0, 1]], "bias": [0, 0.1, 0], "activation": "softmax"}],
    "samples": [{"x": [1, 2], "y": 2}],
}
W = "[0 1 1 -1; 1 0 1 -1; 1 1 0 -1; -1 -1 -1 0]"


def marked(scenario, lines, **keys):
    return nnstep.check(scenario, lines.replace(" | ", "\n") + "\n", **keys)


@pytest.mark.parametrize(
    ("scenario", "lines"),
    [
        (HOPFIELD, f"W = {W}"),
        (HOPFIELD | {"divide": "units"}, f"W = 1/4 {W}"),
        (HOPFIELD, "w11 = 0 | E0 = -1 | s = (1, 1, 1, 0) | E = -4"),
        (HOPFIELD, f"Result | W = {W} | s = (1, 1, 1, 0) | E = -4"),
        (HOPFIELD, "Round 1 | net1 = 1 | s1 = 1 | net4 = -2 | Round 2 | net1 = 2 | s1 = 1"),
        (HOPFIELD, "第 1 轮 | net = (1, 2, 2, -2) | 第 2 轮 | net = (2, 2, 3, -3)"),
        (THRESHOLDS, "Probe 1 | s(1) = (1, 0, 1) | Probe 2 | E(0) = 0.4 | Round 1 | net1 = -0.5"),
        (MAP, "D(1) = 0.29 | D(4) = 0.02 | winner = unit 4"),
        (DESCENT, "Epoch 1 | f = 11 | ∇f = (0, 11) | Epoch 2 | f = 2.53 | ∇f = (1.1, 4.4)"),
        (DESCENT, "y(1) = 0.9 | x2 = 0.89 | y^(2) = 0.46"),
        (DUDA, "Step 2 | a·y = 1 | Step 3 | aᵀy = -1 | Step 4 | a^T y = 1"),
        (SOFTMAX, "z = (-0.3, 1.1, 2) | loss = 0.410 | db = (0.067, 0.270, -0.336)"),
    ],
)
def test_each_line_is_read_and_right(scenario, lines):
    marks = marked(scenario, lines)
    assert ([answer.verdict for answer in marks.answers], marks.notes) == (["right"] * lines.count("="), [])


def test_a_test_of_stability_that_was_not_asked_for_is_passed_over():
    marks = marked(HOPFIELD, "net(1) = (1, 2, 2, -2) | Pattern 1 | net = (3, 3, 3, -3)")
    assert [answer.verdict for answer in marks.answers] == ["right"] and "Passed over" in marks.notes[0]


def test_one_triangle_of_a_symmetric_matrix_is_enough():
    upper = "w12 = 1 | w13 = 1 | w14 = -1 | w23 = 1 | w24 = -1 | w34 = -1"
    lower = re.sub(r"w(\d)(\d)", r"w\2\1", upper)
    assert [marked(HOPFIELD, lines, ask=["weight"]).grade for lines in (upper, lower)] == [100, 100]
    assert marked(HOPFIELD, upper.replace("w12 = 1", "w12 = 3"), ask=["weight"]).grade == 83.3


def test_a_diagonal_that_was_kept_is_marked():
    kept = f"W = {W.replace('0', '1')}"
    assert "`diagonal: keep`" in marked(HOPFIELD, kept).notes[0]
    assert marked(HOPFIELD, kept, diagonal="zero").first_wrong == "W"


def test_the_threshold_may_be_inside_the_net():
    lines = "net1(1)@1 = 0.1 | net1(1)@2 = -0.4"
    assert marked(THRESHOLDS, lines).score == 2
    assert marked(THRESHOLDS, lines, threshold_inside=False).score == 0
    inside, outside = (nnstep.run(THRESHOLDS, threshold_inside=flag).result["recalls"] for flag in (True, False))
    assert [(list(each["state"]), each["energy"]) for each in inside] == [
        (list(each["state"]), each["energy"]) for each in outside
    ]


def test_a_wrong_winner_is_not_put_down_to_a_lost_sign():
    [_, winner] = marked(MAP, "D = (0.29, 0.5, 0.25, 0.02, 0.09) | c = 5").answers
    assert (winner.verdict, winner.mistake) == ("wrong", None)


def test_a_winner_earns_as_much_as_its_class():
    lvq = MAP | {"algorithm": "lvq", "classes": [1, 1, 1, 2, 2], "samples": [{"x": [0.5, 0.2], "d": 2}]}
    assert marked(lvq, "D = (0.29, 0.5, 0.25, 0.02, 0.09) | c = 4", ask=["distances", "winners"]).grade == 75


@pytest.mark.parametrize(
    ("scenario", "said"),
    [
        (HOPFIELD, ["Every threshold is 0.", "counts as −1", "order 1, 4, 3, 2.", "E = −½·sᵀ·W·s − s(0)ᵀ·s."]),
        (THRESHOLDS, ["The net leaves θ out", "order 1, 2, 3.", "·W·s + θᵀ·s."]),
        (DUDA, ["g = a·y ≤ 0", "a ← a + η·y"]),
        (DESCENT | {"optimizer": "rmsprop"}, ["s ← ρ·s + (1 − ρ)·g²; Δ = −η·(g/(√(s) + ε))."]),
        (DESCENT | {"optimizer": {"name": "adagrad", "eps": 0}, "given": {"x": 2, "y": 2}}, ["Δ = −η·(g/√(s))."]),
        (SOFTMAX | {"optimizer": "nesterov", "momentum": 0.9, "learning_rate": 1}, ["·v + g; Δ = −η·(g + "]),
    ],
)
def test_a_question_states_what_its_answers_depend_on(scenario, said):
    question = " ".join(str(nnstep.run(scenario, question=True)).split())
    assert [words for words in said if words not in question] == []


def test_augmented_samples_are_kept_in_the_matrix_view():
    assert str(nnstep.run(DUDA, view="matrix")) == str(nnstep.run(DUDA))


def test_a_long_map_tells_its_progress(monkeypatch):
    told = []
    monkeypatch.setattr(Work, "watch", staticmethod(lambda done, most: told.append((done, most))))
    open_work(MAP | {"epochs": 200})
    assert told[-1] == (200, 200) and told == sorted(told)


def test_a_small_gradient_under_a_root_is_followed():
    """With the signals below, g = 0.041062 − 0.04, and Δ = −0.5·g/(0.1·g + 1e-8) = −4.9995."""
    network = {
        "algorithm": "backprop",
        "layers": [
            {"weights": [[0.6, 0.2], [-0.5, 0.9]], "bias": [-0.687, 0.413]},
            {"weights": [[-0.3, -0.4]], "bias": 0.913},
        ],
        "samples": [{"x": [-0.6, 1.4], "d": 1}, {"x": [1, -1.6], "d": 1}, {"x": [0.8, 1.4], "d": 0}],
    }
    keys = {"learning_rate": 0.5, "loss": "squared", "batch": "all", "optimizer": "rmsprop", "weight_decay": 0.1}
    lines = "δ5@1 = 0.182 | δ5@2 = 0.144 | δ5@3 = -0.290 | w45@3 = -5.400"
    assert [answer.verdict for answer in marked(network, lines, **keys).answers] == ["right"] * 4
