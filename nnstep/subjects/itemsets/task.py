"""What is to be mined, and the textbook's way of doing it."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from nnstep.subjects.itemsets import measures
from nnstep.subjects.itemsets.baskets import Baskets, Ints, Itemset, Mask
from nnstep.subjects.itemsets.measures import Counts, Quotient


@dataclass(frozen=True)
class Method:
    """The choices that a student can get wrong, each as the textbook makes it."""

    least: Callable[[Fraction], int] = math.ceil
    """From support × N to the smallest count that is frequent."""
    reaches: Callable[[Any, Any], Any] = operator.ge
    combine: np.ufunc = np.bitwise_and
    prunes: bool = True
    adds_children: bool = False
    confidence: Quotient = measures.confidence
    lift: Quotient = measures.lift

    def measure(self, name: str, counts: Counts) -> Any:
        if name in measures.FURTHER:
            return measures.FURTHER[name](counts)
        quotients = {"support": measures.support, "confidence": self.confidence, "lift": self.lift}
        top, bottom = quotients[name](counts)
        return top / bottom


TEXTBOOK = Method()


class TooMany(Exception):
    """The work would pass a limit: on `candidates`, `itemsets` or `rules`, at itemsets of this size."""

    def __init__(self, what: str, size: int, number: int) -> None:
        super().__init__(what, size, number)
        self.what, self.size, self.number = what, size, number


@dataclass(frozen=True)
class Task:
    baskets: Baskets
    """With ancestors added."""
    minimums: Sequence[Fraction]
    """The minimum support in baskets, perhaps not whole, for each level of the hierarchy."""
    depths: Ints
    """Each item's level in the hierarchy, from 0."""
    parents: Sequence[Sequence[int]] = ()
    ancestors: Sequence[Sequence[int]] = ()
    """One list an item, as `parents` has; or none at all, with no hierarchy."""
    same_level: bool = False
    filter: str = "none"
    max_size: int | None = None
    min_confidence: Fraction | None = None
    min_lift: Fraction | None = None
    max_consequent: int | None = None
    method: Method = TEXTBOOK

    @property
    def wants_rules(self) -> bool:
        return self.min_confidence is not None or self.min_lift is not None

    @cached_property
    def least(self) -> Ints:
        """The count that makes a set frequent, by the level of its deepest item."""
        return np.array([self.method.least(minimum) for minimum in self.minimums])

    @cached_property
    def floor(self) -> Ints:
        """The count that keeps a set for joining: a deeper item may yet lower its threshold."""
        return self.least if self.same_level else np.minimum.accumulate(self.least[::-1])[::-1]

    def depth(self, itemset: Itemset) -> int:
        return int(self.depths[list(itemset)].max())

    def related(self, first: Ints, second: Ints) -> Mask:
        """Whether one item of each pair is an ancestor of the other."""
        return np.isin(first.astype(np.int64) * self.baskets.width + second, self._kin)

    @cached_property
    def _kin(self) -> Ints:
        pairs = [sorted((item, other)) for item, above in enumerate(self.ancestors) for other in above]
        return np.array([low * self.baskets.width + high for low, high in pairs], np.int64)

    def confident(self, counts: Counts) -> Any:
        return self._reaches(self.method.confidence(counts), self.min_confidence)

    def lifted(self, counts: Counts) -> Any:
        return self._reaches(self.method.lift(counts), self.min_lift)

    def _reaches(self, quotient: tuple[Any, Any], minimum: Fraction | None) -> Any:
        """top/bottom ≥ minimum, in whole numbers: Python's own, where 64 bits might not hold them."""
        if minimum is None:
            return np.ones(np.shape(quotient[0]), bool)
        largest = max(minimum.as_integer_ratio()) * (self.baskets.total + len(self.baskets.rows)) ** 2
        top, bottom = (np.asarray(part).astype(np.int64 if largest < 2**63 else object) for part in quotient)
        return np.asarray(self.method.reaches(top * minimum.denominator, bottom * minimum.numerator), bool)
