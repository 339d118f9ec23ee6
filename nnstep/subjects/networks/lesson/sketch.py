"""The network as a graph."""

from __future__ import annotations

from nnstep.core.maths import Numeral, Symbol
from nnstep.core.text import CLAUSE, Phrase, counted, join, say
from nnstep.page.figures import Edge, Graph, Node
from nnstep.subjects.networks.kinds import Elman, FunctionalLink, TimeDelay
from nnstep.subjects.networks.lesson.context import Context
from nnstep.subjects.networks.lesson.printer import equals

MOST_NODES, MOST_LABELS = 8, 30


def sketch(context: Context) -> Graph:
    kind, start = context.network.kind, context.run.first
    functions = isinstance(kind, FunctionalLink)
    sizes = [len(kind.columns), *kind.sizes]
    shown = [size if size <= MOST_NODES else MOST_NODES // 2 for size in sizes]
    ranks = [
        [_node(context, layer, row) for row in range(count)] + _more(sizes[layer] - count)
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


def _more(count: int) -> list[Node]:
    return [Node("…", say("{n}", "另有 {n}", n=counted(count, "more", "more", "个")), tone="muted")] if count else []


def _node(context: Context, layer: int, row: int) -> Node:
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
    own = context.layers[layer - 1]
    if own.products[row]:
        details.append("Π")
    if own.offset:
        value: Numeral = context.show.parameter(context.run.first, "offset", layer, row)
        details.append(equals(names.of("offset", layer, row), value))
    return Node(names.read(layer, row), join(details, " ") if details else "", "circle")
