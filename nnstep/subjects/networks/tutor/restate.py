"""A network's scenario written out again with other given numbers."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from nnstep.catalog import as_typed
from nnstep.core.numbers import typed
from nnstep.subjects.networks.hook import State
from nnstep.subjects.networks.lesson.context import Context
from nnstep.subjects.networks.lesson.result import trained

X, D = ("given", 0), ("target", 0)
"""The slots of the samples, beside the model's own."""


def givens(context: Context) -> State:
    """The starting state and any samples that the scenario lists, as new arrays of fractions."""
    model, exact = context.model, np.vectorize(context.model.samples.exact, [object])
    samples = {} if context.keys.data else {X: exact(model.samples.x), D: exact(model.samples.d)}
    return {slot: matrix.copy() for slot, matrix in model.start.items()} | samples


def restated(context: Context, given: State) -> dict[str, Any]:
    """The scenario's data with these numbers, and without what speaks of the old ones."""
    start = {slot: matrix for slot, matrix in given.items() if slot not in (X, D)}
    # A run that has not begun has its first weights for its last, and need not prepare for exact work.
    unrun = Context(context.setup, replace(context.model, start=start, exact=False))
    data: dict[str, Any] = as_typed(trained(unrun, context.setup.document.folder / "scenario.yaml"))
    if context.keys.form == "dual":
        data["form"] = "dual"
    if X not in given:
        return data
    key, samples = str(context.setup.dataset.key[0]), list(map(_sample, given[X].T, given[D].T))
    cuts = pairwise([*sorted(context.model.samples.starts), len(samples)])
    del data[key]
    return data | {key: [samples[first:last] for first, last in cuts] if key == "sequences" else samples}


def _sample(x: Any, d: Any) -> dict[str, Any]:
    targets = list(map(typed, d))
    return {"x": list(map(typed, x))} | ({"d": targets if targets[1:] else targets[0]} if targets else {})
