"""Baskets from a table, in each of the four layouts. Where the file leaves a doubt, the user is asked."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise, takewhile
from pathlib import Path

from nnstep.core.numbers import read_number
from nnstep.core.problem import Fault, quoted, refuse
from nnstep.core.text import Phrase, first_few, join, say
from nnstep.reading.tables.files import read_table
from nnstep.reading.tables.headers import SAMPLE, first_wide, headed
from nnstep.reading.tables.table import Table, reach, shown
from nnstep.reading.tables.words import DETAIL, FLAGS, ID, ITEM, MISSING, REMARK, TOTAL, is_heading, shape
from nnstep.subjects.itemsets.reading.keys import AprioriKeys, BasketFile, needless
from nnstep.subjects.itemsets.reading.lines import LETTERS, labels, split_line, unbracketed, unsplit
from nnstep.subjects.itemsets.reading.source import Source, from_records

_PLAIN_FLAGS = {"1", "0", "1.0", "0.0", "true", "false", ""}
"""A file of yes and no could as well be records."""
_IDS, _ITEMS = say("Ids", "事务编号"), say("Items", "项")


def read_file(data: BasketFile, folder: Path, keys: AprioriKeys) -> Source:
    layout = data.layout or ("pairs" if data.item or data.quantity else "records" if keys.bins else "")
    by_line = layout in ("", "baskets") and len(keys.separator) == 1
    table = read_table(data, folder, "data", keys.separator if by_line else "")
    plain = (by_line and table.path and not table.declared) or re.fullmatch("[1-9]|none", "".join(data.id))
    layout = layout or ("baskets" if plain else _layout(table))
    refuse(_idle(layout, data, keys))
    headed(table, loose=layout == "baskets")
    if layout != "baskets":
        table.refuse_long_rows()
    source = {"baskets": _baskets, "pairs": _pairs, "flags": _flags, "records": _records}[layout](table, data, keys)
    source.layout, source.warnings = layout, table.notes
    return source


def _idle(layout: str, data: BasketFile, keys: AprioriKeys) -> Iterator[Fault]:
    if keys.bins and layout != "records":
        yield needless(("bins",), "`layout: records`", ("data", "layout"))
    for key in ("item", "quantity"):
        if data.gives(key) and layout != "pairs":
            yield needless(("data", key), "`layout: pairs`", ("data", "layout"))
    if data.missing == "drop" and layout == "baskets":
        yield needless(("data", "missing"), "`layout: pairs` / `flags` / `records`", ("data", "layout"))


def _layout(table: Table) -> str:
    """The layout, where the file can have only one."""
    if table.declared and table.path:
        return "records"
    if (table.path and table.path.suffix.lower() in (".dat", ".basket")) or any(labels(table.rows[:SAMPLE])):
        return "baskets"
    start = 0 if table.declared else first_wide(table.rows)
    first, *body = [table.headings, *table.rows] if table.declared else table.rows[start:]
    names = set(first) - {""}
    spans = reach(first) == table.width > 1 and 2 * len(names.difference(*body)) > len(names)
    marks = {cell.lower() for row in body[:SAMPLE] for cell in row[1:] if cell not in MISSING}
    if spans and marks - {""} and marks <= _PLAIN_FLAGS:
        return "flags"
    widths = {len(row) - row.count("") for row in (first, *body)}
    if table.keys.header is not None and table.path and (len(widths) > 1 or not spans):
        return "baskets"
    if (
        widths == {1}
        or not body
        or (len(widths) > 1 and not spans and not all(map(is_heading, filter(None, table.rows[0]))))
    ):
        return "baskets"
    return table.ask(
        start,
        say(
            "This file can be read in more than one way. It begins {row}.",
            "这个文件有不止一种读法。它的开头是 {row}。",
            row=shown(first),
        ),
        (say("If a row is a basket", "若每行是一个事务"), "layout", "baskets"),
        (say("If a row is one item of a basket", "若每行是某个事务中的一个项"), "layout", "pairs"),
        (say("If each item has a column of 0 and 1", "若每个项占一列 0/1"), "layout", "flags"),
        (say("If a cell is the item column=value", "若每个单元格是“列名=值”这个项"), "layout", "records"),
    )


def _id_columns(table: Table, data: BasketFile) -> list[int]:
    """The columns under `id`. Without that key, the first, if it is headed as ids are and never repeats."""
    if data.id or not table.headings or table.width < 2 or 0 in table.columns(data.ignore):
        return table.columns(data.id)
    named = not table.heading(0) or ID.fullmatch(table.heading(0))
    return [0] if named and len(set(table.cells(0)) - {""}) == len(table.rows) else []


def _ask_about_columns(table: Table, data: BasketFile, odd: Sequence[int]) -> None:
    """The one question about a column that is unlike the others: ids, counts, dates or remarks."""
    if data.ignore or not (odd := [place for place in odd if place or "".join(data.id).lower() != "none"]):
        return
    examples = (
        say(
            "{name} ({cells})",
            "{name}（{cells}）",
            name=quoted(table.title(p)),
            cells=first_few([quoted(c) for c in table.cells(p) if c][:3], 2),
        )
        for p in odd[:5]
    )
    cause = say(
        "These columns are unlike the others: {columns}.", "这些列与其他各列不同：{columns}。", columns=join(examples)
    )
    choices = [table.ignoring(odd), (say("If they hold items", "若其中也是项"), "ignore", "none")]
    if not data.id:
        choices.insert(0, (say("If one names the baskets", "若是事务编号"), "id", table.naming(odd[:1])))
    table.ask(0, cause, *choices)


def _baskets(table: Table, data: BasketFile, keys: AprioriKeys) -> Source:
    """A basket a row."""
    named = _id_columns(table, data)
    ids = table.ids(named) if named else []
    if "".join(data.id).lower() != "none" and named in ([], [0]) and any(found := labels(table.rows)):
        if "" in found:
            cause = say("Other lines begin with an id, but this does not.", "其他各行以事务编号开头，这一行却没有。")
            table.reject(found.index(""), cause, say("Give it one, or delete it.", "请补上编号，或删去这一行。"))
        table.rows = [
            [label.rstrip(":：= "), row[0][len(label) :], *row[1:]]
            for label, row in zip(found, table.rows, strict=True)
        ]
        vars(table).pop("width", None)
        named, ids = [0], table.cells(0)
    dropped = {*named, *table.columns(data.ignore)}
    places = [place for place in range(table.width) if place not in dropped]
    rows = (
        [[cell for place, cell in enumerate(row) if place not in dropped] for row in table.rows]
        if dropped
        else table.rows
    )
    account = table.account([(_IDS, named), ("", places)])
    suffix = table.path.suffix.lower() if table.path else ""
    if suffix == ".dat" and all(map(str.isdigit, rows[0])) and not keys.separator:
        return Source(rows, ids, account=account)  # This format has only numbered items.
    _ask_about_columns(table, data, [*_odd_columns(table, places)])
    rows = unbracketed(_split(rows, keys.separator))
    if suffix == ".basket":  # Orange writes a quantity as tea=3.
        rows = [[re.sub(r"\s*=\s*[\d.]+$", "", cell) for cell in row] for row in rows]
    if not keys.separator and (doubt := unsplit(rows, table.separator or ",")):
        table.reject(*doubt)
    return Source(rows, ids, account=account)


def _odd_columns(table: Table, places: Sequence[int]) -> Iterator[int]:
    """The columns of baskets that share no value with the others, and differ from them in some other way too."""
    rows = [[row[place] for place in takewhile(len(row).__gt__, places)] for row in table.rows[:SAMPLE]]
    everywhere = Counter(filter(None, chain(*rows)))
    gaps = {column for row in rows for column, (before, cell) in enumerate(pairwise(row), 1) if cell and not before}
    for column, place in enumerate(places):
        own = Counter(row[column] for row in rows if column < len(row) and row[column])
        if not 1 < own.total() < everywhere.total() or any(everywhere[cell] > n for cell, n in own.items()):
            continue
        rest, shapes, heading = everywhere - own, set(map(shape, own)), table.heading(place)
        counts_or_dates = all("#" in kind for kind in shapes) and shapes.isdisjoint(map(shape, rest))
        ids = column == 0 and len(own) == len(rows) > 3 and (len(rest) < rest.total() or len(shapes) == 1)
        said = heading and (is_heading(heading) or any(map(ITEM.fullmatch, table.headings)))
        if counts_or_dates or ids or (said and not ITEM.fullmatch(heading)) or gaps == {column} == {len(places) - 1}:
            yield place


def _split(rows: list[list[str]], separator: str) -> list[list[str]]:
    """In a single column, each cell is a line of items. Among several, a Chinese comma still parts items."""
    if separator in (" ", LETTERS) or not any(any(row[1:]) for row in rows):
        return [split_line(",".join(filter(None, row)), separator) for row in rows]
    if separator or not re.search("[，、]", "".join(set(chain.from_iterable(rows)))):
        return rows
    return [[name for cell in row for name in split_line(cell.replace("、", "，"), "，")] for row in rows]


def _pairs(table: Table, data: BasketFile, keys: AprioriKeys) -> Source:
    """A row for each item sold."""
    named, (item, *_), amounts = _pair_columns(table, data)
    for place in amounts:
        numbers = table.numbers(place)
        if bad := [row for row, number in enumerate(numbers.tolist()) if number != number]:
            table.reject_cells(place, bad, say("a quantity", "数量"))
        table.leave_out((numbers <= 0).nonzero()[0].tolist(), say("a quantity of 0 or less", "数量不大于 0"))
    for place in () if data.quantity else table.others([*named, item]):
        if returns := [
            row for row, cell in enumerate(table.cells(place)) if cell[:1] in "-−(" and shape(cell.strip("()")) == "#"
        ]:
            cause = say(
                "Column {name} has negative numbers, which may be returns.",
                "{name} 列中有负数，可能是退货。",
                name=quoted(table.title(place)),
            )
            choices = (
                (say("To leave those out", "若要舍去这些行"), table.naming([place])),
                (say("To count every row", "若每一行都算"), "none"),
            )
            table.ask(returns[0], cause, *((case, "quantity", value) for case, value in choices))
    table.require(named)
    ids, baskets = table.ids(named), dict[str, list[str]]()
    for name, cell in zip(ids, table.cells(item), strict=True):
        baskets.setdefault(name, []).extend(split_line(cell, keys.separator) if keys.separator else [cell])
    if not keys.separator and len(baskets) == len(ids):  # Then a cell may hold all of a basket.
        for row, cell in enumerate(table.cells(item)):
            if mark := next((mark for mark in ",，、;；| " if mark in cell), ""):
                remedy = say(
                    'For several, add `separator: "{mark}"`.', '若是几个项，请加上 `separator: "{mark}"`。', mark=mark
                )
                table.reject(
                    row,
                    say("Is {line} one item, or several?", "{line} 是一个项，还是几个项？", line=quoted(cell)),
                    remedy,
                )
    unnumbered = [name for name in baskets if not re.fullmatch(r"[^\W\d]{0,3}[\d.,/_: -]*\d[A-Za-z]?", name)]
    if 0 < len(unnumbered) <= min(5, len(baskets) // 3):  # As in a row of units, or of subtotals.
        cause = say(
            "The other ids are numbered, but {id} is not.",
            "其他事务都有编号，{id} 却不是编号。",
            id=quoted(unnumbered[0]),
        )
        table.reject(
            ids.index(unnumbered[0]), cause, say("Correct the id, or delete the row.", "请改正编号，或删去这一行。")
        )
    account = table.account([(_IDS, named), (_ITEMS, [item]), (say("Quantities", "数量"), amounts)])
    return Source(list(baskets.values()), list(baskets), account=account)


def _pair_columns(table: Table, data: BasketFile) -> tuple[list[int], list[int], list[int]]:
    """The columns of the id, the item and the quantity. Where just one is left, it is the one not named."""
    named, items, amounts = (table.columns(names) for names in (data.id, data.item, data.quantity))
    free = [] if named and items else table.others([*named, *items, *amounts])
    if len(free) == 2 and not named and not items:
        said = [place for place in free if ITEM.fullmatch(table.heading(place))]
        digits = [all(re.search(r"\d", cell) for cell in table.cells(place)[:SAMPLE]) for place in free]
        items = said if len(said) == 1 else [] if digits == [False, True] else free[1:]
        free = [place for place in free if place not in items]
    if len(free) == 1:
        named, items = (named, free) if named else (free, items)
    if not named or len(items) != 1 or items[0] in named:
        cause = say("Which column names the basket, and which the item?", "哪一列是事务编号，哪一列是项？")
        remedy = say(
            "Name them as `id` and `item` under `data` (--set data.id=… --set data.item=…), from: {names}.",
            "请在 `data` 下用 `id` 和 `item` 指定（--set data.id=… --set data.item=…）。可选的有：{names}。",
            names=first_few([*map(table.title, range(table.width))], 24),
        )
        table.reject(None, cause, remedy)
    return named, items, amounts


def _flags(table: Table, data: BasketFile, keys: AprioriKeys) -> Source:
    """A column for each item."""
    if not table.headings and data.header is None:
        cause = say("The first row does not look like the items' names.", "第一行不像是各项的名称。")
        table.ask(
            0, cause, (say("If it is", "若是名称"), "header", "true"), (say("If not", "若不是"), "header", "false")
        )
    named, firsts = _id_columns(table, data), table.cells(0)
    counting = (
        len(firsts) > 3 and all(map(str.isdecimal, firsts)) and all(int(b) == int(a) + 1 for a, b in pairwise(firsts))
    )
    if (
        not data.id
        and len(set(firsts)) == len(firsts)
        and (counting or all(_flag(cell, table) is None for cell in firsts))
    ):
        named = [0]
    places = [p for p in table.others(named) if table.title(p) not in keys.ignore]
    if data.missing == "drop":
        table.require(places)
    meanings = {place: {cell: _flag(cell, table) for cell in set(table.cells(place))} for place in places}
    for place, meaning in meanings.items():
        if None in meaning.values():
            bad = [row for row, cell in enumerate(table.cells(place)) if meaning[cell] is None]
            records = say("If cells are column=value", "若单元格是“列名=值”"), "layout", "records"
            table.reject_cells(
                place,
                bad,
                say("yes, no or a number from 0 up", "“是”“否”或不小于 0 的数"),
                table.ignoring([place]),
                records,
            )
    amounts = [p for p in places if any(cell.lower() not in (*FLAGS, *_PLAIN_FLAGS) for cell in meanings[p])]
    odd = [p for p in amounts if 2 * len(amounts) <= len(places) or is_heading(table.heading(p), ID, TOTAL, DETAIL)]
    _ask_about_columns(table, data, odd)
    says_no = any(cell and not bought for meaning in meanings.values() for cell, bought in meaning.items())
    if not says_no and not data.empty_rows and any(line > table.headings_line for line in table.empty_lines):
        cause = say("A row is empty, and may be a basket with nothing in it.", "有空行，它可能是一个空事务。")
        table.ask(
            None,
            cause,
            (say("To count it", "若要计入"), "empty_rows", "keep"),
            (say("If not", "若不计入"), "empty_rows", "drop"),
        )
    names = _titles(table, places)
    baskets = [[names[p] for p in places if p < len(row) and meanings[p][row[p]]] for row in table.rows]
    unsold = [
        p for p in range(table.width) if table.heading(p) and p not in (*named, *places) and not any(table.cells(p))
    ]
    return Source(
        baskets, table.ids(named) if named else [], account=table.account([(_IDS, named), ("", places + unsold)])
    )


def _flag(cell: str, table: Table) -> bool | None:
    number = read_number(table.figure(cell) or cell.replace(",", ""))
    return FLAGS.get(cell.lower()) if number is None else number > 0 if number >= 0 else None


def _titles(table: Table, places: Sequence[int]) -> dict[int, str]:
    """The columns' names. Under headings, each must have one of its own."""
    for place in places if table.headings else ():
        if not table.heading(place):
            table.ask(None, say("Column {n} has no name.", "第 {n} 列没有列名。", n=place + 1), table.ignoring([place]))
        table.columns([table.heading(place)])
    return {place: table.title(place) for place in places}


def _records(table: Table, data: BasketFile, keys: AprioriKeys) -> Source:
    """A row for each record."""
    named = _id_columns(table, data)
    names = _titles(table, places := table.others(named))
    odd = [place for place in places if is_heading(table.heading(place), REMARK) and names[place] not in keys.ignore]
    _ask_about_columns(table, data, odd)
    keys.bins = {table.title(place): edges for name, edges in keys.bins.items() for place in table.columns([name])}
    if data.missing == "drop":
        table.require(places)

    def blame(row: int, _: str, cause: Phrase, remedy: Phrase) -> Fault:
        return Fault(cause, remedy, file=table.name, line=table.lines[row])

    records = ([(names[p], row[p]) for p in places if p < len(row) and row[p]] for row in table.rows)
    source = from_records(records, [*map(table.title, range(table.width))], keys, blame, table.figure)
    source.ids, source.account = table.ids(named) if named else [], table.account([(_IDS, named), (_ITEMS, places)])
    return source
