"""`nnstep.check`, and what it returns."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nnstep.api.common import Displayed, Scenario, as_changes, document_of
from nnstep.catalog import as_typed
from nnstep.core.text import Language, plain
from nnstep.page.blocks import Handout
from nnstep.tutor.checking import Checked, check_files, check_sheet
from nnstep.tutor.classes import Result
from nnstep.tutor.opening import open_exercise
from nnstep.tutor.records import row_record
from nnstep.tutor.sheets import Sheet, SheetLine
from nnstep.tutor.students import text_sheet

_TYPED = Path("answers")
"""What errors call answers that are in no file."""


@dataclass(frozen=True)
class Answer:
    """One answer, as in `check --format json`."""

    id: str
    given: Any
    expected: Any
    verdict: str
    mistake: str | None
    mistakes: list[str]
    advice: list[str]


class Marks(Displayed):
    """One student's marks. `record` has all that `check --format json` gives."""

    def __init__(self, checked: Checked, result: Result, language: Language) -> None:
        self._checked, self._result, self._language = checked, result, language
        self.record = record = row_record(result, language)
        self.student: str = record["student"]
        self.grade: float | None = record["grade"]
        self.score: int = record["score"]
        self.out_of: int = record["out_of"]
        self.first_wrong: str | None = record["first_wrong"]
        self.notes: list[str] = [*record["notes"], *record["problems"]]
        self.answers = [Answer(**answer) for answer in record["answers"]]

    def _handout(self) -> Handout:
        checked = self._checked
        return checked.handout(self._language) if checked.alone else checked.feedback(self._result, self._language)

    def __repr__(self) -> str:
        return f"<nnstep.Marks: {self.student}, grade {self.grade}>"


class ClassMarks(Displayed):
    """The marks of a class, a student at a time."""

    def __init__(self, checked: Checked, language: Language) -> None:
        self._checked, self._language = checked, language
        self.students = [Marks(checked, result, language) for result in checked.results]
        self.notes = [plain(note, language) for note in (*checked.notes, *checked.cautions)]

    def __iter__(self) -> Iterator[Marks]:
        return iter(self.students)

    def _handout(self) -> Handout:
        return self._checked.handout(self._language)

    def __repr__(self) -> str:
        return f"<nnstep.ClassMarks: {len(self.students):,} students>"


def check(
    scenario: Scenario,
    answers: str | os.PathLike[str] | Mapping[str, Any],
    *,
    lang: Language | None = None,
    **keys: Any,
) -> Marks | ClassMarks:
    """Mark answers: a mapping by id, the text of a sheet, or a path. A table or a folder is a class.

    Further keywords set the scenario's keys, such as `ask` and `places`. Bad input raises `Problem`.
    """
    document, language = document_of(scenario, lang, keys)
    work = open_exercise(document)
    if isinstance(answers, Mapping):
        lines = [SheetLine(0, words, answer) for words, answer in as_typed(answers).items()]
        checked = check_sheet(work, Sheet(_TYPED.name, _TYPED, lines=lines), as_changes(keys))
    elif isinstance(answers, str) and _is_a_sheet(answers):
        checked = check_sheet(work, text_sheet(answers, _TYPED, _TYPED.name), as_changes(keys))
    else:
        checked = check_files(work, [os.fspath(answers)], as_changes(keys), in_full=True)
    return Marks(checked, checked.results[0], language) if checked.alone else ClassMarks(checked, language)


def _is_a_sheet(text: str) -> bool:
    """Whether this is answers, and not the name of a file."""
    return any(sign in text for sign in ("\n", "=", ": ", "：")) and not os.path.exists(text)  # noqa: PTH110
