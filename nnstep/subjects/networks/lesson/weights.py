"""Tables of weights: as they stand, and as an update changes them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from nnstep.core.maths import Maths, Numeral, Symbol
from nnstep.core.numbers import Number
from nnstep.core.text import Phrase, counted, say
from nnstep.page.blocks import Block, Column, Row, Table
from nnstep.page.working import FORMULA, NAME, WORKING, not_shown
from nnstep.subjects.networks.hook import PARAMETERS
from nnstep.subjects.networks.lesson.context import Context
from nnstep.subjects.networks.lesson.printer import equals, left_out
from nnstep.subjects.networks.training.tracer import Tracer
from nnstep.subjects.networks.training.trainer import Position
from nnstep.subjects.networks.units import Layer
from nnstep.terms.spell import formula
from nnstep.terms.term import Quantity, evaluate, quantities

UNITS_A_TABLE, MOST_UNITS, MOST_COLUMNS = 4, 8, 12
MOST_CHANGES, FIRST_CHANGES = 40, 12
"""A layer with more than `MOST_CHANGES` changes shows only its `FIRST_CHANGES`."""
MOST_SHARES = 8


def weight_tables(context: Context, position: Position, *, whole: bool = False) -> Iterator[Block]:
    """For each layer, a row for where a weight comes from and a column for where it goes to."""
    hidden = 0
    for layer in context.layers:
        units = range(layer.size if whole or layer.size <= MOST_UNITS else UNITS_A_TABLE)
        columns = range(layer.width if whole or layer.width <= MOST_COLUMNS else MOST_COLUMNS // 2)
        hidden += layer.size * layer.width - len(units) * len(columns)
        for first in units[::UNITS_A_TABLE]:
            yield _weight_table(context, position, layer, units[first : first + UNITS_A_TABLE], columns)
    if hidden:
        yield not_shown(counted(hidden, "weight", "weights", "个权值"), "--save")


def _weight_table(context: Context, position: Position, layer: Layer, units: range, columns: range) -> Table:
    names, n = context.names, layer.number

    def cell(slot: str, unit: int, column: int) -> Phrase:
        if layer.is_gap(slot, unit, column):
            return ""
        return equals(names.of(slot, n, unit, column), context.show.parameter(position, slot, n, unit, column))

    lines: list[tuple[Phrase, str, int]] = [(names.read(*names.source(n, i)), "weight", i) for i in columns]
    if layer.offset:
        threshold: Phrase = Numeral("-1") if names.symbols["bias_unit"] else say("threshold", "阈值")
        lines.append((say("bias", "偏置") if layer.offset == "bias" else threshold, "offset", 0))
    if ("distortion", n) in context.model.start:
        lines.append((say("distortion", "畸变因子"), "distortion", 0))
    heads = [Column(say("to {unit}", "到 {unit}", unit=names.read(n, unit))) for unit in units]
    rows = [Row((source, *(cell(slot, unit, column) for unit in units))) for source, slot, column in lines]
    return Table((Column(say("From", "从"), "label"), *heads), rows, reveals=position.step != context.model.first_step)


def changes(context: Context, tracer: Tracer, *, whole: bool) -> tuple[list[tuple[Quantity, Quantity]], int]:
    """The (change, new value) of each parameter that is shown, from the output layer back; and how many are not."""
    pairs, hidden = [], 0
    for layer in context.layers[::-1]:
        cells = [
            (slot, *cell)
            for slot in PARAMETERS
            if slot in layer.learned
            for cell in context.model.cells(layer.number, slot)
        ]
        if len(cells) > MOST_CHANGES and not whole:
            hidden, cells = hidden + len(cells) - FIRST_CHANGES, cells[:FIRST_CHANGES]
        for slot, row, column in cells:
            change, new = (tracer.cell(name, layer.number, row, column) for name in (f"{slot}_change", slot))
            if change and new:
                pairs.append((change, new))
    return pairs, hidden


def update_blocks(context: Context, tracer: Tracer, title: Phrase, *, whole: bool) -> Iterator[Block]:
    pairs, hidden = changes(context, tracer, whole=whole)
    if context.network.through_time and 1 < len(tracer.indices) <= 4 * MOST_SHARES:
        yield from _shares(context, tracer, [change for change, _ in pairs])
    if pairs:
        yield _update_table(context, pairs, title)
    if hidden:
        yield left_out(counted(hidden, "change", "changes", "个调整量"))


def _update_table(context: Context, pairs: Sequence[tuple[Quantity, Quantity]], title: Phrase) -> Table:
    """Where one formula serves every row, it heads the working; else each row has its own."""
    general = {_general(change) for change, _ in pairs} if context.names.one_layer else set()
    shared = next(iter(general)) if len(general) == 1 else None
    rows = []
    for change, new in pairs:
        assert new.definition is not None
        old = next((q for q in quantities(new.definition) if q.role == "weight"), new)
        _, after = context.show.working(new, arithmetic=False)
        own_formula = [] if shared else [formula(change.definition or change, change.step)]
        cells = [new.symbol, context.show.shown([old]), *own_formula, *context.show.working(change), after]
        rows.append(Row(cells, (change, new), "changed" if new.value != old.value else "plain"))
    middle = [Column(shared, "working")] if shared else [FORMULA, WORKING]
    before = Column(say("Before", "调整前"), "number", reveals=True)
    values = Column(say("Change", "调整量"), "value"), Column(say("After", "调整后"), "value")
    return Table((NAME, before, *middle, *values), rows, title)


def _general(change: Quantity) -> Maths:
    assert isinstance(change.symbol, Symbol) and change.definition is not None
    return equals(Symbol(change.symbol.base), formula(change.definition, change.step, general=True))


def _shares(context: Context, tracer: Tracer, all_changes: Sequence[Quantity]) -> Iterator[Table]:
    """Each step's share of each change: a change is linear in the signals, so set the other steps' to 0."""

    def share(change: Quantity, step: int) -> Maths:
        def value(operand: Quantity) -> Number:
            other = operand.role == "signal" and getattr(operand.symbol, "argument", "") != str(step)
            return Fraction(0) if other or operand.role == "previous" else operand.value

        assert change.definition is not None
        return context.show.numeral(evaluate(change.definition, value), "change")

    steps = range(tracer.done + 1, tracer.last_step + 1)
    for part in (steps[first : first + MOST_SHARES] for first in range(0, len(steps), MOST_SHARES)):
        columns = (NAME, *(Column(say("Step {n}", "第 {n} 步", n=step), "number") for step in part))
        rows = [Row((change.symbol, *(share(change, step) for step in part))) for change in all_changes]
        yield Table(
            columns, rows, say("Each time step's share of the changes", "各时刻在调整量中所占的份额"), reveals=True
        )
