"""Tables: in columns where they fit, and else a row at a time as `net = w·x = working = value`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import zip_longest

from rich.cells import cell_len

from nnstep.page.blocks import Table
from nnstep.writers.terminal.lines import Line, flow, paragraph, wrap
from nnstep.writers.terminal.pen import Pen

ANSWERS = ("value", "verdict")
"""The kinds of column that take a row's tone, and that a presenter holds back."""
_FLUSH_RIGHT = ("number", "value")
_SIDES = ("formula", "working", "value")
_NARROWEST = {"working": 22, "formula": 16, "text": 14, "verdict": 14, "label": 18, "value": 18, "number": 18}
"""How far a column may be squeezed before its table is stacked."""
_RELATION = re.compile(r"[=≈~] ")


class Grid:
    """A table laid out for one width. Its rows can be drawn one by one, and always line up."""

    def __init__(self, table: Table, pen: Pen, width: int) -> None:
        self._table, self._pen, self._width = table, pen, width
        texts = [[pen.text(cell).strip() for cell in row.cells] for row in table.rows]
        headings = [pen.text(column.heading) for column in table.columns]
        used = [i for i, heading in enumerate(headings) if heading or any(row[i] for row in texts)]
        self._kinds = [table.columns[i].kind for i in used]
        self._headings = [headings[i] for i in used]
        self._cells = [[row[i] for i in used] for row in texts]
        self._gap, self._widths = self._fit()

    def _fit(self) -> tuple[int, list[int]]:
        """The gap between columns and their widths; no widths if they cannot stand side by side."""
        columns = [{row[i] for row in self._cells} for i in range(len(self._kinds))]
        bodies = [max(map(cell_len, column), default=0) for column in columns]
        widths = [max(body, cell_len(heading)) for body, heading in zip(bodies, self._headings, strict=True)]
        for gap in (3, 2):
            room = self._width - 1 - gap * (len(widths) - 1)
            if sum(widths) <= room:
                return gap, widths
        least = [
            max(min(body, _NARROWEST[kind]), *(_longest_word(text) for text in (heading, *column)))
            for body, kind, heading, column in zip(bodies, self._kinds, self._headings, columns, strict=True)
        ]
        if sum(least) > room:
            return gap, []
        widths = [min(width, room) for width in widths]
        while sum(widths) > room:
            widths[max(range(len(widths)), key=lambda i: widths[i] - least[i])] -= 1
        return gap, widths

    def head(self) -> list[Line]:
        title = self._pen.text(self._table.title)
        lines = paragraph(title, self._width, "strong") if title else []
        if self._widths and any(self._headings):
            rule = min(self._width - 1, sum(self._widths) + self._gap * (len(self._widths) - 1))
            lines += self._across(self._headings, ["plain"] * len(self._widths))
            lines.append([("muted", " " + ("-" if self._pen.ascii else "─") * rule)])
        return lines

    def row(self, index: int, *, held: bool = False) -> list[Line]:
        """A row's lines. A held row has ? for each answer, and no working that follows from one."""
        cells, tone = self._cells[index], self._table.rows[index].tone
        if held:
            first = next(i for i, kind in enumerate(self._kinds) if kind in ANSWERS)
            masks = {"value": "?", "verdict": "?", "working": ""}
            later = zip(self._kinds[first:], cells[first:], strict=True)
            cells, tone = (
                [*cells[:first], *(cell and masks.get(kind, cell) for kind, cell in later)],
                "changed",
            )
        styles: list[str] = [tone if kind in ANSWERS else "plain" for kind in self._kinds]
        if self._widths:
            return self._across(cells, styles)
        return [line for n, group in enumerate(self._groups(cells, styles)) for line in self._stack(group, n)]

    def lines(self) -> list[Line]:
        return self.head() + [line for index in range(len(self._cells)) for line in self.row(index)]

    def _across(self, cells: list[str], styles: list[str]) -> list[Line]:
        columns = [
            wrap(cell, width, maths=kind in _SIDES or cell[:1] in "({")
            for cell, width, kind in zip(cells, self._widths, self._kinds, strict=True)
        ]
        lines = []
        for parts in zip_longest(*columns, fillvalue=""):
            line: Line = []
            owed = 1
            for part, width, kind, style in zip(parts, self._widths, self._kinds, styles, strict=True):
                slack = width - cell_len(part)
                before = slack if kind in _FLUSH_RIGHT else 0
                if part:
                    line.append((style, " " * (owed + before) + part))
                owed = (slack - before if part else owed + width) + self._gap
            lines.append(line)
        return lines

    def _groups(self, cells: list[str], styles: list[str]) -> Iterator[tuple[bool, list[Line]]]:
        """A row's cells as runs of items: each run is either one equation, or facts with their headings."""
        items: list[Line] = []
        equation, last = False, ""
        for i, (cell, kind, heading) in enumerate(zip(cells, self._kinds, self._headings, strict=True)):
            if not cell:
                continue
            named = last == "label" and len(items) == 1 and not self._headings[i - 1]
            goes_on = kind in _SIDES and (named or last in _SIDES[:2])
            if not goes_on and (equation or kind in _SIDES[:2]) and items:
                yield equation, items
                items = []
            equation = goes_on or kind in _SIDES[:2]
            if goes_on:
                sign, cell = (cell[:2], cell[2:]) if _RELATION.match(cell) else ("= ", cell)
                items.append([("plain", sign), (styles[i], cell)])
            else:
                items += self._fact(
                    heading if i or kind != "label" or cell.isdigit() else "", cell, styles[i]
                )
            last = kind
        yield equation, items

    def _fact(self, heading: str, cell: str, style: str) -> list[Line]:
        if not heading:
            return [[(style, cell)]]
        if cell_len(heading) + min(cell_len(cell), _NARROWEST["working"]) + 5 > self._width:
            return [[("muted", f"{heading}:")], [(style, cell)]]
        return [[("muted", f"{heading}: "), (style, cell)]]

    def _stack(self, group: tuple[bool, list[Line]], number: int) -> list[Line]:
        equation, items = group
        indent, hang = (3, 2 * equation) if number else (1, 2)
        return flow(items, self._width, indent=indent, hang=hang, gap=1 if equation else 2, maths=equation)


def _longest_word(text: str) -> int:
    """The widest run that should not be broken: a number or a word."""
    return max(map(len, re.findall(r"[-−(]*[A-Za-z\d.,/_%-]+\)*", text)), default=2 * bool(text))
