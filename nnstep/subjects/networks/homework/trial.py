"""A candidate run through the engine in plain floats, which takes a fraction of a millisecond a step."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property

import numpy as np

from nnstep.subjects.networks.hook import Batch, Note, Slot, State
from nnstep.subjects.networks.training.backends import Arrays, Job, assess
from nnstep.subjects.networks.training.model import Indices, Model, Samples
from nnstep.subjects.networks.training.run import Run
from nnstep.terms.grid import Floats


class Trial(Arrays):
    """The first steps of a run, with every named value kept."""

    def __init__(self, model: Model, steps: int) -> None:
        # Ties and saturation are judged by nets that hold their thresholds.
        model = replace(model, network=replace(model.network, threshold_outside=False))
        super().__init__(model)
        self.noted: dict[Slot, list[Floats]] = defaultdict(list)
        self.updates: list[tuple[State, Batch]] = []
        """What each update began with."""
        self.run = Run(model, self)
        self.run.reach(steps)

    def _hook(self, time: int) -> Note:
        return self._keep

    def _keep(self, slot: str, layer: int, value: Floats) -> Floats:
        if isinstance(value, np.ndarray):  # A starting context is a constant.
            self.noted[slot, layer].append(value)
        return value

    def learning(self, indices: Indices) -> Job:
        return self._update, self._batch(indices)

    def assessing(self, indices: Indices) -> list[Job]:
        return [(self._measure, self._batch(indices))]

    def _update(self, state: State, batch: Batch) -> tuple[State, bool]:
        self.updates.append((state, batch))
        after = self.model.network.learn(state, batch, self._hook)
        return after, any(after[slot].tolist() != state[slot].tolist() for slot in self.parameters)

    def _measure(self, state: State, batch: Batch) -> tuple[State, float, Floats]:
        state, loss, outputs = assess(self.model, state, batch, self._hook)
        return state, 0.0 if loss is None else loss.item(), outputs

    def fingerprint(self, packed: State) -> Hashable:
        return tuple(round(value, 9) for slot in self.parameters for value in packed[slot].ravel().tolist())

    def loss(self, state: State, samples: Samples) -> float:
        """The loss over these samples. Their nets are kept, like a step's."""
        batch = Batch(samples.x, samples.d, None, self.model.starts(samples, tuple(range(len(samples)))))
        with np.errstate(all="raise", under="ignore"):
            return self._measure(state, batch)[1]

    @cached_property
    def gain(self) -> float:
        """How far training lowered the loss."""
        first, last, samples = self.run.first.state, self.run.last.state, self.model.samples
        before = self.loss(first, samples) if self.model.reports_loss else 0.0
        return before - self.loss(last, samples)

    def sizes(self, slot: str, layer: int) -> Floats:
        """A row for each unit, with the size of each value that it has had."""
        return np.abs(np.concatenate(self.noted[slot, layer], axis=1))

    @property
    def largest(self) -> float:
        kept = [value.ravel() for (slot, _), values in self.noted.items() if slot != "loss" for value in values]
        return float(np.abs(np.concatenate(kept)).max())
