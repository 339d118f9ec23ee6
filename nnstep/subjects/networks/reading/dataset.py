"""Samples from a user's file: columns, class labels, the held-out share and scaling."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from nnstep.core.maths import Symbol
from nnstep.core.numbers import exact, rounded
from nnstep.core.problem import quoted
from nnstep.core.text import Phrase, first_few, say
from nnstep.reading.fields import LARGEST, reject
from nnstep.subjects.networks.reading.keys import DataKeys
from nnstep.subjects.networks.training.model import Indices, Samples, shuffled
from nnstep.terms.grid import Floats, Matrix, constant
from nnstep.terms.term import Quantity

if TYPE_CHECKING:
    from nnstep.reading.tables.table import Table

MOST_CLASSES = 200
FEW_VALUES = 20
"""An input column of text with up to this many values becomes 0/1 inputs, without the user being asked."""


@dataclass(frozen=True)
class Dataset:
    samples: Samples
    key: tuple[str, ...]
    """Where in the scenario they were given."""
    columns: Sequence[str] = ()
    """The inputs' own names."""
    labels: Sequence[str] = ()
    """The classes in sorted order. Until `coded` is called, `d` holds each sample's place among them."""
    path: Path | None = None
    account: Phrase = ""
    """A sentence on what was read from a file."""
    notes: Sequence[Phrase] = ()
    """Sentences on what was left out of the file."""
    categories: Sequence[tuple[Phrase, Sequence[str]]] = ()
    """Each input column of text, and its values in the order of their 0/1 inputs."""

    def numbered(self, units: int, first: int) -> Dataset:
        """The dataset with targets that are single numbers read as classes, counted from `first`."""
        d, classes = self.samples.d, range(first, first + units)
        if self.labels or len(d) != 1 or units == 1:
            return self
        if not len(odd := np.flatnonzero(~np.isin(d[0], classes))):
            return replace(self, labels=list(map(str, classes)), samples=replace(self.samples, d=d - first))
        if not self.account:  # A file may number its classes in any way.
            cause = say("There is no class {n}.", "没有第 {n} 类。", n=f"{d[0, odd[0]]:.15g}")
            remedy = say(
                "Number the classes from {a} to {b}, or give a target for each output unit.",
                "请用 {a} 到 {b} 给类别编号，或为每个输出单元各写一个期望输出。",
                a=classes[0],
                b=classes[-1],
            )
            reject(cause, remedy, *self.key, *([int(odd[0])] if self.key == ("samples",) else []))
        return self

    def coded(self, units: int, low: int, *, two_valued: bool = False) -> Dataset:
        """The dataset with its classes turned into targets by `one_hot`.

        A file's column of numbers is read as classes too if there are several output units; or if it has two values,
        and the one unit is `two_valued` (a threshold) but has other outputs than those.
        """
        labels, d = self.labels, self.samples.d
        if self.account and not labels and len(d) == 1:
            values, places = np.unique(d, return_inverse=True)
            if units > 1 or (two_valued and len(values) == 2 and values.tolist() != [low, 1]):
                labels, d = [f"{value:.15g}" for value in values], places.reshape(d.shape).astype(float)
        if not labels:
            return self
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
        return replace(self, labels=labels, samples=replace(self.samples, d=one_hot(d[0], units, low)))


def one_hot(classes: NDArray[Any], units: int, low: float) -> Floats:
    """Targets, with a column for each of these classes: 1 at its own unit. A single unit is 1 for class 1."""
    return np.where(classes == (np.arange(units)[:, None] if units > 1 else np.ones((1, 1))), 1.0, float(low))


def read_dataset(keys: DataKeys, folder: Path) -> Dataset:
    from nnstep.reading.tables.files import read_table
    from nnstep.reading.tables.headers import headed

    table = read_table(keys, folder, "data")
    if re.fullmatch(r"[-+.\d]+( \d+:[-+.\de]+){2,}", " ".join(table.rows[0])):
        cause = say(
            "This is LIBSVM's `index:value` format, which is not read.", "这是 LIBSVM 的“序号:值”格式，无法读取。"
        )
        table.reject(0, cause, say("Save it as CSV, with a column for each input.", "请另存为 CSV，每个输入占一列。"))
    headed(table)
    table.refuse_long_rows()
    targets = table.columns(keys.target)
    inputs = _inputs(table, keys, targets)
    table.require([*inputs, *targets])
    x, names, categories = list[Floats](), list[str](), []
    for place in inputs:
        numbers = table.numbers(place)
        if not _is_category(table, keys, place, numbers):
            with_it = table.naming([*table.columns(keys.categories), place])
            coding = say("If its values are categories", "若各值是类别"), "categories", with_it
            x.append(_checked(table, place, numbers, table.ignoring([place]), coding))
            names.append(table.title(place))
            continue
        values, codes = _classes(table, keys, place)
        x += [(codes == code).astype(float) for code in range(len(values))]
        names += [f"{table.title(place)}={value}" for value in values]
        categories.append((table.called(place), values))
    d, labels = [table.numbers(place) for place in targets], list[str]()
    if len(d) == 1 and 2 * np.isnan(d[0]).sum() >= len(d[0]):
        labels, d[0] = _classes(table, keys, targets[0])
        if len(labels) < 2:
            cause = say(
                "Every row has the same target, {value}.", "各行的期望输出都是 {value}。", value=quoted(labels[0])
            )
            table.reject(0, cause, say("Give samples of two classes or more.", "请给出至少两个类别的样本。"))
    else:
        d = [_checked(table, place, numbers) for place, numbers in zip(targets, d, strict=True)]
    samples = Samples(np.array(x), np.array(d).reshape(len(d), len(table.rows)))
    account = table.account([(say("Inputs", "输入"), inputs), (say("Target", "期望输出"), targets)])
    return Dataset(samples, ("data",), names, labels, table.path, account, table.notes, categories)


def _inputs(table: Table, keys: DataKeys, targets: Sequence[int]) -> list[int]:
    """The columns under `inputs`; or else all others, but for any with no heading, such as pandas' row numbers."""
    ignored = table.columns(keys.ignore)
    inputs = [place for place in table.columns(keys.inputs) if place not in ignored]
    if set(inputs) & set(targets):
        cause = say("The target is among the inputs.", "目标列也被列为了输入。")
        reject(cause, say("Remove it from `inputs`.", "请把它从 `inputs` 中去掉。"), "data", "inputs")
    if not keys.inputs:
        inputs = [place for place in table.others(targets) if table.heading(place) or place or not table.headings]
        if not keys.ignore and (ids := [place for place in inputs if _names_rows(table, place)]):
            cause = say(
                "This may be an id or a remark, and no input: {columns}.",
                "{columns} 可能是编号或备注，而不是输入。",
                columns=first_few([quoted(table.heading(p)) if table.heading(p) else table.called(p) for p in ids], 5),
            )
            table.ask(None, cause, table.ignoring(ids), (say("To learn from it", "若要把它作为输入"), "ignore", "none"))
    if not inputs:
        cause = say(
            "Apart from the target, {row} has no column of inputs.",
            "除目标列之外，{row} 中没有可作为输入的列。",
            row=quoted(", ".join(table.rows[0])),
        )
        table.ask(0, cause, (say("If spaces part its columns", "若各列以空格分隔"), "separator", "space"))
    return inputs


def _names_rows(table: Table, place: int) -> bool:
    """Whether a column may be no input: by its heading, or as it holds labels such as D1, D2 that never repeat."""
    from nnstep.reading.tables.words import ID, NAME, REMARK, is_heading

    heading, rows = table.heading(place), len(table.rows)
    if is_heading(heading, ID, NAME):
        return len({*table.cells(place)}) >= min(3, rows)  # A `student` may be yes or no.
    numbered = all(re.fullmatch(r"[^\W\d]+[ _-]?\d+", "".join(row[place : place + 1])) for row in table.rows)
    return is_heading(heading, REMARK) or (numbered and len({*table.cells(place)}) == rows > 3)


def _is_category(table: Table, keys: DataKeys, place: int, numbers: Floats) -> bool:
    """Whether an input holds a few words. Dates, codes and numbers with units hold digits, and are asked about."""
    if place in table.columns(keys.categories) or (place in table.nominal and np.isnan(numbers).any()):
        return True
    values = set(table.cells(place)) if np.isnan(numbers).all() else set()
    return 0 < len(values) <= FEW_VALUES and not all(re.match(r"\W*\d", value) for value in values)


def _checked(table: Table, place: int, numbers: Floats, *choices: tuple[Phrase, str, object]) -> Floats:
    if bad := np.flatnonzero(~(abs(numbers) <= LARGEST)).tolist():
        table.reject_cells(place, bad, say("a usable number", "有效数值"), *choices)
    return numbers


def _classes(table: Table, keys: DataKeys, place: int) -> tuple[list[str], Floats]:
    """A column's values in order of code point, and each row's place among them."""
    from nnstep.reading.tables.lookalikes import commonest, look_alike, lookalikes

    cells = table.cells(place)
    if len(set(cells)) > MOST_CLASSES:
        cause = say(
            "Column {name} has over {n} different values, too many for classes.",
            "{name} 列的不同取值超过了 {n} 个，不能作为类别。",
            name=quoted(table.title(place)),
            n=MOST_CLASSES,
        )
        table.reject(None, cause, say("Use another column.", "请改用别的列。"))
    spellings = {} if keys.lookalikes == "keep" else commonest(alike := lookalikes(cells), cells)
    if spellings and not keys.lookalikes:
        table.ask(
            next(row for row, cell in enumerate(cells) if spellings.get(cell, cell) != cell),
            look_alike(alike),
            (say("If they are one", "若是同一个值"), "lookalikes", "merge"),
            (say("If not", "若不是"), "lookalikes", "keep"),
        )
    values = sorted({spellings.get(cell, cell) for cell in cells})
    codes = {value: code for code, value in enumerate(values)}
    return values, np.array([codes[spellings.get(cell, cell)] for cell in cells], float)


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


def scaling(samples: Samples, training: Indices, method: str, first_index: int) -> Callable[[Matrix], Matrix]:
    """(x − min)/(max − min) or (x − μ)/σ, fitted on the training rows. A constant column is only shifted."""
    x = samples.x[:, training]

    def named(base: str, values: Floats) -> list[Quantity]:
        return [
            Quantity(Symbol(base, (str(row + first_index),)), exact(value), "scale", given=True)
            for row, value in enumerate(values.tolist())
        ]

    varies = x.max(axis=1) > x.min(axis=1)
    if method == "minmax":
        shifts = named("min", x.min(axis=1))
        spans = [top - bottom for top, bottom in zip(named("max", x.max(axis=1)), shifts, strict=True)]
    else:
        shifts, spans = named("μ", np.where(varies, x.mean(axis=1), x[:, 0])), [*named("σ", x.std(axis=1))]
    shift = constant([[value] for value in shifts])
    span = constant([[value if wide else 1] for value, wide in zip(spans, varies, strict=True)])
    return lambda matrix: (matrix - shift) / span
