"""Where a graph's nodes stand across their ranks, and which of its links can share a wire."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from itertools import accumulate, pairwise
from math import floor
from statistics import fmean
from typing import NamedTuple, TypeAlias

from nnstep.page.figures import Graph
from nnstep.writers.spacing import nearest


class Stop(NamedTuple):
    """A node; or, in a later rank than its own, the lane by which its edges pass that rank."""

    rank: int
    node: tuple[int, int]

    @property
    def is_lane(self) -> bool:
        return self.rank != self.node[0]


Links: TypeAlias = dict[tuple[Stop, Stop], bool]
"""Links from one rank to the next, and whether each is dashed."""


def route(graph: Graph) -> tuple[list[list[Stop]], list[Links]]:
    """Each rank's stops in order, and the links that leave each rank but the last."""
    stops = [[Stop(r, (r, i)) for i in range(len(rank))] for r, rank in enumerate(graph.ranks)]
    gaps: list[Links] = [{} for _ in stops[1:]]
    for edge in graph.edges:
        way = [Stop(rank, edge.start) for rank in range(edge.start[0], edge.end[0])]
        for start, end in pairwise([*way, Stop(edge.end[0], edge.end)]):
            gaps[start.rank][start, end] = edge.dashed and gaps[start.rank].get((start, end), True)
            if end.is_lane and end not in stops[end.rank]:
                stops[end.rank].append(end)

    def order(stop: Stop) -> tuple[bool, tuple[int, int]]:
        rank, place = stop.node
        late = graph.direction == "down" and 2 * place >= len(graph.ranks[rank])
        return stop.is_lane and late, stop.node

    return [sorted(rank, key=order) for rank in stops], gaps


def spread(
    stops: list[list[Stop]], gaps: list[Links], size: Callable[[Stop], int], *, from_first: bool
) -> dict[Stop, int]:
    """The middle of each stop. One rank is packed, and the others keep near their neighbours."""
    anchor = 0 if from_first else max(range(len(stops)), key=lambda rank: sum(map(size, stops[rank])))
    neighbours = defaultdict(list)
    for start, end in (link for links in gaps for link in links):
        neighbours[start].append(end)
        neighbours[end].append(start)
    middles: dict[Stop, int] = {}
    for rank in sorted(range(len(stops)), key=lambda rank: abs(rank - anchor)):
        wishes = [fmean([middles[n] for n in neighbours[stop] if n in middles] or [0]) for stop in stops[rank]]
        pulls = [1000.0 if stop.is_lane and from_first else 1.0 for stop in stops[rank]]
        sizes = list(map(size, stops[rank]))
        offsets = [end - each + each // 2 for end, each in zip(accumulate(sizes), sizes, strict=True)]
        places = (floor(place + 0.5) for place in nearest(wishes, offsets, pulls))
        middles.update(zip(stops[rank], places, strict=True))
    least = min(middle - size(stop) // 2 for stop, middle in middles.items())
    return {stop: middle - least for stop, middle in middles.items()}


def buses(links: Links, middles: dict[Stop, int]) -> list[tuple[int, int]] | None:
    """The extents of shared wires that say just what the links say; None if no such wires exist."""
    ends: dict[Stop, set[Stop]] = defaultdict(set)
    for start, end in links:
        ends[start].add(end)
    places: dict[frozenset[Stop], list[int]] = defaultdict(list)
    for start, group in ends.items():
        places[frozenset(group)] += [middles[stop] for stop in (start, *group)]
    extents = sorted((min(group), max(group)) for group in places.values())
    clear = all(first[1] < second[0] for first, second in pairwise(extents))
    return extents if clear and not any(links.values()) else None
