"""Four ways to run the one engine. Which of them owns a run's state depends on the scenario alone.

Each turns a batch into a job: a function of (state, data), and the data. Learning returns the next state
and whether a parameter changed. Assessing returns the state with its memory, the loss and the outputs.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from nnstep.subjects.networks.hook import PARAMETERS, Batch, Hook, State, silent
from nnstep.subjects.networks.training.model import Indices, Model, Samples
from nnstep.subjects.networks.training.tracer import Tracer, state_of
from nnstep.terms.emit import NotRational, Program, WholeProgram
from nnstep.terms.grid import Grid, Matrix, added, row_sums, stack
from nnstep.terms.tape import Tape
from nnstep.terms.term import Quantity

Job: TypeAlias = tuple[Callable[[Any, Any], Any], Any]

TAPED_SEQUENCE = 64
"""A longer sequence would take longer to record than recording saves."""
COMPILED_SIZE = 150
"""Up to this many parameters × samples in an update, code over single numbers is faster than numpy."""
COMPILED_SEQUENCE = 20_000
"""The same for a network with a memory, which numpy must take a pattern at a time."""


def assess(model: Model, state: State, batch: Batch, hook: Hook) -> tuple[State, Matrix, Matrix]:
    """A forward pass: the state with its memory, the summed loss (None with no targets), and the outputs."""
    moments, state = model.network.sweep(state, batch, hook)
    losses = (row_sums(model.network.error(*m.layers[-1][1:], m.d, m.note)) for m in moments)
    return (
        state,
        added(list(losses)) if batch.d.shape[0] else None,
        stack([moment.layers[-1].out.T for moment in moments]),
    )


class Backend(ABC):
    numbers: Any = "floats"
    """How a tracer replays this backend's steps."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.parameters = [slot for slot in model.start if slot[0] in PARAMETERS]

    def pack(self, state: State) -> Any:
        return state

    def unpack(self, packed: Any) -> State:
        return dict(packed)

    def fingerprint(self, packed: Any) -> Hashable:
        """Equal for states with equal parameters."""
        return tuple(value for slot in self.parameters for value in packed[slot].flat)

    @abstractmethod
    def learning(self, indices: Indices) -> Job: ...

    @abstractmethod
    def assessing(self, indices: Indices) -> list[Job]: ...


class Traced(Backend):
    """Every value passes through the tracer: exact, and the only way to round, pin or slip."""

    numbers = "exact"
    _DONE = ("done", 0)
    """The state carries its step, since a pin names one."""

    def pack_at(self, state: State, step: int) -> State:
        return state | {self._DONE: step}

    def unpack(self, packed: State) -> State:
        return {slot: matrix for slot, matrix in packed.items() if slot != self._DONE}

    def learning(self, indices: Indices) -> Job:
        return self._learn, indices

    def assessing(self, indices: Indices) -> list[Job]:
        return [(self._assess, (index,)) for index in indices]

    def _learn(self, packed: State, indices: Indices) -> tuple[State, bool]:
        tracer = Tracer(self.model, self.unpack(packed), self.model.samples, indices, packed[self._DONE], "exact")
        after = state_of(self.model.network.learn(tracer.state, tracer.batch, tracer.hook))
        changed = self.fingerprint(after) != self.fingerprint(packed)
        return self.pack_at(after, tracer.last_step), changed

    def _assess(self, packed: State, indices: Indices) -> tuple[State, Any, Any]:
        tracer = Tracer(self.model, self.unpack(packed), self.model.samples, indices, packed[self._DONE], "exact", [""])
        state, loss, outputs = assess(self.model, tracer.state, tracer.batch, tracer.hook)
        memory = state_of({slot: state[slot]}) if (slot := self.model.network.kind.memory) else {}
        return packed | memory, loss.at(0, 0).value if loss else 0, [float(o.value) for o in outputs.cells()]


class Arrays(Backend):
    """The engine as plain numpy. The calls of an update are recorded once, and then repeated."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._taped: dict[Hashable, Callable[..., Any]] = {}

    def pack(self, state: State) -> State:
        return {slot: matrix.astype(float) for slot, matrix in state.items()}

    def learning(self, indices: Indices) -> Job:
        batch = self._batch(indices)
        if len(batch.starts) > TAPED_SEQUENCE:
            return partial(self._learn, partial(self.model.network.learn, hook=silent)), batch
        if (key := (len(indices), batch.starts)) not in self._taped:
            self._taped[key] = partial(self._learn, self._record(batch))
        return self._taped[key], batch

    def assessing(self, indices: Indices) -> list[Job]:
        return [(self._assess, self._batch(indices))]

    def _batch(self, indices: Indices) -> Batch:
        samples, picked = self.model.samples, np.array(indices)
        x, d = samples.x.take(picked, axis=1), samples.d.take(picked, axis=1)
        return Batch(x, d, None, self.model.starts(samples, indices))

    def _record(self, batch: Batch) -> Callable[[State, Batch], State]:
        tape = Tape()
        state = {slot: tape.take(f"state[{slot!r}]", m) for slot, m in self.pack(self.model.start).items()}
        taped = batch._replace(x=tape.take("data.x", batch.x), d=tape.take("data.d", batch.d))
        with np.errstate(all="ignore"):
            after = self.model.network.learn(state, taped, silent)
        return tape.function(after)

    def _learn(self, learn: Callable[[State, Batch], State], state: State, batch: Batch) -> tuple[State, bool]:
        after = learn(state, batch)
        counted = self.model.names.one_layer  # Only a one-layer rule reports its number of updates.
        return after, not counted or any((after[slot] != state[slot]).any() for slot in self.parameters)

    def _assess(self, state: State, batch: Batch) -> tuple[State, float, Any]:
        state, loss, outputs = assess(self.model, state, batch, silent)
        return state, 0.0 if loss is None else loss.item(), outputs.ravel()


class Compiled(Backend):
    """One update traced with unknown values and emitted as straight-line Python. The state is a tuple."""

    program = Program

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.slots = [*self.parameters, *(slot for slot in model.start if slot not in self.parameters)]
        self.scales = dict.fromkeys(self.slots, 1)
        self._count = sum(model.start[slot].size for slot in self.parameters)
        self._functions: dict[Hashable, Callable[..., Any]] = {}
        self._rows, self._row_scales = self._table(model.samples)

    def pack(self, state: State) -> tuple[Any, ...]:
        return tuple(float(value) for slot in self.slots for value in state[slot].flat)

    def unpack(self, packed: Sequence[Any]) -> State:
        state, values = {}, iter(packed)
        for slot in self.slots:
            matrix = self.model.start[slot]
            state[slot] = self._array([next(values) for _ in range(matrix.size)], self.scales[slot]).reshape(
                matrix.shape
            )
        return state

    def fingerprint(self, packed: tuple[Any, ...]) -> Hashable:
        return packed[: self._count]

    def learning(self, indices: Indices) -> Job:
        return self._job(self._emit_learning, indices)

    def assessing(self, indices: Indices) -> list[Job]:
        return [self._job(self._emit_assessing, (index,)) for index in indices]

    def _array(self, values: list[Any], scale: int) -> Matrix:
        return np.array(values, float)

    def _table(self, samples: Samples) -> tuple[list[list[Any]], list[int]]:
        """Each sample's inputs, targets and index; and the scale of each of those."""
        rows = np.concatenate([samples.x, samples.d, [np.arange(len(samples))]])
        return rows.T.tolist(), [1] * len(rows)

    def _job(self, emit: Callable[[Tracer], Callable[..., Any]], indices: Indices) -> Job:
        key, rows = (emit, len(indices), self.model.starts(self.model.samples, indices)), self._rows
        if (function := self._functions.get(key)) is None:
            function = self._functions[key] = emit(self._tracer(indices))
        return function, rows[indices[0]] if len(indices) == 1 else [v for i in indices for v in rows[i]]

    def _tracer(self, indices: Indices) -> Tracer:
        model = self.model
        return Tracer(model, model.start, model.samples, indices, model.first_step, "unknown")

    def _program(self, tracer: Tracer, *, guarded: bool = False) -> Program:
        """The tracer's values as lines of code. A guard ends the update as soon as every signal is 0."""
        program, batch = self.program(), tracer.batch
        program.unpack(
            "state", [(cell, self.scales[slot]) for slot in self.slots for cell in tracer.state[slot].cells()]
        )
        scales = self._row_scales * len(tracer.indices)
        program.unpack("data", zip(stack([batch.x, batch.d, batch.index]).T.cells(), scales, strict=True))
        for slot, _, _, grid in tracer.order:
            cells = [cell for cell in grid.cells() if isinstance(cell, Quantity)]
            for cell in cells:
                program.assign(cell)
            if guarded and slot == "signal":
                signals = " or ".join(program.code(cell).source for cell in cells)
                program.lines.append(f"if not ({signals}): return state, False")
        return program

    def _packed(self, program: Program, state: dict[Any, Grid]) -> str:
        cells = (program.source(cell, self.scales[slot]) for slot in self.slots for cell in state[slot].cells())
        return f"({', '.join(cells)},)"

    def _emit_learning(self, tracer: Tracer) -> Callable[..., Any]:
        after = self.model.network.learn(tracer.state, tracer.batch, tracer.hook)
        program = self._program(tracer, guarded=self.model.exact)
        program.lines.append(f"after = {self._packed(program, after)}")
        changed = f"after[0] != state0 or after[:{self._count}] != state[:{self._count}]"
        return program.function(f"after, {changed}")

    def _emit_assessing(self, tracer: Tracer) -> Callable[..., Any]:
        after, loss, outputs = assess(self.model, tracer.state, tracer.batch, tracer.hook)
        program = self._program(tracer)
        state = self._packed(program, after) if self.model.network.kind.memory else "state"
        codes = [program.code(cell) for cell in [*(loss.cells() if loss else []), *outputs.cells()]]
        values = ["0"] * (not loss) + [f"{source} / {scale:#x}" if scale > 1 else source for source, scale in codes]
        return program.function(f"{state}, {values[0]}, [{', '.join(values[1:])}]")


class Whole(Compiled):
    """Generated code over whole numbers, for threshold units: exact however long the run."""

    numbers = "exact"
    program = WholeProgram

    def __init__(self, model: Model) -> None:
        """Find the unit that each slot counts in: one that an update does not make finer."""
        super().__init__(model)
        self.scales = {slot: math.lcm(*(v.denominator for v in model.start[slot].flat)) for slot in self.slots}
        tracer = self._tracer((0,))
        after = model.network.learn(tracer.state, tracer.batch, tracer.hook)
        for _ in range(4):
            program, before = self._program(tracer), self.scales
            self.scales = {s: math.lcm(before[s], *(program.code(c).scale for c in after[s].cells())) for s in before}
            if self.scales == before:
                self.assessing((0,))
                return
        raise NotRational

    def pack(self, state: State) -> tuple[Any, ...]:
        return tuple(int(value * self.scales[slot]) for slot in self.slots for value in state[slot].flat)

    def _array(self, values: list[Any], scale: int) -> Matrix:
        return np.array([Fraction(value, scale) for value in values], object)

    def _table(self, samples: Samples) -> tuple[list[list[Any]], list[int]]:
        parts, scales = [], []
        for values in (samples.x, samples.d):
            wholes, scale = samples.whole(values)
            parts.append(wholes)
            scales += [scale] * len(values)
        rows = np.concatenate([*parts, np.array([range(len(samples))], object)])
        return rows.T.tolist(), [*scales, 1]


def fastest(model: Model) -> Backend:
    """The backend for the steps that need not be traced."""
    if model.by_hand or (model.exact and (model.pins or model.network.kind.memory)):
        return Traced(model)
    if model.exact:
        try:
            return Whole(model)
        except NotRational:
            return Traced(model)
    work = model.size * max(map(len, model.batches(1)))
    sequence = model.network.kind.memory and model.size <= COMPILED_SIZE and model.plan.epochs >= 50
    return Compiled(model) if work <= (COMPILED_SEQUENCE if sequence else COMPILED_SIZE) else Arrays(model)
