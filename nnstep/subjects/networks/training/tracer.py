"""Runs an engine over terms, and keeps each value that it notes, with its name and its formula."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from nnstep.reading.samples import Indices, Samples
from nnstep.subjects.networks.hook import Batch, Note, Slot, State
from nnstep.subjects.networks.training.model import Model
from nnstep.subjects.networks.training.namer import UPDATED, Namer, Numbers
from nnstep.terms.grid import Grid, Matrix, row_sums, stack
from nnstep.terms.recorder import work_out
from nnstep.terms.sums import Index
from nnstep.terms.term import Quantity, Step, Term

Units = frozenset[tuple[int, int]]
"""Some of a network's units, each as its layer and its row."""


class Undefined(ArithmeticError):
    """A value that does not exist, such as ln 0."""

    def __init__(self, quantity: Quantity, sample: int) -> None:
        self.quantity, self.sample = quantity, sample


class Tracer:
    """One update, or one forward pass, over terms."""

    def __init__(
        self,
        model: Model,
        before: State,
        samples: Samples,
        indices: Indices,
        done: int,
        numbers: Numbers,
        labels: Sequence[str] | None = None,
    ) -> None:
        """`before` is the state's numbers, and the rest is as for a `Namer`."""
        self._namer = namer = Namer(model, indices, done, numbers, labels)
        self.model, self.indices, self.done, self.labels = model, indices, done, labels
        self.last_step, last = namer.last_step, len(model.network.layers)
        self.state: State = {slot: namer.carried(*slot, matrix) for slot, matrix in before.items()}
        x, d = namer.given("given", 0, samples, samples.x), namer.given("target", last, samples, samples.d)
        self.batch = Batch(x, d, namer.sample_numbers(), model.starts(samples, indices))
        self.noted: dict[Slot, dict[int, Grid]] = {("given", 0): {0: x}, ("target", last): {0: d}}
        """Each slot's grids, by their first sample's place in the batch."""
        self.order: list[tuple[str, int, int, Grid]] = []
        self.definitions: dict[Slot, Grid] = {}
        """The matrix expression that each slot was first worked out from."""

    def hook(self, time: int) -> Note:
        return partial(self._note, time)

    def learn(self) -> State:
        return self.model.network.step(self.state, self.batch, self.hook)

    def assess(self) -> tuple[State, Matrix, Matrix]:
        return self.model.network.assess(self.state, self.batch, self.hook)

    def explain(self) -> None:
        """Learn, and work out too what an update has no need of: the gradients and the losses."""
        network, last = replace(self.model.network, explains=True), self.model.network.layers[-1]
        network.step(self.state, self.batch, self.hook)
        losses = []
        for time, out in self.noted["output", last.number].items() if self.model.reports_loss else ():
            net = last.activated(self.state, self.noted["net", last.number][time])
            d = self.batch.d[:, time : time + out.shape[1]]
            losses.append(network.error(net, out, d, self.hook(time)).T)
        if network.gradient and self.model.names.batched:
            self._note(0, "cost", last.number, network.over_batch(row_sums(stack(losses).T), self.batch))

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

    def values(self, step: Step, units: Units | None = None) -> Iterator[Quantity]:
        """What a step works out, in the engine's order. Of the update, only that of these units, if any are given."""
        for slot, layer, time, grid in self.order:
            columns: Sequence[int] = range(grid.shape[1])
            if isinstance(step, int) and not self._namer.at_end(slot):
                columns = [c for c in [step - self.done - 1 - time] if c in columns]
            elif step not in ("final", self.last_step):
                continue
            rows = rows_of(grid, layer, units if slot in UPDATED else None)
            cells = (grid.cell(row, column) for row in rows for column in columns)
            yield from (cell for cell in cells if isinstance(cell, Quantity))

    def _note(self, time: int, slot: str, layer: int, value: Grid) -> Grid:
        grid = self._namer.worked(slot, layer, value, time)
        for place, cell in enumerate([] if self._namer.numbers == "floats" else grid.cells()):
            if self._namer.numbers == "exact" and isinstance(cell, Quantity):
                self._work_out(cell, self.indices[0 if slot in UPDATED else time + place % grid.shape[1]])
        self.definitions.setdefault((slot, layer), value)
        self.noted.setdefault((slot, layer), {})[time] = grid
        self.order.append((slot, layer, time, grid))
        return grid

    def _work_out(self, quantity: Quantity, sample: int) -> None:
        model = self.model
        if model.slip:
            quantity.definition = model.slip(self, quantity) or quantity.definition
        try:
            work_out(quantity, model.pins, exact=model.exact)
        except (ValueError, ZeroDivisionError):
            raise Undefined(quantity, sample) from None


def rows_of(grid: Grid, layer: int, units: Units | None) -> list[int]:
    return [row for row in range(grid.shape[0]) if units is None or (layer, row) in units]


def unknown(model: Model, indices: Indices) -> Tracer:
    """A tracer whose formulas hold for any weights, and for any batch that has the shape of this one."""
    return Tracer(model, model.start, model.samples, indices, model.first_step, "unknown")


def state_of(grids: State) -> State:
    """The values in grids of terms."""
    return {
        slot: np.array([cell.value for cell in grid.cells()], object).reshape(grid.shape)
        for slot, grid in grids.items()
    }
