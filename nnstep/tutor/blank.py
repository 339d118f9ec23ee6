"""The sheet that a student fills in."""

from __future__ import annotations

import json
import re
from itertools import groupby

from nnstep.core.maths import Word
from nnstep.core.text import Language, Phrase, plain, say
from nnstep.page.work import END, Work
from nnstep.page.working import RESULT
from nnstep.terms.spell import shown
from nnstep.terms.term import Quantity
from nnstep.tutor.assignment import Assignment
from nnstep.tutor.questions import questions_of

_HOW = say("Write each answer after its colon. Any may be left empty.", "请把答案写在冒号之后，不作答的可以留空。")
_KEEP = say("Leave the next line as it is: it says which exercise this is.", "下一行标明这是哪一份题目，请勿改动。")


def sheet_values(assignment: Assignment, worksheet: Work, language: Language) -> dict[str, Quantity]:
    """What an answer sheet has lines for, by id. They come from the worksheet, and so tell nothing of the answers."""
    values = (value for value in questions_of(worksheet).on_sheet() if assignment.has_room_for(value.role))
    lines = {worksheet.answer_id(value, language): value for value in values}
    for name, (first, *_) in assignment.by_name.items():
        if first.id not in {key for typed, value in lines.items() for key in (typed, value.id)}:
            lines[name] = Quantity(Word(name), 0, first.role, first.step)
    return dict(sorted(lines.items(), key=lambda line: END if line[1].step == "final" else line[1].step))


def blank_sheet(assignment: Assignment, language: Language, scenario: str = "", worksheet: Work | None = None) -> bytes:
    """YAML with an empty answer for each value that is asked for. `scenario` refers to a handed-out variant."""
    sheet = worksheet or assignment.work.worksheet()
    notes = [sheet.title, *sheet.notices, _HOW, *assignment.instructions(), sheet.open_list]
    lines = [f"# {plain(note, language)}" for note in (*notes, *assignment.questions.how_to_write) if note]
    if scenario:
        lines += [f"# {plain(_KEEP, language)}", f"scenario: {json.dumps(scenario, ensure_ascii=False)}"]
    for step, values in groupby(sheet_values(assignment, sheet, language).items(), lambda line: line[1].step):
        heading: Phrase = RESULT if step == "final" else say("Step {n}", "第 {n} 步", n=step)
        lines += ["", f"# {plain(heading, language)}"]
        for name, value in values:
            lines.append(f"# {_key(name)}: {shown(value, sheet.digits)}" if value.pinned else f"{_key(name)}: ")
    return "\n".join([*lines, ""]).encode()


def _key(name: str) -> str:
    """The name as YAML will read it back."""
    if not name.isprintable():
        return '"' + "".join(c if c.isprintable() and c not in '"\\' else f"\\U{ord(c):08x}" for c in name) + '"'
    return name if re.fullmatch(r"\w[^:#]*", name) else json.dumps(name, ensure_ascii=False)
