"""The two ways in which the rules are worked: as lines on a board, and in floats."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from nnstep.subjects.competitive.words import TITLES, WORKSHEET_TITLES
from nnstep.terms.grid import Matrix
from nnstep.terms.term import Operator, total
from nnstep.toolkit import Board, Grid, Quantity, Symbol, Term, apply, functions, grid_of

UNIT, INPUT = 0, 1
LINES = {
    "η": ("rate", ()),
    "L": ("length", (UNIT,)),
    "w′": ("normalised", (UNIT, INPUT)),
    "l_x": ("length", ()),
    "x′": ("normalised", (INPUT,)),
    "D": ("distance", (UNIT,)),
    "net": ("distance", (UNIT,)),
    "c": ("winner", ()),
    "a": ("neighbour", ()),
    "b": ("neighbour", ()),
    "h": ("neighbour", (UNIT,)),
    "y": ("class", ()),
    "r": ("direction", ()),
    "u": ("moved", (UNIT, INPUT)),
    "l": ("length", (UNIT,)),
    "w": ("weight", (UNIT, INPUT)),
}
"""Each name's role, and what its indices count."""


class Origin(NamedTuple):
    """What marking and slips know of a line that depends on the winner."""

    general: Term
    """The line as it is whichever unit wins."""
    if_moved: Term | None = None
    """For a unit that stays where it is, the line that it would have had."""
    start: Term | None = None
    """For a weight, what it was before step 1."""


def is_idle(value: Quantity) -> bool:
    """Whether this is a line of a unit that does not move, which a lesson leaves out."""
    origin = value.origin
    return bool(origin and origin.if_moved and not value.pinned and value.definition is origin.general)


@dataclass
class OnBoard:
    """For one step. A worksheet gives every unit the lines of one that moves, so as not to tell which do."""

    board: Board
    start: Grid
    lines: dict[str, Grid] = field(default_factory=dict)

    def note(self, name: str, values: Grid) -> Grid:
        return self._note(name, values.shape, lambda j, i: (values.at(j, i), None))

    def note_where(self, moves: Grid | int, name: str, values: Callable[[Matrix], Grid]) -> Grid:
        general, moved = values(moves), values(1)

        def line(j: int, i: int) -> tuple[Term, Origin]:
            origin = Origin(general.at(j, i), start=self.start.at(j, i) if name == "w" else None)
            if isinstance(moves, int) or moves.at(j).value or self.board.for_worksheet:
                return moved.at(j, i), origin
            return origin.general, origin._replace(if_moved=moved.at(j, i))

        return self._note(name, general.shape, line)

    def best(self, choice: Operator, scores: Grid) -> Grid:
        return self.note("c", grid_of([[apply(choice, *scores.cells())]]))

    def of_winner(self, name: str, c: Grid, values: Grid) -> Grid:
        winner, entries = c.at(0), values.cells()
        general = total(apply(functions.EQUALS, winner, j) * entry for j, entry in enumerate(entries, 1))
        own = entries[int(winner.value) - 1]
        if self.board.for_worksheet and isinstance(own, Quantity) and isinstance(own.symbol, Symbol):
            own = own.renamed(Symbol(own.symbol.base, ("c",)))
        return self._note(name, (1, 1), lambda j, i: (own, Origin(general)))

    def _note(self, name: str, shape: tuple[int, int], line: Callable[[int, int], tuple[Term, Origin | None]]) -> Grid:
        (role, axes), (base, *below) = LINES[name], name.split("_")
        title = (WORKSHEET_TITLES if self.board.for_worksheet else TITLES).get(name)
        if title and not (name == "h" and "a" in self.lines) and not (name == "w" and "u" in self.lines):
            self.board.table(title)

        def noted(*place: int) -> Quantity:
            term, origin = line(*place)
            value = self.board.note(role, Symbol(base, tuple(below)), term, *(place[a] for a in axes), origin=origin)
            if is_idle(value):  # No one rounds what they leave alone.
                value.value, value.places = term.value, None
            return value

        self.lines[name] = grid_of([[noted(j, i) for i in range(shape[1])] for j in range(shape[0])])
        return self.lines[name]


class InFloats:
    def note(self, name: str, values: Matrix) -> Matrix:
        return values

    def note_where(self, moves: Matrix, name: str, values: Callable[[Matrix], Matrix]) -> Matrix:
        return values(moves)

    def best(self, choice: Operator, scores: Matrix) -> Matrix:
        return np.array([[float(choice.value(*scores.ravel().tolist()))]])

    def of_winner(self, name: str, c: Matrix, values: Matrix) -> Matrix:
        return values[[int(c.item()) - 1]]
