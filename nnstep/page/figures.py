"""Figures, described once and drawn by each writer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from nnstep.core.text import Phrase

Tone: TypeAlias = Literal["plain", "changed", "right", "wrong", "muted"]


@dataclass(frozen=True)
class Node:
    label: Phrase
    detail: Phrase = ""
    """A second line: a unit's bias, an itemset's count."""
    shape: Literal["circle", "box"] = "box"
    tone: Tone = "plain"


@dataclass(frozen=True)
class Edge:
    """An arrow between two nodes, each given as (rank, place in that rank). It may skip ranks or run back."""

    start: tuple[int, int]
    end: tuple[int, int]
    label: Phrase = ""
    dashed: bool = False


@dataclass(frozen=True)
class Graph:
    """Nodes in ranks: a network's layers, a hierarchy's levels, a lattice's sizes."""

    name: str
    """One word for file names: network, hierarchy, lattice."""
    title: Phrase
    ranks: Sequence[Sequence[Node]]
    edges: Sequence[Edge]
    direction: Literal["right", "down"] = "right"
    reveals: bool = False
    implied_edges: bool = False
    """Whether the labels alone show which nodes are joined, so that a crowded drawing may leave the edges out."""


@dataclass(frozen=True)
class Series:
    """Points, each series with a marker of its own, or a line. One with no label stays out of the legend."""

    label: Phrase
    points: Sequence[tuple[float, float]]
    style: Literal["line", "points"] = "line"
    tone: Tone = "plain"


@dataclass(frozen=True)
class Plot:
    name: str
    """One word for file names: loss, boundary."""
    title: Phrase
    x_label: Phrase
    y_label: Phrase
    series: Sequence[Series]
    bounds: tuple[float, float, float, float] | None = None
    """Left, right, bottom and top, where they must stay still from step to step."""
    log_y: bool = False
    reveals: bool = True


Figure: TypeAlias = Graph | Plot
