"""Figures, described once and drawn by each writer; and scenes, which say what each row of a step marks on one."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import field
from typing import Literal, TypeAlias

from nnstep.core.quick import unchanging
from nnstep.core.text import Phrase

Tone: TypeAlias = Literal["plain", "changed", "right", "wrong", "muted"]
BREAK = (float("nan"), float("nan"))


@unchanging
class Node:
    label: Phrase
    detail: Phrase = ""
    """A second line: a unit's bias, an itemset's count."""
    shape: Literal["circle", "box"] = "box"
    tone: Tone = "plain"
    forward: Phrase = ""
    """In a scene, the value that goes forward from the node. It is written above it."""
    backward: Phrase = ""
    """In a scene, the value that comes back to the node. It is written below it."""


@unchanging
class Edge:
    """An arrow between two nodes, each given as (rank, place in that rank). It may skip ranks or run back."""

    start: tuple[int, int]
    end: tuple[int, int]
    label: Phrase = ""
    dashed: bool = False


@unchanging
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


@unchanging
class Series:
    """Points, each series with a marker of its own, or a line. One with no label stays out of the legend.

    An area is shaded within its points, and may be in pieces, with `BREAK` between them. Areas of the plain tone take
    their colours in turn, as points do. A scene may also have a line in pieces, and an arrow between two points.
    """

    label: Phrase
    points: Sequence[tuple[float, float]]
    style: Literal["line", "points", "arrow", "area"] = "line"
    tone: Tone = "plain"


@unchanging
class Plot:
    name: str
    """One word for file names: loss, boundary."""
    title: Phrase
    x_label: Phrase
    y_label: Phrase
    series: Sequence[Series]
    bounds: tuple[float, float, float, float] | None = None
    """Left, right, bottom and top, where they must stay still from step to step. A square is drawn as one."""
    log_y: bool = False
    reveals: bool = True


@unchanging
class Tiles:
    """Rows of short texts, for a scene: a matrix, or baskets and their items. In print, use a table."""

    name: str
    title: Phrase
    rows: Sequence[Sequence[Phrase]]
    labels: Sequence[Phrase] = ()
    """What stands before each row, if anything does."""
    aligned: bool = True
    """Whether the cells stand in columns. If not, each row is a list, as long as it needs to be."""


Figure: TypeAlias = Graph | Plot
"""What may be printed among a section's blocks."""
Place: TypeAlias = int | tuple[int, int] | tuple[tuple[int, int], tuple[int, int]]
"""Where a part is, counting from 0. A graph has nodes at (rank, place) and edges at (start, end). A plot's series
go by number. Tiles have cells at (row, column), and whole rows, which go by number."""
Part: TypeAlias = Node | Edge | Series | Phrase
"""What is at a place. For tiles it is the text of a cell, or the label of a row."""


@unchanging
class Mark:
    """What one row of working does to a scene. Only `about` is seen while its answer is held back."""

    about: Collection[Place] = ()
    """Lit for as long as this is the current row: the unit that is being worked out."""
    finds: Collection[Place] = ()
    """Lit with the answer, until the next row: the baskets that hold a candidate."""
    changes: Mapping[Place, Part | None] = field(default_factory=dict)
    """What is at these places from the answer on: a unit with its output. None takes a part away."""
    caption: Phrase | None = None
    """The scene's caption from the answer on."""


@unchanging
class Scene:
    """A figure that stands beside a step, as it is when the step begins, and what each row marks on it."""

    figure: Figure | Tiles
    marks: Mapping[str, Mark] = field(default_factory=dict)
    """By the id of a value that the row works out; or, for a row with no values, by what it is `about`."""
    absent: Collection[Place] = ()
    """Parts that have their room in the figure, but are not seen until a row changes them."""
    lit: Collection[Place] = ()
    """Lit throughout the step: its sample."""
    caption: Phrase = ""
    """What the drawing cannot show, in words."""
    is_built_up: bool = False
    """Whether slides give one to each row of the table that marks it. The blocks after that table, which show it
    finished on paper, are then left out."""
