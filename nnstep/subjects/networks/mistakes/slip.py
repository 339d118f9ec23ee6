"""What a classic mistake is, and how a run is made to commit one."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeAlias

from nnstep.core.text import Text
from nnstep.subjects.networks.activations import WINNER_TAKES_ALL
from nnstep.subjects.networks.hook import State
from nnstep.subjects.networks.training.model import Model, Update
from nnstep.subjects.networks.training.tracer import unknown
from nnstep.subjects.networks.units import Layer
from nnstep.terms.term import Operand, Quantity, Term, addends, rewrite, total

MOST_REPEATS = 50
"""With a mistake, repeating a sample may never make it right."""


class Value(NamedTuple):
    """A value that is about to be worked out, with its right formula in `term`, and the update that it is part of."""

    update: Update
    quantity: Quantity
    term: Term
    epoch_starts: dict[int, State]
    """The weights at the start of each epoch so far, by the step before it."""

    @property
    def model(self) -> Model:
        return self.update.model

    @property
    def layer(self) -> Layer:
        return self.model.network.layers[self.quantity.at[0] - 1]

    @property
    def kind(self) -> str:
        """The value's role; but `hidden` for a hidden δ, and `offset change` or `offset gradient` for a bias's.

        A multi-class perceptron's signal is a `contest`. With augmented samples it is a `test`, and a·y is a `net`.
        """
        role, at = self.quantity.role, self.quantity.at
        if role == "signal" and at[0] < len(self.model.network.layers):
            return "hidden"
        if role == "signal" and (self.model.names.augmented or self.layer.activation is WINNER_TAKES_ALL):
            return "test" if self.model.names.augmented else "contest"
        if role == "margin":
            return "net"
        return f"offset {role}" if role in ("change", "gradient") and not at[2] else role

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

    def of_same_unit(self, slot: str, value: Quantity) -> Quantity | None:
        """The net or the output of this value's unit, for the same sample."""
        place = value.step - self.update.done - 1 if isinstance(value.step, int) else 0
        return self.update.cell(slot, value.at[0], value.at[1] - 1, place)

    def scaled_change(self, scale: Callable[[Term], Term]) -> Term | None:
        """A gradient scaled; or the first term, η·δ·x, of a change that does not read it. The momentum stays."""
        if self.quantity.role == "gradient":
            return scale(self.term)
        if self.quantity.role != "change" or ((gradient := self.model.network.gradient) and gradient.followed):
            return None
        first, *rest = addends(self.term)
        return total([scale(first), *rest])


Rewriting: TypeAlias = Callable[[Value], Term | None]


class ClassicMistake(NamedTuple):
    """A classic mistake: what was done wrong, how to do it right, and the wrong formula."""

    name: str
    chinese_name: str
    mistake: Text
    remedy: Text
    rewriting: Rewriting
    local: bool
    """Whether it can be made at one step of a right run, without the steps before."""
    repeats: bool
    """False for the mistake of going on to the next sample when the same one should be tried again."""

    def rewritten(self, update: Update, quantity: Quantity, starts: dict[int, State] | None = None) -> Term | None:
        """The value's formula with this mistake in it, or None if that is the right one."""
        if quantity.definition is None:
            return None
        return self.rewriting(Value(update, quantity, quantity.definition, {} if starts is None else starts))

    def made_in(self, model: Model) -> Model:
        """The model of someone who makes this mistake throughout."""
        plan = replace(model.plan, on_change=model.plan.on_change if self.repeats else "", most_repeats=MOST_REPEATS)
        return replace(model, slip=partial(self.rewritten, starts={}), plan=plan)


def applicable(slips: Iterable[ClassicMistake], model: Model) -> list[ClassicMistake]:
    """The mistakes that change the working of this model's first update."""
    tracer = unknown(model, model.batches(1)[0])
    tracer.learn()
    values = [value for step in range(model.first_step + 1, tracer.last_step + 1) for value in tracer.values(step)]
    return [
        slip
        for slip in slips
        if any(slip.rewritten(tracer, value) for value in values)
        or (not slip.repeats and model.plan.on_change == "repeat")
    ]
