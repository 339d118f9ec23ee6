"""A paper, marked: each problem as an exercise of its own, and then the marks added up."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from nnstep.catalog import is_paper, open_document, open_work
from nnstep.core.problem import Fault, Problem
from nnstep.core.text import Phrase, first_few, join, say
from nnstep.tutor.classes import Examiner, Result, latest
from nnstep.tutor.columns import Coverage
from nnstep.tutor.exams.paper import Paper, PaperProblem, about_problem
from nnstep.tutor.exams.splitting import Parted, parted
from nnstep.tutor.grader import Grader
from nnstep.tutor.marks import Mark, Marked
from nnstep.tutor.ownership import with_variants
from nnstep.tutor.sheets import Sheet


class PaperExaminer:
    def __init__(self, paper: Paper, changes: Mapping[str, Any]) -> None:
        """`changes` apply to each variant."""
        self._paper, self._changes, self._variant = paper, changes, lru_cache(256)(self._open)

    def mark(self, sheets: Sequence[Sheet], *, in_full: bool = False, alone: bool = False) -> list[Result]:
        sheets = with_variants(sheets, self._paper.document.path, alone=alone)
        parts = [parted(sheet, len(self._paper.problems)) for sheet in sheets]
        by_problem = []
        for place, problem in enumerate(self._paper.problems):
            examiner = _ProblemExaminer(problem, self._paper.document.path, self._variant)
            results = examiner.mark_each([each.sheets[place] for each in parts], in_full=in_full)
            by_problem.append(examiner.with_copies_found(results))
        return latest([self._whole(*each) for each in zip(sheets, parts, zip(*by_problem, strict=True), strict=True)])

    def _open(self, path: Path) -> Paper:
        if is_paper(document := open_document(path)):
            paper = Paper(document.with_keys(self._changes))
            if len(paper.problems) == len(self._paper.problems):
                return paper
        cause = say("This is no version of the paper that the command names.", "这不是命令中那份试卷的某一版本。")
        raise Problem(Fault(cause, say("Name this file in the command.", "请在命令中指定这个文件。"), file=str(path)))

    def _whole(self, sheet: Sheet, parts: Parted, results: Sequence[Result]) -> Result:
        if unmarked := next((result for result in results if not result.marked.parts), None):
            return Result(sheet, unmarked.marked)
        paper = self._variant(sheet.variant.resolve()) if sheet.variant else self._paper
        pairs = list(zip(paper.problems, results, strict=True))
        each = [_within(problem, result.marked) for problem, result in pairs]

        def joined(field: str) -> list[Any]:
            return [member for marked in each for member in getattr(marked, field)]

        marked = Marked(
            **{field: joined(field) for field in ("marks", "faults", "notices", "parts")},  # type: ignore[arg-type]
            unanswered=sum(len(part.missing) for part in joined("parts")),
            notes=[*sheet.remarks, *joined("notes"), *_too_coarse(joined("marks"))],
            passed_over=sorted([*parts.strays, *joined("passed_over")], key=lambda fault: fault.line),
        )
        questions = [parts.headings.get((p.number, words), words) for p, result in pairs for words in result.questions]
        covered = Coverage(
            [problem.prefix + typed for problem, result in pairs for typed in result.coverage.ids],
            [join((problem.prefix, label), "") for problem, result in pairs for label in result.coverage.lacking],
        )
        return Result(sheet, marked, paper.title, inputs=paper.inputs, questions=questions, coverage=covered)


def _too_coarse(marks: Sequence[Mark]) -> list[Phrase]:
    ids = [mark.id for mark in marks if mark.verdict == "coarse"]
    return (
        [say("Too few decimals to earn points: {ids}.", "小数位数不足，未得分：{ids}。", ids=first_few(ids, 6))]
        if ids
        else []
    )


class _ProblemExaminer(Examiner):
    def __init__(self, problem: PaperProblem, path: Path | None, variant: Callable[[Path], Paper]) -> None:
        super().__init__(problem.work, {})
        self.path, self.grader = path, _grader(problem)
        self._paper_at, self._index = variant, problem.number - 1

    def open_variant(self, path: Path) -> Grader:
        return _grader(self._paper_at(path).problems[self._index])


def _grader(problem: PaperProblem) -> Grader:
    """The question stated the decimals and every convention, and so fixed them."""
    work, assignment = problem.work, problem.assignment
    if not assignment.keys.gives("places"):
        work = open_work(work.document.with_keys({"places": str(assignment.places)}))
    return Grader(work, handed_out=True)


def _within(problem: PaperProblem, marked: Marked) -> Marked:
    """A problem's marks as the paper has them: with its number on each, and in the paper's points."""
    prefix, share = problem.prefix, float(problem.points) / 100

    about = partial(about_problem, problem.number)

    def mark(own: Mark) -> Mark:
        answered = [each._replace(id=prefix + each.id) for each in own.answered]
        return replace(own, id=prefix + own.id, order=(problem.number, *own.order), answered=answered)

    def fault(own: Fault) -> Fault:
        return replace(own, key=(f"{prefix}{own.key[0]}", *own.key[1:])) if own.key else own

    parts = [
        part._replace(
            name=prefix + part.name,
            words=about(part.words),
            points=part.points * share,
            earned=part.earned * share,
            missing={prefix + name: label for name, label in part.missing.items()},
            problem=problem.number,
        )
        for part in marked.parts
    ]
    return Marked(
        list(map(mark, marked.marks)),
        list(map(fault, marked.faults)),
        notices=list(map(about, marked.notices)),
        parts=parts,
        notes=list(map(about, marked.notes)),
        passed_over=list(map(fault, marked.passed_over)),
    )
