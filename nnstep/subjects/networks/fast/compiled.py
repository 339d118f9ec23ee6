"""An engine as generated Python over single numbers, which for a small network is many times faster than numpy."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from nnstep.reading.samples import Indices, Samples
from nnstep.subjects.networks.fast.emit import NotRational, Program, WholeProgram
from nnstep.subjects.networks.hook import Batch, State
from nnstep.subjects.networks.training.backend import Backend, Job
from nnstep.subjects.networks.training.model import Model
from nnstep.subjects.networks.training.namer import GRADIENTS
from nnstep.subjects.networks.training.tracer import Tracer, unknown
from nnstep.terms.grid import Floats, Grid, Matrix, stack
from nnstep.terms.term import ZERO, Quantity, Term


class Compiled(Backend):
    """One update traced with unknown values and emitted as straight-line Python. The state is a tuple."""

    program = Program

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.slots = [*self.parameters, *(slot for slot in model.start if slot not in self.parameters)]
        self.scales = dict.fromkeys(self.slots, 1)
        """What each slot's values are multiplied by when they are packed."""
        self._count = sum(model.start[slot].size for slot in self.parameters)
        self._functions: dict[Hashable, Callable[..., Any]] = {}
        self._rows, self._row_scales = self._table(model.samples)

    def pack(self, state: State, step: int) -> tuple[Any, ...]:
        return tuple(float(value) for slot in self.slots for value in state[slot].flat)

    def unpack(self, packed: Sequence[Any]) -> State:
        state, values = {}, iter(packed)
        for slot in self.slots:
            matrix = self.model.start[slot]
            own = [next(values) for _ in range(matrix.size)]
            state[slot] = self._array(own, self.scales[slot]).reshape(matrix.shape)
        return state

    def fingerprint(self, packed: tuple[Any, ...]) -> Hashable:
        return packed[: self._count]

    def learning(self, indices: Indices) -> Job:
        return self._job(self._emit_learning, indices)

    def assessing(self, indices: Indices) -> list[Job]:
        return [self._job(self._emit_assessing, (index,)) for index in indices]

    def largest(self, tracer: Tracer, groups: Mapping[str, list[Term]]) -> Callable[[State, Batch], dict[str, float]]:
        """For terms over the values of an update with unknown numbers: a function that gives each group's largest."""
        program = self._program(tracer)
        entries = (f"{name!r}: max([{', '.join(map(program.source, terms))}])" for name, terms in groups.items())
        function = program.function(f"{{{', '.join(entries)}}}")

        def largest(state: State, batch: Batch) -> Any:
            no_index = batch.x[:1]
            return function(self.pack(state, 0), np.concatenate([batch.x, batch.d, no_index]).T.ravel().tolist())

        return largest

    def _array(self, values: list[Any], scale: int) -> Matrix:
        return np.array(values, float)

    def _table(self, samples: Samples) -> tuple[list[list[Any]], list[int]]:
        """Each sample's inputs, targets and index; and the scale of each of those."""
        rows = np.concatenate([samples.x, samples.d, [np.arange(len(samples))]])
        return rows.T.tolist(), [1] * len(rows)

    def _job(self, emit: Callable[[Tracer], Callable[..., Any]], indices: Indices) -> Job:
        key, rows = (emit, len(indices), self.model.starts(self.model.samples, indices)), self._rows
        if (function := self._functions.get(key)) is None:
            function = self._functions[key] = emit(unknown(self.model, indices))
        return function, rows[indices[0]] if len(indices) == 1 else [v for i in indices for v in rows[i]]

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
                program.assign(cell, inline=slot in GRADIENTS)
            if guarded and slot == "signal":
                signals = " or ".join(program.code(cell).source for cell in cells)
                program.lines.append(f"if not ({signals}): return state, False")
        return program

    def _packed(self, program: Program, state: dict[Any, Grid]) -> str:
        cells = (program.source(cell, self.scales[slot]) for slot in self.slots for cell in state[slot].cells())
        return f"({', '.join(cells)},)"

    def _emit_learning(self, tracer: Tracer) -> Callable[..., Any]:
        after = tracer.learn()
        program = self._program(tracer, guarded=self.model.exact)
        program.lines.append(f"after = {self._packed(program, after)}")
        changed = f"after[0] != state0 or after[:{self._count}] != state[:{self._count}]"
        return program.function(f"after, {changed}")

    def _emit_assessing(self, tracer: Tracer) -> Callable[..., Any]:
        after, loss, outputs = tracer.assess()
        program = self._program(tracer)
        state = self._packed(program, after) if self.model.network.kind.memory else "state"
        codes = map(program.code, [loss.at(0, 0) if loss else ZERO, *outputs.cells()])
        total, *values = (f"{source} / {scale:#x}" if scale > 1 else source for source, scale in codes)
        return program.function(f"{state}, {total}, [{', '.join(values)}]")


class Whole(Compiled):
    """Generated code over whole numbers, for threshold units: exact however long the run."""

    numbers = "exact"
    program = WholeProgram

    def __init__(self, model: Model) -> None:
        """Find the unit that each slot counts in: one that an update does not make finer."""
        super().__init__(model)
        self.scales = {slot: math.lcm(*(v.denominator for v in model.start[slot].flat)) for slot in self.slots}
        tracer = unknown(model, (0,))
        after = tracer.learn()
        for _ in range(4):
            program, before = self._program(tracer), self.scales
            self.scales = {s: math.lcm(before[s], *(program.code(c).scale for c in after[s].cells())) for s in before}
            if self.scales == before:
                self.assessing((0,))
                return
        raise NotRational

    def learning(self, indices: Indices) -> Job:
        """A batch's change is the sum of those that its samples would each make, so any size needs no more code."""
        if len(indices) == 1 or not self.model.plan.verifies:
            return super().learning(indices)
        learn, _ = super().learning(indices[:1])

        def learn_all(state: tuple[int, ...], rows: list[Any]) -> tuple[tuple[int, ...], bool]:
            each = [after for after, changed in (learn(state, row) for row in rows) if changed]
            summed = tuple([sum(news) - (len(each) - 1) * old for old, *news in zip(state, *each, strict=True)])
            return summed, summed != state

        return learn_all, [self._rows[index] for index in indices]

    def pack(self, state: State, step: int) -> tuple[Any, ...]:
        return tuple(int(value * self.scales[slot]) for slot in self.slots for value in state[slot].flat)

    def _array(self, values: list[Any], scale: int) -> Matrix:
        return np.array([Fraction(value, scale) for value in values], object)

    def _table(self, samples: Samples) -> tuple[list[list[Any]], list[int]]:
        parts, scales = [], []
        for values in (samples.x, samples.d):
            wholes, scale = _as_wholes(samples, values)
            parts.append(wholes)
            scales += [scale] * len(values)
        rows = np.concatenate([*parts, np.array([range(len(samples))], object)])
        return rows.T.tolist(), [*scales, 1]


def _as_wholes(samples: Samples, values: Floats) -> tuple[Matrix, int]:
    """The inputs or the targets as whole numbers, and what they were all multiplied by."""
    distinct, places = np.unique(values, return_inverse=True)
    ratios = [samples.exact(value).as_integer_ratio() for value in distinct.tolist()]
    scale = math.lcm(*{bottom for _, bottom in ratios})
    wholes = np.array([top * (scale // bottom) for top, bottom in ratios], object)
    return wholes[places].reshape(values.shape), scale
