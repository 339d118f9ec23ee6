"""Back-propagation (Rumelhart, Hinton and Williams, 1986): forward, backward, update.

Every value is a matrix, with a row for each unit and a column for each sample. The same lines run over floats
to train, and over terms to explain. `note` hands a value to the lesson (see `hook.py`).
"""

from __future__ import annotations

from collections.abc import Sequence

from nnstep.subjects.networks.activations import Activation
from nnstep.subjects.networks.hook import Batch, Hook, Note, State
from nnstep.subjects.networks.losses import AVERAGED, CROSS_ENTROPIES, Signal
from nnstep.subjects.networks.network import Network
from nnstep.subjects.networks.training.model import Plan
from nnstep.subjects.networks.training.trainer import Trainer
from nnstep.subjects.networks.units import Gradients, Reader, Units
from nnstep.terms.grid import Matrix, added, stack


def output_signal(loss: str, *, gradient: bool) -> Signal:
    """δₖ = −∂E/∂netₖ at the output layer, which for half the squared error is f′(netₖ)·(dₖ − oₖ)."""

    def signal(f: Activation, net: Matrix, out: Matrix, d: Matrix) -> Matrix:
        error = out - d if gradient else d - out  # Some books take δ = +∂E/∂net.
        if loss in ("squared", "mse"):
            error = 2 * error
        if loss in AVERAGED:
            error = error / out.shape[0]
        if loss in CROSS_ENTROPIES:  # The activation's slope cancels against the logarithm's.
            return f.steepen(error)
        return f.back(net, out, error)

    return signal


class Backprop(Network):
    def forward(self, state: State, x: Matrix, note: Note, memory: Matrix | None = None) -> list[Units]:
        """netⱼ = Σ wᵢⱼ·oᵢ + bⱼ and oⱼ = f(netⱼ), from the first layer to the last."""
        outputs, layers = [self.inputs(x, note, memory)], []
        for layer in self.layers:
            layers.append(layer.fire(state, stack([outputs[source] for source in layer.sources]), note))
            outputs.append(layers[-1].out)
        return layers

    def output_delta(self, output: Units, d: Matrix, later: Sequence[Reader]) -> Matrix:
        """`output_signal`, above. Something reads the outputs `later` only in a recurrent network."""
        return self.signal(output.f, output.net, output.out, d)

    def hidden_delta(self, j: Units, later: Sequence[Reader]) -> Matrix:
        """δⱼ = f′(netⱼ)·Σ δₖ·wⱼₖ, over the later units k that read unit j, with the weights as they were."""
        return j.times_slope(added([k.delta_times_weights(j.number) for k in later if k.reads(j.number)]))

    def backward(self, layers: list[Units], d: Matrix, note: Note, later: Sequence[Reader] = ()) -> Gradients:
        """Each layer's δ, from the last layer to the first; and with it δⱼ·oᵢ for each weight wᵢⱼ."""
        gradients = Gradients()
        for units in reversed(layers):
            delta = self.output_delta(units, d, later) if units is layers[-1] else self.hidden_delta(units, later)
            units.delta = note("signal", units.number, delta)
            gradients |= units.gradients(units.delta)
            later = [*later, units]
        return gradients

    def learn(self, state: State, batch: Batch, hook: Hook) -> State:
        """wᵢⱼ ← wᵢⱼ + η·δⱼ·oᵢ, which is wᵢⱼ − η·∂E/∂wᵢⱼ."""
        note = hook(0)
        layers = self.forward(state, batch.x, note)
        gradients = self.backward(layers, batch.d, note)
        return self.update(state, gradients, batch, note)


def train(trainer: Trainer, plan: Plan) -> str:
    """Learn from each batch in turn, epoch after epoch, and return why training stopped."""
    while trainer.epoch <= plan.epochs:
        for batch in trainer.rest_of_epoch():
            trainer.present(batch)
        trainer.end_epoch()
        if trainer.loss_has_reached_goal():
            return "loss"
    return "epochs"
