"""`--quiz`: questions on a terminal, or answered by lines piped to standard input."""

from __future__ import annotations

import sys
from collections.abc import Callable
from io import TextIOWrapper

from nnstep.core.text import Phrase, visible
from nnstep.page.blocks import Handout, Section
from nnstep.page.lesson import Lesson
from nnstep.tutor.quiz import Quiz
from nnstep.writers.terminal import progress, show
from nnstep.writers.terminal.bar import BAR
from nnstep.writers.terminal.pen import Pen, pen_for

LONGEST_LINE = 10_000


def quiz(lesson: Lesson, *, ascii: bool = False) -> None:
    pen = pen_for(sys.stdout, lesson.language, ascii=ascii)
    read = _typed() if sys.stdin.isatty() and sys.stdout.isatty() else _piped(pen)

    def display(section: Section) -> None:
        if section.heading:
            print()
        show(Handout("", lesson.language, [section]), ascii=ascii)

    def ask(prompt: Phrase) -> str:
        BAR.wipe()
        print()
        return read(f" {pen.text(prompt)} = ")

    show(Handout(lesson.work.title, lesson.language, []), ascii=ascii)
    with progress(lesson.work, lesson.language, ascii=ascii):
        Quiz(lesson, display, ask).run()


def _typed() -> Callable[[str], str]:
    from prompt_toolkit import PromptSession

    session: PromptSession[str] = PromptSession()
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
