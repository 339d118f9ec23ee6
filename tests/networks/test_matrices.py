"""The matrix view. Each printed line is worked again in numpy, from nothing but the matrices printed before it."""

import re
from itertools import pairwise
from random import Random

import numpy as np
import pytest

from nnstep.catalog import open_work
from nnstep.core.maths import Array, Chain, Fenced, Numeral, Power, Ratio, Sign, Symbol, Word
from nnstep.core.text import plain
from nnstep.page.blocks import Equation, Table
from nnstep.page.lesson import Lesson
from nnstep.tutor.assignment import Assignment
from nnstep.tutor.marker import marker_of
from tests.networks import scenarios
from tests.presenter.seat import Seat
from tests.support import CASES, blank_but_for_decimals, command

STEP = CASES / "matrix-overshoot.yaml"


class M(np.ndarray):
    def __matmul__(self, other):
        return self * other if 1 in (self.size, other.size) else np.matmul(self, other)


def matrix(rows):
    return np.array(rows, float, ndmin=2).view(M)


class Sum(int):
    def __pow__(self, terms):
        return terms.sum(axis=int(self), keepdims=True)


def evaluate(maths, known, samples_axis):
    def source(part):
        match part:
            case Symbol("Σ" | "σ" as base, indices):
                return "sigmoid" if base == "σ" else f"Sum({samples_axis if indices == ('k',) else 1 - samples_axis})**"
            case Symbol() | Ratio(Symbol(base="∂E" | "∂J" | "∂L" | "∂C")):
                return "matrix(np.e)" if part == Symbol("e") else f"known[{plain(part)!r}]"
            case Numeral(digits):
                return f"matrix({digits.replace('½', '0.5')})"
            case Array(rows):
                return f"np.block([{', '.join('[' + ', '.join(map(source, row)) + ']' for row in rows)}]).view(M)"
            case Power(base, exponent):
                return f"({source(base)}).T" if exponent == Symbol("T") else f"({source(base)})**({source(exponent)})"
            case Ratio(top, bottom):
                return f"(({source(top)})/({source(bottom)}))"
            case Sign(mark):
                return {"−": "-", "·": "@", "⊙": "*"}.get(mark, mark)
            case Word(text):
                return text.replace("√", "sqrt")
            case Fenced(body):
                return f"({source(body)})"
            case Chain(parts):
                return " ".join(map(source, parts))

    functions = {"max": np.maximum, "tanh": np.tanh, "ln": np.log, "sqrt": np.sqrt, "step": lambda z: 1.0 * (z > 0)}
    functions["sigmoid"] = lambda z: 1 / (1 + np.exp(-z))
    functions["softmax"] = lambda z: np.exp(z) / np.exp(z).sum(axis=1 - samples_axis, keepdims=True)
    return eval(source(maths), {**globals(), **functions, "known": known})


def sides(parts, marks):
    cuts = [-1, *(n for n, part in enumerate(parts) if isinstance(part, Sign) and part.mark in marks), len(parts)]
    return [Chain(parts[a + 1 : b]) for a, b in pairwise(cuts)]


def feedforward(seed):
    rng, scenario = Random(seed), scenarios.network(seed, "feedforward")
    scenario = {key: value for key, value in scenario.items() if key not in ("notation", "input_activation", "fixed")}
    scenario |= {"book": rng.choice(("ng", "nielsen", "pytorch", "standard")), "view": "matrix", "batch": "all"}
    scenario |= {"digits": 10, "epochs": 1} | rng.choice(
        ({}, {}, {"optimizer": {"name": "rmsprop", "eps": 0.1}}, {"weight_decay": 0.1})
    )
    scenario |= {"loss": "mse"} if scenario["loss"] == "squared" and seed % 2 else {}
    for layer in scenario["layers"]:
        layer["activation"] = "sigmoid" if isinstance(layer["activation"], list) else layer["activation"]
        if rng.random() < 0.3:
            layer |= {"rows": "inputs", "weights": [*map(list, zip(*layer["weights"], strict=True))]}
    return scenario


@pytest.mark.parametrize("seed", range(30))
def test_each_formula_and_each_working_gives_its_matrix(seed):
    scenario = feedforward(seed)
    work, axis = open_work(scenario), int(scenario["book"] != "pytorch")
    known = {
        name: matrix(float(number))
        for name, number in re.findall(r"(\S+) = ([\d.e-]+)", plain(work.given()).replace("−", "-"))
    }
    for block in (block for section in work.opening() for block in section.blocks if isinstance(block, Equation)):
        for stated in sides(block.maths.parts, ","):
            name, numbers = sides(stated.parts, "=")
            known[plain(name)] = evaluate(numbers, {}, axis)
    blocks = work.step(3, whole=True).blocks
    assert not any(isinstance(block, Table) for block in blocks)
    for line in (block for block in blocks if isinstance(block, Equation)):
        name, *ways, result = sides(line.maths.parts, "←=≈")
        numbers = evaluate(result, {}, axis)
        known[f"{plain(name)}(t−1)"] = 0 * numbers
        for way in ways:
            found = evaluate(way, known, axis)
            assert found.shape == numbers.shape and np.allclose(found, numbers, atol=1e-6, rtol=1e-4), plain(line.maths)
        assert np.allclose(numbers[numbers != 0], [float(v.value) for v in line.values if v.value], atol=1e-9)
        known[plain(name)] = numbers


@pytest.mark.parametrize("kind", scenarios.KINDS)
def test_every_kind_prints_each_value_once_and_its_key_is_right(kind):
    for seed in range(3):
        work = open_work(scenarios.network(seed, kind) | {"book": "ng", "epochs": 1})
        rows = (row for b in work.step(1).blocks for row in (b.rows if isinstance(b, Table) else [b]))
        shown = [value.id for row in rows for value in getattr(row, "values", ())]
        wanted = [v.id for step in work.span(1) for v in work.values(step) if v.role in ("net", "output")]
        assert len(set(shown)) == len(shown) and set(wanted) <= set(shown)
        answers = Assignment(work).answers("en")
        assert {mark.verdict for mark in marker_of(work).mark_readable(answers, diagnose=False).marks} == {"right"}


def test_a_batch_of_five_fits_two_screens():
    lines = command("run", "matrix-batch").out.splitlines()
    first = lines.index("Steps 1–5 · samples 1, 2, 3, 4, 5")
    assert lines.index("Result") - first <= 48 and max(map(len, lines)) <= 80
    assert command("run", "matrix-batch", "--steps", "2,4").out.count("Steps 1–5") == 1


def test_a_slip_or_a_pin_is_shown_cell_by_cell():
    assert "z¹1" in command("run", STEP, "--set", "slip=bias-left-out").out.partition("Step 1")[2]
    assert "(pinned)" in command("run", STEP, "--set", "pin={z^1_1: 7}").out


def test_whole_matrices_are_marked_and_carried():
    answers = {"a1": "(9, 3)", "dW1": [[56, 28, 84], [28, 14, 42]], "dW2": [-126, -42], "W2": "[[65, 22]]"}
    marks = marker_of(open_work(STEP)).mark(answers)
    assert [mark.verdict for mark in marks] == ["right", "right", "wrong", "carried"]
    [alone] = marker_of(open_work(STEP)).mark({"dW2": [-126, -42]})
    assert "gradient-sign" in [slip.name for slip in alone.mistakes]


def test_a_matrix_the_wrong_way_round_is_named_and_a_transpose_mark_is_read():
    marker, turned = marker_of(open_work(STEP)), "[[56, 28], [28, 14], [84, 42]]"
    assert marker.mark({"dW1": turned + "^T"})[0].verdict == "right"
    assert "is 2×3, and yours is 3×2" in plain(marker.mark_readable({"dW1": turned}).faults[0].cause)


def test_a_wrong_gradient_in_notes_is_not_taken_for_a_change(tmp_path):
    (tmp_path / "notes.txt").write_text("dZ2 = -14\ndW[2] = [-126 -42]\n", "utf-8")
    assert re.search(r"dW\[2\] .* carried", command("check", STEP, tmp_path / "notes.txt").out)


def test_a_matrix_has_its_samples_as_the_book_has_them():
    rows, columns = "[[0.2, 1.5], [1.3, -0.6]]", "[[0.2, 1.3], [1.5, -0.6]]"
    ng = ("notation={samples: columns}",)
    for settings, right, wrong in (((), rows, columns), (ng, columns, rows)):
        marker = marker_of(open_work("matrix-softmax", settings))
        assert [marker.mark({"Z1": answer})[0].verdict for answer in (right, wrong)] == ["right", "wrong"]


def test_a_result_alone_has_the_gradients():
    assert "dW² = [ 126  42 ]" in command("run", STEP, "--set", "learning_rate=", "--detail", "result").out


def test_a_sheet_has_a_line_for_each_matrix():
    lines = re.findall(r"^(\S+)@5:", blank_but_for_decimals(open_work("matrix-batch")), re.MULTILINE)
    assert lines == ["Z1", "A1", "Z2", "A2", "J", "dZ2", "dZ1", "dW2", "db2", "dW1", "db1", "W2", "b2", "W1", "b1"]


def test_the_presenter_holds_each_answer_and_takes_a_batch_as_one_page():
    user = Seat(Lesson(open_work("matrix-batch", ["epochs=2"]), steps="2"))
    assert "1–5" in user.screen and "?" in user.screen and "−0.65" not in user.screen
    assert "−0.65" in user.press("right")
    assert "6–10" in user.press("c-i", "c-i")
    assert "1–5" in user.press("s-tab")
