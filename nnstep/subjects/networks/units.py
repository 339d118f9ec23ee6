"""A layer's units, which sum or multiply what they read (Engelbrecht, chapter 3)."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import mul

from nnstep.subjects.networks.activations import Activation
from nnstep.subjects.networks.hook import Note, State
from nnstep.terms import functions as fn
from nnstep.terms.grid import Matrix, constant, each, plainer, row_sums
from nnstep.terms.term import ZERO, Term, apply

_PI = constant([[fn.PI]])


@dataclass(frozen=True)
class Layer:
    number: int
    size: int
    sources: tuple[int, ...]
    """The layers that it reads, in the order of its weights' columns."""
    width: int
    """How many values that is."""
    activation: Activation
    offset: str
    """`bias`, `threshold`, or empty for neither."""
    learned: tuple[str, ...]
    products: tuple[bool, ...]
    """For each unit, whether it multiplies."""
    gaps: frozenset[tuple[int, int]] = frozenset()
    """Each (unit, column) that is not connected."""

    def fire(self, state: State, x: Matrix, note: Note) -> Sums | Products | Mixture:
        return self._units(self, state, x, note)

    @cached_property
    def _units(self) -> type[Sums | Products | Mixture]:
        return Products if all(self.products) else Mixture if any(self.products) else Sums

    @cached_property
    def links(self) -> Matrix:
        """1 for each connection, 0 for each gap. The general formula for a weight takes no notice of other gaps."""
        mask = constant([[int((j, i) not in self.gaps) for i in range(self.width)] for j in range(self.size)])
        return replace(mask, cell=lambda j, i: mask.cell(int(j), int(i)))

    @cached_property
    def multiplies(self) -> Matrix:
        """1 for each product unit."""
        return constant([[int(product)] for product in self.products])

    @cached_property
    def factors(self) -> Matrix:
        """1 for each column that some product unit reads."""
        units = [unit for unit, product in enumerate(self.products) if product]
        return constant([[int(any((j, i) not in self.gaps for j in units))] for i in range(self.width)])


class Sums:
    """net = Σ w·x"""

    def __init__(self, layer: Layer, state: State, x: Matrix, note: Note) -> None:
        self.w, self.x = state["weight", layer.number], x
        self.net = self.w @ x

    def gradients(self, signal: Matrix, net: Matrix) -> dict[str, Matrix]:
        """The signal times ∂net/∂parameter, summed over the samples."""
        return {"weight": signal @ self.x.T}

    def back(self, signal: Matrix, net: Matrix) -> Matrix:
        """The signal times ∂net/∂x, summed over the units."""
        return (signal.T @ self.w).T


class Products:
    """net = Π x^w, whose real part is e^ρ·cos(πφ) when an input is negative.

    ρ = Σ w·ln|x|, and φ is the sum of w over the negative inputs. So ∂net/∂w = net·ln|x|, less
    ψ = π·e^ρ·sin(πφ) if x is negative. A distortion is the exponent of one more input, which is always −1.
    """

    def __init__(self, layer: Layer, state: State, x: Matrix, note: Note) -> None:
        self.number, self.note = layer.number, note
        self.w, self.distortion = state["weight", layer.number], state.get(("distortion", layer.number))
        if not all(layer.products):
            self.w = layer.multiplies * self.w
        self.x = layer.factors * x + (1 - layer.factors) if layer.gaps else x
        self.logs = each(fn.LN, each(fn.ABS, self.x))
        self.negative = plainer(each(fn.BELOW, self.x, 0), self._is_negative)
        phase = self.w @ self.negative
        rho = note("rho", self.number, self.w @ self.logs)
        self.phi = note("phi", self.number, phase if self.distortion is None else phase + self.distortion)
        self.size = each(fn.EXP, rho)
        self.net = plainer(self.size * each(fn.COS, _PI * self.phi), self._plain_product)

    def gradients(self, signal: Matrix, net: Matrix) -> dict[str, Matrix]:
        psi = self.note("psi", self.number, _PI * self.size * each(fn.SIN, _PI * self.phi))
        return {
            "weight": (signal * net) @ self.logs.T - (signal * psi) @ self.negative.T,
            "distortion": row_sums(signal * -psi),
        }

    def back(self, signal: Matrix, net: Matrix) -> Matrix:
        return ((signal * net).T @ self.w).T / self.x

    def _is_negative(self, column: int, sample: int) -> int | None:
        value = self.x.at(column, sample).value
        return None if math.isnan(value) else int(value < 0)

    def _plain_product(self, unit: int, sample: int) -> Term | None:
        pairs = [(self.x.at(i, sample), self.w.at(unit, i)) for i in range(self.x.shape[0])]
        pairs = [(x, w) for x, w in pairs if w is not ZERO]
        if pairs and self.distortion is None and all(x.value > 0 for x, _ in pairs):
            return reduce(mul, (apply(fn.POWER, x, w) for x, w in pairs))
        return None


class Mixture:
    """Product units beside summation units."""

    def __init__(self, layer: Layer, state: State, x: Matrix, note: Note) -> None:
        self.products, self.sums = Products(layer, state, x, note), Sums(layer, state, x, note)
        self.multiplies, self.adds = layer.multiplies, 1 - layer.multiplies
        self.net = self.multiplies * self.products.net + self.adds * self.sums.net

    def gradients(self, signal: Matrix, net: Matrix) -> dict[str, Matrix]:
        gradients = self.products.gradients(self.multiplies * signal, net)
        return gradients | {"weight": gradients["weight"] + self.sums.gradients(self.adds * signal, net)["weight"]}

    def back(self, signal: Matrix, net: Matrix) -> Matrix:
        return self.products.back(self.multiplies * signal, net) + self.sums.back(self.adds * signal, net)
