"""The baskets as a scene, and the hierarchy and the lattice as graphs."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from nnstep.core.text import join, say
from nnstep.page.blocks import Block, Table
from nnstep.page.figures import Edge, Graph, Mark, Node, Place, Scene, Tiles
from nnstep.subjects.itemsets.baskets import Itemset
from nnstep.subjects.itemsets.lesson.run import FEW_BASKETS, AprioriRun
from nnstep.subjects.itemsets.level import subsets
from nnstep.subjects.itemsets.reading.hierarchy import Hierarchy

MOST_NODES = 40
FEW = 4
"""The lattice of so many items is easy to read."""
LARGEST_LATTICE = 6


def basket_scenes(run: AprioriRun, blocks: Sequence[Block]) -> list[Scene]:
    """The baskets, if they are few. With each count in the blocks, those that hold its itemset light up."""
    if run.task.baskets.height > FEW_BASKETS:
        return []
    baskets = [list(run.task.baskets.basket(row)) for row in range(run.task.baskets.height)]
    values = [value for block in blocks if isinstance(block, Table) for row in block.rows for value in row.values]
    marks = {}
    for value in (value for value in values if value.role == "count"):
        (itemset,) = run.sides[value]
        rows = [int(row) for row in run.holders(itemset)]
        found: list[Place] = [(row, baskets[row].index(item)) for row in rows for item in itemset]
        marks[value.id] = Mark(finds=[*rows, *found])
    names = [[run.items.name(item) for item in basket] for basket in baskets]
    labels = [run.items.basket_with_times(row) for row in range(len(baskets))]
    return [Scene(Tiles("baskets", say("Baskets", "事务数据库"), names, labels, aligned=False), marks)] if marks else []


def hierarchy_graph(run: AprioriRun, hierarchy: Hierarchy) -> Graph | None:
    if len(hierarchy.parents) > MOST_NODES:
        return None
    places: dict[str, tuple[int, int]] = {}
    ranks = []
    for depth in range(hierarchy.height):
        names = [name for name in hierarchy.parents if hierarchy.depths[name] == depth]
        names.sort(key=lambda name: sorted((places[parent] for parent in hierarchy.parents[name]), reverse=True))
        places |= {name: (depth, place) for place, name in enumerate(names)}
        ranks.append([Node(run.keys.display(name)) for name in names])
    edges = [Edge(places[parent], place) for name, place in places.items() for parent in hierarchy.parents[name]]
    narrow = max(map(len, ranks)) <= 5
    return Graph("hierarchy", say("Concept hierarchy", "概念层次"), ranks, edges, "down" if narrow else "right")


def lattice(run: AprioriRun) -> Graph | None:
    """Every itemset of a few items, marked with what became of it."""
    first, width = run.level(1), run.task.baskets.width
    commonest = sorted(item for (item,), _ in first.kept.most_common(LARGEST_LATTICE))
    items = range(width) if width <= FEW else commonest
    by_default = run.joins and len(items) <= FEW and width <= 2 * FEW and first.frequent and not run.scenario.hierarchy
    if len(items) < 2 or not (by_default if run.keys.lattice is None else run.keys.lattice):
        return None
    sizes = range(1, min(len(items), run.task.max_size or len(items)) + 1)
    ranks = [list(combinations(items, size)) for size in sizes]
    places = {itemset: (r, place) for r, rank in enumerate(ranks) for place, itemset in enumerate(rank)}
    edges = [
        Edge(places[subset], place, dashed=not run.is_frequent(subset))
        for itemset, place in places.items()
        for subset in subsets(itemset)
        if subset
    ]
    title = say(
        "The lattice{of}: ✓ frequent, ✗ counted but infrequent, − {rest}",
        "{of}项集格：✓ 频繁，✗ 非频繁，− {rest}",
        rest=say("pruned or never joined", "被剪枝或未生成") if run.joins else say("never counted", "未参加计数"),
        of=say(" of {n} frequent items", "{n} 个频繁项的", n=len(items)) if len(items) < width else "",
    )
    nodes = [[_node(run, itemset) for itemset in rank] for rank in ranks]
    down = len(items) <= FEW
    return Graph("lattice", title, nodes, edges, "down" if down else "right", reveals=True, implied_edges=True)


def _node(run: AprioriRun, itemset: Itemset) -> Node:
    """The mark is in the label, since a crowded drawing may leave the detail out."""
    names = run.items.listed(itemset)
    if not run.is_candidate(itemset):
        return Node(join([names, "−"], " "), tone="muted")
    count, frequent = int(run.count(itemset).value), run.is_frequent(itemset)
    return Node(join([names, "✓" if frequent else "✗"], " "), count, tone="right" if frequent else "wrong")
