"""What a level holds: its candidates, what became of each, and the sets that go on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Final

import numpy as np

from nnstep.subjects.itemsets.baskets import Ints, Itemset, Mask

LARGEST_INDEX = 2**22
"""Up to so many possible keys, a set is found in a table; beyond that, by bisection."""


class Fate:
    """What became of a candidate. The first three were counted."""

    FREQUENT: Final = 0
    CARRIED: Final = 1
    """Short of its own threshold, but kept for joining, since it reaches a deeper level's."""
    RARE: Final = 2
    PRUNED: Final = 3
    RELATED: Final = 4
    """It holds an item and that item's ancestor."""
    SKIPPED: Final = 5
    """A filter passed it over."""
    UNJOINED: Final = 6
    """It was never a candidate."""


@dataclass(frozen=True)
class Itemsets:
    """Sets of one size, in order. Every subset of one is among the sets of the level before."""

    items: Ints
    subsets: Ints
    """For each set and each place in it: the row, a level back, of the set without that item."""
    counts: Ints
    depths: Ints
    frequent: Mask
    width: int

    @classmethod
    def empty(cls, width: int) -> Itemsets:
        """The one set of no items, from which level 1 grows."""
        nothing, zero = np.zeros((1, 0), np.int32), np.zeros(1, np.int32)
        return cls(nothing, nothing, zero, zero, np.zeros(1, bool), width)

    def __len__(self) -> int:
        return len(self.items)

    @property
    def size(self) -> int:
        return int(self.items.shape[1])

    @property
    def last(self) -> Ints:
        return self.items[:, -1]

    def find(self, prefixes: Ints, last: Ints) -> Ints:
        """The row of each set, given as its prefix's row and its last item; -1 where it is absent."""
        keys, wanted = self._keys, prefixes.astype(np.int64) * self.width + last
        if keys[-1] < min(LARGEST_INDEX, 16 * len(wanted)):
            return self._index.take(wanted, mode="clip")
        rows = np.searchsorted(keys[:-1], wanted)
        return np.where(keys[rows] == wanted, rows, -1) if len(self) else np.full(len(wanted), -1)

    @cached_property
    def _keys(self) -> Ints:
        """Ascending, and then the last once more, for a search that runs off the end."""
        keys = self.subsets[:, -1].astype(np.int64) * self.width + self.last
        return np.append(keys, keys.max(initial=0))

    @cached_property
    def _index(self) -> Ints:
        index = np.full(self._keys[-1] + 2, -1, np.int32)
        index[self._keys[:-1]] = np.arange(len(self))
        return index


class Level:
    """The candidates of one size. Each is a set of the level before, `first`, with one more item, `last`."""

    kept: Itemsets

    def __init__(self, previous: Itemsets, first: Ints, last: Ints) -> None:
        self.previous, self.first, self.last = previous, first, last
        self.size = previous.size + 1
        self.counts = np.zeros(len(first), np.int32)
        self.fates = np.full(len(first), Fate.RARE, np.int8)

    def __len__(self) -> int:
        return len(self.first)

    @property
    def counted(self) -> Mask:
        return self.fates <= Fate.RARE

    def rows(self, *fates: int) -> Ints:
        return np.flatnonzero(np.isin(self.fates, fates))

    def items(self, rows: Ints) -> Ints:
        return np.column_stack((self.previous.items.take(self.first[rows], axis=0), self.last[rows]))

    def itemsets(self, rows: Ints) -> list[Itemset]:
        return list(map(tuple, self.items(rows).tolist()))

    def without(self, place: int, rows: Ints) -> Ints:
        """Where these candidates, less their item at this place, are in the level before; or -1."""
        first = self.first[rows]
        if place == self.size - 1:
            return first
        return self.previous.find(self.previous.subsets[:, place][first], self.last[rows])

    def keep(self, rows: Ints, depths: Ints) -> None:
        subsets = np.array([self.without(place, rows) for place in range(self.size)], np.int32).T
        counts, frequent = self.counts[rows].astype(np.int64), self.fates[rows] == Fate.FREQUENT
        self.kept = Itemsets(self.items(rows), subsets, counts, depths, frequent, self.previous.width)


def locate(levels: Sequence[Level], itemset: Itemset) -> int | None:
    """The row of an itemset among the sets that its level kept."""
    row: Ints = np.zeros(1, np.int32)
    for level, item in zip(levels, itemset, strict=False):
        if (row := level.kept.find(row, np.array([item])))[0] < 0:
            return None
    return int(row[0]) if len(itemset) <= len(levels) else None


def closed_and_maximal(levels: Sequence[Level], size: int) -> tuple[Mask, Mask]:
    """For each kept set of this size: whether no frequent superset has its count; whether none exists."""
    sets = levels[size - 1].kept
    closed, maximal = sets.frequent.copy(), sets.frequent.copy()
    for larger in (level.kept for level in levels[size : size + 1]):
        subsets, counts = larger.subsets[larger.frequent], larger.counts[larger.frequent]
        maximal[subsets] = False
        closed[subsets[sets.counts[subsets] == counts[:, None]]] = False
    return closed, maximal
