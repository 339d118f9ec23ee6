"""A backend is one way to run an engine. The exact one is here, and the quick ones are in `fast`.

A backend holds the state in a form of its own, "packed". It turns a batch into a job: a function of (packed state,
data), and the data. A job that learns returns the next state and whether a parameter changed. A job that assesses
returns the state with its memory, the loss and the outputs.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from functools import cached_property, lru_cache
from typing import Any, TypeAlias

from nnstep.reading.samples import Indices
from nnstep.subjects.networks.hook import PARAMETERS, State
from nnstep.subjects.networks.training.model import Model
from nnstep.subjects.networks.training.namer import Numbers
from nnstep.subjects.networks.training.tracer import Tracer, state_of

Job: TypeAlias = tuple[Callable[[Any, Any], Any], Any]
SizedJob: TypeAlias = tuple[Callable[[Any, Any], Any], Any, int]
"""A job that learns, with its number of steps."""


class Backend(ABC):
    numbers: Numbers = "floats"
    """How a tracer replays this backend's steps."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.parameters = [slot for slot in model.start if slot[0] in PARAMETERS]
        self._schedule: tuple[list[Indices] | None, list[SizedJob]] = (None, [])
        self._singles: dict[Indices, SizedJob] = {}

    @abstractmethod
    def pack(self, state: State, step: int) -> Any:
        """The state that this step left, in the backend's own form."""

    @abstractmethod
    def unpack(self, packed: Any) -> State: ...

    @abstractmethod
    def fingerprint(self, packed: Any) -> Hashable:
        """Equal for states with equal parameters."""

    @abstractmethod
    def learning(self, indices: Indices) -> Job: ...

    @abstractmethod
    def assessing(self, indices: Indices) -> list[Job]: ...

    @cached_property
    def kept_assessing(self) -> Callable[[Indices], list[Job]]:
        return lru_cache(4)(self.assessing)

    def schedule(self, epoch: int) -> list[SizedJob]:
        """The updates of an epoch. They are made again only if its order differs from that of the last one."""
        if (batches := self.model.batches(epoch)) is not self._schedule[0]:
            self._schedule = batches, [self._singles.get(batch) or self._sized(batch) for batch in batches]
        return self._schedule[1]

    def _sized(self, batch: Indices) -> SizedJob:
        job = (*self.learning(batch), len(batch))
        if len(batch) == 1 and self.model.plan.shuffle_seed is not None:
            self._singles[batch] = job
        return job


class Traced(Backend):
    """Every value passes through the tracer: exact, and the only way to round, pin or make a mistake.

    Its packed state is the state and its step, since a pin names a step.
    """

    numbers = "exact"

    def pack(self, state: State, step: int) -> tuple[State, int]:
        return state, step

    def unpack(self, packed: tuple[State, int]) -> State:
        return dict(packed[0])

    def fingerprint(self, packed: tuple[State, int]) -> Hashable:
        return tuple(value for slot in self.parameters for value in packed[0][slot].flat)

    def learning(self, indices: Indices) -> Job:
        return self._learn, indices

    def assessing(self, indices: Indices) -> list[Job]:
        return [(self._assess, (index,)) for index in indices]

    def _learn(self, packed: tuple[State, int], indices: Indices) -> tuple[tuple[State, int], bool]:
        tracer = Tracer(self.model, packed[0], self.model.samples, indices, packed[1], "exact")
        after = state_of(tracer.learn()), tracer.last_step
        return after, self.fingerprint(after) != self.fingerprint(packed)

    def _assess(self, packed: tuple[State, int], indices: Indices) -> tuple[tuple[State, int], Any, Any]:
        before, step = packed
        state, loss, outputs = Tracer(self.model, before, self.model.samples, indices, step, "exact", [""]).assess()
        memory = state_of({slot: state[slot]}) if (slot := self.model.network.kind.memory) else {}
        return (before | memory, step), loss.at(0, 0).value if loss else 0, [float(o.value) for o in outputs.cells()]
