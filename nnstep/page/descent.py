"""An optimiser at work on a `Board`: each of its values is a line, and it remembers them from step to step."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from fractions import Fraction

from nnstep.core.maths import Symbol
from nnstep.core.text import say
from nnstep.page.board import Board
from nnstep.reading.optimiser import OptimiserKeys
from nnstep.terms.grid import Grid, grid_of
from nnstep.terms.optimisers import Adagrad, Memory, named, role_of
from nnstep.terms.term import ZERO, Quantity, Term

ROLES = {"moment": say("The optimiser's moments", "优化器的中间量"), "change": say("Changes", "调整量")}
"""For the `roles` of a subject that descends."""


class Descent:
    def __init__(self, board: Board, keys: OptimiserKeys, rate: Term) -> None:
        """`rate` is η. The optimiser's other numbers are put on the board as given, and variants keep them."""
        self.board = board
        self.optimiser = keys.build_optimiser(
            -grid_of([[rate]]), lambda key, symbol, value: grid_of([[board.number(key, symbol, value, ())]])
        )
        self._counts = Counter[Symbol]()
        self._memories = defaultdict[Symbol, Memory](lambda: dict.fromkeys(self.optimiser.remembers, grid_of([[ZERO]])))

    def step(self, weight: Grid, gradient: Grid, name: Callable[[int, int], Symbol]) -> Grid:
        """Note the moments and the change of each cell, and return w + Δw, for the caller to note.

        `name` gives the symbol of the cell in a row and a column, and must give the same in every step.
        """

        def note(what: str, values: Grid) -> Grid:
            rows, columns = map(range, weight.shape)
            return grid_of([[line(what, values.at(i, j), name(i, j)) for j in columns] for i in rows])

        def line(what: str, term: Term, parameter: Symbol) -> Quantity:
            quantity = self.board.note(role_of(what), named(what, parameter), term)
            quantity.dated, quantity.significant = True, what != "change" and isinstance(self.optimiser, Adagrad)
            return quantity

        self._counts[first := name(0, 0)] += 1
        t = Quantity(Symbol("t"), Fraction(self._counts[first]), "count", given=True, named=False)
        self._memories[first]["count"] = grid_of([[t]])
        moved: Grid = self.optimiser.step(weight, gradient, self._memories[first], note)
        return moved
