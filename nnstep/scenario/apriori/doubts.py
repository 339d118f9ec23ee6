"""Rows that are no baskets, and names that may be one item. What cannot be settled is refused."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, takewhile

from nnstep.core.problem import Fault, quoted
from nnstep.core.text import Phrase, join, say
from nnstep.scenario.tables import SAMPLE, Table

MOST_NAMED = 5
HEADING = re.compile(
    r"((t?id|item|product|basket|transaction|order|good)s?|商品|事务|订单|项集|编号)[ _]?(id|列表|编号)?|",
    re.IGNORECASE,
)
_REMARK = re.compile(r"# |```")
_TOTAL = re.compile(r"((grand )?totals?|sum|合 ?计|总 ?计|共(?= ?\d))[:： ]*(\d.*)?", re.IGNORECASE)


def trimmed(table: Table) -> tuple[Table, list[Phrase]]:
    """The table without comment lines at its ends or a last row of totals; and a note of each."""
    rows = table.rows
    if table.declared:
        return table, []

    def remark(row: list[str]) -> bool:
        return bool(_REMARK.match(row[0])) and not any(row[1:])

    start = len(list(takewhile(remark, rows)))
    end = len(rows) - len(list(takewhile(remark, reversed(rows))))
    if end - start > 1 and _is_total(rows[end - 1], rows[: end - 1]):
        end -= 1
    if start >= end:
        return table, []
    notes: list[Phrase] = [
        say(
            "Line {n}, {row}, is not read as data.",
            "第 {n} 行 {row} 不作为数据读入。",
            n=table.lines[number],
            row=shown(rows[number]),
        )
        for number in [*range(start), *range(end, len(rows))][-MOST_NAMED:]
    ]
    return replace(table, rows=rows[start:end], lines=table.lines[start:end]), notes


def _is_total(row: list[str], above: list[list[str]]) -> bool:
    label, *figures = filter(None, row)
    return (
        bool(_TOTAL.fullmatch(label))
        and all(re.match(r"\W*\d", cell) for cell in figures)
        and not any(label in other for other in above[bool(figures) :])  # A column may be named so.
    )


def shown(row: Sequence[str]) -> Phrase:
    return quoted(", ".join(filter(None, row)))


def is_heading(row: Sequence[str]) -> bool:
    """Whether every cell is a word such as `TID` or `Item 2`."""
    return any(row) and all(HEADING.fullmatch(re.sub(r"(?<=\D)\d+$", "", cell)) for cell in row)


def heading_rows(rows: Sequence[Sequence[str]]) -> int:
    """How many first rows may be titles or a header: they share no item, though the later baskets do."""
    if len(rows) < 2 or any(not set(rows[0]).isdisjoint(filter(None, row)) for row in rows[1:]):
        return 0
    shapes = {re.sub(r"\d+", "#", cell) for row in rows[1:SAMPLE] for cell in row}
    if all(re.sub(r"\d+", "#", cell) in shapes for cell in rows[0] if cell):  # I3 above I5 and I7 is an item.
        return 0
    counts = Counter(chain.from_iterable(map(set, rows)))
    lone = [any(row) and all(counts[cell] == 1 for cell in row if cell) for row in rows[:SAMPLE]]
    leading = len(list(takewhile(bool, lone)))
    if len(lone) - leading > 2 and 5 * sum(lone[leading:]) <= len(lone):
        return leading
    return int(is_heading(rows[0]) and not is_heading(rows[1]))


def odd_id(ids: Sequence[str]) -> str:
    """A word among numbers, as in a row of units or of subtotals."""
    odd = [name for name in ids if not re.fullmatch(r"[^\W\d]{0,3}[\d.,/_-]*\d[A-Za-z]?", name)]
    return odd[0] if 0 < len(odd) <= min(MOST_NAMED, len(ids) // 3) else ""


def lookalikes(names: Iterable[str]) -> list[list[str]]:
    """Groups of names that differ only in letter case, width, spacing or a closing full stop."""
    spellings: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        key = unicodedata.normalize("NFKC", name).strip()
        if not re.fullmatch("(.*=)?[A-Za-z]", key):  # A and a are two items.
            key = re.sub(r"(?<!\d)\s|\s(?!\d)", "", key.casefold()).rstrip(".。") or key
        spellings.setdefault(key, []).append(name)
    return [group for group in spellings.values() if len(group) > 1]


def lookalikes_fault(groups: Sequence[Sequence[str]], key: str) -> Fault:
    cause = say(
        "These names differ only in letter case, width, spacing or a full stop: {names}.",
        "这些名称只在大小写、全半角、空格或句点上有差别：{names}。",
        names=join((join(map(quoted, group[:MOST_NAMED])) for group in groups[:MOST_NAMED]), say("; ", "；")),
    )
    remedy = say(
        "If they are one item, set `lookalikes: merge`; if not, `lookalikes: keep`.",
        "若是同一个项，请设置 `lookalikes: merge`；若不是，请设置 `lookalikes: keep`。",
    )
    return Fault(cause, remedy, (key,))


def absent(key: str, names: Sequence[str]) -> Iterator[Phrase]:
    if names:
        yield say(
            "`{key}` names what no basket holds: {names}.",
            "`{key}` 中的 {names} 没有出现在任何事务中。",
            key=key,
            names=join(map(quoted, names[:MOST_NAMED])),
        )
