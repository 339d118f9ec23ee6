"""FP-growth's worksheet. It has room for every item, and so never tells which are frequent, or in what order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from nnstep.core.text import SPACE, join, say
from nnstep.page.blocks import Block, Column, Note, Section
from nnstep.page.work import Work
from nnstep.page.worksheet import blank_table, with_spare_rows
from nnstep.subjects.itemsets.growth import building, mining, words
from nnstep.subjects.itemsets.growth.names import ORDER_NAME, SUFFIX_LISTS, TREE_NAME, Name
from nnstep.subjects.itemsets.growth.run import ORDER_STEP, SORT_STEP, TREE_STEP, GrowthRun
from nnstep.subjects.itemsets.lesson.levels import LISTS
from nnstep.subjects.itemsets.lesson.opening import ORDER
from nnstep.subjects.itemsets.lesson.run import FEW_BASKETS
from nnstep.subjects.itemsets.lesson.worksheet import MOST_ITEMS, AprioriWorksheet
from nnstep.terms.term import Quantity, Step

MINING_STEP = TREE_STEP + 1
_HEADINGS = building.HEADINGS | {MINING_STEP: say("Mine the tree", "挖掘 FP 树")}
_TREES = say(
    "A tree may be written as the path to each leaf: Y:3 -> X:2; Y:3 -> Z:1.",
    "树也可以写成到各叶结点的路径，如 Y:3 -> X:2; Y:3 -> Z:1。",
)
_LEAVE = say(
    "Only the frequent items after the first have a base, a tree and patterns. Leave the others empty.",
    "只有第一项之后的频繁项需要写条件模式基、条件 FP 树和频繁模式，其余的留空。",
)


class GrowthWorksheet(AprioriWorksheet):
    run: GrowthRun

    def __init__(self, work: Work, run: GrowthRun) -> None:
        super().__init__(work, run, 0, by_count=False)
        self.levels, self.rows = MINING_STEP, run.rows_by_hand
        self.open_list = join((_TREES, _LEAVE), SPACE) if run.keys.asks_to_mine else _TREES

    def step(self, number: int, *, whole: bool = False) -> Section:
        if number > MINING_STEP:
            return super().step(number)
        return Section(_HEADINGS[number], list(self._blocks(number, whole)), step=number)

    def _blocks(self, step: int, whole: bool) -> Iterator[Block]:
        run = self.run
        numbers = range(1, run.rows_to_show(self.items, whole) + 1)
        baskets = [run.items.basket_with_times(row) for row in self.rows]
        if step == ORDER_STEP:
            yield self.item_counts(building.COUNTING, whole)
            yield blank_table(LISTS, [ORDER])
        elif step == SORT_STEP:
            yield blank_table([building.BASKET, Column(words.SORTED, "working")], baskets, building.SORTING)
        elif step == TREE_STEP:
            yield Note(building.INSERTING)
            title = with_spare_rows(
                say("Draw the tree, or write the path to each leaf", "画出 FP 树，或写出到各叶结点的路径")
            )
            path = Column(say("Nodes from the root, each with its count", "从根往下的各结点及其计数"), "working")
            yield blank_table([Column("", "number"), path], range(1, (len(self.rows) or FEW_BASKETS) + 1), title)
        else:
            suffix, *others = mining.columns_of("working")
            columns = [Column("", "number"), Column(suffix.heading, "verdict"), *others]
            yield blank_table(columns, numbers, with_spare_rows(say("From the last item up", "从最后一项开始")))

    def summary(self, steps: Sequence[int]) -> list[Block]:
        return [block for step in steps for block in self.step(step).blocks]

    def values(self, step: Step) -> list[Quantity]:
        names = {
            ORDER_STEP: [ORDER_NAME],
            SORT_STEP: [Name("sorted", number=row) for row in self.rows],
            TREE_STEP: [TREE_NAME],
            MINING_STEP: [Name(kind, (item,)) for item in range(min(self.items, MOST_ITEMS)) for kind in SUFFIX_LISTS],
        }
        if step == "final" or step not in names:
            return super().values(step)
        counts = [value for value in super().values(step) if value.role == "count"] if step == ORDER_STEP else []
        return [*counts, *(name.line(self.run, step) for name in names[step])]

    def answer_lines(self, value: Quantity) -> int:
        """A tree has room to be drawn."""
        return {"tree": 10, "conditional": 3}.get(value.role, super().answer_lines(value))
