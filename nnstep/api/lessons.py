"""`nnstep.run`, and what it returns."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, overload

import numpy as np

from nnstep.api.common import Displayed, Scenario, document_of
from nnstep.core.text import Language, plain
from nnstep.page import lesson as page
from nnstep.page.blocks import Handout
from nnstep.page.work import END, Work
from nnstep.reading.fields import choice
from nnstep.tutor.opening import open_exercise
from nnstep.writers import formats
from nnstep.writers.trace import entry

_ARRAYS = ("weights", "bias", "threshold", "distortion", "alpha", "outputs", "predictions")


@dataclass(frozen=True)
class Value:
    """One line of working, as in the JSON trace."""

    id: str
    role: str
    at: list[int]
    formula: str
    working: str
    value: float
    shown: str
    approximate: bool
    pinned: bool = False


@dataclass(frozen=True)
class Step(Displayed):
    """One step's values. It displays as the lesson shows it."""

    number: int
    values: dict[str, Value]
    """By printed name: `step.values["net"]`."""
    epoch: int | None = None
    sample: int | None = None
    _shown: Callable[[], Handout] = field(kw_only=True, repr=False, compare=False)

    def _handout(self) -> Handout:
        return self._shown()


class _Steps(Sequence[Step]):
    """Every step of the run, each worked out when it is asked for."""

    def __init__(self, work: Work, language: Language) -> None:
        self._work, self._language = work, language

    def __len__(self) -> int:
        return self._work.reach(END)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        if isinstance(index, slice):
            return [self[place] for place in range(len(self))[index]]
        work, number = self._work, range(1, len(self) + 1)[index]
        values = {q.name: Value(**entry(q, work.digits, self._language)) for q in work.values(number)}
        record = work.record(number)
        return Step(
            number,
            values,
            record.get("epoch"),
            record.get("sample"),
            _shown=lambda: Handout("", self._language, [work.step(number)]),
        )


class Lesson(Displayed):
    """A scenario worked through."""

    def __init__(self, work: Work, lesson: page.Lesson) -> None:
        self._work, self._lesson = work, lesson
        self.steps: Sequence[Step] = _Steps(work, lesson.language)
        self.notices = [plain(notice, lesson.language) for notice in work.notices]
        """What to know before trusting the numbers: a slip made on purpose, a line left out of a file."""

    @cached_property
    def result(self) -> dict[str, Any]:
        """The JSON trace's `result`, with weights and outputs as numpy arrays."""
        result: dict[str, Any] = _with_arrays(self._work.result())
        return result

    def export(self, path: str | os.PathLike[str]) -> list[Path]:
        """Write the lesson in the format that the suffix names, and return the files written."""
        language = self._lesson.language
        return formats.export(self._lesson, Path(path), lambda kept: warnings.warn(plain(kept, language), stacklevel=4))

    def _handout(self) -> Handout:
        return self._lesson.handout()

    def __repr__(self) -> str:
        summary = f"{self._work.algorithm}, {len(self.steps):,} steps"
        return f"<nnstep.Lesson: {'. '.join([summary, *self.notices])}>"


def run(
    scenario: Scenario,
    *,
    lang: Language | None = None,
    steps: str | None = None,
    detail: page.Detail = "full",
    worksheet: bool = False,
    question: bool = False,
    **keys: Any,
) -> Lesson:
    """Work a scenario through: a path, a bundled name or a mapping. Further keywords set its keys.

    `lang`, `steps`, `detail`, `worksheet` and `question` decide what is displayed and exported, as on the command line.
    Bad input raises `Problem`, which is a ValueError.
    """
    choice("full", "table", "result")(detail)
    document, language = document_of(scenario, lang, keys)
    work = open_exercise(document)
    shown = None if steps is None else str(steps)
    if isinstance(work, Work):
        work.reach(END)
        if not (worksheet or question):
            return Lesson(work, page.Lesson(work, language, shown, detail))
    from nnstep.tutor.handouts import to_hand_out

    lesson = to_hand_out(work, language, shown, detail, worksheet, question)
    return Lesson(work if isinstance(work, Work) else lesson.work, lesson)


def _with_arrays(data: Any) -> Any:
    if not isinstance(data, dict):
        return data
    nested = {key: list(map(_with_arrays, data[key])) for key in ("layers", "members") if key in data}
    return data | nested | {key: np.array(data[key], float) for key in _ARRAYS if isinstance(data.get(key), list)}
