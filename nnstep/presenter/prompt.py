"""`--quiz`: questions on a terminal, or answered by lines piped to standard input."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Callable, Sequence
from io import TextIOWrapper

from nnstep.core.text import Phrase, visible
from nnstep.page.blocks import Block, Handout, Note, Section
from nnstep.page.lesson import Lesson
from nnstep.tutor.quiz import Quiz
from nnstep.writers.terminal import progress, show
from nnstep.writers.terminal.bar import BAR
from nnstep.writers.terminal.lines import unstyled
from nnstep.writers.terminal.pen import Pen, pen_for
from nnstep.writers.terminal.sections import draw_handout

LONGEST_LINE = 10_000


def quiz(lesson: Lesson, *, ascii: bool = False) -> None:
    pen = pen_for(sys.stdout, lesson.language, ascii=ascii)
    at_terminal, in_view = sys.stdin.isatty() and sys.stdout.isatty(), list[Block]()
    read = _typed(lambda: _toolbar(in_view, pen)) if at_terminal else _piped(pen)

    def keep(data: Sequence[Phrase]) -> None:
        in_view[:] = map(Note, data)
        if not at_terminal:
            display(Section("", in_view))

    def display(section: Section) -> None:
        if section.heading:
            print()
        show(Handout("", lesson.language, [section]), ascii=ascii)

    def ask(prompt: Phrase) -> str:
        BAR.wipe()
        print()
        text = pen.text(prompt)
        return read(f" {text} " if text.endswith((":", "：")) else f" {text} = ")

    show(Handout(lesson.work.title, lesson.language, []), ascii=ascii)
    with progress(lesson.work, lesson.language, ascii=ascii):
        Quiz(lesson, display, ask, keep).run()


def _toolbar(data: Sequence[Block], pen: Pen) -> str:
    """The data, for the foot of the screen. It takes at most half of that."""
    width, height = shutil.get_terminal_size()
    drawn = draw_handout(Handout("", pen.language, [Section("", data)]), pen, width - 1)
    return "\n".join([line for line in "".join(map(unstyled, drawn)).splitlines() if line][: height // 2])


def _typed(toolbar: Callable[[], str]) -> Callable[[str], str]:
    from prompt_toolkit import PromptSession

    session: PromptSession[str] = PromptSession(bottom_toolbar=toolbar)
    return lambda prompt: session.prompt([("bold", prompt)])


def _piped(pen: Pen) -> Callable[[str], str]:
    """Each answer is printed after its prompt, so that the output reads as the session would."""
    if isinstance(sys.stdin, TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")

    def read(prompt: str) -> str:
        print(prompt, end="", flush=True)
        line = ""
        try:
            line = sys.stdin.readline(LONGEST_LINE)
        finally:
            print(pen.text(visible(answer := line.strip("\ufeff\r\n"))))
        if not line:
            raise EOFError
        return answer

    return read
