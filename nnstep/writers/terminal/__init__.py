"""Lessons as lines of text: on a terminal, down a pipe or in a file."""

from __future__ import annotations

import os
import sys

from nnstep.page.blocks import Handout
from nnstep.page.lesson import Lesson
from nnstep.writers.terminal.bar import BAR, progress
from nnstep.writers.terminal.lines import NARROWEST, unstyled
from nnstep.writers.terminal.pen import Pen, pen_for
from nnstep.writers.terminal.sections import draw_handout

__all__ = ["progress", "show", "write"]

PAGE_WIDTH = 80


def show(handout: Handout, *, ascii: bool = False) -> None:
    """Print each section as soon as it is produced."""
    from nnstep.writers.terminal.console import Output  # Only a terminal needs rich.

    console = Output()
    width = console.width if sys.stdout.isatty() or os.environ.get("COLUMNS", "").isdigit() else PAGE_WIDTH
    pen = pen_for(sys.stdout, handout.language, ascii=ascii)
    for lines in draw_handout(handout, pen, max(width, NARROWEST)):
        BAR.wipe()
        console.put(lines)


def write(lesson: Lesson) -> bytes:
    """The lesson as plain text."""
    return "".join(map(unstyled, draw_handout(lesson.handout(), Pen(lesson.language), PAGE_WIDTH))).encode()
