"""A section laid out once for one width, and uncovered beat by beat."""

from __future__ import annotations

from nnstep.page.blocks import Section, Table
from nnstep.presenter.beats import Beat, is_worked
from nnstep.writers.terminal.lines import Line
from nnstep.writers.terminal.pen import Pen
from nnstep.writers.terminal.sections import draw_block
from nnstep.writers.terminal.tables import Grid


class Sheet:
    def __init__(self, section: Section, pen: Pen, width: int) -> None:
        self.section, self.width = section, width
        self._pointer = ">" if pen.ascii else "►"
        self._lines: list[Line] = []
        self._spans: dict[tuple[int, int], range] = {(-1, 0): range(0)}
        self._worked: dict[int, Grid] = {}
        self._heads: list[tuple[range, list[Line]]] = []
        for b, block in enumerate(section.blocks):
            if self._lines and self._lines[-1]:
                self._lines.append([])
            if not isinstance(block, Table):
                self._add((b, 0), draw_block(block, pen, width - 1))
                continue
            grid = Grid(block, pen, width - 1)
            start = len(self._lines)
            if is_worked(block):
                self._worked[b] = grid
                self._add((b, 0), grid.head())
                for r in range(len(block.rows)):
                    self._add((b, r), grid.row(r))
            else:
                self._add((b, 0), grid.lines())
            self._heads.append((range(start + 1, len(self._lines)), _indented(grid.head()[-3:])))

    def _add(self, key: tuple[int, int], lines: list[Line]) -> None:
        self._spans[key] = range(len(self._lines), len(self._lines) + len(lines))
        self._lines += _indented(lines)

    def end(self, beat: Beat) -> int:
        return self._spans[beat.block, beat.row].stop

    def shown(self, beat: Beat) -> list[Line]:
        """The lines uncovered so far, with a pointer at the current row."""
        span = self._spans[beat.block, beat.row]
        if beat.block not in self._worked:
            return self._lines[: span.stop]
        first, *rest = self._worked[beat.block].row(beat.row, held=not beat.answered) or [[]]
        return [*self._lines[: span.start], [("changed", self._pointer), *first], *_indented(rest)]

    def head(self, top: int) -> list[Line]:
        """The headings to keep in view when the screen starts at this line, inside a table."""
        return next((head for span, head in self._heads if top in span and top + len(head) in span), [])


def _indented(lines: list[Line]) -> list[Line]:
    return [[("plain", " "), *line] for line in lines]
