"""The range of values that honest rounding can give.

A span is an interval and, beside it, an affine form (de Figueiredo and Stolfi, 2004): a centre plus each
rounding's effect. The interval is the tighter over a few operations. The form knows when two errors are one
and the same, and so stays tight over many steps.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import combinations

from nnstep.core.numbers import exact
from nnstep.terms.functions import INDICATORS, SLOPE, Threshold
from nnstep.terms.term import MINUS, NEGATIVE, SUM, TIMES, Operation, Quantity, Term

NOISE = 1e-12
"""Floats that differ by this share of their size are the same number."""
MOST_SOURCES = 200
"""Past so many roundings, the lesser half are lumped together."""
MOST_FACTORS = 5
"""A longer product is grouped only as it is printed."""


@dataclass(eq=False, slots=True)
class Span:
    centre: float
    low: float
    high: float
    effects: Mapping[Hashable, float] = field(default_factory=dict)
    """How far each rounding can move it."""
    slack: float = 0.0
    """How far it can move besides."""
    forks: bool = False
    """Whether a rounding on the way could have put a threshold's input on either side."""

    @property
    def radius(self) -> float:
        return self.slack + sum(map(abs, self.effects.values()))

    def meets(self, value: float, tolerance: float) -> bool:
        reach = tolerance + NOISE * max(1.0, abs(value))
        return math.isfinite(value) and self.low - reach <= value <= self.high + reach


def point(value: float) -> Span:
    return Span(value, value, value)


def between(values: Sequence[float], source: Hashable) -> Span:
    """The least span that holds these values."""
    low, high = min(values), max(values)
    if high - low <= NOISE * max(1.0, abs(high)):
        return point(values[0])
    return Span((low + high) / 2, low, high, {source: (high - low) / 2})


NOWHERE = point(math.nan)
"""The span of a value that does not exist. It meets nothing."""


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


def maybe_rounded(span: Span, places: int, source: Hashable) -> Span:
    """What someone may have gone on with, who worked out this value and did not write it down."""
    radius = span.radius
    low, high = max(span.low, span.centre - radius), min(span.high, span.centre + radius)
    low, high = with_roundings(low, high, places)
    if span.low == span.high or not high > low:
        return replace(between([span.centre, low, high], source), forks=span.forks)
    effects, own = dict(span.effects), span.slack + half_unit(places)
    if len(effects) > MOST_SOURCES:
        lesser = sorted(effects, key=lambda key: abs(effects[key]))[: MOST_SOURCES // 2]
        own += sum(abs(effects.pop(key)) for key in lesser)
    return Span(span.centre, low, high, effects | {source: own}, 0.0, span.forks)


def worked(term: Term, span_of: Callable[[Quantity], Span], *, upper: bool, places: int | None = None) -> Span:
    """The term over spans. A threshold that could go either way takes its upper side, or its lower.

    With `places`, each part of it may have been rounded too, and a product taken in any order.
    """

    def visit(part: Term) -> Span:
        if not isinstance(part, Operation):
            return span_of(part) if isinstance(part, Quantity) else point(float(part.value))
        if places is not None and part.operator is TIMES and len(factors := _factors(part)) <= MOST_FACTORS:
            result = _in_any_order(operands := list(map(visit, factors)), places)
        else:
            result = _applied(part, operands := list(map(visit, part.operands)), upper)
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


def _part_rounded(span: Span, places: int) -> Span:
    low, high = with_roundings(span.low, span.high, places)
    moved = half_unit(places) if span.high > span.low else max(high - span.high, span.low - low)
    return Span(span.centre, low, high, span.effects, span.slack + moved, span.forks)


def _in_any_order(factors: Sequence[Span], places: int) -> Span:
    """A product, any sub-product of which may have been rounded."""

    @cache
    def part(chosen: tuple[int, ...]) -> Span:
        return _part_rounded(whole(chosen), places) if chosen[1:] else factors[chosen[0]]

    def whole(chosen: tuple[int, ...]) -> Span:
        ways = [
            _product(part(tuple(n for n in chosen if n not in right)), part(right))
            for size in range(1, len(chosen))
            for right in combinations(chosen[1:], size)
        ]
        low, high = min(way.low for way in ways), max(way.high for way in ways)
        return Span(ways[0].centre, low, high, ways[0].effects, max(way.slack for way in ways))

    return whole(tuple(range(len(factors))))


def _applied(term: Operation, operands: list[Span], upper: bool) -> Span:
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
        return Span(sides[upper], sides[upper], sides[upper], forks=sides[0] != sides[1])
    if operator in INDICATORS:
        return point(float(operator.value(*[round(operand.centre, 11) for operand in operands])))
    return _smooth(lambda values: float(operator.value(*values)), operands)


def _mixed(parts: Iterable[tuple[float, Span]]) -> tuple[dict[Hashable, float], float]:
    """The effects and the slack of a weighted sum."""
    effects, slack = dict[Hashable, float](), 0.0
    for factor, span in parts:
        if factor:
            slack += abs(factor) * span.slack
            for source, effect in span.effects.items():
                effects[source] = effects.get(source, 0.0) + factor * effect
    return effects, slack


def _sum(parts: list[tuple[float, Span]]) -> Span:
    centre = low = high = size = 0.0
    for sign, span in parts:
        centre, size = centre + sign * span.centre, max(size, abs(span.centre))
        low += span.low if sign > 0 else -span.high
        high += span.high if sign > 0 else -span.low
    if low == high:
        return point(0.0 if abs(centre) < NOISE * size else centre)
    return Span(centre, low, high, *_mixed(parts))


def _product(left: Span, right: Span) -> Span:
    corners = (left.low * right.low, left.low * right.high, left.high * right.low, left.high * right.high)
    low, high, centre = min(corners), max(corners), left.centre * right.centre
    if low == high:
        return point(centre)
    effects, slack = _mixed([(right.centre, left), (left.centre, right)])
    return Span(centre, low, high, effects, slack + _farthest(left) * _farthest(right))


def _farthest(span: Span) -> float:
    return max(span.high - span.centre, span.centre - span.low)


def _smooth(function: Callable[[list[float]], float], operands: list[Span]) -> Span:
    """Any other function, by its chord across each operand's interval and how far it bends from that."""
    centres = [operand.centre for operand in operands]
    centre, parts = function(centres), list[tuple[float, Span]]()
    down = up = bend = 0.0
    for place, span in enumerate(operands):
        if span.high > span.low:
            first, middle, last = (
                function([*centres[:place], x, *centres[place + 1 :]])
                for x in (span.low, (span.low + span.high) / 2, span.high)
            )
            parts.append(((last - first) / (span.high - span.low), span))
            down, up = down + max(centre - min(first, last), 0), up + max(max(first, last) - centre, 0)
            bend += 2 * abs((first + last) / 2 - middle)
    if len(parts) > 1:  # Operands that move together.
        bend += max(down, up) * sum(_farthest(span) for _, span in parts)
    effects, slack = _mixed(parts)
    return Span(centre, centre - down - bend, centre + up + bend, effects, slack + 2 * bend)
