"""Join, prune, count and select, each for a whole level at once."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from nnstep.subjects.itemsets.baskets import Ints, spread
from nnstep.subjects.itemsets.fast.arrays import CHUNK, Counted, Itemsets, Outcome, PackedLevel, TooMany
from nnstep.subjects.itemsets.fast.counting import Columns
from nnstep.subjects.itemsets.level import Level, filtered_out
from nnstep.subjects.itemsets.task import Task

MOST_CANDIDATES = 10_000_000
"""At one level."""
MOST_ITEMSETS = 1_000_000


def apriori(task: Task, watch: Callable[[int, int], None] | None = None) -> list[Level]:
    width, depths = task.baskets.width, np.array(task.depths, np.int8)
    level = PackedLevel(Itemsets.empty(width), (), np.zeros(width, np.int32), np.arange(width, dtype=np.int32))
    level.counts[:] = task.baskets.tally(copies=task.method.adds_children)
    _select(task, level, depths, [])
    levels: list[Level] = [level]
    columns = Columns(task, level.arrays.last, watch)
    while level.kept and level.size != task.max_size:
        level = _join(task, level)
        if task.method.prunes:
            _prune(level)
        columns.count(level)
        _select(task, level, depths, levels)
        levels.append(level)
    return levels


def _join(task: Task, previous: PackedLevel) -> PackedLevel:
    """Sets with the same prefix are neighbours, so each is paired with the rest of its run."""
    sets = previous.arrays
    prefixes, after = sets.subsets[:, -1], np.arange(1, len(sets) + 1)
    partners = np.searchsorted(prefixes, prefixes, side="right") - after
    if (number := int(partners.sum())) > MOST_CANDIDATES:
        raise TooMany("candidates", sets.size + 1, number)
    first, second = spread(after, partners)
    if task.same_level:
        alike = sets.depths[first] == sets.depths[second]
        first, second = first[alike], second[alike]
    level = PackedLevel(sets, previous.kept, first, sets.last[second])
    if any(task.ancestors):  # The two last items are the only pair that no earlier level has checked.
        pairs = (sorted((item, other)) for item, above in enumerate(task.ancestors) for other in above)
        codes = [low * sets.width + high for low, high in pairs]
        level.outcomes[np.isin(sets.last[first].astype(np.int64) * sets.width + level.last, codes)] = Outcome.RELATED
    return level


def _prune(level: PackedLevel) -> None:
    """Drop each candidate with a subset that was not kept. The two that it was joined from were."""
    for start in range(0, len(level.first) if level.size > 2 else 0, CHUNK):
        rows = start + np.flatnonzero(level.outcomes[start : start + CHUNK] == Outcome.RARE)
        level.outcomes[rows] = Outcome.PRUNED
        for place in range(level.size - 2):
            rows = rows[level.without(place, rows) >= 0]
        level.outcomes[rows] = Outcome.RARE


def _select(task: Task, level: PackedLevel, item_depths: Ints, earlier: Sequence[Level]) -> None:
    """Keep the candidates that pass the filter and reach their threshold."""
    counted = Counted(level, Outcome.RARE, Outcome.RARE)
    if skipped := filtered_out(task, counted, earlier):
        level.outcomes[counted.rows()[[itemset in skipped for itemset in counted]]] = Outcome.SKIPPED
    rows: Ints = np.flatnonzero((level.outcomes == Outcome.RARE) & (level.counts >= min(task.floor)))
    counts = level.counts[rows]
    depths = np.maximum(level.previous.depths[level.first[rows]], item_depths[level.last[rows]])
    stays = counts >= np.take(task.floor, depths)
    level.outcomes[rows[stays]] = Outcome.CARRIED
    level.outcomes[rows[counts >= np.take(task.least, depths)]] = Outcome.FREQUENT
    if (number := int(stays.sum()) + sum(len(each.kept) for each in earlier)) > MOST_ITEMSETS:
        raise TooMany("itemsets", level.size, number)
    level.keep(rows[stays], depths[stays])
