"""Networks, hierarchies and lattices: the fullest drawing that fits, and else a list of the edges."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from nnstep.page.figures import Edge, Graph
from nnstep.writers.terminal.canvas import Canvas, Cell
from nnstep.writers.terminal.lines import Line, flow, paragraph
from nnstep.writers.terminal.pen import Pen
from nnstep.writers.terminal.ranks import Links, Stop, buses, route, spread
from nnstep.writers.terminal.width import cell_len

TALLEST_FRAMED = 20
MOST_NODES = 200
MOST_LINES = 40
"""More straight lines than this between two ranks are a blur."""
FEW_LINES = 20
"""A network's layers are joined by up to this many straight lines, and past that by a shared wire."""
FEW_CROSSING = 2
"""A lattice's edges cross from three items up, and in a terminal none could be followed."""
WIDEST_GAP, NARROWEST_GAP, DOWN_GAP = 18, 5, 3
RETURN_MARGIN = 4


@dataclass(frozen=True)
class _Look:
    down: bool
    framed: bool
    detail: Literal["below", "beside", "none"] = "below"


def draw_graph(graph: Graph, pen: Pen, width: int) -> list[Line]:
    title = pen.text(graph.title)
    heading = paragraph(title, width, "strong") if title else []
    if graph.name == "lattice" and len(graph.edges) > FEW_CROSSING:
        return heading + _ranked(graph, pen, width)
    looks = [_Look(False, True), _Look(False, False), _Look(False, False, "none")]
    if graph.direction == "down":
        looks = [_Look(True, True), _Look(True, False), _Look(False, False, "beside"), _Look(False, False)]
    for look in looks if 0 < sum(map(len, graph.ranks)) <= MOST_NODES else []:
        if lines := _Sketch(graph, pen, look).draw(width):
            return heading + lines + _returns(graph, pen, width)
    return heading + _listed(graph, pen, width)


class _Sketch:
    """One try at drawing a graph. `along` is the way that its edges run, and `across` is within a rank."""

    def __init__(self, graph: Graph, pen: Pen, look: _Look) -> None:
        self._graph, self._pen, self._look = graph, pen, look
        self._network = graph.direction == "right"
        self._canvas = Canvas(ascii=pen.ascii)
        self._stops, self._gaps = route(graph)
        self._faces = {stop: self._face(stop) for rank in self._stops for stop in rank}
        lanes = any(stop.is_lane for stop in self._faces)
        self._middles = spread(self._stops, self._gaps, self._size, from_first=lanes and self._network)
        self._back = [edge for edge in graph.edges if edge.end[0] < edge.start[0] and self._network]

    def _face(self, stop: Stop) -> list[str]:
        """A node's rows of text."""
        if stop.is_lane:
            return []
        node = self._graph.ranks[stop.rank][stop.node[1]]
        label, detail = self._pen.text(node.label), self._pen.text(node.detail)
        if self._look.framed and self._look.down:
            return _framed([label, detail] if detail else [label], node.shape == "circle")
        if self._look.framed:
            rows = _framed([label], node.shape == "circle")
        else:
            rows = [f"({label})" if node.shape == "circle" else label]
        if self._look.detail == "beside":
            return [f"{rows[0]}  {detail}".rstrip()]
        return [*rows, detail] if detail and self._look.detail == "below" else rows

    def _size(self, stop: Stop) -> int:
        """The room that a stop takes across its rank."""
        face = self._faces[stop]
        if self._look.down:
            return max(map(cell_len, face), default=1) + 2
        if self._look.framed:
            return 4 if face else 2
        if self._network:
            return 2 if len(self._stops[stop.rank]) > 4 or not face else 4
        tree = len({edge.end for edge in self._graph.edges}) == len(self._graph.edges)
        return 1 if tree and self._look.detail == "beside" else 2

    def draw(self, width: int) -> list[Line]:
        """The drawing, or nothing if it does not fit."""
        down = self._look.down
        across = max(middle + (self._size(stop) + 1) // 2 for stop, middle in self._middles.items())
        depths = [
            max([len(face) if down else max(map(cell_len, face)) for face in faces if face], default=1)
            for faces in ([self._faces[stop] for stop in rank] for rank in self._stops)
        ]
        start = RETURN_MARGIN if self._back else 1
        gap = min(WIDEST_GAP, (width - start - sum(depths)) // max(1, len(self._gaps)))
        wires = [self._wires(links) for links in self._gaps]
        blurred = any(w is None and len(links) > MOST_LINES for w, links in zip(wires, self._gaps, strict=True))
        tall = self._look.framed and across > TALLEST_FRAMED
        if blurred or (across > width if down else tall or gap < NARROWEST_GAP):
            return []
        spans = []
        for depth, wire in zip(depths, [*wires, None], strict=True):
            spans.append((start, start + depth - 1))
            straight = DOWN_GAP + 1 if down else gap
            start += depth + (straight if wire is None else DOWN_GAP if down else min(gap, 9))
        for rank, links in enumerate(self._gaps):
            self._join(links, wires[rank], spans[rank], spans[rank + 1])
        self._turn_back(spans, across)
        for stop in self._faces:
            self._place(stop, spans[stop.rank])
        return self._canvas.lines()

    def _wires(self, links: Links) -> list[tuple[int, int]] | None:
        straight = self._network and not self._pen.ascii and len(links) <= FEW_LINES
        return None if straight else buses(links, self._middles)

    def _at(self, along: int, across: int) -> Cell:
        return (across, along) if self._look.down else (along, across)

    def _join(
        self, links: Links, wires: list[tuple[int, int]] | None, near: tuple[int, int], far: tuple[int, int]
    ) -> None:
        canvas, at, middles = self._canvas, self._at, self._middles
        first, last = near[1] + 1, far[0] - 1
        trunk = (first + last) // 2
        for low, high in wires or []:
            canvas.wire(at(trunk, low), at(trunk, high))
        for (start, end), dashed in links.items():
            leave = self._extent(start, near)[1] + 1
            arrive = self._extent(end, far)[0] - 1
            a, b = middles[start], middles[end]
            if wires is not None:
                canvas.wire(at(leave, a), at(trunk, a))
                canvas.wire(at(trunk, b), at(arrive, b))
            else:
                tip = last - (self._network and not end.is_lane)
                canvas.line(at(leave, a), at(first, a))
                canvas.line(at(first, a), at(tip, b), dashed=dashed)
                canvas.line(at(tip, b), at(arrive, b))
        for end in {end for _, end in links if self._network and not end.is_lane}:
            canvas.write(*at(self._extent(end, far)[0] - 1, middles[end]), "►", "muted")

    def _extent(self, stop: Stop, span: tuple[int, int]) -> tuple[int, int]:
        """The first and last cells that a stop covers on the line of its edges. A lane covers none."""
        face = self._faces[stop]
        if not face:
            return span[0] + 1, span[0] - 1
        if self._look.down:
            return span[0], span[0] + len(face) - 1
        size = cell_len(face[0])
        if not self._network:
            return span[0] - 1, span[0] + size
        first = (span[0] + span[1] + 1 - size) // 2
        return first, first + size - 1

    def _place(self, stop: Stop, span: tuple[int, int]) -> None:
        tone = self._graph.ranks[stop.node[0]][stop.node[1]].tone
        middle = self._middles[stop]
        for row, text in enumerate(self._faces[stop]):
            size = cell_len(text)
            if self._look.down:
                self._canvas.write(middle - size // 2, span[0] + row, text, tone)
            else:
                x = (span[0] + span[1] + 1 - size) // 2 if self._network else span[0]
                self._canvas.write(x, middle + row - self._look.framed, text, tone)

    def _turn_back(self, spans: list[tuple[int, int]], floor: int) -> None:
        """Edges that run back share a dashed wire, from under their rank round to the nodes they feed."""
        for edge in self._back:
            source, target = self._stops[edge.start[0]][-1], Stop(edge.end[0], edge.end)
            x, y = sum(spans[source.rank]) // 2, self._middles[source] + len(self._faces[source])
            side, row = spans[target.rank][0] - 3, self._middles[target]
            tip = self._extent(target, spans[target.rank])[0] - 1
            corners = [(x, y - self._look.framed), (x, floor + 1), (side, floor + 1), (side, row), (tip, row)]
            for start, end in pairwise(corners):
                self._canvas.wire(start, end, dashed=True)
            self._canvas.write(tip, row, "►", "muted")


def _framed(texts: list[str], rounded: bool) -> list[str]:
    inner = max(map(cell_len, texts)) + 2
    corners = "╭╮╰╯" if rounded else "┌┐└┘"
    slacks = [inner - cell_len(text) for text in texts]
    body = [f"│{' ' * (n // 2)}{text}{' ' * (n - n // 2)}│" for text, n in zip(texts, slacks, strict=True)]
    return [("─" * inner).join(corners[:2]), *body, ("─" * inner).join(corners[2:])]


def _label(graph: Graph, node: tuple[int, int], pen: Pen) -> str:
    return pen.text(graph.ranks[node[0]][node[1]].label)


def _returns(graph: Graph, pen: Pen, width: int) -> list[Line]:
    """Which node feeds which, for the edges that do not run forward."""
    pairs: list[Line] = [
        [("plain", f"{_label(graph, edge.start, pen)} {pen.text('→')} {_label(graph, edge.end, pen)}")]
        for edge in graph.edges
        if edge.end[0] <= edge.start[0]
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
    sizes = [sum(cell_len(text) for _, text in line) for line in lines]
    return [
        line and [("plain", " " * ((max(sizes) - size) // 2)), *line] for line, size in zip(lines, sizes, strict=True)
    ]


def _listed(graph: Graph, pen: Pen, width: int) -> list[Line]:
    leaving: dict[tuple[int, int], list[Edge]] = defaultdict(list)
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
