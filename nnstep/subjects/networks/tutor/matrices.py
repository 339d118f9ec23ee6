"""Whole matrices and gradients by the names that people type: `W2`, `a[1]`, `dW2`, `dE/dw14`."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property

from nnstep.core.text import plain
from nnstep.subjects.networks.hook import Slot
from nnstep.subjects.networks.lesson.context import Context
from nnstep.subjects.networks.lesson.matrices import is_flipped
from nnstep.subjects.networks.training.namer import GRADIENTS, UPDATED
from nnstep.terms.names import canonical
from nnstep.terms.term import Quantity, Step
from nnstep.tutor.lookup import Index

_LETTERS = {"z": "net", "a": "output", "w": "weight", "b": "offset"}
"""What these stand for before a layer's number, in a notation that has no other use for them."""
_OF_UNITS = ("net", "output", "signal")


def _spelled(name: str) -> str:
    """One spelling for W², W2, W[2], W^[2] and w^(2)."""
    return re.sub(r"\^?[\[(]?(\d+)[\])]?$", r"\1", canonical(name)).replace("^", "").replace("Δ", "∆").lower()


class Matrices:
    def __init__(
        self,
        index: Index,
        context: Context,
        find: Callable[[str, Step], list[Quantity]],
        cells: Callable[[int, str], list[tuple[int, int]]],
    ) -> None:
        """`find` looks up a name that is no gradient's, and `cells` lists the parameters that the index has."""
        self.index, self.context, self._find, self._cells = index, context, find, cells

    @cached_property
    def _slots(self) -> dict[str, Slot]:
        """By name."""
        names, slots = self.context.names, self.context.example.noted.keys() | self.context.model.start.keys()
        slots = {(slot, n) for slot, n in slots if n and slot not in GRADIENTS and (slot in (*UPDATED, *_OF_UNITS))}
        usual = {f"{letter}{n}": (slot, n) for letter, each in _LETTERS.items() for slot, n in slots if slot == each}
        named = usual | {_spelled(plain(names.matrix(*slot))): slot for slot in sorted(slots) if slot[0] != "alpha"}
        if self.context.last > 1 or not self.context.setup.matrix_view:
            return named
        return {name.removesuffix("1"): slot for name, slot in named.items()} | named  # One layer needs no number.

    def is_matrix(self, name: str) -> bool:
        """Whether this names a whole matrix, and no single value."""
        return _spelled(name) in self._slots and all(
            canonical(v.name) != canonical(name) for v in self.index.near().at(0).values()
        )

    def named(self, name: str, step: Step) -> list[Quantity]:
        """A matrix's cells, row by row as it is printed. In the matrix view it has all the samples of its batch."""
        if (slot := self._slots.get(_spelled(name))) is None:
            return []
        (what, layer), context, steps = slot, self.context, [step]
        if context.setup.matrix_view and isinstance(step, int) and step:
            steps = [*context.span(step)]
        if what in UPDATED:
            cells = [(*cell, steps[-1]) for cell in self._cells(layer, what.partition("_")[0])]
        else:
            cells = [(row, 0, each) for row in range(context.layers[layer - 1].size) for each in steps]
        if is_flipped(context, what, layer):
            cells.sort(key=lambda cell: (steps.index(cell[2]), cell[1]))
        ids = ((f"{plain(context.names.of(what, layer, row, i))}@{each}", each) for row, i, each in cells)
        return [value for key, each in ids if (value := self.index.at(each).get(key))]

    def gradient(self, name: str, step: Step) -> list[Quantity]:
        """The gradient of whatever follows `d`, `dE/d` or ∇. Where δ is ∂E/∂net, a net's is δ."""
        context, symbols = self.context, self.context.names.symbols
        losses = "|".join(re.escape(canonical(symbols[role])) for role in ("loss", "cost"))
        found = re.fullmatch(rf"(?:d(?:{losses}|[EJLCF]|[Ll]oss)/d|∇|(d))(.+)|(.+)\.grad", canonical(name))
        if not (found and context.network.gradient and isinstance(step, int) and step):
            return []
        inner = found[2] or found[3]
        parts = self._find(inner, step) or self._find(inner, 0)
        # Where no gradient is printed, students write dw13 for Δw13.
        if found[1] and not context.shows_gradients and (context.names.one_layer or not self.is_matrix(inner)):
            return []
        role = {"weight": "gradient", "net": "signal"}.get(parts[0].role) if parts else None
        if role is None or (role == "signal" and context.network.gradient.factor != 1):
            return []
        last = context.span(step)[-1]
        steps = [part.step if role == "signal" else last for part in parts]
        values = {(v.at, each): v for each in set(steps) for v in self.index.at(each).values() if v.role == role}
        return [value for part, each in zip(parts, steps, strict=True) if (value := values.get((part.at, each)))]
