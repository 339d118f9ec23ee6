"""Forward, backward, update (Rumelhart, Hinton and Williams, 1986). A one-layer rule is its shortest case.

These lines run over float arrays to train, and over grids of terms to explain.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from nnstep.subjects.networks.hook import Batch, Hook, Note, State
from nnstep.subjects.networks.kinds import Kind
from nnstep.subjects.networks.losses import Loss
from nnstep.subjects.networks.rules import Signal
from nnstep.subjects.networks.units import Layer, Mixture, Products, Sums
from nnstep.terms.grid import Matrix, added, row_sums, stack


class Fired(NamedTuple):
    units: Sums | Products | Mixture
    net: Matrix
    """What the activation was applied to."""
    out: Matrix


class Moment(NamedTuple):
    """One forward pass: of the whole batch or, in a network with a memory, of one pattern."""

    layers: list[Fired]
    d: Matrix
    note: Note


@dataclass(frozen=True)
class Network:
    kind: Kind
    layers: tuple[Layer, ...]
    loss: Loss
    signal: Signal | None = None
    """None for a network that only runs forward."""
    rate: Matrix = None
    """η, with the sign or factor that the scenario's conventions put before it."""
    momentum: Matrix | None = None
    batch_mean: bool = False
    through_time: bool = False
    prepare: Callable[[Matrix], Matrix] | None = None
    """Scales the inputs, or passes them through an activation."""
    threshold_outside: bool = False
    """Whether o = f(net − θ), so that the net is the weighted sum alone."""

    def forward(self, state: State, x: Matrix, memory: Matrix | None, note: Note) -> tuple[list[Fired], Matrix]:
        """Each layer's nets and outputs, and what the network remembers of this pass."""
        outputs = [self.kind.read(note("input", 0, self.prepare(x)) if self.prepare else x, memory, note)]
        fired = []
        for layer in self.layers:
            units = layer.fire(state, stack([outputs[source] for source in layer.sources]), note)
            net = units.net if self.stands_outside(layer) else with_offset(layer, state, units.net)
            net = self.activated(layer, state, note("net", layer.number, net))
            out = note("output", layer.number, layer.activation.output(net))
            outputs.append(out)
            fired.append(Fired(units, net, out))
        return fired, outputs[slot[1]] if (slot := self.kind.memory) else None

    def stands_outside(self, layer: Layer) -> bool:
        """Whether this layer has a threshold that is no part of its net."""
        return self.threshold_outside and layer.offset == "threshold"

    def activated(self, layer: Layer, state: State, net: Matrix) -> Matrix:
        """What the activation is applied to: the net, less a threshold that stands outside it."""
        return with_offset(layer, state, net) if self.stands_outside(layer) else net

    def sweep(self, state: State, batch: Batch, hook: Hook) -> tuple[list[Moment], State]:
        """The batch run forward, and the state with the memory that this leaves."""
        if (slot := self.kind.memory) is None:
            return [Moment(self.forward(state, batch.x, None, hook(0))[0], batch.d, hook(0))], state
        moments, memory = [], state[slot]
        for t, start in enumerate(batch.starts):
            fired, memory = self.forward(state, batch.x[:, t : t + 1], None if start else memory, hook(t))
            moments.append(Moment(fired, batch.d[:, t : t + 1], hook(t)))
        return moments, state | {slot: memory}

    def backward(self, moment: Moment, arriving: dict[int, list[Matrix]]) -> list[dict[str, Matrix]]:
        """Each layer's gradients. `arriving` gathers the errors that come back to each layer's outputs."""
        assert self.signal is not None
        gradients: list[dict[str, Matrix]] = []
        for layer, (units, net, out) in zip(self.layers[::-1], moment.layers[::-1], strict=True):
            parts = [] if gradients else [self.signal(layer.activation, net, out, moment.d)]
            if errors := arriving.get(layer.number):
                parts.append(layer.activation.back(net, out, added(errors)))
            signal = moment.note("signal", layer.number, added(parts))
            bare = units.net if layer.offset else net  # A product unit's gradient needs this.
            gradients.append(units.gradients(signal, bare))
            if layer.offset:
                gradients[-1]["offset"] = row_sums(signal if layer.offset == "bias" else signal * -1)
            if layer.number > 1 or self.through_time:
                errors, top = units.back(signal, bare), 0
                for source in layer.sources:
                    rows = self.layers[source - 1].size if source else self.layers[0].width
                    arriving.setdefault(source, []).append(errors[top : top + rows, :])
                    top += rows
        return gradients[::-1]

    def learn(self, state: State, batch: Batch, hook: Hook) -> State:
        """One update."""
        moments, state = self.sweep(state, batch, hook)
        if self.signal is None:
            return state
        shares, arriving = [], dict[int, list[Matrix]]()
        for moment in moments[::-1]:
            shares.append(self.backward(moment, arriving))
            arriving = self.kind.earlier(added(arriving[0])) if self.through_time else {}
        state, note = dict(state), hook(0)
        for layer in self.layers:
            for name in layer.learned:
                gradient = added([share[layer.number - 1][name] for share in shares[::-1]])
                self._update(state, layer, name, gradient / batch.x.shape[1] if self.batch_mean else gradient, note)
        return state

    def _update(self, state: State, layer: Layer, name: str, gradient: Matrix, note: Note) -> None:
        slot, last = (name, layer.number), (f"{name}_change", layer.number)
        change = self.rate * (layer.links * gradient if layer.gaps and name == "weight" else gradient)
        if self.momentum is None:
            change = note(*last, change)
        else:
            change = state[last] = note(*last, change + self.momentum * state[last])
        state[slot] = note(*slot, state[slot] + change)

    def error(self, net: Matrix, out: Matrix, d: Matrix, note: Note) -> Matrix:
        """Each sample's loss, from the last layer's nets and outputs."""
        return note("loss", len(self.layers), self.loss(self.layers[-1].activation, net, out, d))


def with_offset(layer: Layer, state: State, net: Matrix) -> Matrix:
    if not layer.offset:
        return net
    offset = state["offset", layer.number]
    return net + offset if layer.offset == "bias" else net - offset
