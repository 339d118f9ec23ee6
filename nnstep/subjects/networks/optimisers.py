"""Optimisers: how a gradient becomes the change of a weight. Each has its own `change`, and its words.

The "gradient" is δ·x, which is −∂E/∂w unless the scenario has `delta: gradient`. Then `rate` is −η.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar, TypeAlias

from nnstep.core.maths import Maths
from nnstep.core.numbers import Number
from nnstep.core.text import Phrase, say
from nnstep.subjects.networks.hook import Note, Slot, State
from nnstep.terms.grid import Matrix
from nnstep.terms.term import Quantity

Memory: TypeAlias = dict[str, Matrix]
"""What an optimiser keeps of one parameter between updates. It starts as zeros."""
OwnNote: TypeAlias = Callable[[str, Matrix], Matrix]

PREFIXES = {"change": "Δ"}
"""Each value that an optimiser notes, with what is printed before the parameter's name: Δw14."""


@dataclass(frozen=True)
class Optimiser:
    """Plain gradient descent."""

    rate: Matrix
    """η, with the sign or factor that the scenario's conventions put before it."""

    remembers: ClassVar[tuple[str, ...]] = ()
    """The names in its memory."""
    remark: ClassVar[Phrase] = ""
    """What a one-layer rule's step says of its changes, if they do not simply follow the input."""

    def change(self, gradient: Matrix, memory: Memory, note: OwnNote) -> Matrix:
        """Δw = η·δ·x"""
        return note("change", self.rate * gradient)

    def move(self, state: State, slot: Slot, gradient: Matrix, note: Note) -> None:
        """w ← w + Δw, in the state. The memory is kept there too: a weight's last change is its `weight_change`."""
        name, layer = slot
        memory = {what: state[f"{name}_{what}", layer] for what in self.remembers}
        change = self.change(gradient, memory, lambda what, value: note(f"{name}_{what}", layer, value))
        state[slot] = note(name, layer, state[slot] + change)
        for what, value in memory.items():
            state[f"{name}_{what}", layer] = value

    def settings(self) -> list[Quantity]:
        """Its given numbers besides η."""
        return []

    def conventions(self, typed: Callable[[Number], Maths]) -> Iterator[tuple[str, Phrase]]:
        """Each of its keys, with a sentence on what is in force. `typed` prints a given number."""
        return iter(())


@dataclass(frozen=True)
class Momentum(Optimiser):
    share: Matrix
    """α."""
    damped: bool
    """Whether `rate` has the factor 1 − α."""

    remembers = ("change",)
    remark = say("Each change adds a share of the one before it.", "每个调整量都加上了上一次调整量的一部分（动量项）。")

    def change(self, gradient: Matrix, memory: Memory, note: OwnNote) -> Matrix:
        """Δw = η·δ·x + α·Δw(t−1)"""
        memory["change"] = note("change", self.rate * gradient + self.share * memory["change"])
        return memory["change"]

    def settings(self) -> list[Quantity]:
        return [self.share.at(0, 0)]

    def conventions(self, typed: Callable[[Number], Maths]) -> Iterator[tuple[str, Phrase]]:
        [share] = self.settings()
        value, a = typed(share.value), share.symbol
        yield (
            "momentum",
            say("Each change adds {a} of the one before.", "每个调整量都加上上一次调整量的 {a} 倍。", a=value),
        )
        damped = say("The rest of the change is multiplied by 1 − {a}.", "调整量的其余部分要乘以 1 − {a}。", a=a)
        undamped = say("The rest of the change has no factor 1 − {a}.", "调整量的其余部分不乘 1 − {a}。", a=a)
        yield "damped_momentum", damped if self.damped else undamped
