"""A student's own design is right if it computes the function, and is told a row that fails if it does not."""

import json
from itertools import product
from random import Random

import numpy as np
import pytest

from nnstep.catalog import open_work
from nnstep.core.text import plain
from nnstep.page.lesson import Lesson
from nnstep.tutor.checking import check_sheet
from nnstep.tutor.marker import marker_of
from nnstep.tutor.quiz import Quiz
from nnstep.tutor.students import text_sheet
from tests.support import ROOT, command


def design(function, **keys):
    return open_work({"algorithm": "design", "function": function, **keys})


def marked(function, text, **keys):
    return check_sheet(design(function, **keys), text_sheet(text, ROOT / "a.txt", "a"), {}).results[0].marked


def test_random_designs_are_judged_by_their_outputs():
    rng, x, seen = Random(0), np.array(list(product((0, 1), repeat=2))), set()
    markers = {(0, 1, 1, 1): marker_of(design("or")), (0, 1, 1, 0): marker_of(design("xor"))}
    for _ in range(500):

        def draw(*shape):
            return np.reshape([rng.randint(-3, 4) / 2 for _ in range(np.prod(shape))], shape)

        size = rng.choice((0, 0, 2, 3, 6))
        w, theta, first, thetas = draw(size or 2), draw(1), draw(size, 2), draw(size)
        y = ((x @ first.T >= thetas) if size else x) @ w >= theta
        answers = {"W1": first, "theta1": thetas, "W2": w, "theta2": theta} if size else {"w": w, "theta": theta}
        for d, marker in markers.items():
            marks = marker.mark({name: str(value.tolist()) for name, value in answers.items()})
            failing = np.flatnonzero(y != d)
            assert len(marks) == len(answers) and all(mark.verdict == "right" for mark in marks) == (not len(failing))
            assert not len(failing) or plain(marks[-1].notes[0]).startswith(f"Row {failing[0] + 1} fails")
            seen.add((bool(size), not len(failing)))
    assert len(seen) == 4


@pytest.mark.parametrize(
    ("function", "text"),
    [
        ("and", "w: [0.3, 0.3]\ntheta: 0.6"),
        ("and", "w1 = 0.1, w2 = 0.2, θ = 0.3"),
        ("and", "w1 = w2 = 1\nθ = 2"),
        ("and", "W1 = 1/3\nW2 = 2/3\nT = 1"),
        ("and", "w = (1, 1)ᵀ\nb = −1.5"),
        ("and", "权值：（2，2）\n阈值：3"),
        ("and", "# Step 3\nw@2: [1 1]\ntheta: 2"),
        ("and", "W1: [[1, 0], [0, 1]]\ntheta1: [1, 1]\nW2: [1, 1]\ntheta2: 2"),
        ("not", "w1: -2\ntheta: -1"),
        ("xor", "W1: [[1, 1], [-1, -1]]\ntheta1: [0.5, -1.5]\nW2: [[1, 1]]\ntheta2: [1.5]"),
        ("xor", "W¹ = [2, −1; −1, 2], θ¹ = (2, 2), W² = (2, 2), θ² = 2"),
        ("xor", "W1:\n  - [20, 20]\n  - [20, 20]\nb1: [-10, -30]\nW2: [1, -2]\nb2: -1"),
        ("xor", "W1: [1, 0, 1; 0, 1, 1]\ntheta1: [1, 1, 2]\nW2: [1, 1, -2]\ntheta2: 1"),
        ("xor", "row1: 0 > theta\nW1: (1, -1), (-1, 1)\ntheta1: 1 1\nW2: 1 1\ntheta2: 1"),
    ],
)
def test_any_design_that_works_earns_full_marks(function, text):
    result = marked(function, text)
    assert (result.grade, result.faults, result.passed_over) == (100, [], [])


@pytest.mark.parametrize(
    ("function", "text", "slip", "grade"),
    [
        ("and", "w: [1, 1]\ntheta: 1", "at-threshold", 50),
        ("and", "w: [1, 1]\ntheta: -1.5", "bias-for-threshold", 50),
        ("nor", "w: [-1, -1]\ntheta: 1", "other-states", 50),
        ("nand", "w: [1, 1]\ntheta: 2", "inverted", 0),
        ("and not", "w1: -1\nw2: 1\ntheta: 0.5", "row-fails", 0),
        ("xor", "w: [1, 1]\ntheta: 1", "one-unit", 0),
        ("xor", "W1: [1, -1; 1, -1]\ntheta1: [0.5, -1.5]\nW2: [1, 1]\ntheta2: 2", "transposed", 0),
        ("xor", "W1: [1, 1; 1, 1]\ntheta1: [1, 2]\nW2: [1, 1]\ntheta2: 1", "row-fails", 33.3),
        ("or", "w: [0, 0]\ntheta: 0", "row-fails", 0),
    ],
)
def test_a_classic_mistake_is_named_once(function, text, slip, grade):
    result = marked(function, text)
    assert len(result.first_made) == 1 and slip in [mistake.name for mistake in result.mistakes]
    assert result.grade == grade


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("w2 < theta", "right"),
        ("θ > w₂", "right"),
        ("0·w1 + 1·w2 − T < 0", "right"),
        ("0w1 + w2 + b < 0", "right"),
        ("2w2 < 2θ", "right"),
        ("net = w2 < θ, so it is off", "right"),
        ("w2 <= theta", "wrong"),
        ("w2 ≥ θ", "wrong"),
        ("w1 < θ", "wrong"),
        ("w2 < 1", "wrong"),
        ("w2*w2 < θ", None),
        ("w2 < θ < w1", None),
        ("w2/w1 < θ", None),
        ("7", None),
    ],
)
def test_an_inequality_may_be_arranged_in_any_way(answer, verdict):
    result = marked("and", f"row2: {answer}\nseparable: yes")
    assert {mark.id: mark.verdict for mark in result.marks}.get("row2") == verdict


def test_the_working_has_points_when_the_scenario_gives_it_some():
    text = "row1: 0 < θ\nrow2: w2 < θ\nrow3: w1 > θ\nseparable: 是\nw: [1, 1]\ntheta: 2"
    assert marked("and", text, points={"inequalities": 4, "separable": 1, "weights": 5}).grade == 80
    assert marked("and", "separable: yes", points={"separable": 1, "weights": 1}).grade == 0
    assert marked("and", "theta: 2").grade == 0


@pytest.mark.parametrize("rest", ["", "theta: 2", "W2: [1, 1]"])
def test_two_layers_without_their_last_threshold_earn_half(rest):
    assert marked("and", f"W1: [1, 0; 0, 1]\ntheta1: [1, 1]\n{rest}").grade == 50


@pytest.mark.parametrize(
    "text", ["w1: 1\ntheta: 2", "w: [1, 1, 1]", "W1: [1, 1; 1, 1]", "W2: [1, 1]\ntheta2: 1", "w: [inf, 1]"]
)
def test_half_a_design_is_set_aside_with_the_reason(text):
    result = marked("xor", f"separable: no\n{text}")
    assert (len(result.marks), len(result.passed_over)) == (1, text.count(":"))


@pytest.mark.parametrize(
    ("function", "typed", "results"),
    [
        ("and", ["yes", "4, 5", "9"], ["right"] * 3),
        ("and", ["yes", "4, 5", "2"], ["right", "right", "wrong"]),
        ("and", ["no", "1, -1", "2"], ["wrong", "wrong", "right"]),
        ("xor", ["no", "1, 0, 1; 0, 1, 1; 1, 1, 2", "1, 1, -2, 1"], ["right"] * 3),
        ("xor", ["no", "1, 0, 1; 0, 1, 1; 1, 0, 1", "1, 1, 2"], ["right", "wrong", "wrong"]),
        ("xor", ["", "", "1, 1, 1"], ["shown", "shown", "right"]),
    ],
)
def test_the_quiz_goes_on_from_the_student_s_own_weights(function, typed, results):
    lines = iter(["0 < θ", "", "", "", *typed])
    quiz = Quiz(Lesson(design(function)), lambda section: None, lambda prompt: next(lines))
    quiz.run()
    assert [outcome.result for outcome in quiz.outcomes] == ["right", "shown", "shown", "shown", *results]


@pytest.mark.parametrize("name", ["design", "design-xor"])
def test_a_class_s_keys_earn_full_marks(name, tmp_path):
    assert command("make", name, "--count", 3, "--out", tmp_path / "set", "--format", "markdown").status == 0
    checked = command("check", name, tmp_path / "set" / "keys" / "answers.csv", "--format", "json")
    assert [student["grade"] for student in json.loads(checked.out)["students"]] == [100] * 3
