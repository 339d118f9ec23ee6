"""Frequent itemsets, level by level: join, prune, count (Agrawal and Srikant, 1994, figure 1)."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from nnstep.subjects.itemsets.baskets import CHUNK, Columns, Ints, Mask, spread
from nnstep.subjects.itemsets.filters import Filter
from nnstep.subjects.itemsets.itemsets import Fate, Itemsets, Level
from nnstep.subjects.itemsets.task import Task, TooMany

MOST_CANDIDATES = 10_000_000
"""At one level."""
MOST_ITEMSETS = 1_000_000
MOST_WORDS = 20_000_000_000
"""Candidates at one level × baskets / 64: about a minute's counting."""


def apriori(task: Task, watch: Callable[[int, int], None] | None = None) -> Iterator[Level]:
    """Each level, through to the first that leaves nothing to join."""
    parents, width = Filter(task), task.baskets.width
    level = Level(Itemsets.empty(width), np.zeros(width, np.int32), np.arange(width, dtype=np.int32))
    level.counts[:] = task.baskets.tally(copies=task.method.adds_children)
    found = select(task, level, parents, MOST_ITEMSETS)
    yield level

    counter = Counter(task, Columns(task.baskets, level.kept.last), watch)
    while len(level.kept) and level.size != task.max_size:
        level = join(task, level.kept)
        if task.method.prunes:
            prune(level)
        counter.count(level)
        found += select(task, level, parents, MOST_ITEMSETS - found)
        yield level


def join(task: Task, sets: Itemsets) -> Level:
    """Every two sets that differ in their last item alone, put together."""
    prefixes = sets.subsets[:, -1]
    after = np.arange(1, len(sets) + 1)
    partners = np.searchsorted(prefixes, prefixes, side="right") - after
    if (number := int(partners.sum())) > MOST_CANDIDATES:
        raise TooMany("candidates", sets.size + 1, number)
    first, second = spread(after, partners)
    if task.same_level:
        alike = sets.depths[first] == sets.depths[second]
        first, second = first[alike], second[alike]
    level = Level(sets, first, sets.last[second])
    if task.ancestors:
        level.fates[task.related(sets.last[first], level.last)] = Fate.RELATED
    return level


def prune(level: Level) -> None:
    """Drop each candidate with a subset that was not kept. The two that it was joined from were."""
    for start in range(0, len(level) if level.size > 2 else 0, CHUNK):
        rows = start + np.flatnonzero(level.fates[start : start + CHUNK] == Fate.RARE)
        level.fates[rows] = Fate.PRUNED
        for place in range(level.size - 2):
            rows = rows[level.without(place, rows) >= 0]
        level.fates[rows] = Fate.RARE


class Counter:
    """Counts the baskets that hold each candidate, and reports how far it has come."""

    def __init__(self, task: Task, columns: Columns, watch: Callable[[int, int], None] | None) -> None:
        self.combine, self.columns, self.watch = task.method.combine, columns, watch
        self.done = 0

    def count(self, level: Level) -> None:
        rows = np.flatnonzero(level.counted).astype(np.int32)
        first, last, sets = level.first[rows], level.last[rows], level.previous
        if level.size == 2 and self.combine is np.bitwise_and and self.columns.sparse(len(rows)):
            level.counts[rows] = self.columns.count_pairs(sets.last[first], last)
            return
        if len(rows) * self.columns.words > MOST_WORDS:
            raise TooMany("candidates", level.size, len(rows))
        start = 0
        for chunk, counts in enumerate(self.columns.count(sets.items, first, last, self.combine), 1):
            level.counts[rows[start : start + len(counts)]] = counts
            start += len(counts)
            if self.watch and chunk % 256 == 0:
                self.watch(self.done + start, self.done + len(rows))
        self.done += len(rows)


def select(task: Task, level: Level, parents: Filter, room: int) -> int:
    """Keep the candidates that reach their threshold, and return how many they are."""
    rows: Ints = np.flatnonzero(level.counted & (level.counts >= task.floor.min()))
    counts = level.counts[rows]
    depths = np.maximum(level.previous.depths[level.first[rows]], task.depths[level.last[rows]])
    level.fates[rows[counts >= task.floor[depths]]] = Fate.CARRIED
    level.fates[rows[counts >= task.least[depths]]] = Fate.FREQUENT
    parents.skip(level)
    stays: Mask = level.fates[rows] <= Fate.CARRIED
    if (number := int(stays.sum())) > room:
        raise TooMany("itemsets", level.size, MOST_ITEMSETS - room + number)
    level.keep(rows[stays], depths[stays])
    return number
