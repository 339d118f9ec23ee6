"""The lesson from given counts: which sets are frequent, which are closed or maximal, and the rules."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from nnstep.core.text import SPACE, Language, Phrase, first_few, join, say
from nnstep.page.blocks import Block, Column, Note, Row, Section, Table
from nnstep.page.figures import Mark, Scene, Tiles
from nnstep.page.work import Sheet
from nnstep.page.working import RESULT, WORKING, Convention, given_section, preface, working_table
from nnstep.page.worksheet import blank_table
from nnstep.reading.document import Document
from nnstep.subjects.itemsets.baskets import Itemset
from nnstep.subjects.itemsets.halfway import reasons
from nnstep.subjects.itemsets.halfway.counted import CountsFollow, CountsRun
from nnstep.subjects.itemsets.halfway.work import MOST_TILES, HalfwaySheet, HalfwayWork, OwnList
from nnstep.subjects.itemsets.lesson import opening, rules, words
from nnstep.subjects.itemsets.lesson.closing import rule_blocks
from nnstep.subjects.itemsets.lesson.levels import count_verdict
from nnstep.subjects.itemsets.lesson.lists import MARKS, Asked, ListId, how_to_select, rule_list
from nnstep.subjects.itemsets.lesson.results import LABELS
from nnstep.subjects.itemsets.lesson.work import MOST_VALUES, AprioriWork
from nnstep.subjects.itemsets.level import supersets
from nnstep.subjects.itemsets.rules import Rule
from nnstep.terms.term import Quantity, Step, quantities

_COUNT = Column(words.HEADINGS["count"], "number")
_ABOVE = Column(say("Frequent supersets", "频繁超集"), "verdict", name="supersets")
_FREQUENT = say("Frequent itemsets", "频繁项集")
_MEANINGS = {
    "closed": say(
        "A frequent set is closed if no superset has the same count.", "没有计数相同的超集的频繁项集，是闭频繁项集。"
    ),
    "maximal": say("A frequent set is maximal if no superset is frequent.", "没有频繁超集的频繁项集，是极大频繁项集。"),
}


class CountsWork(HalfwayWork):
    name, Run, Follow = say("From given counts", "由支持度计数出发"), CountsRun, CountsFollow
    roles = {**AprioriWork.roles, **MARKS}
    stand_ins = {
        **HalfwayWork.stand_ins,
        "Recipe": "halfway.variants.NewCounts",
        "WhatIf": "halfway.tutor.CountsWhatIf",
    }
    run: CountsRun

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        run = self.run
        run.check_enough()
        if run.untestable(run.frequent()):
            lacking = run.untestable(run.given)  # To name only the frequent sets' rules would give those away.
            notice = say(
                "Since {why}, these rules cannot be put to the test: {rules}.",
                "由于{why}，下列规则无法检验：{rules}。",
                why=run.not_given(s for rule in lacking for s in run.lacks_to_judge(rule)),
                rules=first_few(list(map(run.items.rule, lacking[:7])), 6, "; "),
            )
            self.notices = [*self.notices, notice]

    def _lists_of_sets(self) -> list[Asked]:
        run = self.run
        frequent = [Asked(OwnList("itemsets"), 1, _FREQUENT, how_to_select(run))] if self.keys.has_minimum else []
        return frequent + [Asked(OwnList(name), run.mining_steps, MARKS[name], _MEANINGS[name]) for name in run.marks]

    def lists(self) -> list[Asked]:
        return [*self._lists_of_sets(), *rule_list(self.run)]

    def list_named(self, typed: str, kind: str, size: int) -> ListId | None:
        which = OwnList(kind if size else "itemsets", size) if kind == "frequent" else OwnList(kind)
        return which if any(asked.which.role == which.role for asked in self.lists()) else None

    def setting(self) -> Phrase:
        return say("The table gives the support counts of some itemsets.", "下表给出了一些项集的支持度计数。")

    def tasks(self) -> Mapping[str, Phrase]:
        tasks = {
            "supports": say("the support of each itemset", "各项集的支持度"),
            "frequent": say("which of these itemsets are frequent", "其中的频繁项集"),
            "closed": say("the closed frequent itemsets", "所有闭频繁项集"),
            "maximal": say("the maximal frequent itemsets", "所有极大频繁项集"),
        }
        parts = {*self.run.stages, *(asked.which.role for asked in self.lists())}
        return {name: task for name, task in tasks.items() if name in parts} | self.rule_tasks()

    def opening(self) -> list[Section]:
        run = self.run
        rows = [Row([run.items.set(itemset), count]) for itemset, count in run.given.items()]
        size = Note(say("N = {n} baskets", "事务总数 N = {n}", n=run.task.baskets.total))
        given = given_section([size, Table([words.ITEMSET, _COUNT], rows)], [*self._conventions()], self.keys.gives)
        return [*preface(self.keys), given]

    def _conventions(self) -> Iterator[Convention]:
        run = self.run
        if self.keys.has_minimum:
            yield from opening.minimum_supports(run)
        elif self.lists():
            yield Convention(
                "min_support", say("Each listed set that occurs is frequent.", "表中计数不为 0 的项集都是频繁的。")
            )
        if run.marks:
            text = say(
                "Any other set is taken to be infrequent, unless it lies within a frequent one.",
                "未列出的项集，除非是某个频繁项集的子集，否则都视为非频繁。",
            )
            yield Convention("", text)
        if run.task.wants_rules:
            yield Convention("", say("Rules are drawn from the listed sets alone.", "规则只由表中的项集产生。"))
        yield from opening.rule_minimums(run)
        yield from opening.rule_sides(run)

    def _stage(self, number: int) -> str:
        return [*self.run.stages, "rules"][number - 1]

    def _heading(self, stage: str) -> Phrase:
        if stage == "marks":
            both = say("Closed and maximal itemsets", "闭频繁项集与极大频繁项集")
            return both if len(self.run.marks) > 1 else MARKS[next(iter(self.run.marks))]
        return rules.HEADING if stage == "rules" else _FREQUENT if self.keys.has_minimum else words.HEADINGS["support"]

    def step(self, number: int, *, whole: bool = False) -> Section:
        if (stage := self._stage(number)) == "rules":
            blocks = [*rules.rules_section(self.run, whole).blocks, *self._lifts_left_out()]
        else:
            blocks = [*(self._supports() if stage == "supports" else self._marks()), *self.summary([number])]
        return Section(self._heading(stage), blocks, step=number, scenes=partial(self._scenes, blocks))

    def summary(self, steps: Sequence[int]) -> list[Block]:
        lists = [asked for asked in self._lists_of_sets() if asked.step in steps]
        blocks: list[Block] = [self.list_table(lists)] if lists else []
        return [*blocks, rules.rule_totals(self.run)] if steps[-1] > self.run.mining_steps else blocks

    def _supports(self) -> Iterator[Block]:
        """With no minimum there is no verdict."""
        run, rows = self.run, []
        columns = [words.ITEMSET, WORKING, Column(words.HEADINGS["support"], "value")]
        for itemset in run.given:
            line, (verdict, tone) = run.spelled(run.support(itemset)), count_verdict(run, itemset)
            row = Row(
                [run.items.set(itemset), line.working, line.value], [line.quantity], about=run.items.about(itemset)
            )
            rows.append(replace(row, cells=[*row.cells, verdict], tone=tone) if self.keys.has_minimum else row)
        yield Table([*columns, words.VERDICT] if self.keys.has_minimum else columns, rows)

    def _nearest_above(self, itemset: Itemset) -> list[Itemset]:
        """Its smallest frequent supersets. No larger one can have a higher count than they."""
        above = supersets(itemset, self.run.frequent())
        return [other for other in above if len(other) == len(above[0])]

    def _marks(self) -> Iterator[Block]:
        run, rows = self.run, []
        yield Note(join((_MEANINGS[name] for name in run.marks), SPACE))
        for itemset in run.frequent():
            above = [join((run.items.set(other), run.given[other]), ": ") for other in self._nearest_above(itemset)]
            kinds = [LABELS[name] for name, marked in run.marks.items() if itemset in marked]
            cells = [run.items.set(itemset), run.given[itemset], words.some(above, 8), join(kinds) if kinds else "—"]
            rows.append(Row(cells, (), "right" if kinds else "muted", run.items.about(itemset), {"supersets": "plain"}))
        if rows:
            yield Table([words.ITEMSET, _COUNT, _ABOVE, words.VERDICT], rows, reveals=True)

    def _lifts_left_out(self) -> Iterator[Note]:
        run = self.run
        if missing := [s for each in run.frequent() for rule in run.offered(each) for s in run.lacks(rule, ["lift"])]:
            text = say("Where there is no lift, {why}.", "空着的提升度无法算出：{why}。", why=run.not_given(missing))
            yield Note(text, "muted", reveals=True)

    def _scenes(self, blocks: Sequence[Block]) -> list[Scene]:
        """The given counts. A row lights those that it reads, or the set and then its frequent supersets."""
        run, marks = self.run, {}
        places = {itemset: place for place, itemset in enumerate(run.given)}
        for itemset in run.frequent():
            above = [places[other] for other in self._nearest_above(itemset)]
            marks[run.items.about(itemset)] = Mark(about=[places[itemset]], finds=above)
        for value in (v for block in blocks if isinstance(block, Table) for row in block.rows for v in row.values):
            counts = (each for each in quantities(value.definition or value) if each.role == "count")
            marks[value.id] = Mark(about=[places[run.sides[count][0]] for count in counts])
        tiles = Tiles(
            "counts", words.HEADINGS["count"], [[n] for n in run.given.values()], [*map(run.items.set, places)]
        )
        return [Scene(tiles, marks)] if len(places) <= MOST_TILES else []

    def blank_step(self, number: int, sheet: HalfwaySheet) -> Section:
        blocks: Iterable[Block] = self._supports()
        if (stage := self._stage(number)) == "marks":
            table = blank_table([words.ITEMSET, _ABOVE, words.VERDICT], [*map(self.run.items.set, self.run.given)])
            blocks = [Note(join((_MEANINGS[name] for name in self.run.marks), SPACE)), table]
        return Section(self._heading(stage), list(sheet.rule_blocks() if stage == "rules" else blocks))

    def closing(self, *, whole: bool = False, brief: bool = True) -> list[Section]:
        lists = self._lists_of_sets()
        blocks = [*([self.list_table(lists)] if lists else []), *rule_blocks(self.run, whole, brief and not whole)]
        if self.lists():
            return [Section(RESULT, blocks)]
        hint = say(
            "For more, give `min_support`, `min_confidence`, `closed` or `maximal`.",
            "还可以给出 `min_support`、`min_confidence`、`closed` 或 `maximal`。",
        )
        table = working_table(self.values(1), self.digits)
        return [Section(RESULT, [table], for_author=[table, Note(hint, "muted")])]

    def closing_alone(self) -> list[Section]:
        return self.closing(brief=False)

    def reason(self, which: ListId, member: Any) -> Phrase:
        return reasons.reason(self.run, which, member)

    def verdict(self, subject: Itemset | Rule) -> tuple[list[Block], bool | None]:
        if isinstance(subject, Rule):
            return reasons.of_rule(self.run, subject)
        table = working_table([self.run.support(subject)], self.digits)
        notes = [reasons.of_itemset(self.run, asked.which, subject) for asked in self._lists_of_sets()]
        return [*notes, table], self.run.is_frequent(subject) if self.lists() else None

    def values(self, step: Step) -> list[Quantity]:
        run = self.run
        if step == "final" or not 1 <= step <= run.last or (stage := self._stage(step)) == "marks":
            return []
        if stage == "rules":
            return rules.rule_values(run, rules.rules_to_show(run, MOST_VALUES))
        return list(map(run.support, run.given))

    def record(self, number: int) -> dict[str, Any]:
        return {"kind": self._stage(number)}

    def result(self) -> dict[str, Any]:
        result = super().result()
        for rule in result["rules"]:
            rule["lift"] = None if math.isnan(rule["lift"]) else rule["lift"]
        return result | {"undecided": list(map(self.run.items.as_data, self.run.untestable(self.run.frequent())))}

    def sheets(self, language: Language) -> dict[str, Sheet]:
        def known(sheet: Sheet) -> Sheet:
            rows = (["" if isinstance(c, float) and math.isnan(c) else c for c in row] for row in sheet.rows)
            return replace(sheet, rows=rows)

        return {name: known(sheet) for name, sheet in super().sheets(language).items()}
