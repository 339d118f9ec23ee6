"""Who each row of a class list or an answer sheet is. `make` and `check` both ask here."""

from __future__ import annotations

import re
from collections.abc import Sequence

from nnstep.core.numbers import keyboard
from nnstep.reading.tables.table import Table
from nnstep.reading.tables.words import NAME, PART_OF_NAME

STUDENT_ID = re.compile(r"id|(student|id)[ _]?(id|number|no\.?)|(学生)?学号", re.IGNORECASE)
NUMBERING = re.compile(
    r"^\s*(?:(?:Q|Question|第|题)? ?\d+ ?题? ?(?:[):、．：]|\.(?!\d))|[(（]\w[)）])\s*", re.IGNORECASE
)
"""What stands before a question: Q1., 2), (a), 3、"""
_ASKING = re.compile(
    r"^((what is |enter |please enter )?your |(请填写|请输入)?[你您]的|请填写|请输入)|[ :：?？*]+$", re.IGNORECASE
)
_NUMBER = re.compile(r"(?<![A-Za-z\d#])(?<!variant-)[A-Za-z]{0,2}\d{3,}[A-Z]?(?![A-Za-z\d])|^\d+(?= )")


def number_and_name(whole: str, number: str = "") -> tuple[str, str]:
    """The two parts of `2021001 Ann Lee`. The number is looked for unless it is known."""
    if not (number and number in whole):
        number = found[0] if (found := _NUMBER.search(whole)) else ""
    return keyboard(number), whole.replace(number, "", 1).strip(" -_")


def bare_heading(heading: str) -> str:
    """A form's question as a heading: `name` of `1. What is your name?`"""
    return _ASKING.sub("", NUMBERING.sub("", heading))


def name_columns(headings: Sequence[str]) -> list[int]:
    """The column of the id, and then those of the name. Of two for one purpose, the first."""
    bare = list(map(bare_heading, headings))
    ids, whole, parts = (
        [place for place, heading in enumerate(bare) if words.fullmatch(heading)]
        for words in (STUDENT_ID, NAME, PART_OF_NAME)
    )
    ids.sort(key=lambda place: bare[place].lower() == "id")  # Beside a student's number, that is the form's own.
    return ids[:1] + (parts if len(parts) > 1 else sorted([*whole[:1], *parts]))


def names(table: Table, places: Sequence[int]) -> list[str]:
    return [" ".join(name.split()) for name in table.ids(places)] if places else [""] * len(table.rows)
