"""Graphs in characters: the fullest drawing that fits, and else a list of the edges."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import floor
from typing import Literal, TypeAlias

from rich.cells import cell_len

from nnstep.page.figures import Edge, Graph
from nnstep.writers.ranks import Slot, align, is_lane, node_slots, path, runs_forward
from nnstep.writers.terminal.canvas import Canvas, Cell
from nnstep.writers.terminal.lines import Line, flow, length, paragraph
from nnstep.writers.terminal.pen import Pen

TALLEST_FRAMED = 20
MOST_NODES = 200
MOST_LINES = 40
"""More straight lines than this between two ranks are a blur."""
FEW_LINES = 20
"""Ranks that run to the right are joined by up to this many straight lines, and past that by a shared wire."""
FEW_CROSSING = 2
"""More implied edges than this would cross, and in a terminal none could be followed."""
WIDEST_GAP, NARROWEST_GAP, DOWN_GAP = 18, 5, 3
RETURN_MARGIN = 4

_Links: TypeAlias = dict[tuple[Slot, Slot], bool]
"""Links from one rank to the next, and whether each is dashed."""


@dataclass(frozen=True)
class _Look:
    """Which way a drawing runs, whether its nodes have frames, and where their second lines go."""

    down: bool
    framed: bool
    detail: Literal["below", "beside", "none"] = "below"


def draw_graph(graph: Graph, pen: Pen, width: int) -> list[Line]:
    heading = paragraph(pen.text(graph.title), width, "strong")
    if graph.implied_edges and len(graph.edges) > FEW_CROSSING:
        return heading + _ranked(graph, pen, width)
    looks = [_Look(False, True), _Look(False, False), _Look(False, False, "none")]
    if graph.direction == "down":
        looks = [_Look(True, True), _Look(True, False), _Look(False, False, "beside"), _Look(False, False)]
    for look in looks if 0 < sum(map(len, graph.ranks)) <= MOST_NODES else []:
        if lines := _Sketch(graph, pen, look).draw(width):
            return heading + lines + _back_edges(graph, pen, width)
    return heading + _listed(graph, pen, width)


class _Sketch:
    """One try at drawing a graph. `along` is the way that its edges run, and `across` is within a rank."""

    def __init__(self, graph: Graph, pen: Pen, look: _Look) -> None:
        self._graph, self._pen, self._look = graph, pen, look
        self._arrows = graph.direction == "right"
        self._rows_above = 1 if look.framed else 0
        self._canvas = Canvas(ascii=pen.ascii)
        self._ranks, self._gaps = _route(graph)
        self._texts = {slot: self._text(slot) for rank in self._ranks for slot in rank}
        self._middles = self._spread()
        self._back = [edge for edge in graph.edges if edge.end[0] < edge.start[0] and self._arrows]

    def _text(self, slot: Slot) -> list[str]:
        """A node's rows of text."""
        if is_lane(slot):
            return []
        node = self._graph.ranks[slot[0]][slot[1]]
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

    def _size(self, slot: Slot) -> int:
        """The room that a slot takes across its rank."""
        rows = self._texts[slot]
        if self._look.down:
            return max(map(cell_len, rows), default=1) + 2
        if self._look.framed:
            return 4 if rows else 2
        if self._arrows:
            return 2 if len(self._ranks[slot[0]]) > 4 or not rows else 4
        tree = len({edge.end for edge in self._graph.edges}) == len(self._graph.edges)
        return 1 if tree and self._look.detail == "beside" else 2

    def _spread(self) -> dict[Slot, int]:
        """The middle of each slot, across its rank. Lanes that run to the right are kept straight."""
        sizes = [list(map(self._size, rank)) for rank in self._ranks]
        offsets = [[end - (n + 1) // 2 for end, n in zip(accumulate(rank), rank, strict=True)] for rank in sizes]
        straight = self._arrows and any(map(is_lane, self._texts))
        middles = align(
            self._ranks,
            (link for links in self._gaps for link in links),
            offsets,
            defaults=dict.fromkeys(self._texts, 0),
            first=0 if straight else sizes.index(max(sizes, key=sum)),
            lane_weight=1000 if straight else 1,
            rounding=lambda place: floor(place + 0.5),
        )
        least = min(middle - self._size(slot) // 2 for slot, middle in middles.items())
        return {slot: int(middle - least) for slot, middle in middles.items()}

    def draw(self, width: int) -> list[Line]:
        """The drawing, or nothing if it does not fit."""
        down = self._look.down
        across = max(middle + (self._size(slot) + 1) // 2 for slot, middle in self._middles.items())
        depths = [
            max([len(rows) if down else max(map(cell_len, rows)) for rows in texts if rows], default=1)
            for texts in ([self._texts[slot] for slot in rank] for rank in self._ranks)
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
        self._draw_back_edges(spans, across)
        for slot in self._texts:
            self._place(slot, spans[slot[0]])
        return self._canvas.lines()

    def _wires(self, links: _Links) -> list[tuple[int, int]] | None:
        """Where each shared wire starts and ends. None if the links must be drawn one by one."""
        if self._arrows and not self._pen.ascii and len(links) <= FEW_LINES:
            return None
        ends: dict[Slot, set[Slot]] = defaultdict(set)
        for start, end in links:
            ends[start].add(end)
        # Slots that lead to the very same slots can share a wire, if it touches no other.
        places: dict[frozenset[Slot], list[int]] = defaultdict(list)
        for start, group in ends.items():
            places[frozenset(group)] += [self._middles[slot] for slot in (start, *group)]
        extents = sorted((min(group), max(group)) for group in places.values())
        clear = all(first[1] < second[0] for first, second in pairwise(extents))
        return extents if clear and not any(links.values()) else None

    def _at(self, along: int, across: int) -> Cell:
        return (across, along) if self._look.down else (along, across)

    def _join(
        self, links: _Links, wires: list[tuple[int, int]] | None, near: tuple[int, int], far: tuple[int, int]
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
                tip = last - 1 if self._arrows and not is_lane(end) else last
                canvas.line(at(leave, a), at(first, a))
                canvas.line(at(first, a), at(tip, b), dashed=dashed)
                canvas.line(at(tip, b), at(arrive, b))
        for end in {end for _, end in links if self._arrows and not is_lane(end)}:
            canvas.write(*at(self._extent(end, far)[0] - 1, middles[end]), "►", "muted")

    def _extent(self, slot: Slot, span: tuple[int, int]) -> tuple[int, int]:
        """The first and last cells that a slot covers on the line of its edges. A lane covers none."""
        rows = self._texts[slot]
        if not rows:
            return span[0] + 1, span[0] - 1
        if self._look.down:
            return span[0], span[0] + len(rows) - 1
        size = cell_len(rows[0])
        if not self._arrows:
            return span[0] - 1, span[0] + size
        first = (span[0] + span[1] + 1 - size) // 2
        return first, first + size - 1

    def _place(self, slot: Slot, span: tuple[int, int]) -> None:
        middle = self._middles[slot]
        for row, text in enumerate(self._texts[slot]):
            size, tone = cell_len(text), self._graph.ranks[slot[0]][slot[1]].tone
            if self._look.down:
                self._canvas.write(middle - size // 2, span[0] + row, text, tone)
            else:
                x = (span[0] + span[1] + 1 - size) // 2 if self._arrows else span[0]
                self._canvas.write(x, middle + row - self._rows_above, text, tone)

    def _draw_back_edges(self, spans: list[tuple[int, int]], bottom: int) -> None:
        """Edges that run back share a dashed wire, from under their rank round to the nodes they feed."""
        for edge in self._back:
            source, target = self._ranks[edge.start[0]][-1], edge.end
            x, y = sum(spans[source[0]]) // 2, self._middles[source] + len(self._texts[source])
            side, row = spans[target[0]][0] - 3, self._middles[target]
            tip = self._extent(target, spans[target[0]])[0] - 1
            corners = [(x, y - self._rows_above), (x, bottom + 1), (side, bottom + 1), (side, row), (tip, row)]
            for start, end in pairwise(corners):
                self._canvas.wire(start, end, dashed=True)
            self._canvas.write(tip, row, "►", "muted")


def _route(graph: Graph) -> tuple[list[list[Slot]], list[_Links]]:
    """Each rank's slots in order, and the links that leave each rank but the last. A node's edges share a lane."""
    ranks = node_slots(graph)
    lane_of = {node: lane for lane, node in enumerate(node for rank in ranks for node in rank)}
    gaps: list[_Links] = [{} for _ in ranks[1:]]
    sources: dict[Slot, Slot] = {}
    for edge in filter(runs_forward, graph.edges):
        for start, end in pairwise(path(edge, lane_of[edge.start])):
            gaps[start[0]][start, end] = edge.dashed and gaps[start[0]].get((start, end), True)
            if is_lane(end) and end not in sources:
                sources[end] = edge.start
                ranks[end[0]].append(end)

    def order(slot: Slot) -> tuple[bool, Slot]:
        """Lanes come before the nodes; but going down, one from the right half of its rank comes after them."""
        rank, place = sources.get(slot, slot)
        return is_lane(slot) and graph.direction == "down" and 2 * place >= len(graph.ranks[rank]), (rank, place)

    return [sorted(rank, key=order) for rank in ranks], gaps


def _framed(texts: list[str], rounded: bool) -> list[str]:
    inner = max(map(cell_len, texts)) + 2
    corners = "╭╮╰╯" if rounded else "┌┐└┘"
    slacks = [inner - cell_len(text) for text in texts]
    body = [f"│{' ' * (n // 2)}{text}{' ' * (n - n // 2)}│" for text, n in zip(texts, slacks, strict=True)]
    return [("─" * inner).join(corners[:2]), *body, ("─" * inner).join(corners[2:])]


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
