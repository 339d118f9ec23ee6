"""The mistakes that students make with FP-growth, each as a change to one step of the working."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from nnstep.core.text import Text, say
from nnstep.subjects.itemsets.fp_growth import Base, Path, Tree, count_items
from nnstep.subjects.itemsets.growth.names import ORDER_NAME, Name
from nnstep.subjects.itemsets.growth.tutor.working import Members, Working, as_sequence, as_tree, as_written
from nnstep.tutor.marks import Mistake

W = TypeVar("W", bound=type[Working])
SLIPS: dict[str, tuple[Mistake, type[Working]]] = {}


def _slip(name: str, chinese_name: str, what: Text, remedy: Text) -> Callable[[W], W]:
    def listed(working: W) -> W:
        SLIPS[name] = Mistake(name, what, remedy, chinese_name), working
        return working

    return listed


@_slip(
    "rarest-first",
    "按升序排列",
    say("The items were put rarest first.", "把频繁项按计数从低到高排列了。"),
    say("The commonest go first, so that baskets share the most nodes.", "应当从高到低，这样共用的结点才最多。"),
)
class RarestFirst(Working):
    def order(self) -> Path:
        return super().order()[::-1]

    def gives(self, name: Name, answer: Members) -> bool:
        if name != ORDER_NAME:
            return super().gives(name, answer)
        rarity = {item: -count for item, count in {**self.run.item_counts, **self.counts}.items()}
        return answer == as_sequence(as_written(self.order(), rarity, dict(answer)))


@_slip(
    "tie-order",
    "并列项的顺序",
    say("Items of equal count were put in another order.", "计数相同的项用了另一种顺序。"),
    say("Keep to the order that the exercise gives.", "应当按题目规定的顺序排列。"),
)
class OtherTies(Working):
    def gives(self, name: Name, answer: Members) -> bool:
        return Working.gives(replace(self, free=self.free | {"item_order"}), name, answer)


@_slip(
    "infrequent-kept",
    "未删非频繁项",
    say("Items below the minimum support were kept.", "保留了达不到最小支持度的项。"),
    say(
        "Drop them before building any tree. In a base, the counts in that base decide.",
        "每次建树之前都要先删去它们；在条件模式基中，看的是它们在其中的计数。",
    ),
)
class InfrequentKept(Working):
    def is_frequent(self, items: Path, count: int) -> bool:
        return count > 0


@_slip(
    "unsorted",
    "没有按计数排序",
    say("The items were left in the order in which they are given.", "各项仍是原来的顺序，没有按计数排序。"),
    say("Sort every basket by falling count first.", "每个事务都要先按支持度计数降序排列。"),
)
class Unsorted(Working):
    def order(self) -> Path:
        return tuple(sorted(super().order()))


@_slip(
    "prefix-not-shared",
    "前缀没有合并",
    say("Each basket was given a branch of its own.", "每个事务都单独成了一枝。"),
    say("Baskets that begin alike share those nodes, and add to their counts.", "前缀相同的事务共用结点，计数相加。"),
)
class NotShared(Working):
    def tree(self) -> Members:
        baskets = Counter[Path]()
        for path, times in self.baskets():
            baskets[path] += times
        return tuple((path[:n], times) for path, times in baskets.items() for n in range(1, len(path) + 1))


@_slip(
    "count-not-raised",
    "结点计数未累加",
    say("A shared node kept the count that it was made with.", "共用的结点没有累加计数。"),
    say("Every basket that passes through a node adds to its count.", "每有一个事务经过某个结点，它的计数就要增加。"),
)
class NotRaised(Working):
    def tree(self) -> Members:
        nodes = {path[:n]: times for path, times in reversed(self.baskets()) for n in range(1, len(path) + 1)}
        return tuple(nodes.items())


@_slip(
    "rows-counted",
    "误数行数",
    say("Each row was put into the tree as one basket.", "把每一行当作一个事务插入了。"),
    say("A row adds as many as it has baskets.", "一行代表几个事务，结点的计数就加几。"),
)
class RowsCounted(Working):
    def baskets(self) -> Base:
        return [(path, 1) for path, _ in super().baskets()]


@_slip(
    "prefix-count",
    "误用前缀的计数",
    say("A path kept the counts of its own nodes.", "前缀路径沿用了其中结点原有的计数。"),
    say("It takes the count of the suffix's node below it.", "应当改用它下面那个后缀结点的计数。"),
)
class PrefixCount(Working):
    def base(self, nodes: Members, item: int) -> Base:
        return [(path, dict(nodes).get(path, count)) for path, count in super().base(nodes, item)]

    def conditional(self, suffix: Path) -> Members:
        counts = dict(self.own(Name("tree", suffix[1:])))
        return tuple((path, counts.get(path, count)) for path, count in super().conditional(suffix))


@_slip(
    "path-counted-once",
    "每条路径只计一次",
    say("Each prefix path was counted as 1.", "每条前缀路径都只计了 1。"),
    say("A path counts as often as the suffix's node says.", "路径的计数等于后缀结点的计数。"),
)
class CountedOnce(Working):
    def base(self, nodes: Members, item: int) -> Base:
        return [(path, 1) for path, _ in super().base(nodes, item)]

    def own(self, name: Name) -> Members:
        members = super().own(name)
        return tuple((path, 1) for path, _ in members) if name.kind == "base" else members


@_slip(
    "first-node-only",
    "漏掉结点链",
    say("Only the item's first node was followed.", "只取了该项第一个结点的前缀路径。"),
    say("Follow the node-links to every node of the item.", "应当沿结点链找到该项的每一个结点。"),
)
class FirstNodeOnly(Working):
    def base(self, nodes: Members, item: int) -> Base:
        return super().base(nodes, item)[:1]


@_slip(
    "suffix-kept",
    "路径含有后缀",
    say("The suffix was left in its own paths.", "把后缀本身留在了前缀路径中。"),
    say("A prefix path stops above the item's node.", "前缀路径到该结点的父结点为止。"),
)
class SuffixKept(Working):
    def base(self, nodes: Members, item: int) -> Base:
        return [((*path, item), count) for path, count in super().base(nodes, item)]


@_slip(
    "conditional-order",
    "条件树的顺序",
    say("The conditional tree has its items in the other order.", "条件 FP 树用了另一种顺序。"),
    say("The exercise says whether it is sorted again.", "是否重新排序，应当按题目的规定。"),
)
class OtherOrder(Working):
    def gives(self, name: Name, answer: Members) -> bool:
        return Working.gives(replace(self, free=self.free | {"conditional_order"}), name, answer)


@_slip(
    "branches-not-added",
    "各分枝的计数未相加",
    say("An item in several branches was counted in one alone.", "出现在几个分枝中的项，只计了其中一枝。"),
    say("Add up the counts of all its nodes.", "应当把它各个结点的计数相加。"),
)
class NotAdded(Working):
    def patterns(self, nodes: Members, suffix: Path) -> Base:
        def most(items: Path) -> int:
            return max((count for path, count in nodes if {*path, *suffix} >= set(items)), default=0)

        found = [(items, most(items)) for items, _ in super().patterns(nodes, suffix)]
        return [pattern for pattern in found if self.is_frequent(*pattern)]

    def conditional(self, suffix: Path) -> Members:
        base = self.own(Name("base", suffix))
        nodes = as_tree(Tree(tuple(dict.fromkeys((*self.path(ORDER_NAME), *count_items(base)))), base))
        return tuple((path, count) for path, count in nodes if self.is_frequent((path[-1], *suffix), count))


@_slip(
    "pairs-only",
    "漏掉较长的模式",
    say("The suffix was put with one item at a time, and no more.", "后缀只与单个的项作了组合。"),
    say(
        "Take every combination along a single path, and mine a tree that branches again.",
        "单一路径要取其中结点的所有组合；有分枝的树要递归地挖掘。",
    ),
)
class PairsOnly(Working):
    def patterns(self, nodes: Members, suffix: Path) -> Base:
        return [(items, n) for items, n in super().patterns(nodes, suffix) if len(items) == len(suffix) + 1]


@_slip(
    "suffix-left-out",
    "漏写后缀",
    say("The patterns lack their suffix.", "频繁模式中漏写了后缀。"),
    say("Add it to each set that its conditional tree gives.", "条件 FP 树给出的每个项集都要再加上后缀。"),
)
class SuffixLeftOut(Working):
    def patterns(self, nodes: Members, suffix: Path) -> Base:
        return [(items[: -len(suffix)], count) for items, count in super().patterns(nodes, suffix)]
