"""The functions beyond + − × ÷. Each is exact where its result is rational."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from nnstep.core.numbers import Number
from nnstep.terms.sums import pick, sigma
from nnstep.terms.term import POWER as POWER
from nnstep.terms.term import Constant, Operator, Term, apply

PI, E = Constant(math.pi, "π"), Constant(math.e, "e")
HALF = Constant(Fraction(1, 2), "½")


def _smooth(function: Callable[[float], float], at: int, result: Fraction | int) -> Callable[[Number], Number]:
    """The function, exact at the one point where it is rational."""
    return lambda x: Fraction(result) if x == at else function(float(x))


def _wave(function: Callable[[float], float]) -> Callable[[Number], Number]:
    """Sine or cosine, exact at the multiples of π/6 where it is rational: sin(π) is 0, not 1e-16."""

    def value(x: Number) -> Number:
        result = function(float(x))
        if math.isnan(result):
            return result
        half = Fraction(round(2 * result), 2)
        return half if abs(result - half) <= 4e-16 * min(abs(float(x)), 1000) else result

    return value


def _sqrt(x: Number) -> Number:
    if isinstance(x, Fraction) and (root := Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))) ** 2 == x:
        return root
    return math.sqrt(x)


def _log2(x: Number) -> Number:
    result = math.log2(x)
    return Fraction(result) if result.is_integer() else result


def _sigmoid(x: float) -> float:
    return 1 / (1 + math.exp(-x)) if x > -700 else 0.0


def _softmax(own: Number, *nets: Number) -> Number:
    top = max(nets)
    return EXP.value(own - top) / sum(EXP.value(net - top) for net in nets)


def _softmax_of_columns(nets: Any, *_: Any) -> Any:
    powers = np.exp(nets - np.maximum.reduce(nets))
    return powers / np.add.reduce(powers)


def _log_sum_exp(*nets: Number) -> Number:
    top = max(nets)
    return top + LN.value(sum(EXP.value(net - top) for net in nets))


def exp(x: Term) -> Term:
    return apply(EXP, x)


def _sum_of_exps(*nets: Term) -> Term:
    return sigma("i", range(len(nets)), lambda i: exp(pick(nets, i)))


EXP = Operator("exp", _smooth(math.exp, 0, 1), np.exp, "exp({0})")
LN = Operator("log", _smooth(math.log, 1, 0), np.log, "log({0})", printed="ln")
LOG2 = Operator("log2", _log2, np.log2, "(log({0}) / log(2.0))")
SIN = Operator("sin", _wave(math.sin), np.sin, "sin({0})")
COS = Operator("cos", _wave(math.cos), np.cos, "cos({0})")
TANH = Operator("tanh", _smooth(math.tanh, 0, 0), np.tanh, "tanh({0})")
ABS = Operator("abs", abs, np.abs, "abs({0})")
SQRT = Operator("sqrt", _sqrt, np.sqrt, "sqrt({0})", printed="√")
MAX = Operator("max", max, lambda *xs: reduce(np.maximum, xs), "({0} if {0} > {1} else {1})")
MIN = Operator("min", min, lambda *xs: reduce(np.minimum, xs), "({0} if {0} < {1} else {1})")
FLOOR = Operator("floor", lambda x: Fraction(math.floor(x)), np.floor, "({0} // 1)", printed="⌊⌋")
CEIL = Operator("ceil", lambda x: Fraction(math.ceil(x)), np.ceil, "-(-{0} // 1)", printed="⌈⌉")
RELU = Operator(
    "relu",
    lambda x: max(Fraction(0), x),
    lambda x: np.maximum(x, 0.0),
    "max(0.0, {0})",
    spelled=lambda x: apply(MAX, 0, x),
)
SIGMOID = Operator(
    "sigmoid",
    _smooth(_sigmoid, 0, Fraction(1, 2)),
    lambda x: 1 / (1 + np.exp(np.minimum(-x, 700))),
    "(1.0 / (1.0 + exp(-{0})) if {0} > -700.0 else 0.0)",
    spelled=lambda x: 1 / (1 + exp(-x)),
)
BIPOLAR = Operator(
    "bipolar",
    lambda x: TANH.value(x / 2),
    lambda x: np.tanh(x / 2),
    "tanh(0.5 * {0})",
    spelled=lambda x: 2 / (1 + exp(-x)) - 1,
)
LOG_SUM_EXP = Operator(
    "logsumexp",
    _log_sum_exp,
    lambda *nets: np.logaddexp.reduce(np.concatenate(nets), keepdims=True),
    "logsumexp({0}, {rest})",
    spelled=lambda *nets: apply(LN, _sum_of_exps(*nets)),
)
SOFTMAX = Operator(
    "softmax",
    _softmax,
    _softmax_of_columns,
    "exp({0} - logsumexp({rest}))",
    spelled=lambda own, *nets: exp(own) / _sum_of_exps(*nets),
)
SLOPE = Operator("slope", lambda x: x, lambda x: x, "{0}", spelled=lambda x: x)
"""Changes nothing. It marks an activation's derivative, so that a slip can leave it out."""


def _indicator(name: str, test: Callable[[Any, Any], Any], printed: str) -> Operator:
    """1 where the comparison holds and 0 elsewhere, printed in square brackets."""
    return Operator(
        name,
        lambda a, b: Fraction(int(test(a, b))),
        lambda a, b: 1.0 * test(a, b),
        f"({{0}} {name} {{1}})",
        printed=printed,
    )


DIFFERS = _indicator("!=", operator.ne, "≠")
EQUALS = _indicator("==", operator.eq, "=")
BELOW = _indicator("<", operator.lt, "<")
ABOVE = _indicator(">", operator.gt, ">")
AT_MOST = _indicator("<=", operator.le, "≤")
INDICATORS = (DIFFERS, EQUALS, BELOW, ABOVE, AT_MOST)


def _place_of(name: str, best: Callable[..., Any], of_arrays: Callable[..., Any]) -> Operator:
    """The place of the best operand, from 1; at a tie, the first. Floats that differ only by noise are tied."""

    def place(*values: Any) -> Number:
        top = best(values)
        reach = 1e-12 * abs(top) if float in map(type, values) else 0
        return Fraction(next((n for n, value in enumerate(values, 1) if abs(value - top) <= reach), 1))

    return Operator(name, place, lambda *arrays: of_arrays(np.broadcast_arrays(*arrays), axis=0) + 1.0, "")


ARGMIN, ARGMAX = _place_of("argmin", min, np.argmin), _place_of("argmax", max, np.argmax)


@dataclass(frozen=True, eq=False)
class Threshold(Operator):
    """1 above the dead zone, `low` below it, and `tie` within it. With no dead zone that is at 0 alone."""

    low: Fraction = Fraction(0)
    tie: Fraction = Fraction(0)
    zone: Fraction = Fraction(0)


def threshold(name: str, low: Fraction, tie: Fraction, zone: Fraction, printed: str = "") -> Threshold:
    edge = float(zone)
    return Threshold(
        name,
        lambda net: Fraction(1) if net > zone else low if net < -zone else tie,
        lambda net: np.where(net > edge, 1.0, np.where(net < -edge, float(low), float(tie))),
        f"(1.0 if {{0}} > {edge} else {float(low)} if {{0}} < {-edge} else {float(tie)})",
        printed=printed,
        low=low,
        tie=tie,
        zone=zone,
    )


STEP = threshold("step", Fraction(0), Fraction(0), Fraction(0))
SIGN = threshold("sign", Fraction(-1), Fraction(0), Fraction(0))
"""As an expression has them: both are 0 at 0."""
