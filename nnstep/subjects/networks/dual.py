"""The perceptron's dual form (Li Hang, algorithm 2.2): w = Σ α·y·x, with one α for each sample."""

from __future__ import annotations

import math
from dataclasses import dataclass

from nnstep.subjects.networks.hook import Batch, Hook, State
from nnstep.subjects.networks.network import Network, with_offset
from nnstep.terms.functions import EQUALS
from nnstep.terms.grid import Matrix, each, plainer


@dataclass(frozen=True)
class DualPerceptron(Network):
    """Learns from inner products alone. It keeps w beside α, and answers with w as the primal form does."""

    samples: Matrix = None
    """A column for each sample."""
    sides: Matrix = None
    """y: +1 or −1 for each unit and sample."""
    indices: Matrix = None
    """0, 1, 2 … in a row."""

    def learn(self, state: State, batch: Batch, hook: Hook) -> State:
        assert self.signal is not None
        note, layer, after = hook(0), self.layers[0], dict(state)
        gram = note("gram", 0, self.samples.T @ batch.x)
        net = note("net", 1, with_offset(layer, state, (state["alpha", 1] * self.sides) @ gram))
        out = note("output", 1, layer.activation.output(net))
        signal = note("signal", 1, self.signal(layer.activation, net, out, batch.d))
        alpha = note("alpha", 1, state["alpha", 1] + self.rate * signal * self.sides * self._current(batch))
        after["alpha", 1] = alpha
        after["weight", 1] = note("weight", 1, (alpha * self.sides) @ self.samples.T)
        if "offset" in layer.learned:
            self._update(after, layer, "offset", signal if layer.offset == "bias" else signal * -1, note)
        return after

    def _current(self, batch: Batch) -> Matrix:
        """1 for this sample, and 0 for the others."""

        def known(_: int, sample: int) -> int | None:
            index = batch.index.at(0, 0).value
            return None if math.isnan(index) else int(index == sample)

        return plainer(each(EQUALS, self.indices, batch.index), known)
