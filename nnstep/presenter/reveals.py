"""How a section is uncovered: what each key press reveals, and the lines that are then on screen."""

from __future__ import annotations

from typing import NamedTuple, TypeGuard

from nnstep.page.blocks import Block, Equation, Section, Table
from nnstep.writers.cells import ANSWERS
from nnstep.writers.terminal.lines import Line
from nnstep.writers.terminal.pen import Pen
from nnstep.writers.terminal.sections import draw_block, stands_close
from nnstep.writers.terminal.tables import TableLines


class Reveal(NamedTuple):
    """How much of a section is on screen: all up to this row of this block. An earlier reveal sorts first."""

    block: int
    row: int = 0
    answered: bool = True


def has_answers(block: Block) -> bool:
    """Whether this is a table with answers, which comes a row at a time."""
    return isinstance(block, Table) and bool(block.rows) and any(c.kind in ANSWERS for c in block.columns)


def _is_held(block: Block) -> TypeGuard[Equation]:
    return isinstance(block, Equation) and bool(block.values)


def reveals(section: Section) -> list[Reveal]:
    """One for each key press. A row comes first without its answer; a block that gives one away comes alone."""
    found: list[Reveal] = []
    for b, block in enumerate(section.blocks):
        if isinstance(block, Table) and has_answers(block):
            for r, row in enumerate(block.rows):
                pairs = zip(block.columns, row.cells, strict=True)
                if any(column.kind in ANSWERS and cell != "" for column, cell in pairs):
                    found.append(Reveal(b, r, answered=False))
                found.append(Reveal(b, r))
        elif _is_held(block):
            found += [Reveal(b, answered=False), Reveal(b)]
        elif block.reveals:
            if (found[-1].block if found else -1) < b - 1:
                found.append(Reveal(b - 1))
            found.append(Reveal(b))
    last = len(section.blocks) - 1
    if found and not has_answers(final := section.blocks[found[-1].block]) and not _is_held(final):
        found.pop()  # The blocks after the last answer appear together with it.
    return found if found and found[-1].block == last else [*found, Reveal(last)]


class SectionLines:
    """A section laid out once for one width, so that nothing moves as more of it is revealed."""

    def __init__(self, section: Section, pen: Pen, width: int) -> None:
        self.section, self.width, self._pen = section, width, pen
        self._pointer = ">" if pen.ascii else "►"
        self._lines: list[Line] = []
        self._spans: dict[tuple[int, int], range] = {(-1, 0): range(0)}
        self._tables: dict[int, TableLines] = {}
        self._heads: list[tuple[range, list[Line]]] = []
        for b, block in enumerate(section.blocks):
            if self._lines and self._lines[-1] and not stands_close(section.blocks, b):
                self._lines.append([])
            if not isinstance(block, Table):
                self._add((b, 0), draw_block(block, pen, width - 1))
                continue
            table = TableLines(block, pen, width - 1)
            start = len(self._lines)
            if has_answers(block):
                self._tables[b] = table
                self._add((b, 0), table.head())
                for r in range(len(block.rows)):
                    self._add((b, r), table.row(r))
            else:
                self._add((b, 0), table.lines())
            self._heads.append((range(start + 1, len(self._lines)), _indented(table.head()[-3:])))

    def _add(self, key: tuple[int, int], lines: list[Line]) -> None:
        self._spans[key] = range(len(self._lines), len(self._lines) + len(lines))
        self._lines += _indented(lines)

    def end(self, reveal: Reveal) -> int:
        """How many lines are uncovered at this reveal."""
        return self._spans[reveal.block, reveal.row].stop

    def shown(self, reveal: Reveal) -> list[Line]:
        """The lines uncovered so far, with a pointer at the current row."""
        span = self._spans[reveal.block, reveal.row]
        if reveal.block >= 0 and not reveal.answered and _is_held(block := self.section.blocks[reveal.block]):
            held = _indented(draw_block(Equation(block.held), self._pen, self.width - 1))
            return [*self._lines[: span.start], *held, *[[]] * (len(span) - len(held))][: span.stop]
        if reveal.block not in self._tables:
            return self._lines[: span.stop]
        first, *rest = self._tables[reveal.block].row(reveal.row, held=not reveal.answered) or [[]]
        return [*self._lines[: span.start], [("changed", self._pointer), *first], *_indented(rest)]

    def head(self, top: int) -> list[Line]:
        """The headings to keep in view when the screen starts at this line, inside a table."""
        return next((head for span, head in self._heads if top in span and top + len(head) in span), [])


def _indented(lines: list[Line]) -> list[Line]:
    return [[("plain", " "), *line] for line in lines]
