"""A run as data: the JSON trace's `result`, and its scenario again with the trained weights or other numbers."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from nnstep.catalog import as_typed
from nnstep.core.numbers import Number, decimals, fixed, typed
from nnstep.core.problem import Fault, Problem
from nnstep.core.text import say
from nnstep.reading.document import fold
from nnstep.reading.fields import LARGEST
from nnstep.subjects.networks.hook import PARAMETERS, State
from nnstep.subjects.networks.lesson.context import Context
from nnstep.subjects.networks.lesson.gradients import last_gradients
from nnstep.subjects.networks.lesson.scores import classes_of
from nnstep.subjects.networks.reading.idle import idle_keys, without
from nnstep.subjects.networks.reading.moments import remembered

X, D = ("given", 0), ("target", 0)
"""The slots of the samples, beside the model's own."""


def result(context: Context) -> dict[str, Any]:
    end, plan, layers = context.run.last, context.model.plan, _layers(context, float)
    data: dict[str, Any] = {**layers[0], "updates": end.updates} if context.names.one_layer else {"layers": layers}
    if (alpha := end.state.get(("alpha", 1))) is not None:
        data["alpha"] = (alpha[0] if len(alpha) == 1 else alpha).astype(float).tolist()
    data |= {"stopped": end.stopped, "steps": end.step - context.model.first_step, "epochs": end.epoch - 1}
    data["outputs"] = context.outputs.tolist()
    if context.model.reports_loss:
        data["loss"] = float(context.run.assess(end, plan.training)[0])
    if labels := context.setup.dataset.labels:
        data["labels"] = list(labels)
    if not context.overflows and (classes := classes_of(context)):
        answers = classes.of(context.outputs)
        data["accuracy"] = float(classes.accuracy(answers, plan.training))
        if plan.held_out:
            data["test_accuracy"] = float(classes.accuracy(answers, plan.held_out))
    if plan.held_out:
        data["held_out"] = [index + 1 for index in plan.held_out]
    if not context.network.learns:
        from nnstep.subjects.networks.lesson.regions import regions

        if found := regions(context):
            data["regions"] = [region.as_data() for region in found]
    if context.ends_at_gradients and data["steps"]:
        data["gradients"] = _layers(context, float, last_gradients(context))
    if context.predicted:
        data["predictions"] = context.predictions.tolist()
    return data


def _layers(context: Context, spell: Callable[[Number], Any], state: State | None = None) -> list[dict[str, Any]]:
    """Each layer's parameters, by default the last, shaped as the scenario has them."""
    state, layers = state or context.run.last.state, []
    for spec, layer in zip(context.setup.specs, context.layers, strict=True):
        rows = [list(map(spell, row)) for row in state["weight", layer.number].tolist()]
        for unit, column in layer.gaps:
            rows[unit][column] = None
        flat = spec.own.weights.flat if spec.own.weights else context.names.one_layer and layer.size == 1
        if spec.by_inputs and not flat:
            rows = [list(row) for row in zip(*rows, strict=True)]
        entry = {"weights": rows[0] if flat else rows}
        for slot, key in (("offset", layer.offset), ("distortion", "distortion")):
            if (slot, layer.number) in state:
                values, written = list(map(spell, state[slot, layer.number].ravel().tolist())), spec.lookup(key)[0]
                bare = context.names.one_layer and layer.size == 1 and written and written.shared
                entry[key] = values[0] if bare else values
        layers.append(entry)
    return layers


def trained(context: Context, path: Path) -> dict[str, Any]:
    """The scenario with the trained weights in place of the first ones, for a file at this path."""
    _refuse_unusable(context)
    data = {fold(key): value for key, value in without(context.setup.document.data, idle_keys(context.setup)).items()}
    for key in ("weights", "bias", "threshold", "pin", "slip", "about", "vary", "moments"):
        data.pop(key, None)
    if context.keys.form == "dual":  # It cannot start from other weights than 0.
        del data["form"]
    if not context.setup.draws_samples:
        data.pop("seed", None)
    if (source := context.setup.dataset.path) is not None:
        same_drive = source.resolve().anchor == path.resolve().anchor
        file = Path(os.path.relpath(source.resolve(), path.resolve().parent)) if same_drive else source.resolve()
        data["data"] = {fold(key): value for key, value in data["data"].items()} | {"file": file.as_posix()}
    memory = remembered(context.network.updater, context.names, context.run.last.state)
    if memory and (context.keys.optimizer or context.keys.moments):
        lists = {name: list(map(_in_full, values)) for name, values in memory.items()}
        data["moments"] = {name: values if len(set(values)) > 1 else values[0] for name, values in lists.items()}
    layers = _layers(context, _in_full)
    if context.names.one_layer:
        return data | layers[0]
    written = [{}] * len(layers) if context.setup.sizes_listed or "layers" not in data else data["layers"]
    kept = [{fold(key): value for key, value in layer.items() if fold(key) != "units"} for layer in written]
    return data | {"layers": [old | new for old, new in zip(kept, layers, strict=True)]}


def _refuse_unusable(context: Context) -> None:
    """A run that overflowed leaves weights of no use, and a scenario cannot hold numbers past the limit."""
    end = context.run.last
    weights = (matrix for (slot, _), matrix in end.state.items() if slot in PARAMETERS)
    if end.stopped == "diverged":
        cause = say(
            "The run diverged: its values overflow, so nothing is saved.", "运行已发散（数值溢出），因此没有保存权值。"
        )
    elif any((abs(matrix) > LARGEST).any() for matrix in weights):
        cause = say(
            "A weight has overflowed the limit of 10^12 on a scenario's numbers, so nothing is saved.",
            "权值超出了例题中数值的上限 10^12，因此没有保存。",
        )
    else:
        return
    remedy = say("Use a smaller learning rate, or smaller inputs.", "请减小学习率或输入。")
    raise Problem(Fault(cause, remedy, file="--save"), language=context.setup.document.language)


def _in_full(value: Number) -> str:
    """Every digit that the value has, so that training goes on exactly where it stopped."""
    if isinstance(value, Fraction) and (places := decimals(value, 60)) is not None:
        return fixed(value, places)
    if isinstance(value, Fraction) and len(str(value)) < 100:
        return str(value)
    return repr(float(value)) if abs(float(value)) >= 1e-99 else "0"


def givens(context: Context) -> State:
    """The starting state and any samples that the scenario lists, as new arrays of fractions."""
    model, exact = context.model, np.vectorize(context.model.samples.exact, [object])
    samples = {} if context.keys.data else {X: exact(model.samples.x), D: exact(model.samples.d)}
    return {slot: matrix.copy() for slot, matrix in model.start.items()} | samples


def restated(context: Context, given: State) -> dict[str, Any]:
    """The scenario's data with these numbers, and without the keys that refer to the old ones, such as `about`."""
    start = {slot: matrix for slot, matrix in given.items() if slot not in (X, D)}
    # A run that has not begun has its first weights for its last, and need not prepare for exact work.
    unrun = Context(context.setup, replace(context.model, start=start, exact=False))
    data: dict[str, Any] = as_typed(trained(unrun, context.setup.document.folder / "scenario.yaml"))
    if context.keys.form == "dual":
        data["form"] = "dual"
    if X not in given:
        return data
    d = given[D].argmax(axis=0, keepdims=True) + Fraction(1) if context.show.has_contest else given[D]
    key, samples = str(context.setup.dataset.key[0]), list(map(_sample, given[X].T, d.T))
    cuts = pairwise([*sorted(context.model.samples.starts), len(samples)])
    del data[key]
    return data | {key: [samples[first:last] for first, last in cuts] if key == "sequences" else samples}


def _sample(x: Any, d: Any) -> dict[str, Any]:
    targets = list(map(typed, d))
    return {"x": list(map(typed, x))} | ({"d": targets if targets[1:] else targets[0]} if targets else {})
