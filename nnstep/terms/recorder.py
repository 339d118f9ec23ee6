"""The one place where a value is rounded as by hand, or replaced by a pinned one."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import TypeAlias

from nnstep.core.numbers import rounded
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
    if not math.isfinite(value := quantity.definition.value):
        raise OverflowError
    if pins and (pin := pins.get((canonical(quantity.name), quantity.step))) is not None:
        value, quantity.pinned = pin, True
    elif quantity.places is not None:
        value = rounded(value, quantity.places)
    elif isinstance(value, Fraction) and value.denominator > LONGEST_FRACTION and not exact:
        value = float(value)
    quantity.value = value
