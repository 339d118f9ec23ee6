"""What a column's kind means for its cells, in every format."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from nnstep.core.maths import Numeral
from nnstep.core.text import Joined, Phrase, plain
from nnstep.page.blocks import Column, Row, Table
from nnstep.page.figures import Tone

ANSWERS = ("value", "verdict")
"""The kinds of column that take a row's tone, and that a presenter holds back."""


def tone_of(row: Row, column: Column) -> Tone:
    return row.tones.get(column.name, row.tone) if column.kind in ANSWERS else "plain"


def is_flush_right(column: Column) -> bool:
    """A value with no heading belongs to the working before it, and stays beside that."""
    return column.kind == "number" or (column.kind == "value" and column.heading != "")


def follows_working(columns: Sequence[Column], index: int) -> bool:
    """Whether this is a value that shares its working's heading, and so follows it after an equals sign."""
    column = columns[index]
    return index > 0 and columns[index - 1].kind == "working" and column.kind == "value" and column.heading == ""


def with_equals_signs(table: Table) -> Table:
    """The table with = before each number that follows its working. An inexact one brings its own ≈."""
    signed = [follows_working(table.columns, index) for index in range(len(table.columns))]

    def cells(row: Row) -> list[Phrase]:
        pairs = zip(row.cells, signed, strict=True)
        return [Joined(("= ", cell)) if sign and isinstance(cell, Numeral) else cell for cell, sign in pairs]

    return replace(table, rows=[replace(row, cells=cells(row)) for row in table.rows]) if any(signed) else table


def has_headings(table: Table) -> bool:
    return any(plain(column.heading) for column in table.columns)


def is_blank(table: Table) -> bool:
    """Whether the table is there to be filled in."""
    asked = [index for index, column in enumerate(table.columns) if _is_asked(column)]
    return bool(asked) and all(row.cells[index] == "" for row in table.rows for index in asked)


def writing_room(table: Table) -> list[int]:
    """The ems to leave for handwriting in each column. The working gets most; or, if there is none, the answers."""
    if not is_blank(table):
        return [0] * len(table.columns)
    asked = [_is_asked(column) for column in table.columns]
    working = [column.kind == "working" for column in table.columns]
    roomy = working if any(working) else asked
    rooms = [6 if is_asked else 0 for is_asked in asked]
    return [max(room, 30 // sum(roomy)) if wide else room for room, wide in zip(rooms, roomy, strict=True)]


def _is_asked(column: Column) -> bool:
    return column.reveals or column.kind in ("working", *ANSWERS)
