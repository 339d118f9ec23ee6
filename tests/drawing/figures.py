"""Figures of every shape that lessons draw."""

from itertools import combinations

from nnstep.core.maths import Numeral, Symbol, Word, chain, listed
from nnstep.page.figures import Edge, Graph, Node, Plot, Series


def network(*sizes, cascade=False, context=0):
    """Fully connected layers. The last `context` inputs are copies of the first layer's outputs."""
    ranks = [
        [Node(Symbol("o", (str(place),)), "θ = −0.25" if rank else "", "circle") for place in range(size)]
        for rank, size in enumerate(sizes)
    ]
    edges = [
        Edge((a, i), (b, j), chain(Symbol("w", (str(i), str(j))), "=", Numeral("-0.125")))
        for b in range(1, len(sizes))
        for a in (range(b) if cascade else [b - 1])
        for i in range(sizes[a])
        for j in range(sizes[b])
    ]
    edges += [Edge((1, k), (0, sizes[0] - context + k), "1", dashed=True) for k in range(context)]
    return Graph("network", "Network", ranks, edges)


def lattice(*items):
    sets = [list(combinations(items, size)) for size in range(1, len(items) + 1)]
    edges = [
        Edge((rank, i), (rank + 1, j))
        for rank in range(len(sets) - 1)
        for i, small in enumerate(sets[rank])
        for j, large in enumerate(sets[rank + 1])
        if set(small) < set(large)
    ]
    ranks = [[Node(listed(map(Word, each), "{}"), "3") for each in row] for row in sets]
    return Graph("lattice", "Lattice", ranks, edges, "down", implied_edges=True)


def hierarchy():
    """Milk has two parents, tea skips a level, and the leaves are given out of order."""
    names = [["食品", "drink"], ["牛奶", "biscuits"], ["Prince", "蒙牛", "伊利", "tea"]]
    pairs = [(0, 0, 1, 0), (0, 1, 1, 0), (0, 0, 1, 1), (1, 1, 2, 0), (1, 0, 2, 1), (1, 0, 2, 2), (0, 1, 2, 3)]
    edges = [Edge((a, i), (b, j)) for a, i, b, j in pairs]
    return Graph("hierarchy", "Hierarchy", [list(map(Node, row)) for row in names], edges, "down")


def boundary(label="d = 1"):
    series = [Series(label, [(1, 1)], "points"), Series("update 1", [(-9, 9), (9, -8)], tone="muted")]
    return Plot("boundary", "Boundary", Symbol("x", ("1",)), "x2", series, (-1, 2, -1, 2))
