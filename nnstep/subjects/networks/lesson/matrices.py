"""The matrix view: an update in a line a layer, each with whole matrices."""

from __future__ import annotations

from nnstep.subjects.networks.lesson.context import Context


def is_flipped(context: Context, slot: str, layer: int) -> bool:
    """Whether a slot's matrix is printed as the transpose of the engine's, which has a row a unit."""
    if slot.startswith("weight"):
        return context.setup.specs[layer - 1].by_inputs
    return context.names.symbols["samples"] == "rows"
