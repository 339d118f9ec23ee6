"""Numbers, samples and weights, as a lesson prints them."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

import numpy as np

from nnstep.core import numbers
from nnstep.core.maths import Array, Maths, Numeral, Sign, Symbol, Word, chain, listed
from nnstep.core.text import GAP, Phrase, first_few, join, say
from nnstep.page.blocks import Column, Kind, Note, Row, Table
from nnstep.page.working import FORMULA, NAME, VALUE, WORKING, not_shown, value_cell
from nnstep.subjects.networks.activations import WINNER_TAKES_ALL
from nnstep.subjects.networks.hook import PARAMETERS
from nnstep.subjects.networks.training.model import Model
from nnstep.subjects.networks.training.trainer import Position
from nnstep.terms.grid import Floats
from nnstep.terms.spell import Spelling, formula, pattern, shown
from nnstep.terms.term import Quantity

LONG_VECTOR = 10
OFFSETS = {"bias": say("bias", "偏置"), "threshold": say("threshold", "阈值")}
SAMPLE = Column(say("Sample", "样本"), "label")


def equals(left: Maths, right: Maths) -> Maths:
    return chain(left, "=", right)


def vector(parts: Sequence[Maths]) -> Maths:
    """A single number bare, several in brackets, and many cut short."""
    if len(parts) == 1:
        return parts[0]
    return listed(parts if len(parts) <= LONG_VECTOR else [*parts[: LONG_VECTOR - 2], Sign("…")])


def array(rows: Iterable[Iterable[Maths]]) -> Array:
    return Array(tuple(map(tuple, rows)))


def numbered(indices: Sequence[int], most: int = 20) -> Phrase:
    """Samples by their numbers, the first few."""
    return first_few([index + 1 for index in indices[: most + 1]], most)


def left_out(count: Phrase) -> Note:
    return not_shown(count, say("--steps and the step's number", "--steps 加步号"))


class Printer:
    is_blank = False
    """Whether it prints a worksheet."""

    def __init__(self, model: Model, digits: int) -> None:
        self.model, self.digits, self.names, self.layers = model, digits, model.names, model.network.layers
        self.has_contest = self.layers[0].activation is WINNER_TAKES_ALL
        """Whether it is a multi-class perceptron, whose targets are printed as the numbers of their classes."""
        self._formulas: dict[Hashable, tuple[Hashable, Maths]] = {}
        """The latest formula at each place in the network, after the pattern of its line."""

    def formula(self, value: Quantity) -> Maths:
        """A value's formula. It is spelled again only if it differs from that of the step before."""
        term, place = value.definition or value, (value.role, value.at)
        line = value.symbol, pattern(term, value.step)
        if place not in self._formulas or self._formulas[place][0] != line:
            self._formulas[place] = line, formula(term, value.step)
        return self._formulas[place][1]

    def working(self, value: Quantity, *, arithmetic: bool = True) -> tuple[Phrase, Phrase]:
        """A value's arithmetic, if that is wanted, and its result."""
        line = Spelling(value, self.digits)
        return line.working if arithmetic else "", value_cell(line)

    def table(self, values: Iterable[Quantity], title: Phrase = "") -> Table:
        """A row for each value: its name, its formula, its arithmetic and its result."""
        rows = [Row((v.symbol, self.formula(v), *self.working(v)), (v,)) for v in values]
        return Table((NAME, FORMULA, WORKING, VALUE), rows, title)

    def numeral(self, value: numbers.Number, role: str = "weight") -> Maths:
        """A value that was worked out, or a word for one that is too large to hold."""
        overflowed = isinstance(value, float) and not math.isfinite(value)
        return Word(say("overflow", "溢出")) if overflowed else self._finite(value, role)

    def _finite(self, value: numbers.Number, role: str) -> Numeral:
        return Numeral(numbers.shown(value, max(self.digits, self.model.places.get(role, 0))))

    def typed(self, value: numbers.Number) -> Numeral:
        """A given number, in full."""
        return Numeral(numbers.typed(value, self.digits))

    def shown(self, quantities: Sequence[Quantity]) -> Maths:
        return vector([Numeral(shown(quantity, self.digits)) for quantity in quantities])

    def given(self, values: Floats, sample: int) -> Maths:
        """A sample's inputs or targets, as they were typed."""
        column = values[: LONG_VECTOR + 1, sample].tolist()
        return vector([self.typed(self.model.samples.exact(value)) for value in column])

    @cached_property
    def sample_parts(self) -> list[tuple[Symbol, Floats]]:
        """The inputs, any targets and any augmented samples, each with its name."""
        x, d, names = self.model.samples.x, self.model.samples.d, self.names
        targets = d.argmax(axis=0, keepdims=True) + 1.0 if self.has_contest else d
        parts = [(names.whole("given", 0), x), (names.whole("target", len(self.layers)), targets)]
        if names.augmented:
            y = [d, d * x] if names.augmented == "first" else [d * x, d]
            parts.append((names.whole("normal", 0), np.concatenate(y) + 0 if self.layers[0].offset else d * x + 0))
        return [(name, values) for name, values in parts if len(values)]

    def sample_columns(self, kind: Kind) -> list[Column]:
        """A table's columns for `sample_cells`."""
        return [SAMPLE, *(Column(name, kind) for name, _ in self.sample_parts)]

    def sample_cells(self, sample: int) -> list[Phrase]:
        return [sample + 1, *(self.given(values, sample) for _, values in self.sample_parts)]

    def outputs(self, values: Floats) -> Maths:
        return vector([self.numeral(value, "output") for value in values.tolist()])

    def sample_line(self, sample: int) -> list[Maths]:
        return [equals(name, self.given(values, sample)) for name, values in self.sample_parts]

    def parameter(self, position: Position, slot: str, layer: int, row: int, column: int = 0) -> Numeral:
        if position.step == self.model.first_step:
            return self.typed(self.model.start[slot, layer][row, column])
        return self._finite(position.state[slot, layer].item(row, column), "weight")

    def vectors(self, position: Position, slot: str) -> Maths:
        """A one-layer rule's weights or offsets: the one unit's, or each unit's in turn."""
        if self.names.augmented:
            return vector(self.augmented_weights(position))
        units, columns = (range(min(size, LONG_VECTOR + 1)) for size in self.model.start[slot, 1].shape)
        return vector([vector([self.parameter(position, slot, 1, j, i) for i in columns]) for j in units])

    def augmented_weights(self, position: Position) -> list[Maths]:
        """With any bias in its place among them."""
        weights: list[Maths] = [self.parameter(position, "weight", 1, 0, i) for i in range(self.layers[0].width)]
        if self.layers[0].offset:
            weights.insert(
                0 if self.names.augmented == "first" else len(weights), self.parameter(position, "offset", 1, 0)
            )
        return weights

    def net_of(self, position: Position, unit: int) -> Maths:
        """A first-layer unit's weighted sum with its bias or threshold, as x1 − 2·x2 + 0.5."""
        layer = self.layers[0]
        terms: list[tuple[str, list[Maths | str]]] = [
            (self.parameter(position, "weight", 1, unit, i).digits, ["·", self.names.read(0, i)])
            for i in range(layer.width)
        ]
        if layer.offset:
            digits = self.parameter(position, "offset", 1, unit).digits
            terms.append((digits if layer.offset == "bias" else f"-{digits}".removeprefix("--"), []))
        parts: list[Maths | str] = []
        for digits, factor in terms:
            if (size := digits.lstrip("-")) != "0":
                if digits[0] == "-" or parts:
                    parts.append("−" if digits[0] == "-" else "+")
                parts += factor[1:] if size == "1" and factor else [Numeral(size), *factor]
        return chain(*parts) if parts else Numeral("0")

    def weights_name(self, position: Position) -> Symbol:
        """A one-layer rule's w; or W(k), in a notation with a history."""
        if history := self.names.symbols["history"]:
            return Symbol(history, argument=str(position.step if self.names.counts_steps else position.updates))
        return self.names.whole("weight", 1)

    def parameters(self, position: Position, separator: Phrase = GAP, *, learned: bool = False) -> Phrase:
        """The weights in one line. With `learned`, a bias or threshold that is fixed is left out."""
        if not self.names.one_layer:
            return self._named_parameters(position)
        parts = [equals(self.weights_name(position), self.vectors(position, "weight"))]
        if self.layers[0].offset and not self.names.augmented and ("offset" in self.layers[0].learned or not learned):
            parts.append(equals(self.names.whole("offset", 1), self.vectors(position, "offset")))
        if (alpha := position.state.get(("alpha", 1))) is not None:
            parts.append(equals(Symbol("α"), vector([self.numeral(value, "alpha") for value in alpha.flat])))
        return join(parts, separator)

    def _named_parameters(self, position: Position, most: int = 16) -> Phrase:
        if self.model.size > 3 * most:
            return say("{n} weights", "共 {n} 个权值", n=f"{self.model.size:,}")
        parts: list[Phrase] = [
            equals(self.names.of(slot, layer.number, *cell), self.parameter(position, slot, layer.number, *cell))
            for layer in self.layers
            for slot in PARAMETERS
            for cell in self.model.cells(layer.number, slot)
        ]
        return first_few(parts, most, GAP)
