"""Graphs in characters: the fullest drawing that fits, and else a list of the edges."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from nnstep.page.figures import Edge, Graph
from nnstep.page.live import View
from nnstep.writers.ranks import Slot, runs_forward
from nnstep.writers.terminal.lines import Line, flow, length, paragraph
from nnstep.writers.terminal.pen import Pen
from nnstep.writers.terminal.sketch import Look, Sketch

MOST_NODES = 200
FEW_CROSSING = 2
"""More implied edges than this would cross, and in a terminal none could be followed."""
_LOOKS = {
    "right": [Look(False, True), Look(False, False), Look(False, False, "none")],
    "down": [Look(True, True), Look(True, False), Look(False, False, "beside"), Look(False, False)],
}
"""For each direction, the fullest first."""


def _looks(graph: Graph) -> list[Look]:
    return _LOOKS[graph.direction] if 0 < sum(map(len, graph.ranks)) <= MOST_NODES else []


def draw_graph(graph: Graph, pen: Pen, width: int) -> list[Line]:
    heading = paragraph(pen.text(graph.title), width, "strong")
    if graph.implied_edges and len(graph.edges) > FEW_CROSSING:
        return heading + _ranked(graph, pen, width)
    for look in _looks(graph):
        if lines := Sketch(graph, pen, look).draw(width):
            return heading + lines + _back_edges(graph, pen, width)
    return heading + _listed(graph, pen, width)


def draw_marked_graph(view: View, room: Graph, pen: Pen, width: int, height: int) -> list[Line]:
    """A view of a scene, laid out as `room` would be; or nothing, if no drawing fits."""
    looks = (replace(look, tight=tight) for look in _looks(room) for tight in (False, True))
    drawings = (Sketch(room, pen, look, view).draw(width) for look in looks)
    return next((lines for lines in drawings if 0 < len(lines) <= height), [])


def _label(graph: Graph, node: Slot, pen: Pen) -> str:
    return pen.text(graph.ranks[node[0]][node[1]].label)


def _back_edges(graph: Graph, pen: Pen, width: int) -> list[Line]:
    """Which node feeds which, for the edges that do not run forward."""
    pairs: list[Line] = [
        [("plain", f"{_label(graph, edge.start, pen)} {pen.text('→')} {_label(graph, edge.end, pen)}")]
        for edge in graph.edges
        if not runs_forward(edge)
    ]
    return flow([[("muted", "...>" if pen.ascii else "╌╌╌►")], *pairs], width, gap=3) if pairs else []


def _ranked(graph: Graph, pen: Pen, width: int) -> list[Line]:
    """The ranks one under another, centred, with no edges."""
    lines: list[Line] = []
    for rank in graph.ranks:
        boxes: list[Line] = []
        for node in rank:
            label, detail = pen.text(node.label), pen.text(node.detail)
            boxes.append([(node.tone, f"[{label} {detail}]" if detail else f"[{label}]")])
        lines += [[], *flow(boxes, width, gap=2)]
    sizes = [length(line) for line in lines]
    return [
        line and [("plain", " " * ((max(sizes) - size) // 2)), *line] for line, size in zip(lines, sizes, strict=True)
    ]


def _listed(graph: Graph, pen: Pen, width: int) -> list[Line]:
    """A line for each node, with the nodes that it leads to."""
    leaving: dict[Slot, list[Edge]] = defaultdict(list)
    for edge in graph.edges:
        leaving[edge.start].append(edge)
    reached = {edge.end for edge in graph.edges}
    lines = []
    for r, rank in enumerate(graph.ranks):
        for i, node in enumerate(rank):
            ends, detail = ", ".join(_label(graph, e.end, pen) for e in leaving[r, i]), pen.text(node.detail)
            if ends or detail or (r, i) not in reached:
                texts = [_label(graph, (r, i), pen), detail and f"({detail})", ends and f"{pen.text('→')} {ends}"]
                styles = (node.tone, node.tone, "plain")
                lines += flow([[run] for run in zip(styles, texts, strict=True) if run[1]], width)
    return lines
