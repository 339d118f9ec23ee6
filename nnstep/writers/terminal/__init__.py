"""Lessons as lines of text: on a terminal, down a pipe or in a file.

The layout, and rich with it, is loaded only when there is something to lay out. Most commands want only `progress`.
"""

from __future__ import annotations

from nnstep.page.blocks import Handout
from nnstep.page.lesson import Lesson
from nnstep.writers.terminal.bar import progress
from nnstep.writers.terminal.pen import Pen

__all__ = ["as_text", "progress", "show", "write"]

PAGE_WIDTH = 80


def show(handout: Handout, *, ascii: bool = False) -> None:
    """Print each section as soon as it is produced."""
    from nnstep.writers.terminal.console import Output

    Output().show(handout, PAGE_WIDTH, ascii=ascii)


def write(lesson: Lesson) -> bytes:
    return as_text(lesson.handout()).encode()


def as_text(handout: Handout) -> str:
    from nnstep.writers.terminal.lines import unstyled
    from nnstep.writers.terminal.sections import draw_handout

    return "".join(map(unstyled, draw_handout(handout, Pen(handout.language), PAGE_WIDTH)))
