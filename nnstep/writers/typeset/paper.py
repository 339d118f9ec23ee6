"""Tables fitted to an A4 page, in ems of 10 pt type."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from nnstep.core.text import Language, Phrase, spans
from nnstep.page.blocks import Row, Table
from nnstep.writers.typeset.breaks import WIDEST, pieces, slices
from nnstep.writers.typeset.shapes import CHINESE, text_width, width

PAGE = 48.0
"""The width between margins of 2 cm."""
GAP = 1.0
"""The space between two columns."""
BLANKS = ("working", "value", "verdict")
"""The kinds of column that a worksheet leaves empty."""
LEAST_BLANK = 4.5


@dataclass(frozen=True)
class Fitted:
    table: Table
    widths: Sequence[float]


def is_blank(table: Table) -> bool:
    """Whether the table is there to be filled in."""
    answers = [index for index, column in enumerate(table.columns) if column.kind in BLANKS]
    return bool(answers) and all(row.cells[index] == "" for row in table.rows for index in answers)


def writing_room(table: Table) -> list[int]:
    """The width that handwriting wants in each column. Working has the most; with none, the answers do."""
    kinds = [column.kind for column in table.columns]
    if not is_blank(table):
        return [0] * len(kinds)
    roomy = ("working",) if "working" in kinds else BLANKS
    share = max(6, 30 // sum(kind in roomy for kind in kinds))
    return [share if kind in roomy else 6 * (kind in BLANKS) for kind in kinds]


def fitted(table: Table, language: Language) -> Iterator[Fitted]:
    """The table with a width for each column. One too wide is cut into parts, each with its first column."""
    rooms = writing_room(table)
    extents = []
    for index, column in enumerate(table.columns):
        cells = [_extent(cell, language) for cell in {row.cells[index] for row in table.rows}]
        cells.append(_extent(column.heading, language, bold=True))
        if rooms[index]:
            cells.append((LEAST_BLANK, rooms[index]))
        least, most = map(max, zip(*cells, strict=True))
        extents.append((min(max(least, min(most, 8) * (column.kind == "text")), WIDEST + 5), most))
    for group in _groups([least for least, _ in extents]):
        columns = [table.columns[index] for index in group]
        rows = [Row([row.cells[index] for index in group], tone=row.tone) for row in table.rows]
        widths = _shares(
            [extents[index] for index in group], [column.kind == "working" for column in columns]
        )
        yield Fitted(replace(table, columns=columns, rows=rows), widths)


def _extent(phrase: Phrase, language: Language, *, bold: bool = False) -> tuple[float, float]:
    """How wide the phrase is when broken wherever it may be, and on one line."""
    least = most = 0.0
    for span in spans(phrase, language):
        if isinstance(span, str):
            words = re.findall(rf"[{CHINESE}]{{1,2}}|[^\s{CHINESE}]+", " ".join(slices(span)))
            least, most = max([least, *map(text_width, words)]), most + text_width(span)
        else:
            widths = [width(piece, language) for piece in pieces(span, language)]
            least, most = max([least, *widths]), most + sum(widths)
    scale = 1.15 if bold else 1.0
    return scale * least + 0.2, scale * most + 0.2


def _groups(leasts: Sequence[float]) -> Iterator[list[int]]:
    group = [0]
    for index in range(1, len(leasts)):
        if len(group) > 1 and sum(leasts[each] + GAP for each in (*group, index)) > PAGE:
            yield group
            group = [0]
        group.append(index)
    yield group


def _shares(extents: Sequence[tuple[float, float]], working: Sequence[bool]) -> list[float]:
    """Columns widen together, working twice as fast, until each has all it needs or the page is full."""
    room = PAGE - GAP * len(extents)

    def at(level: float) -> list[float]:
        pairs = zip(extents, working, strict=True)
        return [max(least, min(most, level * (1 + wide))) for (least, most), wide in pairs]

    low, high = 0.0, PAGE
    while high - low > 0.01:
        middle = (low + high) / 2
        low, high = (middle, high) if sum(at(middle)) <= room else (low, middle)
    widths = at(low)
    # A step's tables line up across the page. With several workings, each stays beside its value.
    spare = (room - sum(widths)) * (sum(working) == 1)
    return [size + spare * wide for size, wide in zip(widths, working, strict=True)]
