"""An FP-growth scenario as a piece of work: the order, the sorted baskets, the tree, each item, and the rules."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from nnstep.core.problem import Fault, Problem
from nnstep.core.text import Phrase, say
from nnstep.page.blocks import Block, Note, Row, Section, Table
from nnstep.page.work import Work
from nnstep.page.working import Convention
from nnstep.reading.document import Document, fold
from nnstep.subjects.itemsets.baskets import Itemset
from nnstep.subjects.itemsets.fp_growth import Conditional, Path, Tree
from nnstep.subjects.itemsets.growth import building, mining, words
from nnstep.subjects.itemsets.growth.keys import GrowthKeys
from nnstep.subjects.itemsets.growth.run import ORDER_STEP, SORT_STEP, TREE_STEP, GrowthRun
from nnstep.subjects.itemsets.growth.worksheet import GrowthWorksheet
from nnstep.subjects.itemsets.lesson.levels import LISTS, commonest
from nnstep.subjects.itemsets.lesson.opening import ORDER, convention, item_order, opening_with
from nnstep.subjects.itemsets.lesson.rules import rule_totals, rule_values, rules_section, rules_to_show
from nnstep.subjects.itemsets.lesson.work import MOST_VALUES, AprioriWork
from nnstep.subjects.itemsets.rules import Rule
from nnstep.terms.term import Quantity, Step

_METHOD = say(
    "An itemset is frequent if it reaches the minimum support. FP-growth finds these with two scans and no "
    "candidates. Put the frequent items of each basket in order, commonest first, and merge the baskets into a tree "
    "of shared prefixes. Then take the items from the last up: the paths above an item make a smaller tree, which "
    "gives the patterns that end in it. The first item has nothing above it.",
    "达到最小支持度的项集称为频繁项集。FP-growth 只扫描两遍事务数据库，不产生候选项集。先把每个事务中的频繁项"
    "按支持度计数降序排列，合并相同的前缀，得到 FP 树。再从项头表的最后一项开始：用它的前缀路径构造条件 FP 树，"
    "得出以它为后缀的频繁模式。第一项没有前缀，不必挖掘。",
)
_CONDITIONAL_ORDERS = {
    "same": say("A conditional tree keeps the order of the first tree.", "条件 FP 树沿用原来的顺序，不重新排序。"),
    "count": say(
        "A conditional tree is sorted again by the counts in its base; equal counts keep their order.",
        "条件 FP 树按条件模式基中的计数重新排序，计数相同的保持原来的先后。",
    ),
}


class GrowthWork(AprioriWork):
    algorithm, Keys, Run = "fp-growth", GrowthKeys, GrowthRun
    keys: GrowthKeys
    run: GrowthRun
    roles = {
        "order": say("The order of the items", "频繁项的顺序"),
        "sorted": say("The sorted baskets", "排序后的事务"),
        "tree": say("The FP-tree", "FP 树"),
        "bases": say("Conditional bases", "条件模式基"),
        "conditional": say("Conditional trees", "条件 FP 树"),
        "patterns": say("Frequent patterns", "频繁模式"),
        **{role: text for role, text in AprioriWork.roles.items() if role not in ("candidates", "frequent")},
    }

    @classmethod
    def start(cls, document: Document) -> Work:
        if given := next((key for key in document.data if fold(key) in ("frequent", "counts")), None):
            cause = say("FP-growth needs the baskets themselves.", "FP-growth 需要给出各个事务。")
            remedy = say(
                "To start from `{key}`, use `algorithm: apriori`.",
                "若要从 `{key}` 做起，请用 `algorithm: apriori`。",
                key=given,
            )
            raise Problem(Fault(cause, remedy, (given,)))
        return cls(document)

    def setting(self) -> Phrase:
        return say("Mine the baskets below with FP-growth.", "用 FP-growth 算法挖掘下面的事务数据库。")

    def tasks(self) -> Mapping[str, Phrase]:
        tasks = {
            "tree": say(
                "the frequent items by falling count, and the FP-tree with its counts",
                "按计数降序排列的频繁项，以及标有计数的 FP 树",
            ),
            "bases": say(
                "each item's conditional pattern base and conditional FP-tree", "各频繁项的条件模式基和条件 FP 树"
            ),
            "patterns": say("the frequent patterns that end in each item", "以各频繁项为后缀的频繁模式"),
        }
        return tasks | self.rule_tasks()

    def opening(self) -> list[Section]:
        order = say("by name", "按名称") if self.keys.item_order == "count" else item_order(self.run)
        ties = convention(say("Order at equal counts", "计数相同时的先后"), order, "item_order")
        again = _CONDITIONAL_ORDERS[self.keys.conditional_order]
        own = [ties, Convention("conditional_order", again, in_question=again if self.keys.asks_to_mine else "")]
        return opening_with(self.run, Section(say("FP-growth", "FP-growth 算法"), [Note(_METHOD)]), own)

    def step(self, number: int, *, whole: bool = False) -> Section:
        run = self.run
        if number > run.mining_steps:
            return rules_section(run, whole)
        if number == ORDER_STEP:
            return building.order_section(run, whole)
        if run.tree and number in (SORT_STEP, TREE_STEP):
            return (building.sort_section if number == SORT_STEP else building.tree_section)(run, run.tree, whole)
        if run.tree and (item := run.suffix_at(number)) is not None:
            return mining.item_section(run, run.tree, item, number, whole)
        return mining.without_the_tree(run)

    def summary(self, steps: Sequence[int]) -> list[Block]:
        """The order, the tree, and the table in which books set out the mining."""
        run, blocks = self.run, list[Block]()
        if ORDER_STEP in steps:
            blocks.append(Table(LISTS, [Row([ORDER, building.order_of(run)])], reveals=True))
        if run.tree and run.order and TREE_STEP in steps:
            blocks += building.finished(run, run.tree, whole=False)
        elif run.tree and run.order and SORT_STEP in steps:
            blocks += self.step(SORT_STEP).blocks
        if items := [item for item in map(run.suffix_at, steps) if item is not None]:
            rows = [mining.row_of(run, run.under(item)) for item in items]
            blocks.append(Table(mining.columns_of("verdict"), rows, reveals=True))
        if run.order and not run.is_grown and run.mining_steps in steps:
            blocks += mining.without_the_tree(run).blocks
        return [*blocks, rule_totals(run)] if steps[-1] > run.mining_steps else blocks

    def closing_alone(self) -> list[Section]:
        """It says, if no step does, that the fast miner found the itemsets."""
        (result,), run = super().closing_alone(), self.run
        told = mining.without_the_tree(run).blocks[:1] if run.order and not run.is_grown else ()
        for_author = result.for_author and [*told, *result.for_author]
        return [Section(result.heading, [*told, *result.blocks], for_author=for_author)]

    def values(self, step: Step) -> list[Quantity]:
        run = self.run
        if step == "final" or not 1 <= step <= run.last:
            return []
        if step > run.mining_steps:
            return rule_values(run, rules_to_show(run, MOST_VALUES))
        if step == ORDER_STEP:
            items = commonest(run.level(1), MOST_VALUES)
            return [value for item in items for value in (run.count(item), run.support(item))]
        counted = [itemset for itemset in run.counted_in if run.step_of(itemset) == step]
        return list(map(run.count, counted[:MOST_VALUES]))

    def record(self, number: int) -> dict[str, Any]:
        run = self.run
        if number > run.mining_steps:
            return {"kind": "rules"}
        if number == ORDER_STEP:
            return {"kind": "order", "order": run.items.typed(run.order)}
        if run.tree and number == SORT_STEP:
            rows = range(min(run.task.baskets.height, MOST_VALUES))
            paths = (run.tree.sorted(run.task.baskets.basket(row)) for row in rows)
            return {"kind": "sort", "baskets": list(map(run.items.typed, paths))}
        if (item := run.suffix_at(number)) is not None:
            return {"kind": "item", "conditionals": list(map(self._conditional, run.under(item)))}
        return {"kind": "tree" if run.tree and number == TREE_STEP else "fast"}

    def _conditional(self, each: Conditional) -> dict[str, Any]:
        base, patterns = self._counted("path", each.base), self._counted("items", each.patterns())
        suffix = self.run.items.typed(each.suffix)
        return {"suffix": suffix, "base": base, "tree": self._nodes(each.tree), "patterns": patterns}

    def _counted(self, name: str, paths: Iterable[tuple[Path, int]]) -> list[dict[str, Any]]:
        return [{name: self.run.items.typed(path), "count": count} for path, count in paths]

    def _nodes(self, tree: Tree) -> list[dict[str, Any]]:
        return self._counted("path", words.counts_in(tree).items())

    def result(self) -> dict[str, Any]:
        run = self.run
        tree = {"tree": self._nodes(run.tree)} if run.tree else {}
        return super().result() | {"order": run.items.typed(run.order)} | tree

    def worksheet(self, steps: int = 0) -> Work:
        work = self.without_slip()
        if self.keys.item_order == "count":  # That order would give the counts away, and breaks ties as this does.
            work = GrowthWork(work.document.with_keys({"item_order": "name"}))
        assert isinstance(work, GrowthWork)
        return GrowthWorksheet(work, work.run)

    def verdict(self, subject: Itemset | Rule) -> tuple[list[Block], bool | None]:
        """A set that was counted in a conditional base is shown there too."""
        run, (blocks, kept) = self.run, super().verdict(subject)
        if isinstance(subject, Rule) or not (run.is_candidate(subject) and (found := run.counted_in.get(subject))):
            return blocks, kept
        where = say(
            "It is counted in the conditional base of {suffix}: {base}.",
            "它是在 {suffix} 的条件模式基中计数的：{base}。",
            suffix=run.items.listed(found.suffix),
            base=words.counted_sets(run.items, found.base),
        )
        return [*blocks, Note(where)], kept
