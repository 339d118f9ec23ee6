"""The keys that say how to read a table."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeAlias

from nnstep.core.problem import Problem
from nnstep.core.text import say
from nnstep.reading import fields as f
from nnstep.reading.document import fold
from nnstep.reading.group import Group, key, read_keys

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".data", ".basket", ".arff", *WORKBOOKS)
SEPARATORS = {"space": " ", "空格": " ", "tab": "\t", "comma": ",", "semicolon": ";"}


class Frame(NamedTuple):
    """A DataFrame as CSV. It stands where a file's name would."""

    text: str
    headed: bool
    """Whether its columns have names, and not pandas' own 0, 1, 2."""

    @classmethod
    def of(cls, frame: Any) -> Frame:
        text = frame.convert_dtypes().to_csv(index=False, lineterminator="\n")  # NaN makes 1.0 of a column's 1.
        return cls(text, list(frame.columns) != list(range(len(frame.columns))))


def separator(value: Any) -> str:
    if not isinstance(value, str) or not value or set(value) & set('\r\n"\0'):
        f.expected(say("a separator", "分隔符"), value, '";", space')
    return SEPARATORS.get(fold(value), value.strip() or value[0])


def _mark(value: Any) -> str:
    if len(mark := separator(value)) > 1:
        f.expected(say("one character", "一个字符"), value, '";", space, tab')
    return mark


def _header(value: Any) -> int:
    return f.whole(1, 1000)(value) if str(value).isdecimal() else f.flag(value)


def _columns(value: Any) -> list[str]:
    """A heading may hold a comma, so `a, b` is split only once the table has no column of that name."""
    return f.each(f.text, enumerate(value)) if isinstance(value, list) else [f.text(value)]


Columns: TypeAlias = Annotated[list[str], f.reading(_columns, f.one_or_list(f.TEXT_SCHEMA))]
_FILE = f.reading(lambda value: value if isinstance(value, Frame) else f.text(value), f.TEXT_SCHEMA)


class TableKeys(Group):
    """Keys under `data`, for every table. A column goes by its heading or its number; −1 is the last."""

    file: Annotated[str | Frame, _FILE] = key(..., "Text, a workbook or ARFF, relative to the scenario.")
    header: Annotated[int | None, f.reading(_header, {"type": ["boolean", "integer"]})] = key(
        None, "Whether there are headings; or the number of the last row above the data, not counting blank ones."
    )
    skip: Annotated[int, f.counting(0, 1000)] = key(0, "Lines to pass over first, such as a title.")
    ignore: Columns = key([], "Columns to leave out, or `none`.")
    missing: Annotated[str, f.choosing("drop", "keep")] = key(
        "", "`drop` leaves out rows with a missing cell. `keep` reads `NA`, `?` and their like as ordinary text."
    )
    empty_rows: Annotated[str, f.choosing("drop", "keep")] = key(
        "", "`keep` counts a row of empty cells, as a basket with nothing in it."
    )
    separator: Annotated[str, f.reading(_mark, f.TEXT_SCHEMA)] = key(
        "", "What stands between the columns: `space`, `tab`, `comma` or any one character."
    )
    decimal: Annotated[str, f.choosing("point", "comma")] = key("", "The decimal mark, where `1,200` leaves a doubt.")
    encoding: f.Name = key("", "The file's encoding, such as `gbk`, if it is misjudged.")
    sheet: f.Name = key("", "A workbook's sheet, by name or number. Default: the first.")


class SampleKeys(TableKeys):
    """Keys under `data`, for a table of samples."""

    target: Columns = key([], "The column or columns to learn. Classes are coded in sorted order.")
    inputs: Columns = key([], "The input columns. Default: all but the target.")
    categories: Columns = key([], "Input columns to code as one 0/1 input a value, though they hold digits.")
    lookalikes: Annotated[str, f.choosing("merge", "keep")] = key(
        "", "For values such as `Cat` and `cat`: `merge` them, or `keep` them apart."
    )
    scale: Annotated[str, f.choosing("none", "minmax", "standard")] = key("none", "Fitted on the training rows alone.")


def command_keys(path: Path, options: Mapping[str, str]) -> TableKeys:
    """The keys of a table that a command names, from that command's options."""
    try:
        return read_keys(TableKeys, {"file": str(path), **options})
    except Problem as problem:
        raise Problem(*(replace(fault, file=f"--{fault.key[0]}", key=()) for fault in problem.faults)) from None
