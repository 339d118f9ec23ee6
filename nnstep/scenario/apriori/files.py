"""Baskets from a file, in each of the four layouts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from nnstep.core.numbers import keyboard
from nnstep.core.problem import Fault, quoted, refuse
from nnstep.core.text import join, say
from nnstep.scenario.apriori import doubts
from nnstep.scenario.apriori.keys import AprioriKeys, BasketFile, needless
from nnstep.scenario.apriori.layout import FLAGS, guess_layout
from nnstep.scenario.apriori.lines import split_line
from nnstep.scenario.apriori.rows import read_baskets
from nnstep.scenario.apriori.source import Source, from_records
from nnstep.scenario.tables import Table, read_table


def read_file(path: Path, data: BasketFile, keys: AprioriKeys) -> Source:
    layout = data.layout or ("pairs" if data.item else "records" if keys.bins else "")
    by_line = layout in ("", "baskets") and len(keys.separator) == 1
    table = read_table(path, data.encoding, data.sheet, keys.separator if by_line else "")
    table, notes = doubts.trimmed(table)
    plain = (by_line and not table.declared) or data.gives("header") or re.fullmatch("[1-9]|none", data.id)
    layout = layout or ("baskets" if plain else guess_layout(table))
    refuse(_idle(layout, data, keys))
    read = {"baskets": read_baskets, "pairs": _pairs, "flags": _flags, "records": _records}[layout]
    return replace(read(table, data, keys), layout=layout, encoding=table.encoding, warnings=notes)


def _idle(layout: str, data: BasketFile, keys: AprioriKeys) -> Iterator[Fault]:
    if keys.bins and layout != "records":
        yield needless(("bins",), "`layout: records`", ("data", "layout"))
    if data.item and layout != "pairs":
        yield needless(("data", "item"), "`layout: pairs`", ("data", "layout"))
    if data.gives("header") and not data.header and layout != "baskets":
        yield needless(("data", "header"), "`layout: baskets`", ("data", "layout"))


def _columns(table: Table, *wanted: str) -> Table:
    """The table from its header on, with every row as long as the header."""
    table = table.headed([name for name in wanted if name])
    width = len(table.rows[0])
    for number, row in enumerate(table.rows):
        if any(row[width:]):
            cause = say("This row has more cells than the header.", "这一行的单元格比表头多。")
            table.reject(number, cause, say("Put a cell that holds a comma in quotes.", "含逗号的单元格请加引号。"))
    return replace(table, rows=[row if len(row) == width else (row + [""] * width)[:width] for row in table.rows])


def _pairs(table: Table, data: BasketFile, keys: AprioriKeys) -> Source:
    table = _columns(table, data.id, data.item)
    header = table.rows[0]
    if data.id and data.item:
        id_at, item_at = table.column(data.id), table.column(data.item)
    elif len(used := [i for i, name in enumerate(header) if name]) == 2:
        named = table.column(data.id or data.item) if data.id or data.item else _id_column(table, *used)
        other = sum(used) - named
        id_at, item_at = (other, named) if data.item else (named, other)
    else:
        cause = say("`pairs` needs to know two of the columns.", "`pairs` 需要指定其中的两列。")
        remedy = say(
            "Name the basket's as `id` and the item's as `item` (--set id=… --set item=…), from: {names}.",
            "请用 `id` 指定事务编号所在的列，用 `item` 指定项所在的列（--set id=… --set item=…）。可选的有：{names}。",
            names=join(header[:24]),
        )
        table.reject(0, cause, remedy)
    # With no column named, a first row whose id or item comes again is data, and no header.
    bare = not (data.id or data.item or table.declared) and (
        header[id_at].isdigit()
        or len({re.sub(r"\d+", "0", row[id_at]) for row in table.rows[:3]}) == 1 < len(table.rows)
        or any(row[i] == header[i] for row in table.rows[1:] for i in (id_at, item_at))
    )
    baskets: dict[str, list[str]] = {}
    for number, row in enumerate(table.rows):
        if not bare and row == header:
            continue
        if not row[id_at]:
            cause = say("This row does not say which basket it is in.", "这一行没有事务编号。")
            table.reject(number, cause, say("Fill in the id, or delete the row.", "请补上编号，或删去这一行。"))
        cell = row[item_at]
        baskets.setdefault(keyboard(row[id_at]).removesuffix(".0"), []).extend(
            split_line(cell, keys.separator) if keys.separator else [cell]
        )
    if not keys.separator and len(baskets) >= len(table.rows) - 1:
        _refuse_lists(table, item_at)
    if odd := doubts.odd_id(list(baskets)):
        table.reject(
            next(number for number, row in enumerate(table.rows) if keyboard(row[id_at]).startswith(odd)),
            say("The other ids are numbered, but {id} is not.", "其他事务都有编号，{id} 却不是编号。", id=quoted(odd)),
            say("Correct the id, or delete the row.", "请改正编号，或删去这一行。"),
        )
    return Source(list(baskets.values()), list(baskets))


def _id_column(table: Table, first: int, second: int) -> int:
    """Of two columns, the one that names the baskets: the first, unless the file says otherwise."""
    header, *body = table.rows
    items = [bool(re.search("(?i)item|product|goods|商品", header[place])) for place in (first, second)]
    if items[0] != items[1]:
        return second if items[0] else first
    if all(re.search(r"\d", row[second]) for row in body) and not all(re.search(r"\d", row[first]) for row in body):
        cause = say("Either column may name the baskets.", "两列都可能是事务编号。")
        remedy = say(
            "Name that column as `id` (--set id=…). The first row is {row}.",
            "请用 `id` 指定事务编号所在的列（--set id=…）。第一行是 {row}。",
            row=doubts.shown(header),
        )
        table.reject(0, cause, remedy)
    return first


def _refuse_lists(table: Table, column: int) -> None:
    """Where every basket has one row, its cell may hold all its items."""
    for number, row in enumerate(table.rows[1:], 1):
        if mark := next((mark for mark in ",，、;；| " if mark in row[column]), ""):
            cause = say("Is {line} one item, or several?", "{line} 是一个项，还是几个项？", line=quoted(row[column]))
            table.reject(
                number,
                cause,
                say('For several, add `separator: "{mark}"`.', '若是几个项，请加上 `separator: "{mark}"`。', mark=mark),
            )


def _named(table: Table, id_at: int | None) -> tuple[list[int], list[str]]:
    """The columns that hold items, which all have names of their own; and the baskets' ids."""
    header, *body = table.rows
    for place, name in enumerate(header[1:], 1):  # A first column with no name is a row number.
        if not name and any(row[place] for row in body):
            cause = say("Column {n} has no name.", "第 {n} 列没有列名。", n=place + 1)
            table.reject(0, cause, say("Name it in the header.", "请在表头中写上列名。"))
    places = [table.column(name) for place, name in enumerate(header) if name and place != id_at]
    return places, [] if id_at is None else [row[id_at] for row in body]


def _flags(table: Table, data: BasketFile, keys: AprioriKeys) -> Source:
    table = _columns(table, data.id)
    header, *body = table.rows
    firsts = {row[0].lower() for row in body}
    id_at = table.column(data.id) if data.id else 0 if len(firsts) == len(body) and firsts - FLAGS.keys() else None
    places, ids = _named(table, id_at)
    baskets = []
    for number, row in enumerate(body, 1):
        flags = [FLAGS.get(row[place].lower(), header[place] in keys.ignore or None) for place in places]
        if None in flags:
            place = places[flags.index(None)]
            cause = say(
                "{value} under {column} is neither 0 nor 1.",
                "{column} 列中的 {value} 既不是 0 也不是 1。",
                value=quoted(row[place]),
                column=quoted(header[place]),
            )
            remedy = say(
                "Correct it, list the column in `ignore`, or use `layout: records`.",
                "请改正，或把这一列写进 `ignore`，或改用 `layout: records`。",
            )
            table.reject(number, cause, remedy)
        baskets.append([header[place] for place, flag in zip(places, flags, strict=True) if flag])
    return Source(baskets, ids)


def _records(table: Table, data: BasketFile, keys: AprioriKeys) -> Source:
    table = _columns(table, data.id, *keys.bins)
    header, *body = table.rows
    places, ids = _named(table, table.column(data.id) if data.id else None)
    source = from_records(
        ([(header[place], row[place]) for place in places if row[place]] for row in body),
        header,
        keys,
        lambda number, _, cause, remedy: Fault(cause, remedy, file=str(table.path), line=table.lines[number + 1]),
        decimal_comma=table.decimal_comma,
    )
    return replace(source, ids=ids)
