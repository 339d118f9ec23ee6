"""The sheet that a student fills in."""

from __future__ import annotations

import json
import re
from itertools import groupby

from nnstep.core.text import Language, Phrase, plain, say
from nnstep.page.work import Work
from nnstep.page.working import RESULT
from nnstep.terms.spell import shown
from nnstep.tutor.questions import questions_of

_HOW = say(
    "Write each answer after its colon and a space. Any may be left empty. Then run `nnstep check`.",
    "请把答案写在英文冒号和一个空格之后，不作答的可以留空，然后运行 `nnstep check`。",
)
_KEEP = say("Leave the next line as it is: it says which exercise this is.", "下一行标明本题对应的场景，请勿改动。")


def blank_sheet(work: Work, language: Language, scenario: str = "") -> bytes:
    """YAML with an empty answer for each value of the worksheet. `scenario` refers to a handed-out variant."""
    questions = questions_of(sheet := work.worksheet())
    notes = [sheet.title, *sheet.notices, _HOW, sheet.open_list, *questions.how_to_write]
    lines = [f"# {plain(note, language)}" for note in notes if note]
    if scenario:
        lines += [f"# {plain(_KEEP, language)}", f"scenario: {json.dumps(scenario, ensure_ascii=False)}"]
    for step, values in groupby(questions.on_sheet(), lambda value: value.step):
        heading: Phrase = RESULT if step == "final" else say("Step {n}", "第 {n} 步", n=step)
        lines += ["", f"# {plain(heading, language)}"]
        for value in values:
            name = _key(sheet.answer_id(value, language))
            lines.append(f"# {name}: {shown(value, work.digits)}" if value.pinned else f"{name}: ")
    return "\n".join([*lines, ""]).encode()


def _key(name: str) -> str:
    """The name as YAML will read it back."""
    if not name.isprintable():
        return '"' + "".join(c if c.isprintable() and c not in '"\\' else f"\\U{ord(c):08x}" for c in name) + '"'
    return name if re.fullmatch(r"\w[^:#]*", name) else json.dumps(name, ensure_ascii=False)
