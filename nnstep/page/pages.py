"""Sections that are ready made, such as a question or a paper, in the shape that every writer takes."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nnstep.core.text import Language, Phrase, plain
from nnstep.page.blocks import Block, Section
from nnstep.page.work import Sheet, Work
from nnstep.terms.term import Quantity, Step


class Pages(Work):
    """A piece of work that is all opening, with no step. `rows` are what it has for JSON and CSV."""

    def __init__(
        self,
        title: Phrase,
        language: Language,
        sections: Sequence[Section],
        inputs: Sequence[Path] = (),
        rows: Sequence[dict[str, Phrase | float]] = (),
        algorithm: str = "",
    ) -> None:
        self.title, self.sections, self.inputs, self.rows, self.algorithm = title, sections, inputs, rows, algorithm
        self.digits, self.language = 0, language

    def opening(self) -> list[Section]:
        return list(self.sections)

    def result(self) -> dict[str, Any]:
        return {"parts": self._rows(self.language or "en")}

    def sheets(self, language: Language) -> dict[str, Sheet]:
        rows = self._rows(language)
        return {"parts": Sheet(list(rows[0]) if rows else [], [list(row.values()) for row in rows])}

    def _rows(self, language: Language) -> list[dict[str, Any]]:
        return [
            {name: cell if isinstance(cell, int | float) else plain(cell, language) for name, cell in row.items()}
            for row in self.rows
        ]

    def reach(self, step: int) -> int:
        return 0

    def given(self) -> Phrase:
        return ""

    def step(self, number: int, *, whole: bool = False) -> Section:
        raise IndexError(number)

    def summary(self, steps: Sequence[int]) -> list[Block]:
        return []

    def closing(self, *, whole: bool = False) -> list[Section]:
        return []

    def values(self, step: Step) -> list[Quantity]:
        return []
