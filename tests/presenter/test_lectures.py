"""The presenter on the three lectures."""

import re

import pytest

from nnstep.catalog import open_work
from nnstep.page.lesson import Lesson
from nnstep.writers.terminal import write
from tests.presenter.seat import ENTER, TAB, Seat

DECIMAL = re.compile(r"[0-9]+\.[0-9]+")


@pytest.mark.parametrize("width", [40, 80])
@pytest.mark.parametrize(("name", "language"), [("perceptron", "en"), ("backprop", "zh"), ("milk", "zh")])
def test_one_button_shows_every_number_of_the_printed_lesson(name, language, width):
    lesson = Lesson(open_work(name), language)
    user = Seat(lesson, (width, 24))
    screens = ["", user.screen]
    while screens[-1] != screens[-2]:
        screens.append(user.press("pagedown"))
    assert user.controls.position.ended
    assert set(DECIMAL.findall(write(lesson).decode())) <= set(DECIMAL.findall("".join(screens)))


def test_a_preface_shares_the_first_screen():
    screen = Seat(Lesson(open_work("backprop")), (80, 24)).screen
    assert "Source: " in screen and "Net input" in screen


def test_what_if_the_perceptron_lecture_had_the_rate_that_it_states():
    def what_if(work, setting, step):
        return open_work("perceptron", [setting])

    user = Seat(Lesson(open_work("perceptron")), what_if=what_if)
    screen = user.press("2", ENTER, TAB, "=", *"learning_rate=1", ENTER)
    assert all(change in screen for change in ("0 (was 0.9)", "−0.5 (was −0.95)", "2 (was 0.2)", "2 (was 0.65)"))
    assert "0.75 (was" not in screen
    result = " ".join(user.press("end", TAB, TAB).split())
    assert re.search(r"\(0, −0.5, 2, 2\)[^(]*\(was .*\(0.9, −0.85, 0.1, 0.8\)", result)
