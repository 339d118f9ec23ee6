"""Graphs drawn rank by rank, after Sugiyama, Tagawa and Toda (1981), on paper and in the terminal alike."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import fsum
from typing import TypeAlias

from nnstep.page.figures import Edge, Graph

Slot: TypeAlias = tuple[int, int]
"""A node's (rank, place); or (rank, −1 − n) for lane n, the gap through which an edge passes a rank that it skips."""


def is_lane(slot: Slot) -> bool:
    return slot[1] < 0


def node_slots(graph: Graph) -> list[list[Slot]]:
    return [[(rank, place) for place in range(len(nodes))] for rank, nodes in enumerate(graph.ranks)]


def runs_forward(edge: Edge) -> bool:
    return edge.start[0] < edge.end[0]


def path(edge: Edge, lane: int) -> list[Slot]:
    """The slots that an edge visits, if it takes this lane through the ranks between its ends."""
    return [edge.start, *((rank, -1 - lane) for rank in range(edge.start[0] + 1, edge.end[0])), edge.end]


def align(
    ranks: Sequence[Sequence[Slot]],
    links: Iterable[tuple[Slot, Slot]],
    offsets: Sequence[Sequence[float]],
    defaults: Mapping[Slot, float],
    first: int,
    lane_weight: float = 1,
    rounding: Callable[[float], float] = float,
) -> dict[Slot, float]:
    """How far across its rank each slot lies, working outwards from the rank `first`.

    A slot aims for the mean of the slots that are linked to it and already placed; with none, for its default.
    The offsets say where each rank's slots would lie if packed tight. A heavier lane bends less.
    """
    neighbours = defaultdict(list)
    for start, end in links:
        neighbours[start].append(end)
        neighbours[end].append(start)
    placed: dict[Slot, float] = {}
    for rank in sorted(range(len(ranks)), key=lambda rank: abs(rank - first)):
        slots = ranks[rank]
        aims = [_mean([placed[n] for n in neighbours[slot] if n in placed] or [defaults[slot]]) for slot in slots]
        weights = [lane_weight if is_lane(slot) else 1 for slot in slots]
        placed.update(zip(slots, map(rounding, _nearest(aims, offsets[rank], weights)), strict=True))
    return placed


def _nearest(aims: Sequence[float], offsets: Sequence[float], weights: Sequence[float]) -> list[float]:
    """The places closest to the aims that keep the offsets' distances. Neighbours that collide move as one group."""
    groups: list[tuple[float, float, int]] = []
    for aim, offset, weight in zip(aims, offsets, weights, strict=True):
        shift, count = aim - offset, 1
        while groups and groups[-1][0] > shift:
            other_shift, other_weight, other_count = groups.pop()
            shift = (shift * weight + other_shift * other_weight) / (weight + other_weight)
            weight, count = weight + other_weight, count + other_count
        groups.append((shift, weight, count))
    shifts = [shift for shift, _, count in groups for _ in range(count)]
    return [shift + offset for shift, offset in zip(shifts, offsets, strict=True)]


def _mean(values: list[float]) -> float:
    return fsum(values) / len(values)
