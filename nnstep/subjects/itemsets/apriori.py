"""Apriori, as in Agrawal and Srikant, "Fast Algorithms for Mining Association Rules" (1994), section 2.1.

An itemset is a sorted tuple. From L(k−1), the frequent sets of one size, the join and the prune give the
candidates C(k); those that enough baskets hold are L(k). The paper says "large" for frequent.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import combinations

from nnstep.subjects.itemsets.baskets import Itemset
from nnstep.subjects.itemsets.level import Level, filtered_out, subsets
from nnstep.subjects.itemsets.task import Task


def apriori(task: Task) -> list[Level]:
    """Each level, through to the first that leaves nothing to join (the paper's figure 1)."""
    items = [(item,) for item in range(task.baskets.width)]
    levels = [count_and_select(task, Level(1, joined=items), [])]
    while levels[-1].kept and levels[-1].size != task.max_size:
        candidates = apriori_gen(task, levels[-1])
        levels.append(count_and_select(task, candidates, levels))
    return levels


def apriori_gen(task: Task, previous: Level) -> Level:
    """The next level, joined and pruned. `may_mix` and `related` rule a set out only under a hierarchy."""
    joined = [c for c in join(previous.kept) if task.may_mix(c)]
    related = [c for c in joined if task.related(c)]
    pruned = prune((c for c in joined if c not in related), previous.kept) if task.method.prunes else {}
    return Level(previous.size + 1, joined, related, pruned)


def join(frequent: Iterable[Itemset]) -> list[Itemset]:
    """Every two sets that differ in their last item alone, put together: AB and AC give ABC."""
    return [(*p, q[-1]) for p, q in combinations(sorted(frequent), 2) if p[:-1] == q[:-1]]


def prune(joined: Iterable[Itemset], frequent: Collection[Itemset]) -> dict[Itemset, list[Itemset]]:
    """The sets to drop, each with its subsets that are not frequent: ABC goes if BC is not."""
    missing = {c: [s for s in subsets(c) if s not in frequent] for c in joined}
    return {c: missing[c] for c in missing if missing[c]}


def count_and_select(task: Task, level: Level, earlier: Sequence[Level]) -> Level:
    """Count what the prune has left, and keep each candidate that reaches its minimum count."""
    counts = Counter({c: task.baskets.count(holders(task, c)) for c in level.joined if not level.drops(c)})
    skipped = filtered_out(task, counts, earlier)
    candidates = Counter({c: n for c, n in counts.items() if c not in skipped})
    frequent = Counter({c: n for c, n in candidates.items() if n >= task.least_for(c)})
    kept = Counter({c: n for c, n in candidates.items() if n >= task.floor_for(c)})
    return replace(level, skipped=sorted(skipped), candidates=candidates, frequent=frequent, kept=kept)


def holders(task: Task, itemset: Itemset) -> list[int]:
    """The rows that hold all the items of a set, by number. Its count is how many baskets they stand for."""
    if task.method.adds_children and len(itemset) == 1:  # A student's slip.
        return task.baskets.once_a_copy(itemset[0])
    return [row for row, basket in enumerate(task.baskets.sets) if task.method.holds(basket, itemset)]
