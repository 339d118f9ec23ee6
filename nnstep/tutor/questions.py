"""What a quiz asks: each value that the lesson works out, and Apriori's lists."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from nnstep.core.maths import Symbol, chain
from nnstep.core.text import Phrase, join, say
from nnstep.engines.apriori.itemsets import Fate
from nnstep.lessons.apriori.opening import rule_thresholds, threshold
from nnstep.lessons.apriori.words import candidates_of, frequent_of
from nnstep.lessons.apriori.work import AprioriWork
from nnstep.page.blocks import Section, Table
from nnstep.page.work import Work
from nnstep.page.working import value_cell
from nnstep.terms.spell import Spelling
from nnstep.terms.term import Quantity
from nnstep.tutor.apriori.reading import named

LONGEST_LIST = 45
"""No one is asked to type more itemsets or rules than this."""

TOPICS: dict[str, Phrase] = {
    "net": say("Net inputs", "净输入"),
    "output": say("Outputs", "输出"),
    "loss": say("The loss", "误差"),
    "signal": say("Learning and error signals", "学习信号与误差信号"),
    "change": say("Weight changes", "权值调整量"),
    "weight": say("New weights", "新权值"),
    "candidates": say("The join and the prune", "连接与剪枝"),
    "count": say("Counts", "计数"),
    "support": say("Support", "支持度"),
    "frequent": say("Choosing the frequent itemsets", "筛选频繁项集"),
    "confidence": say("Confidence", "置信度"),
    "lift": say("Lift", "提升度"),
    "rules": say("Choosing the rules", "筛选规则"),
}
OTHER = say("Other values", "其他的值")


@dataclass(frozen=True)
class Question:
    id: str
    prompt: Phrase
    topic: Phrase
    hints: Sequence[Phrase]
    solution: Phrase


def questions(work: Work, section: Section) -> list[Question]:
    """In the order in which the lesson shows them."""
    rows = (row for block in section.blocks if isinstance(block, Table) for row in block.rows)
    values = {value.id: value for row in rows for value in row.values if value.definition is not None}
    numbers = [_number(value, work.digits) for value in values.values() if not value.pinned]
    if not (isinstance(work, AprioriWork) and section.step):
        return numbers
    lists = list(_lists(work, section.step))
    return [*(q for q in lists if q.id[0] == "C"), *numbers, *(q for q in lists if q.id[0] != "C")]


def _number(value: Quantity, digits: int) -> Question:
    line = Spelling(value, digits)
    hints: list[Phrase] = [chain(value.symbol, "=", part) for part in (line.formula, line.working)]
    solution = join((hints[1], value_cell(line)), " " if line.approximate else " = ")
    if value.role == "count":
        hints = [say("Count the baskets that hold all of its items.", "数一数同时包含其中所有项的事务。"), hints[0]]
        solution = join((hints[1], line.value), " = ")
    dated = value.step == "final" and isinstance(value.symbol, Symbol) and not value.symbol.argument
    prompt = say("{name} (new)", "{name}（新）", name=value.symbol) if dated or value.role == "weight" else value.symbol
    return Question(value.id, prompt, TOPICS.get(value.role, OTHER), hints, solution)


def right_lists(work: AprioriWork, step: int) -> dict[str, Phrase]:
    """A step's lists by id, as a student would write them."""
    return {name: _listed(work, name, members) for name, members in _members(work, step).items()}


def _listed(work: AprioriWork, name: str, members: Sequence[Any]) -> Phrase:
    if not members:
        return say("none", "无")
    return join((named(work.run.items, member) for member in members), "; " if name == "rules" else ", ")


def _members(work: AprioriWork, step: int) -> dict[str, Sequence[Any]]:
    run = work.run
    if step > len(run.levels):
        return {"rules": run.best(len(run.ranking))}
    level = run.levels[step - 1]
    candidates = level.itemsets(level.rows(Fate.FREQUENT, Fate.CARRIED, Fate.RARE)) if step > 1 else None
    return ({} if candidates is None else {f"C{step}": candidates}) | {f"L{step}": run.frequent(step)}


def _lists(work: AprioriWork, step: int) -> Iterator[Question]:
    run = work.run
    for name, members in _members(work, step).items():
        if len(members) > LONGEST_LIST:
            continue
        prompt: Phrase
        if name == "rules":
            prompt, topic = say("Rules kept", "强规则"), "rules"
            tests = join(rule_thresholds(run), say(" and ", " 且"))
            hint = say("Keep each rule with {tests}.", "保留满足{tests} 的规则。", tests=tests)
        elif name[0] == "L":
            prompt, topic = say("Frequent {l}", "频繁项集 {l}", l=frequent_of(step)), "frequent"
            least = join((threshold(run, depth) for depth in range(len(run.task.least))), "; ")
            hint = say("Keep each candidate whose count is {n}.", "保留计数达标的候选项集：{n}。", n=least)
        else:
            prompt, topic = say("Candidates {c}", "候选项集 {c}", c=candidates_of(step)), "candidates"
            hint = say(
                "Join sets of {l} that differ in their last item alone; drop any with a subset not in {l}.",
                "把 {l} 中只有最后一项不同的项集两两连接，再剪去有子集不在 {l} 中的。",
                l=frequent_of(step - 1),
            )
        number = say("There are {n}.", "共有 {n} 个。", n=len(members))
        solution = join((prompt, _listed(work, name, members)), say(": ", "："))
        yield Question(name, prompt, TOPICS[topic], [hint, number], solution)
