"""The start of the lesson: the method, and the two conventions on which books differ."""

from __future__ import annotations

from nnstep.core.text import say
from nnstep.page.blocks import Note, Section
from nnstep.page.working import Convention
from nnstep.subjects.itemsets.growth.run import GrowthRun
from nnstep.subjects.itemsets.lesson.opening import convention, item_order, opening_with

_METHOD = say(
    "An itemset is frequent if it reaches the minimum support. FP-growth finds these with two scans and no "
    "candidates. Put the frequent items of each basket in order, commonest first, and merge the baskets into a tree "
    "of shared prefixes. Then take the items from the last up: the paths above an item make a smaller tree, which "
    "gives the patterns that end in it. The first item has nothing above it.",
    "达到最小支持度的项集称为频繁项集。FP-growth 只扫描两遍事务数据库，不产生候选项集。先把每个事务中的频繁项"
    "按支持度计数降序排列，合并相同的前缀，得到 FP 树。再从项头表的最后一项开始：用它的前缀路径构造条件 FP 树，"
    "得出以它为后缀的频繁模式。第一项没有前缀，不必挖掘。",
)
CONDITIONAL_ORDERS = {
    "same": say("A conditional tree keeps the order of the first tree.", "条件 FP 树沿用原来的顺序，不重新排序。"),
    "count": say(
        "A conditional tree is sorted again by the counts in its base; equal counts keep their order.",
        "条件 FP 树按条件模式基中的计数重新排序，计数相同的保持原来的先后。",
    ),
}


def opening(run: GrowthRun) -> list[Section]:
    order = say("by name", "按名称") if run.keys.item_order == "count" else item_order(run)
    ties = convention(say("Order at equal counts", "计数相同时的先后"), order, "item_order")
    own = [
        ties,
        Convention("conditional_order", CONDITIONAL_ORDERS[run.keys.conditional_order]),
    ]
    return opening_with(run, Section(say("FP-growth", "FP-growth 算法"), [Note(_METHOD)]), own)
