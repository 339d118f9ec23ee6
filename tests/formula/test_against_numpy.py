"""Values against numpy, gradients against finite differences, and each printed line against a reader of formulas."""

from itertools import groupby

import numpy as np
import pytest

from nnstep.catalog import bundled, open_document, open_work
from nnstep.core.maths import Chain, Fenced, Numeral, Power, Ratio, Sign, Symbol, Word
from nnstep.core.text import plain
from nnstep.subjects.formula.wording import equation
from tests.formula.drawn import NUMPY, computed, evaluated, scenario
from tests.formulas import check_formula, check_working

LESSONS = [name for name in bundled() if open_document(name).algorithm == "formula"]


def arrays(given):
    return {name: np.array(value, float) for name, value in given.items()}


def differences(compute, given, name, h=1e-6):
    """From the left and from the right. They disagree at a corner."""
    last, sides = list(compute)[-1], np.zeros((2, *given[name].shape))
    for place in np.ndindex(given[name].shape):
        for side, move in enumerate((-h, h)):
            moved = given[name].copy()
            moved[place] += move
            change = computed(compute, given | {name: moved})[last] - computed(compute, given)[last]
            sides[side, *place] = change / move
    return sides


def check(data):
    work, given = open_work(data), arrays(data["given"])
    result, expected = work.result(), computed(data["compute"], given)
    for name, value in result["values"].items():
        assert np.shape(value) == np.shape(expected[name]), name
        assert np.allclose(value, expected[name], rtol=1e-9, atol=1e-9), name
    for name, gradient in result["gradients"].items():
        others = {each: text for each, text in data["compute"].items() if each != name}
        left, right = differences(others, given | {name: np.array(expected[name])}, name)
        smooth = np.isclose(left, right, rtol=1e-2, atol=1e-2)
        assert np.shape(gradient) == left.shape
        assert np.allclose(np.array(gradient)[smooth], ((left + right) / 2)[smooth], rtol=1e-4, atol=1e-5), name
    return work


@pytest.mark.parametrize("seed", range(80))
def test_a_random_formula(seed):
    work = check(scenario(seed))
    for value in work.values(1)[seed % 3 :: 3]:
        check_formula(value, work.digits)
        check_working(value, work.digits)


def read(maths, values):
    """A printed formula of whole matrices. A dot is the matrix product, or the product with a single number."""
    match maths:
        case Numeral(digits):
            return np.array(float(digits))
        case Symbol():
            return values.get(maths, np.e)
        case Fenced(body, marks):
            return np.abs(read(body, values)) if marks == "||" else read(body, values)
        case Ratio(top, bottom):
            return read(top, values) / read(bottom, values)
        case Power(base, exponent):
            return read(base, values).T if exponent == Symbol("T") else read(base, values) ** read(exponent, values)
    parts = maths.parts
    for signs in ("+−", "·⊙"):
        if places := [n for n, part in enumerate(parts) if isinstance(part, Sign) and part.mark in signs]:
            assert signs == "+−" or len({parts[n] for n in places}) == 1, "Two kinds of product need brackets."
            at = places[-1]
            a, b = (read(Chain(side), values) if side else 0 for side in (parts[:at], parts[at + 1 :]))
            is_product = parts[at].mark == "·" and np.size(a) > 1 and np.size(b) > 1
            return a @ b if is_product else a + b if parts[at].mark == "+" else a - b if signs == "+−" else a * b
    if not isinstance(parts[0], Word):
        return read(*parts, values)
    inside = parts[1].body.parts if parts[1].marks == "()" else parts[1:]
    arguments = [tuple(run) for is_comma, run in groupby(inside, lambda part: part == Sign(",")) if not is_comma]
    axis = {"axis": int(arguments.pop()[-1].digits)} if arguments[-1][0] == Word("axis") else {}
    function = NUMPY[parts[0].text.replace("√", "sqrt")]
    return function(*(read(Chain(argument), values) for argument in arguments), **axis)


@pytest.mark.parametrize("seed", range(40))
def test_the_formulas_at_the_top_of_a_lesson_are_true(seed):
    work = open_work(scenario(seed))
    values = {value.name.symbol: np.array(value.data) for value in work.steps[0].values.values()}
    for line in work.plan.lines:
        name, _, *formula = equation(work.plan, line).parts
        if formula[0] != Word("cof"):
            assert np.allclose(read(Chain(tuple(formula)), values), values[name]), plain(Chain(tuple(formula)))


@pytest.mark.parametrize("name", LESSONS)
def test_a_bundled_lesson(name):
    data = open_document(name).data
    if "learn" not in data and "update" not in data:
        check(data)
        return
    given, samples = arrays(data["given"]), data.get("each", {"": [0]})
    for _ in range(int(data["epochs"])):
        for sample in zip(*samples.values(), strict=True):
            now = given | arrays(dict(zip(samples, sample, strict=True)))
            values = computed(data["compute"], now)
            given |= {each: evaluated(text, values) for each, text in data.get("update", {}).items()}
            for each in data.get("learn", ()):
                slope = differences(data["compute"], now, each).mean(axis=0)
                given[each] = np.array(given[each] - float(data["learning_rate"]) * slope)
    for each, value in open_work(name).result()["given"].items():
        assert np.allclose(value, given[each], atol=1e-6)


def test_the_rbf_weights_are_those_of_least_squares():
    values = open_work("rbf").result()["values"]
    assert values["w"] == pytest.approx(np.linalg.lstsq(np.array(values["Phi"]), [2, 1, -1])[0])


def test_ojas_rule_finds_the_principal_direction():
    x = np.array([[2, 1], [-1, -2], [1.5, 1.5]])
    w = open_work("oja", ["epochs=200", "given.eta=0.005"]).result()["given"]["w"]
    assert w == pytest.approx(np.abs(np.linalg.eigh(x.T @ x)[1][:, -1]), abs=0.02)


@pytest.mark.parametrize("size", range(1, 7))
def test_an_inverse_and_a_determinant_of_each_size(size):
    matrix = np.random.default_rng(size).integers(-4, 5, (size, size)) + 5 * np.eye(size, dtype=int)
    compute = {"B": "inv(A)", "f": "sum(B) + det(A)/1000"}
    check({"algorithm": "formula", "given": {"A": matrix.tolist()}, "compute": compute, "gradients": ["A"][: size < 6]})
