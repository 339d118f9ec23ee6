"""From one level's frequent sets to the next level's candidates: the join and the prune."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence, Set
from math import comb
from typing import Any

from nnstep.core.problem import Fault, Problem
from nnstep.core.text import Language, Phrase, join, plain, say
from nnstep.page.blocks import Block, Column, Note, Row, Section, Table
from nnstep.page.figures import Mark, Scene, Tiles
from nnstep.page.work import Sheet
from nnstep.page.working import RESULT, Convention, given_section, preface
from nnstep.page.worksheet import blank_table, with_spare_rows
from nnstep.reading.document import Document
from nnstep.subjects.itemsets import apriori
from nnstep.subjects.itemsets.baskets import Itemset
from nnstep.subjects.itemsets.halfway.keys import HalfwayKeys, given_sets
from nnstep.subjects.itemsets.halfway.work import MOST_TILES, HalfwaySheet, HalfwayWork, OwnList
from nnstep.subjects.itemsets.lesson import joining, opening, words
from nnstep.subjects.itemsets.lesson.levels import listing
from nnstep.subjects.itemsets.lesson.lists import Asked, ListId, level_lists
from nnstep.subjects.itemsets.lesson.run import AprioriRun
from nnstep.subjects.itemsets.level import Level, subsets
from nnstep.subjects.itemsets.reading.counts import check_sets
from nnstep.subjects.itemsets.rules import Rule
from nnstep.subjects.itemsets.task import Method
from nnstep.subjects.itemsets.tutor.follow_through import FollowThrough, unions
from nnstep.terms.term import Quantity, Step

MOST_BLANK_ROWS = 15
_METHOD = say(
    "The Apriori property: every subset of a frequent itemset is frequent. So the next candidates are found with no "
    "scan of the baskets: join the frequent sets, and prune each result that has an infrequent subset.",
    "先验性质：频繁项集的所有非空子集也一定是频繁的。因此不必扫描事务数据库就能得到下一级候选项集："
    "先连接频繁项集，再剪去含有非频繁子集的项集。",
)


def joined_by(method: Method, sets: Collection[Itemset]) -> list[Itemset]:
    return sorted(unions(sets)) if method.joins_any else apriori.join(sets)


class JoinRun(AprioriRun):
    """Its last two levels are the given one and the next. No set has a count."""

    keys: HalfwayKeys

    def own_levels(self) -> list[Level]:
        sets = given_sets(self.scenario)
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
        return 1


class JoinFollow(FollowThrough):
    """The exercise states the items' order, so there is one right join."""

    def _kept(self, size: int) -> Set[Itemset]:
        return set(self.run.level(size).kept)

    def _join(self, size: int) -> set[Itemset]:
        return set(joined_by(self.run.task.method, self._kept(size - 1)))

    def _is_join(self, size: int, answer: Set[Itemset]) -> bool:
        return answer == self._own(ListId("joined", size), self._join)


class JoinWork(HalfwayWork):
    name, Run, Follow = say("Join and prune", "连接与剪枝"), JoinRun, JoinFollow
    roles = {"joined": say("The join", "连接"), "candidates": say("The prune", "剪枝")}
    stand_ins = {
        **HalfwayWork.stand_ins,
        "Recipe": "halfway.variants.NewLevel",
        "WhatIf": "halfway.tutor.JoinWhatIf",
        "Questions": "halfway.tutor.JoinQuestions",
    }

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        *_, self.before, self.level = self.run.levels
        self.given_name, self.how = words.frequent_of(self.before.size), joining.how_to_join(self.run, self.level.size)

    def lists(self) -> list[Asked]:
        candidates, _ = level_lists(self.run, size := self.level.size)
        return [
            Asked(OwnList("joined", size), 1, say("Joined", "连接结果"), self.how.text),
            candidates._replace(which=OwnList("candidates", size), step=1),
        ]

    def list_named(self, typed: str, kind: str, size: int) -> ListId | None:
        is_own = kind in ("joined", "pruned") or (kind == "candidates" and size in (0, self.level.size))
        return OwnList(kind, self.level.size) if is_own else None

    def given(self) -> Phrase:
        return join((self.given_name, listing(self.run, self.before.frequent)), ": ")

    def setting(self) -> Phrase:
        return say(
            "These are all the frequent {k}-itemsets. Go on from them with the Apriori algorithm.",
            "已知全部频繁 {k}-项集如下，用 Apriori 算法产生下一级候选项集。",
            k=self.before.size,
        )

    def tasks(self) -> Mapping[str, Phrase]:
        name = words.candidates_of(self.level.size)
        return {
            "joined": say("the itemsets that the join gives", "连接步得到的项集"),
            "candidates": say("the candidates {c} that the prune leaves", "剪枝后的候选项集 {c}", c=name),
        }

    def opening(self) -> list[Section]:
        row = Row([words.list_names(self.before.size)[1], join(map(self.run.items.set, self.before.frequent), ", ")])
        order = opening.convention(opening.ORDER, opening.item_order(self.run), "item_order")
        conventions = [order, Convention("", self.how.text, stated=False)]
        given = given_section([Table([Column("", "label"), Column("")], [row])], conventions, self.keys.gives)
        return [*preface(self.keys), Section(say("Apriori", "Apriori 算法"), [Note(_METHOD)]), given]

    def step(self, number: int, *, whole: bool = False) -> Section:
        blocks = list(joining.join_blocks(self.run, self.level, whole))
        if not self.level.joined:
            why = joining.why_no_join(self.run, self.level.size)
            blocks.append(Note(say("{why}.", "{why}。", why=why), reveals=True))
        return Section(self.name, [*blocks, *self.summary([1])], step=1, scenes=self._scenes)

    def _scenes(self) -> list[Scene]:
        """The given sets. A row lights the two that it joins, and then each subset that the prune finds."""
        items, rows = self.run.items, {itemset: row for row, itemset in enumerate(self.before.frequent)}
        if len(rows) > MOST_TILES:
            return []
        found = {items.about(each): [rows[s] for s in subsets(each) if s in rows] for each in self.level.joined}
        names = [[items.name(item) for item in itemset] for itemset in rows]
        tiles = Tiles("frequent", words.list_names(self.before.size)[1], names)
        return [Scene(tiles, {about: Mark(about=places[:2], finds=places[2:]) for about, places in found.items()})]

    def blank_step(self, number: int, sheet: HalfwaySheet) -> Section:
        given = len(self.before.frequent)
        rows = range(1, min(max(comb(given, 2), 1), given + 2, MOST_BLANK_ROWS) + 1)
        columns = [Column("", "number"), Column(joining.PAIR, "working"), Column(joining.GIVES, "working")]
        title = with_spare_rows(say("Join each pair that can be", "逐对连接"))
        prune = [Note(joining.how_to_prune(self.level.size))] if self.level.size > 2 else []
        return Section(self.name, [self.how, *prune, blank_table([*columns, words.VERDICT], rows, title)])

    def summary(self, steps: Sequence[int]) -> list[Block]:
        return [self.list_table(self.lists())]

    def closing(self, *, whole: bool = False) -> list[Section]:
        note = say(
            "Only a scan can tell which candidates are frequent.", "候选项集是否频繁，还要扫描事务数据库才能确定。"
        )
        if not self.level.candidates:
            note = say("No candidate is left, so the search ends.", "没有候选项集，搜索到此结束。")
        return [Section(RESULT, [self.list_table(self.lists()[1:]), Note(note, reveals=True)])]

    def closing_alone(self) -> list[Section]:
        return self.closing()

    def reason(self, which: ListId, member: Any) -> Phrase:
        if len(member) != self.level.size:
            return say("the next level has sets of {n} items", "下一级是 {n}-项集", n=self.level.size)
        items, pair = self.run.items, joining.joined_from(member)
        fields: dict[str, Phrase] = {"pair": join(map(items.set, pair), say(" and ", " 和 ")), "l": self.given_name}
        if member not in self.level.joined:
            fields["set"] = items.set(next(subset for subset in pair if subset not in self.before.frequent))
            return say(
                "the join needs {pair}, and {set} is not in {l}", "连接需要 {pair}，而 {set} 不在 {l} 中", **fields
            )
        if which.kind == "joined":
            return say("{pair} differ in their last item alone", "{pair} 只有最后一项不同", **fields)
        if member in self.level.pruned:
            return joining.why_pruned(self.run, member)
        return say("each subset with one item fewer is in {l}", "它的每个少一项的子集都在 {l} 中", **fields)

    def verdict(self, subject: Itemset | Rule) -> tuple[list[Block], bool | None]:
        if isinstance(subject, Rule):
            raise self._no_numbers()
        fields = {"set": self.run.items.set(subject), "l": self.given_name}
        if len(subject) == self.before.size:
            kept = subject in self.before.frequent
            text = say("{set} is given in {l}.", "{set} 在给定的 {l} 中。", **fields)
            return [Note(text if kept else say("{set} is not in {l}.", "{set} 不在给定的 {l} 中。", **fields))], kept
        fields["why"] = self.reason(ListId("candidates"), subject)
        if subject in self.level.candidates:
            return [Note(say("{set} is a candidate: {why}.", "{set} 是候选项集：{why}。", **fields), "right")], True
        text = say("{set} is no candidate: {why}.", "{set} 不是候选项集：{why}。", **fields)
        if subject in self.level.joined:
            text = say("{set} is joined, and then pruned: {why}.", "{set} 由连接得到，随后被剪枝：{why}。", **fields)
        return [Note(text, "wrong")], False

    def _no_numbers(self) -> Problem:
        cause = say("This exercise has no counts, only lists.", "本题没有计数，只有项集的列表。")
        n = self.level.size
        remedy = say("They are `joined`, `pruned` and `C{n}`.", "可用的名称有 `joined`、`pruned` 和 `C{n}`。", n=n)
        return Problem(Fault(cause, remedy))

    def find(self, name: str) -> Quantity | None:
        raise self._no_numbers()

    def values(self, step: Step) -> list[Quantity]:
        return []

    def record(self, number: int) -> dict[str, Any]:
        return {"kind": "join"}

    def result(self) -> dict[str, Any]:
        lists = {"joined": self.level.joined, "pruned": self.level.pruned, "candidates": self.level.candidates}
        return {name: list(map(self.run.items.typed, sets)) for name, sets in lists.items()}

    def sheets(self, language: Language) -> dict[str, Sheet]:
        rows = ((plain(self.run.items.set(s), language), int(s in self.level.candidates)) for s in self.level.joined)
        return {"joined": Sheet(["items", "candidate"], rows)}
