"""The way that one or two numbers go as they are updated: along the curve that they descend, or across its levels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from nnstep.page.figures import BREAK
from nnstep.page.plane import Bounds, Point, contour, frame
from nnstep.subjects.formula.arrays import Value
from nnstep.subjects.formula.engine import Step
from nnstep.subjects.formula.plan import Plan
from nnstep.terms.grid import Floats
from nnstep.terms.spell import as_printed
from nnstep.terms.term import Operation
from nnstep.toolkit import Mark, Plot, Quantity, Scene, Series, Term, say

CURVE_POINTS, MOST_OPERANDS = 120, 2000


def _moving(plan: Plan) -> int:
    return sum(len(plan.names[name].cells) for name in plan.keys.changing)


def has_surface(plan: Plan) -> bool:
    """Whether every step descends the same function, of one number or two."""
    return bool(plan.keys.learn) and _moving(plan) <= 2 and not plan.keys.each


def is_drawn(plan: Plan) -> bool:
    return has_surface(plan) or _moving(plan) == 2


class Travel:
    def __init__(self, steps: Sequence[Step]) -> None:
        self.first, self.plan = steps[0], steps[0].plan
        self.start = self._cells(self.first.values)
        ends = (self.start, *(self._cells(step.new) for step in steps))
        self.places = np.array([[float(cell.value) for cell in cells] for cells in ends]).T
        """A column for the start, and one for the end of each step."""

    def _cells(self, values: dict[str, Value]) -> list[Quantity]:
        return [cell for name in self.plan.keys.changing for cell in values[name].cells]

    def heights(self, places: Floats) -> Floats:
        """The last value at each of these places. It is not finite where it does not exist."""
        known: dict[Term, Any] = dict(zip(self.start, places, strict=True))

        def worked(term: Term) -> Any:
            if isinstance(term, Operation):
                return term.operator.array(*map(worked, term.operands))
            return known[term] if term in known else np.float64(term.value)

        with np.errstate(all="ignore"):
            for cell in (cell for line in self.plan.forward for cell in self.first.values[line.name].cells):
                known[cell] = last = worked(as_printed(cell.definition or cell))
        heights: Floats = np.broadcast_to(last, places.shape[1:])
        return heights

    def _is_above(self, level: float, places: Floats) -> Any:
        return self.heights(places) > level

    @cached_property
    def way(self) -> list[Point]:
        points = self.places if len(self.start) == 2 else [self.places[0], self.heights(self.places)]
        return list(zip(*np.array(points).tolist(), strict=True))

    @cached_property
    def bounds(self) -> Bounds | None:
        """A vector's frame holds the origin, so that its direction is seen. A curve makes its own frame."""
        if len(self.start) == 1:
            return None
        is_vector = len(self.plan.keys.changing) == 1
        return frame(np.c_[self.places, np.zeros(2)] if is_vector else self.places, ())

    @cached_property
    def ground(self) -> list[Point]:
        """The curve; or the levels through the start, the middle and the end of the way."""
        if self.bounds is None:
            margin = np.ptp(self.places) / 3 or 1
            across = np.linspace(self.places.min() - margin, self.places.max() + margin, CURVE_POINTS)
            return list(zip(across.tolist(), self.heights(across[None]).tolist(), strict=True))
        if not has_surface(self.plan) or self.first.operands > MOST_OPERANDS:
            return []
        levels = np.unique(self.heights(self.places[:, [0, self.places.shape[1] // 2, -1]]))
        pieces = (contour(partial(self._is_above, level), self.bounds) for level in levels)
        return [point for level in pieces for piece in level for point in (*piece[:2], BREAK)]

    def plot(self, taken: int) -> Plot:
        """The way after so many steps, in a frame that holds all of it."""
        way = [point for point in self.way[: taken + 1] if np.isfinite(point[1])]
        ground = [point if np.isfinite(point[1]) else BREAK for point in self.ground]
        series = [Series("", ground, tone="muted"), Series("", way), Series("", way, "points")]
        up = self.start[1].symbol if self.start[1:] else self.plan.names[self.plan.last].symbol
        title = say("The path of the steps", "迭代的轨迹")
        return Plot("way", title, self.start[0].symbol, up, [each for each in series if each.points], self.bounds)


def scene(step: Step, steps: Sequence[Step]) -> Scene:
    """The step is drawn as an arrow when the last of its new values is known."""
    taken, travel = step.number - 1, Travel(steps)
    plot, ends = travel.plot(taken), travel.way[taken : taken + 2]
    if ends[0] == ends[1] or not np.isfinite(ends).all():
        return Scene(plot)
    place, arrow = len(plot.series), Series("", ends, "arrow", "changed")
    last = list(step.new.values())[-1].cells[-1]
    return Scene(replace(plot, series=[*plot.series, arrow]), {last.id: Mark(changes={place: arrow})}, [place])
