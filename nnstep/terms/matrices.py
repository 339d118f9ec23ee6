"""The formula and the working of a whole matrix, read off the operations that made its grid: Z = W·X + b."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from nnstep.core import numbers
from nnstep.core.maths import Array, Chain, Fenced, Maths, Numeral, Power, Ratio, Sign, Symbol, Word, between, chain
from nnstep.core.text import plain
from nnstep.terms import spell
from nnstep.terms.functions import SIGMOID, SLOPE, SOFTMAX
from nnstep.terms.grid import Grid
from nnstep.terms.spell import ADDITIVE, ATOM, PRODUCT, RAISED, SIGNED
from nnstep.terms.term import MINUS, NEGATIVE, ONE, OVER, POWER, SUM, TIMES, Constant, Operator, Quantity, Term, apply

SUMS = {"row sums": Symbol("Σ", ("k",)), "column sums": Symbol("Σ", ("j",))}
MOST_SIDE, FIRST_CELLS = 8, 4
"""Of more rows or columns than `MOST_SIDE`, only the `FIRST_CELLS` are printed."""
_NAMES: dict[Operator, Maths] = {SIGMOID: Symbol("σ"), SOFTMAX: Word("softmax")}
_MORE = Sign("…")


class NoFormula(Exception):
    """The grid was not made of whole matrices: it reads a part of one, say."""


class Named(NamedTuple):
    symbol: Maths
    flipped: bool = False
    """Whether the name stands for the grid's transpose, as it does where a sample is a row."""


class _Part(NamedTuple):
    maths: Maths
    tightness: int = ATOM
    product: str = ""
    """The sign that joins its factors, if it is a product."""


def rows_shown(grid: Grid, *, flipped: bool = False, most: int = MOST_SIDE) -> list[list[Term]]:
    """The cells that are printed, row by row."""
    grid = grid.T if flipped else grid
    rows, columns = (range(size if size <= most else FIRST_CELLS) for size in grid.shape)
    return [[grid.cell(i, j) for j in columns] for i in rows]


def written(grid: Grid, entry: Callable[[Term], Maths], *, flipped: bool = False, most: int = MOST_SIDE) -> Maths:
    """The matrix of these entries, cut short if it is large. A single entry has no brackets."""
    height, width = grid.shape[::-1] if flipped else grid.shape
    rows = [list(map(entry, row)) for row in rows_shown(grid, flipped=flipped, most=most)]
    rows = [[*row, _MORE] if len(row) < width else row for row in rows]
    rows += [[_MORE] * len(rows[0])] if len(rows) < height else []
    return rows[0][0] if grid.shape == (1, 1) else Array(tuple(map(tuple, rows)))


def numeral(cell: Term, digits: int) -> Numeral:
    return Numeral(spell.shown(cell, digits) if isinstance(cell, Quantity) else numbers.shown(cell.value, digits))


@dataclass
class Formula:
    """Spells a grid in terms of those that have names. ⊙ multiplies cell by cell."""

    names: Mapping[Grid, Named | Grid]
    """A grid's name; or the grid that is to be written out in its place."""

    def of(self, grid: Grid, *, flipped: bool = False) -> Maths:
        return self._part(grid, flipped).maths

    def _named(self, grid: Grid, name: Named, flipped: bool) -> _Part:
        return _Part(name.symbol) if flipped == name.flipped else _power(_Part(name.symbol), Symbol("T"))

    def _number(self, term: Term) -> Maths:
        return spell.formula(term)

    def _function(self, grid: Grid, operator: Operator, operands: Sequence[Grid], flipped: bool) -> _Part:
        if operator in _NAMES:
            return _Part(chain(_NAMES[operator], Fenced(self.of(operands[0], flipped=flipped))), RAISED)
        least = RAISED if operator.spelled else ADDITIVE  # Any other function brings its own brackets.
        parts = (_bracketed(self._part(operand, flipped), least) for operand in operands)
        maths = spell.formula(apply(operator, *(Quantity(part, 0, "") for part in parts)))
        return _Part(maths, ADDITIVE if operator.spelled else SIGNED if operator is OVER else RAISED)

    def _stack(self, grid: Grid, flipped: bool) -> _Part:
        parts = [self.of(part, flipped=flipped) for part in grid.origin[1]]
        return _Part(Array((tuple(parts),) if flipped else tuple((part,) for part in parts)))

    def _is_number(self, grid: Grid) -> bool:
        """Whether it is one number that is no matrix's cell, such as η or 1 − α."""
        return grid.shape == (1, 1) and grid not in self.names and all(map(self._is_number, grid.origin[1]))

    def _part(self, grid: Grid, flipped: bool) -> _Part:
        if (name := self.names.get(grid)) is not None:
            return self._part(name, flipped) if isinstance(name, Grid) else self._named(grid, name, flipped)
        how, operands = grid.origin
        if isinstance(how, Operator):
            return self._cell_by_cell(grid, how, operands, flipped)
        if how == "T":
            return self._part(operands[0], not flipped)
        if how == "@":
            return _product("·", [self._part(factor, flipped) for factor in (operands[::-1] if flipped else operands)])
        if how == "stack":
            return self._stack(grid, flipped)
        if how in SUMS:
            inner = self._part(operands[0], flipped)
            summed = _Part(chain(SUMS[how], Word(" "), _bracketed(inner, RAISED)), RAISED)
            return inner if operands[0].shape == grid.shape else summed
        cells = [cell for row in rows_shown(grid) for cell in row]
        if grid.shape == (1, 1) and not getattr(cells[0], "at", ()):
            return _single(self._number(cells[0]))
        if all(isinstance(cell, Constant) for cell in cells):  # A mask.
            return _Part(written(grid, self._number, flipped=flipped))
        raise NoFormula

    def _cell_by_cell(self, grid: Grid, operator: Operator, operands: Sequence[Grid], flipped: bool) -> _Part:
        if operator not in (SUM, MINUS, NEGATIVE, POWER, TIMES, OVER, SLOPE):
            return self._function(grid, operator, operands, flipped)
        if operator in (TIMES, OVER) and self._is_number(operands[1]) and operands[1].at(0) is ONE:
            return self._part(operands[0], flipped)
        parts = [self._part(operand, flipped) for operand in operands]
        first, last = parts[0], parts[-1]
        if operator is SLOPE:
            return first
        if operator is SUM:
            rest = (piece for part in parts[1:] for piece in _added(part.maths))
            return _Part(chain(first.maths, *rest), ADDITIVE)
        if operator is MINUS:
            return _Part(chain(first.maths, "−", _later(last, PRODUCT)), ADDITIVE)
        if operator is NEGATIVE:
            return _Part(chain("−", _later(first, PRODUCT)), PRODUCT, first.product)
        if operator is POWER:
            return _power(first, last.maths)
        if operator is TIMES and not any(map(self._is_number, operands)):
            return _product("⊙" if grid.shape != (1, 1) else "·", parts)
        if operator is OVER:
            if not self._is_number(operands[1]):
                return self._function(grid, operator, operands, flipped)
            first, last = _Part(Ratio(Numeral("1"), last.maths), SIGNED), first
        return _product("·", [first, last])


@dataclass
class Working(Formula):
    """The same with numbers in place of the names. A function of a matrix, or a slope, is put in as its values."""

    digits: int
    most: int = MOST_SIDE
    approximate: bool = False
    """Whether some function's values were put in with digits dropped."""

    def _named(self, grid: Grid, name: Named, flipped: bool) -> _Part:
        if max(grid.shape) > self.most:
            raise NoFormula
        maths = written(grid, lambda cell: numeral(cell, self.digits), flipped=flipped, most=self.most)
        return _single(maths) if grid.shape == (1, 1) else _Part(maths)

    def _number(self, term: Term) -> Maths:
        return spell.working(term, lambda quantity: spell.shown(quantity, self.digits))

    def _function(self, grid: Grid, operator: Operator, operands: Sequence[Grid], flipped: bool) -> _Part:
        part = self._stack(grid, flipped)
        self.approximate |= any(Fraction(numeral(cell, self.digits).digits) != cell.value for cell in grid.cells())
        return part

    def _cell_by_cell(self, grid: Grid, operator: Operator, operands: Sequence[Grid], flipped: bool) -> _Part:
        spelled = self._function if operator is SLOPE and grid.shape != (1, 1) else super()._cell_by_cell
        return spelled(grid, operator, operands, flipped)

    def _stack(self, grid: Grid, flipped: bool) -> _Part:
        return self._named(grid, Named(_MORE), flipped)


def _single(maths: Maths) -> _Part:
    """One number or name. It binds less tightly if it has a sign or a bar of its own."""
    return _Part(maths, SIGNED if any(mark in plain(maths) for mark in "−/") else ATOM)


def _bracketed(part: _Part, least: int) -> Maths:
    return Fenced(part.maths) if part.tightness < least else part.maths


def _later(part: _Part, least: int) -> Maths:
    """An operand that follows a sign, and so may not begin with one."""
    return Fenced(part.maths) if plain(part.maths).startswith("−") else _bracketed(part, least)


def _added(maths: Maths) -> list[Maths | str]:
    """An addend after the first: W − η·dW, and not W + (−η·dW)."""
    if isinstance(maths, Chain) and maths.parts[0] == Sign("−"):
        return [maths]
    return ["+", _later(_Part(maths), ATOM)]


def _product(sign: str, factors: Sequence[_Part]) -> _Part:
    """Each kind of product is bracketed within the other."""
    first, *rest = (_Part(Fenced(part.maths)) if part.product not in ("", sign) else part for part in factors)
    return _Part(between(sign, [_bracketed(first, PRODUCT), *(_later(part, PRODUCT) for part in rest)]), PRODUCT, sign)


def _power(base: _Part, exponent: Maths) -> _Part:
    has_label = isinstance(base.maths, Ratio) or (isinstance(base.maths, Symbol) and bool(base.maths.above))
    return _Part(Power(Fenced(base.maths) if has_label else _bracketed(base, ATOM), exponent), RAISED)
