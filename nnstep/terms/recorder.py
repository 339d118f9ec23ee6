"""The one place where a value is rounded as by hand, or replaced by a pinned one."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import TypeAlias

from nnstep.core.numbers import Number, rounded
from nnstep.terms.names import canonical
from nnstep.terms.term import Quantity, Step

Pins: TypeAlias = Mapping[tuple[str, Step], Fraction]
"""Values to go on from, by canonical name and step."""

LONGEST_FRACTION = 10**40
"""Under gradient descent a fraction's digits triple with each update. Past this it becomes a float."""


def work_out(quantity: Quantity, pins: Pins, *, exact: bool = False) -> None:
    """Give a quantity the value that later lines use: its definition's, rounded to its `places`; or its pin.

    A value that does not exist raises ValueError or ZeroDivisionError, and one that is too large, OverflowError.
    """
    assert quantity.definition is not None
    value = quantity.definition.value
    if pins and math.isfinite(value) and (pin := pins.get((canonical(quantity.name), quantity.step))) is not None:
        quantity.value, quantity.pinned = pin, True
    else:
        quantity.value = kept(value, quantity.places, exact=exact)


def kept(value: Number, places: int | None, *, exact: bool) -> Number:
    """What is written down of a value."""
    if not math.isfinite(value):
        raise OverflowError
    if places is not None:
        return rounded(value, places)
    return float(value) if isinstance(value, Fraction) and value.denominator > LONGEST_FRACTION and not exact else value
