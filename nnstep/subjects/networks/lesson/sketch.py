"""The network as a graph, and as a scene on which a step's values appear."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from nnstep.core.maths import Maths, Symbol
from nnstep.core.text import CLAUSE, Phrase, counted, join, say
from nnstep.page.figures import Edge, Graph, Mark, Node, Place, Scene
from nnstep.page.live import parts
from nnstep.subjects.networks.kinds import Elman, FunctionalLink, TimeDelay
from nnstep.subjects.networks.lesson.context import Context, Replay
from nnstep.subjects.networks.lesson.printer import equals
from nnstep.subjects.networks.training.trainer import Position
from nnstep.terms.term import Quantity

MOST_NODES, MOST_LABELS = 8, 30
PRODUCT_PARTS = ("rho", "phi", "psi")


def sketch(context: Context, position: Position | None = None) -> Graph:
    """The network with its weights at this position, by default the first."""
    kind, start = context.network.kind, position or context.run.first
    functions = isinstance(kind, FunctionalLink)
    sizes = [len(kind.columns), *kind.sizes]
    shown = list(map(_shown, sizes))
    ranks = [
        [_node(context, start, layer, row) for row in range(count)] + _more(sizes[layer] - count)
        for layer, count in enumerate(shown)
    ]
    links = [
        (layer.number, unit, column, *context.names.source(layer.number, column))
        for layer in context.layers
        for unit in range(shown[layer.number])
        for column in range(layer.width)
        if (unit, column) not in layer.gaps
    ]
    links = [link for link in links if link[4] < shown[link[3]]]
    edges = [
        Edge(
            (source + functions, row),
            (layer + functions, unit),
            context.show.parameter(start, "weight", layer, unit, column) if len(links) <= MOST_LABELS else "",
        )
        for layer, unit, column, source, row in links
    ]
    if isinstance(kind, Elman):
        copies = range(min(shown[kind.memory[1]], shown[0] - kind.inputs))
        edges += [Edge((kind.memory[1], row), (0, kind.inputs + row), dashed=True) for row in copies]
    if isinstance(kind, FunctionalLink):
        count = min(kind.inputs, MOST_NODES)
        ranks.insert(0, [Node(context.names.of("input", 0, row)) for row in range(count)] + _more(kind.inputs - count))
        depends = kind.depends[: shown[0]]
        edges += [Edge((0, i), (1, j)) for j, row in enumerate(depends) for i in range(count) if row[i]]
    name = say("One layer", "单层网络") if context.names.one_layer else kind.title
    title: list[Phrase] = [name, join((kind.inputs, *kind.sizes), "-")]
    if kind.extras:
        title.append(say("with {extras}", "另有 {extras}", extras=kind.extras))
    return Graph("network", join(title, CLAUSE), ranks, edges)


def network_scene(context: Context, replay: Replay, number: int, values: Sequence[Quantity]) -> Scene:
    """The network as a step begins. Each of the step's `values`, in turn, marks its unit or its weight."""
    graph = sketch(context, replay.before)
    functions = isinstance(context.network.kind, FunctionalLink)
    now: dict[Place, Any] = parts(graph)
    place = number - replay.before.step - 1

    def stated(value: Quantity) -> Phrase:
        return equals(value.symbol, context.show.shown([value]))

    def unit_at(layer: int, row: int) -> tuple[int, int] | None:
        slot = layer + functions, row
        return slot if slot in now and now[slot].tone != "muted" else None

    # What the first rank reads is known as the step begins, unless a row works it out.
    ranks = [list(rank) for rank in graph.ranks]
    columns = [("input", row) for row in range(context.network.kind.inputs)] if functions else None
    worked = {value.id for value in values}
    for row, (slot, index) in enumerate((columns or context.network.kind.columns)[: len(ranks[0])]):
        value = replay.tracer.cell(slot, 0, index, place)
        if value and value.id not in worked and ranks[0][row].tone != "muted":
            now[0, row] = ranks[0][row] = replace(ranks[0][row], label=stated(value))

    marks = {}
    for value in values:
        layer, row, *column = (index - 1 for index in (*value.at, 0, 0)[:3])
        layer += 1
        unit = unit_at(layer, row)
        changes: dict[Place, Any] = {}
        if layer == 0:
            unit = _read_at(context, value)
        if unit is None or unit not in now:
            continue
        about: list[Place] = [unit]
        if value.role == "weight" and column[0] in range(context.layers[layer - 1].width):
            source = unit_at(*context.names.source(layer, column[0]))
            if source is None or (edge := (source, unit)) not in now:
                continue
            about = [edge]
            if now[edge].label:
                changes = {edge: replace(now[edge], label=context.show.shown([value]))}
        elif value.role == "weight" and column[0] < 0:
            changes = {unit: replace(now[unit], detail=_detail(context, layer, row, context.show.shown([value])))}
        elif value.role == "signal":
            changes = {unit: replace(now[unit], backward=stated(value))}
            about += [edge for edge in now if isinstance(now[edge], Edge) and now[edge].start == unit]
        elif layer == 0:
            changes = {unit: replace(now[unit], label=stated(value))}
        elif value.role in ("net", "output"):
            changes = {unit: replace(now[unit], forward=stated(value))}
            if value.role == "net":
                about += [edge for edge in now if isinstance(now[edge], Edge) and now[edge].end == unit]
        elif value.role not in PRODUCT_PARTS:
            continue
        now |= changes
        marks[value.id] = Mark(about, changes=changes)
    return Scene(replace(graph, ranks=ranks), marks)


def _read_at(context: Context, value: Quantity) -> tuple[int, int] | None:
    """The node of a value that is worked out before the first layer."""
    kind, column = context.network.kind, (value.role, value.at[1] - 1)
    functions = isinstance(kind, FunctionalLink)
    if functions and value.role == "input":
        rank, row, size = 0, column[1], kind.inputs
    elif column in kind.columns:
        rank, row, size = int(functions), kind.columns.index(column), len(kind.columns)
    else:
        return None
    return (rank, row) if row < _shown(size) else None


def _shown(size: int) -> int:
    return size if size <= MOST_NODES else MOST_NODES // 2


def _more(count: int) -> list[Node]:
    return [Node("…", say("{n}", "另有 {n}", n=counted(count, "more", "more", "个")), tone="muted")] if count else []


def _node(context: Context, position: Position, layer: int, row: int) -> Node:
    names, kind = context.names, context.network.kind
    details: list[Phrase] = []
    if layer == 0:
        if isinstance(kind, TimeDelay):
            source, delay = divmod(row, kind.delays + 1)
            name = names.of("input", 0, source)
            details.append(Symbol(name.base, name.indices, argument=f"t−{delay}" if delay else "t"))
        elif kind.columns[row][0] == "input" and (columns := context.setup.dataset.columns):
            details.append(context.keys.display(columns[row]))
        return Node(names.read(0, row), details[0] if details else "")
    offset = context.show.parameter(position, "offset", layer, row) if context.layers[layer - 1].offset else None
    return Node(names.read(layer, row), _detail(context, layer, row, offset), "circle")


def _detail(context: Context, layer: int, row: int, offset: Maths | None) -> Phrase:
    """Π for a product unit, and any bias or threshold."""
    details: list[Phrase] = ["Π"] if context.layers[layer - 1].products[row] else []
    if offset is not None:
        details.append(equals(context.names.of("offset", layer, row), offset))
    return join(details, " ") if details else ""
