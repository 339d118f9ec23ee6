"""A quantity's three faces, all read off its definition: formula, working and value."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import groupby

from nnstep.core import numbers
from nnstep.core.maths import Fenced, Maths, Numeral, Power, Ratio, Sign, Symbol, Word, between, chain, listed
from nnstep.core.text import plain
from nnstep.terms.functions import ABS, EXP, INDICATORS, POWER
from nnstep.terms.grid import LONG_SUM, SHOWN_TERMS, subtotal
from nnstep.terms.term import (
    MINUS,
    NEGATIVE,
    OVER,
    SUM,
    TIMES,
    Constant,
    Operation,
    Quantity,
    Step,
    Term,
    addends,
    evaluate,
    quantities,
    rewrite,
    total,
)

ADDITIVE, SIGNED, PRODUCT, RAISED, ATOM = range(5)
"""How tightly a spelled term holds together, and so where it needs brackets."""

TIMED = ("input", "target", "net", "output", "signal", "context", "function", "tap")
"""Roles that belong to one presentation: read from another step, they are printed with its number."""

_read: Callable[[str], Fraction] = lru_cache(4096)(Fraction)


def shown(quantity: Quantity, digits: int) -> str:
    """A quantity's value as it is printed, both on its own line and as an operand."""
    value, places = quantity.value, quantity.places
    if quantity.given or quantity.pinned:
        return numbers.typed(value, digits)
    if places is not None and quantity.definition is not None and quantity.definition.value != value:
        return numbers.fixed(value, places)
    return numbers.shown(value, max(digits, places or 0))


@dataclass(frozen=True)
class Spelling:
    """One line of a lesson. `digits` is the number of decimals shown."""

    quantity: Quantity
    digits: int

    @cached_property
    def _term(self) -> Term:
        return rewrite(self.quantity.definition or self.quantity, _abridged)

    @cached_property
    def shown(self) -> str:
        return shown(self.quantity, self.digits)

    @property
    def formula(self) -> Maths:
        return formula(self.quantity.definition or self.quantity, self.quantity.step)

    @property
    def working(self) -> Maths:
        return working(self._term, lambda operand: shown(operand, self.digits))

    @property
    def python(self) -> str:
        """The working in Python's spelling."""
        return _python(as_printed(self._term), lambda operand: shown(operand, self.digits))[0]

    @cached_property
    def approximate(self) -> bool:
        """Whether a calculator, given the operands as shown, would miss the value as shown."""
        if self.quantity.definition is None or not math.isfinite(self.quantity.value):
            return False
        try:
            redone = evaluate(self._term, lambda operand: _read(shown(operand, self.digits)))
        except (ArithmeticError, ValueError):
            return True
        if self.quantity.places is not None:
            return numbers.rounded(redone, self.quantity.places) != self.quantity.value
        return _read(numbers.shown(redone, self.digits)) != _read(self.shown)

    @property
    def value(self) -> Maths:
        return chain("≈", Numeral(self.shown)) if self.approximate else Numeral(self.shown)


def _abridged(term: Term) -> Term | None:
    """A sum too long to read, as its first terms, the total of the rest, and its last."""
    if len(parts := addends(term)) <= 2 * LONG_SUM:
        return None
    return total([*parts[:SHOWN_TERMS], subtotal(total(parts[SHOWN_TERMS:-1]).value), parts[-1]])


def as_printed(term: Term) -> Term:
    """The term with each primitive in its textbook form: 1/(1 + e^−net) for the sigmoid."""

    def expand(part: Term) -> Term | None:
        if isinstance(part, Operation) and part.operator.spelled:
            return as_printed(part.operator.spelled(*part.operands))
        return None

    return rewrite(term, expand)


def formula(term: Term, step: Step = 0, *, general: bool = False) -> Maths:
    """The term in symbols, as seen from a step. A general formula drops every number: η·r·x."""
    return _Formula(step, general).spell([as_printed(term)])[0]


def working(term: Term, numeral: Callable[[Quantity], str]) -> Maths:
    """The term with numbers in place of its symbols."""
    return _Working(numeral).spell([as_printed(term)])[0]


class _Layout:
    """Sets out terms of one shape as a single piece of maths. There are several only under a Σ."""

    times = "×"

    def leaf(self, alike: Sequence[Quantity]) -> tuple[Maths, int]:
        raise NotImplementedError

    def addends(self, sums: Sequence[Operation]) -> list[Maths]:
        columns = zip(*(term.operands for term in sums), strict=True)
        return [self.operand(column, ADDITIVE, first=not i) for i, column in enumerate(columns)]

    def operand(self, alike: Sequence[Term], least: int, *, first: bool = False) -> Maths:
        """An operand, bracketed if it is looser than `least`, or negative and not at the front."""
        maths, tightness = self.spell(alike)
        loose = tightness < least or (not first and plain(maths).startswith("−"))
        return Fenced(maths) if loose else maths

    def spell(self, alike: Sequence[Term]) -> tuple[Maths, int]:
        term = alike[0]
        if isinstance(term, Constant):
            return (Symbol(term.name), ATOM) if term.name else _numeral(numbers.typed(term.value))
        if not isinstance(term, Operation):
            return self.leaf([each for each in alike if isinstance(each, Quantity)])
        operations = [each for each in alike if isinstance(each, Operation)]
        operator = term.operator
        if operator is SUM:
            parts = self.addends(operations)
            return between("+", parts), ADDITIVE if len(parts) > 1 else SIGNED
        columns = list(zip(*(each.operands for each in operations), strict=True))
        if operator is MINUS:
            left, right = self.operand(columns[0], ADDITIVE, first=True), self.operand(columns[1], PRODUCT)
            return chain(left, "−", right), ADDITIVE
        if operator is TIMES:
            negated = isinstance(front := columns[0][0], Operation) and front.operator is NEGATIVE
            left = self.operand(columns[0], SIGNED if negated else PRODUCT, first=True)
            return chain(left, self.times, self.operand(columns[1], PRODUCT)), PRODUCT
        if operator is NEGATIVE:
            return chain("−", self.operand(columns[0], SIGNED)), SIGNED
        if operator is POWER:
            return Power(self.operand(columns[0], ATOM), self.spell(columns[1])[0]), RAISED
        parts = [self.spell(column)[0] for column in columns]
        if operator is OVER:
            return Ratio(*parts), SIGNED
        if operator is EXP:
            return Power(Symbol("e"), parts[0]), RAISED
        if operator is ABS:
            return Fenced(parts[0], "||"), ATOM
        if operator in INDICATORS:
            return Fenced(between(operator.printed, parts), "[]"), ATOM
        if len(parts) == 1 and isinstance(parts[0], Fenced) and parts[0].marks == "||":
            return chain(Word(operator.printed or operator.name), parts[0]), RAISED
        return chain(Word(operator.printed or operator.name), listed(parts)), RAISED


def _numeral(digits: str) -> tuple[Maths, int]:
    return Numeral(digits), SIGNED if digits[0] == "-" or "/" in digits or "e" in digits else ATOM


@dataclass
class _Working(_Layout):
    numeral: Callable[[Quantity], str]

    def leaf(self, alike: Sequence[Quantity]) -> tuple[Maths, int]:
        maths, tightness = _numeral(self.numeral(alike[0]))
        return (Fenced(maths, "[]"), ATOM) if alike[0].role == "rest" else (maths, tightness)


@dataclass
class _Formula(_Layout):
    step: Step
    general: bool
    times = "·"

    def leaf(self, alike: Sequence[Quantity]) -> tuple[Maths, int]:
        first = alike[0]
        symbols = [self._dated(quantity) for quantity in alike if isinstance(quantity.symbol, Symbol)]
        if not symbols:
            return first.symbol, ATOM
        dummy = "k" if any(quantity.role == "signal" for quantity in alike) or self._backward else "i"
        places = zip(*(symbol.indices for symbol in symbols), strict=True)
        indices = tuple(place[0] if len(set(place)) == 1 else dummy for place in places)
        argument = symbols[0].argument if len({symbol.argument for symbol in symbols}) == 1 else "t"
        if self.general:
            letters = tuple(index for index in symbols[0].indices if not index.isdigit())
            return Symbol(symbols[0].base, letters, argument="t−1" if first.role == "previous" else ""), ATOM
        return replace(symbols[0], indices=indices, argument=argument), ATOM

    _backward = False

    def _dated(self, quantity: Quantity) -> Symbol:
        assert isinstance(quantity.symbol, Symbol)
        elsewhere = quantity.role in TIMED and quantity.step not in (0, self.step)
        if (elsewhere or quantity.role == "previous") and not quantity.symbol.argument:
            return replace(quantity.symbol, argument=str(quantity.step))
        return quantity.symbol

    def addends(self, sums: Sequence[Operation]) -> list[Maths]:
        if len(sums) > 1:
            return super().addends(sums)
        parts: list[Maths] = []
        for _, group in groupby((t for t in sums[0].operands if getattr(t, "role", "") != "rest"), _shape):
            run = list(group)
            if vectors := _vectors(run):
                parts.append(between("·", vectors))
            elif len(run) > (1 if self.general else 2) and any(quantities(run[0])):
                self._backward = any(quantity.role == "signal" for quantity in quantities(run[0]))
                parts.append(chain(Sign("Σ"), self.operand(run, PRODUCT)))
            else:
                parts += [self.operand([term], ADDITIVE, first=not (parts or i)) for i, term in enumerate(run)]
        return parts


def _shape(term: Term) -> Hashable:
    """Equal for terms that differ in their indices alone."""
    if isinstance(term, Operation):
        return (term.operator, *map(_shape, term.operands))
    if isinstance(term, Quantity) and isinstance(symbol := term.symbol, Symbol):
        return (symbol.base, len(symbol.indices), symbol.above)
    return term.value if isinstance(term, Constant) else id(term)


def _vectors(run: list[Term]) -> list[Maths]:
    """w and x, if these terms are w1·x1, w2·x2 and so on."""
    first = run[0]
    if len(run) < 2 or not isinstance(first, Operation) or first.operator is not TIMES:
        return []
    if [getattr(operand, "role", None) for operand in first.operands] != ["weight", "input"]:
        return []
    symbols = [q.symbol for q in quantities(first) if isinstance(q.symbol, Symbol) and len(q.symbol.indices) < 2]
    return [Symbol(symbol.base) for symbol in symbols] if len(symbols) == 2 else []


def _python(term: Term, numeral: Callable[[Quantity], str]) -> tuple[str, int]:
    if isinstance(term, Constant) and term.name:
        return {"π": "pi", "e": "exp(1)"}[term.name], ATOM
    if not isinstance(term, Operation):
        digits = numeral(term) if isinstance(term, Quantity) else numbers.typed(term.value)
        return digits, _numeral(digits)[1]
    spelled = [_python(operand, numeral) for operand in term.operands]

    def operand(index: int, least: int) -> str:
        text, tightness = spelled[index]
        return f"({text})" if tightness < least or (index and text[0] == "-") else text

    operator = term.operator
    if operator is SUM:
        return " + ".join(operand(i, ADDITIVE) for i in range(len(spelled))), ADDITIVE
    if operator is NEGATIVE:
        return f"-{operand(0, RAISED)}", SIGNED
    if operator in _INFIX:
        sign, left, right, tightness = _INFIX[operator]
        return operand(0, left) + sign + operand(1, right), tightness
    if operator in INDICATORS:
        return f"({spelled[0][0]} {operator.name} {spelled[1][0]})", ATOM
    return f"{operator.name}({', '.join(text for text, _ in spelled)})", ATOM


_INFIX = {
    MINUS: (" - ", ADDITIVE, PRODUCT, ADDITIVE),
    TIMES: ("*", PRODUCT, PRODUCT, PRODUCT),
    OVER: ("/", PRODUCT, RAISED, SIGNED),
    POWER: ("**", ATOM, ATOM, RAISED),
}
