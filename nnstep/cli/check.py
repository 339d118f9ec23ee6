"""nnstep check"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nnstep.cli.common import (
    PATH,
    STANDARD_OUTPUT,
    ascii_option,
    ask_option,
    emit,
    export_option,
    language_of,
    language_option,
    opened,
    set_option,
    settings_of,
    table_keys,
    table_options,
    tell,
    wrote,
)
from nnstep.cli.help import command, option
from nnstep.core.files import guard_inputs, kept_apart, safe_name, write_keeping, write_whole
from nnstep.core.problem import Fault, Problem, quoted, suggestion
from nnstep.core.text import Language, plain, say

if TYPE_CHECKING:
    from nnstep.page.work import Work
    from nnstep.tutor.checking import Checked
    from nnstep.tutor.exams.paper import Paper

_EXPORTS = {".csv": "csv", ".json": "json", ".md": "markdown", ".xlsx": "xlsx"}


@command(
    say("Mark answers, and say where the first wrong one came from.", "批改答案，并指出第一个错误从何而来。"),
    say(
        "ANSWERS is any text file with lines such as `net3 = 0.17`, several such files or a folder of them, or a CSV "
        "or xlsx table with a row for each student. perceptron-lecture, backprop-lecture and milk-lecture are bundled.",
        "答案可以是含有 `net3 = 0.17` 这类行的任意文本文件、多个这样的文件或它们所在的文件夹，也可以是每名学生一行的 "
        "CSV 或 xlsx 表格。内置的答案有 perceptron-lecture、backprop-lecture 和 milk-lecture。",
    ),
    examples=[
        "nnstep check backprop --blank mine.yaml",
        "nnstep check backprop mine.yaml",
        "nnstep check perceptron perceptron-lecture",
        "nnstep check homework.yaml class.xlsx --export marks.csv --feedback feedback",
        "nnstep check midterm.yaml handed-in --export grades.xlsx",
    ],
)
@click.argument("scenario")
@click.argument("answers", nargs=-1)
@option("--blank", type=PATH, metavar="FILE", help=say("Write an answer sheet to fill in.", "生成一份空白答题纸。"))
@ask_option
@option(
    "--places",
    type=click.IntRange(0, 12),
    metavar="N",
    help=say(
        "The decimals that were asked for. Default: the scenario's `places`; with none, two are enough.",
        "要求保留的小数位数。默认取例题的 `places`；没有规定时，保留两位即可。",
    ),
)
@option(
    "--format",
    "output",
    type=click.Choice(["terminal", "csv", "json", "markdown"], case_sensitive=False),
    default="terminal",
    help=STANDARD_OUTPUT,
)
@export_option(
    say(
        "Write the marks (.xlsx, .csv) or the report (.md, .json).",
        "导出成绩表（.xlsx、.csv）或批改报告（.md、.json）。",
    )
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
    work = opened(scenario, settings_of(options))
    language = language_of(options["lang"], work.language)
    try:
        return _blank(work, blank, language) if blank else _mark(work, answers, language, options)
    except Problem as problem:
        raise Problem(*problem.faults, language=work.language) from None


def _blank(work: Work | Paper, path: Path, language: Language) -> int:
    from nnstep.tutor.assignment import Assignment
    from nnstep.tutor.blank import blank_sheet
    from nnstep.tutor.exams.pages import PaperPages
    from nnstep.tutor.exams.paper import Paper

    sheet = (
        PaperPages(work, language).answer_sheet()
        if isinstance(work, Paper)
        else blank_sheet(Assignment(work), language)
    )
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


def _mark(work: Work | Paper, names: Sequence[str], language: Language, options: dict[str, Any]) -> int:
    from nnstep.catalog import read_settings
    from nnstep.tutor.checking import check_files
    from nnstep.tutor.exams.paper import Paper
    from nnstep.tutor.records import notices, problems
    from nnstep.writers.terminal import progress, show

    exports, folder = options["exports"], options["feedback"]
    outputs, changes = [*exports, *filter(None, [folder])], read_settings(settings_of(options))
    watched = work.problems[0].work if isinstance(work, Paper) else work
    with progress(watched, language):
        checked = check_files(work, names, changes, table_keys(options), outputs, in_full=bool(folder))
    for note in checked.notes:
        tell(note, language)
    if watched.interrupted:
        raise KeyboardInterrupt
    files = {path: _content(checked, _EXPORTS[path.suffix.lower()], language) for path in exports}
    files |= _feedback(checked, folder, language) if folder else {}
    for path in files:
        guard_inputs(path, checked.inputs)
    for path, content in files.items():
        if path in exports:
            write_whole(path, content)
        elif kept := write_keeping(path, content, keep_edits=True):
            tell(kept, language)
    for path in outputs:
        wrote(path, language)
    if options["output"] == "terminal":
        show(checked.handout(language), ascii=options["ascii"])
    else:
        for notice in (*notices(checked.results), *checked.cautions):
            tell(notice, language)
        emit(_content(checked, options["output"], language), options["output"])
    if faults := problems(checked.results):
        sys.stdout.flush()
        raise Problem(*faults)
    return int(any(mark.verdict != "right" for result in checked.results for mark in result.marked.marks))


def _content(checked: Checked, name: str, language: Language) -> bytes:
    from nnstep.tutor.records import grades_table, marks_table, notices
    from nnstep.writers.markdown import markdown
    from nnstep.writers.spreadsheet import csv_bytes, with_notices, workbook_bytes
    from nnstep.writers.trace import as_json

    marks = with_notices(marks_table(checked.results, language), notices(checked.results), language)
    if name == "xlsx":
        grades = with_notices(grades_table(checked.results, language), checked.cautions, language)
        return workbook_bytes(
            {plain(say("Grades", "成绩"), language): grades, plain(say("Answers", "明细"), language): marks}
        )
    if name == "csv":
        return csv_bytes(marks)
    return markdown(checked.handout(language)).encode() if name == "markdown" else as_json(checked.record(language))


def _feedback(checked: Checked, folder: Path, language: Language) -> dict[Path, bytes]:
    """A file for each student, named so that every system can hold it and no two are the same."""
    from nnstep.writers.markdown import markdown

    names = kept_apart(safe_name(result.sheet.name) for result in checked.results)
    pages = (markdown(checked.feedback(result, language)).encode() for result in checked.results)
    return {folder / f"{name}.md": page for name, page in zip(names, pages, strict=True)}
