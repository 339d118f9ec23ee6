"""Each slip as a rewriting of the textbook's definitions. It gives None where it changes nothing."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import TypeAlias, TypeGuard

from nnstep.core.maths import Symbol
from nnstep.core.numbers import rounded
from nnstep.subjects.networks.activations import thresholded
from nnstep.subjects.networks.training.site import Site
from nnstep.terms.functions import BIPOLAR, EQUALS, POWER, SIGMOID, SLOPE, TANH, Threshold, threshold
from nnstep.terms.term import (
    MINUS,
    MINUS_ONE,
    ONE,
    SUM,
    ZERO,
    Operation,
    Operator,
    Quantity,
    Term,
    addends,
    apply,
    quantities,
    rewrite,
    total,
)

Rewriting: TypeAlias = Callable[[Site], Term | None]
CHANGES, SIGNALS = "change, offset change", "signal, hidden"
READ_OFFSETS = f"net, output, loss, {SIGNALS}"
"""A threshold that stands outside the net is read wherever the net is."""


def _has(part: Term, role: str) -> TypeGuard[Quantity]:
    return isinstance(part, Quantity) and part.role == role


def _applies(part: Term, *operators: Operator) -> TypeGuard[Operation]:
    return isinstance(part, Operation) and part.operator in operators


def _is_offset(part: Term) -> bool:
    return _has(part, "weight") and not part.at[2]


def _is_link(part: Term) -> TypeGuard[Quantity]:
    """Whether this is the weight of a connection."""
    return _has(part, "weight") and not _is_offset(part)


def threshold_as_bias(site: Site) -> Term | None:
    return site.swap("offset change", lambda part: ONE if part is MINUS_ONE else None)


def threshold_added(site: Site) -> Term | None:
    added = site.swap(
        READ_OFFSETS,
        lambda part: total(part.operands) if _applies(part, MINUS) and _is_offset(part.operands[1]) else None,
    )
    return added or threshold_as_bias(site)


def bias_subtracted(site: Site) -> Term | None:
    *products, last = addends(site.term)
    return total(products) - last if site.kind == "net" and _is_offset(last) else None


def bias_left_out(site: Site) -> Term | None:
    return site.swap(READ_OFFSETS, lambda part: ZERO if _is_offset(part) else None)


def bias_not_trained(site: Site) -> Term | None:
    return ZERO if site.kind == "offset change" else None


def _transposed(site: Site, kinds: str) -> Term | None:
    def mirrored(part: Term) -> Term | None:
        if not _has(part, "weight") or part.at[1] == part.at[2]:
            return None
        layer, unit, column = part.at
        weights = site.tracer.state["weight", layer]
        rows, columns = weights.shape
        return weights.at(column - 1, unit - 1) if rows == columns and 0 < column <= columns else None

    return site.swap(kinds, mirrored)


def transposed_weights(site: Site) -> Term | None:
    return _transposed(site, "net, hidden")


def transposed_backward(site: Site) -> Term | None:
    return _transposed(site, "hidden")


def exponent_sign(site: Site) -> Term | None:
    return site.swap(
        "output", lambda part: apply(part.operator, -part.operands[0]) if _applies(part, SIGMOID, BIPOLAR) else None
    )


def tanh_for_bipolar(site: Site) -> Term | None:
    if site.kind not in ("output", "signal", "hidden"):
        return None
    function = site.layer.activation.of_unit(site.quantity.at[1] - 1)

    def as_tanh(part: Term) -> Term | None:
        if _applies(part, SLOPE) and (out := site.beside("output", site.quantity)):
            return 1 - apply(POWER, out, 2)
        return apply(TANH, *part.operands) if _applies(part, BIPOLAR) else None

    return site.swap(f"output, {SIGNALS}", as_tanh) if function.name == "bipolar-sigmoid" else None


def error_reversed(site: Site) -> Term | None:
    def reverse(part: Term) -> Term | None:
        if _applies(part, MINUS) and any(_has(operand, "target") for operand in part.operands):
            return part.operands[1] - part.operands[0]
        return None

    return site.swap("signal", reverse)


def slope_left_out(kind: str) -> Rewriting:
    return lambda site: site.swap(kind, lambda part: ONE if _applies(part, SLOPE) else None)


def _in_slope(site: Site, instead: Callable[[Quantity], Term | None]) -> Term | None:
    """A signal whose slope reads something else in place of the output."""

    def slope(part: Term) -> Term | None:
        if _applies(part, SLOPE) and any(_has(leaf, "output") for leaf in quantities(part)):
            return rewrite(part, lambda leaf: instead(leaf) if _has(leaf, "output") else None)
        return None

    return site.swap(SIGNALS, slope)


def sigmoid_twice(site: Site) -> Term | None:
    operators = {"sigmoid": SIGMOID, "bipolar-sigmoid": BIPOLAR, "tanh": TANH}
    return _in_slope(site, lambda out: apply(operators[site.layer.activation.of_unit(out.at[1] - 1).name], out))


def slope_from_net(site: Site) -> Term | None:
    return _in_slope(site, lambda out: site.beside("net", out))


def stray_two(site: Site) -> Term | None:
    return 2 * site.term if site.kind == "signal" and site.scene.loss else None


def loss_factor(site: Site) -> Term | None:
    factor = {"half-squared": Fraction(2), "squared": Fraction(1, 2)}.get(site.scene.loss)
    if factor is None:
        return None
    if site.kind == "loss" or (site.kind == "signal" and site.scene.algorithm == "backprop"):
        return factor * site.term
    return None if site.scene.algorithm == "backprop" else site.new_change(lambda change: factor * change)


def delta_sign(site: Site) -> Term | None:
    if site.scene.algorithm != "backprop":
        return None
    return error_reversed(site) or site.new_change(lambda change: -change)


def updated_weights(site: Site) -> Term | None:
    tracer, network = site.tracer, site.tracer.model.network

    def updated(part: Term) -> Term | None:
        if not _is_link(part) or any(network.layers[part.at[0] - 1].products):
            return None
        layer, row, column = part.at[0], part.at[1] - 1, part.at[2] - 1
        if (known := tracer.cell("weight", layer, row, column)) is not None:
            return known
        signal, out = tracer.cell("signal", layer, row), site.beside("output", site.quantity)
        assert signal is not None and out is not None and isinstance(part.symbol, Symbol)
        new: Term = part + network.rate.at(0, 0) * (signal * out)
        if network.momentum is not None:
            new += network.momentum.at(0, 0) * tracer.state["weight_change", layer].at(row, column)
        places = tracer.model.places.get("weight")
        value = new.value if places is None else rounded(new.value, places)
        symbol = replace(part.symbol, base=part.symbol.base + "′")
        return Quantity(symbol, value, "weight", site.quantity.step, part.at, new, places)

    return site.swap("hidden", updated) if len(tracer.indices) == 1 else None


def weight_left_out(site: Site) -> Term | None:
    return site.swap("hidden", lambda part: ONE if _is_link(part) else None)


def one_path(site: Site) -> Term | None:
    return site.swap("hidden", lambda part: part.operands[0] if _applies(part, SUM) else None)


def rate_left_out(site: Site) -> Term | None:
    return site.swap(f"{CHANGES}, alpha", lambda part: ONE if _has(part, "rate") and part.value != 1 else None)


def output_as_input(site: Site) -> Term | None:
    def own_output(part: Term) -> Term | None:
        if isinstance(part, Quantity) and part.role in ("input", "output", "function", "context", "tap"):
            return site.beside("output", replace(part, at=site.quantity.at))
        return None

    return site.swap("change", own_output) if site.scene.loss else None


def change_subtracted(site: Site) -> Term | None:
    parts = addends(site.term)
    return parts[0] - parts[1] if site.kind == "weight" and _has(parts[-1], "change") else None


def momentum_left_out(site: Site) -> Term | None:
    return site.swap(CHANGES, lambda part: ZERO if _has(part, "previous") else None)


def sum_for_mean(site: Site) -> Term | None:
    size, mean = len(site.tracer.indices), site.tracer.model.network.batch_mean
    return site.new_change(lambda change: size * change) if mean and size > 1 else None


def mean_for_sum(site: Site) -> Term | None:
    size, mean = len(site.tracer.indices), site.tracer.model.network.batch_mean
    return site.new_change(lambda change: change / size) if not mean and size > 1 else None


def at_zero(site: Site) -> Term | None:
    def other_side(part: Term) -> Term | None:
        if not (isinstance(part, Operation) and isinstance(f := part.operator, Threshold)) or f.zone:
            return None
        tie = f.low if f.tie == 1 else Fraction(1)
        return apply(threshold(f.name, f.low, tie, f.zone, f.printed), *part.operands)

    return site.swap("output", other_side)


def factor_two_lost(site: Site) -> Term | None:
    signed = site.kind == "signal" and site.scene.algorithm == "perceptron" and site.layer.activation.low < 0
    return site.term / 2 if signed and _applies(site.term, MINUS) else None


def update_when_right(site: Site) -> Term | None:
    if site.kind != "signal" or site.scene.algorithm != "perceptron":
        return None
    leaves = {leaf.role: leaf for leaf in quantities(site.term)}
    side = leaves["target"] if site.layer.activation.low < 0 else 2 * leaves["target"] - 1
    return site.term + side * apply(EQUALS, leaves["output"], leaves["target"])


def stale_weights(site: Site) -> Term | None:
    """It reads the epochs' starts from the scene, and so must see the steps in order."""
    tracer, model = site.tracer, site.tracer.model
    plan = model.plan
    if tracer.labels is not None or not model.names.one_layer or plan.on_change or plan.batch >= len(plan.order):
        return None
    done = tracer.done - (tracer.done - model.first_step) % len(plan.order)
    start = site.scene.starts.setdefault(done, tracer.state)

    def stale(part: Term) -> Term | None:
        if not _has(part, "weight"):
            return None
        _, unit, column = part.at
        term: Term = start["weight", 1].at(unit - 1, column - 1) if column else start["offset", 1].at(unit - 1, 0)
        return term

    return site.swap("net", stale)


def lms_thresholded(site: Site) -> Term | None:
    if site.scene.algorithm != "lms":
        return None
    usual = thresholded("sign" if (site.tracer.model.samples.d < 0).any() else "step", None, None).threshold

    def thresholded_net(part: Term) -> Term | None:
        if not _has(part, "net") or usual is None:
            return None
        return site.beside("output", part) if site.layer.activation.threshold else apply(usual, part)

    return site.swap("signal", thresholded_net)
