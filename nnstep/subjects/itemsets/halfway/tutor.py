"""Asking, marking and explaining an exercise that starts half-way."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from nnstep.catalog import open_work
from nnstep.core.problem import Problem
from nnstep.core.text import Phrase, say
from nnstep.page.work import Work
from nnstep.reading.document import fold
from nnstep.subjects.itemsets.halfway.keys import given_sets
from nnstep.subjects.itemsets.halfway.work import HalfwayWork
from nnstep.subjects.itemsets.lesson.lists import ListId
from nnstep.subjects.itemsets.tutor.exercise import AprioriExercise
from nnstep.subjects.itemsets.tutor.follow_through import FollowThrough
from nnstep.subjects.itemsets.tutor.lists import AprioriMarker
from nnstep.subjects.itemsets.tutor.lookup import AprioriWhatIf
from nnstep.subjects.itemsets.tutor.questions import AprioriQuestions
from nnstep.subjects.itemsets.tutor.reading import read_list_id
from nnstep.tutor.questions import Part
from nnstep.tutor.what_if import WhatIf

_SETS = say(
    "Write itemsets as {{A, B}}, {{A, C}}, and an empty list as none.", "项集写成 {{A, B}}, {{A, C}}，没有则写“无”。"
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


class JoinQuestions(HalfwayQuestions):
    how_to_type = how_to_write = (_SETS,)


class HalfwayExercise(AprioriExercise):
    work: HalfwayWork

    def asks(self, typed: str) -> bool:
        """Any of its lists, and any value that can be worked out and is not given."""
        try:
            return bool(read_list_id(self.work, typed)) or not self.index.resolve(typed)[0].given
        except Problem:
            return False


class HalfwayMarker(AprioriMarker):
    work: HalfwayWork

    def follower(self) -> type[FollowThrough]:
        return self.work.Follow

    def reason(self, which: ListId, member: Any) -> Phrase:
        return self.work.reason(which, member)

    def numbers_in(self, listings: Any) -> dict[str, str]:
        """Any count that stands beside its set is copied from the question."""
        return {}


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
        typed = dict(zip(given_sets(work.scenario), (each.id for each in work.keys.sets), strict=True))
        counts = next(part for key, part in work.document.data.items() if fold(key) == "counts")
        return open_work(work.document.with_keys({"counts": counts | {typed[work.run.sides[count][0]]: value}}))
