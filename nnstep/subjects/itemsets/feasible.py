"""Whether any baskets at all could have given counts.

Each kind of basket (with A and B, without C) is a cell of a table, and a count is a sum of cells. So the question is
whether those sums have a solution with no negative cell, which the first phase of the simplex method answers.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

import numpy as np

from nnstep.subjects.itemsets.baskets import Itemset

MOST_ITEMS = 10
"""In one table, which then has 1,024 cells."""
_TINY = 1e-9


class Solved(NamedTuple):
    cells: dict[Itemset, float]
    """How many baskets hold exactly these items, in one table that comes as near to the counts as any."""
    conflict: list[Itemset]
    """The sets whose counts cannot all be true; none, if they can."""


def conflict(counts: Mapping[Itemset, int], most: Mapping[Itemset, int]) -> list[Itemset]:
    """Sets that cannot have these counts and ceilings at once. With many items, each set's own table is tried."""
    sets = [set(itemset) for itemset in (*counts, *most)]
    every = set(chain(*sets))
    for items in [every] if len(every) <= MOST_ITEMS else (s for s in sets if not any(s < other for other in sets)):
        within = ({s: n for s, n in each.items() if items.issuperset(s)} for each in (counts, most))
        if len(items) <= MOST_ITEMS and (found := solve(sorted(items), *within).conflict):
            return found
    return []


def solve(items: Sequence[int], counts: Mapping[Itemset, int], most: Mapping[Itemset, int]) -> Solved:
    """`counts` has the total as that of the empty set. The sets in `most` may have any count up to theirs."""
    sets, sums = [*counts, *most], [*counts.values(), *most.values()]
    kinds = np.arange(2 ** len(items))
    masks = np.array([sum(1 << items.index(item) for item in itemset) for itemset in sets])[:, None]
    holds = (kinds & masks == masks).astype(int)
    # Each sum gets a spare variable. Those of the counts have a cost, and must be driven to 0.
    table = np.hstack([holds, np.eye(len(sets)), np.array(sums, float)[:, None]])
    costs = np.concatenate([np.zeros(len(kinds)), np.ones(len(counts)), np.zeros(len(most))])
    basis = len(kinds) + np.arange(len(sets))
    for _ in range(20 * len(sets)):
        gains = costs[basis] @ table[:, :-1] - costs
        column = table[:, entering := int(gains.argmax())].copy()
        if gains[entering] < _TINY or column.max() < _TINY:
            break
        row = int(np.where(column > _TINY, table[:, -1] / np.maximum(column, _TINY), np.inf).argmin())
        table[row] /= column[row]
        column[row], basis[row] = 0, entering
        table -= np.outer(column, table[row])
    cells = {
        tuple(item for place, item in enumerate(items) if kind >> place & 1): size
        for kind, size in zip(basis.tolist(), table[:, -1].tolist(), strict=True)
        if kind < len(kinds) and size > _TINY
    }
    # Weights under which no cell adds anything, though the counts add up to more than 0, prove that there is no
    # solution. They are checked exactly, so float noise never refuses counts that are possible.
    weights = [Fraction(each).limit_denominator(1000) for each in costs[basis] @ table[:, len(kinds) : -1]]
    used = [row for row, weight in enumerate(weights) if weight]
    is_proof = (
        sum(weights[row] * sums[row] for row in used) > 0
        and max(weights[len(counts) :], default=0) <= 0
        and (np.array(weights, object)[used] @ holds[used]).max() <= 0
    )
    return Solved(cells, [sets[row] for row in used if sets[row]] if is_proof else [])
