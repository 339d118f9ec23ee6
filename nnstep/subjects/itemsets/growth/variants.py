"""Variants of an FP-growth exercise: Apriori's conditions on the itemsets, and some on the trees."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from nnstep.core.text import Phrase, say
from nnstep.homework import search
from nnstep.homework.search import Concessions, outside
from nnstep.subjects.itemsets.fp_growth import Tree, by_count, fp_growth
from nnstep.subjects.itemsets.growth.run import MOST_NODES
from nnstep.subjects.itemsets.growth.work import GrowthWork
from nnstep.subjects.itemsets.mined import Mined
from nnstep.subjects.itemsets.task import TEXTBOOK, Method, Task
from nnstep.subjects.itemsets.variants import AprioriRecipe, Candidate, near


class Shape(NamedTuple):
    """What makes a tree hard or instructive."""

    ties: int
    nodes: int
    lessons: dict[str, bool]
    """Whether each thing happens that a student could get wrong."""


def shape_of(task: Task, *, sort_again: bool) -> Shape:
    baskets, counts = task.baskets, dict(enumerate(task.baskets.tally().tolist()))
    order = by_count((item for item in counts if counts[item] >= task.least[0]), counts)
    tree = Tree(order, [(tuple(basket), baskets.times_of(row)) for row, basket in enumerate(baskets.sets)])
    conditionals = list(fp_growth(task, tree, sort_again=sort_again))
    above = {node.path: node.count for node in tree.nodes}
    lessons = {
        "unsorted": list(order) != sorted(order),
        "prefix-count": any(above.get(path[:-1], count) != count for path, count in above.items()),
        "path-counted-once": any(count > 1 and path[1:] for path, count in above.items()),
        "infrequent-kept": any(len(each.counts) > len(each.tree.order) for each in conditionals),
        "branching": not all(each.is_single_path for each in conditionals),
    }
    return Shape(len(order) - len({counts[item] for item in order}), len(tree.nodes), lessons)


class GrowthRecipe(AprioriRecipe):
    work: GrowthWork

    def __init__(self, work: GrowthWork, concessions: Concessions) -> None:
        self._check_size(work)
        if not work.run.tree and work.run.has_one_threshold:
            raise search.too_large(say("nodes", "个结点"), MOST_NODES)
        self.sorts_again = work.keys.conditional_order == "count"
        self.shape = shape_of(work.scenario.task, sort_again=self.sorts_again)
        super().__init__(work, concessions)

    def _conditions(self) -> dict[str, Phrase]:
        conditions = {name: words for name, words in super()._conditions().items() if name != "steps"}
        ties = say("no more items of equal count than in the original", "计数相同的频繁项不比原题多")
        branching = say("a conditional tree that branches", "有一棵条件 FP 树带有分枝")
        own = {"ties": ties, "nodes": say("a tree of about the same size", "FP 树的结点数与原题相近")}
        return conditions | own | {name: search.shows(name) for name in self.shape.lessons} | {"branching": branching}

    def _possible(self, method: Method) -> bool:
        return method.prunes and method.holds is TEXTBOOK.holds and super()._possible(method)

    def _shape_misses(self, mined: Mined, names: Any) -> Iterator[tuple[str, int]]:
        """A variant teaches whatever the original does. Under `vary`, its size is for that to say."""
        yield from (miss for miss in super()._shape_misses(mined, names) if miss[0] != "steps")
        shape = shape_of(mined.task, sort_again=self.sorts_again)
        if self.same_shape and not (self.vary.baskets or self.vary.size):
            yield "ties", max(shape.ties - self.shape.ties, 0)
            yield "nodes", outside(shape.nodes, near(self.shape.nodes))
            yield from ((name, not shape.lessons[name]) for name, shows in self.shape.lessons.items() if shows)

    def scenario(self, candidate: Candidate) -> dict[str, Any]:
        """Its worksheet prints the conventions, and so it fixes them."""
        data, keys = super().scenario(candidate), self.work.keys
        return data | {key: getattr(keys, key) for key in ("item_order", "conditional_order") if not keys.gives(key)}
