"""A class's answers in a table: a sheet that a lecturer filled in, or a form's export as it comes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile, zip_longest
from pathlib import Path

from nnstep.core.problem import Fault
from nnstep.core.text import say
from nnstep.reading.document import fold
from nnstep.reading.tables.headers import headed
from nnstep.reading.tables.people import STUDENT_ID, bare_heading, name_columns, names
from nnstep.reading.tables.table import Table
from nnstep.terms.names import outside_brackets
from nnstep.tutor.sheets import CHECKSUM, MOST_ANSWERS, SCENARIOS, Sheet, SheetLine, too_many

MOST_STUDENTS = 10_000
HEADINGS = say(
    "Head the columns `student` and each id, and give each student a row. --sheet picks a workbook's sheet.",
    "表头请写 `student` 和各个值的名称，每名学生占一行；可用 --sheet 指定工作表。",
)
_TIME = re.compile(
    r"timestamp|(completion|submission|submit) ?(time|date)|submitted.*|时间戳记?|提交(答卷)?时间", re.IGNORECASE
)
_EMAIL = re.compile(r"e-?mail( address)?|(电子)?邮[箱件](地址)?", re.IGNORECASE)
_UNITS = re.compile(r"\W*(units?|单位)?\W*", re.IGNORECASE)
_ANSWER = re.compile(r"[\W\d]*\d[\W\d]*|.*(\{|=>|⇒).*")
MOST_DELETED = 100
"""The responses that a form may have counted, beyond twice those that it still holds."""


def rows_of(table: Table) -> Iterator[Sheet]:
    if table.separator == ",":
        table.rows = list(map(_rejoined, table.rows))
    table.keys.header = table.keys.header or True
    header = headed(table).headings
    _check_shape(table)
    bare = list(map(bare_heading, header))
    variant, checksum, time, email = (
        next((place for place, heading in enumerate(bare) if is_it(heading)), None)
        for is_it in (lambda h: fold(h) in SCENARIOS, CHECKSUM.__eq__, _TIME.fullmatch, _EMAIL.fullmatch)
    )
    counter = _counter(table, bare, time)
    named = name_columns(["" if place == counter else heading for place, heading in enumerate(header)])
    named = named or name_columns(header) or _unheaded_names(table, email, time, variant)
    others = (variant, checksum, time, email, counter)
    table.leave_out(_under_headings(table, named, others))
    has_numbers = any(STUDENT_ID.fullmatch(bare[place]) for place in named)
    numbers = names(table, named[:has_numbers])
    asked = [place for place, name in enumerate(header) if name and place not in (*named, *others)]
    for row, line, name, number in zip(table.rows, table.lines, names(table, named), numbers, strict=True):
        cells = dict[int | None, str](enumerate(cell for cell, _ in zip_longest(row, header, fillvalue="")))
        name = name or (cells[email] if "@" in cells.get(email, "") else "")
        cause = say("This row has more cells than there are headings.", "这一行的单元格比表头多。")
        remedy = say("Put an answer that holds commas in quotes.", "含有逗号的答案请加上引号。")
        # Two rows with one name are two students, unless a number or a form shows them to be one.
        who = name if has_numbers else f"{name} {cells.get(email, '')}" if name and time is not None else ""
        yield Sheet(
            name or f"#{line}",
            Path(table.name),
            lines=[SheetLine(line, header[place], _with_a_point(cells[place], table)) for place in asked],
            scenario=cells.get(variant, "") and cells[variant] + cells.get(checksum, ""),
            names_variants=variant is not None,
            who="".join(who.casefold().split()),
            number=number,
            time=_moment(cells.get(time, "")),
            faults=[Fault(cause, remedy, file=table.name, line=line)] if any(row[len(header) :]) else [],
            notes=table.notes,
            row=line,
        )


def _counter(table: Table, headings: Sequence[str], time: int | None) -> int | None:
    """The column `ID` in which a form counts its responses. It stands before the time, and a question never does."""
    place = next((place for place, heading in enumerate(headings[: time or 0]) if heading.lower() == "id"), None)
    if place is None:
        return None
    cells = [cell for cell in names(table, [place]) if cell]
    most = 2 * len(cells) + MOST_DELETED
    counts = all(re.fullmatch(r"[1-9]\d{0,5}", cell) and int(cell) <= most for cell in cells)
    return place if counts and len(set(cells)) == len(cells) else None


def _under_headings(table: Table, named: Sequence[int], others: Sequence[int | None]) -> range:
    """The rows above the first student's that are nobody's and hold no answer, such as a row of units."""

    def is_nobodys(row: Sequence[str]) -> bool:
        whose = (cell for place, cell in enumerate(row) if place in named or place in others)
        return all(map(_UNITS.fullmatch, whose)) and not any(map(_ANSWER.fullmatch, row))

    return range(len([*takewhile(is_nobodys, table.rows[:-1])]) if named else 0)


def _unheaded_names(table: Table, email: int | None, *others: int | None) -> list[int]:
    """With no column of names, the addresses; or else the first column, unless it looks like answers."""
    if email is not None:
        return [email]
    first = next(place for place in range(len(others) + 1) if place not in others)
    return [] if first >= len(table.headings) or re.search(r"[\d@(（]", table.headings[first]) else [first]


def _moment(text: str) -> tuple[int, ...]:
    """A time that begins with its year, as something to sort by. For any other, the order of the rows decides."""
    if not re.match(r"\d{4}\D", text):
        return ()
    parts = [int(part) for part in re.findall(r"\d{1,9}", text)[:6]]
    if len(parts) > 3 and (half := re.search(r"[AP]M|[上下]午", text, re.IGNORECASE)):
        parts[3] = parts[3] % 12 + (12 if half[0][0] in "Pp下" else 0)
    return tuple(parts)


def _with_a_point(cell: str, table: Table) -> str:
    return re.sub(r"^([-−+]?\d+),(\d+%?)$", r"\1.\2", cell) if table.separator in (";", "\t") else cell


def _check_shape(table: Table) -> None:
    if len(header := table.headings) < 2:
        table.reject(None, say("This sheet has no students' answers.", "这张表中没有学生的答案。"), HEADINGS)
    if len(table.rows) > MOST_STUDENTS:
        raise too_many(MOST_STUDENTS, say("students", "名学生"), table.name)
    if len(header) > MOST_ANSWERS:
        raise too_many(MOST_ANSWERS, say("answers", "个答案"), table.name)
    table.columns(name for name, count in Counter(header).items() if name and count > 1)  # This refuses them.


def _rejoined(cells: Sequence[str]) -> list[str]:
    """A row in which (0.9, -0.95) or count(A,B) was typed without quotes, with those cells whole again."""
    whole = outside_brackets("\0".join(cells), "\0")
    if outside_brackets(f"{whole[-1]}\0", "\0")[-1]:  # A bracket is never closed, as in a remark.
        return [cell.replace("\0", ",") for cell in whole[:-1]] + whole[-1].split("\0")
    return [cell.replace("\0", ",") for cell in whole]
