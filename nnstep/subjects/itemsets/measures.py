"""What a rule X ⇒ Y is judged by. The same lines serve arrays of counts, and terms with their working."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from nnstep.terms.functions import ABS, MAX, SQRT
from nnstep.terms.term import Operator, Term, apply


class Counts(NamedTuple):
    """The baskets that hold X and Y, those that hold X, those that hold Y, and all of them."""

    both: Any
    left: Any
    right: Any
    total: Any


Quotient: TypeAlias = Callable[[Counts], tuple[Any, Any]]
"""A measure as top and bottom, so that it can be compared with a threshold in whole numbers."""


def support(n: Counts) -> tuple[Any, Any]:
    return n.both, n.total


def confidence(n: Counts) -> tuple[Any, Any]:
    return n.both, n.left


def lift(n: Counts) -> tuple[Any, Any]:
    return n.total * n.both, n.left * n.right


def leverage(n: Counts) -> Any:
    return n.both / n.total - (n.left / n.total) * (n.right / n.total)


def conviction(n: Counts) -> Any:
    return (1 - n.right / n.total) / (1 - n.both / n.left)


def kulczynski(n: Counts) -> Any:
    return (n.both / n.left + n.both / n.right) / 2


def cosine(n: Counts) -> Any:
    return n.both / _applied(SQRT, n.left * n.right)


def all_confidence(n: Counts) -> Any:
    return n.both / _applied(MAX, n.left, n.right)


def max_confidence(n: Counts) -> Any:
    return _applied(MAX, n.both / n.left, n.both / n.right)


def jaccard(n: Counts) -> Any:
    return n.both / (n.left + n.right - n.both)


def imbalance_ratio(n: Counts) -> Any:
    return _applied(ABS, n.left - n.right) / (n.left + n.right - n.both)


def observed(n: Counts) -> list[list[Any]]:
    """The contingency table. Its rows are X and not X; its columns Y and not Y."""
    return [[n.both, n.left - n.both], [n.right - n.both, n.total - n.left - n.right + n.both]]


def expected(row: Any, column: Any, total: Any) -> Any:
    """What a cell with these margins would hold if X and Y were independent."""
    return row * column / total


def deviation(seen: Any, due: Any) -> Any:
    """A cell's share of χ²."""
    return (seen - due) ** 2 / due


def chi_square(n: Counts, named: Callable[[str, int, int, Any], Any] = lambda letter, i, j, value: value) -> Any:
    """A cell that is expected to be empty is empty, and adds nothing. `named` may give each O and E a name."""
    rows, columns, shares = (n.left, n.total - n.left), (n.right, n.total - n.right), []
    for i, j in CELLS:
        seen, due = named("O", i, j, observed(n)[i][j]), named("E", i, j, expected(rows[i], columns[j], n.total))
        if not isinstance(due, Term):
            shares.append(np.where(due > 0, deviation(seen, due), 0))
        elif due.value:
            shares.append(deviation(seen, due))
    return sum(shares)


def _applied(function: Operator, *operands: Any) -> Any:
    return apply(function, *operands) if isinstance(operands[0], Term) else function.array(*operands)


CELLS = ((0, 0), (0, 1), (1, 0), (1, 1))
BASIC = ("support", "confidence", "lift")
NULL_INVARIANT = (all_confidence, max_confidence, kulczynski, cosine, jaccard, imbalance_ratio)
"""Those that the baskets with neither side leave unchanged."""
FURTHER: dict[str, Callable[[Counts], Any]] = {
    measure.__name__: measure for measure in (leverage, conviction, chi_square, *NULL_INVARIANT)
}
MEASURES = (*BASIC, *FURTHER)
