"""The join and the prune of a given level: by the book, and from a student's own lists."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Set

from nnstep.core.problem import Fault, Problem
from nnstep.core.text import say
from nnstep.subjects.itemsets import apriori
from nnstep.subjects.itemsets.baskets import Itemset
from nnstep.subjects.itemsets.halfway.keys import HalfwayKeys
from nnstep.subjects.itemsets.halfway.slips import JoinsAny
from nnstep.subjects.itemsets.halfway.work import given_sets
from nnstep.subjects.itemsets.lesson.run import AprioriRun
from nnstep.subjects.itemsets.level import Level
from nnstep.subjects.itemsets.reading.counts import check_sets
from nnstep.subjects.itemsets.task import Method
from nnstep.subjects.itemsets.tutor.follow_through import FollowThrough, ListId, unions


def joined_by(method: Method, sets: Collection[Itemset]) -> list[Itemset]:
    return sorted(unions(sets)) if isinstance(method, JoinsAny) else apriori.join(sets)


class JoinRun(AprioriRun):
    """Its last two levels are the given one and the next. No set has a count."""

    keys: HalfwayKeys

    def own_levels(self) -> list[Level]:
        sets = list(given_sets(self))
        check_sets(sets, self.keys.sets, self.items.set)
        size = len(sets[0])
        for itemset, typed in zip(sets, self.keys.sets, strict=True):
            if len(itemset) != size:
                fields = {"first": self.items.set(sets[0]), "odd": self.items.set(itemset)}
                cause = say("{first} and {odd} differ in size.", "{first} 和 {odd} 的项数不同。", **fields)
                raise Problem(Fault(cause, say("Give the sets of one level.", "请只给出同一级的频繁项集。"), typed.key))
        given = Counter(dict.fromkeys(sorted(sets), 0))
        joined = joined_by(self.task.method, given)
        pruned = apriori.prune(joined, given) if self.task.method.prunes else {}
        candidates = Counter({itemset: 0 for itemset in joined if itemset not in pruned})
        level = Level(size, frequent=given, kept=given)
        return [*map(Level, range(1, size)), level, Level(size + 1, joined, pruned=pruned, candidates=candidates)]

    @property
    def mining_steps(self) -> int:
        return 2


class JoinFollow(FollowThrough):
    """The exercise states the items' order, so there is one right join."""

    def _kept(self, size: int) -> Set[Itemset]:
        return set(self.run.level(size).kept)

    def _join(self, size: int) -> set[Itemset]:
        return set(joined_by(self.run.task.method, self._kept(size - 1)))

    def _is_join(self, size: int, answer: Set[Itemset]) -> bool:
        return answer == self._own(ListId("joined", size), self._join)
