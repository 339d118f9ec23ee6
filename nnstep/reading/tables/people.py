"""Who each row of a class list or an answer sheet is. `make` and `check` both ask here."""

from __future__ import annotations

import re
from collections.abc import Sequence

from nnstep.reading.tables.table import Table
from nnstep.reading.tables.words import NAME, PART_OF_NAME

STUDENT_ID = re.compile(r"id|(student|id)[ _]?(id|number|no\.?)|(学生)?学号", re.IGNORECASE)


def name_columns(headings: Sequence[str]) -> list[int]:
    """The column of the id, and then those of the name. Of two for one purpose, the first."""
    ids, whole, parts = (
        [place for place, heading in enumerate(headings) if words.fullmatch(heading)]
        for words in (STUDENT_ID, NAME, PART_OF_NAME)
    )
    return ids[:1] + (parts if len(parts) > 1 else sorted([*whole[:1], *parts]))


def names(table: Table, places: Sequence[int]) -> list[str]:
    return [" ".join(name.split()) for name in table.ids(places)] if places else [""] * len(table.rows)
