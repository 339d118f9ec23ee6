"""The values that each given number of a network may take in a variant: those of `vary`, or else similar ones."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from nnstep.core.problem import Fault, Problem, refuse
from nnstep.core.text import say
from nnstep.homework.redraw import alike, step_of
from nnstep.homework.search import Concessions, idle_key
from nnstep.reading.fields import under
from nnstep.reading.vary import stepped
from nnstep.subjects.networks.hook import Slot
from nnstep.subjects.networks.lesson.context import Context
from nnstep.subjects.networks.lesson.result import D, X, givens
from nnstep.subjects.networks.reading.keys import NetworkVary
from nnstep.terms.grid import Matrix

Values = tuple[Fraction, ...]

RATE = ("rate", 0)
_TENTH = Fraction(1, 10)


class Cell(NamedTuple):
    """One given number, and the values that it may take."""

    slot: Slot
    at: tuple[int, int]
    values: Values


def cells(context: Context, vary: NetworkVary, concessions: Concessions, *, same_samples: bool) -> list[Cell]:
    dual = context.keys.form == "dual"  # It starts from w = 0.
    given, rate = givens(context), context.keys.learning_rate
    x, d = given[X], given[D]
    groups = {
        "weights": [] if dual else list(_parameters(context, "weight", "", concessions)),
        "bias": list(_parameters(context, "offset", "bias", concessions)),
        "threshold": list(_parameters(context, "offset", "threshold", concessions)),
        "inputs": list(_kept(X, x) if same_samples else _inputs(x, concessions.widened)),
        "targets": [] if context.show.has_contest else list(_kept(D, d)),
        "learning_rate": [(Cell(RATE, (0, 0), (concessions.keys.get("learning_rate", rate),)), rate)] if rate else [],
    }
    refuse(idle_key(key) for key, group in groups.items() if vary.gives(key) and not group)
    chosen = [cell for key, group in groups.items() for cell in _as_asked(vary, key, group)]
    if any(min(cell.values) <= 0 for cell in chosen if cell.slot == RATE):
        cause = say("A learning rate must be above 0.", "学习率必须大于 0。")
        remedy = say("Write, say, [0.1, 0.9].", "例如写成 [0.1, 0.9]。")
        raise Problem(Fault(cause, remedy, ("vary", "learning_rate")))
    return chosen


def _as_asked(vary: NetworkVary, key: str, group: Sequence[tuple[Cell, Fraction]]) -> list[Cell]:
    if not vary.gives(key):
        return [cell for cell, _ in group]
    choices = getattr(vary, key)
    values = choices.values
    if choices.ends:
        own = [value for _, value in group if value] or [Fraction(1) if key == "targets" else _TENTH]
        low, high = choices.ends
        try:
            values = stepped(low, high, step_of([*own, low, high]))
        except Problem as problem:
            raise Problem(*under(("vary", key), problem.faults)) from None
    return [cell._replace(values=values or (value,)) for cell, value in group]


def _parameters(context: Context, slot: str, offset: str, concessions: Concessions) -> Iterator[tuple[Cell, Fraction]]:
    """Weights, or offsets of one kind, each with its value in the original."""
    start = context.model.start
    slots = ((name, layer.number) for layer in context.layers for name in ("weight", "offset"))
    given = [start[name, number][at] for name, number in slots for at in context.model.cells(number, name)]
    if any(given):
        values = alike(given, concessions.widened, zero=context.names.one_layer and 0 in given)
    else:  # Weights of 0 would give a net of exactly 0, which variants avoid.
        values = alike([_TENTH, Fraction(min(context.keys.learning_rate or 1, 2))], concessions.widened)
    if concessions.finer and (step := step_of(values)) >= _TENTH:
        finer = stepped(values[0], values[-1], _TENTH if step > _TENTH else _TENTH / 10)
        values = tuple(value for value in finer if value)
    for layer in context.layers:
        for at in context.model.cells(layer.number, slot) if slot == "weight" or layer.offset == offset else ():
            value = start[slot, layer.number][at]
            absent = slot not in layer.learned and not value  # A fixed threshold of 0 is a convention.
            yield Cell((slot, layer.number), at, (value,) if absent else values), value


def _kept(slot: Slot, values: Matrix) -> Iterator[tuple[Cell, Fraction]]:
    return ((Cell(slot, (i, j), (value,)), value) for (i, j), value in np.ndenumerate(values))


def _inputs(x: Matrix, widened: int) -> Iterator[tuple[Cell, Fraction]]:
    """A truth table stays as it is, and so does an input that is the same in every sample, like a bias's."""
    given, count = set(x.flat), x.shape[1]
    steady = [count > 2 and len(set(row)) == 1 for row in x]
    free = {value for row, fixed in zip(x, steady, strict=True) if not fixed for value in row} or given
    binary = next((pair for pair in ((0, 1), (-1, 1)) if free <= set(pair)), ())
    table = binary and len(set(map(tuple, x.T))) == 2 ** steady.count(False)
    values = tuple(map(Fraction, binary)) or alike(list(free), widened, signed=min(free) < 0, zero=0 in free)
    for (i, j), value in np.ndenumerate(x):
        yield Cell(X, (i, j), (value,) if table or steady[i] else values), value
