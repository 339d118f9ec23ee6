"""Orders, paths, trees and bases, written on a line as books write them. `tutor/written.py` reads each back."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from nnstep.core.text import TIE, Phrase, join, say
from nnstep.subjects.itemsets.fp_growth import Path, Tree
from nnstep.subjects.itemsets.lesson.items import Items
from nnstep.subjects.itemsets.lesson.words import some

MOST_SHOWN = 45
"""Of the members of one list."""

SORTED = say("Sorted", "排序后的频繁项")
TREE = say("FP-tree", "FP 树")
HEADER = say("Header table", "项头表")
BASE = say("Conditional base", "条件模式基")
CONDITIONAL = say("Conditional tree", "条件 FP 树")
PATTERNS = say("Patterns", "频繁模式")
ITEM = say("Item", "项")


def with_count(items: Items, item: int, count: int) -> Phrase:
    """A node, or an entry of the header table: f:4."""
    return join((items.name(item), count), ":")


def order(items: Items, ordered: Path, counts: Mapping[int, int], most: int = MOST_SHOWN) -> Phrase:
    return some([with_count(items, item, counts[item]) for item in ordered[: most + 1]], most)


def names(items: Items, path: Path, most: int = MOST_SHOWN) -> Phrase:
    return some([items.name(item) for item in path[: most + 1]], most)


def counted_set(items: Items, path: Path, count: int | None) -> Phrase:
    """A path of a base, or a pattern: {f, c}: 2."""
    return items.set(path) if count is None else join((items.set(path), count), f":{TIE}")


def counted_sets(items: Items, sets: Iterable[tuple[Path, int | None]], most: int = MOST_SHOWN) -> Phrase:
    return some([counted_set(items, path, count) for path, count in sets], most)


def branch(items: Items, path: Path, counts: Mapping[Path, int]) -> Phrase:
    """The nodes from the root down: f:4 → c:3."""
    return some([with_count(items, item, counts[path[:n]]) for n, item in enumerate(path, 1)], MOST_SHOWN, " → ")


def branches(items: Items, counts: Mapping[Path, int], most: int = MOST_SHOWN) -> Phrase:
    """A tree, as the path to each of its leaves."""
    return some([branch(items, leaf, counts) for leaf in leaves(list(counts))], most, "; ")


def leaves(paths: Sequence[Path]) -> list[Path]:
    parents = {path[:-1] for path in paths}
    return [path for path in paths if path not in parents]


def counts_in(tree: Tree) -> dict[Path, int]:
    """Each node's count by its path, from left to right as the tree is drawn."""
    counts, waiting = {}, [*reversed(tree.root.children.values())]
    while waiting:
        node = waiting.pop()
        counts[node.path] = node.count
        waiting += reversed(node.children.values())
    return counts
