"""The one reader of tabular files: delimited text, workbooks and ARFF, as rows of text."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import NoReturn

from nnstep.core.files import read_bytes
from nnstep.core.problem import Fault, Problem, quoted, suggestion
from nnstep.core.text import Phrase, say
from nnstep.scenario.workbooks import workbook_rows

MEGABYTES = 100
MOST_CELLS = 20_000_000
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".arff", *WORKBOOKS)
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
DELIMITERS = "\t;,|"
"""A tie goes to the first, since a file with semicolons may have decimal commas too."""
SAMPLE = 200
"""How many rows decide the delimiter and the header."""


@dataclass(frozen=True)
class Table:
    path: Path
    rows: list[list[str]]
    """At least one. Cells are stripped, blank rows are dropped, and rows may differ in length."""
    lines: list[int]
    """The file's line of each row."""
    encoding: str = ""
    """Its name, where it is not UTF-8."""
    decimal_comma: bool = False
    """Whether 5,1 may be a number."""
    separator: str = ","
    declared: bool = False
    """Whether the file itself says that the first row holds the columns' names, as ARFF does."""

    def headed(self, wanted: Sequence[str] = ()) -> Table:
        """The table from its header on: the first row with a wanted name, or else of the usual width."""
        if self.declared:
            return self
        top, names = self.rows[:SAMPLE], {name.strip().casefold() for name in wanted}
        found = [len(names & {cell.casefold() for cell in row}) for row in top]
        widths = [max(i for i, cell in enumerate(row) if cell) for row in top]
        if any(found):
            start = max(range(len(top)), key=lambda i: (found[i], widths[i] > 0))
        else:
            usual = max(Counter(widths).items(), key=lambda pair: (pair[0] > 0, pair[1], pair[0]))[0]
            start = next(i for i, width in enumerate(widths) if width >= usual)
        return replace(self, rows=self.rows[start:], lines=self.lines[start:])

    def column(self, name: str) -> int:
        """The place of a name in the first row, in any letter case."""
        header = self.rows[0]
        places = [i for i, cell in enumerate(header) if cell == name.strip()]
        places = places or [i for i, cell in enumerate(header) if cell.casefold() == name.strip().casefold()]
        if not places:
            cause = say("There is no column {name}.", "没有名为 {name} 的列。", name=quoted(name))
            self.reject(0, cause, suggestion(name, filter(None, header)))
        if len(places) > 1:
            cause = say("Two columns are named {name}.", "有两列都叫 {name}。", name=quoted(name))
            self.reject(0, cause, say("Rename one.", "请给其中一列改名。"))
        return places[0]

    def reject(self, row: int, cause: Phrase, remedy: Phrase) -> NoReturn:
        _reject(self.path, cause, remedy, self.lines[row])


def read_table(path: Path, encoding: str = "", sheet: str = "", separator: str = "") -> Table:
    """The file as rows. Without a `separator`, the one that most lines have is used."""
    content, suffix = read_bytes(path, MEGABYTES), path.suffix.lower()
    if suffix in WORKBOOKS:
        rows = workbook_rows(path, content, sheet, MOST_CELLS)
        return _table(path, ((line, list(map(_cell_text, row))) for line, row in rows))
    if sheet:
        cause = say("Only a workbook has sheets.", "只有工作簿才有工作表。")
        _reject(path, cause, say("Remove `sheet`.", "请删去 `sheet`。"))
    text, encoding = _decoded(path, content, encoding)
    if suffix == ".arff":
        return replace(_table(path, _arff_rows(path, text), keep_blank=True), encoding=encoding, declared=True)
    if hint := re.match(r'"?sep=(.)"?(?=\n)', text):  # Excel's own way to name the delimiter.
        text, separator = text[hint.end() :], separator or hint[1]
    separator = separator or _delimiter(text) or (" " if suffix == ".dat" else ",")
    table = _table(path, _text_rows(path, text, separator))
    return replace(table, encoding=encoding, separator=separator, decimal_comma=separator in "\t;")


def _reject(path: Path, cause: Phrase, remedy: Phrase, line: int = 0) -> NoReturn:
    raise Problem(Fault(cause, remedy, file=str(path), line=line)) from None


def _table(path: Path, numbered: Iterable[tuple[int, list[str]]], *, keep_blank: bool = False) -> Table:
    rows, lines, cells = [], [], 0
    for line, row in numbered:
        if keep_blank or any(row):
            rows.append(row)
            lines.append(line)
            if (cells := cells + len(row)) > MOST_CELLS:
                cause = say("The table has over {n} cells.", "表格超过了 {n} 个单元格。", n=f"{MOST_CELLS:,}")
                _reject(path, cause, say("Use a part of it.", "请只取其中一部分。"), line)
    if not rows:
        _reject(path, say("This file has no rows.", "这个文件中没有数据。"), say("Add some.", "请填入数据。"))
    return Table(path, rows, lines)


def _decoded(path: Path, content: bytes, encoding: str) -> tuple[str, str]:
    """The text, with plain line ends, and its encoding's name if that is worth printing."""
    if not encoding and content.isascii() and b"\0" not in content:
        encoding = "ascii"  # Loading the detector takes longer than reading most files.
    elif not encoding:
        import chardet

        guess = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=len(content) or 1)
        encoding = guess["encoding"] or "utf-8"
    remedy = say(
        "Save it as CSV in UTF-8, or name its encoding, as in `encoding: gbk`.",
        "请另存为 UTF-8 编码的 CSV，或指明编码，例如 `encoding: gbk`。",
    )
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding).read().removeprefix("\ufeff")
    except (LookupError, ValueError):
        cause = say("This file cannot be read as {name}.", "无法按 {name} 读取此文件。", name=quoted(encoding))
        _reject(path, cause, remedy)
    if "\0" in text:
        _reject(path, say("This file is not text.", "这不是文本文件。"), remedy)
    text = unicodedata.normalize("NFC", text)  # macOS may write é as e and an accent.
    return text, "" if content.isascii() or re.match("utf.?8", encoding, re.IGNORECASE) else encoding


def _delimiter(text: str) -> str:
    unquoted = re.sub(r'"[^"]*"', "x", text[:1_000_000])
    lines = list(islice(filter(None, map(str.strip, unquoted.split("\n"))), SAMPLE))
    votes = {mark: sum(mark in line for line in lines) for mark in DELIMITERS}
    return max(votes, key=votes.__getitem__) if any(votes.values()) else ""


def _text_rows(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    if separator == " ":
        yield from enumerate(map(str.split, text.split("\n")), 1)
        return
    reader = csv.reader(io.StringIO(text + "\n\n"), delimiter=separator, skipinitialspace=True)
    line, last = 1, text.count("\n") + 2
    try:
        for row in reader:
            if reader.line_num == last and line < last:  # A quoted cell has swallowed the rest of the file.
                raise csv.Error
            yield line, list(map(str.strip, row))
            line = reader.line_num + 1
    except csv.Error:
        cause = say("A quotation mark is not closed, or a cell is too long.", "引号没有闭合，或单元格过长。")
        _reject(path, cause, say('Close it, or write "" for the mark itself.', '请补上引号；引号本身写成 ""。'), line)


def _arff_rows(path: Path, text: str) -> Iterator[tuple[int, list[str]]]:
    import arff

    # The library fails on a comment after a list of values, and knows no dates.
    text = re.sub(r"(?im)^([ \t]*@attribute\b.*\})[ \t]*%.*$", r"\1", text)
    text = re.sub(r"""(?im)^([ \t]*@attribute\b.*[ \t])(?:date\b[^{}\n]*)$""", r"\1string", text)
    lines = text.split("\n")
    used = [n for n, line in enumerate(lines, 1) if line.strip() and not line.lstrip().startswith("%")]
    try:
        content = arff.loads(text)
        start = next(i for i, n in enumerate(used) if lines[n - 1].strip().lower().startswith("@data"))
    except (arff.ArffException, ValueError, IndexError, OverflowError, StopIteration) as error:
        remedy = say("Check the line against its @attribute lines.", "请对照 @attribute 各行检查这一行。")
        line = max(getattr(error, "line", 0), 0)
        _reject(path, say("This is not valid ARFF.", "这不是有效的 ARFF 文件。"), remedy, line)
    yield used[start], [name.strip() for name, _ in content["attributes"]]
    for line, row in zip(used[start + 1 :], content["data"], strict=False):
        yield line, list(map(_cell_text, row))


def _cell_text(value: object) -> str:
    """A typed cell as its author wrote it: 3 for the float 3.0, and nothing for a missing value."""
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value).strip()
