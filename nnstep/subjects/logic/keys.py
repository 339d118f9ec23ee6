"""The keys of `design`, and the truth table that they give."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Annotated, Any

from nnstep.core.problem import Fault, Problem, given_twice, quoted, suggestion
from nnstep.core.text import Phrase, say
from nnstep.reading import fields as f
from nnstep.reading.group import Group, key, read_keys
from nnstep.reading.keys import Keys
from nnstep.reading.vary import Vary
from nnstep.subjects.logic.design import MOST_INPUTS
from nnstep.subjects.logic.expression import Expression, evaluate, inputs_of, parse, symbol
from nnstep.subjects.logic.units import TruthTable

MOST_ROWS = 64
_LOW = {"binary": 0, "bipolar": -1}
_STATES = f.choosing(*_LOW, also={"binary": ("0/1", "单极性", "二值"), "bipolar": ("±1", "双极性")})
_FIRES = f.choosing("at-threshold", "above-threshold", also={"at-threshold": ("≥", ">="), "above-threshold": (">",)})
_FEWER = say("Use at most {n}.", "最多只能有 {n} 个。", n=MOST_INPUTS)


class Sample(Group):
    x: f.Vector = key(also="输入")
    d: f.Real = key(also="t y 期望输出")


def _sample(value: Any) -> tuple[int, ...]:
    """The inputs, and then the target."""
    if isinstance(value, dict):
        sample = read_keys(Sample, value)
        numbers: Sequence[Fraction] = (*sample.x, sample.d)
    else:
        numbers = f.vector(value)
    if len(numbers) < 2 or not set(numbers) <= {-1, 0, 1}:
        cause = say("This is no row of a truth table.", "这不是真值表的一行。")
        f.reject(
            cause,
            say(
                "Use 0 and 1, or −1 and 1: {{x: [1, 0], d: 1}}.",
                "取值应为 0 和 1，或 −1 和 1，如 {{x: [1, 0], d: 1}}。",
            ),
        )
    return tuple(map(int, numbers))


def _samples(value: Any) -> list[tuple[int, ...]]:
    if isinstance(value, dict) and value.keys() == {"x", "d"}:
        x, d = (each.tolist() if hasattr(each, "tolist") else each for each in (value["x"], value["d"]))
        if isinstance(x, list) and isinstance(d, list) and len(x) == len(d):
            value = [{"x": list(map(str, f.as_list(row))), "d": str(target)} for row, target in zip(x, d, strict=True)]
    if not isinstance(value, list) or not value:
        f.expected(say("a list of rows", "由各行组成的列表"), value or "", "[{x: [0, 0], d: 0}, {x: [0, 1], d: 1}]")
    rows: list[tuple[int, ...]] = f.listing(f.reading(_sample, {}), MOST_ROWS).read(value)
    return rows


def _inputs(value: Any) -> int | list[str]:
    if isinstance(value, str) and value.strip().isdecimal():
        return f.whole(1, MOST_INPUTS)(value)
    names: list[str] = f.listing(f.reading(f.text, {}), MOST_INPUTS).read(value)
    if twice := next((name for name in names if names.count(name) > 1), None):
        f.reject(given_twice(twice), say("Remove one.", "请删去一个。"))
    return names


class DesignVary(Vary):
    inputs: Annotated[int, f.counting(2, MOST_INPUTS)] = key(0, "How many inputs each variant has.")


class DesignKeys(Keys):
    """Keys of `design`."""

    function: f.Name = key(
        "",
        say(
            "A logical expression, or a gate alone, such as `nand`.",
            "逻辑表达式，或只写一种运算，如 `nand`。",
        ),
        also="函数 逻辑函数",
    )
    samples: Annotated[
        list[tuple[int, ...]],
        f.reading(_samples, {"type": ["array", "object"], "items": {"type": ["object", "array"]}}),
    ] = key(
        [], "The truth table, in place of `function`. A row that is left out may have either output.", also="真值表"
    )
    inputs: Annotated[int | list[str], f.reading(_inputs, f.one_or_list(f.TEXT_SCHEMA))] = key(
        0, "The inputs' names in order, or how many there are. Default: those that the function names."
    )
    states: Annotated[str, _STATES] = key(
        "",
        say(
            "`binary` is 0 and 1; `bipolar` is −1 and 1. Default: as any samples are.",
            "binary 为 0 和 1；bipolar 为 −1 和 1。",
        ),
    )
    outputs: Annotated[str, _STATES] = key("", "As `states`, for units whose outputs are not like the inputs.")
    fires: Annotated[str, _FIRES] = key(
        "at-threshold",
        say(
            "`at-threshold`: net ≥ θ. `above-threshold`: net > θ.",
            "at-threshold 为 net ≥ θ；above-threshold 为 net > θ。",
        ),
    )
    vary: DesignVary = key(DesignVary(), Keys.keys["vary"].description)

    @cached_property
    def expression(self) -> Expression | None:
        listed = self.inputs if isinstance(self.inputs, list) else []
        count = self.inputs if isinstance(self.inputs, int) else len(listed)
        read = f.each(lambda text: parse(text, listed, count), [("function", self.function)] if self.function else [])
        return read[0] if read else None

    @cached_property
    def input_names(self) -> list[str]:
        """A function of x1 and x3 has x2 as well, so that each weight has the number of its input."""
        if isinstance(self.inputs, list):
            return self.inputs
        named = inputs_of(self.expression) if self.expression else []
        if not all(re.fullmatch("x[1-9]", name) for name in named):
            return named
        last = int(named[-1][1]) if named else len(self.samples[0]) - 1
        return [f"x{i + 1}" for i in range(max(last, self.inputs))]

    def shown(self, name: str) -> Phrase:
        return self.display(name) if name in self.names else symbol(name)

    @cached_property
    def table(self) -> TruthTable:
        if (expression := self.expression) is not None:
            rows = {
                x: int(evaluate(expression, dict(zip(self.input_names, map(bool, x), strict=True))))
                for x in product((0, 1), repeat=len(self.input_names))
            }
        else:
            rows = {row[:-1]: row[-1] for row in self.samples}
        low_in = _LOW.get(self.states, min(0, *map(min, rows)))
        written = low_in if self.states or min(rows.values()) == 1 else min(rows.values())
        table = TruthTable(tuple(rows), tuple(d == 1 for d in rows.values()), self.fires == "above-threshold")
        return replace(table.with_low_inputs(low_in), low_out=_LOW.get(self.outputs, written))


def check(keys: DesignKeys) -> Iterator[Fault]:
    if keys.slip:
        cause = say("`design` makes no mistake on purpose.", "`design` 不能故意犯错。")
        yield Fault(
            cause, say("Give wrong weights to `nnstep check`.", "可以把错误的权值交给 `nnstep check`。"), ("slip",)
        )
    if keys.gives("function") == keys.gives("samples"):
        cause = say(
            "One of `function` and `samples` is needed, and only one.",
            "`function` 和 `samples` 必须给出一个，且只能给出一个。",
        )
        raise Problem(
            Fault(
                cause, say("Write, say, function: x1 and not x2.", "例如写成 function: x1 and not x2。"), ("function",)
            )
        )
    source, names = "samples" if keys.samples else "function", keys.input_names
    if len(names) > MOST_INPUTS:
        raise Problem(Fault(say("There are {n} inputs.", "共有 {n} 个输入。", n=len(names)), _FEWER, (source,)))
    for name in inputs_of(keys.expression) if keys.expression else ():
        if name not in names:
            cause = say("{name} is not among the inputs.", "输入中没有 {name}。", name=quoted(name))
            yield Fault(cause, suggestion(name, names), ("function",), ("inputs",))
    if isinstance(keys.inputs, int) and keys.inputs not in (0, len(names)):
        cause = say("The number of inputs here is {n}.", "这里共有 {n} 个输入。", n=len(names))
        yield Fault(
            cause,
            say("List their names, or remove this key.", "请列出各输入的名称，或删去这个键。"),
            ("inputs",),
            (source,),
        )
    yield from _sample_faults(keys.samples, len(names))


def _sample_faults(samples: Sequence[tuple[int, ...]], inputs: int) -> Iterator[Fault]:
    first: dict[tuple[int, ...], int] = {}
    for place, row in enumerate(samples):
        if len(row) != inputs + 1:
            cause = say("Inputs wanted: {a}. Given: {b}.", "应有 {a} 个输入，却写了 {b} 个。", a=inputs, b=len(row) - 1)
            yield Fault(cause, say("Give every row the same inputs.", "每一行的输入个数应当相同。"), ("samples", place))
        elif samples[earlier := first.setdefault(row[:-1], place)] != row:
            cause = say("Two rows have the same inputs and different outputs.", "有两行的输入相同，输出却不同。")
            yield Fault(cause, say("Remove one.", "请删去一个。"), ("samples", place), ("samples", earlier))
    if any({-1, 0} <= {value for row in samples for value in row[part]} for part in (slice(-1), slice(-1, None))):
        cause = say("Both 0 and −1 stand for false here.", "这里同时用 0 和 −1 表示“假”。")
        yield Fault(cause, say("Use one of them.", "请只用其中一种。"), ("samples",))
