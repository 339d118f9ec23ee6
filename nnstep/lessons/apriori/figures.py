"""The hierarchy and the lattice, as graphs."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from nnstep.core.text import Phrase, say
from nnstep.engines.apriori.itemsets import Fate
from nnstep.lessons.apriori.run import Run
from nnstep.page.figures import Edge, Graph, Node, Tone
from nnstep.scenario.apriori.hierarchy import Hierarchy

MOST_NODES = 40
LATTICE_BY_DEFAULT = 5
LARGEST_LATTICE = 6


def hierarchy_graph(run: Run, hierarchy: Hierarchy) -> Graph | None:
    if len(hierarchy.parents) > MOST_NODES:
        return None
    places: dict[str, tuple[int, int]] = {}
    ranks = []
    for depth in range(hierarchy.height):
        names = [name for name in hierarchy.parents if hierarchy.depths[name] == depth]
        names.sort(
            key=lambda name: sorted((places[parent] for parent in hierarchy.parents[name]), reverse=True)
        )
        places |= {name: (depth, place) for place, name in enumerate(names)}
        ranks.append([Node(run.keys.display(name)) for name in names])
    edges = [
        Edge(places[parent], place) for name, place in places.items() for parent in hierarchy.parents[name]
    ]
    narrow = max(map(len, ranks)) <= 5
    return Graph(
        "hierarchy", say("Concept hierarchy", "概念层次"), ranks, edges, "down" if narrow else "right"
    )


def lattice(run: Run) -> Graph | None:
    """Every itemset of a few items, marked with what became of it."""
    first = run.levels[0]
    if run.keys.lattice is False or (
        not run.keys.lattice and (len(first) > LATTICE_BY_DEFAULT or run.scenario.hierarchy)
    ):
        return None
    rows = (
        np.arange(len(first)) if len(first) <= LATTICE_BY_DEFAULT else first.rows(Fate.FREQUENT, Fate.CARRIED)
    )
    items = sorted(rows[np.argsort(-first.counts[rows], kind="stable")[:LARGEST_LATTICE]].tolist())
    if len(items) < 2:
        return None
    ranks, places = [], dict[tuple[int, ...], tuple[int, int]]()
    for size in range(1, min(len(items), run.task.max_size or len(items)) + 1):
        marks: dict[tuple[int, ...], tuple[Phrase, Tone]] = {}
        for level in run.levels[size - 1 : size]:
            rows = np.flatnonzero(np.isin(level.last, items))
            for row, itemset in zip(rows.tolist(), level.itemsets(rows), strict=True):
                marks[itemset] = _mark(int(level.fates[row]), int(level.counts[row]))
        sets = list(combinations(items, size))
        places |= {itemset: (size - 1, place) for place, itemset in enumerate(sets)}
        unjoined: tuple[Phrase, Tone] = (say("not joined", "未生成"), "muted")
        ranks.append(
            [
                Node(run.items.listed(s), marks.get(s, unjoined)[0], "box", marks.get(s, unjoined)[1])
                for s in sets
            ]
        )
    edges = [
        Edge(places[subset], place, dashed=not run.is_frequent(subset))
        for itemset, place in places.items()
        for subset in combinations(itemset, len(itemset) - 1)
        if subset
    ]
    return Graph("lattice", say("The lattice of itemsets", "项集格"), ranks, edges, "right", reveals=True)


def _mark(fate: int, count: int) -> tuple[Phrase, Tone]:
    if fate == Fate.FREQUENT:
        return say("{n}: frequent", "{n}：频繁", n=count), "right"
    if fate <= Fate.RARE:
        return say("{n}: infrequent", "{n}：非频繁", n=count), "wrong"
    return say("skipped", "跳过") if fate == Fate.SKIPPED else say("pruned", "剪枝"), "muted"
