"""A scenario mined by FP-growth: its order, its tree and each conditional tree, or why it has none."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import islice, pairwise

import numpy as np

from nnstep.core.maths import Fenced
from nnstep.subjects.itemsets.baskets import Baskets, Itemset
from nnstep.subjects.itemsets.fp_growth import Conditional, Path, Tree, allows, by_count, fp_growth
from nnstep.subjects.itemsets.growth.keys import GrowthKeys
from nnstep.subjects.itemsets.lesson.run import FEW_BASKETS, MOST_NAMED, AprioriRun
from nnstep.subjects.itemsets.level import Level
from nnstep.terms.term import Quantity, total

ORDER_STEP, SORT_STEP, TREE_STEP = 1, 2, 3
MOST_NODES, MOST_PATTERNS = 1000, 1000
"""Past either of these, the fast miner finds the itemsets."""
LONGEST_SUFFIX = MOST_PATTERNS.bit_length()
"""A longer one has too many subsets, all of which are patterns."""
ROWS_AT_ONCE = 4096


class GrowthRun(AprioriRun):
    keys: GrowthKeys
    joins = False

    def own_levels(self) -> list[Level]:
        task = self.task
        self.item_counts: dict[int, int] = dict(
            enumerate(task.baskets.tally(copies=task.method.adds_children).tolist())
        )
        frequent = (item for item, count in self.item_counts.items() if count >= task.least_for((item,)))
        self.order = by_count(frequent, self.item_counts)
        self.has_one_threshold = len(set(task.least)) == 1 and task.filter == "none"
        self.tree = tree_of(task.baskets, self.order) if self.has_one_threshold else None
        """None if it would be too large, or no one tree would do."""
        found = self._mined(self.tree) if self.tree else None
        self.is_grown, self.conditionals = found is not None, found or []
        """Whether the itemsets came from the tree."""
        self.suffixes = [each.suffix[0] for each in self.conditionals if len(each.suffix) == 1]
        """The items that have a step each, in the order of their steps."""
        self.counted_in: dict[Itemset, Conditional] = {}
        return self._levels() if self.is_grown else []

    def _mined(self, tree: Tree) -> list[Conditional] | None:
        found, room = [], MOST_PATTERNS - len(self.order)
        for conditional in fp_growth(self.task, tree, sort_again=self.keys.conditional_order == "count"):
            room -= len([*islice(conditional.patterns(), room + 1)])
            if room < 0 or len(conditional.suffix) > LONGEST_SUFFIX:
                return None
            found.append(conditional)
        return found

    def _levels(self) -> list[Level]:
        """The sets by size, as rules and results take them. A set is a candidate if a base has it counted."""
        counts: dict[Itemset, int] = {(item,): count for item, count in self.item_counts.items()}
        for each in self.conditionals:
            in_base = [((item, *each.suffix), count) for item, count in each.counts.items()]
            for items, count in (*in_base, *each.patterns()):
                self.counted_in[itemset := tuple(sorted(items))] = each
                if allows(self.task, items):
                    counts[itemset] = count
        levels: list[Level] = []
        while not levels or (levels[-1].kept and len(levels) != self.task.max_size):
            levels.append(Level.among(counts, len(levels) + 1, self.task.least[0]))
        return levels

    @property
    def mining_steps(self) -> int:
        """With no frequent item there is nothing to build. What the tree does not find takes one step."""
        if not self.order:
            return ORDER_STEP
        before = TREE_STEP if self.tree else ORDER_STEP
        return before + (len(self.suffixes) if self.is_grown else 1)

    def step_of(self, itemset: Itemset) -> int:
        """That of its last item."""
        return ORDER_STEP if len(itemset) == 1 else min(map(self.step_of_suffix, itemset))

    def step_of_suffix(self, item: int) -> int:
        """An item with no step of its own goes with the last."""
        return self._steps.get(item, self.mining_steps)

    @cached_property
    def _steps(self) -> dict[int, int]:
        return {item: step for step, item in enumerate(self.suffixes, TREE_STEP + 1)}

    @property
    def rows_by_hand(self) -> range:
        """The baskets that a student would sort one by one: all of a few, and none of many."""
        return range(self.task.baskets.height if self.task.baskets.height <= FEW_BASKETS else 0)

    def suffix_at(self, step: int) -> int | None:
        return self.suffixes[place] if 0 <= (place := step - TREE_STEP - 1) < len(self.suffixes) else None

    def under(self, item: int) -> list[Conditional]:
        """An item's own conditional tree, and then those that come of it."""
        return [each for each in self.conditionals if each.suffix[-1] == item]

    def count(self, itemset: Itemset) -> Quantity:
        """A set that was counted in a base is the sum of the paths that hold it."""
        if found := self.counted_in.get(itemset):
            paths = [(path, n) for path, n in found.base if {*path, *found.suffix}.issuperset(itemset)]
            if len(paths) <= MOST_NAMED:
                return self.quantity("count", (itemset,), lambda: total(self._addend(*pair) for pair in paths))
        return super().count(itemset)

    def _addend(self, path: Path, count: int) -> Quantity:
        return Quantity(Fenced(self.items.maths(path), "{}"), Fraction(count), "path", given=True, named=False)


def tree_of(baskets: Baskets, order: Path) -> Tree | None:
    """None if it would be too large."""
    tree = Tree(order)
    for basket, times in _alike(baskets) if len(order) <= MOST_NODES else ():
        tree.insert(tree.sorted(basket), times)
        if len(tree.nodes) > MOST_NODES:
            return None
    return tree if len(order) <= MOST_NODES else None


def _alike(baskets: Baskets) -> Iterator[tuple[Itemset, int]]:
    """The baskets, some thousands at a time, and equal ones together. A file of millions may yet have a small tree."""
    for first in range(0, baskets.height, ROWS_AT_ONCE):
        rows = np.arange(first, min(first + ROWS_AT_ONCE, baskets.height) + 1, dtype=np.int32)
        bounds = np.searchsorted(baskets.rows, rows)
        entries, times = baskets.items[bounds[0] : bounds[-1]].tolist(), Counter[Itemset]()
        for row, (start, end) in enumerate(pairwise((bounds - bounds[0]).tolist()), first):
            times[tuple(entries[start:end])] += baskets.times_of(row)
        yield from times.items()
