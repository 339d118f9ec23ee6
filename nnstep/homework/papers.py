"""The files of a set of homework: students' sheets in one folder, and all that tells an answer in another."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from nnstep.catalog import open_work
from nnstep.core.parallel import each
from nnstep.core.text import Language, join, plain
from nnstep.homework.roster import Student
from nnstep.page.lesson import Lesson
from nnstep.page.work import Sheet, Work
from nnstep.reading.document import fold
from nnstep.reading.dump import dump
from nnstep.terms.names import GREEK, canonical
from nnstep.tutor.assignment import Assignment
from nnstep.tutor.blank import sheet_of
from nnstep.tutor.questions import MOST_STEPS
from nnstep.tutor.references import checksum
from nnstep.tutor.sheets import CHECKSUM
from nnstep.tutor.tasks import Task
from nnstep.writers.formats import FORMATS, contents
from nnstep.writers.spreadsheet import csv_bytes

CLASS_SHEET, ALL_ANSWERS = "class.csv", "keys/answers.csv"
_ASCII = str.maketrans({letter: word for word, letter in GREEK.items()} | {"Δ": "Delta_", "′": "'", "⇒": "=>"})
_LANGUAGES: tuple[Language, ...] = ("en", "zh")


@dataclass(frozen=True)
class Order:
    """What is wanted for each student."""

    language: Language
    formats: Sequence[str]

    def documents(self, student: Student) -> Iterator[tuple[str, bool]]:
        """Each document's place, and whether it is a worksheet."""
        for suffix in (FORMATS[name].suffixes[0] for name in self.formats):
            yield f"students/{student.folder}/worksheet{suffix}", True
            yield f"keys/{student.folder}/key{suffix}", False

    def names(self, students: Sequence[Student]) -> list[str]:
        """The files that are known before any is made."""
        own = ([_scenario(s), _blank(s), *(name for name, _ in self.documents(s))] for s in students)
        return [CLASS_SHEET, ALL_ANSWERS, *(name for names in own for name in names)]


def _scenario(student: Student) -> str:
    return f"keys/{student.folder}/scenario.yaml"


def _blank(student: Student) -> str:
    return f"students/{student.folder}/answers.yaml"


class Paper(NamedTuple):
    student: Student
    files: dict[str, bytes]
    ids: list[str]
    """What the answer sheet asks for."""
    answers: dict[str, str]


def papers(
    original: Work, scenarios: Sequence[dict[str, Any]], students: Sequence[Student], order: Order
) -> list[Paper]:
    def job(index: int) -> Paper:
        return _paper(original, scenarios[index], students[index], order)

    made, count = list[Paper](), len(students)
    # The libraries behind some formats start threads of their own, which a fork would leave stranded.
    alone = any(FORMATS[name].libraries for name in order.formats)
    for paper in map(job, range(count)) if alone else each(job, count):
        made.append(paper)
        if original.watch:
            original.watch(count + len(made), 2 * count)
    return made


def _paper(original: Work, data: dict[str, Any], student: Student, order: Order) -> Paper:
    title = {language: plain(join([original.title, student.name], " · "), language) for language in _LANGUAGES}
    head = {"algorithm": original.algorithm, "title": title if title["en"] != title["zh"] else title["en"]}
    data = head | {"language": order.language} | {k: v for k, v in data.items() if fold(k) not in (*head, "language")}
    work = open_work(replace(original.document, data=data))
    steps = f"1-{MOST_STEPS}" if work.short_run < work.reach(MOST_STEPS + 1) <= MOST_STEPS else None
    assignment = Assignment(work)
    scenario = dump(data if assignment.keys.gives("places") else data | {"places": str(assignment.places)})
    key = Lesson(work, order.language, steps)
    task = Task(assignment, order.language)
    worksheet = task.worksheet()
    sheet = sheet_of(task, _scenario(student) + checksum(scenario))
    files = {_scenario(student): scenario, _blank(student): sheet}
    for name, is_worksheet in order.documents(student):
        written = contents(worksheet if is_worksheet else key, Path(name))
        files |= {path.as_posix(): content for path, content in written.items()}
    ids = [slot.id for slot in task.slots]
    return Paper(student, files, ids, assignment.answers(order.language))


def _in_ascii(name: str) -> str:
    """`Delta_w14` for Δw14, which a spreadsheet keeps in any encoding. A name with no such spelling stays."""
    spelled = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda raised: f"^{normalize('NFKC', raised[0])}_", name).translate(_ASCII)
    return spelled if canonical(spelled) == canonical(name) else name


def tables(papers: Sequence[Paper]) -> dict[str, bytes]:
    """The class's sheet to fill in, and one like it with every answer. A checksum ties each row to its variant."""
    asked_for = list(dict.fromkeys(name for paper in papers for name in paper.ids))
    ids = list(dict.fromkeys([*asked_for, *(name for paper in papers for name in paper.answers)]))
    sums = [checksum(paper.files[_scenario(paper.student)]) for paper in papers]
    blank = (
        [p.student.name, _scenario(p.student), *[""] * len(asked_for), n] for p, n in zip(papers, sums, strict=True)
    )
    filled = (
        [p.student.name, _scenario(p.student).removeprefix("keys/"), *(p.answers.get(name, "") for name in ids), n]
        for p, n in zip(papers, sums, strict=True)
    )
    return {
        CLASS_SHEET: csv_bytes(Sheet(["student", "scenario", *map(_in_ascii, asked_for), CHECKSUM], blank)),
        ALL_ANSWERS: csv_bytes(Sheet(["student", "scenario", *map(_in_ascii, ids), CHECKSUM], filled)),
    }
