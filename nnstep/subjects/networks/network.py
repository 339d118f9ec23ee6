"""What one-layer rules and back-propagation share: a network's parts, the update of its weights, and its loss."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nnstep.subjects.networks.hook import Batch, Hook, Note, State
from nnstep.subjects.networks.kinds import Kind
from nnstep.subjects.networks.losses import Loss, Signal
from nnstep.subjects.networks.optimisers import Updater
from nnstep.subjects.networks.units import Gradients, Layer, Units
from nnstep.terms.grid import Matrix, added, row_sums, stack


class Pass(NamedTuple):
    """One forward pass: of a whole batch or, in a network with a memory, of one pattern."""

    layers: list[Units]
    d: Matrix
    note: Note


@dataclass(frozen=True)
class Network(ABC):
    """All that stays the same during training. The weights are in a `State`."""

    kind: Kind
    layers: tuple[Layer, ...]
    loss: Loss
    signal: Signal
    updater: Updater
    learns: bool
    """False for a network that only runs forward."""
    batch_mean: bool
    through_time: bool
    preparation: Sequence[Callable[[Matrix], Matrix]]
    """What is done to the inputs first: scaling, an activation, both or neither."""

    @abstractmethod
    def forward(self, state: State, x: Matrix, note: Note) -> list[Units]:
        """Each layer's nets and outputs."""

    @abstractmethod
    def learn(self, state: State, batch: Batch, hook: Hook) -> State:
        """The state after one update."""

    def inputs(self, x: Matrix, note: Note, memory: Matrix | None = None) -> Matrix:
        """What the first layer reads."""
        for prepare in self.preparation:
            x = prepare(x)
        return self.kind.read(note("input", 0, x) if self.preparation else x, memory, note)

    def update(self, state: State, gradients: Gradients, batch: Batch, note: Note) -> State:
        """The state with every learned parameter moved by the optimiser."""
        after = dict(state)
        for layer in self.layers:
            for name in layer.learned:
                gradient = gradients[name, layer.number]
                if self.batch_mean:
                    gradient = gradient / batch.x.shape[1]
                self.updater.move(after, (name, layer.number), layer.without_gaps(name, gradient), note)
        self.updater.count(after)
        return after

    def step(self, state: State, batch: Batch, hook: Hook) -> State:
        """The state after a batch has been presented, whether or not the network learns from it."""
        return self.learn(state, batch, hook) if self.learns else self.passes(state, batch, hook)[1]

    def passes(self, state: State, batch: Batch, hook: Hook) -> tuple[list[Pass], State]:
        """The batch run forward, and the state with any memory that this leaves."""
        return [Pass(self.forward(state, batch.x, hook(0)), batch.d, hook(0))], state

    def error(self, net: Matrix, out: Matrix, d: Matrix, note: Note) -> Matrix:
        """Each sample's loss, from the last layer's nets and outputs."""
        return note("loss", len(self.layers), self.loss(self.layers[-1].activation, net, out, d))

    def assess(self, state: State, batch: Batch, hook: Hook) -> tuple[State, Matrix, Matrix]:
        """With no learning: the state with its memory, the summed loss (None with no targets), and the outputs."""
        passes, state = self.passes(state, batch, hook)
        losses = (row_sums(self.error(layers[-1].net, layers[-1].out, d, note)) for layers, d, note in passes)
        loss = added(list(losses)) if batch.d.shape[0] else None
        return state, loss, stack([each.layers[-1].out.T for each in passes])
