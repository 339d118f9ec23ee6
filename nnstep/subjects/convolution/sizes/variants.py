"""Variants of `shapes` have other counts of filters and units, and another input. A square image stays square."""

from __future__ import annotations

from nnstep.homework.redraw import Candidate, Redraw
from nnstep.homework.search import Dice


class ShapeRedraw(Redraw):
    def draw(self, dice: Dice) -> Candidate:
        return self._squared(super().draw(dice))

    def nudge(self, candidate: Candidate, failed: str, dice: Dice) -> Candidate:
        return self._squared(super().nudge(candidate, failed, dice))

    def _squared(self, candidate: Candidate) -> Candidate:
        sides = self.work.keys.input
        return [candidate[0], *candidate[:1], *candidate[2:]] if sides[2:] and sides[0] == sides[1] else candidate
