"""Variants of an Apriori exercise: other baskets that take as much work, and on which each classic slip shows."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, groupby
from math import gcd
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from nnstep.core.problem import refuse
from nnstep.core.text import Phrase, say
from nnstep.homework import search
from nnstep.homework.search import Concessions, Dice, Fit, Miss, Recipe, outside, span
from nnstep.reading.document import fold
from nnstep.subjects.itemsets.baskets import Baskets
from nnstep.subjects.itemsets.lesson.work import AprioriWork
from nnstep.subjects.itemsets.mined import Mined
from nnstep.subjects.itemsets.reading.keys import AprioriVary
from nnstep.subjects.itemsets.reading.source import cell_values, item_of
from nnstep.subjects.itemsets.slips import SLIPS, possible
from nnstep.subjects.itemsets.task import TEXTBOOK, Method, Task

Rows: TypeAlias = list[list[int]]
"""Each basket's items."""


class Candidate(NamedTuple):
    baskets: Rows
    times: list[int]
    """How many baskets each row stands for."""


MOST_BASKETS, MOST_ITEMS, MOST_ITEMSETS = 100, 60, 300


class NewBaskets(Recipe[Candidate]):
    """Draws and edits other baskets of the exercise's own items, and writes them as a scenario."""

    def __init__(self, work: AprioriWork, concessions: Concessions) -> None:
        scenario, vary = work.scenario, work.keys.vary
        self.work, self.task, self.edits = work, scenario.task, 1 + concessions.widened
        self.vary, self.negotiable = vary or AprioriVary(), vary is None
        self.baskets = [scenario.own.basket(row) for row in range(scenario.own.height)]
        self.times = [scenario.own.times_of(row) for row in range(scenario.own.height)]
        self.items, self.columns = sorted({*chain(*self.baskets)}), scenario.source.columns
        self._kinds = [list(kind) for _, kind in groupby(sorted(self.items, key=self._kind), self._kind)]

    def draw(self, dice: Dice) -> Candidate:
        """The original with its items exchanged for others of their kind, shuffled, and then edited."""
        count = dice.pick(self.vary.baskets or [len(self.baskets)])
        places = range(len(self.baskets))
        order = [row for _ in range(0, count, len(places)) for row in dice.shuffled(places)][:count]
        rows = self._renamed([self.baskets[row] for row in order], dice)
        candidate = Candidate([self._sized(row, dice) for row in rows], [self.times[row] for row in order])
        for _ in range(self.edits + dice.below(2 * self.edits)):
            candidate = self._changed(candidate, dice)
        return candidate

    def nudge(self, candidate: Candidate, failed: str, dice: Dice) -> Candidate:
        """A small change, suited to the failed condition. Exchanging items keeps the counts but changes the join."""
        if failed in ("focus", "prune-skipped") and dice.below(4):
            return candidate._replace(baskets=self._renamed(candidate.baskets, dice))
        if self.negotiable and failed in ("items", "levels", "itemsets") and dice.below(4):
            return self.draw(dice)  # The original has the right shape, so starting over is the shorter way.
        return self._changed(candidate, dice)

    def _changed(self, candidate: Candidate, dice: Dice) -> Candidate:
        """One edit of the items; or some baskets move to another row, which leaves their total as it is."""
        if max(self.times) == 1 or not dice.below(3):
            return candidate._replace(baskets=self._edited(candidate.baskets, dice))
        times, unit = list(candidate.times), gcd(*self.times)
        source, target = dice.below(len(times)), dice.below(len(times))
        if spare := times[source] // unit // 2:
            moved = unit * (1 + dice.below(spare))
            times[source] -= moved
            times[target] += moved
        return candidate._replace(times=times)

    def _renamed(self, baskets: Rows, dice: Dice) -> Rows:
        names = {old: new for kind in self._kinds for old, new in zip(kind, dice.shuffled(kind), strict=True)}
        return [[names[item] for item in basket] for basket in baskets]

    def _kind(self, item: int) -> tuple[str, list[int], bool, list[bool]]:
        """Two items may be exchanged if they have one column, parents and side, and both or neither is frequent."""
        column = self.columns.get(self.work.scenario.names[item], "")
        return (
            column,
            list(self.task.parents[item]),
            self.work.run.is_frequent((item,)),
            [item in s for s in self.task.sides],
        )

    def _sized(self, basket: list[int], dice: Dice) -> list[int]:
        """The basket, cut or filled up to a size that `vary` allows."""
        if not (sizes := self.vary.size) or len(basket) in sizes:
            return basket
        spare = dice.shuffled([item for item in self.items if item not in basket])
        return [*dice.shuffled(basket), *spare][: min(max(len(basket), sizes.start), sizes[-1])]

    def _edited(self, baskets: Rows, dice: Dice) -> Rows:
        """An item is changed for another; or moved to another basket; or, in a wider search, added."""
        changed, names = [list(basket) for basket in baskets], self.work.scenario.names
        basket, other = (dice.pick([basket for basket in changed if basket] or [[self.items[0]]]), dice.pick(changed))
        item = dice.pick(basket)
        wider = self.edits > 1
        sizes = self.vary.size or range(1, max(map(len, self.baskets)) + (2 if wider else 1))
        movable = not self.columns and item not in other and len(basket) - 1 in sizes and len(other) + 1 in sizes
        if wider and not self.columns and len(other) + 1 in sizes and dice.below(4) == 0:
            other[:] = dict.fromkeys([*other, dice.pick(self.items)])
            return changed
        if movable and dice.below(3) == 0:
            basket.remove(item)
            other.append(item)
            return changed
        column = self.columns.get(names[item])
        others = [each for each in self.items if each not in basket and self.columns.get(names[each]) == column]
        basket[basket.index(item)] = dice.pick(others or [item])
        return changed

    def scenario(self, candidate: Candidate) -> dict[str, Any]:
        data = {fold(key): value for key, value in self.work.document.data.items()}
        scenario, keys = self.work.scenario, self.work.keys
        rows: list[Any] = [[scenario.names[item] for item in sorted(basket)] for basket in candidate.baskets]
        if self.columns:
            data["records"] = [self._record(number, row) for number, row in enumerate(rows)]
        else:
            if max(self.times) > 1:
                rows = [{"items": row, "times": str(n)} for row, n in zip(rows, candidate.times, strict=True)]
            ids = scenario.source.ids
            named = len(ids) == len(rows) and any(name != f"T{n}" for n, name in enumerate(ids, 1))
            data["baskets"] = dict(zip(ids, rows, strict=True)) if named else rows
        # What was ignored is in no new basket, unless it is a group of the hierarchy.
        groups = {*chain(*scenario.hierarchy.parents.values())} if scenario.hierarchy else set()
        data["ignore"] = [name for name in keys.ignore if name in groups]
        data["bins"] = {column: edges for column, edges in data.get("bins", {}).items() if column not in keys.ignore}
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
        for column, cell in chain(*(record.items() for record in keys.records or ())):
            for value in cell_values(cell, keys.separator):
                cells.setdefault(item_of(column, value, keys.bins.get(column)) or "", []).append(value)
        return cells


def near(number: int) -> range:
    """Counts that are as much work as this one: within one, or a fifth."""
    slack = max(1, number // 5) if number else 0
    return range(max(number - slack, min(number, 1)), number + slack + 1)


class AprioriRecipe(NewBaskets):
    """Judges whether the baskets drawn make as good an exercise as the original."""

    essential = (*Recipe.essential, "items")

    def __init__(self, work: AprioriWork, concessions: Concessions) -> None:
        self._check_size(work)
        super().__init__(work, concessions)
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
        self.slips = {name: slip for name, slip in possible(hierarchy=True).items() if self._possible(slip.method)}
        self.conditions = self._conditions() | {name: search.shows(name) for name in self.slips}
        self.conditions["rules"] = self.conditions.pop("rules")  # Deriving them takes longest.
        search.check_waived(self, self.vary.waive, SLIPS)
        self.waived = {*concessions.waived, *self.vary.waive}

    @staticmethod
    def _check_size(work: AprioriWork) -> None:
        scenario = work.scenario
        if scenario.own.height > MOST_BASKETS:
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
        task, largest = self.task, self.levels[-1]
        if not method.prunes:
            prunes = largest > 2 or any(level.pruned for level in self.work.run.levels)
            return largest >= 2 and (task.max_size or 3) >= 3 and prunes
        if method.adds_children:
            above = [ancestor for item in self.items for ancestor in task.ancestors[item]]
            return len(set(above)) < len(above) and not self.columns and max(map(len, self.baskets)) > 1
        if (method.confidence, method.lift) != (TEXTBOOK.confidence, TEXTBOOK.lift):
            return task.wants_rules and largest >= 2 and self.rules.start > 0
        if method.least is not TEXTBOOK.least:
            if max(self.times) > 1:  # Counts then move in strides, and seldom land beside the threshold.
                return False
            return not self.vary.baskets and replace(task, method=method).least != task.least
        return largest >= 2

    def judge(self, candidate: Candidate) -> Miss | Fit:
        if absent := len(self.items) - len({*chain(*candidate.baskets)}):
            return Miss("items", absent)
        task, names = self._task(candidate)
        mined = Mined(task)
        for name, distance in chain(self._shape_misses(mined, names), self._teaching_misses(mined)):
            if distance and name not in self.waived:
                return Miss(name, distance)
        return Fit(_answers(mined, names))

    def _task(self, candidate: Candidate) -> tuple[Task, Sequence[str]]:
        """The task, and its items' names in their order, which may depend on the baskets."""
        keys, scenario = self.work.keys, self.work.scenario
        if keys.item_order in ("appearance", "count"):
            scenario = type(self.work)(replace(self.work.document, data=self.scenario(candidate))).scenario
            return scenario.task, scenario.names
        rows = np.array([row for row, basket in enumerate(candidate.baskets) for _ in basket])
        items = np.array([*chain(*candidate.baskets)])
        own = Baskets.of(len(candidate.baskets), len(scenario.names), rows, items, candidate.times)
        minimums = keys.minimum_counts(own.total, len(self.task.minimums))
        return replace(self.task, baskets=own.extended(self.task.ancestors), minimums=minimums), scenario.names

    def _shape_misses(self, mined: Mined, names: Sequence[str]) -> Iterator[tuple[str, int]]:
        """Each condition on the frequent itemsets, with how far it is missed: 0 if it is met."""
        frequent, focus = _frequent(mined), self.work.scenario.focus
        gap = sum(outside(len(mined.level(size).frequent), near(old)) for size, old in enumerate(self.frequent, 1))
        if levels_off := outside(sum(map(bool, frequent)), self.levels):
            yield "levels", 100 * levels_off + (gap if self.same_shape else 0)
        if self.same_shape:
            yield "itemsets", gap
            yield "steps", abs(len(frequent) - len(self.frequent))
        elif self.vary.itemsets:
            yield "itemsets", outside(sum(frequent), self.vary.itemsets)
        if focus is not None and len(mined.levels) > 1 and self.levels.start > 1:
            yield "focus", names.index(self.work.scenario.names[focus]) not in chain(*mined.level(2).frequent)

    def _teaching_misses(self, mined: Mined) -> Iterator[tuple[str, int]]:
        """The same for the slips that must show, and for the rules."""
        yield from ((name, not slip.shows(mined, slip.method)) for name, slip in self.slips.items())
        if self.task.wants_rules:
            yield "rules", outside(len(mined.rules), self.rules)
            if self.rejects and not self.vary.rules:
                yield "rules", len(mined.rules) == mined.rules_on_offer

    def eased(self, concessions: Concessions, condition: str) -> Concessions | None:
        return None if concessions.widened else replace(concessions, widened=2)


def _frequent(mined: Mined) -> list[int]:
    return [len(level.frequent) for level in mined.levels]


def _answers(mined: Mined, names: Sequence[str]) -> Hashable:
    """The frequent itemsets with their counts; or, if there are none, the items' counts."""
    counts = (pair for level in mined.levels for pair in level.frequent.items())
    frequent = frozenset((frozenset(names[item] for item in itemset), count) for itemset, count in counts)
    return frequent or tuple(sorted(zip(names, mined.task.baskets.tally().tolist(), strict=True)))
