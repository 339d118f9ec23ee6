"""Leaky ReLU, and activations that are typed as expressions."""

import math

import pytest

import nnstep
from tests.networks import oracle, scenarios
from tests.networks.test_against_oracle import assert_layers, backend  # noqa: F401
from tests.support import command, trace, values

TYPED = {
    "2*net": lambda n: 2 * n,
    "net^2 - net/3": lambda n: n * n - n / 3,
    "ln(1 + exp(net))": lambda n: math.log1p(math.exp(n)),
    "net*sigmoid(net)": lambda n: n / (1 + math.exp(-n)),
    "e^(-net^2)": lambda n: math.exp(-n * n),
    "1.7*tanh(2*z/3)": lambda n: 1.7 * math.tanh(2 * n / 3),
    "f(x) = x/(1 + |x|)": lambda n: n / (1 + abs(n)),
    "max(net, 0) + min(0, exp(net) - 1)": lambda n: n if n > 0 else math.expm1(n),
    "sin(net)": math.sin,
    "leaky-relu": lambda n: n if n > 0 else 0.01 * n,
}
ONE_UNIT = {"algorithm": "delta", "learning_rate": 1, "weights": [1], "samples": [{"x": [-2], "d": 1}]}


@pytest.mark.parametrize("name", TYPED)
def test_its_slope_agrees_with_finite_differences(backend, monkeypatch, name):  # noqa: F811
    usual = oracle.activate

    def activate(names, nets, steepness=1):
        return list(map(TYPED[name], nets)) if names == name else usual(names, nets, steepness)

    monkeypatch.setattr(oracle, "activate", activate)
    for kind in ("feedforward", "elman"):
        scenario = scenarios.network(2, kind, name, "half-squared")
        assert_layers(nnstep.run(scenario).result["layers"], oracle.train_network(scenario)[0])


@pytest.mark.parametrize(("x", "expected"), [(-2, (-0.4, 0.28)), (0, (0, 0.2)), (3, (3, -2))])
def test_leaky_relu_by_hand(x, expected):
    found = values(trace(ONE_UNIT | {"activation": "LeakyReLU", "leak": 0.2, "samples": [{"x": [x], "d": 1}]}))
    assert (found["o@1"]["value"], found["r@1"]["value"]) == pytest.approx(expected)


def test_each_unit_may_have_its_own():
    scenario = {"algorithm": "forward", "weights": [[1], [1], [1]], "samples": [{"x": [-2]}]}
    result = trace(scenario, "activation=[max(net, -1), net^2, relu]")["result"]
    assert result["outputs"] == [[-1, 4, 0]]


def test_a_divisor_that_looks_constant_is_worked_for_each_sample():
    layers = [
        {"weights": [[1]], "activation": "net/max(1, net)"},
        {"weights": [[1]], "threshold": 2, "activation": "step"},
    ]
    assert trace({"algorithm": "forward", "layers": layers, "samples": [{"x": [5]}]})["result"]["outputs"] == [[0]]


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("activation=sigmod", "sigmoid"),
        ("activation=2net", "needs a sign before it"),
        ("activation=2*y", "`y` is not allowed"),
        ("activation=2*3", "does not depend on net"),
        ("activation=3*step(net)", "no slope"),
        ("activation=ln(-net^2)", "has no value"),
        ("activation=" + "sigmoid(" * 9 + "net" + ")" * 9, "over 6 deep"),
        ("leak=0.1", "it needs `leaky-relu`"),
    ],
)
def test_bad_activations_are_explained(setting, words):
    outcome = command("run", "delta", "--lang", "en", "--set", setting)
    assert outcome.status and words in " ".join(outcome.err.split())
