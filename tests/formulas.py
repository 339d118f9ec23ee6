"""Reads a printed formula as a student would, and checks that it is true.

It sees only the printed maths and the names of the values that the working reads. It knows no subject, and
nothing of how a Σ was made: a Σ runs over every number that turns all its symbols into known names.
"""

import math
import operator
from dataclasses import replace
from fractions import Fraction
from random import Random

from nnstep.core.maths import Chain, Fenced, Numeral, Power, Ratio, Sign, Symbol, Word
from nnstep.core.text import plain
from nnstep.terms.functions import Threshold
from nnstep.terms.grid import LONG_SUM
from nnstep.terms.spell import Spelling, shown
from nnstep.terms.sums import Subtotal
from nnstep.terms.term import Operation, evaluate, quantities

FUNCTIONS = {"ln": math.log, "log2": math.log2, "max": max, "min": min} | {
    name: getattr(math, name) for name in ("sin", "cos", "tanh")
}
FUNCTIONS["√"] = math.sqrt
COMPARISONS = {"=": operator.eq, "≠": operator.ne, "<": operator.lt, ">": operator.gt, "≤": operator.le}
FUNCTIONS["argmin"] = lambda *values: values.index(min(values)) + 1
FUNCTIONS["argmax"] = lambda *values: values.index(max(values)) + 1
FENCES = {"||": abs, "⌊⌋": math.floor, "⌈⌉": math.ceil}
CONSTANTS = {Symbol("e"): math.e, Symbol("π"): math.pi}
SIGMA, PLUS, MINUS, DOT, CROSS, COMMA = map(Sign, "Σ+−·×,")


class UnknownName(AssertionError):
    """The formula has a symbol that names none of the working's values."""


def check_formula(quantity, digits, formula=None):
    """Assert that the quantity's printed formula, or this `formula` in its place, gives its working.

    It is read twice: with the values as shown, against the printed working; and with random values, against
    the definition, so that a weight of 0 or two equal inputs cannot hide a wrong index.
    """
    if (definition := quantity.definition) is None:
        return
    line = Spelling(quantity, digits)
    formula = formula or line.formula
    operands = list(_operands(definition))
    names, functions = _names(operands, quantity.step), FUNCTIONS | dict(_thresholds(definition))
    message = f"{quantity.id} = {plain(formula)}"

    def drawn(operand):
        if isinstance(operand, Subtotal):
            return sum(evaluate(addend, drawn) for addend in operand.hidden())
        return Random(operand.id).uniform(0.1, 0.9)

    def compare(value_of, expected):
        try:
            wanted = expected()
        except (ArithmeticError, ValueError):
            return
        try:
            found = Reader(names, value_of, functions).value(formula, {})
        except UnknownName as error:
            raise AssertionError(f"{message}: {error} names no value") from None
        assert math.isclose(found, wanted, rel_tol=1e-9, abs_tol=1e-9), f"{message} gives {found}, not {wanted}"

    compare(drawn, lambda: evaluate(definition, drawn))
    if len(operands) <= LONG_SUM or "[" not in plain(line.working):  # A subtotal has digits that are not shown.
        compare(lambda q: _number(shown(q, digits)), lambda: Reader({}, None, functions).value(line.working, {}))


def _operands(term):
    for operand in quantities(term):
        if isinstance(operand, Subtotal):
            yield from (inner for addend in operand.hidden() for inner in quantities(addend))
        else:
            yield operand


def _thresholds(term):
    """Each threshold function by its printed name. Its value at 0 is a convention that no formula states."""
    if isinstance(term, Operation):
        if isinstance(term.operator, Threshold):
            yield term.operator.printed or term.operator.name, term.operator.value
        for operand in term.operands:
            yield from _thresholds(operand)


def _names(operands, step):
    """The operands by the ways they can be printed. A bare name means this step's value, or the only one."""
    names, bare = {}, {}
    for operand in operands:
        bare.setdefault(_parts(operand.symbol), {})[operand.step] = operand
        if isinstance(operand.symbol, Symbol) and not operand.symbol.argument:
            names[replace(operand.symbol, argument=str(operand.step)),] = operand
        elif isinstance(name := operand.symbol, Ratio) and isinstance(name.bottom, Symbol) and not name.bottom.argument:
            names[Ratio(name.top, replace(name.bottom, argument=str(operand.step))),] = operand
    for name, by_step in bare.items():
        if step in by_step or len(by_step) == 1:
            names[name] = by_step.get(step) or next(iter(by_step.values()))
    return names


def _parts(maths):
    return maths.parts if isinstance(maths, Chain) else (maths,)


def _number(digits):
    if digits == "½":
        return Fraction(1, 2)
    return float(digits) if digits.lstrip("-") in ("inf", "nan") else Fraction(digits)


def _split(parts, *signs):
    """The runs of parts between these signs, each with the sign before it."""
    runs = [(None, [])]
    for part in parts:
        if part in signs:
            runs.append((part, []))
        else:
            runs[-1][1].append(part)
    return [(sign, tuple(run)) for sign, run in runs]


def _symbols(parts, nested):
    """The symbols in some maths; those under a further Σ only if `nested`."""
    for _, run in _split(parts, PLUS, MINUS):
        for part in run:
            match part:
                case Sign("Σ") if not nested:
                    break
                case Symbol():
                    yield part
                case Fenced(body):
                    yield from _symbols(_parts(body), nested)
                case Ratio(first, second) | Power(first, second):
                    yield from _symbols((*_parts(first), PLUS, *_parts(second)), nested)


class Reader:
    """Works out printed maths. `bound` holds the number that each enclosing Σ has put in for its letter."""

    def __init__(self, names, value_of, functions):
        self.names, self.value_of, self.functions = names, value_of, functions
        symbols = [name[0] for name in names if isinstance(name[0], Symbol)]
        self.places = {place for symbol in symbols for place in (*symbol.indices, symbol.argument)} - {""}

    def value(self, maths, bound):
        runs = _split(_parts(maths), PLUS, MINUS)
        return sum((-1 if sign == MINUS else 1) * self.product(run, bound) for sign, run in runs if run)

    def product(self, parts, bound):
        if parts[0] == SIGMA:
            return self.sigma(parts[1:], bound)
        if self.is_dot_product(parts):
            return self.dot_product(parts[0], parts[2])
        end = next((n for n, part in enumerate(parts) if part in (DOT, CROSS)), len(parts))
        first = self.factor(parts[:end], bound)
        return first * self.product(parts[end + 1 :], bound) if end < len(parts) else first

    def sigma(self, body, bound):
        symbols = [*_symbols(body, nested=False), *_symbols(body, nested=True)]
        places = (place for symbol in symbols for place in (*symbol.indices, symbol.argument))
        letter = next((p for p in places if p.isalpha() and p not in self.places and p not in bound), None)
        assert letter, f"a Σ has no index of its own: {plain(Chain(body))}"
        addends = []
        for number in sorted(filter(str.isdigit, self.places)):
            try:
                addends.append(self.product(body, bound | {letter: number}))
            except UnknownName:
                continue
        if not addends:
            raise UnknownName(plain(Chain(body)))
        return sum(addends)

    def is_dot_product(self, parts):
        vectors = [part for part in parts[::2] if isinstance(part, Symbol) and part == Symbol(part.base)]
        return len(parts) == 3 and len(vectors) == 2 and not any((v,) in self.names or v in CONSTANTS for v in vectors)

    def dot_product(self, *vectors):
        left, right = (
            {q.symbol.indices: self.value_of(q) for q in self.names.values() if q.symbol.base == vector.base}
            for vector in vectors
        )
        if not right or not right.keys() <= left.keys() or any(len(indices) != 1 for indices in right):
            raise UnknownName("·".join(map(plain, vectors)))
        return sum(left[index] * right[index] for index in right)

    def factor(self, parts, bound):
        if isinstance(symbol := parts[0], Symbol):
            *indices, argument = (bound.get(place, place) for place in (*symbol.indices, symbol.argument))
            parts = (replace(symbol, indices=tuple(indices), argument=argument), *parts[1:])
        if parts in self.names:
            return self.value_of(self.names[parts])
        match parts:
            case (Symbol() as symbol,) if symbol in CONSTANTS:
                return CONSTANTS[symbol]
            case (Numeral(digits),):
                return _number(digits)
            case (Ratio(top, bottom),):
                return self.value(top, bound) / self.value(bottom, bound)
            case (Power(Symbol("e", (), "", ""), exponent),):
                return math.exp(self.value(exponent, bound))
            case (Power(base, exponent),):
                return math.pow(self.value(base, bound), self.value(exponent, bound))
            case (Fenced(body, marks),) if marks in FENCES:
                return FENCES[marks](self.value(body, bound))
            case (Fenced(body),):
                sides = _split(_parts(body), *map(Sign, COMPARISONS))
                values = [self.value(Chain(side), bound) for _, side in sides]
                return int(COMPARISONS[sides[1][0].mark](*values)) if len(sides) > 1 else values[0]
            case (Word(name), Fenced(body, marks) as fenced) if name in self.functions:
                arguments = _split(_parts(body if marks == "()" else fenced), COMMA)
                return self.functions[name](*(self.value(Chain(argument), bound) for _, argument in arguments))
        raise UnknownName(plain(Chain(parts)))


def check_working(quantity, digits):
    """Assert that a calculator, given the printed working, gets the printed value; or that the line has an ≈."""
    line = Spelling(quantity, digits)
    if quantity.definition is None or quantity.pinned or line.approximate or not math.isfinite(quantity.value):
        return
    found = Reader({}, None, FUNCTIONS | dict(_thresholds(quantity.definition))).value(line.working, {})
    half = 0.5 * 10.0 ** -(digits if quantity.places is None else quantity.places)
    assert abs(found - _number(line.shown)) <= half + 1e-9, f"{quantity.id}: {plain(line.working)} is {found}"
