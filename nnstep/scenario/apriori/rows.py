"""Baskets from a file that has one a row."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import chain

from nnstep.core.problem import quoted
from nnstep.core.text import say
from nnstep.scenario.apriori import doubts
from nnstep.scenario.apriori.keys import AprioriKeys, BasketFile
from nnstep.scenario.apriori.layout import labelled
from nnstep.scenario.apriori.lines import LABEL, LETTERS, numbered, split_line, unsplit
from nnstep.scenario.apriori.source import Source
from nnstep.scenario.tables import Table


def read_baskets(table: Table, data: BasketFile, keys: AprioriKeys) -> Source:
    at, skip = None, data.header or int(table.declared)
    if re.fullmatch("[1-9]", data.id):
        at = int(data.id) - 1
    elif data.id not in ("", "none"):
        table, skip = table.headed([data.id]), 1
        at = table.column(data.id)
    if skip and any(map(doubts.is_heading, table.rows[skip : skip + 1])):  # A header under a title.
        skip += doubts.heading_rows(table.rows[skip:]) > 0
    table = replace(table, rows=table.rows[skip:], lines=table.lines[skip:])
    rows, ids = table.rows, []
    if at is not None:
        ids, rows = ["".join(row[at : at + 1]) for row in rows], [row[:at] + row[at + 1 :] for row in rows]
    elif not data.id and labelled(rows):
        rows, ids = _unlabelled(table)
    if table.path.suffix.lower() == ".dat" and rows and all(map(str.isdigit, rows[0])) and not keys.separator:
        return Source(rows, ids)  # This format has only numbered items.
    rows = _unbracketed(_split(rows, keys.separator))
    if not ids and not data.id:
        _refuse_ids(table, rows)
    if not keys.separator and (doubt := unsplit(rows, table.separator)):
        table.reject(*doubt)
    if not skip and not data.gives("header") and (at is not None or not ids):
        _refuse_headings(table, rows, ids)
    return Source(rows, ids)


def _split(rows: list[list[str]], separator: str) -> list[list[str]]:
    """In a single column, each cell is a line of items. Among several, a Chinese comma still parts items."""
    if separator in (" ", LETTERS) or not any(any(row[1:]) for row in rows):
        return [split_line(",".join(filter(None, row)), separator) for row in rows]
    if separator or not re.search("[，、]", "".join(set(chain.from_iterable(rows)))):
        return rows
    return [[name for cell in row for name in split_line(cell.replace("、", "，"), "，")] for row in rows]


def _unbracketed(rows: list[list[str]]) -> list[list[str]]:
    """Rows that are all written as sets or lists, `{a, b}` or `['a', 'b']`, without those marks."""
    lines = ("\0".join(filter(None, row)) for row in rows)
    if not all(re.fullmatch(r"\{[^{}]*\}|\[[^][]*\]", line) for line in lines) or not any(any(row[1:]) for row in rows):
        return rows
    return [[cell.strip("{}[] ").strip("'\"") for cell in row] for row in rows]


def _unlabelled(table: Table) -> tuple[list[list[str]], list[str]]:
    """The items and the ids of lines such as `T1: a, b`."""
    rows, ids = [], []
    for number, (first, *rest) in enumerate(table.rows):
        if not (label := LABEL.match(first)):
            cause = say("Other lines begin with an id, but this does not.", "其他各行以事务编号开头，这一行却没有。")
            remedy = say(
                "Give it one. Skip a heading with `header: true` (--set header=true).",
                "请补上编号；若是标题或表头，请设置 `header: true`（--set header=true）。",
            )
            table.reject(number, cause, remedy)
        rows.append([first[label.end() :], *rest])
        ids.append(label[1])
    return rows, ids


def _refuse_ids(table: Table, rows: list[list[str]]) -> None:
    start = 0 if numbered(rows) else 1
    if not start or (len(rows) > 3 and numbered(rows[1:])):
        cause = say(
            "The first column ({a}, {b}…) may hold the baskets' ids.",
            "第一列（{a}、{b}……）可能是事务编号。",
            a=quoted(rows[start][0]),
            b=quoted(rows[start + 1][0]),
        )
        remedy = say(
            "If so, set `id: 1` under `data` (--set id=1); if they are items, `id: none`.",
            "若是，请在 `data` 下设置 `id: 1`（--set id=1）；若它们是项，请设置 `id: none`。",
        )
        table.reject(start, cause, remedy)


def _refuse_headings(table: Table, rows: list[list[str]], ids: list[str]) -> None:
    unnumbered = len(ids) > 1 and not re.search(r"\d", ids[0]) and all(re.search(r"\d", name) for name in ids[1:])
    if count := doubts.heading_rows(rows) or int(unnumbered):
        cause = say(
            "{row} may be a heading, and no basket.",
            "{row} 可能是标题或表头，而不是事务。",
            row=doubts.shown(table.rows[0]),
        )
        remedy = say(
            "If so, set `header: {n}` under `data` (--set header={n}); if not, `header: false`.",
            "若是，请在 `data` 下设置 `header: {n}`（--set header={n}）；否则请设置 `header: false`。",
            n="true" if count == 1 else count,
        )
        table.reject(0, cause, remedy)
