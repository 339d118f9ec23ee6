"""The sheet that a student fills in."""

from __future__ import annotations

import json
import re
from itertools import groupby

from nnstep.core.text import Language, Phrase, plain, say
from nnstep.page.work import END, Work
from nnstep.terms.spell import shown
from nnstep.terms.term import Quantity
from nnstep.tutor.lookup import is_prediction

MOST_STEPS, MOST_VALUES = 60, 2000
"""A sheet covers no more steps than this, and starts no step once it has so many values."""

_HOW = say(
    "Write each answer after its colon and a space. Any may be left empty. Then run `nnstep check`.",
    "请把答案写在英文冒号和一个空格之后，不作答的可以留空，然后运行 `nnstep check`。",
)
_SETS = say(
    'Write itemsets as [[A, B], [A, C]], no itemsets as [], and rules as [A => B, "A, B => C"].',
    '项集写成 [[A, B], [A, C]]，没有项集写 []，规则写成 [A => B, "A, B => C"]。',
)
QUOTING = say(
    'Put quotes round an item that holds a comma or a bracket: [["age=[20,30)", B], [B, C]].',
    '含有逗号或括号的项请加上英文引号，如 [["age=[20,30)", B], [B, C]]。',
)
_MORE = say(
    "You may add lines for any count or measure, such as count(A,B) or confidence(A => B).",
    "还可以另起一行，写出任何计数或度量，如 count(A,B)、confidence(A => B)。",
)
_KEEP = say("Leave the next line as it is: it says which exercise this is.", "下一行标明本题对应的场景，请勿改动。")


def asked(work: Work) -> list[Quantity]:
    """The numbers that a sheet asks for: those of the steps, then the final weights and any predictions."""
    values: list[Quantity] = []
    step = 1
    while step <= MOST_STEPS and len(values) < MOST_VALUES and work.reach(step) == step:
        values += work.values(step)
        step += 1
    if work.reach(step) == step:
        return values
    again = work.reach(END) > 1  # After a single step the final weights are that step's.
    return values + [value for value in work.values("final") if is_prediction(value) or (again and _is_learned(value))]


def _is_learned(value: Quantity) -> bool:
    return isinstance(value.definition, Quantity) and not value.definition.given


def blank_sheet(work: Work, language: Language, scenario: str = "") -> bytes:
    """YAML with an empty answer for each value of the worksheet. `scenario` refers to a handed-out variant."""
    sheet = work.worksheet()
    notes = [sheet.title, *sheet.notices, _HOW, sheet.open_list]
    if work.algorithm == "apriori":
        notes += [_SETS, QUOTING, _MORE]
    lines = [f"# {plain(note, language)}" for note in notes if note]
    if scenario:
        lines += [f"# {plain(_KEEP, language)}", f"scenario: {json.dumps(scenario, ensure_ascii=False)}"]
    for step, values in groupby(asked(sheet), lambda value: value.step):
        heading: Phrase = say("Result", "结果") if step == "final" else say("Step {n}", "第 {n} 步", n=step)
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
