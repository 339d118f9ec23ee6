import pytest

from tests.terminal.pseudo import Terminal, needs_pty

pytestmark = needs_pty

PAGE_DOWN, PAGE_UP, RIGHT, LEFT, ESCAPE, CTRL_C = "\x1b[6~", "\x1b[5~", "\x1b[C", "\x1b[D", "\x1b", "\x03"
SLOW_RUN = """
from nnstep.page.lesson import Lesson
from nnstep.presenter import present
from tests.presenter.adding import Adding
present(Lesson(Adding(10**6, slow_after=30)))
"""


def is_cooked(terminal):
    import termios

    wanted = termios.ECHO | termios.ICANON | termios.ISIG
    return termios.tcgetattr(terminal.child.child_fd)[3] & wanted == wanted


def assert_restored(terminal):
    assert terminal.finish() == 0
    assert is_cooked(terminal)
    assert terminal.output.rfind(b"\x1b[?1049l") > terminal.output.rfind(b"\x1b[?1049h") >= 0
    assert not terminal.screen.cursor.hidden
    assert b"Traceback" not in terminal.output


@pytest.mark.parametrize("quit_key", ["q", CTRL_C])
def test_the_back_propagation_lecture_from_a_clicker(tmp_path, quit_key):
    with Terminal("-m", "nnstep", "run", "backprop.yaml", "--pause", "--lang", "en", cwd=tmp_path) as terminal:

        def current_row_ends(value):
            return lambda: f"{value}\n\n" in terminal.text.partition("\n►")[2]

        terminal.until("? help")
        assert not is_cooked(terminal)
        terminal.press("1\r", current_row_ends("?"))
        for on, back in ((" ", LEFT), ("\r", "\x7f"), (RIGHT, PAGE_UP), (PAGE_DOWN, PAGE_UP)):
            terminal.press(on, current_row_ends("−0.7"))
            terminal.press(back, current_row_ends("?"))
        terminal.press("?", "Esc never quits")
        terminal.press(ESCAPE, current_row_ends("?"))
        terminal.press(ESCAPE + " ", current_row_ends("−0.7"))
        terminal.resize(40, 20)
        terminal.until("= −0.7")
        terminal.resize(80, 24)
        terminal.press("\t", "−0.408")
        terminal.child.send(quit_key)
        assert_restored(terminal)


def test_a_far_jump_shows_progress_and_ctrl_c_quits_it():
    with Terminal("-c", SLOW_RUN) as terminal:
        terminal.until("Paragraph 1.")
        terminal.press("120\r", "Addition 120")
        terminal.press("900000\r", "/1,000,000")
        terminal.child.send(CTRL_C)
        assert_restored(terminal)


def test_no_color_leaves_the_presenter_without_colour():
    with Terminal("-c", SLOW_RUN, NO_COLOR="1") as terminal:
        terminal.until("? help")
        assert {cell.fg for line in terminal.screen.buffer.values() for cell in line.values()} == {"default"}
