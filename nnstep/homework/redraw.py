"""Variants for a subject with no recipe of its own: its given values are drawn anew."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from nnstep.core.problem import Problem, refuse
from nnstep.core.text import say
from nnstep.homework.search import Concessions, Dice, Fit, Miss, Recipe, check_waived, idle_key, shows, too_large
from nnstep.page.handwork import HandWork
from nnstep.page.work import Given
from nnstep.reading.vary import Choices, Ranges, stepped
from nnstep.terms.term import Quantity

MOST_VALUES, WIDEST = 1000, 2
VISIBLE = 0.002
"""A slip shows if it moves some value by this much."""
_STEPS = tuple(map(Fraction, ("1", "0.5", "0.1", "0.05", "0.01")))
_TENTH = Fraction(1, 10)

Candidate = list[Fraction]
"""A value for each given number."""


def step_of(values: Sequence[Fraction]) -> Fraction:
    """The largest round step that these values are all multiples of."""
    return next((step for step in _STEPS if not any(value % step for value in values)), _TENTH)


def alike(values: Sequence[Fraction], widened: int, *, signed: bool = True, zero: bool = False) -> tuple[Fraction, ...]:
    """Numbers as simple as these, and about as large."""
    step, reach = step_of(values), max(map(abs, values))
    reach = max(max(reach, (5 if step <= _TENTH else 2) * step) * Fraction(2) ** widened, 2 * step)
    if step > _TENTH and widened > 0:
        step = max(_STEPS[min(_STEPS.index(step) + widened, 2)], _TENTH)
    while reach / step > 500:
        step *= 10
    most = reach // step
    return tuple(k * step for k in range(-most if signed else 0, most + 1) if k or zero)


class Redraw(Recipe[Candidate]):
    def __init__(self, work: HandWork[Any], concessions: Concessions) -> None:
        if len(worked := work.board.values) > MOST_VALUES:
            raise too_large(say("values to work out", "个要计算的值"), MOST_VALUES)
        ranges: Ranges = work.keys.vary
        self.work, self.size, vary, waive = work, len(worked), ranges.choices, ranges.waive
        self.negotiable, self.original = not (vary or waive), _answers(worked)
        refuse(map(idle_key, vary.keys() - {word for given in work.givens() for word in given.words}))
        self.cells = {
            cell: _choices(given, vary, concessions.widened) or (Fraction(cell.value),)
            for given in work.givens()
            for cell in given.flat
        }
        self.slips = {name: slip for name, slip in work.slips.items() if any(map(slip.rewrite, worked))}
        self.conditions = {
            "defined": say("every value exists", "每个值都有定义"),
            **work.conditions,
            "steps": say("about as much working as the original", "计算量与原题相近"),
            **{name: shows(name) for name in self.slips},
        }
        check_waived(self, waive)
        self.waived = {*concessions.waived, *waive}

    def draw(self, dice: Dice) -> Candidate:
        return [dice.pick(choices) for choices in self.cells.values()]

    def nudge(self, candidate: Candidate, failed: str, dice: Dice) -> Candidate:
        changed, fresh = list(candidate), self.draw(dice)
        for place in (dice.below(len(changed)) for _ in range(2)):
            changed[place] = fresh[place]
        return changed

    def judge(self, candidate: Candidate) -> Miss | Fit:
        try:
            work = type(self.work)(self.work.with_givens(dict(zip(self.cells, candidate, strict=True))))
        except Problem:
            return Miss("defined")
        worked = work.board.values
        distances: dict[str, float] = {**work.board.unmet, "steps": abs(len(worked) - self.size) - self.size // 4}
        for name in (name for name in self.conditions if name not in self.waived):
            if slip := self.slips.get(name):
                moves = (abs(float(term.value - value.value)) for value in worked if (term := slip.rewrite(value)))
                distances[name] = VISIBLE - max(moves, default=0)
            if distances.get(name, 0) > 0:
                return Miss(name, distances[name])
        return Fit(_answers(worked))

    def scenario(self, candidate: Candidate) -> dict[str, Any]:
        data: dict[str, Any] = self.work.with_givens(dict(zip(self.cells, candidate, strict=True))).data
        return data

    def eased(self, concessions: Concessions, condition: str) -> Concessions | None:
        return replace(concessions, widened=concessions.widened + 1) if concessions.widened < WIDEST else None


def _choices(given: Given, vary: Mapping[str, Choices], widened: int) -> Sequence[Fraction]:
    """What each of these given numbers may become: as `vary` asks, as the subject says, or like the original's."""
    values = [Fraction(cell.value) for cell in given.flat]
    if asked := next((vary[word] for word in reversed(given.words) if word in vary), None):
        return stepped(*asked.ends, step_of([*values, *asked.ends])) if asked.ends else asked.values
    if given.choices is not None:
        return given.choices
    return alike(values, widened, signed=min(values) < 0, zero=0 in values)


def _answers(worked: Sequence[Quantity]) -> Hashable:
    return tuple(value.value for value in worked)
