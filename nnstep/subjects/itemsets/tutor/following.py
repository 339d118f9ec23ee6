"""Apriori taken up from a student's own lists and numbers, wherever they have written any."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Set
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from nnstep.core.numbers import Number
from nnstep.core.problem import Problem
from nnstep.subjects.itemsets.baskets import Itemset
from nnstep.subjects.itemsets.itemsets import Fate
from nnstep.subjects.itemsets.lesson.run import Run
from nnstep.subjects.itemsets.rules import Rule, splits
from nnstep.subjects.itemsets.tutor.joins import is_join, unions, without
from nnstep.terms.term import Quantity, evaluate

MOST_SETS = 200
"""A level with more frequent sets is not worked by hand, and is compared with the key alone."""
LARGEST_SET = 10


class Topic(NamedTuple):
    """The `joined`, `pruned`, `candidates` or `frequent` of one size; or all `itemsets`; or `rules`."""

    kind: str
    size: int = 0


class TooLong(Exception):
    """The lists are longer than anyone works by hand."""


class Following:
    def __init__(self, run: Run, lists: Mapping[Topic, Set[Any]], numbers: Mapping[str, Number]) -> None:
        """The run's method may be a slip's. `numbers` are the student's that are not right, by id."""
        self.run, self.lists, self.numbers = run, lists, numbers
        self._frequent = cache(self._select)
        self._possible = cache(self._unions)

    def gives(self, topic: Topic, answer: Set[Any]) -> bool:
        """Whether this list follows from those before it."""
        kind, size = topic
        try:
            if kind in ("joined", "pruned") or (kind == "candidates" and not self.run.task.method.prunes):
                return self._is_join(topic, answer)
            if kind == "candidates":
                return answer == self._survivors(size)
            return answer == (self._frequent(size) if size else self._all() if kind == "itemsets" else self._rules())
        except TooLong:
            return False

    def _is_join(self, topic: Topic, answer: Set[Itemset]) -> bool:
        kind, size = topic
        if size == 1:
            return False
        if kind == "pruned":
            joined, prunes = self.lists.get(Topic("joined", size)), self.run.task.method.prunes
            survivors = self._closed(self._possible(size), size)
            if not prunes or joined is not None:
                return answer == (set(joined or ()) - survivors if prunes else set())
            return answer.isdisjoint(survivors) and self._is_join(Topic("joined", size), answer | survivors)
        possible = self._possible(size)
        allowed = set(filter(self._is_allowed, possible))
        return any(is_join(answer, self._kept(size - 1), sets) for sets in (possible, allowed))

    def _own(self, topic: Topic, otherwise: Callable[[int], Set[Itemset]]) -> Set[Itemset]:
        return self.lists[topic] if topic in self.lists else otherwise(topic.size)

    def _kept(self, size: int) -> Set[Itemset]:
        """The sets that the next level joins. Under reduced support, some are not frequent."""
        levels = self.run.levels[size - 1 : size]
        carried = {itemset for level in levels for itemset in level.itemsets(level.rows(Fate.CARRIED))}
        if len(kept := carried | self._own(Topic("frequent", size), self._frequent)) > MOST_SETS:
            raise TooLong
        return kept

    def _unions(self, size: int) -> set[Itemset]:
        depths, same = self.run.task.depths, self.run.task.same_level
        return {s for s in unions(self._kept(size - 1)) if not same or len({depths[item] for item in s}) == 1}

    def _closed(self, sets: Set[Itemset], size: int) -> set[Itemset]:
        kept = self._kept(size - 1)
        return {s for s in sets if size == 2 or all(without(s, item) in kept for item in s)}

    def _is_allowed(self, itemset: Itemset) -> bool:
        task = self.run.task
        if task.ancestors and any(other in task.ancestors[item] for item in itemset for other in itemset):
            return False
        return task.filter == "none" or self.run.fate(itemset) != Fate.SKIPPED

    def _survivors(self, size: int) -> Set[Itemset]:
        if size == 1:
            sets: set[Itemset] = {(item,) for item in range(self.run.task.baskets.width)}
        else:
            sets = self._closed(self._own(Topic("joined", size), self._possible), size)
            if (pruned := self.lists.get(Topic("pruned", size))) is not None:
                sets = set(self.lists.get(Topic("joined", size), sets) - pruned)
        if len(sets) > 10 * MOST_SETS:
            raise TooLong
        return set(filter(self._is_allowed, sets))

    def _select(self, size: int) -> Set[Itemset]:
        if size > (self.run.task.max_size or size):
            return set()
        candidates = self._own(Topic("candidates", size), self._survivors)
        return {itemset for itemset in candidates if self._count(itemset) >= self.run.least(itemset)}

    def _count(self, itemset: Itemset) -> Number:
        count, support = self.run.count(itemset), self.run.support(itemset)
        if count.id not in self.numbers and support.id in self.numbers:
            return self.numbers[support.id] * self.run.total.value
        return self._value(count)

    def _value(self, quantity: Quantity) -> Number:
        if quantity.id in self.numbers:
            return self.numbers[quantity.id]
        if quantity.role == "count" or quantity.definition is None:
            return quantity.value
        return evaluate(quantity.definition, self._value)

    def _all(self) -> Set[Itemset]:
        found: set[Itemset] = set()
        for size in range(1, LARGEST_SET + 1):
            found |= self._own(Topic("frequent", size), self._frequent)
            if not self._kept(size) and not any(topic.size > size for topic in self.lists):
                return found
        raise TooLong

    def _rules(self) -> Set[Rule]:
        sets = self._own(Topic("itemsets"), lambda _: self._all())
        if any(len(itemset) > LARGEST_SET for itemset in sets) or sum(2 ** len(s) for s in sets) > 50 * MOST_SETS:
            raise TooLong
        task = self.run.task
        return {
            rule
            for itemset in sets
            for rule in splits(itemset, task.max_consequent)
            if self._reaches("confidence", rule, task.min_confidence) and self._reaches("lift", rule, task.min_lift)
        }

    def _reaches(self, name: str, rule: Rule, least: Fraction | None) -> bool:
        try:
            return least is None or self.run.task.method.reaches(self._value(self.run.measure(name, rule)), least)
        except (ZeroDivisionError, Problem):
            return False
