"""Speed. Nothing here holds a formula: each backend runs an engine once, and repeats what it did with less overhead.

`Compiled` writes an update as Python over single floats, `Whole` as Python over whole numbers, and `Arrays`
repeats its numpy calls. `Rounded` works its terms again, in fractions. Code outside this folder imports them from
here.
"""

from __future__ import annotations

from nnstep.subjects.networks.fast.arrays import Arrays, Log
from nnstep.subjects.networks.fast.compiled import Compiled, Whole
from nnstep.subjects.networks.fast.emit import NotRational
from nnstep.subjects.networks.fast.rounded import Rounded
from nnstep.subjects.networks.training.backend import Backend, Traced
from nnstep.subjects.networks.training.model import Model

__all__ = ["Arrays", "Compiled", "Log", "Rounded", "fastest"]

COMPILED_SIZE = 150
"""Up to this many parameters × samples in an update, code over single numbers is faster than numpy."""
COMPILED_SEQUENCE = 20_000
"""The same for a network with a memory, which numpy must take a pattern at a time."""


def fastest(model: Model) -> Backend:
    """The backend for the steps after the first few. It depends on the scenario alone, never on what is shown."""
    multiplies = any(any(layer.products) for layer in model.network.layers)  # Its formula depends on the signs.
    if model.places and not (model.slip or model.pins or multiplies):
        return Rounded(model)
    if model.by_hand or (model.exact and (model.pins or model.network.kind.memory)):
        return Traced(model)
    if model.exact:
        try:
            return Whole(model)
        except NotRational:
            return Traced(model)
    work = model.size * max(map(len, model.batches(1)))
    sequence = model.network.kind.memory and model.size <= COMPILED_SIZE and model.plan.epochs >= 50
    return Compiled(model) if work <= (COMPILED_SEQUENCE if sequence else COMPILED_SIZE) else Arrays(model)
