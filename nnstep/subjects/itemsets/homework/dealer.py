"""Other baskets of an Apriori exercise's own items, and the scenario that lists them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, groupby
from typing import Any, TypeAlias

from nnstep.homework.search import Concessions, Dice, Recipe
from nnstep.reading.document import fold
from nnstep.subjects.itemsets.lesson.work import AprioriWork
from nnstep.subjects.itemsets.reading.keys import AprioriVary
from nnstep.subjects.itemsets.reading.source import cell_values, item_of

Candidate: TypeAlias = list[list[int]]
"""Each basket's items."""


class Dealer(Recipe[Candidate]):
    def __init__(self, work: AprioriWork, terms: Concessions) -> None:
        scenario, vary = work.scenario, work.keys.vary
        self.work, self.task, self.edits = work, scenario.task, 1 + terms.widened
        self.vary, self.negotiable = vary or AprioriVary(), vary is None
        self.baskets = [scenario.own.basket(row) for row in range(scenario.own.total)]
        self.items, self.columns = sorted({*chain(*self.baskets)}), scenario.source.columns
        self._kinds = [list(kind) for _, kind in groupby(sorted(self.items, key=self._kind), self._kind)]

    def draw(self, dice: Dice) -> Candidate:
        """The original with its items exchanged for others of their kind, shuffled, and then edited."""
        count = dice.pick(self.vary.baskets or [len(self.baskets)])
        rows = [row for _ in range(0, count, len(self.baskets)) for row in dice.shuffled(self.baskets)][:count]
        candidate = [self._sized(row, dice) for row in self._renamed(rows, dice)]
        for _ in range(self.edits + dice.below(2 * self.edits)):
            candidate = self._edited(candidate, dice)
        return candidate

    def nudge(self, candidate: Candidate, failed: str, dice: Dice) -> Candidate:
        """Exchanging items leaves the counts alone, but changes what is joined and pruned."""
        if failed in ("focus", "prune-skipped") and dice.below(4):
            return self._renamed(candidate, dice)
        if self.negotiable and failed in ("items", "levels", "itemsets") and dice.below(4):
            return self.draw(dice)  # The original has the right shape, so starting over is the shorter way.
        return self._edited(candidate, dice)

    def _renamed(self, baskets: Candidate, dice: Dice) -> Candidate:
        names = {old: new for kind in self._kinds for old, new in zip(kind, dice.shuffled(kind), strict=True)}
        return [[names[item] for item in basket] for basket in baskets]

    def _kind(self, item: int) -> tuple[str, list[int], bool]:
        column = self.columns.get(self.work.scenario.names[item], "")
        return column, list(self.task.parents[item]), self.work.run.is_frequent((item,))

    def _sized(self, basket: list[int], dice: Dice) -> list[int]:
        if not (sizes := self.vary.size) or len(basket) in sizes:
            return basket
        spare = dice.shuffled([item for item in self.items if item not in basket])
        return [*dice.shuffled(basket), *spare][: min(max(len(basket), sizes.start), sizes[-1])]

    def _edited(self, candidate: Candidate, dice: Dice) -> Candidate:
        """An item is changed for another; or moved to another basket; or, in a wider search, added."""
        changed, names = [list(basket) for basket in candidate], self.work.scenario.names
        basket, other = (dice.pick([basket for basket in changed if basket] or [[self.items[0]]]), dice.pick(changed))
        item = dice.pick(basket)
        sizes = self.vary.size or range(1, max(map(len, self.baskets)) + 1 + (self.edits > 1))
        movable = not self.columns and item not in other and len(basket) - 1 in sizes and len(other) + 1 in sizes
        if self.edits > 1 and not self.columns and len(other) + 1 in sizes and dice.below(4) == 0:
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
        for column, cell in chain(*(record.items() for record in keys.records)):
            for value in cell_values(cell, keys.separator):
                cells.setdefault(item_of(column, value, keys.bins.get(column)) or "", []).append(value)
        return cells
