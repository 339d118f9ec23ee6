"""A run together with its scenario, and the small phrases that every part of its lesson uses."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import numpy as np

from nnstep.core import numbers
from nnstep.core.maths import Maths, Numeral, Sign, Symbol, Word, chain, listed
from nnstep.core.text import Phrase, join, say
from nnstep.page.blocks import Note
from nnstep.subjects.networks.reading.setup import Setup
from nnstep.subjects.networks.training.model import Indices, Model
from nnstep.subjects.networks.training.run import Training
from nnstep.subjects.networks.training.tracer import Tracer
from nnstep.subjects.networks.training.trainer import Position
from nnstep.terms.grid import Floats
from nnstep.terms.spell import shown
from nnstep.terms.term import Quantity

T = TypeVar("T")

LONG_VECTOR = 10
REMEMBERED = 600
"""The parameter × steps whose working is kept, which covers an exercise done by hand."""
GAP = "   "
"""What stands between the values of one line."""


@dataclass(frozen=True)
class Replay:
    """One update, traced."""

    before: Position
    tracer: Tracer
    run: Training

    @cached_property
    def after(self) -> Position:
        return self.run.after(self.before)


class Later(Sequence[T]):
    """Parts that are worked out only if they are used, as a step's picture mostly is not."""

    def __init__(self, make: Callable[[], Iterable[T]]) -> None:
        self._make = make

    @cached_property
    def _parts(self) -> list[T]:
        return list(self._make())

    def __getitem__(self, index: Any) -> Any:
        return self._parts[index]

    def __len__(self) -> int:
        return len(self._parts)


def equals(left: Maths, right: Maths) -> Maths:
    return chain(left, "=", right)


def vector(parts: Sequence[Maths]) -> Maths:
    """A single number bare, several in brackets, and many cut short."""
    if len(parts) == 1:
        return parts[0]
    return listed(parts if len(parts) <= LONG_VECTOR else [*parts[: LONG_VECTOR - 2], Sign("…")])


def numbered(indices: Sequence[int], most: int = 20) -> Phrase:
    """Samples by their numbers, the first few."""
    return join([*(index + 1 for index in indices[:most]), *["…"] * (len(indices) > most)])


def left_out(count: Phrase) -> Note:
    note = say(
        "Not shown: {count}. Name a step with --steps to see all of it.",
        "另有 {count}未显示。用 --steps 指定步号可查看该步的全部内容。",
        count=count,
    )
    return Note(note, "muted")


class Course:
    def __init__(self, setup: Setup, model: Model, run: Training | None = None) -> None:
        self.setup, self.model, self.run = setup, model, run or Training(model)
        self.keys, self.names, self.digits = setup.keys, model.names, setup.keys.digits
        self.network, self.layers = model.network, model.network.layers
        self.replay = lru_cache(max(4, min(64, REMEMBERED // model.size)))(self._replay)
        self._latest: Replay | None = None

    @property
    def last(self) -> int:
        return len(self.layers)

    @property
    def everyone(self) -> Indices:
        return tuple(range(len(self.model.samples)))

    @property
    def remembered(self) -> Phrase:
        """Whose outputs a recurrent network keeps, in words."""
        if self.network.kind.memory == ("output", self.last):
            return say("network's outputs", "网络的输出")
        if self.last == 2:
            return say("hidden outputs", "隐层的输出")
        return say("first hidden layer's outputs", "第一个隐层的输出")

    def _replay(self, step: int) -> Replay:
        latest = self._latest
        if latest is None or not latest.before.step < step <= latest.tracer.last_step:
            self.run.reach(step)
            before = self.run.before(step)
            latest = self._latest = Replay(before, self.run.trace(before), self.run)
        return latest

    @cached_property
    def example(self) -> Tracer:
        """The first update, for its formulas alone. It makes no slip, and overflows without complaint."""
        return self.run.trace(self.run.first, "floats")

    @cached_property
    def outputs(self) -> Floats:
        """Each sample's outputs with the final weights, as a row."""
        return self.run.assess(self.run.last, self.everyone)[1]

    @property
    def overflows(self) -> bool:
        """Whether some value is too large to hold when the samples are run through the final weights."""
        return not np.isfinite(self.outputs).all()

    @cached_property
    def predicted(self) -> Tracer | None:
        """The scenario's `predict` inputs, run through the final weights."""
        if (inputs := self.keys.predict) is None or self.run.last.stopped == "diverged":
            return None
        indices = tuple(range(len(inputs)))
        tracer = self.run.trace_forward(self.run.last, inputs, indices, [f"p{index + 1}" for index in indices])
        if not all(grid.numbers is None or np.isfinite(grid.numbers).all() for *_, grid in tracer.order):
            raise OverflowError
        return tracer

    @property
    def predictions(self) -> Floats:
        tracer = self.predicted
        places = range(len(tracer.indices) if tracer else 0)
        rows = [[o.value for o in tracer.column("output", self.last, place)] for place in places if tracer]
        return np.array(rows, float).reshape(len(places), self.layers[-1].size)

    def numeral(self, value: numbers.Number, role: str = "weight") -> Maths:
        """A value that was worked out, or a word for one that is too large to hold."""
        overflowed = isinstance(value, float) and not np.isfinite(value)
        return Word(say("overflow", "溢出")) if overflowed else self._finite(value, role)

    def _finite(self, value: numbers.Number, role: str) -> Numeral:
        return Numeral(numbers.shown(value, max(self.digits, self.model.places.get(role, 0))))

    def typed(self, value: numbers.Number) -> Numeral:
        return Numeral(numbers.typed(value, self.digits))

    def shown(self, quantities: Sequence[Quantity]) -> Maths:
        return vector([Numeral(shown(quantity, self.digits)) for quantity in quantities])

    def given(self, values: Floats, sample: int) -> Maths:
        """A sample's inputs or targets, as they were typed."""
        column = values[: LONG_VECTOR + 1, sample].tolist()
        return vector([self.typed(self.model.samples.exact(value)) for value in column])

    def sample_parts(self) -> list[tuple[Symbol, Floats]]:
        """The inputs and any targets, each with its name."""
        samples = self.model.samples
        parts = [(self.whole_name("given", 0), samples.x), (self.whole_name("target", self.last), samples.d)]
        return [(name, values) for name, values in parts if len(values)]

    def sample_line(self, sample: int) -> list[Maths]:
        return [equals(name, self.given(values, sample)) for name, values in self.sample_parts()]

    def whole_name(self, slot: str, layer: int) -> Symbol:
        """A slot's symbol with no unit's number: x, d, w."""
        symbol = self.names.of(slot, layer, 0)
        return replace(symbol, indices=tuple(index for index in symbol.indices if not index.isdigit()))

    def parameter(self, position: Position, slot: str, layer: int, row: int, column: int = 0) -> Numeral:
        value = position.state[slot, layer].item(row, column)
        if position.step == self.model.first_step:
            return self.typed(self.model.start[slot, layer][row, column])
        return self._finite(value, "weight")

    def weight_vectors(self, position: Position) -> Maths:
        """A one-layer rule's weights: a vector, or one for each unit."""
        layer = self.layers[0]
        columns, units = range(min(layer.width, LONG_VECTOR + 1)), range(min(layer.size, LONG_VECTOR + 1))
        return vector([vector([self.parameter(position, "weight", 1, j, i) for i in columns]) for j in units])

    def offset_vector(self, position: Position) -> Maths:
        return vector([self.parameter(position, "offset", 1, unit) for unit in range(self.layers[0].size)])

    @property
    def counts_steps(self) -> bool:
        """Whether W(k) is the weights after k steps, and not after k changes."""
        return self.names.symbols["history_counts"] == "steps"

    def weights_name(self, position: Position) -> Symbol:
        """A one-layer rule's w; or W(k), in a notation with a history."""
        if history := self.names.symbols["history"]:
            return Symbol(history, argument=str(position.step if self.counts_steps else position.updates))
        return self.whole_name("weight", 1)

    def parameters(self, position: Position, separator: Phrase = GAP) -> Phrase:
        """The weights in one line."""
        if not self.names.one_layer:
            return self._named_parameters(position)
        parts = [equals(self.weights_name(position), self.weight_vectors(position))]
        if self.layers[0].offset:
            parts.append(equals(self.whole_name("offset", 1), self.offset_vector(position)))
        if (alpha := position.state.get(("alpha", 1))) is not None:
            parts.append(equals(Symbol("α"), vector([self.numeral(value, "alpha") for value in alpha.flat])))
        return join(parts, separator)

    def cells(self, layer: int, slot: str) -> list[tuple[int, int]]:
        """The (unit, column) of each parameter that a layer has in a slot."""
        own, matrix = self.layers[layer - 1], self.model.start.get((slot, layer))
        if matrix is None:
            return []
        rows = [row for row in range(own.size) if slot != "distortion" or own.products[row]]
        return [(j, i) for j in rows for i in range(matrix.shape[1]) if slot != "weight" or (j, i) not in own.gaps]

    def _named_parameters(self, position: Position, most: int = 16) -> Phrase:
        if self.model.size > 3 * most:
            return say("{n} weights", "共 {n} 个权值", n=f"{self.model.size:,}")
        parts: list[Phrase] = [
            equals(self.names.of(slot, layer.number, *cell), self.parameter(position, slot, layer.number, *cell))
            for layer in self.layers
            for slot in ("weight", "offset", "distortion")
            for cell in self.cells(layer.number, slot)
        ]
        return join(parts if len(parts) <= most else [*parts[:most], "…"], GAP)
