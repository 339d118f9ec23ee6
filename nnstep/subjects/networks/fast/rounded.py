"""A long run that is rounded as by hand. An update's terms are made once, and worked again with new numbers."""

from __future__ import annotations

from functools import lru_cache
from operator import attrgetter

import numpy as np

from nnstep.reading.samples import Indices
from nnstep.subjects.networks.hook import State
from nnstep.subjects.networks.training.backend import Job, Traced
from nnstep.subjects.networks.training.model import Model
from nnstep.subjects.networks.training.tracer import unknown
from nnstep.terms.grid import stack
from nnstep.terms.recorder import kept
from nnstep.terms.term import Quantity, evaluate

_VALUE = attrgetter("value")


class Rounded(Traced):
    """It gives what `Traced` gives, wherever no formula depends on a value or on the step."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._updates: dict[tuple[int, tuple[bool, ...]], _Update] = {}

    def learning(self, indices: Indices) -> Job:
        return self._repeat, indices

    def _repeat(self, packed: tuple[State, int], indices: Indices) -> tuple[tuple[State, int], bool]:
        shape = len(indices), self.model.starts(self.model.samples, indices)
        if shape not in self._updates:
            self._updates[shape] = _Update(self.model, indices)
        after = self._updates[shape].work(packed[0], indices), packed[1] + len(indices)
        return after, self.fingerprint(after) != self.fingerprint(packed)


class _Update:
    """The quantities that an update reads, those that it works out, and the terms of the state that it leaves."""

    def __init__(self, model: Model, indices: Indices) -> None:
        tracer = unknown(model, indices)
        self._model, batch, self._exact = model, tracer.batch, lru_cache(4096)(model.samples.exact)
        self._before = {slot: grid.cells() for slot, grid in tracer.state.items()}
        self._data = stack([batch.x, batch.d, batch.index]).T.cells()
        self._after = {slot: grid.cells() for slot, grid in tracer.learn().items()}
        self._lines = [cell for *_, grid in tracer.order for cell in grid.cells() if isinstance(cell, Quantity)]

    def work(self, state: State, indices: Indices) -> State:
        self._put_in(state, indices)
        for line in self._lines:
            line.value = kept(evaluate(line.definition or line, _VALUE), line.places, exact=self._model.exact)
        return {
            slot: np.array([evaluate(cell, _VALUE) for cell in cells], object).reshape(state[slot].shape)
            for slot, cells in self._after.items()
        }

    def _put_in(self, state: State, indices: Indices) -> None:
        for slot, cells in self._before.items():
            for cell, value in zip(cells, state[slot].flat, strict=True):
                if isinstance(cell, Quantity):  # A gap is not one.
                    cell.value = value
        x, d = self._model.samples.x, self._model.samples.d
        data = [value for index in indices for value in (*x[:, index].tolist(), *d[:, index].tolist(), float(index))]
        for cell, value in zip(self._data, data, strict=True):
            cell.value = self._exact(value)
