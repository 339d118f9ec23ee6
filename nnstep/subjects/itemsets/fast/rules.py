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
            if task.antecedent is not None:
                kept &= _allowed(task, 0)[sets[left_size].items[left]].all(axis=1)
            if "improvement" in task.thresholds:
                _drop_redundant(task, sets, (size, left_size), np.array([np.arange(len(row)), row, left]), counts, kept)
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
    if task.chooses_sides:
        on_left, on_right = _allowed(task, 0)[whole.items], _allowed(task, 1)[whole.items]
        rows = rows[(on_left | on_right)[rows].all(axis=1)]
        must_move = np.maximum.accumulate(np.where(on_left, -1, np.arange(size, dtype=np.int8)), axis=1)
    # For each rule: its itemset, its left side, its right side, and the place of the last item moved.
    rules = np.array([rows, rows, np.zeros_like(rows), np.full_like(rows, -1)])
    for moved in range(task.longest_right(size)):
        grown, lefts, rights = [], sets[size - moved - 1], sets[moved + 1]
        for place in range(moved, size):
            movable = rules[3] < place
            if task.chooses_sides:  # An item that is passed over stays on the left for good.
                movable &= on_right[rules[0], place] & (not place or must_move[rules[0], place - 1] <= rules[3])
            row, left, right, _ = rules[:, movable]
            left = sets[size - moved].subsets[left, place - moved]
            right = rights.find(right, whole.items[row, place])
            counts = Counts(whole.counts[row], lefts.counts[left], rights.counts[right], task.baskets.total)
            goes_on = _reach(task, "confidence", counts) | (task.method is not TEXTBOOK)  # A slip may let it rise.
            grown.append(np.array([row, left, right, np.full_like(row, place)])[:, goes_on])
            yield lefts.size, grown[-1][:3], _chosen(counts, goes_on)
        rules = np.concatenate(grown, axis=1)


def _allowed(task: Task, side: int) -> Mask:
    """For each item, whether it may stand on this side."""
    return np.isin(np.arange(task.baskets.width), list(task.sides[side]))


def _chosen(counts: Counts, which: Ints | Mask) -> Counts:
    return Counts(counts.both[which], counts.left[which], counts.right[which], counts.total)


def _drop_redundant(
    task: Task, sets: Sequence[Itemsets], sizes: tuple[int, int], rules: Ints, counts: Counts, kept: Mask
) -> None:
    """Take items off the left sides, the last first, and drop from `kept` each rule that a simpler one rivals.

    `rules` has a column a rule: its place in `kept`, and the rows of an itemset and a left side of these sizes.
    """
    waiting = [(sizes, sizes[1], rules[:, kept])]
    while waiting:
        (size, left_size), end, rules = waiting.pop()
        whole, lefts = sets[size], sets[left_size]
        for place in range(end if left_size > 1 else 0):
            number, row, left = rules[:, kept[rules[0]]]
            if not len(number):
                break
            row = whole.subsets[row, (whole.items[row] < lefts.items[left, place, None]).sum(axis=1)]
            left, own = lefts.subsets[left, place], _chosen(counts, number)
            simpler = own._replace(both=sets[size - 1].counts[row], left=sets[left_size - 1].counts[left])
            kept[number] = task.improves(_exact(task, "improvement", own), _exact(task, "improvement", simpler))
            waiting.append(((size - 1, left_size - 1), place, np.array([number, row, left])[:, kept[number]]))


def _reach(task: Task, name: str, counts: Counts) -> Mask:
    """Which rules reach a threshold, if it is given."""
    if name not in task.thresholds:
        return np.ones(len(counts.both), bool)
    return np.asarray(task.reaches(name, _exact(task, name, counts)), bool)


def _exact(task: Task, name: str, counts: Counts) -> Counts:
    """Python's own integers stand in where 64 bits might overflow in a comparison with this threshold."""
    largest = max(counts.total, *(int(count.max(initial=0)) for count in counts[:3]))  # A slip may count past N.
    if max(task.thresholds[name].as_integer_ratio()) * largest**2 < 2**62:
        return counts
    return Counts(*(count.astype(object) for count in counts[:3]), counts.total)  # type: ignore[call-arg]


def _sides(sets: Sequence[Itemsets], sizes: Ints, rows: Ints) -> list[Itemset]:
    """The itemsets that have these sizes and rows."""
    sides: list[Itemset] = [()] * len(rows)
    for size, of_size in enumerate(sets):
        places = np.flatnonzero(sizes == size)
        for place, items in zip(places.tolist(), of_size.items[rows[places]].tolist(), strict=True):
            sides[place] = tuple(items)
    return sides
