"""Graphs drawn by matplotlib, where `layout` has placed them."""

from __future__ import annotations

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.patches import FancyBboxPatch

from nnstep.core.text import Language
from nnstep.page.figures import Graph, Node
from nnstep.writers.drawing.geometry import Box
from nnstep.writers.drawing.layout import SMALL_TEXT, Point, Route, node_texts, place
from nnstep.writers.fonts import fonts_for
from nnstep.writers.runs import unicode_text
from nnstep.writers.styles import LOOKS
from nnstep.writers.typeset.ruler import sans

EDGE = "#77828f"
TAG = {"boxstyle": "round,pad=0.1,rounding_size=0.4", "fc": "white", "ec": "#c5cdd8", "linewidth": 0.5}
"""The frame round an edge's label. Without it a minus would be taken for a part of the line."""


def draw_graph(axes: Axes, graph: Graph, language: Language) -> tuple[float, float]:
    """Draw the graph, and return its size in inches."""
    layout = place(graph, language)
    axes.set(xlim=(0, layout.width), ylim=(layout.height, 0), xticks=[], yticks=[])
    axes.set_axis_off()
    _edges(axes, layout.routes, language)
    for (rank, index), box in layout.boxes.items():
        _node(axes, graph.ranks[rank][index], box, language)
    return layout.width / 72, layout.height / 72


def _edges(axes: Axes, routes: Sequence[Route], language: Language) -> None:
    for dashed in (False, True):
        lines = [route.points for route in routes if route.edge.dashed == dashed]
        style = "dashed" if dashed else "solid"
        axes.add_collection(LineCollection(lines, colors=EDGE, linewidths=0.8, linestyles=style, zorder=1))
    axes.add_collection(PolyCollection([_arrowhead(r.points) for r in routes], color=EDGE, linewidths=0))
    for route in routes:
        if route.label:
            axes.text(
                *route.label,
                f" {unicode_text(route.edge.label, language)} ",
                size=SMALL_TEXT,
                color=LOOKS["plain"].ink,
                ha="center",
                va="center",
                rotation=route.angle,
                rotation_mode="anchor",
                bbox=TAG,
            )


def _arrowhead(points: Sequence[Point]) -> list[Point]:
    tip = complex(*points[-1])
    back = next(complex(*point) for point in reversed(points) if point != points[-1]) - tip
    corners = [tip + back / abs(back) * offset for offset in (0, 6 + 2.1j, 6 - 2.1j)]
    return [(corner.real, corner.imag) for corner in corners]


def _node(axes: Axes, node: Node, box: Box, language: Language) -> None:
    look = LOOKS[node.tone]
    outline = FancyBboxPatch(
        (box.x - box.width / 2, box.y - box.height / 2),
        box.width,
        box.height,
        f"round,pad=0,rounding_size={box.radius}",
    )
    if box.width == box.height == 2 * box.radius:
        outline.set_boxstyle("circle", pad=0)
    outline.set(facecolor=look.fill, edgecolor=look.ink, linestyle=look.line, linewidth=look.weight, zorder=2)
    axes.add_patch(outline)
    for phrase, size, drop in node_texts(node):
        text = unicode_text(phrase, language)
        text = fonts_for(text).printable(text)  # An escape is wider than the character that was measured.
        size = min(size, (box.width - 4) / max(sans(text), 1))
        axes.text(box.x, box.y + drop, text, size=size, color=look.ink, ha="center")
