"""What a rule X ⇒ Y is judged by. The same lines serve arrays of counts, and terms with their working."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from nnstep.terms.functions import SQRT
from nnstep.terms.term import Term, apply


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
    product = n.left * n.right
    return n.both / (apply(SQRT, product) if isinstance(product, Term) else np.sqrt(product))


BASIC = ("support", "confidence", "lift")
FURTHER: dict[str, Callable[[Counts], Any]] = {
    measure.__name__: measure for measure in (leverage, conviction, kulczynski, cosine)
}
MEASURES = (*BASIC, *FURTHER)
