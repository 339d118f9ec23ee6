"""The files of a set of homework: students' sheets in one folder, and all that tells an answer in another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from nnstep.core.parallel import each
from nnstep.core.text import Language, join, plain
from nnstep.homework.roster import Student
from nnstep.lessons.apriori.work import AprioriWork
from nnstep.lessons.catalog import open_work
from nnstep.page.blocks import Section
from nnstep.page.lesson import Lesson
from nnstep.page.work import Sheet, Work
from nnstep.scenario.document import fold
from nnstep.scenario.dump import dump
from nnstep.terms.spell import shown
from nnstep.terms.term import Step
from nnstep.tutor.blank import MOST_STEPS, asked, blank_sheet, sheet_ids
from nnstep.tutor.questions import right_lists
from nnstep.tutor.variants import reference
from nnstep.writers.formats import FORMATS, contents
from nnstep.writers.spreadsheet import csv_bytes

CLASS_SHEET, ALL_ANSWERS = "class.csv", "keys/answers.csv"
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


@dataclass(frozen=True)
class _Composed(Lesson):
    """A lesson whose sections are built once, for the worksheet and the key in every format."""

    sections: Sequence[Section] = ()

    def _sections(self) -> Iterator[Section]:
        return iter(self.sections)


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
    choices = work, order.language, steps
    key = _Composed(*choices, sections=list(Lesson(*choices).handout().sections))
    ids, answers = _questions(work, order.language)
    scenario = dump(data)
    sheet = blank_sheet(work, order.language, ids, reference(_scenario(student), scenario))
    files = {_scenario(student): scenario, _blank(student): sheet}
    for name, worksheet in order.documents(student):
        written = contents(replace(key, worksheet=worksheet), Path(name))
        files |= {path.as_posix(): content for path, content in written.items()}
    return Paper(student, files, [name for names in ids.values() for name in names], answers)


def _questions(work: Work, language: Language) -> tuple[dict[Step, list[str]], dict[str, str]]:
    """The ids on the student's sheet, by step; and every answer, by id."""
    values = asked(work)
    if not isinstance(work, AprioriWork):
        return sheet_ids(work, values), {value.id: shown(value, work.digits) for value in values}
    names = {value: plain(value.symbol, language) if work.keys.names else value.name for value in values}
    lists = {step: right_lists(work, step) for step in range(1, work.run.last + 1)}
    # To ask for the count of a pair, or the confidence of a rule, would tell which sets are frequent.
    ids: dict[Step, list[str]] = {step: list(answers) for step, answers in lists.items()}
    ids[1] = [*(name for value, name in names.items() if value.step == 1), *ids[1]]
    answers = {name: plain(answer, language) for step in lists.values() for name, answer in step.items()}
    return ids, answers | {name: shown(value, work.digits) for value, name in names.items()}


def tables(papers: Sequence[Paper]) -> dict[str, bytes]:
    """The class's sheet to fill in, and one like it with every answer."""
    asked_for = list(dict.fromkeys(name for paper in papers for name in paper.ids))
    ids = list(dict.fromkeys([*asked_for, *(name for paper in papers for name in paper.answers)]))
    blank = ([p.student.name, _scenario(p.student), *[""] * len(asked_for)] for p in papers)
    filled = (
        [p.student.name, _scenario(p.student).removeprefix("keys/"), *(p.answers.get(n, "") for n in ids)]
        for p in papers
    )
    return {
        CLASS_SHEET: csv_bytes(Sheet(["student", "scenario", *asked_for], blank)),
        ALL_ANSWERS: csv_bytes(Sheet(["student", "scenario", *ids], filled)),
    }
