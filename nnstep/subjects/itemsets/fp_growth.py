"""FP-growth, as in Han, Pei and Yin, "Mining Frequent Patterns without Candidate Generation" (2000).

The baskets, with their frequent items in one order, are folded into a tree of shared prefixes. The paths that lead to
an item are its conditional base. They make a smaller tree, from which the patterns that end in that item grow.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple, TypeAlias

from nnstep.subjects.itemsets.task import Task

Path: TypeAlias = tuple[int, ...]
"""Items in a tree's order."""
Base: TypeAlias = Sequence[tuple[Path, int]]
"""Paths, each with the number of baskets that it stands for."""


@dataclass(eq=False)
class Node:
    path: Path
    """The items from the root down to this node's own."""
    count: int = 0
    children: dict[int, Node] = field(default_factory=dict)


class Tree:
    def __init__(self, order: Sequence[int], base: Base = ()) -> None:
        self.order, self.root, self.nodes = tuple(order), Node(()), list[Node]()
        self._places = {item: place for place, item in enumerate(order)}
        self.links: dict[int, list[Node]] = defaultdict(list)
        """The header table's node-links: each item's nodes, as they were made."""
        for items, count in base:
            self.insert(self.sorted(items), count)

    def sorted(self, items: Iterable[int]) -> Path:
        """Those of the items that are frequent, in the tree's order."""
        return tuple(sorted(self._places.keys() & items, key=self._places.__getitem__))

    def insert(self, path: Path, count: int) -> Node:
        """Follow the path as far as the tree has it, make the rest, and count it at each node (algorithm 1)."""
        node = self.root
        for item in path:
            if item not in node.children:
                node.children[item] = new = Node((*node.path, item))
                self.links[item].append(new)
                self.nodes.append(new)
            node = node.children[item]
            node.count += count
        return node

    def base(self, item: int) -> Base:
        """The path above each of an item's nodes, with that node's count."""
        return [(node.path[:-1], node.count) for node in self.links[item] if node.path[:-1]]


class Conditional(NamedTuple):
    """One suffix's conditional base, the counts of the items in it, and the tree of those that are frequent."""

    suffix: Path
    base: Base
    counts: Counter[int]
    tree: Tree
    is_single_path: bool

    def patterns(self) -> Iterator[tuple[Path, int]]:
        """The suffix with each of the tree's items; of a single path, with each combination of them."""
        for size in range(1, len(self.tree.order) + 1 if self.is_single_path else 2):
            for items in combinations(self.tree.order, size):
                yield items + self.suffix, self.counts[items[-1]]


def fp_growth(task: Task, tree: Tree, suffix: Path = (), *, sort_again: bool = False) -> Iterator[Conditional]:
    """Take the items from the last up. A conditional tree that branches is mined in the same way (algorithm 2)."""
    for item in reversed(tree.order[1:]) if len(suffix) + 1 != task.max_size else ():
        longer, base = (item, *suffix), tree.base(item)
        counts = count_items(base)
        frequent = [each for each in tree.order if counts[each] >= task.least[0] and allows(task, (each, *longer))]
        inner = Tree(by_count(frequent, counts) if sort_again else frequent, base)
        branches = any(len(node.children) > 1 for node in (inner.root, *inner.nodes))
        is_single_path = not branches and allows(task, inner.order + longer)
        yield Conditional(longer, base, counts, inner, is_single_path)
        if not is_single_path:
            yield from fp_growth(task, inner, longer, sort_again=sort_again)


def count_items(base: Base) -> Counter[int]:
    counts = Counter[int]()
    for path, count in base:
        counts.update(dict.fromkeys(path, count))
    return counts


def by_count(items: Iterable[int], counts: Mapping[int, int]) -> Path:
    """Commonest first. At a tie they stay as they were."""
    return tuple(sorted(items, key=lambda item: -counts[item]))


def allows(task: Task, items: Path) -> bool:
    """Only a limit on size, or a hierarchy, rules a set out."""
    return len(items) <= (task.max_size or len(items)) and task.may_mix(items) and not task.related(items)
