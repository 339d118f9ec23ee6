"""What is asked of a Hopfield net, and another way to its weights."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

from nnstep.toolkit import Quantity, Term
from nnstep.tutor.exercise import Exercise
from nnstep.tutor.questions import Part, Questions


class Parts(Questions):
    @cached_property
    def parts(self) -> Mapping[str, Part]:
        """The energy is asked for after each round. That after each update is working."""
        roles = {role: words for role, words in self.work.roles.items() if role != "descent"}
        return {role: Part(words, (role,), ("descent",) if role == "energy" else ()) for role, words in roles.items()}


class Symmetry(Exercise):
    def routes(self, quantity: Quantity) -> Sequence[Term] | None:
        """A weight below the diagonal may be copied from above it."""
        if quantity.role != "weight" or quantity.definition is None or quantity.at[0] <= quantity.at[1]:
            return None
        return [quantity.definition, self._weights[quantity.at[::-1]]]

    @cached_property
    def _weights(self) -> dict[tuple[int, ...], Quantity]:
        return {weight.at: weight for weight in self.work.values(1)}
