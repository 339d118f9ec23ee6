"""Product units, which multiply what they read (Engelbrecht, chapter 3)."""

from __future__ import annotations

import math
from functools import lru_cache, reduce
from operator import mul

from nnstep.subjects.networks.hook import Note, State
from nnstep.subjects.networks.units import Gradients, Units
from nnstep.terms import functions as fn
from nnstep.terms.grid import Matrix, constant, each, plainer, row_sums
from nnstep.terms.term import ZERO, Term, apply

_PI = constant([[fn.PI]])


class Products(Units):
    """net = Π x^w, whose real part is e^ρ·cos(πφ) when an input is negative.

    ρ = Σ w·ln|x|, and φ is the sum of w over the negative inputs. So ∂net/∂w = net·ln|x|, less
    ψ = π·e^ρ·sin(πφ) if x is negative. A distortion is the exponent of one more input, which is always −1.
    """

    def combine(self, state: State, note: Note) -> Matrix:
        layer, self.note, self.distortion = self.layer, note, state.get(("distortion", self.number))
        self.exponents = self.w if all(layer.products) else _mask(layer.products) * self.w
        self.bases = self.x
        if layer.gaps:  # An input that no product unit reads may be 0, so 1 stands in for it.
            read = _read_columns(layer.products, layer.gaps, layer.width)
            self.bases = read * self.x + (1 - read)
        self.logs = each(fn.LN, each(fn.ABS, self.bases))
        self.negative = plainer(each(fn.BELOW, self.bases, 0), self._is_negative)
        phase = self.exponents @ self.negative
        rho = note("rho", self.number, self.exponents @ self.logs)
        self.phi = note("phi", self.number, phase if self.distortion is None else phase + self.distortion)
        self.size = each(fn.EXP, rho)
        return plainer(self.size * each(fn.COS, _PI * self.phi), self._plain_product)

    def weight_gradients(self, delta: Matrix) -> Gradients:
        psi = self.note("psi", self.number, _PI * self.size * each(fn.SIN, _PI * self.phi))
        return {
            ("weight", self.number): (delta * self._product) @ self.logs.T - (delta * psi) @ self.negative.T,
            ("distortion", self.number): row_sums(delta * -psi),
        }

    def input_errors(self, delta: Matrix) -> Matrix:
        return ((delta * self._product).T @ self.exponents).T / self.bases

    @property
    def _product(self) -> Matrix:
        """With no bias or threshold the product is the net, and is printed by that name."""
        return self.combined if self.layer.offset else self.net

    def _is_negative(self, column: int, sample: int) -> int | None:
        value = self.bases.at(column, sample).value
        return None if math.isnan(value) else int(value < 0)

    def _plain_product(self, unit: int, sample: int) -> Term | None:
        """x1^w1·x2^w2…, as a textbook writes it when every input is positive."""
        pairs = [(self.bases.at(i, sample), self.exponents.at(unit, i)) for i in range(self.layer.width)]
        pairs = [(x, w) for x, w in pairs if w is not ZERO]
        if pairs and self.distortion is None and all(x.value > 0 for x, _ in pairs):
            return reduce(mul, (apply(fn.POWER, x, w) for x, w in pairs))
        return None


class Mixture(Products):
    """Product units beside summation units. Each kind's formula is masked to its own units."""

    def combine(self, state: State, note: Note) -> Matrix:
        self.multiplies = _mask(self.layer.products)
        self.adds = 1 - self.multiplies
        return self.multiplies * super().combine(state, note) + self.adds * Units.combine(self, state, note)

    def weight_gradients(self, delta: Matrix) -> Gradients:
        gradients, slot = super().weight_gradients(self.multiplies * delta), ("weight", self.number)
        return gradients | {slot: gradients[slot] + Units.weight_gradients(self, self.adds * delta)[slot]}

    def input_errors(self, delta: Matrix) -> Matrix:
        return super().input_errors(self.multiplies * delta) + Units.input_errors(self, self.adds * delta)


@lru_cache(128)
def _mask(chosen: tuple[bool, ...]) -> Matrix:
    return constant([[int(each)] for each in chosen])


@lru_cache(128)
def _read_columns(products: tuple[bool, ...], gaps: frozenset[tuple[int, int]], width: int) -> Matrix:
    """1 for each column that some product unit reads."""
    units = [unit for unit, product in enumerate(products) if product]
    return _mask(tuple(any((j, i) not in gaps for j in units) for i in range(width)))
