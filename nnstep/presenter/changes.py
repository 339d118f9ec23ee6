"""A section of a what-if run, with each value that differs from the original run marked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace

from nnstep.core.maths import Chain, Maths, Sign, Word, chain
from nnstep.core.text import Phrase, Text, plain, say
from nnstep.page.blocks import Block, Equation, Note, Row, Section, Table
from nnstep.writers.cells import ANSWERS

_COMPARED = (*ANSWERS, "number")


def mark_changes(section: Section, original: Section) -> Section:
    rows = dict(_keyed_rows(original))
    keys = (key for key, _ in _keyed_rows(section))
    results = {name: value for block in original.blocks for name, value in _equation_ends(block)}
    conclusions = _conclusions(section), _conclusions(original)
    earlier = dict(zip(*conclusions, strict=True)) if len(conclusions[0]) == len(conclusions[1]) else {}

    def mark(block: Block) -> Block:
        if isinstance(block, Table):
            return replace(block, rows=[_marked_row(block, row, rows.get(next(keys))) for row in block.rows])
        if isinstance(block, Note) and block in earlier and _differ(block.text, earlier[block].text):
            return replace(block, text=_was(block.text, earlier[block].text), tone="changed")
        for name, value in _equation_ends(block):
            if isinstance(block, Equation) and _differ(value, results.get(name, value)):
                return replace(block, maths=chain(block.maths, Word(_was("", results[name]))))
        return block

    return replace(section, blocks=[mark(block) for block in section.blocks])


def _conclusions(section: Section) -> list[Note]:
    """The notes that state a result. A step's notes only repeat its rows."""
    notes = [block for block in section.blocks if isinstance(block, Note) and block.reveals]
    return notes if section.step is None else []


def _keyed_rows(section: Section) -> Iterator[tuple[Hashable, Row]]:
    """Each row, with a key that finds its counterpart in another run."""
    seen: Counter[Hashable] = Counter()
    for table in (block for block in section.blocks if isinstance(block, Table)):
        kinds = tuple(column.kind for column in table.columns)
        for row in table.rows:
            name = row.about or (row.values[-1].name if row.values else "")
            key = kinds, name or (plain(row.cells[0]) if kinds[0] not in _COMPARED else "")
            seen[key] += 1
            yield (key, seen[key]), row


def _equation_ends(block: Block) -> Iterator[tuple[str, Maths]]:
    """The two ends of an equation `name = … = value`, if the block is one."""
    if isinstance(block, Equation) and isinstance(block.maths, Chain):
        parts = block.maths.parts
        if signs := [i for i, part in enumerate(parts) if part in (Sign("="), Sign("≈"))]:
            yield plain(chain(*parts[: signs[0]])), chain(*parts[signs[-1] + 1 :])


def _marked_row(table: Table, row: Row, original: Row | None) -> Row:
    cells = list(row.cells)
    compared = [i for i, column in enumerate(table.columns) if column.kind in _COMPARED]
    if original is None:
        for i in compared[-1:]:
            cells[i] = say("{now} (new)", "{now}（新增）", now=cells[i])
    else:
        for i in compared:
            if _differ(cells[i], original.cells[i]):
                cells[i] = _was(cells[i], original.cells[i])
    return row if cells == list(row.cells) else replace(row, cells=cells, tone="changed", tones={})


def _differ(now: Phrase, was: Phrase) -> bool:
    return plain(now).lstrip("=≈ ") != plain(was).lstrip("=≈ ")


def _was(now: Phrase, was: Phrase) -> Text:
    if isinstance(was, Chain) and was.parts[:1] in ((Sign("="),), (Sign("≈"),)):
        was = chain(*was.parts[1:])
    return say("{now} (was {was})", "{now}（原为 {was}）", now=now, was=was if plain(was) else "–")
