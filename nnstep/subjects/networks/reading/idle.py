"""Idle keys: those that would be ignored, such as a `seed` where nothing is drawn."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from nnstep.core.problem import Fault, KeyPath, quoted, suggestion
from nnstep.core.text import say
from nnstep.reading.document import fold
from nnstep.reading.fields import needless
from nnstep.subjects.networks.reading.gradients import idle_without_rate
from nnstep.subjects.networks.reading.perceptrons import idle_perceptron_keys
from nnstep.subjects.networks.reading.setup import Setup
from nnstep.subjects.networks.reading.values import Rows


def idle_keys(setup: Setup) -> Iterator[Fault]:
    keys = setup.keys
    sums = [spec.own for spec in setup.specs if not all(spec.products)]
    offset_is_read = any(not (own.bias or own.threshold) for own in sums)
    shared = {
        "bias": offset_is_read,
        "threshold": offset_is_read,
        "activation": any(own.activation is None for own in sums),
        "weights": not isinstance(keys.weights, Rows)
        or any(not (spec.path and spec.own.weights) for spec in setup.specs),
        "rows": any(not spec.own.rows for spec in setup.specs),
    }
    yield from (_overridden(key, "layers") for key, is_read in shared.items() if keys.gives(key) and not is_read)
    if (
        keys.gives("batch_mean")
        and keys.batch_mean
        and not (keys.gives("batch") or keys.batch != 1 or keys.through_time)
    ):
        yield needless(("batch_mean",), "`batch`")
    yield from keys.idle_optimiser_keys()
    yield from idle_perceptron_keys(keys, setup.specs[0])
    yield from idle_without_rate(keys)
    if keys.gives("seed") and not (setup.draws_weights or setup.draws_samples):
        drawn = say("`shuffle`, `data.test` or drawn weights", "`shuffle`、`data.test` 或随机生成的权值")
        yield needless(("seed",), drawn)
    data = setup.dataset
    words = [word for heading, values in data.categories for word in (heading, *values) if isinstance(word, str)]
    known = [*data.columns, *data.labels, *words] or [f"x{row + setup.first_index}" for row in range(setup.kind.inputs)]
    for name in (name for name in keys.names if name not in known):
        cause = say("No input or class is called {name}.", "没有名为 {name} 的输入或类别。", name=quoted(name))
        yield Fault(cause, suggestion(name, known), ("names", name))


def idle_among(members: Sequence[dict[str, Any]], shared: Iterable[str], setups: Sequence[Setup]) -> Iterator[Fault]:
    """An ensemble's idle keys: a member's own that it ignores, and a shared one that every member ignores."""
    owned = [set(map(fold, member)) for member in members]
    idle = [list(idle_keys(setup)) for setup in setups]
    for index, faults in enumerate(idle):
        own = (fault for fault in faults if fault.key[0] in owned[index])
        yield from (Fault(fault.cause, fault.remedy, ("members", index, *fault.key)) for fault in own)
    for key in shared:
        takers = [faults for faults, own in zip(idle, owned, strict=True) if key not in own]
        if not takers:
            yield _overridden(key, "members")
        elif all(any(fault.key[0] == key for fault in faults) for faults in takers):
            yield from (fault for fault in takers[0] if fault.key[0] == key)


def _overridden(key: str, parts: str) -> Fault:
    cause = say(
        "`{key}` would be ignored: each of the `{parts}` has its own, or takes none.",
        "`{key}` 不会起作用：`{parts}` 中的每一项都另有设置，或者用不到它。",
        key=key,
        parts=parts,
    )
    remedy = say("Remove it, or change it under `{parts}`.", "请删去它，或在 `{parts}` 中修改。", parts=parts)
    return Fault(cause, remedy, (key,), (parts,))


def without(data: Any, faults: Iterable[Fault]) -> Any:
    """A scenario's data, less the keys that these faults name."""
    for fault in faults:
        data = _removed(data, fault.key)
    return data


def _removed(data: Any, path: KeyPath) -> Any:
    head, rest = path[0], path[1:]
    if isinstance(data, list):
        return [_removed(part, rest) if index == head else part for index, part in enumerate(data)]
    key = head if head in data else next(key for key in data if fold(key) == head)
    if rest and (inner := _removed(data[key], rest)):
        return data | {key: inner}
    return {other: part for other, part in data.items() if other != key}
