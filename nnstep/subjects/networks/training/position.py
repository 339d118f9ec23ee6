"""Where a run stands between two updates, and a bounded record of such places."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from nnstep.subjects.networks.hook import State
from nnstep.subjects.networks.training.backends import Backend


@dataclass(frozen=True, eq=False)
class Position:
    backend: Backend
    packed: Any
    step: int
    """The last step done."""
    epoch: int = 1
    index: int = 0
    """The next update's place in the epoch."""
    updates: int = 0
    epoch_updates: int = 0
    """The updates so far in this epoch; at an epoch's start, those of the one before."""
    begun: bool = False
    stopped: str = ""

    @cached_property
    def state(self) -> State:
        return self.backend.unpack(self.packed)


class Thinned(list[Position]):
    """Evenly spaced positions: when there are too many, every other one goes."""

    def __init__(self, first: Position, most: int) -> None:
        super().__init__([first])
        self.most, self.spacing = most, 1

    def add(self, position: Position) -> None:
        self.append(position)
        if len(self) > self.most:
            self[:], self.spacing = self[::2], self.spacing * 2
