"""One number that a student wrote, and whether it follows from other values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from nnstep.terms.term import Quantity
from nnstep.tutor.graph import Reworking
from nnstep.tutor.intervals import Interval, point
from nnstep.tutor.marks import Order, Verdict
from nnstep.tutor.written import Written

FINEST = 12
"""No one rounds by hand to more decimals than this."""
FARTHEST = 20
"""Rounding within a line is allowed to move its value by no more than so many half units."""


@dataclass(eq=False)
class Entry:
    """One number that a student wrote."""

    quantity: Quantity
    written: Written
    order: Order
    fewest: int
    """The fewest decimals at which it is judged."""
    in_key: bool = True
    """False at a step after the key's last."""
    verdict: Verdict = field(default="wrong", init=False)
    trivial: bool = field(default=False, init=False)
    """Whether it would have been carried, had a wrong value left anything to work out."""

    def __post_init__(self) -> None:
        self.value, self.tolerance = float(self.written.value), self.written.tolerance(self.fewest)
        self.places = max(min(self.written.decimals or 0, FINEST), self.fewest)

    def meets(self, intervals: Sequence[Interval]) -> list[Interval]:
        return [interval for interval in intervals if interval.meets(self.value, self.tolerance)]

    def fits(self, reworking: Reworking, quantity: Quantity) -> list[Interval]:
        """The ranges, one for each way of working the value out, that hold this number."""
        reach = reworking.reach(quantity)
        if (intervals := self.meets(reach)) or not reach[0].meets(self.value, FARTHEST * self.tolerance):
            return intervals
        return self.meets(reworking.to_places(reworking.least, parts=self.places).reach(quantity))

    def is_exactly(self, reworking: Reworking, quantity: Quantity) -> bool:
        """Whether it follows with nothing rounded but what was written down."""
        return bool(self.meets(reworking.to_places(FINEST).reach(quantity)))

    @property
    def is_true(self) -> bool:
        truth = float(self.quantity.value)
        return self.in_key and (self.value == truth or point(truth).meets(self.value, self.tolerance))
