"""Samples from a user's file: columns, class labels, the held-out share and scaling."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import normalize

import numpy as np

from nnstep.core.maths import Symbol
from nnstep.core.numbers import exact, read_number, rounded
from nnstep.core.problem import MOST_FAULTS, Fault, Problem, quoted, refuse
from nnstep.core.text import Phrase, counted, join, say
from nnstep.engines.training.model import Indices, Samples, shuffled
from nnstep.scenario.fields import LARGEST, reject
from nnstep.scenario.networks.keys import DataKeys
from nnstep.terms.grid import Floats, Matrix, constant
from nnstep.terms.term import Quantity

if TYPE_CHECKING:
    from nnstep.scenario.tables import Table

MOST_CLASSES = 200
_MISSING = {"", "?", "na", "n/a", "nan", "null", "#n/a"}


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
    encoding: str = ""

    def coded(self, units: int, low: int) -> Dataset:
        """With a class as targets: one unit low or 1 for two classes, or else one unit for each class."""
        labels, d = self.labels, self.samples.d
        if self.path and not labels and len(d) == 1 and units > 1:  # Classes written as numbers.
            values, places = np.unique(d, return_inverse=True)
            labels, d = [f"{value:g}" for value in values], places.reshape(d.shape).astype(float)
        if not labels:
            return self
        if units != len(labels) and (units, len(labels)) != (1, 2):
            cause = say(
                "The target has {a} classes ({some}), and there are {b} output units.",
                "目标列有 {a} 个类别（{some}），输出单元却有 {b} 个。",
                some=join(map(quoted, labels[:12])),
                a=len(labels),
                b=units,
            )
            reject(
                cause,
                say("Give the last layer one unit for each class.", "请让最后一层的单元数等于类别数。"),
                "data",
                "target",
            )
        wanted = d == (1 if units == 1 else np.arange(units)[:, None])
        return replace(self, labels=labels, samples=replace(self.samples, d=np.where(wanted, 1.0, float(low))))


def read_dataset(keys: DataKeys, folder: Path) -> Dataset:
    from nnstep.scenario.tables import read_table

    path = folder / keys.file
    table = read_table(path, keys.encoding, keys.sheet)
    if not table.declared and _is_data(table.rows[0]):
        numbers = [str(column + 1) for column in range(len(table.rows[0]))]  # With no header, columns go by number.
        table = replace(table, rows=[numbers, *table.rows], lines=[0, *table.lines])
    table = table.headed([*keys.target, *keys.inputs])
    targets = [table.column(name) for name in keys.target]
    header = table.rows[0]
    inputs = [table.column(name) for name in keys.inputs] or [
        c for c, name in enumerate(header) if name and c not in targets
    ]
    if set(inputs) & set(targets):
        cause = say("The target is among the inputs.", "目标列也被列为了输入。")
        reject(cause, say("Remove it from `inputs`.", "请把它从 `inputs` 中去掉。"), "data", "inputs")
    if len(table.rows) < 2 or not inputs:
        cause = say("There are no rows of inputs apart from the target.", "除目标列之外，没有可用的输入数据。")
        remedy = say("Give a header, then a row for each sample.", "请先写表头，再为每个样本写一行。")
        raise Problem(Fault(cause, remedy, file=str(path)))
    reader = _Reader(table, path)
    labels = reader.labels(targets[0]) if len(targets) == 1 else []
    x, d = reader.numbers(inputs), reader.numbers([] if labels else targets)
    refuse(reader.faults)
    if labels:
        places = {label: place for place, label in enumerate(labels)}
        d = np.array([[places[cell] for cell in reader.cells(targets[0])]], float)
    return Dataset(Samples(x, d), ("data",), [header[column] for column in inputs], labels, path, table.encoding)


def _is_data(row: list[str]) -> bool:
    """Whether a first row is a sample. 0, 1, 2 … is the header that pandas gives unnamed columns."""
    if len(row) > 2 and row == [str(column) for column in range(len(row))]:
        return False
    return len(row) > 1 and all(read_number(cell.replace(",", ".")) is not None for cell in row[:-1])


class _Reader:
    def __init__(self, table: Table, path: Path) -> None:
        self.table, self.path, self.faults = table, path, list[Fault]()
        width = len(table.rows[0])
        for row, line in zip(table.rows, table.lines, strict=True):
            if len(row) > width and any(row[width:]):
                cause = say("This row has more cells than the header.", "这一行的单元格比表头多。")
                remedy = say(
                    "Look for a stray separator or a decimal comma.", "请检查是否多了分隔符，或用逗号作了小数点。"
                )
                raise Problem(Fault(cause, remedy, file=str(path), line=line))

    def cells(self, column: int) -> list[str]:
        return [row[column] if column < len(row) else "" for row in self.table.rows[1:]]

    def labels(self, column: int) -> list[str]:
        """The column's classes; none if it is mostly numbers."""
        cells = self.cells(column)
        if sum(self._number(cell) is None for cell in cells[:200]) * 2 < len(cells[:200]):
            return []
        self._blame(column, [row for row, cell in enumerate(cells) if cell in ("", "?")])
        if len(labels := sorted(set(cells))) > MOST_CLASSES:
            cause = say("The target has over {n} classes.", "目标列的类别超过了 {n} 个。", n=MOST_CLASSES)
            reject(cause, say("Name the column that holds the class.", "请指定存放类别的那一列。"), "data", "target")
        spellings: dict[str, str] = {}
        for label in labels:
            other = spellings.setdefault(normalize("NFKC", label).casefold().rstrip(".。"), label)
            if other != label and len(label) > 2:
                cause = say(
                    "{a} and {b} look like one class.",
                    "{a} 和 {b} 看起来是同一个类别。",
                    a=quoted(other),
                    b=quoted(label),
                )
                row = cells.index(min(other, label, key=cells.count)) + 1
                self.table.reject(row, cause, say("Spell it in one way.", "请统一写法。"))
        return labels

    def numbers(self, columns: Sequence[int]) -> Floats:
        return np.array([self._column(column) for column in columns]).reshape(len(columns), len(self.table.rows) - 1)

    def _column(self, column: int) -> Floats:
        cells = self.cells(column)
        try:
            values = np.array(cells, float)
        except ValueError:
            values = np.array([self._number(cell) for cell in cells], float)
        self._blame(column, np.flatnonzero(~(abs(values) <= LARGEST)).tolist())
        return values

    def _number(self, cell: str) -> float | None:
        number = read_number(cell.replace(",", ".") if self.table.decimal_comma else cell)
        return None if number is None else float(number)

    def _blame(self, column: int, rows: list[int]) -> None:
        name, cells = quoted(self.table.rows[0][column]), self.cells(column) if rows else []
        remedy: Phrase = say("Mend the cell, or remove the row.", "请改正这个单元格，或删去这一行。")
        if len(rows) > MOST_FAULTS:
            remedy = say(
                "It is so in {rows}. To leave the column out, list the others under `inputs`.",
                "共有 {rows}如此。若不用这一列，请在 `inputs` 中列出其余各列。",
                rows=counted(len(rows), "row", "rows", "行"),
            )
        for row in rows[:1] if len(rows) > MOST_FAULTS else rows:
            cause = say(
                "Column {name} holds {cell}, which is not a usable number.",
                "{name} 列的 {cell} 不是可用的数。",
                name=name,
                cell=quoted(cells[row]),
            )
            if cells[row].lower() in _MISSING:
                cause = say("Column {name} has no value in this row.", "{name} 列在这一行没有值。", name=name)
            self.faults.append(Fault(cause, remedy, file=str(self.path), line=self.table.lines[row + 1]))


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
