"""A class list, and a folder name for each student that every system accepts."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from nnstep.core.files import kept_apart, safe_name
from nnstep.core.text import Phrase, first_few, say
from nnstep.reading.tables.files import read_table
from nnstep.reading.tables.headers import headed
from nnstep.reading.tables.keys import command_keys
from nnstep.reading.tables.people import name_columns, names, number_and_name
from nnstep.reading.tables.table import Table


class Student(NamedTuple):
    name: str
    folder: str
    number_and_name: tuple[str, str] = ("", "")
    """Apart, where this is someone of a class list."""
    is_a_version: bool = False


def lettered(count: int) -> list[Student]:
    return [Student(letter, letter, is_a_version=True) for letter in ascii_uppercase[:count]]


def numbered(count: int) -> list[Student]:
    names = (f"variant-{number:0{max(len(str(count)), 2)}}" for number in range(1, count + 1))
    return [Student(name, name) for name in names]


def read_class(path: Path, columns: Sequence[str], options: Mapping[str, str]) -> tuple[list[Student], list[Phrase]]:
    """The students, and notes on what was left out. A text file has a name a line, commas and all."""
    table = headed(read_table(command_keys(path, options), separator="\t" if path.suffix.lower() == ".txt" else ""))
    table.refuse_long_rows()
    places = table.columns(columns) or name_columns(table.headings) or _unnamed(table)
    if not (listed := [name for name in names(table, places) if any(map(str.isalnum, name))]):
        table.reject(0, say("This list has no students.", "名单中没有学生。"), say("Add some.", "请填入学生。"))
    # A folder of one capital letter would be taken for a version.
    folders = kept_apart(re.sub("^[A-Z]$", lambda letter: letter[0].lower(), safe_name(name)) for name in listed)
    return list(map(Student, kept_apart(listed, "{} ({})"), folders, map(number_and_name, listed))), table.notes


def _unnamed(table: Table) -> list[int]:
    """One column is names, and so are two if one holds numbers. Any other table is a doubt."""
    places = table.others([])
    numbered = any(all(re.search(r"\d", cell) for cell in table.cells(place)) for place in places)
    if len(places) > 1 + numbered:
        remedy = say(
            "Head it `name`, or choose it with --column, from: {columns}.",
            "请给这一列加上表头 `姓名`，或用 --column 指定。可选的有：{columns}。",
            columns=first_few([*map(table.title, places)], 12),
        )
        table.reject(None, say("Which column holds the students' names?", "哪一列是学生姓名？"), remedy)
    return places
