"""States as they are typed and printed: a row of numbers, or a picture on a grid."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated, Any, NamedTuple, TypeAlias

from nnstep.core.maths import Array, Word
from nnstep.toolkit import Symbol, Term
from nnstep.toolkit import fields as f

Shape: TypeAlias = tuple[int, ...]
"""Rows and columns; or nothing, for a state that is not drawn."""

_MARKS = dict.fromkeys("#Xx*■●", 1) | dict.fromkeys(".-_Oo·□○", -1) | {"?": 0, "？": 0}


class State(NamedTuple):
    values: tuple[Fraction, ...]
    shape: Shape = ()
    is_picture: bool = False
    """Whether it was typed in marks. Until it is `coded`, a unit that is off is then −1."""

    def coded(self, low: int) -> tuple[Fraction, ...]:
        return tuple(max(value, Fraction(low)) for value in self.values) if self.is_picture else self.values


class Picture(NamedTuple):
    name: Symbol
    units: Sequence[Term]
    shape: Shape


def _picture(value: Any) -> list[str]:
    """The rows of marks, if that is what this is."""
    parts = value if isinstance(value, list) else [value]
    if not all(isinstance(part, str) for part in parts):
        return []
    rows = [row for line in re.split("[\n/]", "\n".join(parts)) if (row := "".join(line.split()))]
    return rows if all(mark in _MARKS for row in rows for mark in row) else []


def state(value: Any) -> State:
    """A vector; a matrix, which is read row by row; or a picture."""
    if picture := _picture(value):
        rows = f.rows([[Fraction(_MARKS[mark]) for mark in row] for row in picture])
    else:
        rows = f.rows(value)
    is_grid = bool(picture) or min(len(rows), len(rows[0])) > 1
    return State(sum(rows, ()), (len(rows), len(rows[0])) if is_grid else (), bool(picture))


def states(value: Any) -> list[State]:
    """One or more states. A matrix by itself has one in each row."""
    entries = value if isinstance(value, list) else [value]
    if any(_picture(entry) or (isinstance(entry, list) and list in map(type, entry)) for entry in entries):
        return f.each(state, enumerate(entries))
    return [State(row) for row in f.rows(value)]


_STATE_SCHEMA = {"type": ["array", "string", "number"]}
OneState: TypeAlias = Annotated[State | None, f.reading(state, _STATE_SCHEMA)]
States: TypeAlias = Annotated[list[State], f.reading(states, _STATE_SCHEMA)]


def mark(unit: Term, low: int) -> str:
    return "■" if unit.value == 1 else "□" if unit.value == low else "?"


def drawn(units: Sequence[Term], shape: Shape, low: int) -> Array:
    marks, width = [Word(mark(unit, low)) for unit in units], shape[1]
    return Array(tuple(tuple(marks[first : first + width]) for first in range(0, len(marks), width)))
