"""A class, marked: each student against their own variant, and one bad row never in the way of the rest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from nnstep.catalog import bundled, open_work
from nnstep.core.parallel import each
from nnstep.core.problem import Fault, Problem
from nnstep.core.text import Language, Phrase, plain, say
from nnstep.page.work import Sheet
from nnstep.tutor.marker import Marker, marker_of
from nnstep.tutor.marks import VERDICTS, WORDS, Marked, Mistake
from nnstep.tutor.references import place_of, referred_to
from nnstep.tutor.students import Student


@dataclass(frozen=True)
class Result:
    student: Student
    marked: Marked
    title: Phrase = ""
    """That of the scenario which it was marked against."""


class Examiner:
    def __init__(self, marker: Marker, settings: Sequence[str] = (), places: int | None = None) -> None:
        self.marker, self._settings, self._places = marker, settings, places
        self.inputs = list(marker.work.inputs)
        """The files that the scenarios were read from."""
        self._variant = lru_cache(64)(self._open)

    def mark(self, student: Student) -> Result:
        if student.faults:
            return Result(student, Marked([], student.faults))
        try:
            marker = self._variant(student.path.parent, student.scenario) if student.scenario else self.marker
            marked = marker.mark_readable(student.answers)
        except Problem as problem:
            if not student.scenario:
                raise
            cause = say("The scenario cannot be used.", "无法使用这个场景。")
            own = student.locate(Fault(cause, say("Check the name in the sheet.", "请检查表中所写的场景。")))
            return Result(student, Marked([], [own, *problem.faults]))
        return Result(student, replace(marked, faults=list(map(student.locate, marked.faults))), marker.work.title)

    def mark_in_brief(self, students: Sequence[Student]) -> list[Result]:
        """A class's marks without their working, which is all that can come back from another process."""

        def brief(index: int) -> tuple[Marked, Phrase, list[Path]]:
            known, result = len(self.inputs), self.mark(students[index])
            marks = [mark.in_brief() for mark in result.marked.marks]
            return replace(result.marked, marks=marks), result.title, self.inputs[known:]

        done = list(each(brief, len(students))) if students else []
        self.inputs += [path for _, _, paths in done for path in paths]
        return [Result(student, marked, title) for student, (marked, title, _) in zip(students, done, strict=True)]

    def _open(self, folder: Path, name: str) -> Marker:
        path = folder / name.replace("\\", "/")
        if place_of(name) != name:
            path = referred_to(name, folder, list(self.marker.work.inputs)[:1])
        if path.is_dir():
            path /= "scenario.yaml"
        work = open_work(path if path.exists() or name not in bundled() else bundled()[name], self._settings)
        self.inputs += work.inputs
        return marker_of(work, self._places)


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
    faults = [fault for result in results for fault in result.marked.faults]
    first: dict[object, Fault] = {}
    for fault in faults:
        first.setdefault((fault.file, fault.key or fault.line, plain(fault.cause)), fault)
    return list(first.values())


HEADINGS = {
    "student": say("Student", "学生"),
    "scenario": say("Scenario", "场景"),
    "score": say("Mark", "得分"),
    "out_of": say("Out of", "满分"),
    "right": say("Right", "正确"),
    "carried": say("Carried", "沿用"),
    "wrong": say("Wrong", "错误"),
    "unanswered": say("Unanswered", "未答"),
    "first_wrong": say("First wrong", "首个错误"),
    "slips": say("Slips", "错因"),
    "problems": say("Not read", "无法读取"),
}


def marks_sheet(results: Sequence[Result], language: Language) -> Sheet:
    """A row for each student: the totals, and then the verdict on each answer."""
    ids = list(dict.fromkeys(typed for result in results for typed in result.student.answers))

    def rows() -> Iterator[list[str | int]]:
        for student, marked in ((result.student, result.marked) for result in results):
            verdicts = {mark.id: plain(WORDS[mark.verdict], language) for mark in marked.marks}
            yield [
                student.name,
                place_of(student.scenario),
                marked.score,
                marked.out_of,
                *map(marked.count, VERDICTS),
                marked.unanswered,
                marked.wrong[0].id if marked.wrong else "",
                ", ".join(mistake.name for mistake in marked.mistakes),
                " ".join(plain(fault.cause, language) for fault in marked.faults),
                *(verdicts.get(typed, "") for typed in ids),
            ]

    return Sheet([*(plain(heading, language) for heading in HEADINGS.values()), *ids], rows())
