"""The presses that reveal a section."""

from __future__ import annotations

from typing import NamedTuple

from nnstep.page.blocks import Block, Section, Table
from nnstep.writers.terminal.tables import ANSWERS


class Beat(NamedTuple):
    """How much of a section is on screen: all up to this row of this block. Beats sort in their order."""

    block: int
    row: int = 0
    answered: bool = True


def is_worked(block: Block) -> bool:
    """Whether this is a table with answers, which comes a row at a time."""
    return isinstance(block, Table) and bool(block.rows) and any(c.kind in ANSWERS for c in block.columns)


def beats(section: Section) -> list[Beat]:
    """Each row comes first without its answer. Whatever gives an answer away has a press to itself."""
    found: list[Beat] = []
    for b, block in enumerate(section.blocks):
        if isinstance(block, Table) and is_worked(block):
            for r, row in enumerate(block.rows):
                pairs = zip(block.columns, row.cells, strict=True)
                if any(column.kind in ANSWERS and cell != "" for column, cell in pairs):
                    found.append(Beat(b, r, answered=False))
                found.append(Beat(b, r))
        elif block.reveals:
            if (found[-1].block if found else -1) < b - 1:
                found.append(Beat(b - 1))
            found.append(Beat(b))
    last = len(section.blocks) - 1
    if found and not is_worked(section.blocks[found[-1].block]):
        found.pop()  # What follows the last revelation comes with it.
    return found if found and found[-1].block == last else [*found, Beat(last)]
