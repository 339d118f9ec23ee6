"""Rules from frequent itemsets, by growing the right side (Agrawal and Srikant, 1994, section 3)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nnstep.subjects.itemsets.baskets import Ints, Itemset
from nnstep.subjects.itemsets.itemsets import Itemsets, Level
from nnstep.subjects.itemsets.measures import FURTHER, Counts
from nnstep.subjects.itemsets.task import TEXTBOOK, Task, TooMany

MOST_RULES = 2_000_000
"""That reach the minimum confidence."""


class Rule(NamedTuple):
    left: Itemset
    right: Itemset

    @property
    def items(self) -> Itemset:
        return tuple(sorted(self.left + self.right))


def splits(itemset: Itemset, max_consequent: int | None) -> Iterator[Rule]:
    """Every rule that an itemset offers, short left sides first."""
    for size in range(max(len(itemset) - (max_consequent or len(itemset)), 1), len(itemset)):
        for left in combinations(itemset, size):
            yield Rule(left, tuple(item for item in itemset if item not in left))


def on_offer(task: Task, levels: Sequence[Level]) -> int:
    """How many rules the frequent itemsets offer."""
    return sum(
        int(level.kept.frequent.sum()) * comb(level.size, right)
        for level in levels
        for right in range(1, min(level.size - 1, task.max_consequent or level.size) + 1)
    )


@dataclass(frozen=True)
class Rules:
    """The rules kept, in the order in which `splits` offers them."""

    task: Task
    sets: Sequence[Itemsets]
    """By size, from 0."""
    table: Ints
    """A column a rule. Its rows: the itemset's size and row, the left's size and row, the right's row."""
    counts: Counts

    def __len__(self) -> int:
        return int(self.table.shape[1])

    def listed(self, numbers: Ints) -> list[Rule]:
        size, _, left_size, left, right = self.table[:, numbers]
        return list(map(Rule, self._sides(left_size, left), self._sides(size - left_size, right)))

    def _sides(self, sizes: Ints, rows: Ints) -> list[Itemset]:
        sides: list[Itemset] = [()] * len(rows)
        for size, sets in enumerate(self.sets):
            places = np.flatnonzero(sizes == size)
            for place, items in zip(places.tolist(), sets.items[rows[places]].tolist(), strict=True):
                sides[place] = tuple(items)
        return sides

    def measure(self, name: str) -> NDArray[np.float64]:
        with np.errstate(divide="ignore", invalid="ignore"):
            values: NDArray[np.float64] = self.task.method.measure(name, self.counts)
        if name in FURTHER:  # These take several operations, whose float noise must not decide a ranking.
            return np.where(np.isfinite(values), values.round(12) + 0.0, np.inf)
        return values

    def ranked(self, name: str) -> Ints:
        """The rules' numbers, best first; ties go to confidence, then lift, then support."""
        return np.lexsort([-self.measure(key) for key in ("support", "lift", "confidence", name)])


def derive(task: Task, levels: Sequence[Level]) -> Rules:
    sets = [levels[0].previous, *(level.kept for level in levels)]
    found, confident = [np.zeros((8, 0), np.int32)], 0
    for size in range(2, len(sets)):
        for left_size, (row, left, right), counts in _confident(task, sets, size):
            if (confident := confident + len(row)) > MOST_RULES:
                raise TooMany("rules", size, confident)
            fields = np.broadcast_arrays(size, row, left_size, left, right, *counts[:3])
            found.append(np.array(fields, np.int32)[:, task.confident(counts) & task.lifted(counts)])
    table = np.concatenate(found, axis=1)
    table = table[:, np.lexsort(table[3::-1])]
    both, left, right = table[5:].astype(np.int64)
    return Rules(task, sets, table[:5], Counts(both, left, right, task.baskets.total))


def _confident(task: Task, sets: Sequence[Itemsets], size: int) -> Iterator[tuple[int, Any, Counts]]:
    """Move items to the right side one by one, in order. Confidence only falls, so a rule that fails ends."""
    whole = sets[size]
    rows = np.flatnonzero(whole.frequent)
    # For each rule: its itemset, its left side, its right side, and the place of the last item moved.
    rules = np.array([rows, rows, np.zeros_like(rows), np.full_like(rows, -1)])
    for moved in range(min(size - 1, task.max_consequent or size)):
        grown, lefts, rights = [], sets[size - moved - 1], sets[moved + 1]
        for place in range(moved, size):
            row, left, right, _ = rules[:, rules[3] < place]
            left = sets[size - moved].subsets[left, place - moved]
            right = rights.find(right, whole.items[row, place])
            counts = Counts(whole.counts[row], lefts.counts[left], rights.counts[right], task.baskets.total)
            goes_on = task.confident(counts) | (task.method is not TEXTBOOK)  # A slip may let it rise.
            grown.append(np.array([row, left, right, np.full_like(row, place)])[:, goes_on])
            both, on_left, on_right = (count[goes_on] for count in counts[:3])
            yield lefts.size, grown[-1][:3], Counts(both, on_left, on_right, counts.total)
        rules = np.concatenate(grown, axis=1)
