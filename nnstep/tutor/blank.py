"""The sheet that a student fills in."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from nnstep.core.text import Language, Phrase, plain, say
from nnstep.page.answers import Boxes
from nnstep.terms.spell import shown
from nnstep.tutor.assignment import Assignment
from nnstep.tutor.slots import Slot, step_words
from nnstep.tutor.tasks import Task

_HOW = say("Write each answer after its colon. Any may be left empty.", "请把答案写在冒号之后，不作答的可以留空。")
_KEEP = say("Leave the next line as it is: it says which exercise this is.", "下一行标明这是哪一份题目，请勿改动。")


def blank_sheet(assignment: Assignment, language: Language) -> bytes:
    return sheet_of(Task(assignment, language))


def sheet_of(task: Task, scenario: str = "") -> bytes:
    """YAML with an empty answer for each value that is asked for. `scenario` refers to a handed-out variant."""
    head = opening_lines([task.sheet.title, *task.sheet.notices], scenario, task.language, told(task))
    return "\n".join([*head, *answer_lines(task, task.slots), ""]).encode()


def told(task: Task) -> list[Phrase]:
    return [*task.instructions(), task.sheet.open_list, *task.assignment.questions.how_to_write]


def comments(notes: Iterable[Phrase], language: Language) -> list[str]:
    return [f"# {text}" for note in notes if (text := plain(note, language))]


def opening_lines(
    titles: Sequence[Phrase], scenario: str, language: Language, more: Sequence[Phrase] = ()
) -> list[str]:
    lines = comments([*titles, _HOW, *more, _KEEP if scenario else ""], language)
    return [*lines, f"scenario: {json.dumps(scenario, ensure_ascii=False)}"] if scenario else lines


def answer_lines(task: Task, slots: Sequence[Slot]) -> Iterator[str]:
    for step, of_step in groupby(slots, lambda slot: slot.value.step):
        yield from ("", *comments([step_words(step)], task.language))
        for slot in of_step:
            key = _key(slot.id)
            yield f"# {key}: {shown(slot.value, task.sheet.digits)}" if slot.value.pinned else f"{key}: "


def box_lines(groups: Sequence[Boxes], language: Language) -> Iterator[str]:
    for group in groups:
        yield from comments([group.heading], language)
        yield from (f"{_key(box.id)}: " for box in group.boxes)


def _key(name: str) -> str:
    """The name as YAML will read it back."""
    if not name.isprintable():
        return '"' + "".join(c if c.isprintable() and c not in '"\\' else f"\\U{ord(c):08x}" for c in name) + '"'
    return name if re.fullmatch(r"(\d+:)?\w[^:#]*", name) else json.dumps(name, ensure_ascii=False)
