"""The layouts in which each column has a meaning: an item (`flags`), or an attribute (`records`)."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from nnstep.core.numbers import read_number
from nnstep.core.problem import Fault, Problem
from nnstep.core.text import Phrase, say
from nnstep.reading.tables.table import Table
from nnstep.reading.tables.words import DETAIL, FLAGS, ID, REMARK, TOTAL, is_heading
from nnstep.subjects.itemsets.reading.files.columns import IDS, ITEMS, ask_about, id_columns
from nnstep.subjects.itemsets.reading.keys import AprioriKeys, BasketFile
from nnstep.subjects.itemsets.reading.source import Source, from_records

PLAIN_FLAGS = {"1", "0", "1.0", "0.0", "true", "false", ""}
"""Cells that can only be flags. A file of yes and no could as well be records."""


def read_flags(table: Table, data: BasketFile, keys: AprioriKeys) -> Source:
    if not table.headings and data.header is None:
        cause = say("The first row does not look like the items' names.", "第一行不像是各项的名称。")
        names_items = say("If it is", "若是名称"), "header", "true"
        table.ask(0, cause, names_items, (say("If not", "若不是"), "header", "false"))
    id_places = id_columns(table, data)
    if not data.id and _begins_with_ids(table):
        id_places = [0]
    places = [place for place in table.others(id_places) if table.title(place) not in keys.ignore]
    if data.missing == "drop":
        table.require(places)
    bought = {place: _meanings(table, place) for place in places}

    # A column of amounts is no item if most columns hold plain flags, or if its heading says so.
    amounts = [p for p in places if any(cell.lower() not in (*FLAGS, *PLAIN_FLAGS) for cell in bought[p])]
    few = 2 * len(amounts) <= len(places)
    ask_about(table, data, [p for p in amounts if few or is_heading(table.heading(p), ID, TOTAL, DETAIL)])

    # Where a blank is the only way to say no, a row of blanks may be a basket.
    says_no = any(cell and not yes for meanings in bought.values() for cell, yes in meanings.items())
    if not says_no and not data.empty_rows and (empty := [n for n in table.empty_lines if n > table.headings_line]):
        cause = say("This row is empty, and may be a basket with nothing in it.", "这一行是空的，它可能是一个空事务。")
        keep = say("To count it", "若要计入"), "empty_rows", "keep"
        remedy = table.remedy([keep, (say("If not", "若不计入"), "empty_rows", "drop")])
        raise Problem(Fault(cause, remedy, file=table.name, line=empty[0]))

    names = _names(table, places)
    baskets = [[names[p] for p in places if p < len(row) and bought[p][row[p]]] for row in table.rows]
    unsold = [p for p in range(table.width) if table.heading(p) and p not in places and not any(table.cells(p))]
    return Source(baskets, table.ids(id_places), account=table.account([(IDS, id_places), ("", places + unsold)]))


def _begins_with_ids(table: Table) -> bool:
    """Whether the first column never repeats, and either counts up or holds no flag."""
    cells = table.cells(0)
    if len(set(cells)) < len(cells):
        return False
    if len(cells) > 3 and all(map(str.isdecimal, cells)) and all(int(b) == int(a) + 1 for a, b in pairwise(cells)):
        return True
    return all(_flag(table, cell) is None for cell in cells)


def _meanings(table: Table, place: int) -> dict[str, bool | None]:
    """Whether each cell of a column is a purchase. A cell that says neither yes nor no is refused."""
    meanings = {cell: _flag(table, cell) for cell in set(table.cells(place))}
    if None in meanings.values():
        bad = [row for row, cell in enumerate(table.cells(place)) if meanings[cell] is None]
        wanted = say("yes, no or a number from 0 up", "“是”“否”或不小于 0 的数")
        as_records = say("If cells are column=value", "若单元格是“列名=值”"), "layout", "records"
        table.reject_cells(place, bad, wanted, table.ignoring([place]), as_records)
    return meanings


def _flag(table: Table, cell: str) -> bool | None:
    if (number := read_number(table.figure(cell) or cell.replace(",", ""))) is None:
        return FLAGS.get(cell.lower())
    return None if number < 0 else number > 0


def read_records(table: Table, data: BasketFile, keys: AprioriKeys) -> Source:
    id_places = id_columns(table, data)
    places = table.others(id_places)
    names = _names(table, places)
    ask_about(table, data, [p for p in places if is_heading(table.heading(p), REMARK) and names[p] not in keys.ignore])
    keys.bins = {table.title(place): edges for name, edges in keys.bins.items() for place in table.columns([name])}
    if data.missing == "drop":
        table.require(places)

    def blame(row: int, _: str, cause: Phrase, remedy: Phrase) -> Fault:
        return Fault(cause, remedy, file=table.name, line=table.lines[row])

    records = ([(names[p], row[p]) for p in places if p < len(row) and row[p]] for row in table.rows)
    source = from_records(records, [*map(table.title, range(table.width))], keys, blame, table.figure)
    source.ids, source.account = table.ids(id_places), table.account([(IDS, id_places), (ITEMS, places)])
    return source


def _names(table: Table, places: Sequence[int]) -> dict[int, str]:
    """The columns' names. Under headings, each must have one of its own."""
    for place in places if table.headings else ():
        if not table.heading(place):
            table.ask(None, say("Column {n} has no name.", "第 {n} 列没有列名。", n=place + 1), table.ignoring([place]))
        table.columns([table.heading(place)])  # This refuses a name that two columns have.
    return {place: table.title(place) for place in places}
