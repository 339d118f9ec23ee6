"""Ways for several networks to answer together."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from nnstep.terms.grid import Matrix, added


def mean(answers: Sequence[Matrix]) -> Matrix:
    return added(answers) / len(answers)


def weighted_mean(answers: Sequence[Matrix], weights: Sequence[Matrix]) -> Matrix:
    return added([weight * answer for weight, answer in zip(weights, answers, strict=True)]) / added(weights)


def bootstrap(samples: Sequence[int], seed: int) -> tuple[int, ...]:
    """As many samples again, drawn with replacement (Breiman, 1996)."""
    draw = Random(f"{seed} bagging").random
    return tuple(samples[int(draw() * len(samples))] for _ in samples)
