"""What a quiz and an answer sheet ask about Apriori: its numbers, and its lists."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

from nnstep.core.text import Language, Phrase, join, plain, say
from nnstep.page.blocks import Section
from nnstep.subjects.itemsets.baskets import Itemset
from nnstep.subjects.itemsets.lesson.opening import rule_thresholds, threshold
from nnstep.subjects.itemsets.lesson.run import AprioriRun
from nnstep.subjects.itemsets.lesson.words import MEASURE_NAMES, frequent_of, list_names
from nnstep.subjects.itemsets.lesson.work import AprioriWork
from nnstep.subjects.itemsets.tutor.follow_through import ListId
from nnstep.subjects.itemsets.tutor.reading import listed, read_list_id
from nnstep.terms.spell import Spelling
from nnstep.terms.term import Quantity
from nnstep.tutor.lookup import Index
from nnstep.tutor.questions import MOST_VALUES, Blank, Part, Question, Questions

LONGEST_LIST = 45
"""No one is asked to type more itemsets or rules than this."""

_LISTS = say(
    "Write itemsets as {{A, B}}, {{A, C}}; rules as A => B; A, B => C; and an empty list as none.",
    "项集写成 {{A, B}}, {{A, C}}，规则写成 A => B; A, B => C，没有则写“无”。",
)
_MORE = say(
    "You may add lines for any count or measure, such as count(A,B) or confidence(A => B).",
    "还可以另起一行，写出任何计数或度量，如 count(A,B)、confidence(A => B)。",
)


class AprioriQuestions(Questions):
    work: AprioriWork
    how_to_type: ClassVar[Sequence[Phrase]] = (_LISTS,)
    how_to_write: ClassVar[Sequence[Phrase]] = (_LISTS, _MORE)
    asks_whole_steps = False

    @cached_property
    def parts(self) -> Mapping[str, Part]:
        roles = self.work.roles
        return {
            "counts": Part(roles["count"], ("count",), ("support",)),
            "candidates": Part(roles["candidates"], ("candidates",)),
            "frequent": Part(roles["frequent"], ("frequent",)),
            "rules": self.rules_part,
        }

    @property
    def rules_part(self) -> Part:
        measures = [name for name in MEASURE_NAMES if name not in ("count", "support")]
        return Part(self.work.roles["rules"], ("rules",), measures)

    def blanks(self, index: Index) -> list[Blank]:
        """The single items' counts, and the lists. To name any other count would be to give a list away."""
        run = self.work.run
        lists = (which for step in range(1, run.last + 1) for which in _lists_of(run, step))
        on_sheet = [which for which in lists if key_size(run, which) <= MOST_VALUES and self._has_work(which)]
        return [*(self.blank(index, value) for value in self.work.values(1)), *map(self._list_blank, on_sheet)]

    def _has_work(self, which: ListId) -> bool:
        """A level with no candidates may be left out."""
        return not which.size or bool(self.work.run.level(which.size).candidates)

    def blank(self, index: Index, value: Quantity) -> Blank:
        blank = super().blank(index, value)
        return blank._replace(usual=blank.usual and value.step == 1, label=value.symbol)

    def _list_blank(self, which: ListId) -> Blank:
        run = self.work.run
        members, step = right_members(run, which), min(which.size or run.last, run.last)
        return Blank(which.id, which.role, step, as_names(run, members), self._has_work(which), guessable=not members)

    def named(self, index: Index, typed: str) -> list[Blank]:
        which = read_list_id(self.work, typed)
        return [self._list_blank(which)] if which else super().named(index, typed)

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

    def answers(self, language: Language, places: int = 0) -> dict[str, str]:
        lists = (right_lists(self.work, step) for step in range(1, self.work.run.last + 1))
        written = {name: plain(answer, language) for step in lists for name, answer in step.items()}
        return written | super().answers(language, places)


def _right_sets(run: AprioriRun, which: ListId) -> list[Collection[Itemset]]:
    """The key to a list of itemsets, a level at a time."""
    if which.kind == "itemsets":
        return [level.frequent for level in run.levels]
    if which.kind in run.marks:
        return [run.marks[which.kind]]
    level = run.level(which.size)
    lists = {"joined": level.joined, "pruned": level.pruned, "candidates": level.candidates, "frequent": level.frequent}
    return [lists[which.kind]]


def key_size(run: AprioriRun, which: ListId) -> int:
    return len(run.rules) if which.kind == "rules" else sum(map(len, _right_sets(run, which)))


def right_members(run: AprioriRun, which: ListId) -> Set[Any]:
    """The itemsets or the rules of a list's key."""
    return set(run.best()) if which.kind == "rules" else set().union(*_right_sets(run, which))


def as_names(run: AprioriRun, members: Set[Any]) -> frozenset[str]:
    """A list as something to compare with another variant's."""
    return frozenset(map(run.items.about, members))


def _lists_of(run: AprioriRun, step: int) -> list[ListId]:
    if step > run.mining_steps:
        return [ListId("rules")]
    kinds = ("candidates", "frequent") if step > 1 else ("frequent",)
    return [ListId(kind, step) for kind in kinds if run.joins]


def right_lists(work: AprioriWork, step: int) -> dict[str, Phrase]:
    """A step's lists by id, as a student would write them."""
    return {name: listed(work.run.items, members, len(members)) for name, members in _members(work, step).items()}


def _members(work: AprioriWork, step: int) -> dict[str, list[Any]]:
    run = work.run
    return {w.id: run.best() if w.kind == "rules" else [*_right_sets(run, w)[0]] for w in _lists_of(run, step)}


def _lists(work: AprioriWork, step: int) -> Iterator[Question]:
    run = work.run
    for name, members in _members(work, step).items():
        if len(members) > LONGEST_LIST:
            continue
        prompt: Phrase
        if name == "rules":
            prompt, topic = say("Strong rules", "强规则"), "rules"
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
