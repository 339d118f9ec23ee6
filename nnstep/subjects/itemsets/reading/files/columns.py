"""Columns that hold no items, in any layout: the baskets' ids, and those that the user is asked about."""

from __future__ import annotations

from collections.abc import Sequence

from nnstep.core.problem import quoted
from nnstep.core.text import Phrase, first_few, join, say
from nnstep.reading.tables.table import Table
from nnstep.reading.tables.words import ID
from nnstep.subjects.itemsets.reading.keys import BasketFile

IDS, ITEMS = say("Ids", "事务编号"), say("Items", "项")


def id_columns(table: Table, data: BasketFile) -> list[int]:
    """The columns under `id`. Without that key, the first, if it is headed as ids are and never repeats."""
    if data.id or not table.headings or table.width < 2 or 0 in table.columns(data.ignore):
        return table.columns(data.id)
    headed_as_id = not table.heading(0) or ID.fullmatch(table.heading(0))
    return [0] if headed_as_id and len(set(table.cells(0)) - {""}) == len(table.rows) else []


def ask_about(table: Table, data: BasketFile, odd: Sequence[int]) -> None:
    """Ask whether these columns hold items, unless `ignore` or `id: none` has already answered."""
    odd = [place for place in odd if place > 0 or not data.has_no_ids]
    if data.ignore or not odd:
        return
    examples = join(_example(table, place) for place in odd[:5])
    cause = say("Unlike the other columns: {columns}.", "{columns}与其他各列不同。", columns=examples)
    choices = [table.ignoring(odd), (say("If they hold items", "若其中也是项"), "ignore", "none")]
    if not data.id:
        choices.insert(0, (say("If one names the baskets", "若是事务编号"), "id", table.naming(odd[:1])))
    table.ask(0, cause, *choices)


def _example(table: Table, place: int) -> Phrase:
    cells = first_few([quoted(cell) for cell in table.cells(place) if cell], 2)
    return say("{name} ({cells})", "{name}（{cells}）", name=quoted(table.title(place)), cells=cells)
