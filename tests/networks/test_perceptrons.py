"""Batch, multi-class and augmented perceptrons, against the books' loops in fractions."""

from fractions import Fraction
from random import Random

import numpy as np
import pytest

import nnstep
from nnstep.catalog import open_work
from nnstep.subjects.networks.fast import Arrays
from nnstep.subjects.networks.training.run import Training
from nnstep.tutor.marker import marker_of
from nnstep.tutor.what_if import what_if
from tests.networks.scenarios import sometimes
from tests.support import command, trace, values

BY_HAND = pytest.mark.parametrize("by_hand", [{}, {"round": {"loss": 12}}])
"""Whole numbers in generated code, and then terms."""


def random_scenario(seed, classes, pool=(0, 1, -1, 2, 0.1, -0.2, 0.3, "1/3")):
    rng = Random(seed)
    inputs, units = rng.randint(1, 3), len(classes) if min(classes) == 1 else 1
    scenario = {
        "algorithm": "perceptron",
        "learning_rate": rng.choice(pool[1:2] + pool[3:4]),
        "epochs": rng.choice((1, 3, 8)),
    }
    scenario["weights"] = [rng.choices(pool, k=inputs) for _ in range(units)]
    scenario["samples"] = [
        {"x": rng.choices(pool, k=inputs), "d": rng.choice(classes)} for _ in range(rng.randint(2, 5))
    ]
    return (
        scenario
        | sometimes(rng, batch=rng.choice((2, "all")))
        | ({"bias": rng.choices(pool, k=units)} if seed % 3 else {})
    )


def exact(numbers):
    return np.array([Fraction(str(number)) for number in numbers])


def trained(scenario, signals):
    """`signals(nets, d)` gives each row's multiple of η·x. The bias is the last weight."""
    biases = scenario.get("bias", [0] * len(scenario["weights"]))
    w = np.array([exact([*row, b]) for row, b in zip(scenario["weights"], biases, strict=True)])
    samples = [(exact([*s["x"], int("bias" in scenario)]), s["d"]) for s in scenario["samples"]]
    size = len(samples) if scenario.get("batch") == "all" else scenario.get("batch", 1)
    seen, updates, stopped = [], 0, "epochs"
    while len(seen) < scenario["epochs"] and stopped == "epochs":
        seen.append(w.tolist())
        for first in range(0, len(samples), size):
            change = sum(np.outer(signals(list(w @ x), d), x) for x, d in samples[first : first + size])
            w, updates = w + exact([scenario["learning_rate"]]) * change, updates + bool(change.any())
        if not any(any(signals(list(w @ x), d)) for x, d in samples):
            stopped = "converged"
        elif w.tolist() in seen:
            stopped = "cycle"
    result = {"weights": w[:, :-1].astype(float), "updates": updates, "stopped": stopped}
    return result | ({"bias": w[:, -1].astype(float)} if "bias" in scenario else {})


def contest(rival):
    def signals(nets, d):
        rivals = [j for j, net in enumerate(nets) if j != d - 1 and net >= nets[d - 1]]
        punished = sorted(rivals, key=lambda j: -nets[j])[:1] if rival == "best" else rivals
        return [-1 if j in punished else int(j == d - 1 and bool(rivals)) for j in range(len(nets))]

    return signals


def assert_same(scenario, signals):
    result = nnstep.run(scenario).result
    for key, expected in trained(scenario, signals).items():
        assert np.array_equal(result[key], expected), (key, scenario)


@BY_HAND
@pytest.mark.parametrize("rival", ["all", "best"])
def test_several_classes(by_hand, rival):
    for seed in range(25 if by_hand else 50):
        scenario = random_scenario(seed, range(1, 3 + seed % 4)) | {"form": "multiclass", "rival": rival}
        assert_same(scenario | by_hand, contest(rival))


@pytest.mark.parametrize("rival", ["all", "best"])
def test_several_classes_over_arrays(rival):
    for seed in range(25):
        scenario = random_scenario(seed, range(1, 3 + seed % 3), (0, 1, -1, 2)) | {"form": "multiclass", "rival": rival}
        run = Training(model := open_work(scenario).context.model, Arrays(model))
        run.reach(100)
        assert np.array_equal(run.last.state["weight", 1], trained(scenario, contest(rival))["weights"])


@BY_HAND
def test_a_batch_is_judged_with_the_same_weights(by_hand):
    for seed in range(40):
        scenario = {"batch": "all"} | random_scenario(seed, (0, 1)) | by_hand
        assert_same(scenario, lambda nets, d: [d - int(nets[0] > 0)])


@BY_HAND
@pytest.mark.parametrize("augmented", ["first", "last", "none"])
def test_augmented_samples(by_hand, augmented):
    for seed in range(20):
        scenario = random_scenario(seed, (-1, 1)) | {"book": "duda", "augmented": augmented} | by_hand
        assert_same(scenario, lambda nets, d: [d * int(d * nets[0] <= 0)])


@pytest.mark.parametrize(("augmented", "a"), [("first", [3, 1, 2]), ("last", [1, 2, 3])])
def test_an_augmented_vector_holds_the_bias(augmented, a):
    """y is −(1, 1, 1) and a·y = −6, so a loses 1 throughout."""
    scenario = {"algorithm": "perceptron", "book": "duda", "augmented": augmented, "learning_rate": 1, "epochs": 1}
    scenario |= {"weights": a, "samples": [{"x": [1, 1], "d": -1}]}
    traced = trace(scenario)
    assert (values(traced)["g@1"]["value"], traced["result"]["weights"], traced["result"]["bias"]) == (-6, [0, 1], 2)
    marks = marker_of(open_work(scenario)).mark({"g@1": "-6", "a@1": str([each - 1 for each in a])})
    assert {mark.verdict for mark in marks} == {"right"}


def test_a_class_s_weights_are_answered_together():
    marks = marker_of(open_work("multiclass")).mark({"w2@2": "(1, 1)", "(w1,b)@2": "(-1, -1, 0)", "w3@2": "(-1, 5)"})
    assert [mark.id for mark in marks if mark.verdict != "right"] == ["w3@2"]


def test_a_bias_that_comes_back_to_a_third_is_right():
    scenario = {"algorithm": "perceptron", "learning_rate": 2, "epochs": 1, "bias": "1/3"}
    scenario["samples"] = [{"x": [1], "d": 0}, {"x": [1], "d": 1}]
    marks = marker_of(open_work(scenario)).mark({"b@1": "-1.6667", "b@2": "0.3333"})
    assert [mark.verdict for mark in marks] == ["right", "right"]


@pytest.mark.parametrize("name", ["multiclass", "duda", "batch-perceptron"])
def test_the_matrix_view_takes_the_same_steps(name):
    assert trace(name, "view=matrix")["result"] == trace(name)["result"]


def test_a_batch_is_verified_once_an_epoch():
    assert command("run", "batch-perceptron", "--lang", "en").out.count("After epoch 1,") == 1


def test_what_if_gives_a_sample_another_class():
    signals = what_if(open_work("multiclass"), "d=3").values(1)
    assert [value.value for value in signals if value.role == "signal"] == [-1, -1, 1]


def test_saved_classes_stay_right(tmp_path):
    assert not command("run", "multiclass", "--save", saved := tmp_path / "saved.yaml").status
    assert trace(saved)["result"]["updates"] == 0


def test_classes_from_a_file(tmp_path):
    (tmp_path / "pets.csv").write_text("a,b,kind\n0,0,cat\n1,1,dog\n-1,1,eel\n")
    keys = "algorithm: perceptron\nform: multiclass\nlearning_rate: 1\nbias: 0\ndata: {file: pets.csv, target: kind}"
    (scenario := tmp_path / "pets.yaml").write_text(keys)
    result = trace(scenario)["result"]
    assert (result["weights"], result["labels"]) == ([[0, -2], [2, 0], [-2, 0]], ["cat", "dog", "eel"])


@pytest.mark.parametrize(
    ("name", "setting", "words"),
    [
        ("multiclass", "samples.1.d=0", "There is no class 0"),
        ("multiclass", "samples.1.d=900", "2 to 50 classes"),
        ("multiclass", "weights=[[0, 0], [0, 0]]", "There is no class 3"),
        ("multiclass", "activation=sign", "the largest net decides"),
        ("li-hang", "batch=all", "one by one"),
        ("li-hang", "rival=best", "it needs `form: multiclass`"),
        ("perceptron", "augmented=first", "it needs `book: duda`"),
    ],
)
def test_bad_keys_are_explained(name, setting, words):
    outcome = command("run", name, "--lang", "en", "--set", setting)
    assert outcome.status and words in " ".join(outcome.err.split())
