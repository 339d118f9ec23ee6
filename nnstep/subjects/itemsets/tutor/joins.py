"""Whether a join is the one that some order of the items gives."""

from __future__ import annotations

from collections.abc import Collection, Set
from itertools import combinations

from nnstep.subjects.itemsets.baskets import Itemset

MOST_STATES = 20_000
"""The most sets of leading items that the search visits, which is all of them for 14 items."""


def without(itemset: Itemset, item: int) -> Itemset:
    return tuple(other for other in itemset if other != item)


def unions(sets: Collection[Itemset]) -> set[Itemset]:
    """The union of every two sets that differ in one item: all that any order could join."""
    tails: dict[Itemset, list[int]] = {}
    for itemset in sets:
        for item in itemset:
            tails.setdefault(without(itemset, item), []).append(item)
    return {tuple(sorted((*head, *pair))) for head, items in tails.items() for pair in combinations(items, 2)}


def is_join(joined: Set[Itemset], sets: Set[Itemset], possible: Set[Itemset]) -> bool:
    """A union is joined when it is in `sets` without its last item, and without its last but one.

    So its fate is known once all but two of its items have their places, whatever their order.
    """
    if not joined <= possible:
        return False
    if joined == possible:  # Some courses join every such pair, and leave the rest to the prune.
        return True
    items = {item for itemset in possible for item in itemset}
    holding = {item: [itemset for itemset in possible if item in itemset] for item in items}

    def fits(itemset: Itemset, placed: frozenset[int]) -> bool:
        last = [item for item in itemset if item not in placed]
        return len(last) != 2 or all(without(itemset, item) in sets for item in last) == (itemset in joined)

    start = frozenset[int]()
    waiting, seen = [start] * all(fits(itemset, start) for itemset in possible), {start}
    while waiting and len(seen) < MOST_STATES:
        if len(placed := waiting.pop()) == len(items):
            return True
        for item in items - placed:
            if (more := placed | {item}) not in seen and all(fits(itemset, more) for itemset in holding[item]):
                seen.add(more)
                waiting.append(more)
    return False
