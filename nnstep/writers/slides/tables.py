"""A table at one size and width, any of whose rows can be put on a slide under its headings."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from pptx.util import Pt

from nnstep.core.maths import Chain, Sign, chain
from nnstep.core.text import Joined, Phrase, plain
from nnstep.page.blocks import Row, Table
from nnstep.writers.cells import follows_working, has_headings, is_blank, is_flush_right, tone_of, with_equals_signs
from nnstep.writers.office import RULE, SHADE
from nnstep.writers.shapes import has_maths
from nnstep.writers.slides.deck import LEFT, frame
from nnstep.writers.slides.pieces import Piece
from nnstep.writers.slides.text import LEADING, ink_of, lines_of, paragraph, parsed, solid
from nnstep.writers.typeset.breaks import unwrapped
from nnstep.writers.typeset.columns import PADDING, Fitted, Need, fit, needs_of
from nnstep.writers.typeset.ruler import BOLD, Ruler
from nnstep.writers.wrapping import fill

MARGIN, WRITING_MARGIN = 0.13, 0.4
"""Above and below a cell's text, in ems; and the same in a table that is to be filled in."""
TIGHTER = 0.4
"""Columns stand so many ems closer than on paper, since width is scarce beside a figure."""
LIT = "FFF3C4"
SLACK = 8
"""The most ems by which a table is stretched, so that a value stays near its working."""
_SET = re.compile(r"\{[^{}]*\}")
NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"


class WrappedRow(NamedTuple):
    """A row as it is set: the lines of each cell, and how many lines the tallest has."""

    source: Row
    number: int
    cells: Sequence[list[Phrase]]
    lines: int


class Measured(NamedTuple):
    """A table with the widths that its columns need, which are the same in ems at any size."""

    table: Table
    needs: list[Need]


def measure(table: Table, ruler: Ruler) -> Measured:
    table = with_equals_signs(table)
    return Measured(table, [Need(least - TIGHTER, most - TIGHTER) for least, most in needs_of(table, ruler)])


def slide_tables(measured: Measured, ruler: Ruler, size: float, width: float, room: float) -> list[SlideTable]:
    """The table; or several, each with its first column, if it is too wide."""
    table, needs = measured
    ems = width / size if is_blank(table) else min(width / size, sum(need.most + PADDING for need in needs) + SLACK)
    return [SlideTable(part, ruler, size, room) for part in fit(table, needs, ems)]


def _broken(cell: Phrase, ruler: Ruler, room: float) -> list[Phrase]:
    """The cell's lines. What stands in braces is kept whole if it can be, or else broken at its spaces."""
    if ruler.width(cell) <= room:
        return [cell]
    if not has_maths(cell):
        cell = plain(cell, ruler.language)  # As one text, so that no line ends between a word and its bracket.
        for unit in (rf"{_SET.pattern}|\S", r"\S") if _SET.search(cell) else ():
            chunks = re.findall(rf"\s*(?:{unit})+\s*", cell)
            if max(map(ruler.width, chunks)) <= room:
                return ["".join(line) for line in fill(chunks, ruler.width, room)]
    lines = lines_of(cell, ruler, room)
    for before, line in pairwise(lines):
        # A minus that carries a sum on to the next line is no negation, and keeps its space.
        carries_on = isinstance(before[-1], Chain) and not plain(before[-1]).rstrip().endswith((",", ";"))
        if carries_on and isinstance(first := line[0], Chain) and first.parts[0] == Sign("−"):
            line[:1] = ["− ", chain(*first.parts[1:])]
    return [unwrapped([line]) for line in lines]


class SlideTable:
    def __init__(self, fitted: Fitted, ruler: Ruler, size: float, room: float) -> None:
        self.fitted, self.ruler, self.size = fitted, ruler, size
        self._most_lines = max(int(0.7 * room / (size * LEADING)), 1)
        table = fitted.table
        headings = Row([column.heading for column in table.columns])
        self.head = [next(self._wrapped(headings, -1, BOLD))] if has_headings(table) else []
        self.rows = [part for number, row in enumerate(table.rows) for part in self._wrapped(row, number, 1)]
        self.wraps = sum(row.lines - 1 for row in self.head + self.rows)
        self.lit: int | None = None
        """The row that the figure beside the table is marked for."""

    def piece(self) -> Piece:
        return Piece(list(map(self._height, self.rows)), self._draw, sum(map(self._height, self.head)))

    def _wrapped(self, row: Row, number: int, weight: float) -> Iterator[WrappedRow]:
        """The row; or several, if it would fill much of a slide."""
        rooms = [(self.fitted.room(index) + TIGHTER) / weight for index in range(len(row.cells))]
        wrapped = [_broken(cell, self.ruler, room) for cell, room in zip(row.cells, rooms, strict=True)]
        for start in range(0, max(map(len, wrapped)), self._most_lines):
            cells = [lines[start : start + self._most_lines] for lines in wrapped]
            # PowerPoint would break a long product within a number, but it can be left to wrap a sentence.
            texts: list[list[Phrase]] = [
                lines if len(lines) == 1 or has_maths(cell) or _SET.search(plain(cell)) else [Joined(tuple(lines))]
                for cell, lines in zip(row.cells, cells, strict=True)
            ]
            yield WrappedRow(row, number, texts, max(map(len, cells)))

    def _leads_to_value(self, index: int) -> bool:
        """Whether this is one of several workings, which stands against its value: 3/8 = 0.375."""
        columns = self.fitted.table.columns
        several = sum(column.kind == "working" for column in columns) > 1
        return several and index + 1 < len(columns) and follows_working(columns, index + 1)

    def _height(self, row: WrappedRow) -> float:
        margin = WRITING_MARGIN if self.fitted.blank and row not in self.head else MARGIN
        return self.size * (row.lines * LEADING + 2 * margin)

    def _draw(self, slide: Any, top: float, chosen: range) -> None:
        rows = self.head + [self.rows[index] for index in chosen]
        widths = [self.size * width for width in self.fitted.widths]
        grid = "".join(f'<a:gridCol w="{Pt(width)}"/>' for width in widths)
        style = f'<a:tblPr firstRow="{len(self.head)}"><a:tableStyleId>{NO_STYLE}</a:tableStyleId></a:tblPr>'
        shape = slide.shapes.add_table(1, 1, *frame(LEFT, top, sum(widths), sum(map(self._height, rows))))
        shape.table._tbl[:] = parsed(f"{style}<a:tblGrid>{grid}</a:tblGrid>{''.join(map(self._markup, rows))}")

    def _markup(self, row: WrappedRow) -> str:
        fitted, size, is_head = self.fitted, self.size, row in self.head
        sides = "LRTB" if fitted.blank else "TB"
        rules = "".join(f'<a:ln{side} w="9525">{solid(RULE)}</a:ln{side}>' for side in sides)
        shade = solid(SHADE) if is_head else solid(LIT) if row.number == self.lit else ""
        beside, above = Pt(0.4 * (PADDING - TIGHTER) * size), Pt(MARGIN * size)
        cells = []
        for index, (column, lines) in enumerate(zip(fitted.table.columns, row.cells, strict=True)):
            side = "r" if is_flush_right(column) or self._leads_to_value(index) else "l"
            ink = ink_of(tone_of(row.source, column))
            text = paragraph(lines, self.ruler.language, size, ink, side=side, bold=is_head)
            left = beside + Pt(fitted.gutter(index) * size)
            margins = f'marL="{left}" marR="{beside}" marT="{above}" marB="{above}"'
            properties = f'<a:tcPr {margins} anchor="ctr">{rules}{shade}</a:tcPr>'
            cells.append(f"<a:tc><a:txBody><a:bodyPr/><a:lstStyle/>{text}</a:txBody>{properties}</a:tc>")
        return f'<a:tr h="{Pt(self._height(row))}">{"".join(cells)}</a:tr>'
