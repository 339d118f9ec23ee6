"""Terms as straight-line Python, which for a small network is many times faster than numpy.

The source holds only our own names, operators and numeric literals: nothing that a user typed gets in.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

from nnstep.core.numbers import Number
from nnstep.subjects.networks.activations import LARGEST
from nnstep.terms.functions import INDICATORS, MAX, POWER, SLOPE, Threshold
from nnstep.terms.term import MINUS, NEGATIVE, OVER, SUM, TIMES, Operation, Quantity, Term, quantities

_TERMS_A_LINE = 100
"""Python's compiler recurses over a sum, so a long one is bracketed in parts."""


@lru_cache(32)
def _compiled(source: str) -> CodeType:
    """The variants of an exercise mostly have the same code."""
    return compile(source, "<emitted>", "exec")


class Code(NamedTuple):
    """An expression that equals a term's value times `scale`."""

    source: str
    scale: int = 1


def _logsumexp(*nets: float) -> float:
    top = max(nets)
    return top + math.log(sum([math.exp(net - top) for net in nets]))


_LIBRARY = {name: getattr(math, name) for name in ("exp", "log", "sin", "cos", "tanh", "pow", "sqrt")}


class Program:
    """A function of (state, data) over floats, written a line at a time."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.space: dict[str, Any] = {**_LIBRARY, "logsumexp": _logsumexp}
        """What the lines can refer to."""
        self._names: dict[Term, Code] = {}

    def unpack(self, parameter: str, leaves: Iterable[tuple[Term, int]]) -> None:
        """Take these quantities, each at its scale, from a tuple."""
        names = []
        for index, (leaf, scale) in enumerate(leaves):
            names.append(f"{parameter}{index}")
            if isinstance(leaf, Quantity):
                self._names[leaf] = Code(names[-1], scale)
        self.lines.append(f"[{', '.join(names)}] = {parameter}")

    def assign(self, quantity: Quantity, *, inline: bool = False) -> None:
        """With `inline` it gets no line of its own, and is written out where it is read."""
        assert quantity.definition is not None
        self._names[quantity] = source, scale = self.code(quantity.definition)
        if not inline:
            self._names[quantity] = Code(f"v{len(self.lines)}", scale)
            self.lines.append(f"v{len(self.lines)} = {source}")

    def code(self, term: Term) -> Code:
        if isinstance(term, Operation):
            return self.operation(term, [self.code(operand) for operand in term.operands])
        return self._names.get(term) or self.literal(term.value)

    def source(self, term: Term, scale: int = 1) -> str:
        """The term's value times `scale`."""
        return rescaled(self.code(term), scale)

    def literal(self, value: Number) -> Code:
        return Code(f"({float(value)!r})")

    def operation(self, term: Operation, operands: Sequence[Code]) -> Code:
        sources = [operand.source for operand in operands]
        if term.operator is SUM:
            parts = (" + ".join(sources[i : i + _TERMS_A_LINE]) for i in range(0, len(sources), _TERMS_A_LINE))
            return Code("((" + ") + (".join(parts) + "))")
        return Code(term.operator.code.format(*sources, rest=", ".join(sources[1:])))

    def function(self, result: str) -> Callable[..., Any]:
        exec(_compiled("\n    ".join(["def run(state, data):", *self.lines, f"return {result}"])), self.space)
        run: Callable[..., Any] = self.space["run"]
        return run


class NotRational(Exception):
    """The terms cannot be worked in whole numbers of a fixed unit."""


def rescaled(code: Code, scale: int) -> str:
    if scale % code.scale:
        raise NotRational
    return code.source if scale == code.scale else f"({code.source} * {scale // code.scale:#x})"


class WholeProgram(Program):
    """The same over whole numbers, each counting a known fraction: exact, and about as fast as floats."""

    def literal(self, value: Number) -> Code:
        if not isinstance(value, Fraction):
            raise NotRational
        return Code(f"({value.numerator:#x})", value.denominator)

    def operation(self, term: Operation, operands: Sequence[Code]) -> Code:
        operator, first, last = term.operator, operands[0], term.operands[-1]
        if operator in (SUM, MINUS, MAX, LARGEST, NEGATIVE, SLOPE, *INDICATORS):
            scale = math.lcm(*(operand.scale for operand in operands))
            source = super().operation(term, [Code(rescaled(operand, scale)) for operand in operands]).source
            return Code(source, 1 if operator in INDICATORS else scale)
        if operator is TIMES:
            return _product(first, operands[1])
        if operator is OVER and _is_known(last):
            return _product(first, self.literal(1 / last.value))
        if operator is POWER and _is_known(last) and last.value == 2:
            return _product(first, first)
        if isinstance(operator, Threshold):
            edge, scale = math.floor(operator.zone * first.scale), operator.tie.denominator
            low, tie, net = int(operator.low * scale), operator.tie.numerator, first.source
            return Code(f"({scale} if {net} > {edge:#x} else {low} if {net} < {-edge:#x} else {tie})", scale)
        raise NotRational


def _is_known(term: Term) -> bool:
    """Whether it is the same fraction in every update. The value of max(1, |net|) alone would not tell."""
    return all(isinstance(part.value, Fraction) for part in (*quantities(term), term)) and term.value != 0


def _product(left: Code, right: Code) -> Code:
    factors = [code.source for code in (left, right) if code.source != "(0x1)"] or ["1"]
    return Code(f"({' * '.join(factors)})", left.scale * right.scale)
