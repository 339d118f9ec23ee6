"""`--pause`: a lesson on a projector, one row at a time."""

from __future__ import annotations

import sys
from contextlib import suppress

from nnstep.page.lesson import Lesson
from nnstep.presenter.controls import Controls, WhatIf, Why
from nnstep.presenter.display import Display
from nnstep.presenter.position import Position
from nnstep.writers.terminal import progress
from nnstep.writers.terminal.pen import pen_for


def present(lesson: Lesson, *, ascii: bool = False, why: Why | None = None, what_if: WhatIf | None = None) -> None:
    """Take over the terminal until the user quits. A key whose callback is None is not offered."""
    with suppress(KeyboardInterrupt), progress(lesson.work, lesson.language, ascii=ascii):
        position = Position(lesson)
        pen = pen_for(sys.stdout, lesson.language, ascii=ascii)
        Display(Controls(position, pen, why, what_if)).run()
