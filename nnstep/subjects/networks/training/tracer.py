"""Runs an engine over terms, and keeps each value that it notes, with its name and its formula."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Literal

import numpy as np

from nnstep.core.maths import Symbol
from nnstep.core.numbers import Number
from nnstep.subjects.networks.hook import PARAMETERS, Batch, Note, State
from nnstep.subjects.networks.optimisers import PREFIXES
from nnstep.subjects.networks.training.model import Indices, Model, Samples
from nnstep.terms.grid import Floats, Grid, Matrix
from nnstep.terms.recorder import work_out
from nnstep.terms.sums import Index
from nnstep.terms.term import ZERO, Quantity, Step, Term

_OPTIMISERS = {f"{parameter}_{what}": what for parameter in PARAMETERS for what in PREFIXES}
ROLES = {"offset": "weight", "distortion": "weight", "given": "input"} | _OPTIMISERS
"""The role of each slot whose name is not its role."""
UPDATED = frozenset((*PARAMETERS, *_OPTIMISERS, "alpha"))
"""The slots that belong to an update, and not to one sample."""
DATED = (*PARAMETERS, *(f"{name}_change" for name in PARAMETERS), "alpha")
"""The slots that belong to an update, and not to one sample."""
DATED = ("input", "target", "net", "output", "signal", "context", "function", "tap", "rho", "phi", "psi")
"""The roles that are printed with their step when another step reads them."""

Numbers = Literal["exact", "floats", "unknown"]
"""Exact values are all worked out at once, and floats when asked for. Unknown ones serve to generate code."""


class Undefined(ArithmeticError):
    """A value that does not exist, such as ln 0."""

    def __init__(self, quantity: Quantity, sample: int) -> None:
        self.quantity, self.sample = quantity, sample


class Deferred(Quantity):
    """A quantity whose definition is built when it is asked for, so that a long sequence is no deep recursion."""

    _define: Callable[[], Term | None]

    @classmethod
    def of(cls, like: Quantity, value: Number, step: Step, define: Callable[[], Term | None]) -> Quantity:
        quantity = cls(like.symbol, value, like.role, step, like.at, dated=like.dated, vector=like.vector)
        quantity._define = define
        del quantity.definition
        return quantity

    @cached_property
    def definition(self) -> Term | None:  # type: ignore[override]
        return self._define()


@dataclass(eq=False)
class Tracer:
    """One update, or one forward pass, over terms."""

    model: Model
    before: State
    """The state's numbers. `state` is the same as grids of named values."""
    samples: Samples
    indices: Indices
    done: int
    """The step that left this state."""
    numbers: Numbers
    labels: Sequence[str] | None = None
    """For a forward pass after training, each sample's label: o(2), o(p1). Its values are `@final`."""
    noted: dict[tuple[str, int], dict[int, Grid]] = field(default_factory=dict)
    """Each slot's grids, by their first sample's place in the batch."""
    order: list[tuple[str, int, int, Grid]] = field(default_factory=list)
    definitions: dict[tuple[str, int], Grid] = field(default_factory=dict)
    """The matrix expression that each slot was first worked out from."""

    def __post_init__(self) -> None:
        self.state = {slot: self._carried(*slot, matrix) for slot, matrix in self.before.items()}
        last, starts = len(self.model.network.layers), self.model.starts(self.samples, self.indices)
        numbers = [math.nan if self.numbers == "unknown" else float(index) for index in self.indices]
        cell = cache(lambda _, place: Quantity(Symbol("i"), numbers[place], "index", named=False))
        index = Grid((1, len(numbers)), cell, np.array([numbers]) if self.numbers == "floats" else None)
        x, d = self._given("given", 0, self.samples.x), self._given("target", last, self.samples.d)
        self.batch = Batch(x, d, index, starts)
        self.noted |= {("given", 0): {0: x}, ("target", last): {0: d}}

    @property
    def last_step(self) -> int:
        return self.done + len(self.indices)

    def hook(self, time: int) -> Note:
        return partial(self._note, time)

    def learn(self) -> State:
        return self.model.network.step(self.state, self.batch, self.hook)

    def assess(self) -> tuple[State, Matrix, Matrix]:
        return self.model.network.assess(self.state, self.batch, self.hook)

    def note_losses(self) -> None:
        """Add each sample's loss, which an update has no need of."""
        network, last = self.model.network, self.model.network.layers[-1]
        for time, out in self.noted["output", last.number].items():
            net = last.activated(self.state, self.noted["net", last.number][time])
            d = self.batch.d[:, time : time + out.shape[1]]
            network.error(net, out, d, self.hook(time))

    def cell(self, slot: str, layer: int, row: int, column: int = 0) -> Quantity | None:
        """A value, if there is one. `column` is a parameter's column, or else the sample's place in the batch."""
        if slot == "input" and (slot, layer) not in self.noted:
            slot = "given"
        grids = self.noted.get((slot, layer), {})
        time = column if column in grids and slot not in UPDATED else 0
        if time not in grids or row >= grids[time].shape[0]:
            return None
        term = grids[time].at(row, column - time)
        return term if isinstance(term, Quantity) else None

    def general(self, slot: str, layer: int, row: Index, column: int) -> tuple[Term, Term]:
        """A cell and its definition, with letters in place of its row and, for an `Index`, its column."""
        return self.noted[slot, layer][0].cell(row, column), self.definitions[slot, layer].cell(row, column)

    def column(self, slot: str, layer: int, place: int, most: int | None = None) -> list[Quantity]:
        """A slot's values for the sample at this place in the batch."""
        grids = self.noted.get((slot, layer)) or (self.noted["given", 0] if slot == "input" else {})
        rows = next(iter(grids.values())).shape[0] if grids else 0
        return [cell for row in range(rows)[:most] if (cell := self.cell(slot, layer, row, place))]

    def values(self, step: Step) -> Iterator[Quantity]:
        """What a step works out, in the engine's order."""
        for slot, _, time, grid in self.order:
            columns: Sequence[int] = range(grid.shape[1])
            if isinstance(step, int) and not self._at_end(slot):
                columns = [c for c in [step - self.done - 1 - time] if c in columns]
            elif step not in ("final", self.last_step):
                continue
            cells = (grid.cell(row, column) for row in range(grid.shape[0]) for column in columns)
            yield from (cell for cell in cells if isinstance(cell, Quantity))

    def _at_end(self, slot: str) -> bool:
        """Whether the slot is worked out at the batch's last step."""
        return slot in UPDATED or (slot in ("signal", "psi") and self.model.network.through_time)

    def _quantity(self, slot: str, layer: int, row: int, column: int, value: Number) -> Quantity:
        role, names = ROLES.get(slot, slot), self.model.names
        step: Step = self.last_step
        if slot in UPDATED:
            symbol = names.of(slot, layer, row, column)
            width = self.model.network.layers[layer - 1].width
            place = {"offset": 0, "distortion": width + 1}.get(slot.partition("_")[0], column + 1)
            at: tuple[int, ...] = (layer, row + 1, place)
        else:
            symbol, at = names.of(slot, layer, row, self.indices[column] if slot == "gram" else 0), (layer, row + 1)
            if isinstance(column, Index):
                symbol = replace(symbol, argument=column.letter)
            elif self.labels is not None:
                symbol, step = replace(symbol, argument=self.labels[column]), "final"
            elif self._at_end(slot) and len(self.indices) > 1:
                symbol = replace(symbol, argument=str(self.done + column + 1))
            else:
                step = self.done + column + 1
        places, vector = self.model.places.get(role), slot == "weight" and names.one_layer
        return Quantity(symbol, value, role, step, at, places=places, dated=role in DATED, vector=vector)

    def _grid(
        self, slot: str, layer: int, like: Grid | Floats, make: Callable[[int, int], Term], time: int = 0
    ) -> Grid:
        """A slot's grid of quantities, each made once. Asked for a general cell, it gives one a lettered name."""
        made: dict[tuple[int, int], Term] = {}
        is_gap = self.model.network.layers[layer - 1].is_gap

        def cell(row: int, column: int) -> Term:
            if (term := made.get((row, column))) is None:
                at = int(row), int(column)
                term = made[at] = ZERO if is_gap(slot, *at) else make(*at)
            if (type(row) is Index or type(column) is Index) and isinstance(term, Quantity):
                return term.renamed(self._quantity(slot, layer, row, time + column, term.value).symbol)
            return term

        # A Σ runs over the units i that are read, the units k that an error comes back from, or the steps t.
        over_steps = "t" if slot not in UPDATED and len(self.indices) > 1 else ""
        letters = ("k", "i") if slot == "weight" else ("i" if slot == "output" else "", over_steps)
        numbers = None if self.numbers != "floats" else like.numbers if isinstance(like, Grid) else like.astype(float)
        return Grid(like.shape, cell, numbers, letters)

    def _given(self, slot: str, layer: int, values: Floats) -> Grid:
        """The batch's inputs or targets."""
        batch = values[:, self.indices]

        def make(row: int, column: int) -> Term:
            value = math.nan if self.numbers == "unknown" else float(batch[row, column])
            quantity = self._quantity(
                slot, layer, row, column, value if math.isnan(value) else self.samples.exact(value)
            )
            quantity.given, quantity.places = True, None
            return quantity

        return self._grid(slot, layer, batch, make)

    def _carried(self, slot: str, layer: int, values: Matrix) -> Grid:
        """A part of the state: given, or carried over from an earlier step."""
        network = self.model.network
        fixed = slot in PARAMETERS and (not network.learns or slot not in network.layers[layer - 1].learned)
        # A memory moves on with each sample of a forward pass, though no step is done.
        given = fixed or (self.done == self.model.first_step and (slot, layer) != network.kind.memory)

        def make(row: int, column: int) -> Term:
            value = math.nan if self.numbers == "unknown" else values.item(row, column)
            if given and not math.isnan(value):
                value = self.model.start[slot, layer][row, column]
            quantity = self._quantity(slot, layer, row, column, value)
            quantity.step, quantity.given = 0 if given else self.done, given
            quantity.dated = quantity.dated and quantity.step != 0
            if slot in _OPTIMISERS:
                quantity.role, quantity.previous, quantity.dated = "previous", True, True
            return quantity

        return self._grid(slot, layer, values, make)

    def _note(self, time: int, slot: str, layer: int, value: Grid) -> Grid:
        def make(row: int, column: int) -> Term:
            quantity = self._quantity(slot, layer, row, time + column, math.nan)
            if self.numbers == "floats" and value.numbers is not None:
                number = value.numbers.item(row, column)
                return Deferred.of(quantity, number, quantity.step, partial(value.cell, row, column))
            quantity.definition = value.cell(row, column)
            if self.numbers == "exact":
                self._work_out(quantity, self.indices[0 if slot in UPDATED else time + column])
            return quantity

        grid = self._grid(slot, layer, value, make, time)
        self.definitions.setdefault((slot, layer), value)
        self.noted.setdefault((slot, layer), {})[time] = grid
        self.order.append((slot, layer, time, grid))
        if self.numbers != "floats":
            grid.cells()
        return grid

    def _work_out(self, quantity: Quantity, sample: int) -> None:
        model = self.model
        if model.slip:
            quantity.definition = model.slip(self, quantity) or quantity.definition
        try:
            work_out(quantity, model.pins, exact=model.exact)
        except (ValueError, ZeroDivisionError):
            raise Undefined(quantity, sample) from None


def unknown(model: Model, indices: Indices) -> Tracer:
    """A tracer whose formulas hold for any weights, and for any batch that has the shape of this one."""
    return Tracer(model, model.start, model.samples, indices, model.first_step, "unknown")


def state_of(grids: State) -> State:
    """The values in grids of terms."""
    return {
        slot: np.array([cell.value for cell in grid.cells()], object).reshape(grid.shape)
        for slot, grid in grids.items()
    }
