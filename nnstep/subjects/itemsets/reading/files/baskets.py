"""`layout: baskets`: each row is a basket."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from nnstep.core.problem import quoted
from nnstep.core.text import SPACE, join, say
from nnstep.reading.tables.headers import SAMPLE
from nnstep.reading.tables.table import Table
from nnstep.reading.tables.words import ITEM, is_heading, shape
from nnstep.subjects.itemsets.reading.files.columns import IDS, ask_about, id_columns
from nnstep.subjects.itemsets.reading.keys import AprioriKeys, BasketFile
from nnstep.subjects.itemsets.reading.lines import LETTERS, bare_id, doubtful_name, leading_ids, split_line, split_name
from nnstep.subjects.itemsets.reading.source import Source

_NOTHING = ("none", "nil", "-", "--", "—", "/", ".", "0", "无", "空")


def read_baskets(table: Table, data: BasketFile, keys: AprioriKeys) -> Source:
    id_places = id_columns(table, data)
    ids = table.ids(id_places)
    if not data.has_no_ids and id_places in ([], [0]) and any(prefixes := leading_ids(table.rows)):
        if not data.id:
            _ask_about_numbers(table, prefixes)
        table = _with_id_column(table, prefixes)
        id_places, ids = [0], table.cells(0)
    rows, dropped = table.rows, {*id_places, *table.columns(data.ignore)}
    if dropped:
        rows = [[cell for place, cell in enumerate(row) if place not in dropped] for row in rows]
    places = [place for place in range(table.width) if place not in dropped]
    account = table.account([(IDS, id_places), ("", places)])

    suffix = table.path.suffix.lower() if table.path else ""
    if suffix == ".dat" and all(map(str.isdigit, rows[0])) and not keys.separator:
        return Source(rows, ids, account=account)  # This format has only numbered items.
    ask_about(table, data, list(_odd_columns(table, places)))
    if not data.ignore:
        _ask_about_padding(table, rows, keys.ignore)
    rows = _unbracketed(_split(rows, keys.separator))
    if suffix == ".basket":  # Orange writes a quantity as tea=3.
        rows = [[re.sub(r"\s*=\s*[\d.]+$", "", cell) for cell in row] for row in rows]
    if not keys.separator and (doubt := doubtful_name(rows, table.separator or ",")):
        table.reject(*doubt)
    return Source(rows, ids, account=account)


def _ask_about_numbers(table: Table, prefixes: Sequence[str]) -> None:
    """Bare numbers that do not count up may be parts of names, as in `7 up`."""
    numbers = [int(prefix) for prefix in prefixes if re.fullmatch(r"\d{1,30}\s+", prefix)]
    if numbers != sorted(numbers):
        cause = say(
            "Lines begin with a number, as in {cell}.", "各行以数开头，如 {cell}。", cell=quoted(table.rows[0][0])
        )
        names_basket = say("If it names the basket", "若是事务编号"), "id", 1
        table.ask(0, cause, names_basket, (say("If it is part of an item", "若是项名的一部分"), "id", "none"))


def _ask_about_padding(table: Table, rows: Sequence[list[str]], ignored: Collection[str]) -> None:
    """Where all rows are as long, a value that only ever fills their ends, such as None or -, may stand for no item."""
    if len({*map(len, rows)}) > 1 or len(rows[0]) < 2:
        return
    suspects = Counter(row[-1] for row in rows if row[-1] == row[-2] or row[-1].lower() in _NOTHING)
    for value in [value for value, _ in suspects.most_common(2) if value and value not in ignored]:
        holders = [number for number, row in enumerate(rows) if value in row]
        if all({*rows[n][rows[n].index(value) :]} == {value} != {*rows[n]} for n in holders):
            cause = say(
                "{value} may only fill up short rows.", "{value} 可能只是用来补齐较短的行。", value=quoted(value)
            )
            leave_out = say("If it is no item, list it under `ignore`.", "若它不是项，请把它列在 `ignore` 中。")
            if re.fullmatch(r"[\w./—-]{1,40}", value):  # Any other text could mean something to a shell.
                leave_out = say(
                    'If it is no item, add `ignore: "{value}"` (--set "ignore=\'{value}\'").',
                    '若它不是项，请加上 `ignore: "{value}"`（--set "ignore=\'{value}\'"）。',
                    value=value,
                )
            keep = table.remedy([(say("If it is one", "若是项"), "ignore", "none")])
            table.reject(holders[0], cause, join((leave_out, keep), SPACE))


def _with_id_column(table: Table, prefixes: Sequence[str]) -> Table:
    """The table with the id that begins each row, as in `T1: a`, moved to a column of its own."""
    if "" in prefixes:
        cause = say("Other lines begin with an id, but this does not.", "其他各行以事务编号开头，这一行却没有。")
        table.reject(prefixes.index(""), cause, say("Give it one, or delete it.", "请补上编号，或删去这一行。"))
    pairs = zip(prefixes, table.rows, strict=True)
    return replace(table, rows=[[bare_id(prefix), row[0][len(prefix) :], *row[1:]] for prefix, row in pairs])


def _odd_columns(table: Table, places: Sequence[int]) -> Iterator[int]:
    """The columns that may hold no items: they share no value with the others, and differ in some other way too."""
    rows = [[row[place] for place in places if place < len(row)] for row in table.rows[:SAMPLE]]
    everywhere = Counter(filter(None, chain(*rows)))
    after_gaps = {column for row in rows for column, (left, cell) in enumerate(pairwise(row), 1) if cell and not left}
    for column, place in enumerate(places):
        own = Counter(row[column] for row in rows if column < len(row) and row[column])
        if not 1 < own.total() < everywhere.total() or any(everywhere[cell] > n for cell, n in own.items()):
            continue
        rest, shapes, heading = everywhere - own, set(map(shape, own)), table.heading(place)
        counts_or_dates = all("#" in kind for kind in shapes) and shapes.isdisjoint(map(shape, rest))
        like_ids = column == 0 and len(own) == len(rows) > 3 and (len(rest) < rest.total() or len(shapes) == 1)
        telling = heading and (is_heading(heading) or any(map(ITEM.fullmatch, table.headings)))
        headed_as_other = telling and not ITEM.fullmatch(heading)
        set_apart = after_gaps == {column} and column == len(places) - 1
        if counts_or_dates or like_ids or headed_as_other or set_apart:
            yield place


def _split(rows: list[list[str]], separator: str) -> list[list[str]]:
    """In a single column, each cell is a line of items. Among several, a Chinese comma still separates items."""
    if separator in (" ", LETTERS) or not any(any(row[1:]) for row in rows):
        return [split_line(",".join(filter(None, row)), separator) for row in rows]
    if separator or not re.search("[，、]", "".join(set(chain.from_iterable(rows)))):
        return rows
    return [[name for cell in row for name in split_name(cell)] for row in rows]


def _unbracketed(rows: list[list[str]]) -> list[list[str]]:
    """Rows that are all written as sets or lists, `{a, b}` or `['a', 'b']`, without those marks."""
    lines = ("\0".join(filter(None, row)) for row in rows)
    bracketed = all(re.fullmatch(r"\{[^{}]*\}|\[[^][]*\]|\([^()]*\)|", line) for line in lines)
    if bracketed and any(any(row[1:]) for row in rows):
        return [[cell.strip("{}[]() ").strip("'\"") for cell in row] for row in rows]
    return rows
