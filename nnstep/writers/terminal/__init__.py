"""Lessons as lines of text: on a terminal, down a pipe or in a file."""

from __future__ import annotations

import os
import sys

from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from nnstep.page.blocks import Handout
from nnstep.page.lesson import Lesson
from nnstep.writers.terminal.bar import BAR, progress
from nnstep.writers.terminal.lines import NARROWEST, STYLES, unstyled
from nnstep.writers.terminal.pen import Pen, pen_for
from nnstep.writers.terminal.sections import draw_handout

__all__ = ["progress", "show", "write"]

PAGE_WIDTH = 80


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit with status 1, which here means a wrong answer."""
        raise BrokenPipeError


def show(handout: Handout, *, ascii: bool = False) -> None:
    """Print each section as soon as it is produced."""
    console = _Console()
    width = console.width if sys.stdout.isatty() or os.environ.get("COLUMNS", "").isdigit() else PAGE_WIDTH
    pen = pen_for(sys.stdout, handout.language, ascii=ascii)
    styles = {name: Style.parse(style) for name, style in STYLES.items() if style}
    for lines in draw_handout(handout, pen, max(width, NARROWEST)):
        if console.color_system:
            segments = [
                Segment(text, styles.get(name)) for line in lines for name, text in (*line, ("", "\n"))
            ]
        else:
            segments = [Segment(unstyled(lines))]
        BAR.wipe()
        console.print(Segments(segments), crop=False)


def write(lesson: Lesson) -> bytes:
    """The lesson as plain text."""
    return "".join(map(unstyled, draw_handout(lesson.handout(), Pen(lesson.language), PAGE_WIDTH))).encode()
