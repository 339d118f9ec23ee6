"""The discrete perceptron rule (Rosenblatt, 1958; Zurada, chapter 2).

`learn` is one step, and `train` decides which sample comes next and when to stop. Every value is a matrix,
with a row for each unit and a column for each sample. `note` hands a value to the lesson (see `hook.py`).
"""

from __future__ import annotations

from nnstep.subjects.networks.activations import Activation
from nnstep.subjects.networks.hook import Batch, Hook, Note, State
from nnstep.subjects.networks.network import Network
from nnstep.subjects.networks.training.model import Plan
from nnstep.subjects.networks.training.trainer import Trainer
from nnstep.subjects.networks.units import Units
from nnstep.terms.functions import AT_MOST, DIFFERS
from nnstep.terms.grid import Matrix, each


def learning_signal(f: Activation, net: Matrix, out: Matrix, d: Matrix) -> Matrix:
    """r = d − o, which is 0 when the output is right."""
    return d - out


def target_when_wrong(f: Activation, net: Matrix, out: Matrix, d: Matrix) -> Matrix:
    """r = d for a sample that is wrong, and otherwise 0."""
    if tests_by_side(f):
        return d * each(AT_MOST, d * net, 0)
    return d * each(DIFFERS, out, d)


def tests_by_side(f: Activation) -> bool:
    """Whether "wrong" means d·net ≤ 0 (Li Hang, algorithm 2.1): the classes are ±1, and a net of 0 is in neither."""
    return (sign := f.threshold) is not None and sign.low == -1 and sign.tie == sign.zone == 0


class OneLayer(Network):
    """A perceptron. With another learning signal, it learns by Hebb's, the delta or the LMS rule (`rules.py`)."""

    def forward(self, state: State, x: Matrix, note: Note) -> list[Units]:
        """net = w·x, and o = f(net)."""
        return [self.layers[0].fire(state, self.inputs(x, note), note)]

    def learn(self, state: State, batch: Batch, hook: Hook) -> State:
        """w ← w + η·r·x"""
        note = hook(0)
        [units] = self.forward(state, batch.x, note)
        r = note("signal", 1, self.signal(units.f, units.net, units.out, batch.d))
        return self.update(state, units.gradients(r), batch, note)


def train(trainer: Trainer, plan: Plan) -> str:
    """Go through the samples until every one is right, and return why training stopped."""
    repeat, restart = plan.on_change == "repeat", plan.on_change == "restart"
    while trainer.epoch <= plan.epochs:
        for sample in trainer.rest_of_epoch():
            changed = trainer.present(sample)
            while changed and repeat:  # The same sample again, until it is right.
                if trainer.epoch_updates > plan.most_repeats:
                    return "repeats"
                changed = trainer.present(sample)
            if changed and restart:  # Back to the first sample, in a new epoch.
                break
        goes_on = plan.clean_epoch and trainer.epoch_updates and trainer.epoch < plan.epochs
        trainer.end_epoch()
        if not goes_on and not any(trainer.errors()):  # The verification: d − o = 0 for every sample.
            return "converged"
        if trainer.has_had_these_weights():
            return "cycle"
    return "epochs"
