import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from nnstep.page.lesson import Lesson
from nnstep.presenter.controls import Controls
from nnstep.presenter.keys import ACTIONS, BY_KEY
from nnstep.presenter.position import Position
from nnstep.writers.terminal.lines import unstyled
from nnstep.writers.terminal.pen import Pen
from tests.presenter.adding import Adding, what_if, why
from tests.presenter.seat import ENTER, TAB, Seat


def seat(work=None, **choices):
    return Seat(Lesson(work or Adding(), **choices), why=why, what_if=what_if)


def row(screen):
    """The current row's words."""
    return next(line for line in screen.splitlines() if line.startswith("►"))[1:50].split()


def test_a_value_is_held_back_for_one_press_and_a_telling_note_comes_last():
    user = seat()
    assert "Paragraph 1." in user.screen
    assert row(user.press(" "))[-1] == "?"
    assert "×7" not in user.screen
    assert row(user.press(" "))[-1] == "0.5"
    assert row(user.press(" "))[-2:] == ["0.5×7", "?"]
    assert row(user.press(" "))[-1] == "3.5"
    assert "So it grows." not in user.screen
    assert "So it grows." in user.press(" ")


def test_the_given_values_the_state_and_the_position_stay_on_screen():
    screen = seat().press("3", ENTER)
    assert all(text in screen for text in ("rate = 0.5", "s = 1.0", "Step 3 of 5"))


@pytest.mark.parametrize(("on", "back"), [(" ", "left"), (ENTER, "c-h"), ("right", "up"), ("pagedown", "pageup")])
def test_going_back_retraces_every_screen(on, back):
    user = seat()
    screens = [user.screen] + [user.press(on) for _ in range(26)]
    assert len(set(screens)) == 27
    assert "The end" in screens[-1]
    assert user.press(on) == screens[-1]
    assert [user.press(back) for _ in range(26)] == screens[-2::-1]


def test_no_action_is_on_a_letter_alone():
    assert all(any(len(key) > 1 or not key.isalpha() for key in action.keys) for action in ACTIONS.values())


def test_a_chinese_keyboard_works():
    user = seat(language="zh")
    assert "第 3 步" in user.press("３", ENTER)
    assert "按键" in user.press("？")


def test_escape_never_quits_and_ctrl_c_always_does():
    for opener in ("escape", "?", "1", "="):
        user = seat()
        user.press(opener, "escape", "escape")
        assert not user.controls.done
        user.press(opener, "c-c")
        assert user.controls.done


def test_a_long_run_goes_no_further_than_it_must():
    work = Adding(10**6)
    user = seat(work)
    user.press(TAB, TAB, TAB)
    assert work.furthest <= work.short_run + 1
    assert "Addition 40000" in user.press(*"40000", ENTER)
    assert "Addition 39999" in user.press("left")
    assert work.furthest == 40000


def test_a_jump_past_the_end_says_where_the_end_is():
    screen = seat().press("9", "9", ENTER)
    assert "Addition 5" in screen
    assert "This run ends at step 5." in screen
    assert "Type a step's number" in seat().press("0", ENTER)


def test_chosen_steps_come_first_and_the_others_can_still_be_reached():
    user = seat(Adding(100), steps="3-4,50,last")
    assert "Addition 3" in user.screen
    headings = [user.press(TAB) for _ in range(5)]
    for screen, heading in zip(
        headings, ("Addition 3", "Addition 4", "Addition 50", "Addition 100", "Total"), strict=True
    ):
        assert heading in screen
    assert "Addition 4\n" in user.press("s-tab", "s-tab", "s-tab")
    assert "Addition 20" in user.press("2", "0", ENTER)
    assert "Rule" in user.press("home")


def test_detail_is_honoured():
    assert "It comes to 2.5." in seat(detail="result").screen
    user = seat(Adding(20), detail="table")
    assert row(user.press(" ")) == ["#1", "?"]
    assert row(user.press(TAB, TAB)) == ["#20", "10.0"]
    assert "Steps 1–12" in user.press("s-tab")


def test_a_clicker_alone_reads_all_of_a_section_taller_than_the_screen():
    user, seen = seat(Adding(paragraphs=40)), ""
    while "Addition" not in user.screen:
        seen += user.screen
        user.press("pagedown")
    assert all(f"Paragraph {n}." in seen for n in range(1, 41))


def test_the_picture_moves_only_with_its_rows_answer():
    user = seat()
    assert "after 0" in user.press(" ", " ", " ")
    assert "after 1" in user.press(" ")
    assert "after 2" in user.press(TAB, TAB)
    assert "goal" not in user.press("p")
    assert "goal" in user.press("f4")


@pytest.mark.parametrize(("size", "shown"), [((130, 24), True), ((50, 40), True), ((50, 24), False)])
def test_the_picture_is_shown_unasked_where_there_is_room(size, shown):
    user = seat()
    user.size = size
    assert ("goal" in user.press(" ")) == shown
    assert ("goal" in user.press("f4")) != shown


def test_why_scrolls_and_closes_to_the_same_row():
    user = seat()
    before = user.press("2", ENTER, " ", " ")
    assert "Explaining t@2" in user.press("f2")
    assert "Reason 30." in user.press("end")
    assert user.press("escape") == before


def test_what_if_replays_to_the_same_row_marks_what_differs_and_can_be_undone():
    user = seat()
    before = user.press("2", ENTER, " ", " ")
    screen = user.press("=", *"rate=0.9", ENTER)
    assert "1.8 (was 1)" in screen
    assert "What if rate=0.9" in screen
    assert row(screen)[-1] == "?"
    assert user.press("delete") == before


def test_a_what_if_that_is_refused_or_ends_sooner_says_so():
    user = seat()
    assert "No such key. Try rate." in user.press("4", ENTER, "=", *"q=1", ENTER)
    assert "This run ends at step 2." in user.press("=", *"last=2", ENTER)
    assert "(was" not in user.press(TAB)


def test_keys_with_no_callback_are_hidden():
    user = Seat(Lesson(Adding()))
    before = user.press(" ")
    assert user.press("f2", "=") == before
    assert "F2" not in before + user.press("?")


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from([*BY_KEY, "escape", "牛"]), max_size=25),
    st.integers(20, 140),
    st.integers(8, 50),
    st.sampled_from([Pen("en"), Pen("zh"), Pen("zh", ascii=True)]),
    st.sampled_from(["full", "table", "result"]),
)
def test_any_keys_at_any_size_fill_the_screen_exactly(keys, width, height, pen, detail):
    controls = Controls(Position(Lesson(Adding(30), detail=detail)), pen, why, what_if)
    for key in keys:
        controls.press(key)
        lines = unstyled(controls.draw(width, height)).splitlines()
        assert len(lines) == height
        assert max(map(cell_len, lines)) <= width
