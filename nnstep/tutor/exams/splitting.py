"""One sheet for a whole paper, parted into a sheet for each problem."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from nnstep.core.problem import Fault, Problem
from nnstep.reading.document import parse_document
from nnstep.reading.tables.people import NUMBERING
from nnstep.tutor.exams.paper import no_problem
from nnstep.tutor.headings import NUMBER, as_number
from nnstep.tutor.notes import is_a_label
from nnstep.tutor.sheets import Sheet, SheetLine

_PREFIX = re.compile(r"""(?P<lead>\s*(?:[-*•]\s+)?["']?)(?P<n>\d{1,3})[:：](?P<gap>\s*)(?=[^\s\d.+−-])""")
_HEADING = re.compile(
    rf"[\s#*=]*(?:(?:problem|question|exercise|task|题目?) ?({NUMBER})|第 ?({NUMBER}) ?大?题"
    r"|([一二三四五六七八九十]+)[、.．]|Q ?(\d{1,3})(?=[.):：*\s]*$)|(\d{1,3})[.)、．](?=[*\s]*$))[\s:：.、*)]*",
    re.IGNORECASE,
)


class Parted(NamedTuple):
    sheets: list[Sheet]
    strays: list[Fault]
    """The answers that belong to no problem."""
    headings: dict[tuple[int, str], str]
    """A table's headings as they stand, by their problem and the rest of their words."""


def parted(sheet: Sheet, problems: int) -> Parted:
    cells, text = _as_cells(sheet)
    texts: list[list[str]] = [[] for _ in range(problems)]
    lines: list[list[SheetLine]] = [[] for _ in range(problems)]
    strays, headings = [], {}

    def stray(words: str, line: int) -> None:
        strays.append(sheet.locate(replace(no_problem(words, problems), line=line)))

    for cell in cells:
        found = _PREFIX.match(cell.words) or _PREFIX.match(NUMBERING.sub("", cell.words))
        number, words = (int(found["n"]), found.string[found.end() :]) if found else (int(problems == 1), cell.words)
        if 1 <= number <= problems:
            lines[number - 1].append(replace(cell, words=words))
            headings[number, words] = cell.words
        elif cell.answer and not is_a_label(cell.words) and (found or "@" in cell.words or not sheet.row):
            stray(cell.words, cell.line)
    for place, (number, line) in enumerate(_by_problem(text, problems), 1):
        for own, kept in enumerate(texts, 1):
            kept.append(line if own == number else "")  # So each line keeps its number.
        words, *answer = re.split(r"[:：=＝]", line.partition("#")[0], maxsplit=1)
        if not 1 <= number <= problems and "".join(answer).strip() and not is_a_label(words.strip()):
            stray(words.strip(), place)
    sheets = [replace(sheet, text="\n".join(own), lines=of, remarks=()) for own, of in zip(texts, lines, strict=True)]
    return Parted(sheets, strays, headings)


def _as_cells(sheet: Sheet) -> tuple[list[SheetLine], str]:
    """The answers that are apart already, as they are in a table or in JSON; and the text of any others."""
    if sheet.text.lstrip().startswith("{"):
        with suppress(Problem):
            if isinstance(data := parse_document(sheet.text.encode(errors="replace"), "").data, dict):
                return [SheetLine(1, words, answer) for words, answer in data.items()], ""
    return list(sheet.lines), sheet.text


def _by_problem(text: str, problems: int) -> list[tuple[int, str]]:
    """Each line with its problem: the one that its id names, or else that of the line or the heading above."""
    number, is_headed, lines = int(problems == 1), False, []
    for line in text.split("\n"):
        rest = line
        if heading := _HEADING.match(line):
            number, is_headed = as_number(next(filter(None, heading.groups()))), True
            rest = rest if re.search(r"[=＝≈:：]", rest := line[heading.end() :]) and line.lstrip()[0] != "#" else ""
        # Under a heading, `2: net = 1` is more likely the second line of a list.
        elif (found := _PREFIX.match(line)) and not (found["gap"] and is_headed):
            number = int(found["n"])
            rest = found["lead"] + re.sub(rf"(?<=[\s,;，；]){number}:(?=[^\W\d])", "", line[found.end() :])
        lines.append((number, rest))
    return lines
