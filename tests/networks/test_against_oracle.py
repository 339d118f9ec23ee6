"""Random scenarios, against an independent method."""

import numpy as np
import pytest

import nnstep
from nnstep.subjects.networks import fast
from nnstep.subjects.networks.fast import tape
from nnstep.subjects.networks.training import run
from tests.networks import oracle, scenarios


@pytest.fixture(params=["traced", "compiled", "arrays"])
def backend(request, monkeypatch):
    """Give a small scenario to each of the ways in which the engine is run."""
    monkeypatch.setattr(run, "HAND_WORK", 10**6 if request.param == "traced" else 0)
    monkeypatch.setattr(tape, "LARGE", 1)  # Every intermediate array is kept and used again.
    monkeypatch.setattr(fast, "COMPILED_SIZE", 0 if request.param == "arrays" else 10**6)


def assert_layers(found, expected):
    for ours, theirs in zip(found, expected, strict=True):
        for key in theirs.keys() - {"activation", "unit"}:
            np.testing.assert_allclose(ours[key], np.array(theirs[key], float), atol=1e-7, rtol=1e-6)


@pytest.mark.parametrize("loss", ["half-squared", "squared", "cross-entropy"])
@pytest.mark.parametrize("kind", scenarios.KINDS)
def test_every_kind_activation_and_loss_agrees_with_finite_differences(backend, kind, loss):
    for activation in (*scenarios.SMOOTH, "softmax"):
        scenario = scenarios.network(1, kind, activation, loss)
        layers, outputs = oracle.train_network(scenario)
        result = nnstep.run(scenario).result
        assert_layers(result["layers"], layers)
        np.testing.assert_allclose(result["outputs"], outputs, atol=1e-6, rtol=1e-5)


def test_delta_and_lms_agree_with_finite_differences(backend):
    for seed in range(30):
        scenario, twin = scenarios.descent_rule(seed)
        assert_layers([nnstep.run(scenario).result], oracle.train_network(twin)[0])


@pytest.mark.parametrize("by_hand", [{}, {"round": {"loss": 12}}])
def test_threshold_rules_agree_exactly_with_fractions(by_hand):
    for seed in range(60 if by_hand else 250):
        scenario = scenarios.threshold_rule(seed)
        result = nnstep.run(scenario | by_hand).result
        for key, expected in oracle.train_threshold(scenario).items():
            assert np.array_equal(result[key], expected), (seed, key)


@pytest.mark.parametrize("x", [(2, 0.5, 3), (-2, 0.5, 3), (-2, -0.5, 3), (-1, -1, -1)])
def test_a_product_unit_is_the_real_part_of_complex_powers(backend, x):
    layer = {"weights": [[0.5, -1.25, 2]], "distortion": [0.3]}
    scenario = {"algorithm": "forward", "network": "product-unit", "layers": [layer], "samples": [{"x": x}]}
    expected = complex(x[0]) ** 0.5 * complex(x[1]) ** -1.25 * complex(x[2]) ** 2 * complex(-1) ** 0.3
    assert nnstep.run(scenario).result["outputs"][0, 0] == pytest.approx(expected.real, abs=1e-12)
