"""Baskets of named items, wherever they came from; and records turned into such baskets."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from nnstep.core.numbers import read_number, typed
from nnstep.core.problem import MOST_FAULTS, Fault, quoted, refuse, suggestion
from nnstep.core.text import Phrase, say
from nnstep.scenario.apriori.inline import split_line
from nnstep.scenario.apriori.keys import AprioriKeys


@dataclass
class Source:
    baskets: Sequence[Sequence[str]]
    """An empty name is no item."""
    ids: Sequence[str] = ()
    """None: T1, T2 and so on."""
    columns: dict[str, str] = field(default_factory=dict)
    """For records: the column that each item came from."""
    layout: str = ""
    encoding: str = ""
    warnings: list[Phrase] = field(default_factory=list)


def from_records(
    records: Iterable[Iterable[tuple[str, list[str] | str]]],
    header: Sequence[str],
    keys: AprioriKeys,
    blame: Callable[[int, str, Phrase, Phrase], Fault],
    *,
    decimal_comma: bool = False,
) -> Source:
    """Each cell as the item `column=value`. `blame` places a fault at a record's number and column."""
    refuse(
        Fault(
            say("There is no column {name}.", "没有名为 {name} 的列。", name=quoted(name)),
            suggestion(name, header),
            ("bins", name),
        )
        for name in keys.bins
        if name not in header
    )
    baskets, columns, faults = [], {}, list[Fault]()
    known: dict[tuple[str, str], str | None] = {}
    for number, record in enumerate(records):
        basket = []
        for column, cell in record:
            if not cell:
                continue
            for value in cell_values(cell, keys.separator):
                if (column, value) not in known:
                    known[column, value] = item_of(column, value, keys.bins.get(column), decimal_comma)
                if item := known[column, value]:
                    basket.append(item)
                    columns[item] = column
                elif len(faults) <= MOST_FAULTS:
                    faults.append(blame(number, column, *_outside(column, value, keys.bins[column])))
        baskets.append(basket)
    refuse(faults)
    return Source(baskets, columns=columns)


def cell_values(cell: list[str] | str, separator: str) -> Sequence[str]:
    return cell if isinstance(cell, list) else split_line(cell, separator) if separator else (cell,)


def item_of(column: str, value: str, edges: Sequence[Fraction] | None, decimal_comma: bool) -> str | None:
    if edges is None:
        return f"{column}={value}"
    number = read_number(value.replace(",", ".") if decimal_comma else value)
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
        "Correct the value, or add an edge to `bins`.", "请改正这个值，或在 `bins` 中增加边界。"
    )
