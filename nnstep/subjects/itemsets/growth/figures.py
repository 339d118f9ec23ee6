"""A tree as a graph; and as a scene, which grows a basket at a time or lights the paths of a base."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

from nnstep.core.text import Phrase, join
from nnstep.page import figures
from nnstep.page.figures import Edge, Graph, Mark, Part, Place, Scene, Tiles
from nnstep.page.live import parts
from nnstep.subjects.itemsets.fp_growth import Path, Tree
from nnstep.subjects.itemsets.growth import words
from nnstep.subjects.itemsets.lesson.items import Items

MOST_NODES = 60
"""A larger tree is listed, and not drawn."""


class Insertion(NamedTuple):
    """A basket going into the tree."""

    about: str
    counts: Mapping[Path, int]
    """The nodes on its path, with their counts afterwards."""


class Drawing:
    """Where each node of a tree is: in its graph, and in its header table."""

    def __init__(self, items: Items, tree: Tree, title: Phrase, name: str = "tree") -> None:
        self.items, self.tree, self.counts = items, tree, words.counts_in(tree)
        self.slots: dict[Path, tuple[int, int]] = {(): (0, 0)}
        ranks = [[figures.Node("null", tone="muted")]]
        for path, count in self.counts.items():
            if len(path) == len(ranks):
                ranks.append([])
            self.slots[path] = len(path), len(ranks[len(path)])
            ranks[len(path)].append(figures.Node(self._label(path, count)))
        edges = [Edge(self.slots[path[:-1]], self.slots[path]) for path in self.counts]
        self.graph = Graph(name, title, ranks, edges, "down", reveals=True)
        chains = [tree.links[item] for item in tree.order]
        self.cells = {node.path: (r, c) for r, chain in enumerate(chains) for c, node in enumerate(chain)}
        rows = [[self._label(node.path, node.count) for node in chain] for chain in chains]
        totals = [sum(node.count for node in chain) for chain in chains]
        labels = [join((items.name(item), " (", n, ") →"), "") for item, n in zip(tree.order, totals, strict=True)]
        self.header = Tiles("header", words.HEADER, rows, labels)

    def _label(self, path: Path, count: int) -> Phrase:
        return words.with_count(self.items, path[-1], count)

    def _along(self, path: Path) -> list[Place]:
        """The nodes of a path, and the edges that lead to them."""
        slots = [self.slots[path[:n]] for n in range(len(path) + 1)]
        return [*slots[1:], *pairwise(slots)]

    def growing(self, insertions: Iterable[Insertion]) -> list[Scene]:
        """The tree and its header table, from the root alone."""
        in_tree, in_header = dict[str, Mark](), dict[str, Mark]()
        for about, counts in insertions:
            labels = {path: self._label(path, count) for path, count in counts.items()}
            changes: dict[Place, Part | None] = {self.slots[path]: figures.Node(labels[path]) for path in labels}
            for path in labels:
                ends = self.slots[path[:-1]], self.slots[path]
                changes[ends] = Edge(*ends)
            in_tree[about] = Mark(finds=list(changes), changes=changes)
            cells: dict[Place, Part | None] = {self.cells[path]: label for path, label in labels.items()}
            in_header[about] = Mark(finds=list(cells), changes=cells)
        return [
            Scene(self.graph, in_tree, absent=parts(self.graph).keys() - {self.slots[()]}, is_built_up=True),
            Scene(self.header, in_header, absent=set(self.cells.values())),
        ]

    def climbing(self, item: int) -> list[Scene]:
        """The finished tree. The row that is about one of the item's nodes lights that node, and then its path."""
        paths = {self.items.about(node.path): node.path for node in self.tree.links[item]}
        in_tree = {about: Mark([self.slots[path]], self._along(path)) for about, path in paths.items()}
        in_header = {about: Mark([self.cells[path]]) for about, path in paths.items()}
        return [Scene(self.graph, in_tree), Scene(self.header, in_header, lit=[self.tree.order.index(item)])]
