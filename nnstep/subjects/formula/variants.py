"""Variants of typed formulas. What a given value means is not known, so each keeps the form that it has."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from nnstep.homework.redraw import Candidate, Redraw, step_of
from nnstep.homework.search import Concessions, Dice
from nnstep.page.work import Given
from nnstep.reading.document import fold
from nnstep.subjects.formula.work import Formula
from nnstep.terms.term import Quantity


class FormulaRedraw(Redraw):
    """Shares of 1 stay so, a 0/1 or ±1 coding stays one, and settings and symmetric matrices stay as they are."""

    def __init__(self, work: Formula, concessions: Concessions) -> None:
        super().__init__(work, concessions)
        keys = work.keys
        own = [given for given in work.givens() if given.words[0] in ("given", "each")]
        free = [given for given in own if keys.vary.choices.keys().isdisjoint(map(fold, given.words))]
        data = {*keys.each, *keys.differentiated, *keys.changing}
        has_arrays = any(given.axes for given in own)
        self.shares: list[Sequence[Quantity]] = []
        for given in free:
            name, rows = given.words[-1], _rows(given)
            values = {Fraction(cell.value) for other in own if other.words == given.words for cell in other.flat}
            is_setting = not given.axes and name not in data and (has_arrays or bool(keys.changing) or _is_tiny(values))
            if is_setting or _is_symmetric(given) or values == {0}:
                self.cells |= {cell: (Fraction(cell.value),) for cell in given.flat}
            elif given.axes and all(map(_are_shares, rows)):
                self.shares += rows
            elif len(values) == 2 and 1 in values and values <= {-1, 0, 1}:
                self.cells |= dict.fromkeys(given.flat, sorted(values))

    def draw(self, dice: Dice) -> Candidate:
        drawn = dict(zip(self.cells, super().draw(dice), strict=True))
        for row in self.shares:
            drawn |= zip(row, _shares_like([Fraction(cell.value) for cell in row], dice), strict=True)
        return list(drawn.values())

    def nudge(self, candidate: Candidate, failed: str, dice: Dice) -> Candidate:
        """Shares change together."""
        old, new = (
            dict(zip(self.cells, each, strict=True)) for each in (candidate, super().nudge(candidate, failed, dice))
        )
        for row in (row for row in self.shares if any(old[cell] != new[cell] for cell in row)):
            new |= zip(row, _shares_like([Fraction(cell.value) for cell in row], dice), strict=True)
        return list(new.values())


def _rows(given: Given) -> Sequence[Sequence[Quantity]]:
    return given.cells if given.axes == 2 else [given.flat]


def _is_tiny(values: set[Fraction]) -> bool:
    return 0 < max(map(abs, values)) < Fraction(1, 1000)


def _is_symmetric(given: Given) -> bool:
    rows = [tuple(cell.value for cell in row) for row in given.cells]
    return given.axes == 2 and len(rows) > 1 and rows == list(zip(*rows, strict=True))


def _are_shares(row: Sequence[Quantity]) -> bool:
    return len(row) > 1 and min(cell.value for cell in row) >= 0 and sum(cell.value for cell in row) == 1


def _shares_like(shares: Sequence[Fraction], dice: Dice) -> list[Fraction]:
    """Other shares of 1, with as many that are 0: one class's code becomes another's."""
    count = sum(map(bool, shares))
    unit = (
        step_of(shares)
        if count == 1
        else min(step_of(shares), Fraction(1, 10 if count < 6 else 20 if count < 12 else 1000))
    )
    cuts = [0, *sorted(dice.shuffled(range(1, int(1 / unit)))[: count - 1]), int(1 / unit)]
    return dice.shuffled([*((b - a) * unit for a, b in pairwise(cuts)), *[Fraction(0)] * (len(shares) - count)])
