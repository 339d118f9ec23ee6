"""The sheet that a student fills in."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping

from nnstep.core.text import Language, Phrase, plain, say
from nnstep.lessons.apriori.work import AprioriWork
from nnstep.page.work import END, Work
from nnstep.terms.term import Quantity, Step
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


def blank_sheet(
    work: Work, language: Language, ids: Mapping[Step, list[str]] | None = None, scenario: str = ""
) -> bytes:
    """YAML with an empty answer for each id. `scenario` is the reference to a handed-out variant."""
    notes = [work.title, _HOW, *[_SETS, QUOTING] * isinstance(work, AprioriWork)]
    lines = [f"# {plain(note, language)}" for note in notes]
    if scenario:
        lines += [f"# {plain(_KEEP, language)}", f"scenario: {json.dumps(scenario, ensure_ascii=False)}"]
    for step, names in (ids or sheet_ids(work, asked(work))).items():
        heading: Phrase = say("Result", "结果") if step == "final" else say("Step {n}", "第 {n} 步", n=step)
        lines += ["", f"# {plain(heading, language)}", *(f"{_key(name)}: " for name in names)]
    return "\n".join([*lines, ""]).encode()


def sheet_ids(work: Work, values: Iterable[Quantity]) -> dict[Step, list[str]]:
    steps: dict[Step, list[str]] = {}
    for value in values:
        steps.setdefault(value.step, []).append(value.name if isinstance(work, AprioriWork) else value.id)
    if isinstance(work, AprioriWork):
        return {step: list(_with_sets(work, step, steps.get(step, []))) for step in range(1, work.run.last + 1)}
    return steps


def _with_sets(work: AprioriWork, step: int, names: list[str]) -> Iterator[str]:
    is_level = step <= len(work.run.levels)
    yield from [f"C{step}"] * (is_level and step > 1)
    yield from names
    yield f"L{step}" if is_level else "rules"


def _key(name: str) -> str:
    """The name as YAML will read it back."""
    if not name.isprintable():
        return '"' + "".join(c if c.isprintable() and c not in '"\\' else f"\\U{ord(c):08x}" for c in name) + '"'
    return name if re.fullmatch(r"\w[^:#]*", name) else json.dumps(name, ensure_ascii=False)
