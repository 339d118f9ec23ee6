"""The derivative of each operation, and the chain rule."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from operator import mul

from nnstep.core.maths import Symbol
from nnstep.core.numbers import decimals
from nnstep.terms import functions as fn
from nnstep.terms.expression import Expression, variables_in
from nnstep.terms.grid import LONG_SUM
from nnstep.terms.term import (
    MINUS,
    NEGATIVE,
    ONE,
    OVER,
    POWER,
    SUM,
    TIMES,
    ZERO,
    Constant,
    Operand,
    Operation,
    Operator,
    Quantity,
    Term,
    apply,
    lift,
    quantities,
    total,
)


def _power_rule(x: Term, n: Term) -> Term:
    """n·xⁿ⁻¹, with n − 1 worked out if n is a plain number."""
    if any(quantities(n)) or not isinstance(n.value, Fraction):
        return n * x ** (n - 1)
    return lift(n.value) * (ONE if n.value == 1 else x if n.value == 2 else x ** (n.value - 1))


SLOPES: dict[Operator, Callable[..., Sequence[Operand]]] = {
    SUM: lambda y, *addends: [1] * len(addends),
    MINUS: lambda y, a, b: [1, -1],
    NEGATIVE: lambda y, x: [-1],
    TIMES: lambda y, a, b: [b, a],
    OVER: lambda y, a, b: [1 / b, -(a / b**2)],
    POWER: lambda y, x, n: [_power_rule(x, n), y if x is fn.E else y * apply(fn.LN, x)],
    fn.EXP: lambda y, x: [y],
    fn.LN: lambda y, x: [1 / x],
    fn.LOG2: lambda y, x: [1 / (x * apply(fn.LN, 2))],
    fn.SQRT: lambda y, x: [1 / (2 * y)],
    fn.ABS: lambda y, x: [apply(fn.ABOVE, x, 0) - apply(fn.BELOW, x, 0)],
    fn.SIN: lambda y, x: [apply(fn.COS, x)],
    fn.COS: lambda y, x: [-apply(fn.SIN, x)],
    fn.TANH: lambda y, x: [1 - y**2],
    fn.SIGMOID: lambda y, x: [y * (1 - y)],
    fn.RELU: lambda y, x: [apply(fn.ABOVE, x, 0)],
    fn.MAX: lambda y, *xs: _chosen(fn.MAX, xs),
    fn.MIN: lambda y, *xs: _chosen(fn.MIN, xs),
}
"""For y = f(a, b …): ∂y/∂a, ∂y/∂b … A threshold has none, being flat. At 0 the slope of relu and of abs is 0."""


def _chosen(best: Operator, xs: Sequence[Term]) -> list[Term]:
    """For max or min: 1 for the operand that beats those before it and loses to none after it, and 0 for the others."""

    def compared(comparison: Operator, x: Term, rivals: Sequence[Term]) -> Term:
        if not rivals:
            return ONE
        rival = apply(best, *rivals) if rivals[1:] else rivals[0]
        return apply(comparison, rival, x) if best is fn.MAX else apply(comparison, x, rival)

    return [compared(fn.BELOW, x, xs[:i]) * compared(fn.AT_MOST, x, xs[i + 1 :]) for i, x in enumerate(xs)]


def softmax_slopes(y: Term, outputs: Sequence[Term]) -> list[Term]:
    """∂y/∂z for each input z of a softmax, where y is one of its outputs."""
    return [y * (1 - y) if other is y else -(y * other) for other in outputs]


def times(*factors: Operand) -> Term:
    """A product of the chain rule, as it is written by hand: one sign, one number and at most one fraction bar."""
    above, below, numbers = list[Term](), list[Term](), list[Fraction]()
    has_decimals = False

    def gather(term: Term, inverted: bool) -> None:
        nonlocal has_decimals
        if isinstance(term, Operation) and term.operator in (TIMES, OVER):
            gather(term.operands[0], inverted)
            gather(term.operands[1], inverted != (term.operator is OVER))
        elif isinstance(term, Operation) and term.operator is NEGATIVE:
            numbers.append(Fraction(-1))
            gather(term.operands[0], inverted)
        elif isinstance(term, Constant) and isinstance(term.value, Fraction) and (term.value or not inverted):
            numbers.append(1 / term.value if inverted else term.value)
            has_decimals |= term.value.denominator > 1
        else:
            (below if inverted else above).append(term)

    for factor in factors:
        gather(lift(factor), False)
    number = math.prod(numbers, start=Fraction(1))
    top, bottom = (abs(number), 1) if has_decimals and decimals(number, 12) else abs(number).as_integer_ratio()
    size = reduce(mul, above, lift(top)) / reduce(mul, below, lift(bottom))
    return -size if number < 0 else size


def partials(term: Term, by: Container[Term], own: Term | None = None) -> dict[Quantity, Term]:
    """∂term/∂x for each x of `by` that it reads, with all other named values held fixed.

    `own` is the term's name, as y is in y·(1 − y).
    """
    if not isinstance(term, Operation) or isinstance(term.operator, fn.Threshold):
        return {term: ONE} if isinstance(term, Quantity) and term in by else {}
    inner = [partials(operand, by) for operand in term.operands]
    return chained(SLOPES[term.operator](own or term, *term.operands), inner) if any(inner) else {}


def chained(outer: Sequence[Operand], inner: Sequence[Mapping[Quantity, Term]]) -> dict[Quantity, Term]:
    """The chain rule: the slope by each operand times that operand's own partials, summed over the operands."""
    addends = defaultdict[Quantity, list[Term]](list)
    for slope, own in zip(outer, inner, strict=True):
        for x, partial in own.items():
            addends[x].append(times(slope, partial))
    return {x: signed_total(terms) for x, terms in addends.items()}


def signed_total(terms: Sequence[Term]) -> Term:
    """The sum. A short one is written a − b, and not a + (−b)."""
    if len(terms) > LONG_SUM:
        return total(terms)
    result: Term = ZERO
    for term in terms:
        if isinstance(term, Operation) and term.operator is NEGATIVE:
            result -= term.operands[0]
        else:
            result += term
    return result


def differentiated(expression: Expression, by: int = 0, own: int | None = None) -> Expression:
    """The derivative by one variable, as an expression. In it, the variable `own` stands for the expression's value.

    For an activation in net: `cell_by_cell(differentiated(f, own=1), [net, out])`.
    """
    count = max(by, own or 0, *variables_in(expression)) + 1
    variables = [Quantity(Symbol(""), Fraction(0), "") for _ in range(count)]

    def as_term(part: Expression) -> Term:
        if isinstance(part, tuple):
            return Operation(part[0], tuple(map(as_term, part[1])))
        return variables[part] if isinstance(part, int) else part if part.name else lift(part.value)

    def as_expression(term: Term) -> Expression:
        if isinstance(term, Operation):
            return term.operator, tuple(map(as_expression, term.operands))
        assert isinstance(term, Quantity | Constant)
        return variables.index(term) if isinstance(term, Quantity) else term

    slopes = partials(as_term(expression), [variables[by]], None if own is None else variables[own])
    return as_expression(slopes.get(variables[by], ZERO))
