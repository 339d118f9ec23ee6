"""The bookkeeping behind `perceptron.train` and `backprop.train`, which lets a run pause and go on from any step."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from nnstep.core.numbers import Number
from nnstep.subjects.networks.hook import State
from nnstep.subjects.networks.training.backend import Backend


@dataclass(frozen=True, eq=False)
class Position:
    """Where a run stands between two updates."""

    backend: Backend
    packed: Any
    step: int
    """The last step done."""
    epoch: int = 1
    index: int = 0
    """The next update's place in the epoch."""
    updates: int = 0
    epoch_updates: int = 0
    """The updates so far in this epoch; at an epoch's start, those of the one before."""
    begun: bool = False
    """Whether a step of this epoch has been done."""
    stopped: str = ""
    """Why the run ends here, if it does."""

    @cached_property
    def state(self) -> State:
        return self.backend.unpack(self.packed)

    @property
    def batch(self) -> tuple[int, ...]:
        """The samples of the next update."""
        return self.backend.model.batches(self.epoch)[self.index]

    def sample(self, step: int) -> int:
        """The sample of a step of the next update."""
        return self.batch[step - self.step - 1]

    def on(self, backend: Backend) -> Position:
        return replace(self, backend=backend, packed=backend.pack(self.state, self.step))


class Checkpoints(list[Position]):
    """Evenly spaced positions. When there are too many, every other one is dropped and the spacing doubles."""

    def __init__(self, first: Position, most: int) -> None:
        super().__init__([first])
        self.most, self.spacing = most, 1

    def add(self, position: Position) -> None:
        self.append(position)
        if len(self) > self.most:
            self[:], self.spacing = self[::2], self.spacing * 2


class Paused(Exception):
    """Raised through a training loop when it has done the steps that were asked for."""


class Trainer:
    """Moves on from a position by one update, and by as many more as end by step `until`."""

    def __init__(
        self, start: Position, until: int, seen: dict[Hashable, int], epoch_starts: Checkpoints | None
    ) -> None:
        """`seen` has the first epoch that began with each set of weights. A replay has no `epoch_starts` to add to."""
        self.backend, self.packed, self.step = start.backend, start.packed, start.step
        self.epoch, self.index, self.updates = start.epoch, start.index, start.updates
        self.until, self._seen, self._epoch_starts = max(until, start.step + len(start.batch)), seen, epoch_starts
        self._jobs = start.backend.schedule(start.epoch)
        self._step_before_epoch = -1 if start.begun else start.step
        self._updates_before_epoch = start.updates - (start.epoch_updates if start.begun else 0)
        self._last_epoch_updates = 0
        self._plan = start.backend.model.plan
        goal = None if epoch_starts is None else self._plan.until_loss  # What is replayed did not reach it.
        self._goal = goal if goal is None or start.backend.numbers == "exact" else float(goal)

    def rest_of_epoch(self) -> range:
        """The places in this epoch's order of the samples, or batches, that are still to come."""
        if self._plan.shuffle_seed is not None:
            self._jobs = self.backend.schedule(self.epoch)
        return range(self.index, len(self._jobs))

    def present(self, index: int) -> bool:
        """Let the network `learn` from the sample or batch at this place, and return whether a weight changed."""
        self.index = index
        learn, data, size = self._jobs[index]
        if (step := self.step + size) > self.until:
            raise Paused
        self.packed, changed = learn(self.packed, data)
        self.step = step
        if changed:
            self.updates += 1
            return True
        return False

    @property
    def epoch_updates(self) -> int:
        return self.updates - self._updates_before_epoch

    def end_epoch(self) -> None:
        self._last_epoch_updates = self.updates - self._updates_before_epoch
        self._step_before_epoch, self._updates_before_epoch = self.step, self.updates
        self.epoch, self.index = self.epoch + 1, 0
        if self._epoch_starts is None:
            if self.step >= self.until:
                raise Paused  # A replay need not find out again whether training stops here.
        elif (self.epoch - 1) % self._epoch_starts.spacing == 0:
            self._epoch_starts.add(self.position())

    def errors(self) -> Iterator[Number]:
        """The loss of each training sample in turn, or of all at once, with the weights as they are."""
        packed = self.packed
        for assess, data in self.backend.kept_assessing(self._plan.training):
            packed, loss, _ = assess(packed, data)
            yield loss

    def loss_has_reached_goal(self) -> bool:
        """Whether the total loss is at most the plan's `until_loss`. It is added up only as far as is needed."""
        if self._goal is None:
            return False
        total: Any = 0
        for loss in self.errors():
            total += loss
            if total > self._goal:
                return False
        return True

    def has_had_these_weights(self) -> bool:
        """Whether an earlier epoch began with the same weights, so that training would go round for ever."""
        return self._seen.setdefault(self.backend.fingerprint(self.packed), self.epoch) < self.epoch

    def position(self, stopped: str = "") -> Position:
        begun = self.step != self._step_before_epoch
        recent = self.epoch_updates if begun else self._last_epoch_updates
        return Position(
            self.backend, self.packed, self.step, self.epoch, self.index, self.updates, recent, begun, stopped
        )
