"""Baskets of named items, wherever they came from; and records turned into such baskets."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction
from itertools import chain, count

import numpy as np

from nnstep.core.numbers import keyboard, read_number, typed
from nnstep.core.problem import MOST_FAULTS, Fault, quoted, refuse, suggestion
from nnstep.core.text import Phrase, say
from nnstep.subjects.itemsets.baskets import Baskets
from nnstep.subjects.itemsets.reading.keys import AprioriKeys
from nnstep.subjects.itemsets.reading.lines import split_line


class Source:
    """Each name is numbered as it first appears, so that a large file's text need not stay in memory."""

    def __init__(self, baskets: Sequence[Sequence[str]], ids: Sequence[str] = (), account: Phrase = "") -> None:
        numbers: dict[str, int] = defaultdict(count().__next__)
        self.sizes = np.fromiter(map(len, baskets), np.int64, len(baskets))
        self.entries = np.fromiter(map(numbers.__getitem__, chain.from_iterable(baskets)), np.int32, self.sizes.sum())
        """The baskets end to end, as places in `spellings`."""
        self.spellings = list(numbers)
        """An empty string stands for no item."""
        self.ids = ids
        """With none, the baskets are called T1, T2 and so on."""
        self.account = account
        """For a file: a sentence on which rows and columns were read."""
        self.columns: dict[str, str] = {}
        """For records: the column that each item came from."""
        self.times: Sequence[int] | None = None
        """How many baskets each stands for, where that is given."""
        self.layout, self.warnings = "", list[Phrase]()

    @property
    def names(self) -> dict[str, None]:
        """Each name once, in order of appearance."""
        return dict.fromkeys(self.spellings)

    def rename(self, names: dict[str, str]) -> None:
        self.spellings = [names.get(name, name) for name in self.spellings]

    def baskets(self, names: Sequence[str]) -> Baskets:
        """The baskets with each item numbered by its place among these names, and any other left out."""
        numbers = {name: number for number, name in enumerate(names)}
        items = np.array([numbers.get(name, -1) for name in self.spellings], np.int32).take(self.entries)
        rows = np.repeat(np.arange(len(self.sizes), dtype=np.int32), self.sizes)
        return Baskets.of(len(self.sizes), len(names), rows[items >= 0], items[items >= 0], self.times)


def from_records(
    records: Iterable[Iterable[tuple[str, list[str] | str]]],
    header: Sequence[str],
    keys: AprioriKeys,
    blame: Callable[[int, str, Phrase, Phrase], Fault],
    figure: Callable[[str], str | None] = str,
    missing: Collection[str] = (),
) -> Source:
    """Each cell as the item `column=value`. `blame` places a fault at a record's number and column.

    `figure` gives a number as Python writes it, or None where its decimal mark is in doubt.
    """
    refuse(_no_column(name, header) for name in keys.bins if name not in header)
    baskets, columns, faults = [], {}, list[Fault]()
    known: dict[tuple[str, str], str | None] = {}
    lists: dict[tuple[str, str], int] = {}
    for number, record in enumerate(records):
        basket = []
        for column, cell in record:
            for value in cell_values(cell, keys.separator):
                if not value or value in missing:
                    continue
                if (column, value) not in known:
                    if value is cell and not keys.separator and re.search(r"\D[,，、;；]|、", value):
                        lists[column, value] = number
                    known[column, value] = item_of(column, value, keys.bins.get(column), figure)
                if item := known[column, value]:
                    basket.append(item)
                    columns[item] = column
                elif len(faults) <= MOST_FAULTS:
                    faults.append(blame(number, column, *_outside(column, value, keys.bins[column])))
        baskets.append(basket)
    if pair := _first_list([pair for pair in lists if pair[0] not in keys.ignore], known):
        faults.append(blame(lists[pair], pair[0], *_maybe_list(pair[1])))
    refuse(faults)
    source = Source(baskets)
    source.columns = columns
    source.rename(_equal_numbers((pair for pair in known if pair[0] not in keys.bins), figure))
    return source


def _no_column(name: str, header: Sequence[str]) -> Fault:
    cause = say("There is no column {name}.", "没有名为 {name} 的列。", name=quoted(name))
    return Fault(cause, suggestion(name, header), ("bins", name))


def _first_list(cells: Sequence[tuple[str, str]], known: Collection[tuple[str, str]]) -> tuple[str, str] | None:
    """The first of these (column, cell) that seems to be a list: it has a 、, or a part that occurs in another cell."""
    parts = [{(column, part.strip()) for part in re.split("[,，;；]", value)} for column, value in cells]
    seen = Counter(chain(known, *parts))
    for (column, value), own in zip(cells, parts, strict=True):
        if "、" in value or any(seen[part] > 1 for part in own):
            return column, value
    return None


def _maybe_list(value: str) -> tuple[Phrase, Phrase]:
    cause = say("Is {cell} one value, or several?", "{cell} 是一个值，还是几个值？", cell=quoted(value))
    return cause, say(
        'For several, add `separator: "{mark}"`; for one, `separator: tab`.',
        '若是几个值，请加上 `separator: "{mark}"`；若是一个，请加上 `separator: tab`。',
        mark=re.findall("[,，、;；]", value)[0],
    )


def _equal_numbers(cells: Iterable[tuple[str, str]], figure: Callable[[str], str | None]) -> dict[str, str]:
    """In one column, 20.0 is 20: each takes the shortest spelling. A code such as 020 is no number."""
    shortest, names = dict[tuple[str, str], str](), {}
    for column, value in sorted(cells, key=lambda cell: len(cell[1])):
        text = keyboard(figure(value) or value)
        if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", text):
            number = text.rstrip("0").rstrip(".") if "." in text else text
            if (first := shortest.setdefault((column, number), value)) != value:
                names[f"{column}={value}"] = f"{column}={first}"
    return names


def cell_values(cell: list[str] | str, separator: str) -> Sequence[str]:
    return cell if isinstance(cell, list) else split_line(cell, separator) if separator else (cell,)


def item_of(
    column: str, value: str, edges: Sequence[Fraction] | None, figure: Callable[[str], str | None] = str
) -> str | None:
    """The item `column=value`, or with `edges` that of the value's bin; None if it is in no bin."""
    if edges is None:
        return f"{column}={value}"
    number = read_number(figure(value) or "")
    if number is None or not edges[0] <= number < edges[-1]:
        return None
    above = bisect_right(edges, number)
    return f"{column}=[{typed(edges[above - 1])},{typed(edges[above])})"


def _outside(column: str, value: str, edges: Sequence[Fraction]) -> tuple[Phrase, Phrase]:
    cause = say(
        "{value} is in no bin of {column}, whose bins run from {low} up to, but not including, {high}.",
        "{value} 不在 {column} 的任何一个区间内：各区间从 {low} 起，到 {high} 止（不含）。",
        value=quoted(value),
        column=quoted(column),
        low=typed(edges[0]),
        high=typed(edges[-1]),
    )
    return cause, say(
        "Correct the value, or add an edge to `bins`. If it is written as 1,200, set `decimal` under `data`.",
        "请改正这个值，或在 `bins` 中增加边界；若它写作 1,200 这样，请在 `data` 下设置 `decimal`。",
    )
