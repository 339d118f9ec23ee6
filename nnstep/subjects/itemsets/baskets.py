"""Baskets as arrays, and two ways to count itemsets in them: by bit columns, and pair by pair."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Itemset: TypeAlias = tuple[int, ...]
"""Items in ascending order."""

CHUNK = 2**15
"""How many 64-bit numbers are worked on at a time: few enough to stay in the processor's cache."""


def spread(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """The ranges start … start + length, end to end: for each number in them, its range and the number."""
    owners = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    offsets: Ints = (starts - (np.cumsum(lengths) - lengths)).astype(np.int32)
    return owners, np.add(offsets[owners], np.arange(len(owners), dtype=np.int32), dtype=np.int32)


@dataclass(frozen=True)
class Baskets:
    """One entry for each item of each basket, sorted by basket and then by item."""

    total: int
    width: int
    """How many different items there are."""
    rows: Ints
    items: Ints
    copies: Ints
    """How many times the entry was given: for an ancestor, once by each descendant in the basket."""

    @classmethod
    def of(cls, total: int, width: int, rows: Ints, items: Ints) -> Baskets:
        entries, copies = np.unique(rows.astype(np.int64) * width + items, return_counts=True)
        rows, items = np.divmod(entries, max(width, 1))
        return cls(total, width, rows.astype(np.int32), items.astype(np.int32), copies.astype(np.int32))

    def extended(self, ancestors: Sequence[Sequence[int]]) -> Baskets:
        """The baskets with the ancestors of their items added."""
        lengths = np.array([1 + len(above) for above in ancestors], int)
        lines = np.fromiter(chain.from_iterable((i, *above) for i, above in enumerate(ancestors)), np.int32)
        entries, places = spread((np.cumsum(lengths) - lengths)[self.items], lengths[self.items])
        return Baskets.of(self.total, self.width, self.rows[entries], lines[places])

    def basket(self, row: int) -> list[int]:
        start, end = np.searchsorted(self.rows, np.array([row, row + 1], np.int32))
        return list(map(int, self.items[start:end]))

    def tally(self, *, copies: bool = False) -> Ints:
        """How many baskets hold each item."""
        return np.bincount(self.items, self.copies if copies else None, self.width).astype(np.int64)


class Columns:
    """The baskets cut down to some items, which are all that a candidate can hold."""

    def __init__(self, baskets: Baskets, wanted: Ints) -> None:
        self.width, self.words = len(wanted), -(-baskets.total // 64)
        self.place = np.full(baskets.width, -1, np.int32)
        self.place[wanted] = np.arange(len(wanted))
        places = self.place.take(baskets.items)
        self.rows, self.places = baskets.rows[places >= 0], places[places >= 0]
        self.sizes = np.bincount(self.rows)

    @cached_property
    def bits(self) -> NDArray[np.uint64]:
        """A row of bits for each item, with a 1 for each basket that holds it."""
        packed = np.zeros(self.width * self.words * 8, np.uint8)
        bytes_at = self.places.astype(np.int64) * (self.words * 8) + (self.rows >> 3)
        np.add.at(packed, bytes_at, np.uint8(1) << (self.rows & 7).astype(np.uint8))
        return packed.view(np.uint64).reshape(self.width, self.words)

    def count(self, heads: Ints, first: Ints, last: Ints, combine: np.ufunc) -> Iterator[Ints]:
        """The count of each itemset `heads[first]` + `last`, a chunk at a time. `first` is sorted."""
        heads, last = self.place.take(heads), self.place.take(last)
        fresh = np.diff(first, prepend=-1) > 0
        heads, groups = heads[first[fresh]], np.cumsum(fresh) - 1
        step = max(CHUNK // self.words, 1)
        for start in range(0, len(first), step):
            group = groups[start : start + step]
            shared = combine.reduce(self.bits.take(heads[group[0] : group[-1] + 1].T, axis=0))
            holders = shared.take(group - group[0], axis=0)
            combine(holders, self.bits.take(last[start : start + step], axis=0), out=holders)
            yield np.bitwise_count(holders).sum(axis=1, dtype=np.int32)

    def sparse(self, pairs: int) -> bool:
        """Whether it is quicker to list the pairs in each basket than to count so many by their bits."""
        return int(self.sizes @ (self.sizes - 1)) * 2 < pairs * self.words

    def count_pairs(self, first: Ints, last: Ints) -> Ints:
        """The count of each pair, by listing every entry with the next one, the one after, and so on."""
        following = np.repeat(np.cumsum(self.sizes), self.sizes) - np.arange(1, len(self.rows) + 1)
        order = np.argsort(following.astype(np.uint16), kind="stable")[::-1].copy()
        starts = self.places.take(order).astype(np.int64) * self.width
        table = np.zeros(self.width**2, np.int32)
        for gap, reach in enumerate(len(order) - np.cumsum(np.bincount(following))[:-1], 1):
            np.add.at(table, starts[:reach] + self.places[gap:].take(order[:reach]), np.int32(1))
        return table.take(self.place.take(first) * self.width + self.place.take(last))
