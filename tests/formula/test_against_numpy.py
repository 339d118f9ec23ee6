"""Values against numpy, gradients against finite differences, and each printed line against a reader of formulas."""

import numpy as np
import pytest

from nnstep.catalog import bundled, open_document, open_work
from tests.formula.drawn import computed, evaluated, scenario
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
        left, right = differences(data["compute"], given, name)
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
