"""Losses: each sample's, summed over the output units."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from nnstep.subjects.networks.activations import Activation, square
from nnstep.terms import functions as fn
from nnstep.terms.grid import Matrix, column_sums, constant, each, plainer, rows_of
from nnstep.terms.sums import sigma
from nnstep.terms.term import Term, apply, total

Loss: TypeAlias = Callable[[Activation, Matrix, Matrix, Matrix], Matrix]
"""From the activation, the nets, the outputs and the targets."""
Signal: TypeAlias = Loss
"""The output layer's learning signal, from the same."""

_HALF = constant([[fn.HALF]])
_SATURATED = 1e-6
"""An output this close to 0 or 1 has lost digits that its logarithm needs."""


def squared(f: Activation, net: Matrix, out: Matrix, d: Matrix) -> Matrix:
    return column_sums(square(d - out))


def half_squared(f: Activation, net: Matrix, out: Matrix, d: Matrix) -> Matrix:
    return _HALF * squared(f, net, out, d)


def cross_entropy(f: Activation, net: Matrix, out: Matrix, d: Matrix) -> Matrix:
    """−Σ d·ln o, two-sided for sigmoids. Where an output has saturated it is worked from the nets instead."""
    if f.name == "softmax":
        from_nets = each(fn.LOG_SUM_EXP, *rows_of(net)) - column_sums(d * net)
    else:
        steep = f.steepen(net)
        softplus = each(fn.MAX, 0, steep) + each(fn.LN, 1 + each(fn.EXP, -each(fn.ABS, steep)))
        from_nets = column_sums(softplus - d * steep)

    def from_outputs(_: int, sample: int) -> Term | None:
        def sides(unit: int) -> list[tuple[Term, Term]]:
            target, o = d.at(unit, sample), out.at(unit, sample)
            return [(target, o)] if f.name == "softmax" else [(target, o), (1 - target, 1 - o)]

        units = range(out.shape[0])
        if all(o.value > _SATURATED for unit in units for _, o in sides(unit)):
            return -sigma("i", units, lambda unit: total(target * apply(fn.LN, o) for target, o in sides(unit)))
        return None

    return plainer(from_nets, from_outputs)


LOSSES: dict[str, Loss] = {"half-squared": half_squared, "squared": squared, "cross-entropy": cross_entropy}
