"""Apriori's worksheet. Its size depends on the number of items alone, and never on which are frequent."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import comb

from nnstep.core.maths import Word
from nnstep.core.text import Language, Phrase, say
from nnstep.page.blocks import Block, Column, Note, Section
from nnstep.page.work import Work
from nnstep.page.working import NAME
from nnstep.page.worksheet import Worksheet, blank_table, with_spare_rows
from nnstep.subjects.itemsets.lesson import joining, levels, opening, rules, words
from nnstep.subjects.itemsets.lesson.run import FEW_BASKETS, AprioriRun
from nnstep.subjects.itemsets.lesson.words import symbol
from nnstep.terms.term import Quantity, Step

LEVELS, RULE_ROWS, MOST_ITEMS = 4, 24, 256
CANDIDATE_ROWS, FEW_ROWS = {2: 20, 3: 10}, 5
"""The rows for the candidates of each size, and for those of any larger one."""
_NUMBER = Column("", "number")


class AprioriWorksheet(Worksheet):
    def __init__(self, work: Work, run: AprioriRun, steps: int, *, by_count: bool) -> None:
        """With `by_count`, the items of `work` go by name, and the student is told to order them by count."""
        super().__init__(work)
        self.work, self.run, self.by_count = work, run, by_count
        self.items = len(run.scenario.names)
        wanted = max(LEVELS, steps - run.task.wants_rules)
        self.levels = min(wanted, self.items, run.keys.max_size or wanted)
        self.open_list = say(
            "Go on until a level gives no candidates. Leave the levels that you do not need empty, or add more.",
            "逐层做下去，直到不再产生候选项集为止。用不到的部分留空，不够时请自行添加。",
        )

    def reach(self, step: int) -> int:
        return min(step, self.levels + self.run.task.wants_rules)

    def opening(self) -> list[Section]:
        return opening.opening(self.run, by_count=True) if self.by_count else self.work.opening()

    def step(self, number: int, *, whole: bool = False) -> Section:
        if number > self.levels:
            return Section(rules.HEADING, list(self.rule_blocks()), step=number)
        return Section(levels.heading(number), list(self._level(number, whole)), step=number)

    def _worked(self) -> list[Column]:
        baskets = [Column(levels.BASKETS.heading, "working")] if self.run.task.baskets.height <= FEW_BASKETS else []
        return [*baskets, *(Column(words.HEADINGS[name], "value") for name in ("count", "support")), words.VERDICT]

    def item_counts(self, title: Phrase, whole: bool) -> Block:
        items = [self.run.items.set([item]) for item in range(self.run.rows_to_show(self.items, whole))]
        title = title if len(items) == self.items else with_spare_rows(title)
        return blank_table([words.ITEMSET, *self._worked()], items, title)

    def _level(self, size: int, whole: bool) -> Iterator[Block]:
        candidates, frequent = words.list_names(size)
        if size == 1:
            yield self.item_counts(levels.COUNTING, whole)
        else:
            yield joining.how_to_join(self.run, size)
            if size > 2 or self.run.scenario.hierarchy:
                yield Note(joining.how_to_prune(size))
            yield blank_table(levels.LISTS, [candidates])
            rows = range(1, min(comb(self.items, size), CANDIDATE_ROWS.get(size, FEW_ROWS)) + 1)
            columns = [_NUMBER, Column(words.ITEMSET.heading, "working"), *self._worked()]
            yield blank_table(columns, rows, with_spare_rows(levels.COUNTING))
        yield blank_table(levels.LISTS, [frequent])

    def rule_blocks(self) -> Iterator[Block]:
        yield from rules.how_to_derive(self.run)
        yield from (rules.definition(self.run, name) for name in self.run.keys.further)
        headings = [say("Rule X ⇒ Y", "规则 X ⇒ Y"), *(words.HEADINGS[name] for name in self.run.keys.all_measures)]
        columns = [_NUMBER, *(Column(heading, "working") for heading in headings), words.VERDICT]
        title = with_spare_rows(say("Work out each rule", "逐条计算候选规则"))
        yield blank_table(columns, range(1, RULE_ROWS + 1), title)

    def summary(self, steps: Sequence[int]) -> list[Block]:
        sizes = [step for step in steps if step <= self.levels]
        blocks: list[Block] = [blank_table(levels.total_columns("verdict"), sizes)] if sizes else []
        strong = blank_table([NAME, Column(say("Number", "条数"), "verdict")], [say("Strong rules", "强规则")])
        return blocks if len(sizes) == len(steps) else [*blocks, strong]

    def closing(self, *, whole: bool = False) -> list[Section]:
        return []

    def values(self, step: Step) -> list[Quantity]:
        """The items' counts, and each step's lists. The name of any other count would tell what is frequent."""
        if step == "final":
            return []
        if step > self.levels:
            return [Quantity(Word(say("rules", "强规则")), 0, "rules", step)]
        frequent = Quantity(words.frequent_of(step), 0, "frequent", step)
        if step > 1:
            return [Quantity(words.candidates_of(step), 0, "candidates", step), frequent]
        items = range(min(self.items, MOST_ITEMS))
        return [*(value for item in items for value in (self._count(item), self.run.support((item,)))), frequent]

    def _count(self, item: int) -> Quantity:
        """An item's count without its formula, which would name the baskets that hold it."""
        count = Quantity(symbol("count", self.run.items.maths((item,))), 0, "count", 1, whole=True)
        count.name = self.run.count((item,)).name
        return count

    def answer_id(self, value: Quantity, language: Language) -> str:
        return value.name if value.role == "rules" else self.work.answer_id(value, language)
