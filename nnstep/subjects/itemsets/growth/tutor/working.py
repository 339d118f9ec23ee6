"""FP-growth continued from a student's own lists, right or wrong. With none of theirs, it gives the key."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import combinations, islice
from typing import TypeAlias

from nnstep.subjects.itemsets.fp_growth import Base, Path, Tree, allows, by_count, count_items, fp_growth
from nnstep.subjects.itemsets.growth import words
from nnstep.subjects.itemsets.growth.names import ORDER_NAME, Name
from nnstep.subjects.itemsets.growth.run import MOST_PATTERNS, GrowthRun, tree_of

Members: TypeAlias = tuple[tuple[Path, int], ...]
"""Any of the lists. A tree has each node's path and count; a base or some patterns have each set, ascending, and its
count; an order or a sorted basket has one path, or none, with a count of 0."""
UNCOUNTED = -1
"""The count of a pattern that is written without one."""


def as_sequence(path: Path) -> Members:
    return ((path, 0),) if path else ()


def as_base(paths: Iterable[tuple[Path, int]]) -> Members:
    """Equal paths together, in whichever direction they are written."""
    counts = Counter[Path]()
    for path, count in paths:
        counts[tuple(sorted(path))] += count
    return tuple(pair for pair in counts.items() if pair[0])


def as_tree(tree: Tree | None) -> Members:
    return tuple(words.counts_in(tree).items()) if tree else ()


def same(answer: Members, right: Members) -> bool:
    counts = dict(right)
    return {(path, counts.get(path) if n == UNCOUNTED else n) for path, n in answer} == set(right)


def as_written(items: Iterable[int], counts: Mapping[int, int], paths: Iterable[Path]) -> Path:
    """Commonest first; at a tie, as these paths have them; and where they do not tell, as they were."""
    ahead = {pair for path in paths for pair in combinations(path, 2)}
    waiting, order = list(by_count(items, counts)), list[int]()
    while waiting:
        tied = [item for item in waiting if counts[item] == counts[waiting[0]]]
        order.append(next((item for item in tied if not any((other, item) in ahead for other in tied)), tied[0]))
        waiting.remove(order[-1])
    return tuple(order)


@dataclass
class Working:
    """Each method works one list out from those before it. A slip is a subclass that changes one of them."""

    run: GrowthRun
    """It may work by another threshold."""
    lists: Mapping[Name, Members] = field(default_factory=dict)
    counts: Mapping[int, int] = field(default_factory=dict)
    """The student's counts of single items."""
    free: frozenset[str] = frozenset()
    """The keys of the conventions that the student may choose."""

    def gives(self, name: Name, answer: Members) -> bool:
        if same(answer, self.derived(name)):
            return True
        paths = [path for path, _ in answer]
        if name == ORDER_NAME and "item_order" in self.free:
            return answer == as_sequence(as_written(self.order(), {**self.run.item_counts, **self.counts}, paths))
        if name.kind == "tree" and name.suffix and "conditional_order" in self.free:
            base, kept = self.own(Name("base", name.suffix)), self.kept(name.suffix)
            orders = kept, as_written(kept, count_items(base), paths)
            return any(same(answer, as_tree(Tree(order, base))) for order in orders)
        return False

    def own(self, name: Name) -> Members:
        """The student's list, if they wrote it; or else the one that follows from what they did write."""
        return self.lists[name] if name in self.lists else self.derived(name)

    def derived(self, name: Name) -> Members:
        match name.kind:
            case "order":
                return as_sequence(self.order())
            case "sorted":
                return as_sequence(self.sorted(name.number))
            case "tree":
                return self.conditional(name.suffix) if name.suffix else self.tree()
            case "base":
                return as_base(self.base(self.own(Name("tree", name.suffix[1:])), name.suffix[0]))
            case "patterns":
                found = self.patterns(self.own(Name("tree", name.suffix)), name.suffix)
                return tuple((tuple(sorted(items)), count) for items, count in found)
        return tuple(pair for pair in self.itemsets() if name.number in (0, len(pair[0])))

    def path(self, name: Name) -> Path:
        return next((path for path, _ in self.own(name)), ())

    def is_frequent(self, items: Path, count: int) -> bool:
        return count >= self.run.task.least_for(items) and allows(self.run.task, items)

    def order(self) -> Path:
        counts = {**self.run.item_counts, **self.counts}
        return by_count((item for item in counts if self.is_frequent((item,), counts[item])), counts)

    def sorted(self, row: int) -> Path:
        return Tree(self.path(ORDER_NAME)).sorted(self.run.task.baskets.basket(row))

    def baskets(self) -> Base:
        rows = self.run.rows_by_hand
        return [(self.path(Name("sorted", number=row)), self.run.task.baskets.times_of(row)) for row in rows]

    def tree(self) -> Members:
        if not self.run.rows_by_hand:
            return as_tree(tree_of(self.run.task.baskets, self.path(ORDER_NAME)))
        tree = Tree(())
        for path, times in self.baskets():  # As they stand, sorted or not.
            tree.insert(path, times)
        return as_tree(tree)

    def base(self, nodes: Members, item: int) -> Base:
        return [(path[:-1], count) for path, count in nodes if path[-1] == item]

    def kept(self, suffix: Path) -> Path:
        """The frequent items of a base, in the order of the tree that it came from."""
        counts = count_items(self.own(Name("base", suffix)))
        before = self.inner_order(suffix[1:]) if suffix[1:] else self.path(ORDER_NAME)
        items = dict.fromkeys((*before, *counts))
        return tuple(item for item in items if item not in suffix and self.is_frequent((item, *suffix), counts[item]))

    def inner_order(self, suffix: Path) -> Path:
        if self.run.keys.conditional_order == "same":
            return self.kept(suffix)
        return by_count(self.kept(suffix), count_items(self.own(Name("base", suffix))))

    def conditional(self, suffix: Path) -> Members:
        return as_tree(Tree(self.inner_order(suffix), self.own(Name("base", suffix))))

    def patterns(self, nodes: Members, suffix: Path) -> Base:
        totals = count_items([(path[-1:], count) for path, count in nodes if path[-1] not in suffix])
        tree = Tree(as_written(totals, dict.fromkeys(totals, 0), dict(nodes)))
        for path, count in nodes:
            tree.insert(path, 0).count += count
        singles = (((item, *suffix), count) for item, count in totals.items())
        conditionals = islice(fp_growth(self.run.task, tree, suffix), MOST_PATTERNS)
        longer = islice((pattern for each in conditionals for pattern in each.patterns()), MOST_PATTERNS)
        return [pattern for pattern in (*singles, *longer) if self.is_frequent(*pattern)]

    def itemsets(self) -> Members:
        counts, order = {**self.run.item_counts, **self.counts}, self.path(ORDER_NAME)
        longer = [pattern for item in order for pattern in self.own(Name("patterns", (item,)))]
        return (*(((item,), counts[item]) for item in order), *longer)
