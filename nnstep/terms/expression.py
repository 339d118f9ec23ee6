"""Arithmetic as users type it, such as `sin(pi*x1)` or `0.9×0.1311`. It is parsed, and never run as code."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NoReturn, TypeAlias

from nnstep.core.numbers import keyboard, read_number
from nnstep.core.problem import Fault, Problem, quoted, suggestion
from nnstep.core.text import Phrase, join, say
from nnstep.terms import functions as fn
from nnstep.terms.grid import Matrix, constant, each
from nnstep.terms.term import MINUS, NEGATIVE, OVER, POWER, SUM, TIMES, Constant, Operator

LONGEST = 200


@dataclass(frozen=True, eq=False)
class OnMatrices(Operator):
    """An operation on whole matrices. It is only a name here: whoever parses with `matrices` works it out."""

    axis: int | None = None


@cache
def on_matrices(name: str, axis: int | None = None) -> OnMatrices:
    return OnMatrices(name, NotImplemented, NotImplemented, "", axis=axis)


MATMUL, TRANSPOSE = on_matrices("@"), on_matrices("T")
FUNCTIONS: dict[str, Operator] = {
    operator.printed if operator is fn.LN else operator.name: operator
    for operator in (
        *(fn.EXP, fn.LN, fn.LOG2, fn.SQRT, fn.ABS, fn.SIN, fn.COS),
        *(fn.TANH, fn.SIGMOID, fn.RELU, fn.STEP, fn.SIGN, fn.MAX, fn.MIN),
    )
}
"""These work cell by cell. Of them, max and min take two operands."""
REDUCTIONS = ("sum", "mean", "var", "max", "min")
_MATRIX_FUNCTIONS = {name: on_matrices(name) for name in ("softmax", *REDUCTIONS, "outer", "inv", "det")}
_PAIRED = ("max", "min", "outer")
_CONSTANTS = {"pi": fn.PI, "π": fn.PI, "e": fn.E}
_SIGNS = str.maketrans(
    {"×": "*", "·": "*", "⊙": "*", "÷": "/", "√": "sqrt", "²": "^2", "³": "^3", "ᵀ": ".T"}
    | {chr(0x2080 + n): str(n) for n in range(10)}
)
_PRODUCTS = {"*": TIMES, "/": OVER, "@": MATMUL}
_TOKEN = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|π|\.T\b|[^\W\d]\w*|\S")

Expression: TypeAlias = "Constant | int | tuple[Operator, tuple[Expression, ...]]"
"""A number, the index of a variable, or an operator with its operands."""


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(keyboard(text).translate(_SIGNS).replace("**", "^"))


def parse(text: str, variables: Sequence[str] = (), *, matrices: bool = False) -> Expression:
    """With `matrices` it may also have @, .T and the functions of a whole matrix."""
    if len(text) > LONGEST:
        cause = say("This expression is over {n} characters long.", "表达式超过了 {n} 个字符。", n=LONGEST)
        raise Problem(Fault(cause, say("Write a shorter one.", "请写得短一些。")))
    parser = _Parser(tokens_of(text)[::-1], variables, matrices)
    expression = parser.sum()
    parser.expect("")
    return expression


def fold(expression: Expression, leaf: Callable[[Constant | int], object], apply: Callable[..., object]) -> object:
    """The expression worked out in whatever `leaf` and `apply` deal in: numbers, terms or matrices."""
    if not isinstance(expression, tuple):
        return leaf(expression)
    operator, operands = expression
    return apply(operator, *[fold(operand, leaf, apply) for operand in operands])


def cell_by_cell(expression: Expression, variables: Sequence[Matrix]) -> Matrix:
    """The expression over a network's matrices. If it has no variable, it is one cell, which broadcasts."""
    return fold(expression, lambda leaf: variables[leaf] if isinstance(leaf, int) else constant([[leaf]]), each)


def variables_in(expression: Expression) -> set[int]:
    if isinstance(expression, tuple):
        return {index for operand in expression[1] for index in variables_in(operand)}
    return {expression} if isinstance(expression, int) else set()


@dataclass
class _Parser:
    tokens: list[str]
    """Those still to be read, last first."""
    variables: Sequence[str]
    matrices: bool

    @property
    def functions(self) -> dict[str, Operator]:
        return FUNCTIONS | _MATRIX_FUNCTIONS if self.matrices else FUNCTIONS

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
        while sign := self.take("*", "/") or (self.matrices and self.take("@")):
            left = (_PRODUCTS[sign], (left, self.power()))
        return left

    def power(self) -> Expression:
        if sign := self.take("-", "+"):
            return (NEGATIVE, (self.power(),)) if sign == "-" else self.power()
        base = self.atom()
        while self.matrices and self.transposes():
            base = (TRANSPOSE, (base,))
        return (POWER, (base, self.power())) if self.take("^") else base

    def transposes(self) -> bool:
        """Takes .T; or ^T, unless T is a variable."""
        if self.tokens[-2:] == ["T", "^"] and "T" not in self.variables:
            self.tokens[-2:] = [".T"]
        return bool(self.take(".T"))

    def atom(self) -> Expression:
        token = self.tokens.pop() if self.tokens else ""
        name = "sigmoid" if token == "σ" else token.lower()
        is_variable = token in self.variables and read_number(token) is None  # A column may be headed 2.
        if name in self.functions and (not is_variable or self.tokens[-1:] == ["("]):
            return self.call(name)
        if is_variable:
            return self.variables.index(token)
        if token in ("(", "|"):
            inner = self.sum()
            self.expect("|" if token == "|" else ")")
            return inner if token == "(" else (fn.ABS, (inner,))
        if (number := read_number(token)) is not None:
            return Constant(number)
        return _CONSTANTS.get(token if self.matrices else name) or self.refuse(token)

    def call(self, name: str) -> Expression:
        if not self.take("("):
            self.misused(name)
        function, operands = self.functions[name], [self.sum()]
        if self.take(","):
            if self.matrices and name in REDUCTIONS and self.tokens[-2:] == ["=", "axis"]:
                del self.tokens[-2:]
                axis = self.take("-") + self.take("0", "1")
                function = on_matrices(name, int(axis)) if axis in ("0", "1", "-1") else self.misused(name)
            else:
                operands.append(self.sum())
                function = FUNCTIONS.get(name, function)
        reduces = isinstance(function, OnMatrices) and name in REDUCTIONS
        if self.take(",") or len(operands) != (2 if name in _PAIRED and not reduces else 1):
            self.misused(name)
        self.expect(")")
        return function, tuple(operands)

    def misused(self, name: str) -> NoReturn:
        forms = ["a, b"] if name in _PAIRED else []
        if self.matrices and name in REDUCTIONS:
            forms += ["A", "A, axis=0", "A, axis=1"]
        cause = say("{name} is not used like this.", "{name} 不能这样用。", name=quoted(name))
        calls = join([f"{name}({form})" for form in forms or ["x"]], "; ")
        raise Problem(Fault(cause, say("Write {calls}.", "应写成 {calls}。", calls=calls)))

    def refuse(self, token: str, *, signless: bool = False) -> NoReturn:
        cause: Phrase = say("The expression ends too soon.", "表达式不完整。")
        if signless:
            cause = say(
                "{token} needs a sign before it, such as *.", "{token} 前面缺少运算符，例如 *。", token=quoted(token)
            )
        elif token:
            cause = say("{token} is not allowed here.", "这里不能用 {token}。", token=quoted(token))
        remedy: Phrase = say(
            "Use numbers, {signs}, brackets and {names}; write * for every product.",
            "只能使用数字、{signs}、括号和 {names}；相乘要写 *。",
            signs="+ - * / ^ @ .T" if self.matrices else "+ - * / ^",
            names=join([*self.variables[:8], *self.functions, "pi"]),
        )
        if token.isidentifier() and not signless and self.matrices and self.tokens[-1:] != ["("]:
            cause = say("Nothing is named {token}.", "没有名为 {token} 的量。", token=quoted(token))
            remedy = suggestion(token, [*self.variables, "pi"])
        if token == "[" and self.matrices:
            remedy = say(
                "Put vectors under `given`. To pick a cell, write y @ x, where y is 1 there and else 0.",
                "向量请写在 `given` 中。要取出 x 的某个元素，可写 y @ x，其中 y 在该位置为 1，其余为 0。",
            )
        if token.lower() == "log":
            remedy = say("Write ln or log2, to say which base.", "请写 ln 或 log2，以指明底数。")
        raise Problem(Fault(cause, remedy))
