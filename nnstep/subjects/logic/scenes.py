"""The pictures: the truth table, the plane of two inputs, and the network. Each follows the row in hand."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import compress

from nnstep.core.maths import Symbol, chain
from nnstep.core.text import Phrase, say
from nnstep.page.figures import Edge, Graph, Mark, Node, Part, Place, Plot, Scene, Series, Tiles
from nnstep.page.plane import Bounds, Line
from nnstep.subjects.logic import notation as n
from nnstep.subjects.logic.steps import Steps
from nnstep.subjects.logic.units import Network, TruthTable, Unit


def _unit_name(network: Network, place: int) -> Symbol:
    return Symbol("h", (str(place + 1),)) if place < len(network.hidden) else Symbol("y")


def drawing(network: Network, names: Sequence[Phrase]) -> Graph:
    """A weight of 0 has no edge."""
    layers = [*filter(None, [network.hidden]), [network.output]]
    ranks, edges, place = [[Node(name, shape="circle") for name in names]], list[Edge](), 0
    for rank, units in enumerate(layers):
        ranks.append([])
        for j, unit in enumerate(units):
            ranks[-1].append(Node(_unit_name(network, place), chain(n.THETA, "=", n.numeral(unit.threshold)), "circle"))
            edges += [Edge((rank, i), (rank + 1, j), n.numeral(w)) for i, w in enumerate(unit.weights) if w]
            place += 1
    return Graph("network", say("The network", "网络结构"), ranks, edges, reveals=True)


def _boundary(table: TruthTable, unit: Unit, name: Symbol, bounds: Bounds) -> Series:
    """Midway between the nets on either side of the threshold, so that no row lies on the line itself."""
    below, above = replace(table, on=tuple(table.fires(unit, x) for x in table.x)).limits(unit.weights)
    level = unit.threshold if below is None or above is None else Fraction(below + above) / 2
    line = Line(float(unit.weights[0]), float(unit.weights[1]), -float(level))
    return Series(chain(Symbol("net", name.indices), "=", n.numeral(level)), line.ends(bounds))


def plane(table: TruthTable, network: Network | None, names: Sequence[Phrase]) -> Plot:
    """The rows as points, after a line for each unit of the first layer."""
    margin = (1 - table.low_in) / 2
    bounds, series = (table.low_in - margin, 1 + margin) * 2, []
    if network:
        units = enumerate(network.hidden or [network.output])
        series += [_boundary(table, unit, _unit_name(network, place), bounds) for place, unit in units]
    for fire in (False, True):
        points = [(float(table.x[row][0]), float(table.x[row][1])) for row in table.rows_that(fire)]
        series.append(Series(chain(n.D, "=", n.numeral(table.state(fire))), points, "points"))
    title = say("The rows in the plane", "输入平面上的各行")
    return Plot("boundary", title, names[0], names[1], [each for each in series if each.points], bounds)


class Scenes:
    def __init__(self, steps: Steps, names: Sequence[Phrase]) -> None:
        self.steps, self.table, self.names = steps, steps.table, names

    def of(self, step: int) -> list[Scene]:
        steps, table = self.steps, self.table
        if step == 2:
            return [*self._plane(steps.used, None), self._truth_table(steps.used)]
        if step == 1:
            rows = {n.row_id(row): [row] for row in table.rows}
            return [*self._plane(rows, None), self._unknown_unit(rows, map(n.weight, range(table.inputs)))]
        rows = {value.id: [row] for unit in steps.outputs for row, pair in enumerate(unit) for value in pair}
        if step == 3 and not steps.cuts:
            return [self._unknown_unit(rows, map(n.numeral, steps.network.output.weights))]
        return [self._network(step), *self._plane(rows, steps.network)]

    def _unknown_unit(self, used: Mapping[str, Sequence[int]], weights: Iterable[Phrase]) -> Scene:
        """A single unit whose threshold is still to be found. A row lights the weights that are in its net."""
        inputs, unit = [Node(name, shape="circle") for name in self.names], Node(Symbol("y"), n.THETA, "circle")
        edges, marks = [Edge((0, i), (1, 0), w) for i, w in enumerate(weights)], {}
        for about, (row,) in used.items():
            x = self.table.x[row]
            changes: dict[Place, Part | None] = {
                (0, i): replace(node, forward=n.numeral(x[i])) for i, node in enumerate(inputs)
            }
            marks[about] = Mark(finds=[(e.start, e.end) for e in compress(edges, x)], changes=changes)
        return Scene(Graph("network", say("A single unit", "单个神经元"), [inputs, [unit]], edges), marks)

    def _truth_table(self, used: Mapping[str, Sequence[int]]) -> Scene:
        table = self.table
        rows: list[Sequence[Phrase]] = [[*self.names, n.D]]
        rows += [[n.numeral(value) for value in (*table.x[row], table.d(row))] for row in table.rows]
        tiles = Tiles("table", say("The truth table", "真值表"), rows, ["", *(row + 1 for row in table.rows)])
        return Scene(tiles, {about: Mark([row + 1 for row in rows]) for about, rows in used.items()})

    def _plane(self, used: Mapping[str, Sequence[int]], network: Network | None) -> Iterable[Scene]:
        """Over each row's point lies another, which is there to be lit."""
        if self.table.inputs != 2:
            return []
        plot = plane(self.table, network, self.names)
        points = [Series("", [(float(a), float(b))], "points") for a, b in self.table.x]
        marks = {about: Mark([len(plot.series) + row for row in rows]) for about, rows in used.items()}
        return [Scene(replace(plot, series=[*plot.series, *points]), marks)]

    def _network(self, step: int) -> Scene:
        """A row's inputs go forward as far as the unit that is being worked out."""
        steps, marks = self.steps, dict[str, Mark]()
        graph = drawing(steps.network, self.names)
        if step == 3:
            graph = replace(graph, ranks=graph.ranks[:2], edges=[edge for edge in graph.edges if edge.end[0] == 1])
        places = [(rank, j) for rank, nodes in enumerate(graph.ranks) for j in range(len(nodes))]
        for unit, place in enumerate(places[self.table.inputs :], self.table.inputs):
            for row in self.table.rows:
                outputs = [each[row][1] for each in steps.outputs]
                values = [*self.table.x[row], *(int(output.value) for output in outputs)]
                changes: dict[Place, Part | None] = {
                    (rank, j): replace(graph.ranks[rank][j], forward=n.numeral(values[k]) if k <= unit else "")
                    for k, (rank, j) in enumerate(places)
                }
                edges = [(edge.start, edge.end) for edge in graph.edges if edge.end == place]
                marks[outputs[unit - self.table.inputs].id] = Mark([place, *edges], changes=changes)
        return Scene(graph, marks)
