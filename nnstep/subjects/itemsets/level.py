"""What Apriori found among the itemsets of one size. Every lesson, mark and export is read from this."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import combinations
from typing import Protocol

from nnstep.subjects.itemsets.baskets import Itemset
from nnstep.subjects.itemsets.task import Task


class Tally(Collection[Itemset], Protocol):
    """Itemsets with their counts: a `Counter`, or for large data a view of arrays that is read like one."""

    def items(self) -> Iterable[tuple[Itemset, int]]: ...

    def most_common(self, most: int, /) -> list[tuple[Itemset, int]]: ...


@dataclass(eq=False)
class Level:
    """Each joined set is related, pruned, skipped or a candidate. Every field lists its sets in order."""

    size: int
    joined: Collection[Itemset] = ()
    related: Collection[Itemset] = ()
    """Dropped for holding an item and its own ancestor."""
    pruned: Mapping[Itemset, list[Itemset]] = field(default_factory=dict)
    """Dropped for these subsets, which the level before did not keep."""
    skipped: Collection[Itemset] = ()
    """Passed over by the scenario's `filter`."""
    candidates: Tally = field(default_factory=Counter[Itemset])
    """C(k): the sets that were counted."""
    frequent: Tally = field(default_factory=Counter[Itemset])
    """L(k)."""
    kept: Tally = field(default_factory=Counter[Itemset])
    """What the next level joins. It is L(k), and under reduced support the `carried` sets as well."""

    @classmethod
    def among(cls, counts: Mapping[Itemset, int], size: int, least: int) -> Level:
        """The level of one size, where the counts were found in some other way than by a join and a scan."""
        candidates = Counter({itemset: counts[itemset] for itemset in sorted(counts) if len(itemset) == size})
        frequent = Counter({itemset: count for itemset, count in candidates.items() if count >= least})
        return cls(size, candidates=candidates, frequent=frequent, kept=frequent)

    @property
    def carried(self) -> Collection[Itemset]:
        """Not frequent, but kept to join, since with a deeper item added the threshold is lower."""
        return [itemset for itemset in self.kept if itemset not in self.frequent]

    def drops(self, itemset: Itemset) -> bool:
        return itemset in self.related or itemset in self.pruned


def subsets(itemset: Itemset) -> Iterator[Itemset]:
    """The sets with one item fewer."""
    return combinations(itemset, len(itemset) - 1)


def supersets(itemset: Itemset, sets: Iterable[Itemset]) -> list[Itemset]:
    return [other for other in sets if len(other) > len(itemset) and set(other).issuperset(itemset)]


def maximal(level: Level, above: Level) -> Set[Itemset]:
    """The level's frequent sets that have no frequent superset."""
    return set(level.frequent).difference(*map(subsets, above.frequent))


def closed(level: Level, above: Level) -> Set[Itemset]:
    """The level's frequent sets that have no frequent superset of the same count."""
    counts = dict(level.frequent.items())
    return counts.keys() - {s for larger, n in above.frequent.items() for s in subsets(larger) if counts.get(s) == n}


def filtered_out(task: Task, counts: Tally, earlier: Sequence[Level]) -> Set[Itemset]:
    """The sets that are not examined, since their parents in the hierarchy are not frequent (Han and Fu, 1995)."""
    if task.filter == "none" or (task.filter == "parent" and earlier):
        return set()
    frequent, skipped = {frozenset(itemset) for level in earlier for itemset in level.frequent}, set()
    for depth in range(len(task.minimums)):  # From the top down, so that parents are settled before their children.
        for itemset, count in counts.items():
            if task.depths[itemset[0]] != depth:
                continue
            if not _has_frequent_parents(task, itemset, frequent):
                skipped.add(itemset)
            elif count >= task.least_for(itemset):
                frequent.add(frozenset(itemset))
    return skipped


def _has_frequent_parents(task: Task, itemset: Itemset, frequent: set[frozenset[int]]) -> bool:
    """Whether some choice of one parent for each item makes a frequent set. Roots need none."""
    choices = {frozenset[int]()}
    for parents in filter(None, (task.parents[item] for item in itemset)):
        choices = {chosen | {parent} for chosen in choices for parent in parents} & frequent
    return bool(choices)
