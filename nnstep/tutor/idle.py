"""Answers that take no work: a 0, an unchanged weight, a threshold's output."""

from __future__ import annotations

import math

from nnstep.terms.functions import ARGMAX, ARGMIN, INDICATORS, Threshold
from nnstep.terms.term import Operation, Quantity, Term, quantities
from nnstep.tutor.lookup import Index

MOST_DECIMALS = 6
UNSEEN = 10.0**-MOST_DECIMALS
"""No one is asked to show a smaller change than this."""


def start_of(index: Index, value: Quantity) -> Quantity | None:
    """What the value was before step 1, if it is one that is learned."""
    return index.namesake(value, 0)


def before(index: Index, value: Quantity) -> Quantity | None:
    """The value that this one replaces: a new weight's old one, and a final weight's first."""
    if isinstance(value.definition, Quantity) and value.definition.name == value.name:
        return start_of(index, value)
    operands = quantities(value.definition) if value.definition else ()
    return next((old for old in operands if old.name == value.name and not old.previous), None)


def change(index: Index, value: Quantity) -> float:
    """How far the value is from the one that it replaces, or else from 0."""
    old = before(index, value)
    return abs(float(value.value - (old.value if old else 0)))


def decimals_to_show(amount: float) -> int:
    """The fewest decimals at which an amount is a whole unit of the last place: 4 for 0.00022."""
    return max(0, math.ceil(-math.log10(amount) - 1e-9)) if UNSEEN <= amount < 1 else 0


def is_decision(value: Quantity) -> bool:
    """Whether a threshold or a comparison gives the value, so that there are only a few to guess from."""

    def decides(term: Term | None) -> bool:
        if not isinstance(term, Operation):
            return False
        operator = term.operator
        if isinstance(operator, Threshold) or operator in INDICATORS:
            return value.value in (-1, 0, 1)
        return operator in (ARGMIN, ARGMAX) or any(map(decides, term.operands))

    return decides(value.definition)


def is_a_repeat(value: Quantity) -> bool:
    """Whether it is a result that only says again what the last step left, as a final weight does."""
    return value.step == "final" and isinstance(value.definition, Quantity) and value.definition.step != "final"
