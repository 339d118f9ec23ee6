"""Whose answers are to be marked: one YAML file each, or one row each of a sheet."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from glob import glob
from itertools import zip_longest
from pathlib import Path
from typing import Any

from nnstep.catalog import BUNDLED
from nnstep.core.files import read_bytes
from nnstep.core.numbers import keyboard
from nnstep.core.problem import Fault, Problem, nearest, suggestion
from nnstep.core.text import SPACE, Phrase, join, say
from nnstep.reading.document import Document, fold, parse_document
from nnstep.reading.syntax import lookalike, lookalike_fault
from nnstep.reading.tables.files import read_table
from nnstep.reading.tables.headers import headed
from nnstep.reading.tables.keys import WORKBOOKS, command_keys
from nnstep.reading.tables.people import name_columns, names
from nnstep.reading.tables.table import Table
from nnstep.tutor.references import by_folder

MEGABYTES, MOST_STUDENTS, MOST_ANSWERS = 2, 10_000, 10_000
SHEETS = (".csv", ".tsv", *WORKBOOKS)
SCENARIOS = ("scenario", "variant", "场景")
_OTHERS = "email class group section timestamp date comment notes 班级 邮箱 序号 提交时间 备注".split()  # noqa: SIM905
"""The columns that hold no answer."""

_HEADINGS = say(
    "Head the columns `student` and each id, and give each student a row. --sheet picks a workbook's sheet.",
    "表头请写 `student` 和各个值的名称，每名学生占一行；可用 --sheet 指定工作表。",
)
_FORMS = say(
    "Write one answer a line, as `net@1: 0.75`, `w@2: (0.9, -0.95)`, `L2: [[A, C], [B, C]]` "
    'or `L2: "{{A, C}}, {{B, C}}"`. '
    'Put quotes round a name that holds a comma or a bracket: [["age=[20,30)", B], [B, C]].',
    '每行写一个答案，如 `net@1: 0.75`、`w@2: (0.9, -0.95)`、`L2: [[A, C], [B, C]]` 或 `L2: "{{A, C}}, {{B, C}}"`。'
    '含有逗号或括号的名称请加上英文引号，如 [["age=[20,30)", B], [B, C]]。',
)


@dataclass(frozen=True)
class Student:
    name: str
    path: Path
    answers: dict[str, Any] = field(default_factory=dict)
    locate: Callable[[Fault], Fault] = lambda fault: fault
    """Gives a fault in an answer its file and line."""
    scenario: str = ""
    """Their own variant, as the sheet names it."""
    faults: Sequence[Fault] = ()
    """Why none of the answers can be marked."""
    notes: Sequence[Phrase] = ()
    """What was left out of their sheet."""


def answer_files(given: Sequence[str]) -> list[Path]:
    """Files, the YAML files under folders, patterns that no shell has expanded, and bundled answers."""
    bundled = {path.stem: path for path in sorted((BUNDLED / "answers").glob("*.yaml"))}
    paths: list[Path] = []
    for name in given:
        path, stem = Path(name), name.lower().removesuffix(".yaml")
        if path.is_dir():
            found = sorted(file for file in path.rglob("*") if _may_hold_answers(file.relative_to(path)))
            if not found:
                cause = say("This folder has no YAML files.", "这个文件夹中没有 YAML 文件。")
                raise Problem(Fault(cause, say("Name the answer files.", "请指明答案文件。"), file=name))
            paths += found
        elif path.exists():
            paths.append(path)
        elif stem in bundled:
            paths.append(bundled[stem])
        elif len(given) == 1 and "lecture" in stem and nearest(stem, bundled):
            raise Problem(Fault(say("There is no such file.", "没有这个文件。"), suggestion(stem, bundled), file=name))
        else:
            paths += map(Path, sorted(glob(name)) or [name])  # noqa: PTH207
    return list(dict.fromkeys(paths))


def _may_hold_answers(path: Path) -> bool:
    hidden = any(part.startswith(".") for part in path.parts)
    return path.suffix.lower() in (".yaml", ".yml") and path.name != "scenario.yaml" and not hidden


def is_sheet(path: Path) -> bool:
    return path.suffix.lower() in SHEETS


def read_students(paths: Sequence[Path], knows: Callable[[str], bool], options: Mapping[str, str]) -> list[Student]:
    """Everyone in these files. Among several, one that cannot be read is a student with faults."""
    students = list[Student]()
    for path, name in zip(paths, _names(paths), strict=True):
        try:
            students += _rows(read_table(command_keys(path, options)), knows) if is_sheet(path) else [_file(path, name)]
        except Problem as problem:
            if len(paths) == 1:
                raise
            students.append(Student(name, path, faults=problem.faults))
    return students


def _names(paths: Sequence[Path]) -> list[str]:
    """Each file's own name; its folder's, where that is what tells it apart; or else its whole path."""
    stems = Counter(path.stem for path in paths)
    own = [
        path.resolve().parent.name if path.stem == "answers" or stems[path.stem] > 1 else path.stem for path in paths
    ]
    counts = Counter(own)
    return [name if counts[name] == 1 else path.as_posix() for name, path in zip(own, paths, strict=True)]


def _file(path: Path, name: str) -> Student:
    content = read_bytes(path, MEGABYTES)
    try:
        document = parse_document(content, str(path))
    except Problem as problem:
        faults = (replace(f, remedy=join((f.remedy, _FORMS), SPACE)) for f in problem.faults)
        raise Problem(*faults) from None
    with document.blamed():
        answers = _mapping(document)
    own = [value for key, value in answers.items() if name_columns([key]) and isinstance(value, str)]
    scenario = next((str(value) for key, value in answers.items() if fold(key) in SCENARIOS and value), "")
    answers = {key: value for key, value in answers.items() if _may_be_answer(key)}
    name = " ".join(filter(None, own)) or name
    return Student(name, path, answers, document.locate, scenario or by_folder(path))


def _may_be_answer(heading: str) -> bool:
    return bool(heading) and not name_columns([heading]) and fold(heading) not in (*SCENARIOS, *_OTHERS)


def _mapping(document: Document) -> dict[str, Any]:
    if not isinstance(data := document.data, dict):
        if isinstance(data, str) and (found := lookalike(data)):
            raise Problem(lookalike_fault(found))
        raise Problem(Fault(say("This file holds no answers by name.", "这个文件中没有按名称写出的答案。"), _FORMS))
    if "algorithm" in data:
        remedy = say("Name the scenario first, and then the answers.", "请先写场景，再写答案文件。")
        raise Problem(Fault(say("This is a scenario.", "这是一个场景文件。"), remedy))
    if len(data) > MOST_ANSWERS:
        raise Problem(_too_many(MOST_ANSWERS, say("answers", "个答案")))
    return data


def _too_many(most: int, what: Phrase) -> Fault:
    cause = say("This is over the limit of {n} {what}.", "超过了 {n} {what}的上限。", n=f"{most:,}", what=what)
    return Fault(cause, say("Split it into several files.", "请分成几个文件。"))


def _rows(table: Table, knows: Callable[[str], bool]) -> Iterator[Student]:
    if table.separator == ",":
        table.rows = list(map(_rejoined, table.rows))
    table.keys.header = table.keys.header or True
    header = headed(table).headings
    _check_shape(table)
    variant = next((place for place, name in enumerate(header) if fold(name) in SCENARIOS), None)
    named = name_columns(header)
    if not named and variant != 0 and "@" not in header[0] and not knows(header[0]):
        named = [0]
    asked = {place: name for place, name in enumerate(header) if place not in named and _may_be_answer(name)}
    others = [
        name for name in asked.values() if not (re.search(r"[\d@(（]", name) or knows(name) or knows(f"{name}@1"))
    ]
    asked = {place: name for place, name in asked.items() if name not in others}
    if not asked:
        table.reject(None, say("No column is headed with an id.", "没有哪一列的表头是值的名称。"), _HEADINGS)
    if others:
        table.notes.append(say("Columns not marked: {names}.", "以下各列未作批改：{names}。", names=join(others)))
    for row, line, student in zip(table.rows, table.lines, names(table, named), strict=True):
        cells = [cell for cell, _ in zip_longest(row, header, fillvalue="")]
        if table.separator in (";", "\t"):
            cells = [re.sub(r"^([-−+]?\d+),(\d+%?)$", r"\1.\2", cell) for cell in cells]
        place = Fault("", "", file=table.name, line=line)
        cause = say("This row has more cells than there are headings.", "这一行的单元格比表头多。")
        remedy = say("Put an answer that holds commas in quotes.", "含有逗号的答案请加上引号。")
        yield Student(
            student or f"#{line}",
            Path(table.name),
            {name: cells[column] for column, name in asked.items()},
            lambda fault, place=place: replace(fault, file=place.file, line=place.line),  # type: ignore[misc]
            "" if variant is None else cells[variant],
            [replace(place, cause=cause, remedy=remedy)] if any(cells[len(header) :]) else [],
            table.notes,
        )


def _check_shape(table: Table) -> None:
    if len(header := table.headings) < 2:
        cause = say("This sheet has no students' answers.", "这张表中没有学生的答案。")
        table.reject(None, cause, _HEADINGS)
    for count, most, what in (
        (len(table.rows), MOST_STUDENTS, say("students", "名学生")),
        (len(header), MOST_ANSWERS, say("answers", "个答案")),
    ):
        if count > most:
            raise Problem(replace(_too_many(most, what), file=table.name))
    table.columns(name for name, count in Counter(header).items() if name and count > 1)  # This refuses them.


def _rejoined(cells: Sequence[str]) -> list[str]:
    """A row in which (0.9, -0.95) or count(A,B) was typed without quotes, with those cells whole again."""
    whole, pieces, depth = list[str](), list[str](), 0
    for cell in cells:
        marks = keyboard(cell)
        depth += sum(map(marks.count, "([{")) - sum(map(marks.count, ")]}"))
        pieces.append(cell)
        if depth <= 0:
            whole.append(",".join(pieces))
            pieces, depth = [], 0
    return whole + pieces
