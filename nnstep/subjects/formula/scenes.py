"""The computational graph, with values going forward and derivatives coming back; and the path of a descent."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from nnstep.core.maths import Numeral
from nnstep.core.numbers import Number, shown
from nnstep.core.text import plain
from nnstep.page.board import as_numerals
from nnstep.page.figures import Figure
from nnstep.page.live import Live
from nnstep.page.plane import Point, frame
from nnstep.page.working import working_table
from nnstep.subjects.formula.arrays import Value
from nnstep.subjects.formula.engine import Step
from nnstep.subjects.formula.plan import Plan
from nnstep.subjects.formula.wording import as_maths
from nnstep.terms.term import evaluate
from nnstep.toolkit import Edge, Graph, Mark, Node, Phrase, Place, Plot, Quantity, Scene, Series, say

MOST_NODES, MOST_CELLS, LONGEST_DETAIL, CURVE_POINTS = 40, 3, 16, 80
Slot = tuple[int, int]


def beside(plan: Plan) -> Iterator[Callable[[Step, Sequence[Step]], Scene]]:
    """What makes each scene of a step, from it and all the steps."""
    if _moving_cells(plan) == 2 or _has_curve(plan):
        yield _travel
    if plan.forward and len(plan.names) <= MOST_NODES:
        yield _graph


def printed(plan: Plan, steps: Sequence[Step]) -> Iterator[Figure]:
    """The figures of the result."""
    if _moving_cells(plan) == 2 or _has_curve(plan):
        yield _plot(steps, len(steps))
    if plan.keys.learn and steps[1:] and not _has_curve(plan):
        last = plan.names[plan.last].symbol
        points = [(n, float(step.values[plan.last].cells[0].value)) for n, step in enumerate(steps, 1)]
        title = say("{f} at each step", "各步的 {f}", f=last)
        yield Plot("loss", title, say("step", "步数"), last, [Series("", points)])
    elif plan.keys.differentiated and not steps[1:] and plan.forward[1:] and len(plan.names) <= MOST_NODES:
        live = Live(_graph(steps[0], steps), [working_table(steps[0].board.values, steps[0].board.digits)])
        finished = live.at(live.last).figure
        assert isinstance(finished, Graph)
        yield replace(finished, reveals=True)


def _slots(plan: Plan) -> dict[str, Slot]:
    """A line stands after all that it reads, and a given value just before the first line that reads it."""
    ranks: dict[str, int] = {}
    for line in plan.forward:
        ranks[line.name] = 1 + max((ranks.get(name, 0) for name in plan.reads(line)), default=-1)
    lines, order = set(ranks), list[str]()
    for line in plan.forward:
        order += [*plan.reads(line), line.name]
        for name in (name for name in plan.reads(line) if name not in lines):
            ranks[name] = min(ranks.get(name, ranks[line.name]), ranks[line.name] - 1)
    order = list(dict.fromkeys(order))
    return {name: (ranks[name], sum(ranks[each] == ranks[name] for each in order[:n])) for n, name in enumerate(order)}


def _written(value: Value, digits: int) -> Phrase:
    """A number or a short vector as it is, and anything larger by its size."""
    if len(value.cells) > MOST_CELLS:
        return f"[{'×'.join(map(str, value.shape))}]"
    return as_numerals([[cell] for cell in value.cells], min(len(value.cells) - 1, 1), digits)


def _graph(step: Step, steps: Sequence[Step]) -> Scene:
    plan, digits, slots = step.plan, step.board.digits, _slots(step.plan)
    formulas = {line.name: as_maths(plan, line.expression) for line in plan.forward}
    details = {name: maths for name, maths in formulas.items() if len(plain(maths)) <= LONGEST_DETAIL}
    nodes = {name: Node(plan.names[name].symbol, details.get(name, "")) for name in slots}
    for name in nodes.keys() - formulas.keys():
        nodes[name] = replace(nodes[name], shape="circle", forward=_written(step.values[name], digits))
    ranks = [[nodes[name] for name in slots if slots[name][0] == rank] for rank in range(1 + max(slots.values())[0])]
    edges = [Edge(slots[name], slots[line.name]) for line in plan.forward for name in plan.reads(line)]
    marks: dict[str, Mark] = {}

    def mark(cells: Sequence[Quantity], about: list[Place], changes: dict[Place, Node | Edge]) -> None:
        marks.update({cell.id: Mark(about, changes=changes if cell is cells[-1] else {}) for cell in cells})

    for name in formulas:
        nodes[name] = replace(nodes[name], forward=_written(step.values[name], digits))
        into = [(edge.start, edge.end) for edge in edges if edge.end == slots[name]]
        mark(step.values[name].cells, [slots[name], *into], {slots[name]: nodes[name]})
    owners = {cell: slots[name] for name in slots for cell in step.values[name].cells}
    for name, gradient in ((name, each) for name, each in step.gradients.items() if name in slots):
        paths = [path for cell in step.values[name].cells for path in step.paths[cell]]
        changes: dict[Place, Node | Edge] = {slots[name]: replace(nodes[name], backward=_written(gradient, digits))}
        for path in (path for path in paths if not path.source.at and not path.reader.at):
            ends = slots[name], owners[path.reader]
            edge = Edge(*ends, Numeral(shown((path.local or path.slope).value, digits)))
            if path.local:
                mark([path.local], [ends], {ends: edge})
            else:
                changes[ends] = edge
        mark(gradient.cells, [slots[name], *{(slots[name], owners[path.reader]) for path in paths}], changes)
    return Scene(Graph("graph", say("The computational graph", "计算图"), ranks, edges), marks)


def _moving_cells(plan: Plan) -> int:
    return sum(len(plan.names[name].cells) for name in plan.keys.changing)


def _has_curve(plan: Plan) -> bool:
    """Whether the last value is one function of one number that descends."""
    return bool(plan.keys.learn) and _moving_cells(plan) == 1 and not plan.keys.each


def _moving(step: Step, values: dict[str, Value]) -> list[Quantity]:
    return [cell for name in step.plan.keys.changing for cell in values[name].cells]


def _height(first: Step, x: float) -> float:
    """The last value, where the number that descends is x; NaN where it has none."""
    [moving] = _moving(first, first.values)

    @cache
    def value_of(quantity: Quantity) -> Number:
        return (
            x
            if quantity is moving
            else evaluate(quantity.definition, value_of)
            if quantity.definition
            else quantity.value
        )

    try:
        return float([value_of(cell) for line in first.plan.forward for cell in first.values[line.name].cells][-1])
    except (ArithmeticError, ValueError):
        return float("nan")


def _plot(steps: Sequence[Step], taken: int) -> Plot:
    """The way so far, in a frame that holds all of it. The last series is the latest step."""
    first, plan = steps[0], steps[0].plan
    start = _moving(first, first.values)
    places = [[float(cell.value) for cell in cells] for cells in (start, *(_moving(s, s.new) for s in steps))]
    labels: list[Phrase] = [*(cell.symbol for cell in start), plan.names[plan.last].symbol if plan.last else ""]
    series: list[Series] = []
    if len(start) == 1:
        low, high = min(places)[0], max(places)[0]
        margin = (high - low) / 3 or 1
        curve = [(x, _height(first, x)) for x in np.linspace(low - margin, high + margin, CURVE_POINTS).tolist()]
        series.append(Series("", [point for point in curve if np.isfinite(point[1])], tone="muted"))
        places = [[x, _height(first, x)] for [x] in places]
    points: list[Point] = [(x, y) for x, y in places if np.isfinite(y)]
    bounds = None if series else frame(np.array(points).T, ())
    way = points[: taken + 1]
    series += [Series("", way), Series("", way, "points")]
    return Plot("path", say("The path of the updates", "更新的轨迹"), labels[0], labels[1], series, bounds)


def _travel(step: Step, steps: Sequence[Step]) -> Scene:
    """The step is drawn as an arrow when the last of its new values is known."""
    number = next(n for n, each in enumerate(steps) if each is step)
    plot, arrow = _plot(steps, number), _plot(steps, number + 1).series[-1].points[-2:]
    place = len(plot.series)
    series = Series("", arrow, "arrow", "changed") if len({*arrow}) == 2 else Series("", arrow, "points", "changed")
    last = list(step.new.values())[-1].cells[-1]
    return Scene(replace(plot, series=[*plot.series, series]), {last.id: Mark(changes={place: series})}, [place])
