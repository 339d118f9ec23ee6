"""Variants of an Apriori exercise: the same depth of search, and a trap for each classic slip."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

import numpy as np

from nnstep.core.problem import refuse
from nnstep.core.text import Phrase, say
from nnstep.homework import search
from nnstep.homework.search import Concessions, Fit, Miss, outside, span
from nnstep.subjects.itemsets.baskets import Baskets
from nnstep.subjects.itemsets.homework.dealer import Candidate, Dealer
from nnstep.subjects.itemsets.itemsets import Fate, Level
from nnstep.subjects.itemsets.lesson.work import AprioriWork
from nnstep.subjects.itemsets.levels import apriori
from nnstep.subjects.itemsets.rules import Rules, derive, on_offer
from nnstep.subjects.itemsets.slips import SLIPS
from nnstep.subjects.itemsets.task import TEXTBOOK, Method, Task

MOST_BASKETS, MOST_ITEMS, MOST_ITEMSETS = 100, 60, 300


def _about(number: int) -> range:
    """Counts that are as much work as this one: within one, or a fifth."""
    slack = max(1, number // 5) if number else 0
    return range(max(number - slack, min(number, 1)), number + slack + 1)


class Apriori(Dealer):
    def __init__(self, work: AprioriWork, terms: Concessions) -> None:
        self._check_size(work)
        super().__init__(work, terms)
        scenario, keys, run = work.scenario, work.keys, work.run
        idle = {"size": keys.records, "rules": not self.task.wants_rules}
        refuse(search.idle_key(key) for key, unused in idle.items() if unused and self.vary.gives(key))

        self.frequent, kept = _frequent(run.levels), len(run.rules or ())
        self.rejects = kept < on_offer(self.task, run.levels)
        depth = sum(map(bool, self.frequent))
        self.levels: range = self.vary.levels or range(depth, depth + 1)
        self.same_shape = not (self.vary.levels or self.vary.itemsets)
        self.rules: range = self.vary.rules or range(min(kept, 1), MOST_ITEMSETS**2)
        self.original = _answers(run.levels, scenario.names)
        self.slips = {name: slip.method for name, slip in SLIPS.items() if self._possible(slip.method)}
        self.conditions = self._conditions() | {name: search.shows(name) for name in self.slips}
        self.conditions["rules"] = self.conditions.pop("rules")  # Deriving them takes longest.
        search.check_waived(self.vary.waive, self.conditions | SLIPS)
        self.waived = {*terms.waived, *self.vary.waive}

    @staticmethod
    def _check_size(work: AprioriWork) -> None:
        scenario = work.scenario
        if scenario.own.total > MOST_BASKETS:
            raise search.too_large(say("baskets", "个事务"), MOST_BASKETS)
        if len(scenario.names) > MOST_ITEMS:
            raise search.too_large(say("items", "个项"), MOST_ITEMS)
        if sum(_frequent(work.run.levels)) > MOST_ITEMSETS:
            raise search.too_large(say("frequent itemsets", "个频繁项集"), MOST_ITEMSETS)

    def _conditions(self) -> dict[str, Phrase]:
        vary = self.vary
        return {
            "items": say("every item is in some basket", "每个项都出现在某个事务中"),
            "levels": say("a largest frequent itemset of {n} items", "最大的频繁项集有 {n} 项", n=span(self.levels)),
            "itemsets": say("{n} frequent itemsets", "有 {n} 个频繁项集", n=span(vary.itemsets))
            if vary.itemsets
            else say("about as many frequent itemsets of each size", "各级频繁项集的个数与原题相近"),
            "steps": say("as many steps as the original", "步数与原题相同"),
            "focus": say("the `focus` item is frequent with another", "`focus` 的项与别的项一起构成频繁项集"),
            "rules": say("{n} rules kept", "保留 {n} 条规则", n=span(vary.rules))
            if vary.rules
            else say("rules kept and rules rejected, as in the original", "与原题一样，有保留的规则，也有淘汰的"),
        }

    def _possible(self, method: Method) -> bool:
        """Whether a slip could show in an exercise of this kind."""
        task, deep = self.task, self.levels[-1]
        if not method.prunes:
            return deep >= 2 and (task.max_size or 3) >= 3 and (deep > 2 or _prunes(self.work.run.levels))
        if method.adds_children:
            above = [ancestor for item in self.items for ancestor in task.ancestors[item]] if task.ancestors else []
            return len(set(above)) < len(above) and not self.columns and max(map(len, self.baskets)) > 1
        if (method.confidence, method.lift) != (TEXTBOOK.confidence, TEXTBOOK.lift):
            return task.wants_rules and deep >= 2 and self.rules.start > 0
        if method.least is not TEXTBOOK.least:
            return not self.vary.baskets and bool((replace(task, method=method).least != task.least).any())
        return deep >= 2

    def judge(self, candidate: Candidate) -> Miss | Fit:
        if absent := len(self.items) - len({*chain(*candidate)}):
            return Miss("items", absent)
        task, names = self._task(candidate)
        levels = list(apriori(task))
        for name, distance in chain(self._shape(levels, names), self._lessons(task, levels)):
            if distance and name not in self.waived:
                return Miss(name, distance)
        return Fit(_answers(levels, names))

    def _task(self, candidate: Candidate) -> tuple[Task, Sequence[str]]:
        """The task, and its items' names in their order, which may depend on the baskets."""
        keys, scenario = self.work.keys, self.work.scenario
        if keys.item_order in ("appearance", "count"):
            scenario = AprioriWork(replace(self.work.document, data=self.scenario(candidate))).scenario
            return scenario.task, scenario.names
        rows = np.array([row for row, basket in enumerate(candidate) for _ in basket])
        own = Baskets.of(len(candidate), len(scenario.names), rows, np.array([*chain(*candidate)]))
        minimums = [minimum.of(own.total) for minimum in keys.minimums]
        task = replace(
            self.task,
            baskets=own.extended(self.task.ancestors) if self.task.ancestors else own,
            minimums=minimums * (len(self.task.minimums) // len(minimums)),
        )
        return task, scenario.names

    def _shape(self, levels: Sequence[Level], names: Sequence[str]) -> Iterator[tuple[str, int]]:
        frequent, focus = _frequent(levels), self.work.scenario.focus
        gap = sum(outside(new, _about(old)) for new, old in zip([*frequent, *[0] * 60], self.frequent, strict=False))
        depth = outside(sum(map(bool, frequent)), self.levels)
        yield "levels", depth and 100 * depth + gap * self.same_shape
        if self.same_shape:
            yield "itemsets", gap
            yield "steps", abs(len(frequent) - len(self.frequent))
        elif self.vary.itemsets:
            yield "itemsets", outside(sum(frequent), self.vary.itemsets)
        if focus is not None and len(levels) > 1 and self.levels.start > 1:
            pairs = levels[1].kept
            yield "focus", names.index(self.work.scenario.names[focus]) not in pairs.items[pairs.frequent]

    def _lessons(self, task: Task, levels: Sequence[Level]) -> Iterator[tuple[str, int]]:
        rules = cache(lambda: derive(task, levels))
        yield from ((name, not _shows(method, task, levels, rules)) for name, method in self.slips.items())
        if task.wants_rules:
            yield "rules", outside(len(rules()), self.rules)
            if self.rejects and not self.vary.rules:
                yield "rules", len(rules()) == on_offer(task, levels)

    def eased(self, terms: Concessions, condition: str) -> Concessions | None:
        return None if terms.widened else replace(terms, widened=2)


def _frequent(levels: Sequence[Level]) -> list[int]:
    return [int(level.kept.frequent.sum()) for level in levels]


def _answers(levels: Sequence[Level], names: Sequence[str]) -> Hashable:
    """The frequent itemsets with their counts; or, if there are none, the items' counts."""
    frequent = frozenset(
        (frozenset(names[item] for item in items), count)
        for sets in (level.kept for level in levels)
        for items, count in zip(sets.items[sets.frequent].tolist(), sets.counts[sets.frequent].tolist(), strict=True)
    )
    return frequent or tuple(sorted(zip(names, levels[0].counts.tolist(), strict=True)))


def _prunes(levels: Sequence[Level]) -> bool:
    return any((level.fates == Fate.PRUNED).any() for level in levels)


def _shows(method: Method, task: Task, levels: Sequence[Level], rules: Callable[[], Rules]) -> bool:
    """Whether someone who worked by this method would get another answer."""
    if not method.prunes:
        return _prunes(levels)
    if method.adds_children:
        return bool((task.baskets.tally(copies=True) != task.baskets.tally()).any())
    if method.least is not TEXTBOOK.least:
        least = replace(task, method=method).least
        for level in levels:
            rows = np.flatnonzero(level.counted)
            counts, depths = level.counts[rows], task.depths[level.items(rows)].max(axis=1)
            if ((counts >= least[depths]) != (counts >= task.least[depths])).any():
                return True
        return False
    if method.combine is not TEXTBOOK.combine:  # "Or" counts the same only if both items are always together.
        pairs, alone = levels[1].kept, task.baskets.tally()
        return bool((alone[pairs.items] != pairs.counts[:, None]).any())
    name, sides = "lift" if method.confidence is TEXTBOOK.confidence else "confidence", rules().counts
    return bool((abs(method.measure(name, sides) - TEXTBOOK.measure(name, sides)) >= 0.01).any())
