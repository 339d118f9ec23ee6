"""Variants of an Apriori exercise: other baskets of the same items, and the same depth of search."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, groupby
from typing import Any, TypeAlias

import numpy as np

from nnstep.core.problem import refuse
from nnstep.core.text import Phrase, say
from nnstep.engines.apriori.baskets import Baskets
from nnstep.engines.apriori.itemsets import Fate, Level
from nnstep.engines.apriori.levels import apriori
from nnstep.engines.apriori.rules import Rules, derive, on_offer
from nnstep.engines.apriori.slips import SLIPS
from nnstep.engines.apriori.task import TEXTBOOK, Method, Task
from nnstep.homework import search
from nnstep.homework.search import Dice, Fit, Miss, Recipe, Terms, outside, span
from nnstep.lessons.apriori.work import AprioriWork
from nnstep.scenario.apriori.source import cell_values, item_of
from nnstep.scenario.document import fold
from nnstep.scenario.vary import AprioriVary

Candidate: TypeAlias = list[list[int]]
"""Each basket's items."""

MOST_BASKETS, MOST_ITEMS, MOST_ITEMSETS = 100, 60, 300


def _about(number: int) -> range:
    """Counts that are as much work as this one: within one, or a fifth."""
    slack = max(1, number // 5) if number else 0
    return range(max(number - slack, min(number, 1)), number + slack + 1)


class Apriori(Recipe[Candidate]):
    def __init__(self, work: AprioriWork, terms: Terms) -> None:
        self.work, scenario, keys = work, work.scenario, work.keys
        self.vary, self.negotiable = keys.vary or AprioriVary(), keys.vary is None
        self._check_size()
        run, self.task, self.edits = work.run, scenario.task, 1 + terms.widened
        self.baskets = [scenario.own.basket(row) for row in range(scenario.own.total)]
        self.items, self.columns = sorted({*chain(*self.baskets)}), scenario.source.columns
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
        search.check_waived(self.vary.waive, self.conditions | SLIPS)
        self.waived = {*terms.waived, *self.vary.waive}

    def _check_size(self) -> None:
        scenario = self.work.scenario
        if scenario.own.total > MOST_BASKETS:
            raise search.too_large(say("baskets", "个事务"), MOST_BASKETS)
        if len(scenario.names) > MOST_ITEMS:
            raise search.too_large(say("items", "个项"), MOST_ITEMS)
        if sum(_frequent(self.work.run.levels)) > MOST_ITEMSETS:
            raise search.too_large(say("frequent itemsets", "个频繁项集"), MOST_ITEMSETS)

    def _conditions(self) -> dict[str, Phrase]:
        vary = self.vary
        return {
            "items": say("every item is in some basket", "每个项都出现在某个事务中"),
            "levels": say(
                "a largest frequent itemset of {n} items", "最大的频繁项集有 {n} 项", n=span(self.levels)
            ),
            "itemsets": say("{n} frequent itemsets", "有 {n} 个频繁项集", n=span(vary.itemsets))
            if vary.itemsets
            else say("about as many frequent itemsets of each size", "各级频繁项集的个数与原题相近"),
            "steps": say("as many steps as the original", "步数与原题相同"),
            "focus": say("the `focus` item is frequent with another", "`focus` 的项与别的项一起构成频繁项集"),
            "rules": say("{n} rules kept", "保留 {n} 条规则", n=span(vary.rules))
            if vary.rules
            else say(
                "rules kept and rules rejected, as in the original", "与原题一样，有保留的规则，也有淘汰的"
            ),
        }

    def _possible(self, method: Method) -> bool:
        """Whether a slip could show in an exercise of this kind."""
        task, deep = self.task, self.levels[-1]
        if not method.prunes:
            return deep >= 2 and (task.max_size or 3) >= 3 and (deep > 2 or self._shows_originally(method))
        if method.adds_children:
            above = (
                [ancestor for item in self.items for ancestor in task.ancestors[item]]
                if task.ancestors
                else []
            )
            return len(set(above)) < len(above) and not self.columns and max(map(len, self.baskets)) > 1
        if (method.confidence, method.lift) != (TEXTBOOK.confidence, TEXTBOOK.lift):
            return task.wants_rules and deep >= 2 and self.rules.start > 0
        if method.least is not TEXTBOOK.least:
            return not self.vary.baskets and bool((replace(task, method=method).least != task.least).any())
        return deep >= 2

    def _shows_originally(self, method: Method) -> bool:
        return _shows(method, self.task, self.work.run.levels, self.work.run.rules)

    def draw(self, dice: Dice) -> Candidate:
        """The original with its items exchanged for others of their kind, shuffled, and then edited."""
        renamed: dict[int, int] = {}
        for _, group in groupby(sorted(self.items, key=self._kind), self._kind):
            items = list(group)
            renamed |= zip(items, dice.shuffled(items), strict=True)
        count = dice.pick(self.vary.baskets or [len(self.baskets)])
        rows = [row for _ in range(0, count, len(self.baskets)) for row in dice.shuffled(self.baskets)][
            :count
        ]
        candidate = [self._sized([renamed[item] for item in row], dice) for row in rows]
        for _ in range(self.edits + dice.below(2 * self.edits)):
            candidate = self.nudge(candidate, dice)
        return candidate

    def _kind(self, item: int) -> tuple[str, list[int], bool]:
        task, name = self.task, self.work.scenario.names[item]
        parents = list(task.parents[item]) if task.parents else []
        return self.columns.get(name, ""), parents, self.work.run.is_frequent((item,))

    def _sized(self, basket: list[int], dice: Dice) -> list[int]:
        if not (sizes := self.vary.size) or len(basket) in sizes:
            return basket
        spare = dice.shuffled([item for item in self.items if item not in basket])
        return [*dice.shuffled(basket), *spare][: min(max(len(basket), sizes.start), sizes[-1])]

    def nudge(self, candidate: Candidate, dice: Dice) -> Candidate:
        """An item is changed for another; or, now and then, moved to another basket."""
        changed, names = [list(basket) for basket in candidate], self.work.scenario.names
        basket, other = (
            dice.pick([basket for basket in changed if basket] or [[self.items[0]]]),
            dice.pick(changed),
        )
        item = dice.pick(basket)
        sizes = self.vary.size or range(1, max(map(len, self.baskets)) + 1 + (self.edits > 1))
        movable = (
            not self.columns and item not in other and len(basket) - 1 in sizes and len(other) + 1 in sizes
        )
        if movable and dice.below(3) == 0:
            basket.remove(item)
            other.append(item)
            return changed
        column = self.columns.get(names[item])
        others = [
            each for each in self.items if each not in basket and self.columns.get(names[each]) == column
        ]
        basket[basket.index(item)] = dice.pick(others or [item])
        return changed

    def judge(self, candidate: Candidate) -> Miss | Fit:
        if absent := len(self.items) - len({*chain(*candidate)}):
            return Miss("items", absent)
        task, names = self._task(candidate)
        levels = list(apriori(task))
        if miss := self._first_miss(self._shape(levels, names)):
            return miss
        rules = derive(task, levels) if task.wants_rules else None
        return self._first_miss(self._lessons(task, levels, rules)) or Fit(_answers(levels, names))

    def _first_miss(self, distances: Iterator[tuple[str, int]]) -> Miss | None:
        return next((Miss(name, by) for name, by in distances if by and name not in self.waived), None)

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
        gap = sum(
            outside(new, _about(old)) for new, old in zip([*frequent, *[0] * 60], self.frequent, strict=False)
        )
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

    def _lessons(self, task: Task, levels: Sequence[Level], rules: Rules | None) -> Iterator[tuple[str, int]]:
        if rules is not None:
            yield "rules", outside(len(rules), self.rules)
            if self.rejects and not self.vary.rules:
                yield "rules", len(rules) == on_offer(task, levels)
        for name, method in self.slips.items():
            yield name, not _shows(method, task, levels, rules)

    def scenario(self, candidate: Candidate) -> dict[str, Any]:
        data = {fold(key): value for key, value in self.work.document.data.items()}
        scenario, keys = self.work.scenario, self.work.keys
        rows = [[scenario.names[item] for item in sorted(basket)] for basket in candidate]
        if self.columns:
            data["records"] = [self._record(number, row) for number, row in enumerate(rows)]
        else:
            ids = scenario.source.ids
            named = len(ids) == len(rows) and any(name != f"T{n}" for n, name in enumerate(ids, 1))
            data["baskets"] = dict(zip(ids, rows, strict=True)) if named else rows
        # What was ignored is in no new basket, unless it is a group of the hierarchy.
        groups = {*chain(*scenario.hierarchy.parents.values())} if scenario.hierarchy else set()
        data["ignore"] = [name for name in keys.ignore if name in groups]
        data["bins"] = {
            column: edges for column, edges in data.get("bins", {}).items() if column not in keys.ignore
        }
        return {key: value for key, value in data.items() if value or key not in ("ignore", "bins")}

    def _record(self, number: int, items: Sequence[str]) -> dict[str, Any]:
        record: dict[str, list[str]] = {column: [] for column in self.columns.values()}
        for item in items:
            spellings = self._cells[item]
            record[self.columns[item]].append(spellings[number % len(spellings)])
        return {column: values if values[1:] else values[0] for column, values in record.items() if values}

    @cached_property
    def _cells(self) -> dict[str, list[str]]:
        """What the original's cells hold for each item: for a bin, the numbers in it."""
        keys, cells = self.work.keys, dict[str, list[str]]()
        for column, cell in chain(*(record.items() for record in keys.records)):
            for value in cell_values(cell, keys.separator):
                cells.setdefault(item_of(column, value, keys.bins.get(column), False) or "", []).append(value)
        return cells

    def eased(self, terms: Terms, condition: str) -> Terms | None:
        return None if terms.widened else replace(terms, widened=2)


def _frequent(levels: Sequence[Level]) -> list[int]:
    return [int(level.kept.frequent.sum()) for level in levels]


def _answers(levels: Sequence[Level], names: Sequence[str]) -> frozenset[tuple[frozenset[str], int]]:
    """The frequent itemsets, with their counts."""
    return frozenset(
        (frozenset(names[item] for item in items), count)
        for sets in (level.kept for level in levels)
        for items, count in zip(
            sets.items[sets.frequent].tolist(), sets.counts[sets.frequent].tolist(), strict=True
        )
    )


def _shows(method: Method, task: Task, levels: Sequence[Level], rules: Rules | None) -> bool:
    """Whether someone who worked by this method would get another answer."""
    if not method.prunes:
        return any((level.fates == Fate.PRUNED).any() for level in levels)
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
    assert rules is not None
    gaps = (method.measure(name, rules.counts) - rules.measure(name) for name in ("confidence", "lift"))
    return any((abs(gap) >= 0.01).any() for gap in gaps)
