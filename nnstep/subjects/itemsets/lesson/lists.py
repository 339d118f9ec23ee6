"""The lists of itemsets and of rules that an exercise asks for, and their keys."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Set
from typing import Any, NamedTuple

from nnstep.core.text import Phrase, join, say
from nnstep.subjects.itemsets.baskets import Itemset
from nnstep.subjects.itemsets.lesson.opening import rule_thresholds, threshold
from nnstep.subjects.itemsets.lesson.run import AprioriRun
from nnstep.subjects.itemsets.lesson.words import frequent_of, list_names

MARKS = {"closed": say("Closed itemsets", "闭频繁项集"), "maximal": say("Maximal itemsets", "极大频繁项集")}


class ListId(NamedTuple):
    """One size's `joined`, `pruned`, `candidates` or `frequent`; or all `itemsets`, `closed`, `maximal` or `rules`."""

    kind: str
    size: int = 0

    @property
    def id(self) -> str:
        letter = {"candidates": "C", "frequent": "L"}.get(self.kind)
        return f"{letter}{self.size}" if letter else f"{self.kind}@{self.size}" if self.size else self.kind

    @property
    def role(self) -> str:
        return {"joined": "candidates", "pruned": "candidates", "itemsets": "frequent"}.get(self.kind, self.kind)

    def has_work(self, run: AprioriRun) -> bool:
        """A level with no candidates may be left out, since a worksheet's spare level is left empty."""
        return not self.size or bool(run.level(self.size).candidates)


class Asked(NamedTuple):
    which: ListId
    step: int
    name: Phrase
    hint: Phrase


def level_lists(run: AprioriRun, size: int) -> Iterator[Asked]:
    candidates, frequent = list_names(size)
    if size > 1:
        hint = say(
            "Join sets of {l} that differ in their last item alone; drop any with a subset not in {l}.",
            "把 {l} 中只有最后一项不同的项集两两连接，再剪去有子集不在 {l} 中的。",
            l=frequent_of(size - 1),
        )
        yield Asked(ListId("candidates", size), size, candidates, hint)
    yield Asked(ListId("frequent", size), size, frequent, how_to_select(run))


def how_to_select(run: AprioriRun) -> Phrase:
    least = join((threshold(run, depth) for depth in range(len(run.task.least))), "; ")
    return say("Keep those that reach the minimum support: {n}.", "保留达到最小支持度的：{n}。", n=least)


def rule_list(run: AprioriRun) -> Iterator[Asked]:
    if run.task.wants_rules:
        tests = join(rule_thresholds(run), say(" and ", " 且"))
        hint = say("Keep each rule with {tests}.", "保留满足{tests} 的规则。", tests=tests)
        yield Asked(ListId("rules"), run.last, say("Strong rules", "强规则"), hint)


def _right_sets(run: AprioriRun, which: ListId) -> list[Collection[Itemset]]:
    """The key to a list of itemsets, a level at a time."""
    if which.kind == "itemsets":
        return [level.frequent for level in run.levels]
    return [run.marks[which.kind] if which.kind in run.marks else getattr(run.level(which.size), which.kind)]


def key_size(run: AprioriRun, which: ListId) -> int:
    return len(run.rules) if which.kind == "rules" else sum(map(len, _right_sets(run, which)))


def right_members(run: AprioriRun, which: ListId) -> Set[Any]:
    """The itemsets or the rules of a list's key."""
    return set(run.best()) if which.kind == "rules" else set().union(*_right_sets(run, which))


def in_order(members: Collection[Any]) -> list[Any]:
    return sorted(members, key=lambda member: (len(member), member))
