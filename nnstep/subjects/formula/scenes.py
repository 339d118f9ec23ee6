"""The computational graph, with values going forward and derivatives coming back, and the figures of the result."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from nnstep.core.maths import Numeral, listed
from nnstep.core.numbers import shown
from nnstep.core.text import plain
from nnstep.page.board import as_numerals
from nnstep.page.figures import Figure
from nnstep.page.live import Live
from nnstep.page.working import working_table
from nnstep.subjects.formula import travel
from nnstep.subjects.formula.arrays import Value
from nnstep.subjects.formula.engine import Step
from nnstep.subjects.formula.names import slope_symbol
from nnstep.subjects.formula.plan import Plan
from nnstep.subjects.formula.wording import as_maths
from nnstep.terms.term import quantities
from nnstep.toolkit import Edge, Graph, Mark, Node, Phrase, Place, Plot, Quantity, Scene, Series, Tiles, say

MOST_NODES, MOST_ROWS, MOST_CELLS, LONGEST_DETAIL = 40, 30, 3, 16
Slot = tuple[int, int]


def beside(plan: Plan) -> Iterator[Callable[[Step, Sequence[Step]], Scene]]:
    """What makes each scene of a step, from it and all the steps."""
    if travel.is_drawn(plan):
        yield travel.scene
    has_matrices = any(name.axes == 2 for name in plan.names.values())
    has_graph = plan.forward and len(plan.names) <= MOST_NODES
    if has_graph and plan.keys.differentiated:
        yield _graph
    if has_matrices and sum(name.shape[0] if name.axes == 2 else 1 for name in plan.names.values()) <= MOST_ROWS:
        yield _matrices
    if has_graph and not plan.keys.differentiated:
        yield _graph


def printed(plan: Plan, steps: Sequence[Step]) -> Iterator[Figure]:
    """The figures of the result."""
    if travel.is_drawn(plan):
        yield travel.Travel(steps).plot(len(steps))
    if plan.keys.learn and steps[1:] and not travel.has_surface(plan):
        last = plan.names[plan.last].symbol
        points = [(n, float(step.values[plan.last].cells[0].value)) for n, step in enumerate(steps, 1)]
        title = say("{f} at each step", "各步的 {f}", f=last)
        yield Plot("loss", title, say("step", "步数"), last, [Series("", points)])
    elif plan.keys.differentiated and not steps[1:] and plan.forward[1:] and len(plan.names) <= MOST_NODES:
        live = Live(_graph(steps[0], steps), [working_table(steps[0].board.values, steps[0].board.digits)])
        finished = live.at(live.last).figure
        assert isinstance(finished, Graph)
        title = say(
            "The computational graph, with each value above and the derivative of {f} by it below",
            "计算图（上方是各量的值，下方是 {f} 对它的导数）",
            f=plan.names[plan.last].symbol,
        )
        yield replace(finished, title=title, reveals=True)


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
    """A number as it is, a vector by its first cells, and a matrix by its size."""
    if value.name.axes == 2:
        return f"[{value.shape[0]}×{value.shape[1]}]"
    numerals = [as_numerals([[cell]], 0, digits) for cell in value.cells[: MOST_CELLS + 1]]
    return listed(numerals, most=MOST_CELLS) if numerals[1:] else numerals[0]


def _graph(step: Step, steps: Sequence[Step]) -> Scene:
    plan, digits, slots = step.plan, step.board.digits, _slots(step.plan)
    formulas = {line.name: as_maths(plan, line.expression) for line in plan.forward}
    details = {name: maths for name, maths in formulas.items() if len(plain(maths)) <= LONGEST_DETAIL}
    nodes = {name: Node(plan.names[name].symbol, details.get(name, "")) for name in slots}
    for name in nodes.keys() - formulas.keys():
        nodes[name] = replace(nodes[name], forward=_written(step.values[name], digits))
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


def _matrices(step: Step, steps: Sequence[Step]) -> Scene:
    """The vectors and matrices, one under another. A line lights the cells that it reads, and then fills its own."""
    plan, board = step.plan, step.board
    arrays: list[tuple[Phrase, Value]] = [(value.name.symbol, value) for value in step.values.values()]
    for value in step.gradients.values():
        arrays.append((slope_symbol(plan.names[plan.last].symbol, value.name.symbol), value))
    labels, rows = list[Phrase](), list[Sequence[Quantity]]()
    for label, value in (each for each in arrays if each[1].name.axes):
        rows += (own := value.rows if value.name.axes == 2 else [value.cells])
        labels += [label, *[""] * (len(own) - 1)]
    slots = {cell: (r, c) for r, row in enumerate(rows) for c, cell in enumerate(row)}
    marks, lines = {}, board.parts[step.number].values
    for line in lines:
        read = [slots[cell] for cell in quantities(line.definition or line) if cell in slots]
        slot = slots.get(line)
        marks[line.id] = Mark(read, [slot], {slot: board.written(line)}) if slot else Mark(read)
    cells = [["" if cell in lines else board.written(cell) for cell in row] for row in rows]
    return Scene(Tiles("matrices", say("The matrices", "各矩阵"), cells, labels), marks)
