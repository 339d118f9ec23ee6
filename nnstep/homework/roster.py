"""A class list, and a folder name for each student that every system accepts."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from nnstep.core.text import join, say
from nnstep.scenario.tables import Table, read_table

LONGEST_FOLDER = 80
"""In bytes."""
_IDS = ("id", "student id", "student_id", "student number", "student no", "id number", "学号", "学生学号")
_NAMES = ("name", "full name", "student", "student name", "student_name", "姓名", "学生", "学生姓名", "名字")
_PARTS = ("first name", "first_name", "given name", "last name", "last_name", "surname", "family name", "姓", "名")
_HEADINGS = (*_IDS, *_NAMES, *_PARTS)
_TOTAL = re.compile(r"((grand )?total|合计|总计|共)[\s:：\d人名]*", re.IGNORECASE)
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", re.IGNORECASE)


class Student(NamedTuple):
    name: str
    folder: str


def numbered(count: int) -> list[Student]:
    names = (f"variant-{number:0{max(len(str(count)), 2)}}" for number in range(1, count + 1))
    return [Student(name, name) for name in names]


def read_class(path: Path, columns: Sequence[str] = ()) -> list[Student]:
    """A text file has a name a line, commas and all. A table's columns of ids and names make one name."""
    table = read_table(path, separator="\t" if path.suffix.lower() == ".txt" else "")
    wanted = {name.casefold() for name in columns or _HEADINGS}
    if columns or any(cell.casefold() in wanted for row in table.rows[:20] for cell in row):
        table = table.headed(list(wanted))
        places = [table.column(name) for name in columns] or _named(table.rows[0])
        rows = [[row[place] for place in places if place < len(row)] for row in table.rows[1:]]
    else:
        rows = _headless(table)
    if not (names := list(filter(_is_someone, map(_name, rows)))):
        table.reject(0, say("This list has no students.", "名单中没有学生。"), say("Add some.", "请填入学生。"))
    return _kept_apart(names)


def _name(cells: Sequence[str]) -> str:
    """An id that has been through a spreadsheet may have gained a .0."""
    return " ".join(word for cell in cells for word in re.sub(r"^(\d+)\.0$", r"\1", cell).split())


def _is_someone(name: str) -> bool:
    return any(map(str.isalnum, name)) and not _TOTAL.fullmatch(name)


def _named(header: Sequence[str]) -> list[int]:
    """The columns of the id and then of the name. Of two for one purpose, the first."""
    folded = [cell.casefold() for cell in header]
    ids, whole, parts = ([i for i, cell in enumerate(folded) if cell in known] for known in (_IDS, _NAMES, _PARTS))
    return ids[:1] + (parts if len(parts) > 1 else sorted([*whole[:1], *parts]))


def _headless(table: Table) -> list[list[str]]:
    """One column is names, and so are two if one holds numbers from the top. Any other table is a doubt."""
    rows = [list(filter(None, row)) for row in table.rows]
    widths = set(map(len, rows))
    if widths != {1} and not (widths == {2} and all(any(re.search(r"\d", cell) for cell in row) for row in rows)):
        remedy = say(
            "Head it `name`, or choose it with --column. The first row has: {cells}.",
            "请给这一列加上表头 `姓名`，或用 --column 指定。第一行是：{cells}。",
            cells=join(rows[0][:12]),
        )
        table.reject(0, say("Which column holds the students' names?", "哪一列是学生姓名？"), remedy)
    return rows


def _kept_apart(names: Iterable[str]) -> list[Student]:
    """Equal names are numbered. So are folders that a system which ignores letter case would take for one."""
    students, labels, folders = [], set[str](), set[str]()

    def fresh(base: str, pattern: str, taken: set[str]) -> str:
        name, number = base, 1
        while (key := unicodedata.normalize("NFKC", name).upper().casefold()) in taken:
            name = pattern.format(base, number := number + 1)
        taken.add(key)
        return name

    for name in names:
        students.append(Student(fresh(name, "{} ({})", labels), fresh(_safe(name), "{}-{}", folders)))
    return students


def _safe(name: str) -> str:
    letters = (c if unicodedata.category(c)[0] in "LMN" else " " for c in unicodedata.normalize("NFC", name))
    folder = "-".join("".join(letters).split()).encode()[:LONGEST_FOLDER].decode(errors="ignore")
    return folder + "_" * bool(_DEVICES.fullmatch(folder))
