"""The parser and the table of derivatives, on each kind of matrix that a network uses."""

from fractions import Fraction

import numpy as np
import pytest

from nnstep.core.problem import Problem
from nnstep.subjects.networks.fast.emit import Program
from nnstep.terms.derivatives import differentiated
from nnstep.terms.expression import FUNCTIONS, cell_by_cell, parse
from nnstep.terms.grid import Grid, grid_of

TEXTS = [
    *(f"{name}(net^2/2 + 0.1)" for name in FUNCTIONS if name not in ("max", "min")),
    *("2*net", "net", "-(-net)", "3", "net*sigmoid(net)", "ln(1 + e^net)", "net/(1 + |net|)", "max(0.1*net, net)"),
    *("min(max(net, -1), 1)", "2^net", "(net^2)^net", "net^-2", "net^1 + net^0", "relu(net)^3", "1 - 3*(2*net)^2"),
]
NETS = np.array([[-1.3, -0.4, 0.7, 2.1]])


def numbers(matrix):
    return np.array([[float(cell.value) for cell in matrix.cells()]]) if isinstance(matrix, Grid) else matrix


@pytest.mark.parametrize("text", TEXTS)
def test_a_slope_agrees_with_finite_differences_on_arrays_on_terms_and_as_code(text):
    f = parse(text, ["net"])
    above, below = (numbers(cell_by_cell(f, [NETS + h])) for h in (1e-6, -1e-6))
    expected = pytest.approx((above - below) / 2e-6 + 0 * NETS, abs=1e-6)
    for net in (NETS, grid_of([[Fraction(str(x)) for x in NETS[0]]])):
        slope = cell_by_cell(differentiated(f, own=1), [net, cell_by_cell(f, [net])])
        assert numbers(slope) + 0 * NETS == expected
    program = Program()
    assert np.array([[eval(program.source(cell), program.space) for cell in slope.cells()]]) + 0 * NETS == expected


@pytest.mark.parametrize(("text", "slope"), [("relu(x)", 0), ("|x|", 0), ("max(x, 0)", 1), ("max(0, x)", 0)])
def test_the_slope_at_a_corner(text, slope):
    assert cell_by_cell(differentiated(parse(text, ["x"])), [np.zeros((1, 1))]) == slope


@pytest.mark.parametrize("text", ["x @ x", "x.T", "sum(x)", "max(x)", "exp(x, x)", "max(x, x, x)", "exp x", "log(x)"])
def test_what_is_not_cell_by_cell_is_refused(text):
    with pytest.raises(Problem):
        parse(text, ["x"])
