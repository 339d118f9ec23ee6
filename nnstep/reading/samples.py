"""Samples typed into a scenario, or handed over as arrays."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import accumulate
from random import Random
from typing import Any, TypeAlias

import numpy as np

from nnstep.core.numbers import exact
from nnstep.core.problem import Fault, refuse
from nnstep.core.text import counted, say
from nnstep.reading import fields as f
from nnstep.reading.group import Group, key, read_keys
from nnstep.terms.grid import Floats

Indices: TypeAlias = tuple[int, ...]
"""Samples, counted from 0."""


@dataclass(frozen=True, eq=False)
class Samples:
    x: Floats
    """A column for each sample."""
    d: Floats
    """It has no rows where there are no targets."""
    starts: frozenset[int] = frozenset({0})
    """The samples that begin a sequence."""
    fractions: Mapping[float, Fraction] = field(default_factory=dict)
    """What was typed, for the numbers that are not the shortest decimal of their float: 1/3."""

    def __len__(self) -> int:
        return int(self.x.shape[1])

    @property
    def indices(self) -> Indices:
        return tuple(range(len(self)))

    def exact(self, value: float) -> Fraction:
        return self.fractions.get(value) or -self.fractions.get(-value, Fraction(0)) or exact(float(value))


def shuffled(count: int, seed: str) -> Sequence[int]:
    """0 … count − 1 in a random order. It uses `random()` alone, whose stream Python promises to keep."""
    draw = Random(seed).random
    return sorted(range(count), key=lambda _: draw())


class Sample(Group):
    x: f.Vector = key(also="z p 输入")
    d: f.Vector = key((), also="T t y_d Y_d y 期望输出")


def _sample(value: Any) -> Sample:
    if not isinstance(value, dict):
        f.expected(say("a sample", "一个样本"), value, "{x: [1, 0], d: 1}")
    return read_keys(Sample, value)


def _listed(value: Any, example: str) -> list[Any]:
    if not isinstance(value, list) or not value:
        f.expected(say("a list that is not empty", "非空的列表"), value or "", example)
    return value


def _gathered(samples: Sequence[Sample], keys: Sequence[tuple[int, ...]]) -> Samples:
    refuse(
        Fault(
            say(
                "This {name} has {a}, and the first sample's has {b}.",
                "这个 {name} 有 {a}，第一个样本的却有 {b}。",
                name=name,
                a=counted(len(getattr(sample, name)), "number", "numbers", "个数"),
                b=counted(len(getattr(samples[0], name)), "number", "numbers", "个数"),
            ),
            say("Give every sample the same number.", "每个样本的个数应当相同。"),
            (*place, name),
        )
        for sample, place in zip(samples, keys, strict=True)
        for name in ("x", "d")
        if len(getattr(sample, name)) != len(getattr(samples[0], name))
    )
    typed: set[Fraction] = {value for sample in samples for value in (*sample.x, *sample.d)}
    x, d = (np.array([getattr(sample, name) for sample in samples], float).T for name in ("x", "d"))
    return Samples(x, d, fractions={float(value): value for value in typed if exact(float(value)) != value})


def samples(value: Any) -> Samples:
    if isinstance(value, dict) and "x" in value and value.keys() - {"x"} in (set(), {"d"}, {"y"}):
        return _columns(value)
    read = f.each(_sample, enumerate(_listed(value, "[{x: [1, 0], d: 1}]")))
    return _gathered(read, [(index,) for index in range(len(read))])


def _columns(value: dict[str, Any]) -> Samples:
    """`{x: rows, d: rows}`, as lists or as numpy arrays."""
    lengths = {len(rows) if isinstance(rows, list | np.ndarray) else 0 for rows in value.values()}
    if len(lengths) > 1 or 0 in lengths:
        cause = say("`x` and `d` do not have one row for each sample.", "`x` 和 `d` 的行数与样本数不一致。")
        f.reject(cause, say("Write a list: [{{x: [1, 0], d: 1}}, …].", "请写成列表：[{{x: [1, 0], d: 1}}, …]。"))
    arrays = dict(zip(value, f.each(_array, value.items()), strict=True))
    return Samples(arrays["x"], arrays.get("d", arrays.get("y", arrays["x"][:0])))


def _array(rows: Any) -> Floats:
    if not isinstance(rows, np.ndarray):
        return predictions(rows).x
    if (
        rows.ndim > 2
        or not rows.size
        or rows.dtype.kind not in "biuf"
        or not (abs(rows.astype(float)) <= f.LARGEST).all()
    ):
        cause = say("This array is not a table of finite numbers.", "这个数组不是由有限数值组成的表。")
        f.reject(cause, say("Give one row a sample, with no NaN.", "每个样本应为一行，且不能含有 NaN。"))
    # A float32's 0.1 was meant as one tenth too.
    table = rows.astype(str) if rows.dtype.kind == "f" and rows.itemsize < 8 else rows
    return np.ascontiguousarray(table.astype(float).reshape(len(rows), -1).T)


def sequences(value: Any) -> Samples:
    example = "[[{x: 1, d: 0}, {x: 0, d: 1}], …]"
    read = f.each(lambda part: f.each(_sample, enumerate(_listed(part, example))), enumerate(_listed(value, example)))
    keys = [(which, place) for which, sequence in enumerate(read) for place in range(len(sequence))]
    gathered = _gathered([sample for sequence in read for sample in sequence], keys)
    return replace(gathered, starts=frozenset([0, *accumulate(map(len, read[:-1]))]))


def predictions(value: Any) -> Samples:
    if isinstance(value, str) and value:
        value = f.listed_rows(value) or [value]
    rows = f.each(f.vector, enumerate(_listed(value, "[[0.5, 0.5]]")))
    return _gathered([Sample(x=row) for row in rows], [(index,) for index in range(len(rows))])


_VECTOR = f.one_or_list(f.NUMBER_SCHEMA)
_SAMPLES = f.list_of(Sample.schema())
SAMPLES = f.reading(samples, {"anyOf": [_SAMPLES, {"type": "object", "required": ["x"]}]})
SEQUENCES = f.reading(sequences, f.list_of(_SAMPLES))
PREDICT = f.reading(predictions, f.one_or_list(_VECTOR))
