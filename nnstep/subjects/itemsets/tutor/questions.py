"""What a quiz and an answer sheet ask about Apriori: its numbers, and its lists."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from nnstep.core.text import Language, Phrase, join, plain, say
from nnstep.page.blocks import Section
from nnstep.subjects.itemsets.lesson.opening import rule_thresholds, threshold
from nnstep.subjects.itemsets.lesson.words import frequent_of, list_names
from nnstep.subjects.itemsets.lesson.work import AprioriWork
from nnstep.subjects.itemsets.tutor.reading import listed
from nnstep.terms.spell import Spelling
from nnstep.terms.term import Quantity
from nnstep.tutor.questions import Question, Questions

LONGEST_LIST = 45
"""No one is asked to type more itemsets or rules than this."""

_LISTS = say(
    "Write itemsets as {{A, B}}, {{A, C}}; rules as A => B; A, B => C; and an empty list as none.",
    "项集写成 {{A, B}}, {{A, C}}，规则写成 A => B; A, B => C，没有则写“无”。",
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


class AprioriQuestions(Questions):
    work: AprioriWork
    how_to_type, how_to_write, asks_whole_steps = (_LISTS,), (_SETS, QUOTING, _MORE), False

    def in_quiz(self, section: Section) -> list[Question]:
        if not section.step:
            return []
        lists = list(_lists(self.work, section.step))
        return [*(q for q in lists if q.id[0] == "C"), *super().in_quiz(section), *(q for q in lists if q.id[0] != "C")]

    def question(self, value: Quantity) -> Question:
        question = super().question(value)
        if value.role != "count":
            return question
        hint = say("Count the baskets that hold all of its items.", "数一数同时包含其中所有项的事务。")
        solution = join((question.hints[0], Spelling(value, self.work.digits).value), " = ")
        return replace(question, hints=[hint, question.hints[0]], solution=solution)

    def answers(self, language: Language) -> dict[str, str]:
        lists = (right_lists(self.work, step) for step in range(1, self.work.run.last + 1))
        written = {name: plain(answer, language) for step in lists for name, answer in step.items()}
        return written | super().answers(language)


def right_lists(work: AprioriWork, step: int) -> dict[str, Phrase]:
    """A step's lists by id, as a student would write them."""
    return {name: listed(work.run.items, members, len(members)) for name, members in _members(work, step).items()}


def _members(work: AprioriWork, step: int) -> dict[str, list[Any]]:
    if step > len(work.run.levels):
        return {"rules": work.run.best()}
    level = work.run.level(step)
    frequent = {f"L{step}": list(level.frequent)}
    return frequent if step == 1 else {f"C{step}": list(level.candidates), **frequent}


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
            prompt, topic = list_names(step)[1], "frequent"
            least = join((threshold(run, depth) for depth in range(len(run.task.least))), "; ")
            hint = say("Keep those that reach the minimum support: {n}.", "保留达到最小支持度的：{n}。", n=least)
        else:
            prompt, topic = list_names(step)[0], "candidates"
            hint = say(
                "Join sets of {l} that differ in their last item alone; drop any with a subset not in {l}.",
                "把 {l} 中只有最后一项不同的项集两两连接，再剪去有子集不在 {l} 中的。",
                l=frequent_of(step - 1),
            )
        number = say("There are {n}.", "共有 {n} 个。", n=len(members))
        solution = join((prompt, listed(work.run.items, members, len(members))), say(": ", "："))
        yield Question(name, prompt, work.roles[topic], [hint, number], solution)
