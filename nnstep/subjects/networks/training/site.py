"""Where a slip is made: one value, with what a rewriting may need to know around it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from nnstep.subjects.networks.hook import State
from nnstep.subjects.networks.training.tracer import Tracer
from nnstep.subjects.networks.units import Layer
from nnstep.terms.term import Operand, Quantity, Term, addends, rewrite, total


@dataclass(frozen=True)
class Scene:
    """What a slip must know of a scenario besides its model."""

    algorithm: str
    loss: str
    starts: dict[int, State]
    """The weights at the start of each epoch so far, by the step before it."""


@dataclass(frozen=True)
class Site:
    """A value that is about to be worked out."""

    scene: Scene
    tracer: Tracer
    quantity: Quantity
    term: Term

    @property
    def layer(self) -> Layer:
        return self.tracer.model.network.layers[self.quantity.at[0] - 1]

    @property
    def kind(self) -> str:
        """The role, with hidden signals and the changes of biases and thresholds told apart."""
        role, at = self.quantity.role, self.quantity.at
        if role == "signal" and at[0] < len(self.tracer.model.network.layers):
            return "hidden"
        return "offset change" if role == "change" and not at[2] else role

    def swap(self, kinds: str, change: Callable[[Term], Operand | None]) -> Term | None:
        """In a value of one of these kinds, replace the parts for which `change` has a replacement."""
        if self.kind not in kinds.split(", "):
            return None
        hits = []

        def noted(part: Term) -> Operand | None:
            hits.append(replacement := change(part))
            return replacement

        term = rewrite(self.term, noted)
        return term if any(hit is not None for hit in hits) else None

    def beside(self, slot: str, value: Quantity) -> Quantity | None:
        """The net or the output of this value's unit, for the same sample."""
        place = value.step - self.tracer.done - 1 if isinstance(value.step, int) else 0
        return self.tracer.cell(slot, value.at[0], value.at[1] - 1, place)

    def new_change(self, scale: Callable[[Term], Term]) -> Term | None:
        """A change with its own part scaled, and its momentum as it was."""
        if self.quantity.role != "change":
            return None
        first, *rest = addends(self.term)
        return total([scale(first), *rest])
