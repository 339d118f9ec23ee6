"""Arithmetic as users type it, such as `sin(pi*x1)` or `0.9×0.1311`. It is parsed, and never run as code."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NoReturn, TypeAlias

from nnstep.core.numbers import keyboard, read_number
from nnstep.core.problem import Fault, Problem, quoted
from nnstep.core.text import Phrase, join, say
from nnstep.terms.functions import ABS, COS, EXP, LN, PI, POWER, SIN, SQRT, TANH, E
from nnstep.terms.term import MINUS, NEGATIVE, OVER, SUM, TIMES, Constant, Operator

LONGEST = 200
FUNCTIONS = {"sin": SIN, "cos": COS, "exp": EXP, "ln": LN, "abs": ABS, "sqrt": SQRT, "tanh": TANH}
_CONSTANTS = {"pi": PI, "π": PI, "e": E}
_SIGNS = str.maketrans(
    {"×": "*", "·": "*", "÷": "/", "√": "sqrt", "²": "^2", "³": "^3"} | {chr(0x2080 + n): str(n) for n in range(10)}
)
_TOKEN = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|π|[^\W\d]\w*|\S")

Expression: TypeAlias = "Constant | int | tuple[Operator, tuple[Expression, ...]]"
"""A number, the index of a variable, or an operator with its operands."""


def parse(text: str, variables: Sequence[str] = ()) -> Expression:
    if len(text) > LONGEST:
        cause = say("This expression is over {n} characters long.", "表达式超过了 {n} 个字符。", n=LONGEST)
        raise Problem(Fault(cause, say("Write a shorter one.", "请写得短一些。")))
    tokens = _TOKEN.findall(keyboard(text).translate(_SIGNS).replace("**", "^"))
    parser = _Parser(tokens[::-1], variables)
    expression = parser.sum()
    parser.expect("")
    return expression


def fold(expression: Expression, leaf: Callable[[Constant | int], object], apply: Callable[..., object]) -> object:
    """The expression worked out in whatever `leaf` and `apply` deal in: numbers, terms or matrices."""
    if not isinstance(expression, tuple):
        return leaf(expression)
    operator, operands = expression
    return apply(operator, *[fold(operand, leaf, apply) for operand in operands])


def variables_in(expression: Expression) -> set[int]:
    if isinstance(expression, tuple):
        return {index for operand in expression[1] for index in variables_in(operand)}
    return {expression} if isinstance(expression, int) else set()


@dataclass
class _Parser:
    tokens: list[str]
    """Those still to be read, last first."""
    variables: Sequence[str]

    def take(self, *wanted: str) -> str:
        return self.tokens.pop() if self.tokens and self.tokens[-1] in wanted else ""

    def expect(self, wanted: str) -> None:
        if (found := self.tokens.pop() if self.tokens else "") != wanted:
            self.refuse(found, signless=bool(re.match(r"[\w(]", found)) and wanted != "(")

    def sum(self) -> Expression:
        left = self.product()
        while sign := self.take("+", "-"):
            left = (SUM if sign == "+" else MINUS, (left, self.product()))
        return left

    def product(self) -> Expression:
        left = self.power()
        while sign := self.take("*", "/"):
            left = (TIMES if sign == "*" else OVER, (left, self.power()))
        return left

    def power(self) -> Expression:
        if sign := self.take("-", "+"):
            return (NEGATIVE, (self.power(),)) if sign == "-" else self.power()
        base = self.atom()
        return (POWER, (base, self.power())) if self.take("^") else base

    def atom(self) -> Expression:
        token = self.tokens.pop() if self.tokens else ""
        if token in self.variables and read_number(token) is None:  # A column may be headed 2.
            return self.variables.index(token)
        if (function := FUNCTIONS.get(token.lower())) is not None:
            self.expect("(")
        if function or token in ("(", "|"):
            inner = self.sum()
            self.expect("|" if token == "|" else ")")
            return inner if token == "(" else (function or ABS, (inner,))
        if (number := read_number(token)) is not None:
            return Constant(number)
        return _CONSTANTS.get(token.lower()) or self.refuse(token)

    def refuse(self, token: str, *, signless: bool = False) -> NoReturn:
        cause: Phrase = say("The expression ends too soon.", "表达式不完整。")
        if signless:
            cause = say(
                "{token} needs a sign before it, such as *.", "{token} 前面缺少运算符，例如 *。", token=quoted(token)
            )
        elif token:
            cause = say("{token} is not allowed here.", "这里不能用 {token}。", token=quoted(token))
        remedy = say(
            "Use numbers, + - * / ^, brackets and {names}; write * for every product.",
            "只能使用数字、+ - * / ^、括号和 {names}；相乘要写 *。",
            names=join([*self.variables[:8], *FUNCTIONS, "pi"]),
        )
        raise Problem(Fault(cause, remedy))
