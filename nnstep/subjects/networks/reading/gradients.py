"""What a scenario's keys say of its gradients, and of the view in which they are shown."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from nnstep.core.problem import Fault
from nnstep.core.text import Phrase, say
from nnstep.reading.fields import needless
from nnstep.subjects.networks.network import Gradient
from nnstep.subjects.networks.reading.keys import Settings
from nnstep.subjects.networks.rules import RULES
from nnstep.subjects.networks.units import Layer

MOST_FACTORS = 2000
"""The weights × samples of an update whose chain of factors can be asked for."""
_OF_UPDATES = ("until_loss", "momentum", "optimizer", "weight_decay", "moments")
_GRADIENT = re.compile(r"gradients?$|.*/|.*\.grad|∇|d[wvbθ]", re.IGNORECASE)


def may_name_gradient(typed: str) -> bool:
    return bool(_GRADIENT.match(typed.strip()))


def gradient(keys: Settings, outputs: int, *, matrix_view: bool) -> Gradient:
    """The update reads each gradient by name wherever the lesson has need of it. Else it reads δ·x."""
    factor = Fraction(1 if keys.delta == "gradient" else -1)
    if keys.algorithm_name in RULES:  # Its signal is the plain error, without the factors of a loss that has no ½.
        factor *= {"squared": Fraction(2), "mse": Fraction(2, outputs)}.get(keys.loss, Fraction(1))
    shown = keys.learning_rate is None or matrix_view or keys.delta == "gradient" or keys.chain
    needed = keys.weight_decay or keys.optimiser_name not in ("", "sgd") or (keys.optimizer and keys.momentum)
    named = any(map(may_name_gradient, (*keys.ask, *keys.points, *keys.round, *keys.pin)))
    return Gradient(factor, followed=bool(shown or needed or named))


def against_matrices(keys: Settings, *, over_time: bool) -> tuple[str, Phrase] | None:
    """A key that rules out the matrix view, and why. `over_time`: an update gathers patterns linked by a memory."""
    if keys.chain:
        return "chain", say("its factors are those of single weights", "链式法则的各因子是逐个权值列出的")
    if keys.form == "dual":
        return "form", say("the dual form has no matrix of weights to learn", "对偶形式不直接学习权值矩阵")
    if over_time:
        why = say("a network with a memory takes its samples one by one", "带记忆的网络只能逐个处理样本")
        return "through_time" if keys.through_time else "batch", why
    return None


def chain_faults(layers: Sequence[Layer], samples: int) -> Iterator[Fault]:
    """For an update of so many samples."""
    if any(any(layer.products) for layer in layers):
        yield needless(("chain",), say("summation units", "求和单元"), ("network",))
    if samples * sum(layer.size * layer.width for layer in layers) > MOST_FACTORS:
        cause = say(
            "The chain of factors is for up to {n} weights × samples in an update.",
            "只有每次更新的权值数 × 样本数不超过 {n} 时，才能列出链式法则的各因子。",
            n=f"{MOST_FACTORS:,}",
        )
        yield Fault(cause, say("Remove `chain`, or use a smaller batch.", "请删去 `chain`，或减小批量。"), ("chain",))


def idle_without_rate(keys: Settings) -> Iterator[Fault]:
    """With no learning rate nothing is updated."""
    if keys.algorithm_name == "backprop" and not keys.gives("learning_rate"):
        idle = [*filter(keys.gives, _OF_UPDATES), *(["epochs"] if keys.epochs > 1 else [])]
        yield from (needless((key,), "`learning_rate`") for key in idle)
