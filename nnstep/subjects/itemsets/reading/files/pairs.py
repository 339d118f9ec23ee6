"""`layout: pairs`: each row is one item of one basket, as a till records it."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from nnstep.core.problem import quoted
from nnstep.core.text import first_few, say
from nnstep.reading.tables.headers import SAMPLE
from nnstep.reading.tables.table import Table
from nnstep.reading.tables.words import ITEM, shape
from nnstep.subjects.itemsets.reading.files.columns import IDS, ITEMS
from nnstep.subjects.itemsets.reading.keys import AprioriKeys, BasketFile
from nnstep.subjects.itemsets.reading.lines import one_or_several, split_line
from nnstep.subjects.itemsets.reading.source import Source

_NUMBERED = re.compile(r"[^\W\d]{0,3}[\d.,/_: -]*\d[A-Za-z]?")


def read_pairs(table: Table, data: BasketFile, keys: AprioriKeys) -> Source:
    id_places, item, quantities = _columns(table, data)
    for place in quantities:
        numbers = table.numbers(place)
        if bad := np.flatnonzero(np.isnan(numbers)).tolist():
            table.reject_cells(place, bad, say("a quantity", "数量"))
        table.leave_out(np.flatnonzero(numbers <= 0).tolist(), say("a quantity of 0 or less", "数量不大于 0"))
    if not data.quantity:
        _ask_about_returns(table, table.others([*id_places, item]))
    table.require(id_places)
    ids, baskets = table.ids(id_places), dict[str, list[str]]()
    for name, cell in zip(ids, table.cells(item), strict=True):
        baskets.setdefault(name, []).extend(split_line(cell, keys.separator) if keys.separator else [cell])
    if not keys.separator and len(baskets) == len(ids):
        _ask_about_lists(table, item)
    _refuse_unnumbered(table, ids)
    account = table.account([(IDS, id_places), (ITEMS, [item]), (say("Quantities", "数量"), quantities)])
    return Source(list(baskets.values()), list(baskets), account=account)


def _columns(table: Table, data: BasketFile) -> tuple[list[int], int, list[int]]:
    """The columns of the id, the item and the quantity. Where just one is left, it is the one not named."""
    ids, items, quantities = (table.columns(names) for names in (data.id, data.item, data.quantity))
    free = [] if ids and items else table.others([*ids, *items, *quantities])
    if len(free) == 2 and not ids and not items:  # The heading tells; or else the id is first, if it may be.
        headed_as_item = [place for place in free if ITEM.fullmatch(table.heading(place))]
        numbered = [all(re.search(r"\d", cell) for cell in table.cells(place)[:SAMPLE]) for place in free]
        items = headed_as_item if len(headed_as_item) == 1 else [] if numbered == [False, True] else free[1:]
        free = [place for place in free if place not in items]
    if len(free) == 1:
        ids, items = (ids, free) if ids else (free, items)
    if not ids or len(items) != 1 or items[0] in ids:
        cause = say("Which column names the basket, and which the item?", "哪一列是事务编号，哪一列是项？")
        remedy = say(
            "Name them as `id` and `item` under `data` (--set data.id=… --set data.item=…), from: {names}.",
            "请在 `data` 下用 `id` 和 `item` 指定（--set data.id=… --set data.item=…）。可选的有：{names}。",
            names=first_few([*map(table.title, range(table.width))], 24),
        )
        table.reject(None, cause, remedy)
    return ids, items[0], quantities


def _ask_about_returns(table: Table, unused: Sequence[int]) -> None:
    """A negative number, -2 or (2), in a column that is not read may mean that the item came back."""
    for place in unused:
        for row, cell in enumerate(table.cells(place)):
            if cell[:1] in "-−(" and shape(cell.strip("()")) == "#":
                cause = say(
                    "Column {name} has negative numbers, which may be returns.",
                    "{name} 列中有负数，可能是退货。",
                    name=quoted(table.title(place)),
                )
                leave_out = say("To leave those out", "若要舍去这些行"), "quantity", table.naming([place])
                table.ask(row, cause, leave_out, (say("To count every row", "若每一行都算"), "quantity", "none"))


def _ask_about_lists(table: Table, item: int) -> None:
    """Where no id repeats, one cell may hold a whole basket."""
    for row, cell in enumerate(table.cells(item)):
        if mark := next((mark for mark in ",，、;；| " if mark in cell), ""):
            remedy = say(
                'For several, add `separator: "{mark}"`.', '若是几个项，请加上 `separator: "{mark}"`。', mark=mark
            )
            table.reject(row, one_or_several(cell), remedy)


def _refuse_unnumbered(table: Table, ids: list[str]) -> None:
    """A few ids with no number, among many that have one, are likely to be a row of units or a subtotal."""
    distinct = dict.fromkeys(ids)
    odd = [name for name in distinct if not _NUMBERED.fullmatch(name)]
    if 0 < len(odd) <= min(5, len(distinct) // 3):
        cause = say(
            "The other ids are numbered, but {id} is not.", "其他事务都有编号，{id} 却不是编号。", id=quoted(odd[0])
        )
        remedy = say("Correct the id, or delete the row.", "请改正编号，或删去这一行。")
        table.reject(ids.index(odd[0]), cause, remedy)
