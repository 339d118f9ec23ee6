"""The order and spacing of nodes within their ranks, after Sugiyama, Tagawa and Toda (1981)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from statistics import fmean
from typing import TypeAlias

from nnstep.page.figures import Graph
from nnstep.writers.spacing import nearest

Slot: TypeAlias = tuple[int, int]
"""A node's (rank, place); or (rank, −1 − n), the lane in which edge n passes through a rank that it skips."""

LANE = 17.0


def slots(graph: Graph, number: int) -> list[Slot]:
    """The slots that an edge visits."""
    edge = graph.edges[number]
    return [edge.start, *((rank, -1 - number) for rank in range(edge.start[0] + 1, edge.end[0])), edge.end]


def spread(graph: Graph, breadths: Mapping[Slot, float], gap: float) -> dict[Slot, float]:
    """How far across its rank each slot lies. Units keep their order; boxes follow their parents."""
    network = any(node.shape == "circle" for rank in graph.ranks for node in rank)
    rows = [[(r, place) for place in range(len(rank))] for r, rank in enumerate(graph.ranks)]
    across: dict[Slot, float] = {}

    def offsets(row: Sequence[Slot]) -> list[float]:
        room = [breadths[slot] + gap if slot in breadths else LANE for slot in row]
        return list(accumulate(((a + b) / 2 for a, b in pairwise(room)), initial=0.0))[: len(row)]

    def centre(row: Sequence[Slot]) -> None:
        places = offsets(row)
        across.update((slot, place - places[-1] / 2) for slot, place in zip(row, places, strict=True))

    for row in rows:
        centre(row)
    parents: dict[Slot, list[Slot]] = defaultdict(list)
    children: dict[Slot, list[Slot]] = defaultdict(list)
    for number, edge in enumerate(graph.edges):
        way = slots(graph, number)
        for upper, lower in pairwise(way if edge.start[0] < edge.end[0] else ()):
            parents[lower].append(upper)
            children[upper].append(lower)
        for count, lane in enumerate(way[1:-1], 1):
            share = count / (len(way) - 1)
            across[lane] = (1 - share) * across[edge.start] + share * across[edge.end] - 1e-6
            rows[lane[0]].append(lane)
    for row in rows:
        row.sort(key=lambda slot: across[slot] if network else min(map(across.__getitem__, parents[slot] or [slot])))
        centre(row)
    if not network and rows:
        widest = max(range(len(rows)), key=lambda r: sum(offsets(rows[r])[-1:]))
        for side, ties in ((rows[:widest][::-1], children), (rows[widest + 1 :], parents)):
            for row in side:
                wishes = [fmean(across[tie] for tie in ties[slot] or [slot]) for slot in row]
                across.update(zip(row, nearest(wishes, offsets(row), [1] * len(row)), strict=True))
    return across
