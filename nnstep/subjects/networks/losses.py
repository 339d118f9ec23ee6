"""Losses: each sample's, summed over the output units or averaged over them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from nnstep.subjects.networks.activations import Activation, square
from nnstep.terms import functions as fn
from nnstep.terms.grid import Floats, Grid, Matrix, added, column_sums, constant, each, plainer, rows_of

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
    if not isinstance(out, Grid):
        return from_nets
    sides = [(d, out)] if f.name == "softmax" else [(d, out), (1 - d, 1 - out)]
    from_outputs = -column_sums(added([target * each(fn.LN, o) for target, o in sides]))

    has_digits = np.logical_and.reduce([(_values(o) > _SATURATED).all(axis=0) for _, o in sides])
    losses = plainer(from_nets, lambda _, sample: from_outputs.at(0, sample) if has_digits[sample] else None)
    if has_digits.all():
        losses.origin = from_outputs.origin
    return losses


def _values(grid: Grid) -> Floats:
    if grid.numbers is not None:
        return grid.numbers
    return np.array([float(cell.value) for cell in grid.cells()]).reshape(grid.shape)


def _averaged(loss: Loss) -> Loss:
    return lambda f, net, out, d: loss(f, net, out, d) / out.shape[0]


AVERAGED = {"mse": _averaged(squared), "bce": _averaged(cross_entropy)}
LOSSES: dict[str, Loss] = {"half-squared": half_squared, "squared": squared, "cross-entropy": cross_entropy} | AVERAGED
CROSS_ENTROPIES = ("cross-entropy", "bce")
