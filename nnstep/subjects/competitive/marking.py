"""What is asked, what a unit's weights are called together, and marking that follows a student's own winner."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from nnstep.subjects.competitive.hands import is_idle
from nnstep.subjects.competitive.words import ROLES
from nnstep.terms.term import Step
from nnstep.toolkit import Quantity, Symbol, Term, say
from nnstep.tutor.exercise import Exercise
from nnstep.tutor.lookup import Index
from nnstep.tutor.marker import Marker
from nnstep.tutor.questions import Blank, Part, Questions
from nnstep.tutor.written import Written

_NAMED = re.compile(r"[^\W\d]+ ?(\d+) ?[^\W\d]*")


class Units(Index):
    def groups(self, step: Step) -> dict[str, list[Quantity]]:
        """w2 for all the weights of unit 2, D(2) for D2, and the winner by its other names."""
        groups: dict[str, list[Quantity]] = {}
        for value in self.at(step).values():
            if len(value.at) == 2 and isinstance(value.symbol, Symbol):
                groups.setdefault(f"{value.symbol.base}{value.at[0]}", []).append(value)
            elif value.role == "winner":
                groups |= {name: [value] for name in ("winner", "J", "j*", "获胜神经元")}
            elif value.role == "distance" and isinstance(value.symbol, Symbol):
                groups[f"{value.symbol.base}({value.at[0]})"] = [value]
        return {name: sorted(values, key=self.place) for name, values in groups.items()}


class AnyWinner(Exercise):
    def routes(self, quantity: Quantity) -> Sequence[Term] | None:
        return [quantity.origin.general] if quantity.origin else None


class NamedWinner(Marker):
    def figures(self, answer: Any, values: Sequence[Quantity]) -> list[Written]:
        """The winner may be given as `unit 4` or `w4`, and its class as `class 2`."""
        named = values[0].role in ("winner", "class") and _NAMED.fullmatch(str(answer).strip())
        return super().figures(named[1] if named else answer, values)


class Parts(Questions):
    how_to_write = (say("Leave out the weights of a unit that does not move.", "没有调整的神经元，权值不必填写。"),)

    @cached_property
    def parts(self) -> Mapping[str, Part]:
        roles = {value.role for value in self.work.values(1)}
        parts = {
            "normalised": Part(ROLES["normalised"], ("normalised",)),
            "distances": Part(ROLES["distance"], ("distance",)),
            "winners": Part(ROLES["winner"], ("winner", "class"), ("neighbour", "direction")),
            "weights": Part(ROLES["weight"], ("weight",), ("moved",)),
        }
        return {name: part for name, part in parts.items() if roles.intersection(part.roles)}

    def blank(self, index: Index, value: Quantity) -> Blank:
        blank = super().blank(index, value)
        if value.role == "class":  # It is read off, and takes no more work than the winner does.
            return blank._replace(guessable=True)
        return blank._replace(usual=False) if is_idle(value) else blank
