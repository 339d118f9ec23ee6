"""nnstep check"""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nnstep.cli.common import (
    PATH,
    STANDARD_OUTPUT,
    ascii_option,
    emit,
    export_option,
    language_of,
    language_option,
    set_option,
    table_keys,
    table_options,
    tell,
    wrote,
)
from nnstep.cli.help import command, option
from nnstep.core.files import guard_inputs, kept_apart, safe_name, write_keeping, write_whole
from nnstep.core.problem import Fault, Problem, quoted, refuse, suggestion
from nnstep.core.text import Language, Phrase, join, say

if TYPE_CHECKING:
    from nnstep.page.blocks import Handout
    from nnstep.page.work import Work
    from nnstep.tutor.classes import Result

_EXPORTS = {".csv": "csv", ".json": "json", ".md": "markdown"}


@command(
    say("Mark answers, and say where the first wrong one came from.", "批改答案，并指出第一个错误从何而来。"),
    say(
        "ANSWERS is a YAML file of `id: value` lines, several such files or a folder of them, or a CSV or xlsx "
        "sheet with a row for each student. perceptron-lecture, backprop-lecture and milk-lecture are bundled.",
        "答案可以是每行形如 `名称: 值` 的 YAML 文件、多个这样的文件或它们所在的文件夹，也可以是每名学生一行的 "
        "CSV 或 xlsx 表格。内置的答案有 perceptron-lecture、backprop-lecture 和 milk-lecture。",
    ),
    examples=[
        "nnstep check backprop --blank mine.yaml",
        "nnstep check backprop mine.yaml",
        "nnstep check perceptron perceptron-lecture",
        "nnstep check homework.yaml class.xlsx --export marks.csv --feedback feedback",
    ],
)
@click.argument("scenario")
@click.argument("answers", nargs=-1)
@option("--blank", type=PATH, metavar="FILE", help=say("Write an answer sheet to fill in.", "生成一份空白答题纸。"))
@option(
    "--places",
    type=click.IntRange(0, 12),
    metavar="N",
    help=say(
        "Judge answers at no fewer decimals than this. Default: the scenario's `round`, else 3.",
        "批改时至少核对到这么多位小数。默认取例题的 `round`，没有则为 3。",
    ),
)
@option(
    "--format",
    "output",
    type=click.Choice(["terminal", *_EXPORTS.values()], case_sensitive=False),
    default="terminal",
    help=STANDARD_OUTPUT,
)
@export_option(
    say("Write the marks table (.csv) or the report (.md, .json).", "导出成绩表（.csv）或批改报告（.md、.json）。")
)
@option(
    "--feedback",
    type=PATH,
    metavar="FOLDER",
    help=say("Write each student's feedback there, as Markdown.", "把每名学生的评语写入该文件夹，格式为 Markdown。"),
)
@table_options
@set_option
@language_option
@ascii_option
def check(scenario: str, answers: Sequence[str], blank: Path | None, **options: Any) -> int:
    from nnstep.catalog import open_work

    if bool(answers) == bool(blank):
        cause = say("Give either answers or --blank.", "答案文件和 --blank 必须给出一个，且只能给出一个。")
        remedy = say(
            "--blank FILE writes a sheet; fill it in, then name it.", "--blank 会生成答题纸，填好后再把它作为答案文件。"
        )
        raise Problem(Fault(cause, remedy))
    for path in options["exports"]:
        if path.suffix.lower() not in _EXPORTS:
            cause = say(
                "Marks cannot be written as {suffix}.", "成绩不能写成 {suffix} 格式。", suffix=quoted(path.suffix)
            )
            raise Problem(Fault(cause, suggestion(path.suffix, _EXPORTS), file=str(path)))
    work = open_work(scenario, options["settings"])
    language = language_of(options["lang"], work.language)
    try:
        return _blank(work, blank, language) if blank else _mark(work, answers, language, options)
    except Problem as problem:
        raise Problem(*problem.faults, language=work.language) from None


def _blank(work: Work, path: Path, language: Language) -> int:
    from nnstep.tutor.blank import blank_sheet

    sheet = blank_sheet(work, language)
    if (
        path.is_file()
        and path.stat().st_size
        and not (path.stat().st_size == len(sheet) and path.read_bytes() == sheet)
    ):
        cause = say("This file exists already, and may hold answers.", "这个文件已经存在，其中可能写有答案。")
        raise Problem(
            Fault(cause, say("Name another, or delete it first.", "请换一个文件名，或先删除它。"), file=str(path))
        )
    write_whole(path, sheet)
    wrote(path, language)
    return 0


def _mark(work: Work, names: Sequence[str], language: Language, options: dict[str, Any]) -> int:
    from nnstep.tutor.classes import Examiner, notices, problems
    from nnstep.tutor.marker import marker_of
    from nnstep.tutor.students import answer_files, is_sheet, read_students
    from nnstep.writers.terminal import progress, show

    paths = answer_files(names)
    alone = len(paths) == 1 and not is_sheet(paths[0]) and not os.path.isdir(names[0])  # noqa: PTH112
    examiner = Examiner(marker_of(work, options["places"]), options["settings"], options["places"])
    with progress(examiner.marker.work, language):
        students = list(read_students(paths, examiner.marker.knows, table_keys(options)))
        in_full = alone or options["feedback"]
        results = list(map(examiner.mark, students)) if in_full else examiner.mark_in_brief(students)
    for note in {id(note): note for student in students for note in student.notes}.values():
        tell(note, language)
    if examiner.marker.work.interrupted:
        raise KeyboardInterrupt
    if alone:
        refuse(results[0].marked.faults)
        if not results[0].marked.marks:
            cause = say("Every answer in this file is empty.", "这个文件中的答案都是空的。")
            raise Problem(Fault(cause, say("Write a value after a colon.", "请在冒号后写上答案。"), file=str(paths[0])))
    report = _Report(work.title, results, language, alone=alone)
    files = {path: report.content(_EXPORTS[path.suffix.lower()]) for path in options["exports"]}
    files |= report.feedback(options["feedback"]) if options["feedback"] else {}
    for path in files:
        guard_inputs(path, [*examiner.inputs, *paths])
    for path, content in files.items():
        if path in options["exports"]:
            write_whole(path, content)
        elif kept := write_keeping(path, content, keep_edits=True):
            tell(kept, language)
    for path in (*options["exports"], *filter(None, [options["feedback"]])):
        wrote(path, language)
    if options["output"] == "terminal":
        show(report.handout(), ascii=options["ascii"])
    else:
        for notice in notices(results):
            tell(notice, language)
        emit(report.content(options["output"]))
    if faults := problems(results):
        sys.stdout.flush()
        raise Problem(*faults)
    return int(any(mark.verdict != "right" for result in results for mark in result.marked.marks))


class _Report:
    def __init__(self, title: Phrase, results: Sequence[Result], language: Language, *, alone: bool) -> None:
        self.title, self.results, self.language, self.alone = title, results, language, alone

    def handout(self) -> Handout:
        from nnstep.tutor.report import class_report, feedback

        if self.alone:
            return feedback(self.results[0].title, self.results[0].marked, self.language)
        return class_report(self.title, self.results, self.language)

    def content(self, name: str) -> bytes:
        from nnstep.tutor.classes import marks_sheet, notices
        from nnstep.tutor.records import class_record, student_record
        from nnstep.writers.markdown import markdown
        from nnstep.writers.spreadsheet import csv_bytes, with_notices
        from nnstep.writers.trace import as_json

        if name == "csv":
            return csv_bytes(
                with_notices(marks_sheet(self.results, self.language), notices(self.results), self.language)
            )
        if name == "markdown":
            return markdown(self.handout()).encode()
        if self.alone:
            return as_json(student_record(self.results[0].marked, self.language))
        return as_json(class_record(self.results, self.language))

    def feedback(self, folder: Path) -> dict[Path, bytes]:
        """A file for each student, named so that every system can hold it and no two are the same."""
        from nnstep.tutor.report import feedback
        from nnstep.writers.markdown import markdown

        files, names = {}, kept_apart(safe_name(result.student.name) for result in self.results)
        for name, result in zip(names, self.results, strict=True):
            title = join((result.student.name, result.title or self.title), " · ")
            files[folder / f"{name}.md"] = markdown(feedback(title, result.marked, self.language)).encode()
        return files
