"""Which part of a large map is shown. It is the middle, since the corners of a real image are often blank."""

from __future__ import annotations

from collections.abc import Sequence

from nnstep.toolkit import Phrase, Quantity, Word, say

MOST_LINES, WORKED = 64, 9
"""A map of more cells than the first has the working of only so many."""
LONGEST_SIDE, PRINTED_SIDE = 14, 10
"""A matrix with a side longer than the first is printed with only so many of that side."""


def _middle(length: int, shown: int) -> range:
    first = max((length - shown) // 2, 0)
    return range(first, min(first + shown, length))


def worked(rows: int, columns: int) -> tuple[range, range]:
    """The rows and the columns whose cells have their working shown."""
    if rows * columns <= MOST_LINES:
        return range(rows), range(columns)
    return _middle(rows, 3 if columns > 1 else WORKED), _middle(columns, 3 if rows > 1 else WORKED)


def printed(length: int) -> range:
    return range(length) if length <= LONGEST_SIDE else _middle(length, PRINTED_SIDE)


def place_of(value: Quantity) -> tuple[int, int]:
    """Its row and its column, from 0. A signal is one row."""
    row, column = (1, *value.at)[-2:]
    return row - 1, column - 1


def in_view(values: Sequence[Quantity]) -> list[Quantity]:
    """Of the lines of some maps of one size, those that are shown."""
    rows, columns = worked(*(last + 1 for last in place_of(values[-1]))) if values else ((), ())
    return [value for value in values if (place := place_of(value))[0] in rows and place[1] in columns]


def numbered(positions: Sequence[int]) -> Phrase:
    """1–3 for neighbours, and 1, 3, 5 for others."""
    if len(positions) > 1 and positions[1] == positions[0] + 1:
        return Word(f"{positions[0] + 1}–{positions[-1] + 1}")  # As maths, no line breaks at its dash.
    return ", ".join(str(position + 1) for position in positions) or "—"


def region(rows: range, columns: range) -> Phrase:
    return say("rows {a}, columns {b}", "第 {a} 行、第 {b} 列", a=numbered(rows), b=numbered(columns))
