"""Asking, marking and explaining an exercise that starts half-way."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from nnstep.catalog import open_work
from nnstep.core.numbers import keyboard
from nnstep.core.problem import Problem
from nnstep.core.text import Language, Phrase, join, plain, say
from nnstep.page.blocks import Section
from nnstep.page.work import Work
from nnstep.reading.document import fold
from nnstep.subjects.itemsets.halfway.slips import EVERY_SLIP
from nnstep.subjects.itemsets.halfway.work import Asked, HalfwayWork, given_sets
from nnstep.subjects.itemsets.lesson.run import AprioriRun
from nnstep.subjects.itemsets.rules import Rule
from nnstep.subjects.itemsets.tutor.exercise import AprioriExercise
from nnstep.subjects.itemsets.tutor.follow_through import FollowThrough, ListId
from nnstep.subjects.itemsets.tutor.lists import AprioriMarker, WrittenList
from nnstep.subjects.itemsets.tutor.lookup import AprioriExplainer, AprioriWhatIf
from nnstep.subjects.itemsets.tutor.questions import LONGEST_LIST, AprioriQuestions, as_names
from nnstep.subjects.itemsets.tutor.reading import listed, read_list_id
from nnstep.tutor.changes import Suspect
from nnstep.tutor.entries import Entry
from nnstep.tutor.lookup import Index
from nnstep.tutor.marks import Mistake
from nnstep.tutor.questions import MOST_VALUES, Blank, Part, Question, Questions
from nnstep.tutor.what_if import WhatIf
from nnstep.tutor.why import Explanation

_SETS = say(
    "Write itemsets as {{A, B}}, {{A, C}}, and an empty list as none.", "项集写成 {{A, B}}, {{A, C}}，没有则写“无”。"
)
_MORE = say(
    "You may add lines for any measure, such as confidence(A => B).",
    "还可以另起一行，写出任何度量，如 confidence(A => B)。",
)


class HalfwayQuestions(AprioriQuestions):
    work: HalfwayWork

    @cached_property
    def parts(self) -> Mapping[str, Part]:
        roles, parts = self.work.roles, {}
        for name in self.work.tasks():
            role = "support" if name == "supports" else name
            parts[name] = self.rules_part if name == "rules" else Part(roles[role], (role,))
        if "rules" in parts and "supports" not in parts:
            parts["rules"] = parts["rules"]._replace(working=["support", *parts["rules"].working])
        return parts

    def _asked(self, asked: Asked) -> Blank:
        members = set(self.work.members(asked.which))
        names = as_names(self.work.run, members)
        return Blank(asked.which.id, asked.which.role, asked.step, names, True, guessable=not members)

    def blanks(self, index: Index) -> list[Blank]:
        supports = self.work.values(1) if "supports" in self.parts else []
        lists = (asked for asked in self.work.lists() if len(self.work.members(asked.which)) <= MOST_VALUES)
        return [*(self.blank(index, value) for value in supports), *map(self._asked, lists)]

    def named(self, index: Index, typed: str) -> list[Blank]:
        if which := read_list_id(self.work, typed):
            return [self._asked(self.work.asked_with(which)._replace(which=which))]
        return super().named(index, typed)

    def _written(self, asked: Asked) -> Phrase:
        members = self.work.members(asked.which)
        return listed(self.work.run.items, members, len(members))

    def in_quiz(self, section: Section) -> list[Question]:
        questions = Questions.in_quiz(self, section) if section.step else []
        for asked in (asked for asked in self.work.lists() if asked.step == section.step):
            if (number := len(self.work.members(asked.which))) <= LONGEST_LIST:
                hints = [asked.hint, say("There are {n}.", "共有 {n} 个。", n=number)]
                solution = join((asked.name, self._written(asked)), say(": ", "："))
                questions.append(
                    Question(asked.which.id, asked.name, self.work.roles[asked.which.role], hints, solution)
                )
        return questions

    def answers(self, language: Language, places: int = 0) -> dict[str, str]:
        named = filter(None, (read_list_id(self.work, typed) for typed in self.work.keys.ask))
        every = [*self.work.lists(), *(self.work.asked_with(which)._replace(which=which) for which in named)]
        lists = {asked.which.id: plain(self._written(asked), language) for asked in every}
        return lists | Questions.answers(self, language, places)


class JoinQuestions(HalfwayQuestions):
    how_to_type = how_to_write = (_SETS,)


class CountsQuestions(HalfwayQuestions):
    how_to_write = (*AprioriQuestions.how_to_type, _MORE)


class HalfwayExercise(AprioriExercise):
    work: HalfwayWork

    def asks(self, typed: str) -> bool:
        """Any of its lists, and any value that can be worked out and is not given."""
        try:
            return bool(read_list_id(self.work, typed)) or not self.index.resolve(typed)[0].given
        except Problem:
            return False

    @cached_property
    def slipped_runs(self) -> list[tuple[Mistake, AprioriRun]]:
        slips = ((name, EVERY_SLIP[name]) for name in self.work.keys.slips)
        run = self.work.run
        return [(Mistake(name, s.what, s.remedy, s.chinese_name), run.by_method(s.method)) for name, s in slips]

    @cached_property
    def other_minimums(self) -> list[tuple[Mistake, AprioriRun]]:
        return super().other_minimums if self.work.keys.has_minimum else []

    def suspects(self, entry: Entry) -> Iterator[Suspect]:
        """There are no baskets to miscopy."""
        return iter(())


class HalfwayMarker(AprioriMarker):
    work: HalfwayWork

    def read_list(self, typed: str, answer: Any) -> WrittenList | None:
        """Where sets of any size are listed, {A, B, C} is one set, and not three."""
        listing = super().read_list(typed, answer)
        is_braced = isinstance(answer, dict) or re.fullmatch(r"\{[^{}]*\}", keyboard(str(answer)).strip("。. "))
        if not (listing and is_braced and listing.members) or listing.which.size or listing.counts:
            return listing
        if all(len(member) == 1 for member in listing.members):
            return listing._replace(members={tuple(sorted(item for (item,) in listing.members))})
        return listing

    def follower(self) -> type[FollowThrough]:
        return self.work.Follow

    def reason(self, which: ListId, member: Any) -> Phrase:
        return self.work.reason(which, member)

    def numbers_in(self, listings: Any) -> dict[str, str]:
        """Any count that stands beside its set is copied from the question."""
        return {}


class HalfwayExplainer(AprioriExplainer):
    work: HalfwayWork

    def explain(self, typed: str, depth: int) -> Explanation:
        work, items = self.work, self.work.run.items
        try:
            subject = items.subject(typed)
        except Problem:
            if which := read_list_id(work, typed):
                return Explanation(self, typed, blocks=work.step(work.asked_with(which).step).blocks)
            return super().explain(typed, depth)
        return Explanation(
            self, items.rule(subject) if isinstance(subject, Rule) else items.set(subject), (), *work.verdict(subject)
        )


class JoinWhatIf(WhatIf):
    words = {"frequent": " ".join(f"l{size}" for size in range(1, 11)), "item_order": "order 顺序"}

    def examples(self) -> list[str]:
        return ["item_order=[C, B, A]", "frequent=[[A, B], [A, C]]"]


class CountsWhatIf(AprioriWhatIf):
    work: HalfwayWork
    words = {**AprioriWhatIf.words, "total": "n"}

    def by_symbol(self, name: str, value: str, step: int) -> Work | None:
        """count(A,B)=3 changes a given count."""
        work = self.work
        if not (count := work.find(name)) or count.role != "count":
            return None
        typed = dict(zip(given_sets(work.run), (each.id for each in work.keys.sets), strict=True))
        counts = next(part for key, part in work.document.data.items() if fold(key) == "counts")
        return open_work(work.document.with_keys({"counts": counts | {typed[work.run.sides[count][0]]: value}}))
