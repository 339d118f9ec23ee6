"""A task's frequent itemsets and rules. This is the one place that chooses between the book's way and `fast`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from nnstep.subjects.itemsets import fast
from nnstep.subjects.itemsets.apriori import apriori, holders
from nnstep.subjects.itemsets.baskets import Ints, Itemset
from nnstep.subjects.itemsets.level import Level
from nnstep.subjects.itemsets.rules import Rule, Rules, number_of_splits, splits, strong_rules
from nnstep.subjects.itemsets.task import Task


class Mined:
    def __init__(self, task: Task, watch: Callable[[int, int], None] | None = None) -> None:
        self.task, self._fast = task, fast.is_needed(task)
        own = self.own_levels()
        self.levels = own or (fast.apriori(task, watch) if self._fast else apriori(task))
        self._packed = self._fast and not own

    def own_levels(self) -> list[Level]:
        """What another miner finds. With none, Apriori mines."""
        return []

    @cached_property
    def rules(self) -> Rules:
        """The rules kept; none, if the task asks for none."""
        if not self.task.wants_rules:
            return strong_rules(self.task, [], {})
        if self._packed:
            return fast.strong_rules(self.task, self.levels)
        counts = {itemset: count for level in self.levels for itemset, count in level.kept.items()}
        return strong_rules(self.task, self.frequent(), counts)

    def offered(self, itemset: Itemset) -> Iterable[Rule]:
        """The rules of a frequent itemset that are put to the test."""
        return splits(self.task, itemset)

    @cached_property
    def rules_on_offer(self) -> int:
        """How many rules the frequent itemsets can be split into."""
        return sum(number_of_splits(self.task, level.size, level.frequent) for level in self.levels)

    def holders(self, itemset: Itemset) -> Sequence[int] | Ints:
        """The rows that count for any itemset, whether or not it was a candidate."""
        return fast.holders(self.task, itemset) if self._fast else holders(self.task, itemset)

    def level(self, size: int) -> Level:
        """A level that the search never reached is empty."""
        return self.levels[size - 1] if size <= len(self.levels) else Level(size)

    def frequent(self) -> list[Itemset]:
        return [itemset for level in self.levels for itemset in level.frequent]

    def is_frequent(self, itemset: Itemset) -> bool:
        return itemset in self.level(len(itemset)).frequent

    def is_candidate(self, itemset: Itemset) -> bool:
        return itemset in self.level(len(itemset)).candidates
