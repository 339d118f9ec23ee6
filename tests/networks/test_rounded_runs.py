"""A long rounded run works one update's terms again and again. It must give what tracing every step gives."""

import pytest

from nnstep.catalog import bundled, open_document, open_work
from nnstep.subjects.networks import SUBJECT
from nnstep.subjects.networks.fast import Rounded, fastest
from nnstep.subjects.networks.training.backend import Traced
from nnstep.subjects.networks.training.run import Training
from nnstep.subjects.networks.training.tracer import Undefined
from tests.networks import scenarios

ROUNDINGS = ("3", "{output: 2}", "{weight: 4, signal: 3}")


def ending(model, backend):
    run = Training(model, backend)
    try:
        run.reach(24)
    except Undefined as error:
        return error.quantity.id
    last = run.last
    return last.step, last.updates, last.stopped, {slot: repr(values.tolist()) for slot, values in last.state.items()}


def repeats_as_traced(scenario, rounding):
    """Whether the run is one that is repeated. If it is, it must end as the traced one does."""
    model = open_work(scenario, [f"round={rounding}"]).context.model
    if isinstance(backend := fastest(model), Rounded):
        assert ending(model, backend) == ending(model, Traced(model)), scenario
    return isinstance(backend, Rounded)


@pytest.mark.parametrize("kind", scenarios.KINDS)
def test_random_networks(kind):
    each = [repeats_as_traced(scenarios.network(seed, kind), ROUNDINGS[seed % 3]) for seed in range(9)]
    assert not any(each) if kind == "product-unit" else all(each)


def test_bundled_networks():
    documents = (open_document(name) for name in bundled())
    networks = [each for each in documents if each.algorithm in SUBJECT.algorithms and each.algorithm != "ensemble"]
    assert sum(repeats_as_traced(each, "3") for each in networks if "members" not in each.data) > 30


@pytest.mark.parametrize("setting", ["pin={w14@1: 0.2}", "slip=delta-sign"])
def test_a_run_whose_lines_differ_from_step_to_step_is_traced(setting):
    assert type(fastest(open_work("backprop", ["round=3", setting]).context.model)) is Traced
