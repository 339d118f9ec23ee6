"""Marks as data: for `--format json`, and as a table of the class."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from nnstep.core.problem import Fault
from nnstep.core.text import Language, Phrase, plain, say
from nnstep.page.work import Sheet
from nnstep.reading.tables.people import number_and_name
from nnstep.tutor.classes import Result
from nnstep.tutor.marks import VERDICTS, WORDS, Mark, Marked, Mistake
from nnstep.tutor.references import is_version, place_of

HEADINGS = {
    "student": say("Student", "学生"),
    "scenario": say("Scenario", "题目"),
    "grade": say("Grade", "成绩"),
    "score": say("Mark", "得分"),
    "out_of": say("Out of", "满分"),
    "right": say("Right", "正确"),
    "carried": say("Carried", "承前错误"),
    "coarse": say("Coarse", "位数不足"),
    "wrong": say("Wrong", "错误"),
    "unanswered": say("Unanswered", "未答"),
    "first_wrong": say("First wrong", "首个错误"),
    "slips": say("Slips", "错因"),
    "notes": say("Notes", "备注"),
    "problems": say("Not read", "无法读取"),
}


def commonest(results: Sequence[Result]) -> list[tuple[Mistake, int]]:
    """Each slip, with the number of students who made it."""
    made = [mistake for result in results for mistake in result.marked.mistakes]
    by_name = {mistake.name: mistake for mistake in made}
    return [(by_name[name], count) for name, count in Counter(m.name for m in made).most_common()]


def notices(results: Sequence[Result]) -> list[Phrase]:
    """The notices of all the students' keys, each once."""
    return list({plain(notice): notice for result in results for notice in result.marked.notices}.values())


def problems(results: Sequence[Result]) -> list[Fault]:
    """What could not be read. A fault that many rows share, as under a wrong heading, is given once."""
    first: dict[object, Fault] = {}
    for fault in (fault for result in results for fault in result.marked.faults):
        first.setdefault((fault.file, fault.key or fault.line, plain(fault.cause)), fault)
    return list(first.values())


def advice(mark: Mark) -> list[Phrase]:
    needs = [say("It needs {n} decimals.", "需要保留 {n} 位小数。", n=mark.needs)] if mark.needs else []
    return [*needs, *mark.notes, *(words for mistake in mark.mistakes for words in (mistake.what, mistake.remedy))]


def _notes(marked: Marked, language: Language) -> list[str]:
    passed = (say("Passed over: {it}", "未作批改：{it}", it=fault.describe(language)) for fault in marked.passed_over)
    return [" ".join(plain(note, language).split()) for note in (*marked.notes, *passed)]


def student_record(marked: Marked, language: Language) -> dict[str, Any]:
    return {
        "grade": marked.grade,
        **({"by_problem": list(marked.by_problem.values())} if marked.by_problem else {}),
        "parts": [
            {
                "part": part.name,
                "points": round(part.points, 2),
                "earned": round(part.earned, 2),
                "missing": [*part.missing],
            }
            for part in marked.parts
        ],
        "answers": [_answer(mark, language) for mark in marked.marks],
        "first_wrong": marked.wrong[0].id if marked.wrong else None,
        **{verdict: marked.count(verdict) for verdict in VERDICTS},
        "unanswered": marked.unanswered,
        "score": marked.score,
        "out_of": marked.out_of,
        "notes": _notes(marked, language),
        "notices": [plain(notice, language) for notice in marked.notices],
    }


def row_record(result: Result, language: Language) -> dict[str, Any]:
    return {
        "student": result.sheet.name,
        "scenario": place_of(result.sheet.scenario) if result.sheet.variant or result.sheet.faults else None,
        **student_record(result.marked, language),
        "problems": [fault.describe(language) for fault in result.marked.faults],
    }


def class_record(results: Sequence[Result], language: Language) -> dict[str, Any]:
    return {
        "students": [row_record(result, language) for result in results],
        "slips": [{"mistake": mistake.name, "students": count} for mistake, count in commonest(results)],
    }


def _answer(mark: Mark, language: Language) -> dict[str, Any]:
    names = [mistake.name for mistake in mark.mistakes]
    return {
        "id": mark.id,
        "given": mark.given,
        "expected": mark.expected,
        "verdict": mark.verdict,
        "mistake": ", ".join(names) or None,
        "mistakes": names,
        "advice": [plain(words, language) for words in advice(mark)],
    }


def scores(results: Sequence[Result]) -> list[tuple[Phrase, list[float | None]]]:
    """The columns of a paper's marks: each problem's points, and their total unless that is the grade."""
    paper = max((result.marked for result in results), key=lambda marked: len(marked.by_problem), default=Marked([]))
    columns: list[tuple[Phrase, list[float | None]]] = [
        (say("Q{n}", "第 {n} 题", n=n), [result.marked.by_problem.get(n) for result in results])
        for n in paper.by_problem
    ]
    if columns and paper.points != 100:
        totals = [round(result.marked.earned, 1) if result.marked.parts else None for result in results]
        columns.append((say("Total", "总分"), totals))
    return columns


def grades_table(results: Sequence[Result], language: Language) -> Sheet:
    """What goes into a gradebook: each student's number, name and grade."""
    people = [number_and_name(result.sheet.name, result.sheet.number) for result in results]
    columns: list[tuple[Phrase, Sequence[Any]]] = [
        (say("Student number", "学号"), [number for number, _ in people]),
        (say("Name", "姓名"), [name for _, name in people]),
        (say("Version", "卷别"), [v.parent.name if (v := r.sheet.variant) and is_version(v) else "" for r in results]),
    ]
    columns = columns if any(columns[2][1]) else columns[:2]
    columns += [*scores(results), (HEADINGS["grade"], [result.marked.grade for result in results])]
    faults = ([plain(fault.cause, language) for fault in result.marked.faults] for result in results)
    notes = [" ".join([*own, *_notes(result.marked, language)]) for own, result in zip(faults, results, strict=True)]
    empty = plain(say("No answers.", "没有作答。"), language)
    notes = [note or ("" if result.marked.marks else empty) for note, result in zip(notes, results, strict=True)]
    columns.append((HEADINGS["notes"], notes))
    rows = zip(*(["" if cell is None else cell for cell in cells] for _, cells in columns), strict=True)
    return Sheet([plain(heading, language) for heading, _ in columns], list(rows))


def marks_table(results: Sequence[Result], language: Language) -> Sheet:
    """A row for each student: the grade and the totals, the points for each part, and the verdict on each answer."""
    ids = list(dict.fromkeys(mark.id for result in results for mark in result.marked.marks))
    parts = {part.name: part.words for result in results for part in result.marked.parts}

    def rows() -> Iterator[list[str | int | float]]:
        for sheet, marked in ((result.sheet, result.marked) for result in results):
            verdicts = {mark.id: plain(WORDS[mark.verdict], language) for mark in marked.marks}
            earned = {part.name: round(part.earned, 1) for part in marked.parts}
            yield [
                sheet.name,
                place_of(sheet.scenario) if sheet.variant or sheet.faults else "",
                "" if marked.grade is None else marked.grade,
                marked.score,
                marked.out_of,
                *map(marked.count, VERDICTS),
                marked.unanswered,
                marked.wrong[0].id if marked.wrong else "",
                ", ".join(plain(mistake.label, language) for mistake in marked.mistakes),
                " ".join(plain(note, language) for note in marked.notes),
                " ".join(plain(fault.cause, language) for fault in (*marked.faults, *marked.passed_over)),
                *(earned.get(name, "") for name in parts),
                *(verdicts.get(typed, "") for typed in ids),
            ]

    return Sheet([*(plain(words, language) for words in (*HEADINGS.values(), *parts.values())), *ids], rows())
