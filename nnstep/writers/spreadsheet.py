"""CSV and workbooks that Excel opens as they are meant: Chinese intact, and no cell run as a formula."""

from __future__ import annotations

import csv
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from fractions import Fraction
from io import BytesIO, StringIO
from itertools import chain, repeat

from nnstep.core.maths import Numeral
from nnstep.core.text import SPACE, Language, Phrase, join, plain, say, visible
from nnstep.page.lesson import Lesson
from nnstep.page.work import Sheet
from nnstep.terms.spell import Spelling
from nnstep.terms.term import Step

HEADER = (
    say("step", "步骤"),
    say("id", "名称"),
    say("role", "类别"),
    say("formula", "公式"),
    say("working", "计算过程"),
    say("value", "结果"),
)
_FORMULA = re.compile(r"(?!-[0-9]+(\.[0-9]+)?(e-?[0-9]+)?$)\s*[=+\-@＝＋－＠]")
"""How a cell begins that a spreadsheet would run. A negative number is none."""


def files(lesson: Lesson) -> Iterator[tuple[str, bytes]]:
    """The tables of the result, where the work has them; or else, and for a worksheet, its values."""
    sheets = {} if lesson.worksheet else lesson.work.sheets(lesson.language)
    values = Sheet([plain(name, lesson.language) for name in HEADER], _values(lesson))
    for name, sheet in (sheets or {"values": values}).items():
        yield name, csv_bytes(with_notices(sheet, lesson.notices, lesson.language))


def with_notices(sheet: Sheet, notices: Sequence[Phrase], language: Language) -> Sheet:
    """Any notices go in the first row of a last column, so that the table stays one table."""
    if not notices:
        return sheet
    cells = chain([plain(join(notices, SPACE), language)], repeat(""))
    rows = ([*row, cell] for row, cell in zip(sheet.rows, cells, strict=False))
    return Sheet([*sheet.header, plain(say("notice", "注意"), language)], rows)


def csv_bytes(sheet: Sheet) -> bytes:
    """The sheet with its text quoted, in UTF-8 with the mark by which Excel knows it."""
    text = StringIO()
    rows = (map(_cell, row) for row in chain([sheet.header], sheet.rows))
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def workbook_bytes(sheets: Mapping[str, Sheet]) -> bytes:
    """A worksheet for each, by its name. Text is stored as text, so a student's number keeps its zeros."""
    from xlsxwriter import Workbook

    file = BytesIO()
    with Workbook(file, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # So the same marks are the same file.
        bold = book.add_format({"bold": True, "bottom": 1})
        for name, sheet in sheets.items():
            page = book.add_worksheet(name)
            for row, cells in enumerate(chain([sheet.header], sheet.rows)):
                for column, cell in enumerate(cells):
                    if cell != "":
                        write = page.write_string if isinstance(cell, str) else page.write_number
                        write(row, column, visible(cell) if isinstance(cell, str) else cell, None if row else bold)
            page.freeze_panes(1, 0)
            page.autofit(400)
    return file.getvalue()


def _cell(value: str | int | float) -> str | int | float:
    if isinstance(value, str):
        text = visible(value)
        return "'" + text if _FORMULA.match(text) else text
    return value if math.isfinite(value) else plain(Numeral(str(value)))


def _values(lesson: Lesson) -> Iterator[list[str | int | float]]:
    steps: Iterator[Step] = chain(lesson.shown(), ["final"])
    for step in steps:
        for quantity in lesson.values(step)[0]:
            line = Spelling(quantity, lesson.work.digits)
            working = "" if lesson.worksheet else _working(line, lesson)
            value = "" if lesson.worksheet and not quantity.pinned else _number(line)
            yield [step, quantity.id, quantity.role, plain(line.formula, lesson.language), working, value]


def _working(line: Spelling, lesson: Lesson) -> str:
    text = plain(line.working, lesson.language)
    if re.fullmatch("[0-9]+/[0-9]+", text):  # Excel would make a date of 3/8.
        text = text.replace("/", " ÷ ")
    return text + " ≈" * line.approximate


def _number(line: Spelling) -> int | float:
    if not math.isfinite(line.quantity.value):
        return float(line.quantity.value)
    number = Fraction(line.shown)
    return number.numerator if number.denominator == 1 and abs(number) < 10**15 else float(number)
