"""The lesson from one level's frequent sets to the next level's candidates: the join, and then the prune."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from math import comb
from typing import Any

from nnstep.core.problem import Fault, Problem
from nnstep.core.text import Language, Phrase, join, plain, say
from nnstep.page.blocks import Block, Column, Note, Row, Section, Table
from nnstep.page.figures import Mark, Scene, Tiles
from nnstep.page.work import Sheet
from nnstep.page.working import RESULT, Convention, given_section, preface
from nnstep.page.worksheet import blank_table, with_spare_rows
from nnstep.subjects.itemsets.baskets import Itemset
from nnstep.subjects.itemsets.halfway.joined import JoinFollow, JoinRun
from nnstep.subjects.itemsets.halfway.work import MOST_TILES, Asked, HalfwaySheet, HalfwayWork, OwnList
from nnstep.subjects.itemsets.lesson import opening, words
from nnstep.subjects.itemsets.lesson.joining import how_to_join, how_to_prune, joined_from, why_no_join, why_pruned
from nnstep.subjects.itemsets.lesson.words import candidates_of, frequent_of
from nnstep.subjects.itemsets.level import subsets
from nnstep.subjects.itemsets.rules import Rule
from nnstep.subjects.itemsets.tutor.follow_through import ListId
from nnstep.terms.term import Quantity, Step

MOST_BLANK_ROWS = 15
_JOIN, _PRUNE = say("The join", "连接"), say("The prune", "剪枝")
_PAIR, _GIVES = say("Join", "连接"), say("Gives", "得到")
_SUBSETS = say("Its other subsets", "其余子集")
_METHOD = say(
    "The Apriori property: every subset of a frequent itemset is frequent. So the next candidates are found with no "
    "scan of the baskets: join the frequent sets, and prune each result that has an infrequent subset.",
    "先验性质：频繁项集的所有非空子集也一定是频繁的。因此不必扫描事务数据库就能得到下一级候选项集："
    "先连接频繁项集，再剪去含有非频繁子集的项集。",
)


class JoinWork(HalfwayWork):
    name, Run, Follow = say("Join and prune", "连接与剪枝"), JoinRun, JoinFollow
    roles = {"joined": _JOIN, "candidates": _PRUNE}
    stand_ins = {
        **HalfwayWork.stand_ins,
        "Recipe": "halfway.variants.NewLevel",
        "WhatIf": "halfway.tutor.JoinWhatIf",
        "Questions": "halfway.tutor.JoinQuestions",
    }

    def gaps(self) -> Iterable[Phrase]:
        *_, self.before, self.level = self.run.levels
        self.given_name = frequent_of(self.before.size)
        return ()

    def lists(self) -> list[Asked]:
        size = self.level.size
        return [
            Asked(OwnList("joined", size), 1, say("Joined", "连接结果"), how_to_join(self.run, size).text),
            Asked(OwnList("candidates", size), 2, words.list_names(size)[0], self._how_to_prune()),
        ]

    def own_list(self, kind: str, size: int) -> ListId | None:
        is_own = kind in ("joined", "pruned") or (kind == "candidates" and size in (0, self.level.size))
        return OwnList(kind, self.level.size) if is_own else None

    def _how_to_prune(self) -> Phrase:
        if self.level.size > 2:
            return how_to_prune(self.level.size)
        return say(
            "A pair has no subsets but the two that it was joined from.", "2-项集的子集就是参加连接的那两个，无须剪枝。"
        )

    def _given_sets(self) -> Phrase:
        return join(map(self.run.items.set, self.before.frequent), ", ")

    def given(self) -> Phrase:
        return join((self.given_name, words.some([*map(self.run.items.set, self.before.frequent)], 20)), ": ")

    def setting(self) -> Phrase:
        return say(
            "These are all the frequent {k}-itemsets. Go on from them with the Apriori algorithm.",
            "已知全部频繁 {k}-项集如下，用 Apriori 算法产生下一级候选项集。",
            k=self.before.size,
        )

    def tasks(self) -> Mapping[str, Phrase]:
        return {
            "joined": say("the itemsets that the join gives", "连接步得到的项集"),
            "candidates": say(
                "the candidates {c} that the prune leaves", "剪枝后的候选项集 {c}", c=candidates_of(self.level.size)
            ),
        }

    def opening(self) -> list[Section]:
        given = Table(
            [Column("", "label"), Column("")], [Row([words.list_names(self.before.size)[1], self._given_sets()])]
        )
        order = opening.convention(opening.ORDER, opening.item_order(self.run), "item_order")
        how = Convention("", how_to_join(self.run, self.level.size).text, stated=False)
        method = Section(say("Apriori", "Apriori 算法"), [Note(_METHOD)])
        return [*preface(self.keys), method, given_section([given], [order, how], self.keys.gives)]

    def step(self, number: int, *, whole: bool = False) -> Section:
        sets = list(islice(self.level.joined, self.run.rows_to_show(len(self.level.joined), whole)))
        blocks = [*(self._join_blocks if number == 1 else self._prune_blocks)(sets)]
        blocks += [
            *words.left_out(len(sets), len(self.level.joined), "" if whole else f"--steps {number}"),
            *self.summary([number]),
        ]
        return Section((_JOIN, _PRUNE)[number - 1], blocks, step=number, scenes=partial(self._scenes, number, sets))

    def _parents(self, itemset: Itemset) -> Sequence[Itemset]:
        """The two given sets that it was joined from: the first two, in order, of those within it."""
        return [subset for subset in subsets(itemset) if subset in self.before.frequent][:2]

    def _others(self, itemset: Itemset) -> list[Itemset]:
        return [subset for subset in subsets(itemset) if subset not in self._parents(itemset)]

    def _join_blocks(self, sets: Sequence[Itemset]) -> Iterator[Block]:
        items = self.run.items
        yield how_to_join(self.run, self.level.size)
        rows = [Row([join(map(items.set, self._parents(s)), " ⋈ "), items.set(s)], about=items.about(s)) for s in sets]
        if rows:
            yield Table([Column(_PAIR, "label"), Column(_GIVES, "verdict")], rows, reveals=True)
        else:
            yield Note(say("{why}.", "{why}。", why=why_no_join(self.run, self.level.size)), reveals=True)

    def _prune_blocks(self, sets: Sequence[Itemset]) -> Iterator[Block]:
        items, rows = self.run.items, []
        yield Note(self._how_to_prune())
        for itemset in sets if self.level.size > 2 and self.run.task.method.prunes else ():
            is_pruned, verdict = itemset in self.level.pruned, say("a candidate", "成为候选")
            if is_pruned:
                lacking = join(map(items.set, self.level.pruned[itemset]), ", ")
                verdict = say("pruned: {sets} ∉ {l}", "剪枝：{sets} ∉ {l}", sets=lacking, l=self.given_name)
            cells = [items.set(itemset), join(map(items.set, self._others(itemset)), ", "), verdict]
            rows.append(Row(cells, tone="wrong" if is_pruned else "right", about=items.about(itemset)))
        if rows:
            yield Table([words.ITEMSET, Column(_SUBSETS), words.VERDICT], rows, reveals=True)

    def _scenes(self, step: int, sets: Sequence[Itemset]) -> list[Scene]:
        """The given sets. The join lights the two that it unites, and the prune each further subset that it finds."""
        items, rows = self.run.items, {itemset: row for row, itemset in enumerate(self.before.frequent)}
        marks = {}
        for itemset in sets:
            parents, found = ([rows[s] for s in each(itemset) if s in rows] for each in (self._parents, self._others))
            marks[items.about(itemset)] = Mark(about=parents) if step == 1 else Mark(finds=parents + found)
        names = [[items.name(item) for item in itemset] for itemset in rows]
        tiles = Tiles("frequent", words.list_names(self.before.size)[1], names)
        return [Scene(tiles, marks)] if len(rows) <= MOST_TILES else []

    def blank_step(self, number: int, sheet: HalfwaySheet) -> Section:
        given = len(self.before.frequent)
        rows = range(1, min(max(comb(given, 2), 1), given + 2, MOST_BLANK_ROWS) + 1)
        headings = (_PAIR, _GIVES) if number == 1 else (words.ITEMSET.heading, _SUBSETS, words.VERDICT.heading)
        columns = [Column("", "number"), *(Column(heading, "working") for heading in headings)]
        title = say("Join each pair that can be", "逐对连接") if number == 1 else say("Test each set", "逐个检查")
        tables = [blank_table(columns, rows, with_spare_rows(title))] if number == 1 or self.level.size > 2 else []
        return Section((_JOIN, _PRUNE)[number - 1], [Note(self.lists()[number - 1].hint), *tables])

    def closing(self, *, whole: bool = False) -> list[Section]:
        note = say(
            "The join gives {sets}, and the prune drops {n}. Only a scan can tell which candidates are frequent.",
            "连接得到 {sets}，剪枝删去其中 {n} 个。候选项集是否频繁，还要扫描事务数据库才能确定。",
            sets=words.sets(len(self.level.joined)),
            n=f"{len(self.level.pruned):,}",
        )
        if not self.level.candidates:
            note = say("No candidate is left, so the search ends.", "没有候选项集，搜索到此结束。")
        return [Section(RESULT, [*self.summary([2]), Note(note, reveals=True)])]

    def closing_alone(self) -> list[Section]:
        return self.closing()

    def reason(self, which: ListId, member: Any) -> Phrase:
        if isinstance(member, Rule) or len(member) != self.level.size:
            return say("the next level has sets of {n} items", "下一级是 {n}-项集", n=self.level.size)
        fields: dict[str, Phrase] = {
            "pair": join(map(self.run.items.set, joined_from(member)), say(" and ", " 和 ")),
            "l": self.given_name,
        }
        if member not in self.level.joined:
            missing = next(subset for subset in joined_from(member) if subset not in self.before.frequent)
            return say(
                "the join needs {pair}, and {set} is not in {l}",
                "连接需要 {pair}，而 {set} 不在 {l} 中",
                set=self.run.items.set(missing),
                **fields,
            )
        if which.kind == "joined":
            return say("{pair} differ in their last item alone", "{pair} 只有最后一项不同", **fields)
        if member in self.level.pruned:
            return why_pruned(self.run, member)
        return say("each subset with one item fewer is in {l}", "它的每个少一项的子集都在 {l} 中", **fields)

    def verdict(self, subject: Itemset | Rule) -> tuple[list[Block], bool | None]:
        if isinstance(subject, Rule):
            raise Problem(self.no_numbers())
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

    def no_numbers(self) -> Fault:
        cause = say("This exercise has no counts, only lists.", "本题没有计数，只有项集的列表。")
        return Fault(
            cause,
            say(
                "They are `joined`, `pruned` and `C{n}`.",
                "可用的名称有 `joined`、`pruned` 和 `C{n}`。",
                n=self.level.size,
            ),
        )

    def find(self, name: str) -> Quantity | None:
        raise Problem(self.no_numbers())

    def values(self, step: Step) -> list[Quantity]:
        return []

    def record(self, number: int) -> dict[str, Any]:
        return {"kind": ("join", "prune")[number - 1]}

    def result(self) -> dict[str, Any]:
        lists = {"joined": self.level.joined, "pruned": self.level.pruned, "candidates": self.level.candidates}
        return {name: list(map(self.run.items.typed, sets)) for name, sets in lists.items()}

    def sheets(self, language: Language) -> dict[str, Sheet]:
        rows = ((plain(self.run.items.set(s), language), int(s in self.level.candidates)) for s in self.level.joined)
        return {"joined": Sheet(["items", "candidate"], rows)}
