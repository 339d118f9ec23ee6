"""The keys of a Hopfield net, and which of them go together."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated, Any

from nnstep.toolkit import Fault, HandKeys, key, say
from nnstep.toolkit import fields as f

MOST_UNITS = 64


def _at_zero(value: Any) -> Fraction | None:
    return None if str(value).lower() == "keep" else f.number(value)


class HopfieldKeys(HandKeys):
    """Keys of `hopfield`."""

    patterns: f.Rows = key(
        [],
        say(
            "What is stored, a row a pattern, in −1 and 1 or in 0 and 1.",
            "要存储的模式，每行一个，取值为 −1 和 1，或 0 和 1。",
        ),
        also="p 记忆模式",
    )
    weights: f.Rows = key([], "The weight matrix, in place of `patterns`.", also="w 权值")
    probes: f.Rows = key(
        [],
        say(
            "The states to recall from. In one of −1 and 1, a 0 is unknown.",
            "联想的初始状态。取值为 −1 和 1 时，0 表示未知。",
        ),
        also="s(0) 初始状态",
    )
    states: Annotated[str, f.choosing("bipolar", "binary")] = key(
        "", "`bipolar` is −1 and 1; `binary` is 0 and 1. Default: as the patterns, or else the probes, are written."
    )
    update: Annotated[
        str,
        f.choosing(
            "asynchronous",
            "synchronous",
            also={"asynchronous": ("异步", "异步方式"), "synchronous": ("同步", "同步方式")},
        ),
    ] = key(
        "asynchronous",
        say(
            "`asynchronous`: one unit at a time. `synchronous`: all from the same state.",
            "asynchronous 为异步，每次更新一个神经元；synchronous 为同步。",
        ),
    )
    order: Annotated[list[int], f.listing(f.counting(1, MOST_UNITS), MOST_UNITS)] = key(
        [], "The order of the units in an asynchronous round. Default: 1, 2 and so on."
    )
    at_zero: Annotated[Fraction | None, f.reading(_at_zero, f.TEXT_SCHEMA)] = key(
        None, "A unit's state when its net equals its threshold: `keep` (the default), or a number."
    )
    diagonal: Annotated[str, f.choosing("zero", "keep")] = key(
        "zero", "A unit's weight to itself is `zero`; `keep` leaves what the patterns give."
    )
    threshold: f.Vector = key((), "One number for every unit, or one a unit. Default 0.", also="θ 阈值")
    external: f.Flag = key(False, "Add the probe to each net.")

    @property
    def units(self) -> int:
        return len((self.patterns or self.weights)[0])

    @property
    def low(self) -> int:
        """The state of a unit that is off."""
        if self.states:
            return 0 if self.states == "binary" else -1
        written = {value for row in self.patterns or self.probes for value in row}
        return 0 if 0 in written and -1 not in written else -1


def disagreements(keys: HopfieldKeys) -> Iterator[Fault]:
    if bool(keys.patterns) == bool(keys.weights):
        cause = say(
            "Either `patterns` or `weights` is needed.", "`patterns` 和 `weights` 必须给出一个，且只能给出一个。"
        )
        yield Fault(cause, say("Write, say, `patterns: [[1, -1, 1]]`.", "例如写成 `patterns: [[1, -1, 1]]`。"))
        return
    n, low = keys.units, keys.low
    if not 2 <= n <= MOST_UNITS:
        cause = say("A net has from 2 to {n} units.", "网络应有 2 到 {n} 个神经元。", n=MOST_UNITS)
        yield Fault(cause, say("Write a row for each pattern.", "每个模式写成一行。"), ("patterns",))
        return
    sizes = {"weights": (0, n), "threshold": (0, 1, n), "order": (0, n)}
    yield from (_miscount(n, name) for name, allowed in sizes.items() if len(getattr(keys, name)) not in allowed)
    for name, allowed in (("patterns", {low, 1}), ("probes", {low, 0, 1}), ("weights", None)):
        for place, row in enumerate(getattr(keys, name)):
            if len(row) != n:
                yield _miscount(n, name, place)
            elif allowed and not allowed.issuperset(row):
                yield _not_a_state(low, name, place)
    if keys.at_zero not in (None, low, 0, 1):
        yield _not_a_state(low, "at_zero")
    if len(keys.order) == n and sorted(keys.order) != [*range(1, n + 1)]:
        cause = say("The order must name each unit once.", "更新次序中每个神经元应恰好出现一次。")
        yield Fault(cause, say("Use the numbers 1 to {n}.", "请用 1 到 {n}。", n=n), ("order",))
    if keys.order and keys.update == "synchronous":
        yield f.needless(("order",), "`update: asynchronous`")
    if keys.gives("diagonal") and keys.weights:
        yield f.needless(("diagonal",), "`patterns`")
    recalling = ("update", "order", "at_zero", "threshold", "external")
    yield from (f.needless((name,), "`probes`") for name in recalling if keys.gives(name) and not keys.probes)
    if keys.weights and not keys.probes:
        yield f.needless(("weights",), "`probes`")


def _miscount(units: int, *place: str | int) -> Fault:
    cause = say(
        "The net has {n} units, and this has another length.", "网络有 {n} 个神经元，这里的个数与之不符。", n=units
    )
    return Fault(cause, say("Give one for each unit.", "请为每个神经元各写一个。"), place)


def _not_a_state(low: int, *place: str | int) -> Fault:
    cause = say("A unit's state is {low} or 1.", "神经元的状态只能是 {low} 或 1。", low=low)
    return Fault(cause, say("Code every pattern and probe in one way.", "请统一各模式和初始状态的编码。"), place)
