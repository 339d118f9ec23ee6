"""Each gradient of an update as a chain of factors, ∂E/∂o · ∂o/∂net · ∂net/∂w, taken from the engine's own terms."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from nnstep.core.maths import Symbol
from nnstep.subjects.networks.losses import CROSS_ENTROPIES
from nnstep.subjects.networks.notation import derivative
from nnstep.subjects.networks.training.tracer import Tracer
from nnstep.subjects.networks.units import Layer
from nnstep.terms.functions import SLOPE
from nnstep.terms.grid import constant, grid_of
from nnstep.terms.term import MINUS_ONE, ONE, Quantity, Term, rewrite, total


class Chain:
    """It rewrites each gradient's definition in these factors. No value changes."""

    def __init__(self, tracer: Tracer, *, wanted: bool) -> None:
        self.tracer, self.model, self.names = tracer, tracer.model, tracer.model.names
        self.factors: list[Quantity] = []
        self.routes: dict[str, list[Term]] = {}
        """By id, the ways to a δ or a gradient: first the engine's, and then by the factors."""
        for layer in self.model.network.layers[::-1] if wanted else ():
            for unit in range(layer.size):
                self._take_apart(layer, unit)

    def _take_apart(self, layer: Layer, unit: int) -> None:
        tracer, places = self.tracer, range(len(self.tracer.indices))
        signals = [signal for place in places if (signal := tracer.cell("signal", layer.number, unit, place))]
        to_nets = [self._to_net(layer, unit, place, signal) for place, signal in enumerate(signals)]
        net = self.names.of("net", layer.number, unit)
        for slot, column in self._parameters(layer, unit):
            name, shares = self.names.of(slot, layer.number, unit, column), []
            for place, signal in enumerate(signals):
                if slot == "offset" and layer.stands_outside:  # o = f(net − θ), and θ is no part of the net.
                    shares.append(-to_nets[place])
                else:
                    shares.append(
                        to_nets[place] * self._factor(net, name, self._read(layer, slot, column, place), signal)
                    )
            chain = self.model.network.over_batch(grid_of([[total(shares)]]), tracer.batch).at(0)
            gradient = tracer.cell(f"{slot}_gradient", layer.number, unit, column)
            assert gradient is not None and gradient.definition is not None
            if not self.model.slip or math.isclose(chain.value, gradient.definition.value):
                self.routes[gradient.id], gradient.definition = [gradient.definition, chain], chain

    def _parameters(self, layer: Layer, unit: int) -> Iterator[tuple[str, int]]:
        for slot in layer.learned:
            yield from ((slot, column) for row, column in self.model.cells(layer.number, slot) if row == unit)

    def _factor(self, top: Symbol, bottom: Symbol, term: Term, signal: Quantity) -> Quantity:
        """It belongs to the step, and the sample, of its unit's δ."""
        name = derivative(top, replace(bottom, argument=getattr(signal.symbol, "argument", "")))
        self.factors.append(Quantity(name, term.value, "factor", signal.step, signal.at, term, dated=True))
        return self.factors[-1]

    def _read(self, layer: Layer, slot: str, column: int, place: int) -> Term:
        """∂net/∂w is what the weight multiplies."""
        if slot == "offset":
            return ONE if layer.offset == "bias" else MINUS_ONE
        source, row = self.names.source(layer.number, column)
        what, row = ("output", row) if source else self.model.network.kind.columns[row]
        value = self.tracer.cell(what, source, row, place)
        assert value is not None
        return value

    def _to_net(self, layer: Layer, unit: int, place: int, signal: Quantity) -> Term:
        """∂E/∂net: in two factors where it has them, and by way of δ if that is rounded."""
        gradient = self.model.network.gradient
        assert gradient is not None
        loss = self.names.plain("loss")
        net, out = (self.names.of(slot, layer.number, unit) for slot in ("net", "output"))
        if halves := self._halves(layer, unit, place, signal):
            to_output = self._factor(loss, out, gradient.of(grid_of([[halves[0]]])).at(0), signal)
            product = to_output * self._factor(out, net, halves[1], signal)
            by_factors = product / constant([[gradient.factor]]).at(0)
            self.routes[signal.id] = [signal.definition or signal, by_factors]
            if "signal" not in self.model.places and not signal.pinned:
                return product
        return self._factor(loss, net, gradient.of(grid_of([[signal]])).at(0), signal)

    def _halves(self, layer: Layer, unit: int, place: int, signal: Quantity) -> tuple[Term, Term] | None:
        """δ as an error times a slope. Softmax has no one slope, and the LMS rule's loss does not read the output."""
        model, f = self.model, layer.activations[unit]
        if f.name == "softmax" or model.algorithm == "lms" or model.slip or signal.definition is None:
            return None
        net, out = (self.tracer.column(slot, layer.number, place) for slot in ("net", "output"))
        activated = layer.activated(self.tracer.state, grid_of([[each] for each in net])).at(unit)
        slope = f.back(grid_of([[activated]]), grid_of([[out[unit]]]), grid_of([[ONE]])).at(0)
        if model.loss in CROSS_ENTROPIES and layer is model.network.layers[-1]:  # The slope has cancelled in δ.
            return (signal.definition / slope, slope) if slope.value else None
        return rewrite(signal.definition, lambda part: ONE if getattr(part, "operator", None) is SLOPE else None), slope
