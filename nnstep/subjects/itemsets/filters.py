"""Same-level mining that lets the level above decide what is examined (Han and Fu, 1995)."""

from __future__ import annotations

import numpy as np

from nnstep.subjects.itemsets.baskets import Itemset
from nnstep.subjects.itemsets.itemsets import Fate, Level
from nnstep.subjects.itemsets.task import Task


class Filter:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.frequent: set[frozenset[int]] = set()

    def skip(self, level: Level) -> None:
        """Mark the candidates whose parents are not frequent, from the top of the hierarchy down."""
        if self.task.filter == "none" or (self.task.filter == "parent" and level.size > 1):
            return
        rows = np.flatnonzero(level.counted)
        rows = rows[np.argsort(self.task.depths[level.last[rows]], kind="stable")]
        for row, items in zip(rows, level.items(rows), strict=True):
            itemset = tuple(items.tolist())
            if not self._allows(itemset):
                level.fates[row] = Fate.SKIPPED
            elif level.fates[row] == Fate.FREQUENT:
                self.frequent.add(frozenset(itemset))

    def _allows(self, itemset: Itemset) -> bool:
        """Whether some choice of one parent for each item makes a frequent set. Roots need none."""
        choices = {frozenset[int]()}
        for parents in filter(None, (self.task.parents[item] for item in itemset)):
            choices = {chosen | {parent} for chosen in choices for parent in parents} & self.frequent
        return bool(choices)
