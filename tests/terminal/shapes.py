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


def lattice(items):
    sets = [list(combinations(items, size)) for size in range(1, len(items) + 1)]
    edges = [
        Edge((r, i), (r + 1, j))
        for r in range(len(sets) - 1)
        for i, small in enumerate(sets[r])
        for j, large in enumerate(sets[r + 1])
        if set(small) < set(large)
    ]
    ranks = [[Node("{" + ", ".join(each) + "}", "3") for each in rank] for rank in sets]
    return Graph("lattice", "Lattice", ranks, edges, "down")


def hierarchy(*extra):
    names = [["food"], ["牛奶", "biscuits"], ["蒙牛牛奶", "伊利牛奶", "Prince biscuits", "Kong biscuits"]]
    pairs = [((0, 0), (1, 0)), ((0, 0), (1, 1)), *(((1, i // 2), (2, i)) for i in range(4)), *extra]
    ranks = [[Node(name) for name in rank] for rank in names]
    return Graph("hierarchy", "Hierarchy", ranks, [Edge(*pair) for pair in pairs], "down")
