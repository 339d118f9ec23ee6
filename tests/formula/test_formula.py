"""What a lecturer and a student do with typed formulas."""

import math
from fractions import Fraction

import numpy as np
import pytest

from nnstep.catalog import open_work
from nnstep.core.problem import Problem
from nnstep.core.text import plain
from nnstep.homework.variants import variants
from nnstep.page.lesson import Lesson
from nnstep.page.live import lives
from nnstep.reading.document import parse_document
from nnstep.terms.spell import Spelling
from nnstep.tutor.assignment import Assignment
from nnstep.tutor.marker import marker_of
from nnstep.tutor.what_if import what_if
from nnstep.writers.formats import render


def work_of(text):
    return open_work(parse_document(f"algorithm: formula\n{text.replace(' | ', chr(10))}".encode(), "own.yaml"))


def formulas(work, step=1):
    return {value.name: plain(Spelling(value, 4).formula) for value in work.values(step)}


def verdicts(work, answers):
    return [mark.verdict for mark in marker_of(work).mark(answers)]


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("(2*x + 3)^2", "4·(2·x + 3)"),
        ("0.5*(y - x)^2", "−(y − x)"),
        ("1/x", "−1/x²"),
        ("sigmoid(x)", "f·(1 − f)"),
        ("x^2 - x*y", "2·x − y"),
        ("y*ln(x)", "y/x"),
    ],
)
def test_a_derivative_is_written_as_by_hand(typed, printed):
    assert formulas(work_of(f"given: {{x: 2, y: 5}} | compute: {{f: {typed}}} | gradients: x"))["∂f/∂x"] == printed


@pytest.mark.parametrize(
    ("typed", "gradient"),
    [
        ("sum(relu(x))", [0, 0, 1, 1]),
        ("sum(abs(x))", [-1, 0, 1, 1]),
        ("max(x)", [0, 0, 1, 0]),
        ("sum(max(x, 2))", [0, 0, 1, 1]),
        ("sum(max(2, x))", [0] * 4),
        ("min(-x)", [0, 0, -1, 0]),
    ],
)
def test_corners_and_ties(typed, gradient):
    work = work_of(f"given: {{x: [-1, 0, 2, 2]}} | compute: {{f: {typed}}} | gradients: x")
    assert work.result()["gradients"]["x"] == gradient


def test_a_threshold_is_exact_and_its_value_at_zero_is_stated():
    text = "given: {x: [0.1, 0.2, -0.3]} | compute: {s: sign(sum(x))}"
    assert work_of(text).result()["values"] == {"s": 0}
    assert (work := work_of(f"{text} | at_zero: 1")).result()["values"] == {"s": 1}
    assert "sign(0) = 1" in render(Lesson(work), "text").decode()


def test_updates_all_read_the_old_values():
    work = work_of("given: {a: 1, b: 1} | update: {a: b, b: a + b} | epochs: 10")
    assert work.result() == {"values": {}, "gradients": {}, "given": {"a": 89, "b": 144}}


def test_a_split_gives_each_operation_a_node():
    work = work_of("given: {a: 2, x: 3, c: -1} | compute: {f: relu(a*x + c)} | gradients: [x] | split: true")
    assert list(formulas(work).items())[:3] == [("s1", "a·x"), ("s2", "s1 + c"), ("f", "max(0, s2)")]
    assert verdicts(work, {"ds1/dx": 2, "df/ds1": 1, "dx": 2}) == ["right"] * 3


def test_adam_on_batch_normalisation_keeps_both_epsilons():
    """Adam's first step moves each number by the rate, against its gradient's sign."""
    settings = ["compute.L=sum((Y - 2)^2)", "learn=[gamma, beta]", "learning_rate=0.1", "optimizer=adam"]
    work = open_work("batch-norm", settings)
    assert work.result()["given"]["beta"] == pytest.approx([1.1, -0.9])
    assert "ε′" in formulas(work)["Δγ1"] and "′" not in formulas(work)["X̂11"]
    assert len(variants(work, 2, 0).scenarios) == 2


def test_names_are_typed_as_in_the_scenario_or_as_printed():
    work = work_of(
        "given: {W2: [[1, 2], [3, 4]], z: [1, 2], z2: 3, eps: 2} | compute: {x_hat: W2 @ z*eps, L: z2*sum(x_hat)}"
        " | gradients: [W2, z, z2, eps]"
    )
    answers = {"x_hat": "(10, 22)", "x̂2": 22, "dW2": [[6, 12], [6, 12]], "dL/dW2_12": 12, "∂L/∂W2,21": 6}
    answers |= {"dz": "(24, 36)", "dz(2)": 36, "dL/dz2": 32, "deps": 48, "L@final": 96}
    for typed, answer in answers.items():
        assert verdicts(work, {typed: answer}) == ["right"], typed


def test_momentum_is_stated_and_its_changes_are_answered_whole():
    work = work_of(
        "given: {b1: [1, 2]} | compute: {f: b1 @ b1} | learn: b1 | learning_rate: 0.1 | momentum: 0.5 | epochs: 2"
    )
    assert "α times the one before" in render(Lesson(work), "text").decode()
    assert verdicts(work, {"Δb1@2": "(-0.26, -0.52)", "b1@2": "(0.54, 1.08)"}) == ["right"] * 2


def test_a_wrong_value_is_carried_through_the_steps():
    answers = {"dp@1": 50, "p@1": 1, "f@2": 25, "dp@2": 20, "p@2": -1, "p@final": -1.4}
    assert verdicts(open_work("descent"), answers) == ["wrong", *["carried"] * 5]


SQUARE = "given: {A: [[1, 2], [3, 5]], B: [[2, 1], [0, 3]]} | compute: "
GRAPH = "given: {z: 3} | compute: {p: -z, q: exp(p), r: q + 1, f: 1/r} | gradients: z"


@pytest.mark.parametrize(
    ("scenario", "answers", "slip"),
    [
        ("cross-entropy", {"L": -math.log10(0.253716)}, "log-base-ten"),
        ("given: {x: 2} | compute: {f: cos(x)}", {"f": math.cos(math.radians(2))}, "degrees"),
        ("batch-norm", {"v": "(7, 300)"}, "sample-variance"),
        (SQUARE + "{P: softmax(A)}", {"P": [[0.1192, 0.0474], [0.8808, 0.9526]]}, "softmax-down-columns"),
        (SQUARE + "{P: A @ B.T}", {"P": [[2, 7], [6, 18]]}, "transposed"),
        (SQUARE + "{P: A @ B}", {"P": [[2, 2], [0, 15]]}, "cell-by-cell"),
        ("formula", {"dW": [[0.2, 0.4], [0.2, 0.4]]}, "local-only"),
        ("descent", {"dp@1": 30}, "inner-left-out"),
        ("computational-graph", {"dy": 30}, "one-path"),
        ("formula", {"dx": [0.304, 0.284]}, "transpose-left-out"),
        ("formula", {"dW": [[0.088, 0.104], [0.176, 0.208]]}, "gradient-transposed"),
        (GRAPH, {"dz": 0.0549}, "output-for-input"),
        ("given: {z: 3} | compute: {y: sigmoid(z)} | gradients: z", {"dz": -6}, "input-for-output"),
        ("descent", {"p@1": 12}, "uphill"),
        ("given: {a: 2, b: 7} | update: {a: a*b, b: a + b}", {"b@1": 21}, "updated-too-soon"),
    ],
)
def test_each_slip_is_named_and_can_be_made(scenario, answers, slip):
    work = work_of(scenario) if ":" in scenario else open_work(scenario)
    [(typed, answer)] = answers.items()
    [mark] = marker_of(work).mark({typed: round(answer, 4) if isinstance(answer, float) else answer})
    assert slip in [mistake.name for mistake in mark.mistakes]
    assert open_work(work.document, [f"slip={slip}"]).result() != work.result()


def test_pin_and_round_carry_on():
    work = open_work("formula", ["pin={df/dq1: 1}", "round={value: 1}"])
    assert work.result()["gradients"]["W"] == [[0.2, 0.4], [0.12, 0.24]]


def test_only_the_named_gradients_are_asked_for():
    parts = Assignment(open_work("dropout", ["gradients=[w]"])).parts
    assert [blank.id for blank in parts["gradients"]] == [f"∂E/∂w{n}@1" for n in range(1, 5)]


def test_what_if_changes_the_sample_of_a_later_epoch():
    work = what_if(open_work("oja", ["epochs=2"]), "x=(0, 3)", 5)
    assert work.document.data["each"]["x"] == [["2", "1"], ["0", "3"], ["1.5", "1.5"]]
    assert what_if(open_work("descent"), "eta=0.125").result()["given"] == {"p": -1.5}
    adam = what_if(open_work("descent", ["optimizer=adam"]), "β1=0.5")
    assert next(value.value for value in adam.values(1) if value.role == "moment") == 30


def drawn(work, name):
    return [np.vectorize(Fraction)(each["given"][name]) for each in variants(work, 8, 0).scenarios]


def test_variants_keep_the_form_of_each_given_value():
    assert {tuple(sorted(y)) for y in drawn(open_work("cross-entropy"), "y")} == {(0, 0, 1)}
    assert all({*m} == {0, 1} for m in drawn(open_work("dropout"), "m"))
    assert {p.item() for p in drawn(open_work("dropout"), "p")} == {Fraction(1, 5)}
    entropy = work_of("given: {p: [0.5, 0.25, 0.25]} | compute: {H: -sum(p*log2(p))}")
    assert entropy.result()["values"] == {"H": 1.5}
    assert all(p.sum() == 1 and p.min() > 0 for p in drawn(entropy, "p"))
    assert all(
        3 <= w.min() <= w.max() <= 5 for w in drawn(open_work("formula", ["vary={W: [3, 5], waive: sizes}"]), "W")
    )
    graph = open_work("computational-graph")
    assert all(y != z for y, z in zip(drawn(graph, "y"), drawn(graph, "z"), strict=True))


def test_the_graph_follows_the_rows():
    section = open_work("computational-graph").step(1)
    live = lives(section)[0]

    def seen(*place):
        graph = live.at(live.moment(*place)).figure
        nodes = {plain(n.label): (plain(n.forward), plain(n.backward)) for rank in graph.ranks for n in rank}
        return nodes, sorted(plain(edge.label) for edge in graph.edges if edge.label)

    assert seen(0, 0, False)[0]["a"] == ("", "") and seen(0, 0, True)[0]["a"] == ("5", "")
    assert seen(1, 1, False)[1] == ["5"] and seen(1, 1, True)[1] == ["5", "6"]
    assert seen(1)[0]["y"] == ("3", "39")


def test_a_product_lights_its_row_and_its_column():
    live = lives(open_work("attention").step(1))[0]
    assert live.at(live.moment(0, 1, False)).lit == {(0, 0), (0, 1), (0, 2), (2, 1), (3, 1), (4, 1)}


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("given: {x: 1} | compute: {f: X}", 3, "Did you mean `x`"),
        ("given: {x: 1} | compute: {f: E}", 3, "Nothing is named `E`"),
        ("given: {x: 1} | compute: {f: e, e: x}", 3, "no value yet"),
        ("given: {x: 1} | compute: {f: __import__('os')}", 3, "not allowed"),
        ("given: {x: 1} | compute: {f: log(x)}", 3, "ln or log2"),
        (f"given: {{x: 1}} | compute: {{f: {'-' * 190}x}}", 3, "within one another"),
        ("given: {x: [1, 2], W: [[1, 2, 3]]} | compute: {f: W @ x}", 3, "a 1×3 matrix and a vector of 2"),
        ("given: {x: [1, 2], y: [1, 2, 3]} | compute: {f: x*y}", 3, "cell-by-cell"),
        ("given: {x: [1, 2]} | compute: {f: sum(x, axis=1)}", 3, "only axis 0"),
        ("given: {x: [1, 2]} | compute: {f: x^2} | gradients: x", 3, "of one number"),
        ("given: {x: 0} | compute: {f: sqrt(x)} | gradients: x", 4, "divides by 0"),
        ("given: {A: [[1, 2], [3, 6]]} | compute: {B: A*exp(1)/7, f: inv(B)}", 3, "no inverse"),
        ("given: {x: 3} | compute: {f: x^4} | learn: x | learning_rate: 1 | epochs: 50", 3, "smaller `learning_rate`"),
        ("given: {x: 3} | compute: {f: x} | learn: x", 4, "needs a learning rate"),
        ("given: {x: 3} | compute: {f: x} | momentum: 0.5", 4, "needs `learn`"),
        ("given: {w: [1, 2]} | update: {w: sum(w)}", 3, "old one's size"),
        ("given: {eta: 1, η: 2} | compute: {f: eta}", 2, "printed as η"),
        ("each: {x: [1, 2], y: [1]} | compute: {f: x}", 2, "Give 2 values"),
        (f"given: {{x: {[1] * 21}}} | compute: {{f: outer(x, x)}}", 3, "441 cells"),
        (f"given: {{x: {[1] * 20}}} | update: {{x: x/2}} | epochs: 2000", 4, "1000 steps"),
    ],
)
def test_bad_input_is_refused_at_its_line(text, line, words):
    with pytest.raises(Problem) as refused:
        work_of(text)
    assert refused.value.faults[0].line == line and words in str(refused.value)
