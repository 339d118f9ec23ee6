"""A worksheet that is built from the given values, for a run whose shape would give answers away."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from nnstep.core.text import Phrase, say
from nnstep.page.blocks import Column, Row, Table
from nnstep.page.work import Work


class Worksheet(Work):
    """Stands in for a piece of work, with the steps that a student may need. It never consults the answers.

    A lesson blanks it like any other, so the numbers in its values mean nothing, unless they are pinned.
    """

    def __init__(self, work: Work) -> None:
        self.algorithm, self.title, self.digits, self.language = work.algorithm, work.title, work.digits, work.language
        self.document, self.inputs, self.notices = work.document, work.inputs, work.notices

    def given(self) -> Phrase:
        return ""

    def result(self) -> dict[str, Any]:
        return {}


def blank_table(columns: Sequence[Column], labels: Sequence[Phrase], title: Phrase = "") -> Table:
    """A row to fill in for each label, which stands in the first column."""
    return Table(columns, [Row([label, *[""] * (len(columns) - 1)]) for label in labels], title)


def with_spare_rows(title: Phrase) -> Phrase:
    return say("{title} (leave or add rows as needed)", "{title}（不一定填满，不够可以加行）", title=title)
