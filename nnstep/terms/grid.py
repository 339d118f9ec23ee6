"""Matrices of terms, on which an engine's numpy lines run unchanged.

A grid builds a cell only when it is asked for, so a step of a wide network costs what is shown of it.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nnstep.core.maths import Symbol
from nnstep.core.numbers import Number
from nnstep.terms.term import MINUS, NEGATIVE, OVER, SUM, TIMES, Operand, Operator, Quantity, Term, apply, lift, total

Floats: TypeAlias = NDArray[np.float64]
Matrix: TypeAlias = Any
"""A Grid or a two-dimensional float array. Whatever meets a float array gives a float array."""

LONG_SUM, SHOWN_TERMS = 16, 6
"""A sum of more terms than the first is written as so many terms and one subtotal for the rest."""


def each(operator: Operator, *matrices: Matrix) -> Matrix:
    """The operator cell by cell, with broadcasting. An operand may be a whole number."""
    for matrix in matrices:
        if not isinstance(matrix, Grid | int):
            return operator.array(*[m.numbers if type(m) is Grid else m for m in matrices])
    grids = [m if isinstance(m, Grid) else constant([[m]]) for m in matrices]
    shape = max(grid.shape[0] for grid in grids), max(grid.shape[1] for grid in grids)
    return Grid(shape, lambda i, j: apply(operator, *[g.at(i, j) for g in grids]), _numbers(operator.array, grids))


def _numbers(function: Callable[..., Any], grids: Sequence[Grid]) -> Floats | None:
    arrays = [grid.numbers for grid in grids]
    return None if any(array is None for array in arrays) else function(*arrays)


def _binary(operator: Operator, *, reflected: bool = False) -> Callable[[Grid, Matrix], Matrix]:
    if reflected:
        return lambda self, other: each(operator, other, self)
    return lambda self, other: each(operator, self, other)


@dataclass(eq=False)
class Grid:
    shape: tuple[int, int]
    cell: Callable[[int, int], Term]
    numbers: Floats | None = None
    """The cells' values as floats, where those are the values; exact work leaves it out."""

    __array_ufunc__ = None  # numpy then leaves `array + grid` to the grid.
    __add__, __radd__ = _binary(SUM), _binary(SUM, reflected=True)
    __sub__, __rsub__ = _binary(MINUS), _binary(MINUS, reflected=True)
    __mul__, __rmul__ = _binary(TIMES), _binary(TIMES, reflected=True)
    __truediv__, __rtruediv__ = _binary(OVER), _binary(OVER, reflected=True)

    def __neg__(self) -> Matrix:
        return each(NEGATIVE, self)

    def at(self, row: int, column: int) -> Term:
        return self.cell(row if self.shape[0] > 1 else 0, column if self.shape[1] > 1 else 0)

    def cells(self) -> list[Term]:
        return [self.cell(i, j) for i in range(self.shape[0]) for j in range(self.shape[1])]

    @property
    def T(self) -> Grid:
        return Grid(self.shape[::-1], lambda i, j: self.cell(j, i), _numbers(np.transpose, [self]))

    def __getitem__(self, index: tuple[Any, Any]) -> Grid:
        """Rows and columns by slices; or rows by a list, with every column."""
        rows, columns = (
            range(size)[part] if isinstance(part, slice) else part for size, part in zip(self.shape, index, strict=True)
        )
        numbers = _numbers(lambda array: array[index], [self])
        return Grid((len(rows), len(columns)), lambda i, j: self.cell(rows[i], columns[j]), numbers)

    def __matmul__(self, other: Matrix) -> Matrix:
        if not isinstance(other, Grid):
            return self.numbers @ other
        return Grid((self.shape[0], other.shape[1]), partial(_dot, self, other), _numbers(np.matmul, [self, other]))


def subtotal(value: Number) -> Quantity:
    """The terms of a long sum that are not written out."""
    return Quantity(Symbol("…"), value, "rest")


def _dot(left: Grid, right: Grid, row: int, column: int) -> Term:
    length, rest = left.shape[1], list[Term]()
    if length > LONG_SUM and left.numbers is not None and right.numbers is not None:
        length = SHOWN_TERMS
        rest.append(subtotal(float(left.numbers[row, length:] @ right.numbers[length:, column])))
    return total([*(left.cell(row, k) * right.cell(k, column) for k in range(length)), *rest])


def constant(rows: Sequence[Sequence[Operand]]) -> Grid:
    """Values that a run never changes, such as η or a mask. They serve exact work and float arrays alike."""
    terms = [[lift(cell) for cell in row] for row in rows]
    numbers = np.array([[float(term.value) for term in row] for row in terms])
    return Grid((len(terms), len(terms[0])), lambda i, j: terms[i][j], numbers)


def stack(matrices: Sequence[Matrix]) -> Matrix:
    """The matrices one above another."""
    if len(matrices) == 1:
        return matrices[0]
    if not all(isinstance(matrix, Grid) for matrix in matrices):
        return np.concatenate([m.numbers if isinstance(m, Grid) else m for m in matrices])
    tops = [0, *accumulate(matrix.shape[0] for matrix in matrices)]

    def cell(row: int, column: int) -> Term:
        part = bisect_right(tops, row) - 1
        term: Term = matrices[part].cell(row - tops[part], column)
        return term

    return Grid((tops[-1], matrices[0].shape[1]), cell, _numbers(lambda *parts: np.concatenate(parts), matrices))


def added(matrices: Sequence[Matrix]) -> Matrix:
    return matrices[0] if len(matrices) == 1 else each(SUM, *matrices)


def row_sums(matrix: Matrix) -> Matrix:
    if isinstance(matrix, Grid):
        return matrix @ Grid((matrix.shape[1], 1), lambda i, j: lift(1), np.ones((matrix.shape[1], 1)))
    return matrix if matrix.shape[1] == 1 else np.add.reduce(matrix, axis=1, keepdims=True)


def column_sums(matrix: Matrix) -> Matrix:
    return row_sums(matrix.T).T


def rows_of(matrix: Matrix) -> list[Matrix]:
    return [matrix[row : row + 1, :] for row in range(matrix.shape[0])]


def plainer(general: Matrix, special: Callable[[int, int], Operand | None]) -> Matrix:
    """`general`, but written another way in the cells for which `special` has one.

    This is the one place where traced code looks at a value: a textbook writes a plain product for positive
    inputs. Both forms must be equal. While code is generated every value is NaN, and `special` must decline.
    """
    if not isinstance(general, Grid):
        return general

    def cell(row: int, column: int) -> Term:
        term = special(row, column)
        return general.cell(row, column) if term is None else lift(term)

    return Grid(general.shape, cell, general.numbers)
