"""Apriori on arrays and packed bits, for data too large to work by hand.

`apriori`, `holders` and `strong_rules` give what their namesakes outside this folder give, and are tested equal to
them. Nothing else here is needed to understand the algorithm.
"""

from collections import Counter

from nnstep.subjects.itemsets.fast.arrays import TooMany
from nnstep.subjects.itemsets.fast.counting import holders
from nnstep.subjects.itemsets.fast.levels import apriori
from nnstep.subjects.itemsets.fast.rules import strong_rules
from nnstep.subjects.itemsets.task import Task

__all__ = ["TooMany", "apriori", "holders", "is_needed", "strong_rules"]

FEW_BASKETS, FEW_ITEMS, FEW_FREQUENT = 30, 60, 10


def is_needed(task: Task) -> bool:
    """Whether the task is too large for the book's way. Ten items that can be joined give at most 1,023 sets."""
    if task.baskets.height > FEW_BASKETS or task.baskets.width > FEW_ITEMS:
        return True
    counts = task.baskets.tally(copies=task.method.adds_children).tolist()
    kept = [depth for count, depth in zip(counts, task.depths, strict=True) if count >= task.floor[depth]]
    joinable = max(Counter(kept).values(), default=0) if task.same_level else len(kept)
    return joinable > FEW_FREQUENT
