"""A progress bar on one line of standard error."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from time import monotonic

from nnstep.core.text import Language, say
from nnstep.page.work import Work
from nnstep.writers.terminal.pen import Pen, pen_for

PATIENCE = 0.5
"""Seconds of computing after which a bar appears."""
REFRESH = 0.1


def bar_text(done: int, most: int, pen: Pen, width: int) -> str:
    """The bar, at least one cell short of the width, so that the cursor stays on its line."""
    from rich.cells import cell_len, set_cell_size

    label, figures = pen.text(say("Working", "计算中")), f"{done:,}/{most:,}"
    room = max(0, min(30, width - cell_len(label + figures) - 4))
    filled = room * min(done, most) // max(most, 1)
    full, empty = "#." if pen.ascii else "█░"
    text = f" {label} {full * filled}{empty * (room - filled)} {figures}"
    return set_cell_size(text, width - 1).rstrip()


class Bar:
    """The terminal's last line, which whatever prints next must wipe first."""

    def __init__(self) -> None:
        self._cells = 0
        self._due = 0.0

    def draw(self, done: int, most: int, pen: Pen) -> None:
        if monotonic() >= self._due:
            self._put(bar_text(done, most, pen, shutil.get_terminal_size().columns))
            self._due = monotonic() + REFRESH

    def wipe(self) -> None:
        """Remove the bar, and start the wait for it afresh."""
        if self._cells:
            self._put("")
        self._due = monotonic() + PATIENCE

    def _put(self, text: str) -> None:
        from rich.cells import cell_len

        blank, self._cells = self._cells - cell_len(text), cell_len(text)
        sys.stderr.write(f"\r{text}{' ' * blank}\r")
        sys.stderr.flush()


BAR = Bar()


@contextmanager
def progress(work: Work | type[Work], language: Language, *, ascii: bool = False) -> Iterator[None]:
    """Show a bar during the work's long computations, if standard error is a terminal.

    Given the class, it watches any work, such as one that computes as it is opened.
    """
    earlier = work.watch
    if sys.stderr.isatty():
        pen = pen_for(sys.stderr, language, ascii=ascii)
        work.watch = staticmethod(partial(BAR.draw, pen=pen))
    BAR.wipe()
    try:
        yield
    finally:
        work.watch = earlier
        BAR.wipe()
