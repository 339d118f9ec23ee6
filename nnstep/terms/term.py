"""A term is a constant, an operation on terms, or a quantity: a value with a printed name."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, TypeAlias

from nnstep.core.maths import Maths
from nnstep.core.numbers import Number
from nnstep.core.text import plain

Step: TypeAlias = int | Literal["final"]


@dataclass(frozen=True, eq=False)
class Operator:
    """A primitive, with its meaning for each kind of number."""

    name: str
    value: Callable[..., Number]
    """On single numbers; exact wherever the result is rational."""
    array: Callable[..., Any]
    """On float64 arrays."""
    code: str
    """As Python source over floats, with {0}, {1} … for the operands and {rest} for all but the first."""
    spelled: Callable[..., Term] | None = None
    """What is printed in its place, where the textbook's form would overflow if it were computed."""
    printed: str = ""
    """Its name on the page, if that is not `name`."""


class Term:
    value: Number

    def __add__(self, other: Operand) -> Term:
        return apply(SUM, self, other)

    def __radd__(self, other: Operand) -> Term:
        return apply(SUM, other, self)

    def __sub__(self, other: Operand) -> Term:
        return apply(MINUS, self, other)

    def __rsub__(self, other: Operand) -> Term:
        return apply(MINUS, other, self)

    def __mul__(self, other: Operand) -> Term:
        return apply(TIMES, self, other)

    def __rmul__(self, other: Operand) -> Term:
        return apply(TIMES, other, self)

    def __truediv__(self, other: Operand) -> Term:
        return apply(OVER, self, other)

    def __rtruediv__(self, other: Operand) -> Term:
        return apply(OVER, other, self)

    def __neg__(self) -> Term:
        return apply(NEGATIVE, self)


Operand: TypeAlias = Term | Number | int


@dataclass(eq=False)
class Constant(Term):
    """A number that belongs to the formula itself, as the 1 in 1 − o does."""

    value: Number
    name: str = ""
    """π or e."""


@dataclass(eq=False)
class Operation(Term):
    operator: Operator
    operands: tuple[Term, ...]

    @cached_property
    def value(self) -> Number:  # type: ignore[override]
        return self.operator.value(*[operand.value for operand in self.operands])


@dataclass(eq=False)
class Quantity(Term):
    """A named value.

    One that was worked out has a `definition`. One without is given or, if it has a `step`, is carried
    over from that step: the same `id` finds it there with its definition. So no step keeps another alive.
    """

    symbol: Maths
    value: Number
    role: str
    step: Step = 0
    at: tuple[int, ...] = ()
    definition: Term | None = field(default=None, repr=False)
    places: int | None = None
    """The decimals that it was rounded to, as by hand."""
    pinned: bool = False
    given: bool = False
    """Typed by the user, and so shown in full."""

    @cached_property
    def name(self) -> str:
        return plain(self.symbol)

    @property
    def id(self) -> str:
        return f"{self.name}@{self.step}"


ZERO, ONE, MINUS_ONE = Constant(Fraction(0)), Constant(Fraction(1)), Constant(Fraction(-1))
_SHARED: dict[Number | int, Constant] = {0: ZERO, 1: ONE, -1: MINUS_ONE}
_NOISE = 2.0**-50


def _sum(*values: Any) -> Any:
    """The sum; exactly 0 where floats cancel to nothing but their own rounding errors."""
    result = sum(values[1:], values[0])
    if isinstance(result, float) and math.isfinite(result) and abs(result) < _NOISE * max(map(abs, values)):
        return Fraction(0)
    return result


def _times(left: Number, right: Number) -> Number:
    return left * right if left and right else Fraction(0)


SUM = Operator("sum", _sum, lambda first, *rest: sum(rest, first), "")
MINUS = Operator("minus", lambda left, right: _sum(left, -right), operator.sub, "({0} - {1})")
TIMES = Operator("times", _times, operator.mul, "({0} * {1})")
OVER = Operator("over", operator.truediv, operator.truediv, "({0} / {1})")
NEGATIVE = Operator("negative", operator.neg, operator.neg, "(-{0})")


def lift(operand: Operand) -> Term:
    if isinstance(operand, Term):
        return operand
    return _SHARED.get(operand) or Constant(Fraction(operand) if isinstance(operand, int) else operand)


def apply(operator: Operator, *operands: Operand) -> Term:
    """The operation, less what a textbook would not write: a constant 0 added, a constant factor of 1."""
    terms = [lift(operand) for operand in operands]
    if operator is SUM:
        terms = [part for term in terms for part in addends(term) if part is not ZERO]
        if len(terms) < 2:
            return terms[0] if terms else ZERO
    elif operator is TIMES:
        if ZERO in terms:
            return ZERO
        if ONE in terms:
            return terms[terms[0] is ONE]
    elif operator is MINUS:
        if ZERO in terms:
            return terms[0] if terms[1] is ZERO else -terms[1]
    elif operator in (OVER, NEGATIVE) and (terms[0] is ZERO or terms[1:] == [ONE]):
        return terms[0]
    return Operation(operator, tuple(terms))


def total(terms: Iterable[Operand]) -> Term:
    return apply(SUM, *terms)


def addends(term: Term) -> tuple[Term, ...]:
    return term.operands if isinstance(term, Operation) and term.operator is SUM else (term,)


def quantities(term: Term) -> Iterator[Quantity]:
    """The named values that a term reads directly, in the order in which they are printed."""
    if isinstance(term, Quantity):
        yield term
    elif isinstance(term, Operation):
        for operand in term.operands:
            yield from quantities(operand)


def evaluate(term: Term, value_of: Callable[[Quantity], Number]) -> Number:
    """The term's value with other numbers put in for its quantities."""
    if isinstance(term, Operation):
        return term.operator.value(*[evaluate(operand, value_of) for operand in term.operands])
    return value_of(term) if isinstance(term, Quantity) else term.value


def rewrite(term: Term, change: Callable[[Term], Operand | None]) -> Term:
    """The term with each part for which `change` has a replacement replaced, outermost first."""
    if (replacement := change(term)) is not None:
        return lift(replacement)
    if isinstance(term, Operation):
        return apply(term.operator, *[rewrite(operand, change) for operand in term.operands])
    return term
