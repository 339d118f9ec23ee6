"""What time adds to back-propagation: a memory from one pattern to the next, and errors that go back along it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from nnstep.subjects.networks.backprop import Backprop
from nnstep.subjects.networks.hook import Batch, Hook, State
from nnstep.subjects.networks.kinds import Elman
from nnstep.subjects.networks.network import Pass
from nnstep.subjects.networks.units import Reader, Units
from nnstep.terms.grid import Matrix, added


class NextContext(NamedTuple):
    """The context of the next pattern. It reads a layer's outputs, as a later layer does, and so returns an error."""

    kind: Elman
    first_layer: Units
    """The next pattern's first layer, which reads the context after the inputs."""

    def reads(self, layer: int) -> bool:
        return layer == self.kind.memory[1]

    def delta_times_weights(self, layer: int) -> Matrix:
        return self.kind.copied(self.first_layer.delta_times_weights(0)[self.kind.inputs :, :])


class Recurrent(Backprop):
    """An Elman, Jordan or time-delay network."""

    def passes(self, state: State, batch: Batch, hook: Hook) -> tuple[list[Pass], State]:
        """A pass for each pattern, with the memory that the one before left."""
        slot = self.kind.memory
        assert slot is not None
        passes, memory = [], state[slot]
        for t, start in enumerate(batch.starts):
            layers = self.forward(state, batch.x[:, t : t + 1], hook(t), None if start else memory)
            passes.append(Pass(layers, batch.d[:, t : t + 1], hook(t)))
            memory = layers[slot[1] - 1].out if slot[1] else layers[0].x
        return passes, state | {slot: memory}

    def output_delta(self, output: Units, d: Matrix, later: Sequence[Reader]) -> Matrix:
        """A Jordan network's outputs are also read by the next context, so they have a hidden layer's δ as well."""
        own = super().output_delta(output, d, later)
        return own + self.hidden_delta(output, later) if any(k.reads(output.number) for k in later) else own

    def learn(self, state: State, batch: Batch, hook: Hook) -> State:
        """Go backward from the last pattern to the first, and sum their gradients."""
        passes, state = self.passes(state, batch, hook)
        shares, later = [], list[Reader]()
        for layers, d, note in reversed(passes):
            shares.append(self.backward(layers, d, note, later))
            if self.through_time and isinstance(self.kind, Elman):
                later = [NextContext(self.kind, layers[0])]
        gradients = {slot: added([share[slot] for share in reversed(shares)]) for slot in shares[0]}
        return self.update(state, gradients, batch, hook(0))
