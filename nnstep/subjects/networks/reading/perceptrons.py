"""What the keys say of a perceptron's other forms: in batches, for several classes, and with augmented samples."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from nnstep.core.problem import Fault
from nnstep.core.text import Phrase, say
from nnstep.reading.fields import needless, reject
from nnstep.reading.tables.dataset import Dataset
from nnstep.subjects.networks.multiclass import MOST_CLASSES
from nnstep.subjects.networks.reading.dataset import coded, numbered
from nnstep.subjects.networks.reading.keys import LayerKeys, Settings
from nnstep.subjects.networks.reading.layers import LayerSpec
from nnstep.subjects.networks.reading.values import PerUnit, Rows


def class_count(data: Dataset) -> int:
    """How many classes the targets have."""
    d = data.samples.d
    if data.labels or len(d) != 1:
        return max(2, len(data.labels) or len(d))
    return len(np.unique(d)) if data.account else max(2, min(int(d.max()), MOST_CLASSES + 1))


def with_classes(data: Dataset, units: int) -> Dataset:
    """The dataset with a 1 at each sample's class, and 0 at the others."""
    if not 2 <= units <= MOST_CLASSES:
        cause = say("This form takes 2 to {n} classes.", "多类感知器只能处理 2 至 {n} 个类别。", n=MOST_CLASSES)
        reject(cause, say("Give a row of weights for each class.", "请为每个类别各写一行权值。"), "form")
    data = coded(numbered(data, units, 1), units, 0)
    if len(d := data.samples.d) and not (np.isin(d, (0, 1)).all() and (d.sum(axis=0) == 1).all()):
        cause = say("A target does not name one class.", "有的期望输出不是一个类别。")
        reject(cause, say("Write each `d` as its class: 1, 2, 3 …", "请把 `d` 写成类别号：1、2、3……"), *data.key)
    return data


def split_bias(keys: Settings, weights: Rows, inputs: int) -> LayerKeys:
    """Augmented weights have one more than there are inputs, which is the bias."""
    rows = weights.rows if weights.flat or keys.rows == "units" else ()
    if keys.augmented == "none" or keys.bias or keys.threshold or not rows or len(rows[0]) != inputs + 1:
        return LayerKeys(weights=weights)
    bias, rest = (0, slice(1, None)) if keys.augmented == "first" else (-1, slice(-1))
    own = Rows(tuple(row[rest] for row in rows), weights.flat)
    return LayerKeys(weights=own, bias=PerUnit(tuple(row[bias] or 0 for row in rows), shared=weights.flat))


def can_be_augmented(keys: Settings, spec: LayerSpec) -> bool:
    """Whether the rule is the one that a·y ≤ 0 stands for, so that the lesson can be worked that way."""
    by_side = spec.activation_names == ("sign",) and keys.at_zero == 0 and keys.signal == "target"
    is_scaled = keys.data and keys.data.scale != "none"
    is_plain = keys.form == "primal" and keys.dead_zone is None and not is_scaled
    are_numbered = keys.first_index == 1 and not isinstance(keys.weights, dict)
    has_gaps = any(None in row for row in spec.weights)
    return by_side and is_plain and are_numbered and not has_gaps and spec.offset != "threshold"


def idle_perceptron_keys(keys: Settings, spec: LayerSpec) -> Iterator[Fault]:
    if keys.gives("rival") and keys.form != "multiclass":
        yield needless(("rival",), "`form: multiclass`")
    if keys.gives("augmented") and keys.augmented != "none" and not (spec.own.bias or can_be_augmented(keys, spec)):
        needs = say(
            "`book: duda`, with one unit and no threshold",
            "`book: duda`，且只有一个单元、不用阈值",
        )
        yield needless(("augmented",), needs)


def perceptron_clashes(keys: Settings) -> Iterator[tuple[str, str, Phrase]]:
    """Each pair of keys that do not go together, and why."""
    if keys.form == "multiclass":
        why = say("the largest net decides", "类别由最大的净输入决定")
        yield from ((key, "form", why) for key in ("activation", "signal") if keys.gives(key))
    if keys.algorithm_name == "perceptron" and keys.batch != 1:
        why = say("it takes the samples one by one", "它是逐个样本调整的")
        if keys.form == "dual":
            yield "batch", "form", why
        if keys.order in ("repeat", "restart"):
            yield "batch", "order" if keys.gives("order") else "book", why
