"""Gradients as values: against finite differences, and as students ask about them and answer them."""

import copy
from random import Random

import numpy as np
import pytest

import nnstep
from nnstep.catalog import open_work
from nnstep.core.problem import Problem
from nnstep.tutor.lookup import index_of
from nnstep.tutor.marker import marker_of
from tests.formulas import check_formula, check_working
from tests.networks import oracle, scenarios
from tests.support import CASES, blank_but_for_decimals, command, trace, values

MAZUR, STEP = CASES / "mazur.yaml", CASES / "matrix-overshoot.yaml"
OF_UPDATES = ("learning_rate", "momentum", "epochs")


def first_update(scenario):
    """The samples of the first update, each with whether it starts a sequence."""
    sequences = [
        [(s, not i) for i, s in enumerate(part)] for part in scenario.get("sequences") or [scenario["samples"]]
    ]
    samples = [pair for sequence in sequences for pair in sequence]
    size = len(samples) if scenario.get("batch") == "all" else scenario.get("batch", 1)
    return sequences[0] if scenario.get("through_time") else samples[:size]


def by_differences(scenario):
    """The first update's loss, and its slope along each parameter, by `at`."""
    layers, batch, h = copy.deepcopy(scenario["layers"]), first_update(scenario), 1e-6
    frozen = None if scenario.get("through_time") else oracle.sweep(scenario, layers, batch, None)[1]

    def loss():
        outputs = oracle.sweep(scenario, layers, batch, None, frozen)[0]
        total = sum(oracle.loss(scenario, o, s["d"]) for o, (s, _) in zip(outputs, batch, strict=True))
        return total / (len(batch) if scenario.get("batch_mean") else 1)

    slopes = {}
    for n, layer in enumerate(layers, 1):
        places = [(row, i, (n, j, i + 1)) for j, row in enumerate(layer["weights"], 1) for i in range(len(row))]
        for key, column in (("bias", 0), ("threshold", 0), ("distortion", len(layer["weights"][0]) + 1)):
            places += [(layer[key], j, (n, j + 1, column)) for j in range(len(layer.get(key, ())))]
        for row, i, at in (place for place in places if place[0][place[1]] is not None):
            kept, ends = row[i], []
            for row[i] in (kept + h, kept - h):
                ends.append(loss())
            row[i], slopes[at] = kept, (ends[0] - ends[1]) / (2 * h)
    return loss(), slopes


def of_role(scenario, role, step):
    return [value for value in open_work(scenario).values(step) if value.role == role]


def assert_gradients(scenario, twin=None):
    twin = twin or scenario
    (loss, slopes), step = by_differences(twin), len(first_update(twin))
    found = {value.at: float(value.value) for value in of_role(scenario, "gradient", step)}
    assert found == pytest.approx(slopes, abs=1e-7, rel=1e-5)
    if step > 1:
        assert [float(value.value) for value in of_role(scenario, "cost", step)] == pytest.approx([loss])


def with_mean_loss(scenario):
    is_sigmoid = scenario["layers"][-1]["activation"] == "sigmoid"
    return scenario | {"loss": "bce" if is_sigmoid and scenario["loss"] == "cross-entropy" else "mse"}


@pytest.mark.parametrize("kind", scenarios.KINDS)
def test_every_gradient_is_the_slope_of_the_loss(kind):
    for seed in range(3):
        scenario = scenarios.network(seed, kind)
        assert_gradients(scenario)
        assert_gradients(with_mean_loss(scenario))
        assert_gradients({key: value for key, value in scenario.items() if key not in OF_UPDATES})


def test_delta_and_lms_have_gradients_under_every_loss():
    for seed in range(6):
        scenario, twin = scenarios.descent_rule(seed)
        assert_gradients(scenario, twin)
        assert_gradients(scenario | {"loss": "mse"}, twin | {"loss": "mse"})
        layer = nnstep.run(scenario | {"loss": "mse"}).result
        assert np.allclose(layer["weights"], oracle.train_network(twin | {"loss": "mse"})[0][0]["weights"], atol=1e-7)


def test_the_view_and_the_chain_change_no_weight():
    for seed in range(6):
        scenario = with_mean_loss(scenarios.network(seed, "feedforward")) | {"epochs": 20 * (seed % 2) + 1}
        plain = nnstep.run(scenario).result["outputs"]
        if scenario["epochs"] == 1:
            assert np.allclose(plain, oracle.train_network(scenario)[1], atol=1e-6)
        for more in ({"view": "matrix"}, {"chain": True}):
            assert np.allclose(nnstep.run(scenario | more).result["outputs"], plain, rtol=1e-12, atol=0)


@pytest.mark.parametrize("kind", [kind for kind in scenarios.KINDS if kind != "product-unit"])
def test_the_factors_multiply_to_the_gradient(kind):
    for seed in range(2, 6):
        scenario = scenarios.network(seed, kind) | {"chain": True} | ({"round": {"signal": 3}} if seed == 5 else {})
        work = open_work(scenario)
        lines = [v for v in work.values(len(first_update(scenario))) if v.role in ("factor", "gradient")]
        assert any(line.role == "factor" for line in lines)
        for line in Random(seed).sample(lines, 6):
            check_formula(line, work.digits)
            check_working(line, work.digits)
        assert all(line.definition.value == pytest.approx(line.value, abs=1e-12) for line in lines)


def test_the_factors_are_those_of_mazurs_article():
    found = values(trace(MAZUR, "chain=true"))
    printed = {"∂E/∂o5": 0.74136507, "∂o5/∂net5": 0.186815602, "∂net5/∂w35": 0.593269992, "∂E/∂w35": 0.082167041}
    printed |= {"∂E/∂o3": 0.036350306, "∂o3/∂net3": 0.241300709, "∂E/∂w13": 0.000438568}
    assert {name: found[f"{name}@1"]["value"] for name in printed} == pytest.approx(printed, abs=5e-10)
    assert found["∂E/∂w35@1"]["formula"] == "∂E/∂o5·∂o5/∂net5·∂net5/∂w35"


def test_weight_decay_is_no_part_of_a_gradient():
    assert values(trace(MAZUR, "weight_decay=0.5"))["∂E/∂w35@1"]["value"] == pytest.approx(0.082167041)


@pytest.mark.parametrize(
    ("settings", "shown"),
    [((), False), (("learning_rate=",), True), (("view=matrix",), True), (("delta=gradient",), True)],
)
def test_when_the_lesson_shows_gradients(settings, shown):
    options = [part for setting in settings for part in ("--set", setting)]
    assert ("Gradients" in command("run", "backprop", *options).out) == shown
    assert ("∂E/∂" in blank_but_for_decimals(open_work("backprop", settings))) == shown


def test_with_no_rate_the_lesson_ends_at_the_gradients():
    traced = trace(STEP, "learning_rate=")
    assert {value["role"] for value in values(traced).values()} == {"net", "output", "loss", "signal", "gradient"}
    assert traced["result"]["layers"][1] == {"weights": [[2, 1]], "bias": [1]}
    assert traced["result"]["gradients"][1] == {"weights": [[126, 42]], "bias": [14]}
    status, _, err = command("run", STEP, "--set", "learning_rate=", "--set", "epochs=10")
    assert status and "`epochs` would be ignored: it needs `learning_rate`" in err


@pytest.mark.parametrize(
    ("scenario", "typed", "numbers"),
    [
        *((STEP, name, [126, 42]) for name in ("dW2", "dW[2]", "dW^[2]@1", "dL/dW2", "∂J/∂W²", "W2.grad")),
        (STEP, "db1", [28, 14]),
        (STEP, "dZ1", [28, 14]),
        (STEP, "dE/dz2", [14]),
        (STEP, "a1", [9, 3]),
        (STEP, "W2", [-61, -20]),
        (STEP, "W2@0", [2, 1]),
        (STEP, "dw^1_23", [42]),
        ("backprop", "dE/dw14", [0.0087]),
        ("backprop", "dE/dtheta6", [-0.1311]),
        ("backprop", "dW2", [-0.1311 * 0.332, -0.1311 * 0.525]),
        ("backprop", "W2", [-0.261, -0.138]),
        ("lms", "dE/dw@1", [2, -2, -2]),
    ],
)
def test_names(scenario, typed, numbers):
    assert [value.value for value in index_of(open_work(scenario)).resolve(typed)] == pytest.approx(numbers)


def verdicts(scenario, answers, *settings):
    return [mark.verdict for mark in marker_of(open_work(scenario, settings)).mark(answers)]


def test_a_weight_carries_a_wrong_gradient_though_the_lesson_prints_none():
    assert verdicts("backprop", {"dE/dw46": "0.0435", "w46": "-0.339"}) == ["wrong", "carried"]


def test_a_gradient_carries_a_wrong_factor_or_a_wrong_delta():
    wrong_factor = {"dE/do5": "0.9", "dE/dw35": "0.0997", "w35": "0.3501"}
    assert verdicts(MAZUR, wrong_factor, "chain=true") == ["wrong", "carried", "carried"]
    assert verdicts(MAZUR, {"δ5": "0.2", "dE/dw35": "0.1187"}, "chain=true") == ["wrong", "carried"]


def test_an_epoch_has_its_total():
    """Hagan's three steps have errors of −1, 1.4 and −0.36, worked by hand with 2α = 0.4."""
    assert values(trace("lms"))["F_sum@3"]["value"] == pytest.approx(1 + 1.4**2 + 0.36**2)
    assert "3.0896" in command("run", "lms", "--detail", "table").out


def softmax(targets, **keys):
    layers = [{"weights": [[1, 0], [0, 1], [1, 1]], "activation": "softmax"}]
    samples = [{"x": [1, k], "y": target} for k, target in enumerate(targets)]
    return {"algorithm": "backprop", "loss": "cross-entropy", "layers": layers, "samples": samples, **keys}


@pytest.mark.parametrize(("book", "classes"), [("ng", [3, 1]), ("pytorch", [2, 0])])
def test_a_class_number_is_a_softmax_target(book, classes):
    by_number, one_hot = (nnstep.run(softmax(d, book=book)).result for d in (classes, [[0, 0, 1], [1, 0, 0]]))
    assert np.array_equal(by_number["gradients"][0]["weights"], one_hot["gradients"][0]["weights"])


@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        (softmax([0, 1]), "from 1 to 3"),
        (softmax([3, 1], book="pytorch"), "from 0 to 2"),
        (softmax([1, 2], loss="bce"), "cross-entropy"),
        (softmax([1, 2], view="matrix", chain=True), "does not go with"),
    ],
)
def test_refusals(scenario, words):
    with pytest.raises(Problem, match=words):
        nnstep.run(scenario)


class Tensor:
    """Like a tensor that tracks gradients, it refuses to become an array until it is detached."""

    def __init__(self, numbers, *, tracked=True):
        self.numbers, self.tracked, self.shape = np.array(numbers, "float32"), tracked, np.shape(numbers)

    def detach(self):
        return Tensor(self.numbers, tracked=False)

    def cpu(self):
        return self

    def numpy(self):
        assert not self.tracked
        return self.numbers


def test_tensors_are_taken_as_arrays():
    layers = [{"weights": Tensor([[0.1, 0.2]]), "bias": Tensor([0.3]), "activation": "linear"}]
    scenario = {"algorithm": "backprop", "layers": layers, "samples": {"x": Tensor([[1, 2]]), "y": Tensor([1])}}
    result = nnstep.run(scenario, learning_rate=Tensor(0.5)).result
    assert result["layers"][0]["weights"].tolist() == [[0.2, 0.4]]
