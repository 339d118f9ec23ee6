"""Marks as data, for `--format json`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from nnstep.core.text import Language, plain
from nnstep.tutor.classes import Result, commonest
from nnstep.tutor.marks import VERDICTS, Mark, Marked
from nnstep.tutor.references import place_of


def student_record(marked: Marked, language: Language) -> dict[str, Any]:
    return {
        "answers": [_answer(mark, language) for mark in marked.marks],
        "first_wrong": marked.wrong[0].id if marked.wrong else None,
        **{verdict: marked.count(verdict) for verdict in VERDICTS},
        "unanswered": marked.unanswered,
        "score": marked.score,
        "out_of": marked.out_of,
        "notices": [plain(notice, language) for notice in marked.notices],
    }


def class_record(results: Sequence[Result], language: Language) -> dict[str, Any]:
    return {
        "students": [
            {
                "student": result.student.name,
                "scenario": place_of(result.student.scenario) or None,
                **student_record(result.marked, language),
                "problems": [fault.describe(language) for fault in result.marked.faults],
            }
            for result in results
        ],
        "slips": [{"mistake": mistake.name, "students": count} for mistake, count in commonest(results)],
    }


def _answer(mark: Mark, language: Language) -> dict[str, Any]:
    names = [mistake.name for mistake in mark.mistakes]
    advice = [*mark.notes, *(words for mistake in mark.mistakes for words in (mistake.what, mistake.remedy))]
    return {
        "id": mark.id,
        "given": mark.given,
        "expected": mark.expected,
        "verdict": mark.verdict,
        "mistake": ", ".join(names) or None,
        "mistakes": names,
        "advice": [plain(words, language) for words in advice],
    }
