"""Figures built by hand."""

from itertools import combinations

from nnstep.page.figures import Edge, Graph, Node


def network(sizes, *, cascade=False, back=()):
    numbers = iter(range(1, 1000))
    ranks = [
        [Node(f"u{(n := next(numbers))}", f"θ = 0.{n}" if r else "", "circle") for _ in range(size)]
        for r, size in enumerate(sizes)
    ]
    edges = [
        Edge((a, i), (b, j))
        for a, b in combinations(range(len(sizes)), 2)
        if cascade or b == a + 1
        for i in range(sizes[a])
        for j in range(sizes[b])
    ]
    return Graph("network", "Network", ranks, edges + [Edge(*ends, dashed=True) for ends in back])


def hierarchy(*extra):
    names = [["food"], ["牛奶", "biscuits"], ["蒙牛牛奶", "伊利牛奶", "Prince biscuits", "Kong biscuits"]]
    pairs = [((0, 0), (1, 0)), ((0, 0), (1, 1)), *(((1, i // 2), (2, i)) for i in range(4)), *extra]
    ranks = [[Node(name) for name in rank] for rank in names]
    return Graph("hierarchy", "Hierarchy", ranks, [Edge(*pair) for pair in pairs], "down")
