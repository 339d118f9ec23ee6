"""The design: the smallest unit for a truth table; or why there is none, and two layers in its place."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import combinations_with_replacement, count, pairwise, product
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nnstep.subjects.logic.units import Exact, Network, Point, TruthTable, Unit, net, size

MOST_INPUTS = 4
LARGEST_WEIGHT, LARGEST_SUM = 3, 8
"""No function of four inputs that one unit can compute needs more than the weights (3, 2, 2, 1)."""
MOST_EPOCHS = 5000

RowSet: TypeAlias = int
"""Bit r is set if row r is among them."""


@cache
def _whole_weights(inputs: int) -> NDArray[np.int_]:
    """A row each, the smallest first. Of two as small, the one that is larger in its first weights."""
    every = product(range(LARGEST_WEIGHT, -LARGEST_WEIGHT - 1, -1), repeat=inputs)
    return np.array(sorted((w for w in every if size(w) <= LARGEST_SUM), key=size))


def _threshold(below: Exact | None, above: Exact | None, strict: bool) -> Exact:
    """The whole number nearest to 0 at which a net of `above` fires and one of `below` does not."""
    least = 0 if below is None else max(0, below + (not strict))
    return least if above is None else min(least, above - strict)


def smallest_unit(table: TruthTable) -> Unit | None:
    """The whole weights with the least sum of sizes that satisfy every row; None if no weights do."""
    candidates, on = _whole_weights(table.inputs), np.array(table.on)
    nets = candidates @ np.array(table.x).T
    parted = nets.max(axis=1, where=~on, initial=-LARGEST_SUM - 1) < nets.min(axis=1, where=on, initial=LARGEST_SUM + 1)
    if not len(fitting := candidates[parted]):
        return None
    sizes = abs(fitting).sum(axis=1)
    units = (Unit(tuple(w), _threshold(*table.limits(w), table.strict)) for w in fitting[sizes == sizes[0]].tolist())
    return min(units, key=lambda unit: size([unit.threshold]))


def contradiction(table: TruthTable) -> tuple[Counter[int], Counter[int]]:
    """Rows that must fire, and as many that must not, whose inputs have the same sum. A row may count several times.

    Added up, their inequalities have the same two sides and opposite signs. A table that no unit computes has such
    rows (Farkas's lemma), and two of each suffice if it is complete.
    """

    def by_sum(fire: bool, each: int) -> dict[Point, tuple[int, ...]]:
        groups = list(combinations_with_replacement(table.rows_that(fire), each))
        return {tuple(map(sum, zip(*(table.x[row] for row in rows), strict=True))): rows for rows in groups[::-1]}

    sums = ((by_sum(True, each), by_sum(False, each)) for each in count(1))
    on, off = next((on, off) for on, off in sums if on.keys() & off.keys())
    shared = min(on.keys() & off.keys())
    return Counter(on[shared]), Counter(off[shared])


class Cut(NamedTuple):
    """A hidden unit, and the rows that it sets apart from those that earlier units have left. All have one target."""

    unit: Unit
    rows: RowSet
    on: bool


@lru_cache(8)
def _every_unit(points: tuple[Point, ...], strict: bool) -> dict[RowSet, Unit]:
    """Each set of rows on which one unit can fire, with the smallest unit that does. The smallest come first."""
    units: dict[RowSet, Unit] = {}
    for weights in _whole_weights(len(points[0])).tolist():
        nets = [net(weights, x) for x in points]
        levels = sorted(set(nets))
        for below, above in pairwise(levels):
            if (rows := sum(1 << row for row, value in enumerate(nets) if value >= above)) not in units:
                units[rows] = Unit(tuple(weights), _threshold(below, above, strict))
    return units


def _awkwardness(cuts: tuple[Cut, ...]) -> tuple[Exact, ...]:
    """Small weights are best; then an output unit that is a plain OR; then few negative weights."""
    weights = [weight for cut in cuts for weight in cut.unit.weights]
    return size(weights), not all(cut.on for cut in cuts), sum(weight < 0 for weight in weights)


def fewest_cuts(table: TruthTable) -> tuple[Cut, ...]:
    """Hidden units that set rows apart, one after another, until all that are left must not fire.

    An output unit can then follow the first of them that fires. With up to four inputs, no network of two layers
    has fewer hidden units than the shortest such list.
    """
    units, wanted = _every_unit(table.x, table.strict), sum(1 << row for row in table.rows_that(True))

    fired = np.array(list(units))

    def cuts(left: RowSet, on: bool) -> Iterator[Cut]:
        """A cut is not worth trying if a unit as small takes its rows too: fewer rows are never harder."""
        others, taken = left & (~wanted if on else wanted), [0]
        for rows in fired[fired & others == 0].tolist():
            if all(rows & left & ~earlier for earlier in taken):
                taken.append(rows & left)
                yield Cut(units[rows], rows & left, on)

    @cache
    def best(left: RowSet, length: int) -> tuple[Cut, ...] | None:
        if length == 1:
            last = fired[fired & left == wanted & left]
            return (Cut(units[last[0]], wanted & left, True),) if len(last) else None
        first = (cut for on in (True, False) for cut in cuts(left, on))
        lists = [(cut, *rest) for cut in first if (rest := best(left & ~cut.rows, length - 1))]
        return min(lists, key=_awkwardness, default=None)

    return next(found for length in count(2) if (found := best((1 << len(table.x)) - 1, length)))


class Solution(NamedTuple):
    network: Network
    cuts: tuple[Cut, ...] = ()


@lru_cache(256)
def solve(table: TruthTable) -> Solution:
    if unit := smallest_unit(table):
        return Solution(Network((), unit))
    cuts = fewest_cuts(table)
    hidden = tuple(cut.unit for cut in cuts)
    output = smallest_unit(table.through(hidden))
    assert output is not None
    return Solution(Network(hidden, output), cuts)


def is_separable(table: TruthTable) -> bool:
    """Whether one unit can compute a table of any width, such as what a student's hidden layer gives.

    The perceptron rule decides it: on whole numbers its weights either come to rest or come round again.
    """
    if table.inputs <= MOST_INPUTS:
        return smallest_unit(table) is not None
    signed = [tuple(value if on else -value for value in (*x, 1)) for x, on in zip(table.x, table.on, strict=True)]
    weights, seen = (0,) * (table.inputs + 1), set[Point]()
    while weights not in seen and len(seen) < MOST_EPOCHS:
        seen.add(weights)
        for x in signed:
            if net(weights, x) <= 0:
                weights = tuple(w + value for w, value in zip(weights, x, strict=True))
    return all(net(weights, x) > 0 for x in signed)
