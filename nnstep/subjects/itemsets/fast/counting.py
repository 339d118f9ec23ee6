"""Two ways to count itemsets in many baskets: by bit columns, and pair by pair."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nnstep.subjects.itemsets.baskets import Ints, Itemset, spread
from nnstep.subjects.itemsets.fast.arrays import CHUNK, Outcome, PackedLevel, TooMany
from nnstep.subjects.itemsets.task import Task, holds_all, holds_any

MOST_WORDS = 20_000_000_000
"""Candidates at one level × baskets / 64: about a minute's counting."""
_ON_BITS: dict[object, np.ufunc] = {holds_all: np.bitwise_and, holds_any: np.bitwise_or}


def holders(task: Task, itemset: Itemset) -> Sequence[int] | Ints:
    if task.method.adds_children and len(itemset) == 1:
        return task.baskets.once_a_copy(itemset[0])
    shared = _ON_BITS[task.method.holds].reduce([task.baskets.column(item) for item in itemset])
    return np.flatnonzero(np.unpackbits(shared))


def _grouped(times: Ints) -> tuple[Ints, Ints]:
    """Each row's bit, such that the 64 rows of a word all stand for as many baskets; and that number for each word."""
    values, sizes = np.unique(times, return_counts=True)
    words = -(-sizes // 64)
    slots = np.empty(len(times), np.int32)
    slots[np.argsort(times, kind="stable")] = spread(64 * (np.cumsum(words) - words), sizes)[1]
    return slots, np.repeat(values, words)


class Columns:
    """The baskets cut down to the items that level 1 kept, which are all that a later candidate can hold."""

    def __init__(self, task: Task, wanted: Ints, watch: Callable[[int, int], None] | None) -> None:
        baskets, self.combine = task.baskets, _ON_BITS[task.method.holds]
        self.width, self.times = len(wanted), baskets.times
        self.slots: Ints | None
        self.worth: Ints | None
        self.slots, self.worth = (None, None) if self.times is None else _grouped(self.times)
        self.words = -(-baskets.height // 64) if self.worth is None else len(self.worth)
        self.place = np.full(baskets.width, -1, np.int32)
        self.place[wanted] = np.arange(len(wanted))
        places = self.place.take(baskets.items)
        self.rows, self.places = baskets.rows[places >= 0], places[places >= 0]
        self.sizes = np.bincount(self.rows)
        self.watch, self.done = watch, 0

    def count(self, level: PackedLevel) -> None:
        """Fill in the level's counts, in whichever way is quicker."""
        rows = np.flatnonzero(level.outcomes == Outcome.RARE).astype(np.int32)
        work = len(rows) * self.words
        if level.size == 2 and self.combine is np.bitwise_and and int(self.sizes @ (self.sizes - 1)) * 2 < work:
            level.counts[rows] = self._by_pairs(level.previous.last[level.first[rows]], level.last[rows])
        elif work > MOST_WORDS:
            raise TooMany("candidates", level.size, len(rows))
        else:
            self._by_bits(level, rows)

    @cached_property
    def _bits(self) -> NDArray[np.uint64]:
        """A row of bits for each item, with a 1 for each basket that holds it."""
        packed = np.zeros(self.width * self.words * 8, np.uint8)
        slots = self.rows if self.slots is None else self.slots[self.rows]
        bytes_at = self.places.astype(np.int64) * (self.words * 8) + (slots >> 3)
        np.add.at(packed, bytes_at, np.uint8(1) << (slots & 7).astype(np.uint8))
        return packed.view(np.uint64).reshape(self.width, self.words)

    def _by_bits(self, level: PackedLevel, rows: Ints) -> None:
        """Candidates that differ in their last item alone share the bits of all the others, their head."""
        first, last = level.first[rows], self.place.take(level.last[rows])
        fresh = np.diff(first, prepend=-1) > 0
        heads, groups = self.place.take(level.previous.items[first[fresh]]), np.cumsum(fresh) - 1
        step = max(CHUNK // self.words, 1)
        for chunk, start in enumerate(range(0, len(rows), step), 1):
            part = slice(start, start + step)
            group = groups[part]
            shared = self.combine.reduce(self._bits.take(heads[group[0] : group[-1] + 1].T, axis=0))
            bits = shared.take(group - group[0], axis=0)
            self.combine(bits, self._bits.take(last[part], axis=0), out=bits)
            ones = np.bitwise_count(bits)
            level.counts[rows[part]] = ones.sum(axis=1, dtype=np.int32) if self.worth is None else ones @ self.worth
            if self.watch and chunk % 256 == 0:
                self.watch(self.done + start + len(group), self.done + len(rows))
        self.done += len(rows)

    def _by_pairs(self, first: Ints, last: Ints) -> Ints:
        """The count of each pair, by listing every entry of a basket with the next one, the one after, and so on."""
        following = np.repeat(np.cumsum(self.sizes), self.sizes) - np.arange(1, len(self.rows) + 1)
        order = np.argsort(following.astype(np.uint16), kind="stable")[::-1].copy()
        starts = self.places.take(order).astype(np.int64) * self.width
        table = np.zeros(self.width**2, np.int32)
        times = None if self.times is None else self.times[self.rows[order]].astype(np.int32)
        for gap, reach in enumerate(len(order) - np.cumsum(np.bincount(following))[:-1], 1):
            pairs = starts[:reach] + self.places[gap:].take(order[:reach])
            np.add.at(table, pairs, np.int32(1) if times is None else times[:reach])
        return table.take(self.place.take(first) * self.width + self.place.take(last))
