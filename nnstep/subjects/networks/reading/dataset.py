"""From a dataset to what a network trains on: its classes as targets, and the rows that are held out."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnstep.core.numbers import rounded
from nnstep.core.problem import quoted
from nnstep.core.text import first_few, say
from nnstep.reading.fields import reject
from nnstep.reading.samples import Indices, shuffled
from nnstep.reading.tables.dataset import Dataset
from nnstep.subjects.networks.reading.keys import DataKeys
from nnstep.terms.grid import Floats


def numbered(dataset: Dataset, units: int, first: int) -> Dataset:
    """The dataset with targets that are single numbers read as classes, counted from `first`."""
    d, classes = dataset.samples.d, range(first, first + units)
    if dataset.labels or len(d) != 1 or units == 1:
        return dataset
    if not len(odd := np.flatnonzero(~np.isin(d[0], classes))):
        return replace(dataset, labels=list(map(str, classes)), samples=replace(dataset.samples, d=d - first))
    if not dataset.account:  # A file may number its classes in any way.
        cause = say("There is no class {n}.", "没有第 {n} 类。", n=f"{d[0, odd[0]]:.15g}")
        remedy = say(
            "Number the classes from {a} to {b}, or give a target for each output unit.",
            "请用 {a} 到 {b} 给类别编号，或为每个输出单元各写一个期望输出。",
            a=classes[0],
            b=classes[-1],
        )
        reject(cause, remedy, *dataset.key, *([int(odd[0])] if dataset.key == ("samples",) else []))
    return dataset


def coded(dataset: Dataset, units: int, low: int, *, two_valued: bool = False) -> Dataset:
    """The dataset with its classes turned into targets by `one_hot`.

    A file's column of numbers is read as classes too if there are several output units; or if it has two values,
    and the one unit is `two_valued` (a threshold) but has other outputs than those.
    """
    labels, d = dataset.labels, dataset.samples.d
    if dataset.account and not labels and len(d) == 1:
        values, places = np.unique(d, return_inverse=True)
        if units > 1 or (two_valued and len(values) == 2 and values.tolist() != [low, 1]):
            labels, d = [f"{value:.15g}" for value in values], places.reshape(d.shape).astype(float)
    if not labels:
        return dataset
    if units != len(labels) and (units, len(labels)) != (1, 2):
        cause = say(
            "The target has {a} classes ({some}), and there are {b} output units.",
            "目标列有 {a} 个类别（{some}），输出单元却有 {b} 个。",
            some=first_few([*map(quoted, labels)], 12),
            a=len(labels),
            b=units,
        )
        remedy = say("Give the last layer one unit for each class.", "请让最后一层的单元数等于类别数。")
        reject(cause, remedy, "data", "target")
    return replace(dataset, labels=labels, samples=replace(dataset.samples, d=one_hot(d[0], units, low)))


def one_hot(classes: NDArray[Any], units: int, low: float) -> Floats:
    """Targets, with a column for each of these classes: 1 at its own unit. A single unit is 1 for class 1."""
    return np.where(classes == (np.arange(units)[:, None] if units > 1 else np.ones((1, 1))), 1.0, float(low))


def split(dataset: Dataset, keys: DataKeys | None, seed: int, *, in_time: bool) -> tuple[Indices, Indices]:
    """The training rows and the held-out rows. A sequence holds out its end; classes hold out a share each."""
    count = len(dataset.samples)
    if keys is None or not keys.test:
        return tuple(range(count)), ()
    held = int(rounded(keys.test * count, 0))
    if not 0 < held < count:
        cause = say("This would hold out {a} of {b} rows.", "这样会从 {b} 行中留出 {a} 行。", a=held, b=count)
        reject(cause, say("Leave some rows on each side.", "训练集和测试集都至少要有一行。"), "data", "test")
    chosen = set(range(count - held, count))
    if not in_time:
        classes = dataset.samples.d.T.tolist() if dataset.labels else [[]] * count
        by_class = sorted(shuffled(count, f"{seed} test"), key=lambda row: classes[row])
        chosen = {by_class[(2 * k + 1) * count // (2 * held)] for k in range(held)}
    return tuple(row for row in range(count) if row not in chosen), tuple(sorted(chosen))
