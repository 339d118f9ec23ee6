"""What stands beside the working of the bundled lessons."""

import re

import pytest
from rich.cells import cell_len

from nnstep.catalog import bundled, open_work
from nnstep.core.text import plain
from nnstep.page.blocks import Table
from nnstep.page.figures import Graph
from nnstep.page.lesson import Lesson
from nnstep.page.live import lives, parts
from nnstep.terms.spell import shown
from nnstep.writers.terminal.pen import Pen
from tests.presenter.seat import ENTER, TAB, Seat
from tests.support import command

SIZES = [(80, 24), (120, 36), (160, 45)]


def seated(name, step, size, language="en", ascii=False):
    user = Seat(Lesson(open_work(name), language), size, pen=Pen(language, ascii))
    user.press(*str(step), ENTER)
    return user


def go_to(user, start):
    """Press on until the current row starts so."""
    for _ in range(200):
        if re.search(rf"^[►>] {re.escape(start)} ", user.screen, re.MULTILINE):
            return user.screen
        user.press(" ")
    raise AssertionError(user.screen)


@pytest.mark.parametrize("name", bundled())
def test_a_scene_never_runs_off_the_screen(name):
    for (width, height), language, ascii in zip(SIZES, ("en", "zh", "en"), (False, False, True), strict=True):
        user = seated(name, 2, (width, height), language, ascii)
        for key in (" ", "f4", " ", " ", TAB, "f4"):
            lines = user.press(key).splitlines()
            assert len(lines) == height and max(map(cell_len, lines)) <= width
            assert user.screen.isascii() or not ascii or open_work(name).algorithm == "apriori"


@pytest.mark.parametrize("name", [name for name in bundled() if open_work(name).algorithm != "apriori"])
def test_a_network_shows_a_value_only_with_its_row(name):
    work = open_work(name)
    section = work.step(1)
    for live in (live for live in lives(section) if isinstance(live.scene.figure, Graph)):
        tables = ((b, block) for b, block in enumerate(section.blocks) if isinstance(block, Table))
        for b, r, row in ((b, r, row) for b, table in tables for r, row in enumerate(table.rows)):
            for value in (v for v in row.values if v.role in ("net", "output", "signal") and v.id in live.scene.marks):
                line = f"{value.name} = {shown(value, work.digits)}".replace("-", "−")
                for answered in (False, True):
                    ranks = live.at(live.moment(b, r, answered)).figure.ranks
                    texts = [plain(text) for rank in ranks for node in rank for text in (node.forward, node.backward)]
                    assert (line in texts) == answered


@pytest.mark.parametrize("name", ["perceptron", "elman", "cascade", "functional-link", "time-delay"])
def test_a_step_leaves_the_weights_with_which_the_next_begins(name):
    def weights(live, moment):
        every = parts(live.at(moment).figure)
        return {place: plain(getattr(part, "detail", part.label)) for place, part in every.items()}

    work = open_work(name)
    for step in range(1, work.reach(3)):
        first, second = (lives(work.step(number))[0] for number in (step, step + 1))
        assert weights(first, first.last) == weights(second, 0)


@pytest.mark.parametrize(("ascii", "frame"), [(False, "║ O4 ║"), (True, "# O4 #")])
def test_outputs_go_forward_and_error_signals_come_back(ascii, frame):
    user = seated("backprop", 1, (120, 36), ascii=ascii)
    assert frame in go_to(user, "O4") and "0.332" not in user.screen
    assert "O4=0.332" in user.press(" ")
    assert frame not in go_to(user, "Err6") and "0.1311" not in user.screen
    assert "Err6=0.1311" in user.press(" ")


def test_on_a_small_screen_the_network_waits_to_be_asked_for():
    user = seated("backprop", 1, (80, 24))
    assert "x1 = 1" not in user.screen
    assert "x1 = 1" in user.press("f4") and "► I4" in user.screen
    user.size = (70, 12)
    assert "no room for the picture" in user.press()


def test_f4_goes_through_the_scenes_and_then_hides_them():
    user = seated("xor", 1, (120, 30))
    seen = [("θ3=0.8" in screen, "class 0" in screen) for screen in (user.screen, *map(user.press, ["f4"] * 3))]
    assert seen[1:] == [(False, True), (False, False), (True, False)]


@pytest.mark.parametrize("size", SIZES)
def test_baskets_light_up_only_with_the_count(size):
    user = seated("milk", 2, size)
    held = go_to(user, "{jam, milk}")
    assert "T8" in held and "►T" not in held
    assert not re.search(r"[0-9]", re.search(r"^► \{jam, milk\}.{0,58}", held, re.MULTILINE)[0])
    assert sorted(re.findall("►(T[0-9])", user.press(" "))) == ["T1", "T3", "T7"]
    assert user.screen.count("[jam]") == user.screen.count("[milk]") == 3


def test_a_level_goes_from_candidates_by_the_scan_to_the_frequent_sets():
    printed = command("run", "milk", "--steps=2").out
    assert printed.index("Candidates C2") < printed.index("Scan the baskets") < printed.index("Frequent L2")


def test_every_line_of_a_run_is_in_one_frame_or_said_not_to_exist():
    work, frames, before = open_work("li-hang"), set(), []
    w1 = w2 = b = 0
    for step in range(1, work.reach(100) + 1):
        (live,) = lives(work.step(step))
        earlier, line = (series.points for series in live.at(0).figure.series[:2])
        new = {value.name: value.value for value in work.values(step) if value.role == "weight"}
        assert earlier == before
        if (w1, w2, b) != (new["w1"], new["w2"], new["b"]):
            w1, w2, b, before = new["w1"], new["w2"], new["b"], line
        view = live.at(live.last)
        _, line, side, arrow = (series.points for series in view.figure.series[:4])
        frames.add(view.figure.bounds)
        assert bool(line) == bool(w1 or w2) != bool(view.caption)
        assert all(w1 * x + w2 * y + b == pytest.approx(0) for x, y in line)
        assert all(w1 * x + w2 * y + b > -1e-9 for x, y in side)
        if line:
            (x, y), (u, v) = arrow
            assert w1 * u + w2 * v + b > 0 and (u - x) * w2 == pytest.approx((v - y) * w1)
    assert len(frames) == 1


@pytest.mark.parametrize("size", SIZES)
def test_words_stand_in_for_a_line_until_the_last_weight_is_out(size):
    user = seated("li-hang", 1, size)
    assert "w = (0, 0), so there is no" in go_to(user, "b")
    assert "there is no" not in user.press(" ")


@pytest.mark.parametrize("name", ["backprop", "li-hang", "milk", "hopfield"])
def test_a_worksheet_has_no_scene(name):
    assert not any(section.scenes() for section in Lesson(open_work(name), worksheet=True).handout().sections)
