"""Variants of an Apriori exercise: the same depth of search, and a trap for each classic slip."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from nnstep.core.problem import refuse
from nnstep.core.text import Phrase, say
from nnstep.homework import search
from nnstep.homework.search import Concessions, Fit, Miss, outside, span
from nnstep.subjects.itemsets.baskets import Baskets
from nnstep.subjects.itemsets.homework.dealer import Candidate, Dealer
from nnstep.subjects.itemsets.lesson.work import AprioriWork
from nnstep.subjects.itemsets.mined import Mined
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

        self.frequent, kept = _frequent(run), run.rules_kept
        self.rejects = kept < run.rules_on_offer
        depth = sum(map(bool, self.frequent))
        self.levels: range = self.vary.levels or range(depth, depth + 1)
        self.same_shape = not (self.vary.levels or self.vary.itemsets)
        self.rules: range = self.vary.rules or range(min(kept, 1), MOST_ITEMSETS**2)
        self.original = _answers(run, scenario.names)
        self.slips = {name: slip for name, slip in SLIPS.items() if self._possible(slip.method)}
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
        if sum(_frequent(work.run)) > MOST_ITEMSETS:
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
            return (
                deep >= 2
                and (task.max_size or 3) >= 3
                and (deep > 2 or any(level.pruned for level in self.work.run.levels))
            )
        if method.adds_children:
            above = [ancestor for item in self.items for ancestor in task.ancestors[item]]
            return len(set(above)) < len(above) and not self.columns and max(map(len, self.baskets)) > 1
        if (method.confidence, method.lift) != (TEXTBOOK.confidence, TEXTBOOK.lift):
            return task.wants_rules and deep >= 2 and self.rules.start > 0
        if method.least is not TEXTBOOK.least:
            return not self.vary.baskets and replace(task, method=method).least != task.least
        return deep >= 2

    def judge(self, candidate: Candidate) -> Miss | Fit:
        if absent := len(self.items) - len({*chain(*candidate)}):
            return Miss("items", absent)
        task, names = self._task(candidate)
        mined = Mined(task)
        for name, distance in chain(self._shape(mined, names), self._lessons(mined)):
            if distance and name not in self.waived:
                return Miss(name, distance)
        return Fit(_answers(mined, names))

    def _task(self, candidate: Candidate) -> tuple[Task, Sequence[str]]:
        """The task, and its items' names in their order, which may depend on the baskets."""
        keys, scenario = self.work.keys, self.work.scenario
        if keys.item_order in ("appearance", "count"):
            scenario = AprioriWork(replace(self.work.document, data=self.scenario(candidate))).scenario
            return scenario.task, scenario.names
        rows = np.array([row for row, basket in enumerate(candidate) for _ in basket])
        own = Baskets.of(len(candidate), len(scenario.names), rows, np.array([*chain(*candidate)]))
        minimums = keys.minimum_counts(own.total, len(self.task.minimums))
        return replace(self.task, baskets=own.extended(self.task.ancestors), minimums=minimums), scenario.names

    def _shape(self, mined: Mined, names: Sequence[str]) -> Iterator[tuple[str, int]]:
        frequent, focus = _frequent(mined), self.work.scenario.focus
        gap = sum(outside(new, _about(old)) for new, old in zip([*frequent, *[0] * 60], self.frequent, strict=False))
        depth = outside(sum(map(bool, frequent)), self.levels)
        yield "levels", depth and 100 * depth + gap * self.same_shape
        if self.same_shape:
            yield "itemsets", gap
            yield "steps", abs(len(frequent) - len(self.frequent))
        elif self.vary.itemsets:
            yield "itemsets", outside(sum(frequent), self.vary.itemsets)
        if focus is not None and len(mined.levels) > 1 and self.levels.start > 1:
            yield "focus", names.index(self.work.scenario.names[focus]) not in chain(*mined.level(2).frequent)

    def _lessons(self, mined: Mined) -> Iterator[tuple[str, int]]:
        yield from ((name, not slip.shows(mined, slip.method)) for name, slip in self.slips.items())
        if self.task.wants_rules:
            yield "rules", outside(len(mined.rules), self.rules)
            if self.rejects and not self.vary.rules:
                yield "rules", len(mined.rules) == mined.rules_on_offer

    def eased(self, terms: Concessions, condition: str) -> Concessions | None:
        return None if terms.widened else replace(terms, widened=2)


def _frequent(mined: Mined) -> list[int]:
    return [len(level.frequent) for level in mined.levels]


def _answers(mined: Mined, names: Sequence[str]) -> Hashable:
    """The frequent itemsets with their counts; or, if there are none, the items' counts."""
    counts = (pair for level in mined.levels for pair in level.frequent.items())
    frequent = frozenset((frozenset(names[item] for item in itemset), count) for itemset, count in counts)
    return frequent or tuple(sorted(zip(names, mined.task.baskets.tally().tolist(), strict=True)))
