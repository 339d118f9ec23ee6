"""Rules from frequent itemsets (Agrawal and Srikant, 1994, section 3)."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nnstep.subjects.itemsets.baskets import Ints, Itemset, without
from nnstep.subjects.itemsets.measures import FURTHER, Counts
from nnstep.subjects.itemsets.task import Method, Task


class Rule(NamedTuple):
    left: Itemset
    right: Itemset

    @property
    def items(self) -> Itemset:
        return tuple(sorted(self.left + self.right))


def splits(task: Task, itemset: Itemset) -> Iterator[Rule]:
    """Every rule that an itemset offers, short left sides first."""
    for size in range(len(itemset) - task.longest_right(len(itemset)), len(itemset)):
        for left in combinations(itemset, size):
            yield Rule(left, without(itemset, *left))


def strong_rules(task: Task, frequent: Iterable[Itemset], count: Mapping[Itemset, int]) -> Rules:
    """Split each frequent itemset in every way, and keep the rules that reach every threshold."""
    kept: dict[Rule, Counts] = {}
    for itemset in frequent:
        for rule in splits(task, itemset):
            counts = Counts(count[itemset], count[rule.left], count[rule.right], task.baskets.total)
            if all(task.reaches(name, counts) for name in task.thresholds):
                kept[rule] = counts
    rules, columns = list(kept), np.array(list(kept.values()), np.int64).reshape(-1, 4).T
    return Rules(task.method, Counts(*columns), lambda numbers: [rules[number] for number in numbers])


@dataclass(frozen=True)
class Rules:
    """The rules kept, numbered in the order in which `splits` offers them."""

    method: Method
    counts: Counts
    """As arrays, with an entry for each rule."""
    listed: Callable[[Ints], list[Rule]]
    """Gives the rules that have these numbers."""

    def __len__(self) -> int:
        return len(self.counts.both)

    def measure(self, name: str) -> NDArray[np.float64]:
        with np.errstate(divide="ignore", invalid="ignore"):
            values: NDArray[np.float64] = self.method.measure(name, self.counts)
        if name in FURTHER:  # These take several operations, whose float noise must not decide a ranking.
            return np.where(np.isfinite(values), values.round(12) + 0.0, np.inf)
        return values

    def ranked(self, name: str) -> Ints:
        """The rules' numbers, best first; ties go to confidence, then lift, then support."""
        return np.lexsort([-self.measure(key) for key in ("support", "lift", "confidence", name)])
