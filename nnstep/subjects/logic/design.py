"""The design: the smallest unit for a truth table; or why there is none, and two layers in its place."""

from __future__ import annotations

from collections import Counter
from functools import cache, lru_cache
from itertools import combinations, combinations_with_replacement, count, product

import numpy as np
from numpy.typing import NDArray

from nnstep.subjects.logic.units import Exact, Network, Point, TruthTable, Unit, net, size

MOST_INPUTS = 4
LARGEST_WEIGHT, LARGEST_SUM = 3, 8
"""No function of four inputs that one unit can compute needs more than the weights (3, 2, 2, 1)."""
MOST_EPOCHS = 5000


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


def fewest_products(table: TruthTable) -> tuple[Point, ...]:
    """The function as an OR of the fewest ANDs. In an AND, 1 stands for an input, −1 for its NOT, and 0 for neither."""
    wanted, covers = frozenset(table.rows_that(True)), dict[frozenset[int], Point]()
    for term in sorted(product((1, -1, 0), repeat=table.inputs), key=size):
        rows = frozenset(row for row in table.rows if net(term, table.x[row]) == _largest_net(term, table.low_in))
        if rows <= wanted:
            covers.setdefault(rows, term)
    largest = [rows for rows in covers if not any(rows < others for others in covers)]
    choices = (choice for length in count(1) for choice in combinations(largest, length))
    return tuple(covers[rows] for rows in next(choice for choice in choices if wanted == set().union(*choice)))


def _largest_net(weights: Point, low: int) -> int:
    return sum(max(weight, weight * low) for weight in weights)


def two_layers(table: TruthTable) -> Network:
    """A hidden unit for each AND, which fires only at its largest net. The output is off only when they all are."""
    hidden = []
    for term in fewest_products(table):
        all_hold = _largest_net(term, table.low_in)
        hidden.append(Unit(term, _threshold(all_hold - (1 - table.low_in), all_hold, table.strict)))
    none_fire = len(hidden) * table.low_out
    either = Unit((1,) * len(hidden), _threshold(none_fire, none_fire + (1 - table.low_out), table.strict))
    return Network(hidden, either)


@lru_cache(256)
def solve(table: TruthTable) -> Network:
    unit = smallest_unit(table)
    return Network((), unit) if unit else two_layers(table)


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
