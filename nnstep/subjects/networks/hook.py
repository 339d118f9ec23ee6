"""What the engines take and give, and how they hand over each value that has a name.

An engine writes `net = note("net", 1, w @ x)`. While training, `note` just returns the value. For a lesson it
also names the value and keeps its formula, and it may round it, so the engine goes on with what `note` returns.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from nnstep.terms.grid import Matrix

Slot: TypeAlias = tuple[str, int]
"""What a matrix holds and for which layer: ("net", 2). Layers count from 1; the inputs are layer 0."""

State: TypeAlias = dict[Slot, Matrix]
"""All that one update leaves for the next: the parameters, and what the optimiser and the network remember."""

Note: TypeAlias = Callable[[str, int, Matrix], Matrix]
"""Takes a value under its slot, and returns the value to go on with."""

Hook: TypeAlias = Callable[[int], Note]
"""Gives the note for a place in the batch: 0, unless a network with a memory takes its samples one by one."""

PARAMETERS = ("weight", "offset", "distortion")
"""The slots that are learned. An offset is a bias or a threshold."""


class Batch(NamedTuple):
    """The samples of one update, with a column for each."""

    x: Matrix
    d: Matrix
    index: Matrix
    """Which samples these are, counted from 0."""
    starts: tuple[bool, ...]
    """For a network with a memory, whether each sample begins a sequence."""


def _unchanged(slot: str, layer: int, value: Matrix) -> Matrix:
    return value


def silent(time: int) -> Note:
    """The hook that does nothing, with which the engine is plain numpy."""
    return _unchanged
