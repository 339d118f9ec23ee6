"""Rules on arrays, by growing the right side (Agrawal and Srikant, 1994, section 3.1)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import cast

import numpy as np

from nnstep.subjects.itemsets.baskets import Ints, Itemset, Mask
from nnstep.subjects.itemsets.fast.arrays import Itemsets, PackedLevel, TooMany
from nnstep.subjects.itemsets.level import Level
from nnstep.subjects.itemsets.measures import Counts
from nnstep.subjects.itemsets.rules import Rule, Rules
from nnstep.subjects.itemsets.task import TEXTBOOK, Task

MOST_RULES = 2_000_000
"""That reach the minimum confidence."""


def strong_rules(task: Task, levels: Sequence[Level]) -> Rules:
    """The rules of levels that `fast.apriori` has found."""
    sets = [Itemsets.empty(task.baskets.width), *(cast(PackedLevel, level).arrays for level in levels)]
    # A column a rule: the itemset's size and row, the left's size and row, the right's row, and the three counts.
    found, confident = [np.zeros((8, 0), np.int32)], 0
    for size in range(2, len(sets)):
        for left_size, (row, left, right), counts in _confident(task, sets, size):
            if (confident := confident + len(row)) > MOST_RULES:
                raise TooMany("rules", size, confident)
            kept = _reach(task, "confidence", counts) & _reach(task, "lift", counts)
            found.append(
                np.array(np.broadcast_arrays(size, row, left_size, left, right, *counts[:3]), np.int32)[:, kept]
            )
    table = np.concatenate(found, axis=1)
    table = table[:, np.lexsort(table[3::-1])]

    def listed(numbers: Ints) -> list[Rule]:
        size, _, left_size, left, right = table[:5, numbers]
        return list(map(Rule, _sides(sets, left_size, left), _sides(sets, size - left_size, right)))

    both, on_left, on_right = table[5:].astype(np.int64)
    return Rules(task.method, Counts(both, on_left, on_right, task.baskets.total), listed)


def _confident(task: Task, sets: Sequence[Itemsets], size: int) -> Iterator[tuple[int, Ints, Counts]]:
    """Move items to the right side one by one, in order. Confidence only falls, so a rule that fails ends."""
    whole = sets[size]
    rows = np.flatnonzero(whole.frequent)
    # For each rule: its itemset, its left side, its right side, and the place of the last item moved.
    rules = np.array([rows, rows, np.zeros_like(rows), np.full_like(rows, -1)])
    for moved in range(task.longest_right(size)):
        grown, lefts, rights = [], sets[size - moved - 1], sets[moved + 1]
        for place in range(moved, size):
            row, left, right, _ = rules[:, rules[3] < place]
            left = sets[size - moved].subsets[left, place - moved]
            right = rights.find(right, whole.items[row, place])
            counts = Counts(whole.counts[row], lefts.counts[left], rights.counts[right], task.baskets.total)
            goes_on = _reach(task, "confidence", counts) | (task.method is not TEXTBOOK)  # A slip may let it rise.
            grown.append(np.array([row, left, right, np.full_like(row, place)])[:, goes_on])
            both, on_left, on_right = (count[goes_on] for count in counts[:3])
            yield lefts.size, grown[-1][:3], Counts(both, on_left, on_right, counts.total)
        rules = np.concatenate(grown, axis=1)


def _reach(task: Task, name: str, counts: Counts) -> Mask:
    """Which rules reach a threshold, if it is given. Python's own integers stand in where 64 bits might overflow."""
    if name not in task.thresholds:
        return np.ones(len(counts.both), bool)
    if max(task.thresholds[name].as_integer_ratio()) * (task.baskets.total + len(task.baskets.rows)) ** 2 >= 2**63:
        counts = Counts(*(np.asarray(count).astype(object) for count in counts))
    return np.asarray(task.reaches(name, counts), bool)


def _sides(sets: Sequence[Itemsets], sizes: Ints, rows: Ints) -> list[Itemset]:
    """The itemsets that have these sizes and rows."""
    sides: list[Itemset] = [()] * len(rows)
    for size, of_size in enumerate(sets):
        places = np.flatnonzero(sizes == size)
        for place, items in zip(places.tolist(), of_size.items[rows[places]].tolist(), strict=True):
            sides[place] = tuple(items)
    return sides
