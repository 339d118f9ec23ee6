"""The range of values that honest rounding can give.

Beside its two ends, each interval has an affine form (de Figueiredo and Stolfi, 2004): a centre, plus the effect
of each rounding. The ends are the tighter bound over a few operations. The form knows when two errors come from
one rounding, and so stays tight over many steps.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, reduce
from itertools import combinations

from nnstep.core.numbers import exact
from nnstep.terms.functions import ARGMAX, ARGMIN, CEIL, FLOOR, INDICATORS, SLOPE, SQRT, Threshold
from nnstep.terms.term import MINUS, NEGATIVE, OVER, SUM, TIMES, Operation, Quantity, Term

NOISE = 1e-12
"""Floats that differ by this share of their size are the same number."""
MOST_SOURCES = 200
"""Past so many roundings, the half with the smaller effects are counted as one."""
MOST_FACTORS = 5
"""A longer product is grouped only as it is printed."""


@dataclass(eq=False, slots=True)
class Interval:
    centre: float
    low: float
    high: float
    effects: Mapping[Hashable, float] = field(default_factory=dict)
    """How far each rounding can move it."""
    slack: float = 0.0
    """How far it can move for reasons that `effects` does not list."""
    forks: bool = False
    """Whether a rounding on the way could have put a threshold's input on either side."""

    @property
    def radius(self) -> float:
        return self.slack + sum(map(abs, self.effects.values()))

    def meets(self, value: float, tolerance: float) -> bool:
        reach = tolerance + NOISE * max(1.0, abs(value))
        return math.isfinite(value) and self.low - reach <= value <= self.high + reach


def point(value: float) -> Interval:
    return Interval(value, value, value)


def between(values: Sequence[float], source: Hashable) -> Interval:
    """The least interval that holds these values."""
    low, high = min(values), max(values)
    if high - low <= NOISE * max(1.0, abs(high)):
        return point(values[0])
    return Interval((low + high) / 2, low, high, {source: (high - low) / 2})


NOWHERE = point(math.nan)
"""The interval of a value that does not exist. It meets nothing."""


def half_unit(places: int) -> float:
    return 0.5 * 10.0**-places


def with_roundings(low: float, high: float, places: int) -> tuple[float, float]:
    """The interval, stretched to hold whatever in it is rounded to so many decimals or more."""
    if not abs(low) + abs(high) < 1e15:
        return low, high
    scales = [10.0**n for n in range(places, places + 3)]
    lows = (math.ceil(low * scale - 0.500001) / scale for scale in scales)
    highs = (math.floor(high * scale + 0.500001) / scale for scale in scales)
    return min(low, *lows), max(high, *highs)


def maybe_rounded(interval: Interval, places: int, source: Hashable) -> Interval:
    """The values that a student may have used in later steps, if they worked this one out and did not write it."""
    radius = interval.radius
    low, high = max(interval.low, interval.centre - radius), min(interval.high, interval.centre + radius)
    low, high = with_roundings(low, high, places)
    if interval.low == interval.high or not high > low:
        return replace(between([interval.centre, low, high], source), forks=interval.forks)
    effects, own = dict(interval.effects), interval.slack + half_unit(places)
    if len(effects) > MOST_SOURCES:
        lesser = sorted(effects, key=lambda key: abs(effects[key]))[: MOST_SOURCES // 2]
        own += sum(abs(effects.pop(key)) for key in lesser)
    return Interval(interval.centre, low, high, effects | {source: own}, 0.0, interval.forks)


def worked(
    term: Term, interval_of: Callable[[Quantity], Interval], *, upper: bool, places: int | None = None
) -> Interval:
    """The term over intervals. A threshold that could go either way takes its upper side, or its lower.

    With `places`, each part of it may have been rounded too, a product taken in any order, and a sum multiplied out.
    """

    def visit(part: Term) -> Interval:
        if not isinstance(part, Operation):
            return interval_of(part) if isinstance(part, Quantity) else point(float(part.value))
        if places is not None and part.operator is TIMES and len(factors := _factors(part)) <= MOST_FACTORS:
            result = _in_any_order(operands := list(map(visit, factors)), places)
        else:
            result = _applied(part, operands := list(map(visit, part.operands)), upper)
        if places is not None and part.operator in (TIMES, OVER):
            result = _any_of([result, *_multiplied_out(part, visit, places)])
        if places is not None and part is not term:
            result = _part_rounded(result, places)
        if not result.forks and any(operand.forks for operand in operands):
            result.forks = True
        return result

    try:
        return visit(term)
    except (ArithmeticError, ValueError):
        return NOWHERE


def _factors(term: Term) -> list[Term]:
    if isinstance(term, Operation) and term.operator is TIMES:
        return [factor for operand in term.operands for factor in _factors(operand)]
    return [term]


def _multiplied_out(term: Term, visit: Callable[[Term], Interval], places: int) -> Iterator[Interval]:
    """η·(a + b)/n as (η·a + η·b)/n and as η·a/n + η·b/n, where each addend may have been rounded."""
    factors, divisors = _as_fraction(term)
    sums = [each for each in factors if isinstance(each, Operation) and each.operator is SUM and each.operands[1:]]
    if len(sums) != 1:
        return
    others = [visit(each) for each in factors if each is not sums[0]]
    outside = [reduce(lambda a, b: _part_rounded(_product(a, b), places), others)] if others else []

    def addend(part: Term) -> Interval:
        inside = _factors(part) if len(_factors(part)) < MOST_FACTORS else [part]
        operands = [*outside, *map(visit, inside)]
        return _part_rounded(_in_any_order(operands, places), places) if operands[1:] else operands[0]

    def divided(interval: Interval) -> Interval:
        for divisor in divisors:
            interval = _smooth(lambda values: values[0] / values[1], [interval, visit(divisor)])
        return interval

    addends = list(map(addend, sums[0].operands))
    yield divided(_sum([(1.0, each) for each in addends]))
    if divisors:
        yield _sum([(1.0, _part_rounded(divided(each), places)) for each in addends])


def _as_fraction(term: Term) -> tuple[list[Term], list[Term]]:
    """Its factors, and what it is divided by."""
    factors, divisors = list[Term](), list[Term]()
    for factor in _factors(term):
        if isinstance(factor, Operation) and factor.operator is OVER:
            above, below = _as_fraction(factor.operands[0])
            factors += above
            divisors += [*below, factor.operands[1]]
        else:
            factors.append(factor)
    return factors, divisors


def _any_of(ways: Sequence[Interval]) -> Interval:
    """One value, by whichever of these ways it was worked out."""
    low, high = min(way.low for way in ways), max(way.high for way in ways)
    return Interval(ways[0].centre, low, high, ways[0].effects, max(way.slack for way in ways), ways[0].forks)


def _part_rounded(interval: Interval, places: int) -> Interval:
    low, high = with_roundings(interval.low, interval.high, places)
    moved = half_unit(places) if interval.high > interval.low else max(high - interval.high, interval.low - low)
    return Interval(interval.centre, low, high, interval.effects, interval.slack + moved, interval.forks)


def _in_any_order(factors: Sequence[Interval], places: int) -> Interval:
    """A product, any sub-product of which may have been rounded."""

    @cache
    def part(chosen: tuple[int, ...]) -> Interval:
        return _part_rounded(whole(chosen), places) if chosen[1:] else factors[chosen[0]]

    def whole(chosen: tuple[int, ...]) -> Interval:
        ways = [
            _product(part(tuple(n for n in chosen if n not in right)), part(right))
            for size in range(1, len(chosen))
            for right in combinations(chosen[1:], size)
        ]
        return _any_of(ways)

    return whole(tuple(range(len(factors))))


def _applied(term: Operation, operands: list[Interval], upper: bool) -> Interval:
    operator = term.operator
    if operator is TIMES:
        return _product(*operands)
    if operator is SUM or operator is SLOPE:
        return _sum([(1.0, operand) for operand in operands])
    if operator is MINUS:
        return _sum([(1.0, operands[0]), (-1.0, operands[1])])
    if operator is NEGATIVE:
        return _sum([(-1.0, operands[0])])
    if isinstance(operator, Threshold):
        sides = [float(operator.value(exact(round(end, 11)))) for end in (operands[0].low, operands[0].high)]
        return Interval(sides[upper], sides[upper], sides[upper], forks=sides[0] != sides[1])
    if operator in INDICATORS or operator in (ARGMIN, ARGMAX, FLOOR, CEIL):
        return point(float(operator.value(*[round(operand.centre, 11) for operand in operands])))
    if operator is SQRT:
        return _root(operands[0])
    return _smooth(lambda values: float(operator.value(*values)), operands)


def _root(interval: Interval) -> Interval:
    """The bounds of a small square may reach below 0, though it does not. Its root is often a divisor."""
    low = max(interval.low, interval.centre / 100)
    root = _smooth(lambda values: math.sqrt(values[0]), [replace(interval, low=low)])
    return replace(root, low=max(root.low, math.sqrt(low)))


def _mixed(parts: Iterable[tuple[float, Interval]]) -> tuple[dict[Hashable, float], float]:
    """The effects and the slack of a weighted sum."""
    effects, slack = dict[Hashable, float](), 0.0
    for factor, interval in parts:
        if factor:
            slack += abs(factor) * interval.slack
            for source, effect in interval.effects.items():
                effects[source] = effects.get(source, 0.0) + factor * effect
    return effects, slack


def _sum(parts: list[tuple[float, Interval]]) -> Interval:
    centre = low = high = size = 0.0
    for sign, interval in parts:
        centre, size = centre + sign * interval.centre, max(size, abs(interval.centre))
        low += interval.low if sign > 0 else -interval.high
        high += interval.high if sign > 0 else -interval.low
    if low == high:
        return point(0.0 if abs(centre) < NOISE * size else centre)
    return Interval(centre, low, high, *_mixed(parts))


def _product(left: Interval, right: Interval) -> Interval:
    corners = (left.low * right.low, left.low * right.high, left.high * right.low, left.high * right.high)
    low, high, centre = min(corners), max(corners), left.centre * right.centre
    if low == high:
        return point(centre)
    effects, slack = _mixed([(right.centre, left), (left.centre, right)])
    return Interval(centre, low, high, effects, slack + _farthest(left) * _farthest(right))


def _farthest(interval: Interval) -> float:
    return max(interval.high - interval.centre, interval.centre - interval.low)


def _smooth(function: Callable[[list[float]], float], operands: list[Interval]) -> Interval:
    """Any other function, by its chord across each operand's interval and how far it bends from that."""
    centres = [operand.centre for operand in operands]
    centre, parts = function(centres), list[tuple[float, Interval]]()
    down = up = bend = 0.0
    for place, interval in enumerate(operands):
        if interval.high > interval.low:
            first, middle, last = (
                function([*centres[:place], x, *centres[place + 1 :]])
                for x in (interval.low, (interval.low + interval.high) / 2, interval.high)
            )
            parts.append(((last - first) / (interval.high - interval.low), interval))
            down, up = down + max(centre - min(first, last), 0), up + max(max(first, last) - centre, 0)
            bend += 2 * abs((first + last) / 2 - middle)
    if len(parts) > 1:  # Operands that move together.
        bend += max(down, up) * sum(_farthest(interval) for _, interval in parts)
    effects, slack = _mixed(parts)
    return Interval(centre, centre - down - bend, centre + up + bend, effects, slack + 2 * bend)
