"""What is read as it stands, but may not be what was meant. The lesson says so beside the baskets."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence

from nnstep.core.problem import quoted
from nnstep.core.text import Phrase, join, say

MOST_NAMED = 5


def first_row(rows: Sequence[Sequence[str]]) -> Iterator[Phrase]:
    """A first basket whose items never come again may be a title or a header."""
    names = set(rows[0]) - {""}
    if len(rows) > 5 and all(names.isdisjoint(row) for row in rows[1:]):
        yield say(
            "The first row, {row}, is read as a basket. If it is a heading, set `data.header: true`.",
            "第一行 {row} 被当作一个事务。如果它是标题或表头，请设置 `data.header: true`。",
            row=quoted(", ".join(filter(None, rows[0]))),
        )


def odd_ids(ids: Collection[str]) -> Iterator[Phrase]:
    """A word among numbers may be a row of totals or of units."""
    odd = [name for name in ids if not name.isdigit()]
    if 0 < len(odd) <= min(MOST_NAMED, len(ids) // 3):
        yield say(
            "The other ids are numbers, but this is counted as a basket too: {ids}.",
            "其他事务编号都是数字，但这些也被算作事务：{ids}。",
            ids=join(map(quoted, odd)),
        )


def lookalikes(names: Iterable[str]) -> Iterator[Phrase]:
    """Names that differ only in letter case, width, spacing or a closing full stop."""
    spellings: dict[str, list[str]] = {}
    for name in names:
        key = "".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".。")
        spellings.setdefault(key, []).append(name)
    if alike := [
        group for key, group in spellings.items() if len(group) > 1 and (len(key) > 1 or not key.isascii())
    ]:
        yield say(
            "These look alike, but are counted as different items: {names}.",
            "这些名称很相像，但被算作不同的项：{names}。",
            names=join(
                (join(map(quoted, group[:MOST_NAMED])) for group in alike[:MOST_NAMED]), say("; ", "；")
            ),
        )


def absent(key: str, names: Sequence[str]) -> Iterator[Phrase]:
    if names:
        yield say(
            "`{key}` names what no basket holds: {names}.",
            "`{key}` 中的 {names} 没有出现在任何事务中。",
            key=key,
            names=join(map(quoted, names[:MOST_NAMED])),
        )
