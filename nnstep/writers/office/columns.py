"""Column widths. A table too wide for the page becomes several, each with the first column again."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from nnstep.core.text import plain
from nnstep.page.blocks import Column, Row, Table
from nnstep.page.figures import Tone
from nnstep.writers.office.ruler import Ruler

PADDING = 1.1
"""Beside a cell's text, in ems, on both sides together."""
WRITING_ROOM = {"working": 22.0, "value": 5.5, "verdict": 5.5}
"""The width of a column that a student fills in."""
NARROW = 11.0
"""No column is squeezed below this, unless its contents are narrower."""


@dataclass(frozen=True)
class Fitted:
    table: Table
    widths: Sequence[float]
    """In ems, with the padding."""
    blank: bool
    """Whether it has a column to fill in by hand."""

    def room(self, index: int) -> float:
        """The width left for a column's text."""
        return self.widths[index] - PADDING - gutter(self.table, index)


def fit(table: Table, ruler: Ruler, room: float) -> list[Fitted]:
    count = len(table.columns)
    needs = [_needs(table, index, ruler, min(NARROW, room / 5)) for index in range(count)]
    groups: list[list[int]] = [[0]]
    for index in range(1, count):
        if len(groups[-1]) > 1 and sum(needs[i][0] for i in (*groups[-1], index)) > room:
            groups.append([0])
        groups[-1].append(index)
    parts = []
    for group in groups:
        blanks = [_is_blank(table, index) for index in group]
        parts.append(
            Fitted(_only(table, group), _share([needs[i] for i in group], blanks, room), any(blanks))
        )
    return parts


def _is_blank(table: Table, index: int) -> bool:
    return table.columns[index].kind in WRITING_ROOM and all(row.cells[index] == "" for row in table.rows)


def _needs(table: Table, index: int, ruler: Ruler, narrow: float) -> tuple[float, float]:
    """The least width that a column can do with, and the width at which nothing in it wraps."""
    column = table.columns[index]
    cells = [(column.heading, 1.1), *((row.cells[index], 1.0) for row in table.rows)]  # Bold is wider.
    least = max(ruler.least(cell, narrow) * weight for cell, weight in cells)
    most = max(ruler.width(cell) * weight for cell, weight in cells)
    if _is_blank(table, index):
        least, most = (
            max(least, 0.6 * narrow if column.kind == "working" else 3.5),
            max(most, WRITING_ROOM[column.kind]),
        )
    else:
        least = max(least, min(most, narrow))
    beside = PADDING + gutter(table, index) + 0.1
    return least + beside, most + beside


def _share(needs: Sequence[tuple[float, float]], blanks: Sequence[bool], room: float) -> list[float]:
    """Each column's least width, and what room is left to those that want the least more first."""
    widths = [least for least, _ in needs]
    for served, index in enumerate(sorted(range(len(needs)), key=lambda i: needs[i][1] - needs[i][0])):
        spare = max(room - sum(widths), 0) / (len(needs) - served)
        widths[index] = min(needs[index][1], widths[index] + spare)
    total = sum(widths)
    if any(blanks) and total < room:
        return [
            width + blank * (room - total) / sum(blanks) for width, blank in zip(widths, blanks, strict=True)
        ]
    scale = min(room / total, 1.25) if total < 0.7 * room else room / total
    return [width * scale for width in widths]


def _only(table: Table, indices: Sequence[int]) -> Table:
    rows = [replace(row, cells=[row.cells[index] for index in indices]) for row in table.rows]
    return replace(table, columns=[table.columns[index] for index in indices], rows=rows)


def is_headed(table: Table) -> bool:
    return any(plain(column.heading) for column in table.columns)


def is_flush_right(column: Column) -> bool:
    """A value with no heading belongs to the working before it, and stays beside that."""
    return column.kind == "number" or (column.kind == "value" and column.heading != "")


def gutter(table: Table, index: int) -> float:
    """Ems before a column that is set flush left after numbers, which it would otherwise seem to go on."""
    after_numbers = index > 0 and table.columns[index - 1].kind in ("number", "value")
    return 1.0 if after_numbers and not is_flush_right(table.columns[index]) else 0.0


def tone_of(row: Row, column: Column) -> Tone:
    return row.tone if column.kind in ("value", "verdict") else "plain"
