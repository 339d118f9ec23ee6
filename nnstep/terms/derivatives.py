"""The derivative of each operation, and the chain rule."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction

from nnstep.core.maths import Symbol
from nnstep.terms import functions as fn
from nnstep.terms.expression import Expression, variables_in
from nnstep.terms.term import (
    MINUS,
    MINUS_ONE,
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
    fn.ABS: lambda y, x: [apply(fn.SIGN, x)],
    fn.SIN: lambda y, x: [apply(fn.COS, x)],
    fn.COS: lambda y, x: [-apply(fn.SIN, x)],
    fn.TANH: lambda y, x: [1 - y**2],
    fn.SIGMOID: lambda y, x: [y * (1 - y)],
    fn.RELU: lambda y, x: [apply(fn.ABOVE, x, 0)],
    fn.MAX: lambda y, *xs: _chosen(xs, lambda rival, x: (rival, x)),
    fn.MIN: lambda y, *xs: _chosen(xs, lambda rival, x: (x, rival)),
}
"""For y = f(a, b …): ∂y/∂a, ∂y/∂b … A threshold has none, being flat. At 0 the slope of relu and of abs is 0."""


def _chosen(xs: Sequence[Term], in_order: Callable[[Term, Term], tuple[Term, Term]]) -> list[Term]:
    """1 for the operand that beats those before it and loses to none after it, and 0 for the others."""
    slopes: list[Term] = [ONE] * len(xs)
    for i, x in enumerate(xs):
        for j, rival in enumerate(xs):
            if i != j:
                slopes[i] *= apply(fn.BELOW if j < i else fn.AT_MOST, *in_order(rival, x))
    return slopes


def times(left: Term, right: Term) -> Term:
    """A product of the chain rule, as it is written by hand: −a for a·(−1), a/b for a·(1/b), and 6·x for 2·(3·x)."""
    if MINUS_ONE in (left, right):
        other = left if right is MINUS_ONE else right
        if isinstance(other, Operation) and other.operator is NEGATIVE:
            return other.operands[0]
        return lift(-other.value) if _is_plain(other) else -other
    if left is not ONE and isinstance(right, Operation) and right.operator is OVER and right.operands[0] is ONE:
        return left / right.operands[1]
    if _is_plain(right):
        if _is_plain(left):
            return lift(left.value * right.value)
        if isinstance(left, Operation) and left.operator is TIMES and _is_plain(left.operands[0]):
            return times(times(left.operands[0], right), left.operands[1])
    return left * right


def _is_plain(term: Term) -> bool:
    return isinstance(term, Constant) and isinstance(term.value, Fraction)


def derivative(term: Term, by: Quantity, own: Term | None = None) -> Term:
    """∂term/∂by, where every other named value is held fixed. `own` is the term's name, as y in y·(1 − y)."""
    if not isinstance(term, Operation) or isinstance(term.operator, fn.Threshold):
        return ONE if term is by else ZERO
    inner = [derivative(operand, by) for operand in term.operands]
    if all(slope is ZERO for slope in inner):
        return ZERO
    outer = SLOPES[term.operator](own or term, *term.operands)
    return total(times(lift(a), b) for a, b in zip(outer, inner, strict=True) if b is not ZERO)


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

    return as_expression(derivative(as_term(expression), variables[by], None if own is None else variables[own]))
