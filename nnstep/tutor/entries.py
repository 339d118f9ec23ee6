"""One number that a student wrote, and whether it follows from other values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from nnstep.terms.term import Quantity
from nnstep.tutor.graph import USUAL, Reworking
from nnstep.tutor.intervals import Interval, point
from nnstep.tutor.marks import Order, Verdict
from nnstep.tutor.written import Written

HONEST = 2
"""An answer that is right to so many decimals is never wrong."""
FINEST = 12
"""No one rounds by hand to more decimals than this."""
FARTHEST = 20
"""Rounding within a line is allowed to move its value by no more than so many half units."""


@dataclass(eq=False)
class Entry:
    quantity: Quantity
    written: Written
    order: Order
    wanted: int
    """The decimals that the exercise asks for."""
    in_key: bool = True
    """False at a step after the key's last."""
    strict: bool = False
    """Whether it is judged at the wanted decimals, though it is written with fewer."""
    verdict: Verdict = field(default="wrong", init=False)
    idle: bool = field(default=False, init=False)
    """Whether it is 0, or the value that it should replace."""
    no_work: bool = field(default=False, init=False)
    """Whether it would have been carried, had a wrong value left anything to work out."""

    def __post_init__(self) -> None:
        written, usual = self.written, max(USUAL, self.wanted)
        fewest = usual if written.is_arithmetic else self.wanted if self.strict else min(self.wanted, HONEST)
        self.value, self.tolerance = float(written.value), written.tolerance(fewest)
        self.places = max(min(written.decimals or 0, FINEST), fewest)
        """The decimals at which it is judged."""
        self.least = self.wanted if written.is_arithmetic and written.decimals == 0 else min(self.places, usual)
        """The fewest decimals of the values that were left out on the way to it."""

    def meets(self, intervals: Sequence[Interval]) -> list[Interval]:
        return [interval for interval in intervals if interval.meets(self.value, self.tolerance)]

    def is_near(self, value: float) -> bool:
        return self.value == value or point(value).meets(self.value, self.tolerance)

    def fits(self, reworking: Reworking, quantity: Quantity, least: int = 0) -> list[Interval]:
        """The ranges, one for each way of working the value out, that hold this number."""
        least = max(least, self.least)
        reach = reworking.to_places(least).reach(quantity)
        if (intervals := self.meets(reach)) or not reach[0].meets(self.value, FARTHEST * self.tolerance):
            return intervals
        return self.meets(reworking.to_places(least, parts=self.places).reach(quantity))

    def is_exactly(self, reworking: Reworking, quantity: Quantity) -> bool:
        """Whether it follows with nothing rounded but what was written down."""
        return bool(self.meets(reworking.to_places(FINEST).reach(quantity)))

    @property
    def is_true(self) -> bool:
        return self.in_key and self.is_near(float(self.quantity.value))
