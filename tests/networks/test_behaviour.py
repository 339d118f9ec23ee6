"""Inputs that break similar tools, and what each kind of network is for."""

import math

import numpy as np
import pytest

import nnstep
from nnstep.catalog import open_work
from nnstep.subjects.networks.training.run import Training
from tests.support import CASES, command, trace, values

AND = [{"x": [a, b], "d": a & b} for a in (0, 1) for b in (0, 1)]


def said(scenario, **keys):
    return " ".join(str(nnstep.run(scenario, **keys)).split())


def perceptron(**keys):
    return {"algorithm": "perceptron", "learning_rate": 1, "samples": AND} | keys


@pytest.mark.parametrize(("keys", "output"), [({}, 0), ({"at_zero": 1}, 1)])
def test_a_net_of_exactly_zero_is_left_to_at_zero(keys, output):
    scenario = perceptron(weights=[0.3, 0.1, 0.2], samples=[{"x": [1, -1, -1], "d": 1}], **keys)
    found = values(trace(scenario))
    assert (found["net@1"]["value"], found["o@1"]["value"]) == (0, output)
    assert f"exactly 0, where the output is {output} by convention" in said(scenario)


def test_a_cap_is_not_convergence():
    assert nnstep.run(perceptron(bias=0, epochs=1)).result["stopped"] == "epochs"
    # After one epoch w = (1, 1) and b = 1, so every sample gives 1.
    assert "Not converged after 1 epoch, 4 steps, 1 update; 3 samples are still wrong: 1, 2, 3" in said(
        perceptron(bias=0, epochs=1)
    )


def test_a_cycle_proves_only_what_it_can():
    assert "not linearly separable" in said("xor-perceptron")
    assert "cycle" in said(perceptron())  # AND is separable, but not through the origin.
    assert "not linearly separable" not in said(perceptron())


def test_a_sample_that_cannot_be_mended_ends_the_run():
    scenario = perceptron(order="repeat", samples=[{"x": [0, 0], "d": 1}])
    assert nnstep.run(scenario).result["stopped"] == "cycle"
    assert "every input is 0" in said(scenario)


def test_a_bias_of_zero_is_learned():
    assert nnstep.run(perceptron(bias=0)).result["bias"] < 0


def test_the_error_goes_back_through_the_old_weights():
    layers = [{"weights": [[0.5]], "bias": 0.1}, {"weights": [[-1]], "bias": 0.2}]
    scenario = {"algorithm": "backprop", "learning_rate": 1, "layers": layers, "samples": [{"x": 1, "d": 1}]}
    assert values(trace(scenario))["δ2@1"]["value"] == pytest.approx(-0.033192, abs=5e-7)


def forward(weight, activation, x=1, **keys):
    layers = [{"weights": [weight], "activation": activation}]
    return {"algorithm": "forward", "layers": layers, "samples": [{"x": x}]} | keys


@pytest.mark.filterwarnings("error")
def test_a_sigmoid_far_out_is_zero():
    assert nnstep.run(forward(-800, "sigmoid")).result["outputs"][0, 0] == 0


@pytest.mark.filterwarnings("error")
def test_cross_entropy_survives_a_saturated_output():
    scenario = forward(800, "sigmoid", loss="cross-entropy", samples=[{"x": 1, "d": 0}])
    assert nnstep.run(scenario).result["loss"] == 800


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("inputs", [1, 500])
def test_divergence_names_its_step(inputs):
    # Each step multiplies the first weight by 1 − 1000, and 999⁵ < 10¹⁵ < 999⁶.
    x, weights = [1] + [0] * (inputs - 1), [1] * inputs
    scenario = {
        "algorithm": "lms",
        "learning_rate": 1000,
        "weights": weights,
        "epochs": 500,
        "samples": [{"x": x, "d": 0}],
    }
    result = nnstep.run(scenario).result
    assert (result["stopped"], result["steps"], result["weights"][0]) == ("diverged", 5, -(999.0**5))
    assert "Diverged at step 6" in said(scenario)


@pytest.mark.parametrize(
    ("value", "places", "shown"), [(0.125, 2, "0.13"), (2.675, 2, "2.68"), (-0.125, 2, "-0.13"), (-0.0001, 3, "0.000")]
)
def test_rounding_is_the_schoolbook_kind(value, places, shown):
    assert values(trace(forward(value, "linear", round=places)))["net2@1"]["shown"] == shown


def test_a_small_value_is_not_shown_as_zero():
    assert values(trace(forward(0.00001234, "linear")))["net2@1"]["shown"] == "1.234e-5"


def test_there_is_no_float_noise_in_a_hand_sized_example():
    sine = {"network": "functional-link", "functions": ["sin(pi*x1)"]}
    assert values(trace(forward(1, "linear", **sine)))["h1@1"]["value"] == 0
    relu = {"layers": [{"weights": [0.1, 0.2, -0.3], "activation": "relu"}], "samples": [{"x": [1, 1, 1], "d": 1}]}
    assert values(trace({"algorithm": "backprop", "learning_rate": 1} | relu))["δ4@1"]["value"] == 0


def test_the_lecture_rounds_to_1311_and_full_precision_to_1312():
    assert values(trace("backprop"))["Err6@1"]["shown"] == "0.1311"
    assert values(trace("backprop", "round="))["Err6@1"]["shown"] == "0.1312"


def test_work_goes_on_from_a_pinned_value():
    found = values(trace("backprop", "round=", "pin={O6: 0.5}"))
    assert found["O6@1"]["pinned"]
    assert found["Err6@1"]["value"] == 0.5 * 0.5 * 0.5
    assert "(pinned)" in said("backprop", pin={"O6": 0.5})


def test_a_pin_deep_in_a_long_run_changes_nothing_before_it():
    plain, pinned = (values(trace("xor", *pin, steps="299-301")) for pin in ((), ("pin={w13@300: 2}",)))
    assert pinned["w13@299"]["value"] == pytest.approx(plain["w13@299"]["value"], abs=1e-12)
    assert pinned["w13@301"]["value"] == 2  # Its input is 0 at that step.


@pytest.mark.parametrize(
    ("notation", "names"),
    [
        ("standard", "net3 o5 δ3 w14 w45 θ3"),
        ("han-kamber", "I3 O5 Err3 w14 w45"),
        ("zurada", "net_y1 y2 δ_o1 v21 w12"),
        ("hagan", "n¹1 a²1 s¹2 w¹21 w²12"),
        ("negnevitsky", "X3 y5 δ3 w14 θ5"),
        ("zhou-zhihua", "α1 b2 β1 ŷ1 g1 e2 v12 w21 γ1 θ1"),
        ("engelbrecht", "y1 o1 δ_y2 v21 v13 w12 w13"),
        ("{net: z, output: a, signal: e}", "z3 a5 e4"),
    ],
)
def test_notations_name_values_as_their_books_do(notation, names):
    found = values(trace(CASES / "negnevitsky-xor.yaml", f"notation={notation}"))
    assert {f"{name}@1" for name in names.split()} <= found.keys()


def test_weights_by_name_or_by_input_rows_are_the_same_network():
    listed, named = (
        nnstep.run(source).result["layers"] for source in (CASES / "negnevitsky-xor.yaml", "negnevitsky-xor")
    )
    np.testing.assert_equal(named, listed)
    layers = [
        {"weights": [[0.5, 0.9], [0.4, 1]], "threshold": [0.8, -0.1]},
        {"weights": [[-1.2], [1.1]], "threshold": 0.3},
    ]
    turned = nnstep.run(CASES / "negnevitsky-xor.yaml", layers=layers, rows="inputs").result["layers"]
    np.testing.assert_equal([layer["weights"].T for layer in turned], [layer["weights"] for layer in listed])


def test_the_dual_form_ends_at_the_books_alphas():
    assert nnstep.run("li-hang-dual").result["alpha"].tolist() == [2, 0, 5]


@pytest.mark.parametrize("name", ["xor", "xor-functional-link", "product-power", "echo"])
def test_each_demonstration_reaches_its_goal(name):
    result = nnstep.run(name).result
    assert result["stopped"] == "loss"
    assert result.get("accuracy", 1) == 1


def test_one_product_unit_finds_the_exponents():
    result = nnstep.run("product-power").result
    np.testing.assert_allclose(result["layers"][0]["weights"], [2, 1], atol=1e-5)
    assert result["predictions"][0, 0] == pytest.approx(300, rel=1e-4)


def test_a_feed_forward_network_cannot_echo():
    assert nnstep.run("echo", network="feedforward").result["loss"] > 1


def test_the_book_s_test_of_a_sample_is_worked_where_it_is_the_rule():
    text = said("li-hang")
    assert "y·[y·z ≤ 0] (−1)×[(−1)×7 ≤ 0] −1" in text
    assert "y·(w·x + b) = −7 ≤ 0: the sample is misclassified" in text and "y·(w·x + b) = 19 > 0" in text
    assert "y·[f ≠ y]" in said("li-hang", at_zero=1)  # Now a sample of class 1 may lie on the boundary.


def test_the_other_convention_at_zero_reaches_the_book_s_test():
    slipped, other = nnstep.run("li-hang", slip="at-zero"), nnstep.run("li-hang", at_zero=1)
    assert slipped.steps[0].values["r"].value == 0
    assert slipped.result["weights"].tolist() == other.result["weights"].tolist()


def test_a_square_root_is_printed_and_read_as_a_radical():
    typed, printed = (said("functional-link", functions=["x1", "x2", f"{root}(x1^2 + 4)"]) for root in ("sqrt", "√"))
    assert typed == printed and "√(1² + 4)" in printed and "sqrt" not in printed


def test_layers_go_by_name():
    deep = {"algorithm": "backprop", "learning_rate": 1, "layers": [2, 2, 2, 1], "threshold": 0, "samples": AND}
    text = said(deep)
    assert "Net input, hidden layer 1 " in text and "Net input, hidden layer 2 and output layer " in text
    assert "Change of a threshold " in text and "输出层误差信号" in said(deep, lang="zh")


def test_the_weights_of_a_single_step_are_listed_again_only_if_it_is_not_shown():
    assert "w14 = 0.192" not in said("backprop")
    assert "w14 = 0.192" in said("backprop", detail="result")


def test_a_long_run_shows_its_ends_and_says_what_is_left_out():
    text = command("run", "xor", "--lang", "en").out
    assert "Step 3 " in text and "Step 4 " not in text and "--steps 4," in text


def test_steps_that_are_not_shown_cost_no_memory():
    run = open_work("xor", ["until_loss=", "epochs=100000"]).context.run
    assert run.reach(10**9) == 400_000
    assert len(run.epoch_starts) + len(run._checkpoints) + len(run._recent) < 300


def test_the_first_step_of_a_long_run_needs_no_more_of_it():
    work = open_work("xor", ["until_loss=", "epochs=10000000"])
    work.step(1)
    assert work.context.run.last.step < 10


def test_ctrl_c_prints_the_result_so_far_and_replaces_no_file(monkeypatch, tmp_path):
    stride = Training._stride

    def interrupted(run):
        if run.last.step > 1000:
            raise KeyboardInterrupt
        stride(run)

    monkeypatch.setattr(Training, "_stride", interrupted)
    (tmp_path / "old.md").write_text("earlier")
    status, out, _ = command("run", "xor", "--export", tmp_path / "old.md")
    assert (status, (tmp_path / "old.md").read_text()) == (130, "earlier")
    assert "result so far" in out


def test_a_wide_layer_is_shown_in_part_and_still_adds_up():
    rng = np.random.default_rng(0)
    scenario = {"algorithm": "backprop", "learning_rate": 0.1, "layers": [64, 32, 2], "bias": 0, "digits": 10}
    scenario["samples"] = {"x": rng.random((3, 64)).round(2), "d": rng.random((3, 2))}
    assert "Not shown" in said(scenario)
    net = values(trace(scenario, steps="2"))["net65@2"]
    assert eval(net["working"]) == pytest.approx(net["value"], abs=1e-8)


@pytest.mark.parametrize(
    "name", ["perceptron", "backprop", "li-hang-dual", "xor", "fruit", "product-unit", "negnevitsky-and"]
)
def test_saved_weights_answer_as_the_trained_ones(name, tmp_path):
    saved = tmp_path / "deep" / "trained.yaml"
    assert command("run", name, "--detail", "result", "--save", saved).status == 0
    context = open_work(saved).context
    np.testing.assert_allclose(
        context.run.assess(context.run.first, context.model.samples.indices)[1],
        nnstep.run(name).result["outputs"],
        atol=1e-12,
    )


def test_training_goes_on_from_saved_weights(tmp_path):
    command("run", CASES / "cascade.yaml", "--save", tmp_path / "one.yaml")
    np.testing.assert_allclose(*(nnstep.run(*s, **k).result["outputs"] for s, k in
        (([tmp_path / "one.yaml"], {}), ([CASES / "cascade.yaml"], {"epochs": 2}))), atol=1e-12)  # fmt: skip


def members(*weights, **keys):
    own = [{"layers": [{"weights": [weight]}]} for weight in weights]
    return {"algorithm": "ensemble", "members": own, "samples": [{"x": 1, "d": 1}]} | keys


def test_an_ensemble_takes_a_mean_or_a_weighted_mean():
    first, second = (1 / (1 + math.exp(-w)) for w in (1, -2))
    assert nnstep.run(members(1, -2)).result["outputs"][0, 0] == pytest.approx((first + second) / 2)
    weighted = nnstep.run(members(1, -2, combine="weighted", member_weights=[3, 1]))
    assert weighted.result["error"] == pytest.approx((1 - (3 * first + second) / 4) ** 2 / 2)
    assert weighted.steps[-1].values["o"].working == "(3*0.7311 + 1*0.1192)/(3 + 1)"


def test_a_tied_vote_is_said_to_be_one():
    assert trace(members(1, -2, combine="vote"))["result"]["outputs"] == [[None]]
    assert "The vote is a tie" in said(members(1, -2, combine="vote"))
    assert nnstep.run("ensemble").result["outputs"].ravel().tolist() == [0, 0, 0, 1]


def test_bagged_members_train_on_their_own_draws():
    bagged = nnstep.run("bagging", epochs=3).result["members"]
    assert len({tuple(member["drawn"]) for member in bagged}) == 3
    shared = open_work("bagging").document.data
    alone = {key: shared[key] for key in ("layers", "learning_rate")} | {
        "algorithm": "backprop",
        "epochs": 3,
        "seed": 1,
    }
    alone["samples"] = [shared["samples"][number - 1] for number in bagged[1]["drawn"]]
    np.testing.assert_allclose(nnstep.run(alone).result["layers"][0]["weights"], bagged[1]["layers"][0]["weights"])


def test_members_may_differ_in_kind():
    mixed = [
        {"layers": [1, 2, 1]},
        {"network": "elman", "layers": [1, 2, 1]},
        {"network": "cascade", "layers": [1, 1, 1]},
    ]
    text = said(members(learning_rate=1) | {"members": mixed}, predict=[[2]])
    assert "Elman" in text and "cascade" in text and "Prediction p1" in text


def test_with_no_epochs_saved_weights_only_predict(tmp_path):
    command("run", "xor", "--detail", "result", "--save", tmp_path / "xor.yaml")
    lesson = nnstep.run(tmp_path / "xor.yaml", epochs=0, predict=[[0, 1]])
    assert lesson.result["predictions"][0, 0] == pytest.approx(nnstep.run("xor").result["outputs"][1, 0], abs=1e-12)
    assert len(lesson.steps) == 0 and "nothing is trained" in str(lesson)
    assert "nothing is trained" in said("perceptron", epochs=0)


def test_a_loss_that_grows_is_pointed_out():
    # Each step multiplies the error by 1 − 0.25×3² = −1.25.
    scenario = {"algorithm": "lms", "learning_rate": 0.25, "epochs": 20, "samples": [{"x": 3, "d": 1}]}
    assert nnstep.run(scenario).result["loss"] == pytest.approx(1.25**40 / 2)
    assert "The loss grew" in said(scenario)


@pytest.mark.parametrize(
    ("name", "keys", "words"),
    [
        ("relu-batch", {}, "The slope of relu"),
        ("time-delay", {"predict": [[1]]}, "are a new sequence"),
        ("fausett-and", {}, "is in the dead zone"),
        ("ensemble", {}, "above 0.5 means class 1"),
        ("fruit", {}, "largest output"),
    ],
)
def test_each_convention_that_decides_a_number_is_printed(name, keys, words):
    assert words in said(name, **keys)


def test_a_worksheet_has_every_step_and_gives_no_weight_away():
    sheet = said("fausett-and", worksheet=True)
    assert "Left out" not in sheet and "Converged" not in sheet
    assert not any(weight in said("perceptron", worksheet=True) for weight in ("0.95", "0.65", "0.85"))


def test_a_long_sequence_goes_back_through_time_and_still_adds_up():
    x = np.random.default_rng(1).integers(0, 2, 1200)
    keys = {"algorithm": "backprop", "network": "jordan", "through_time": True, "layers": [1, 1], "learning_rate": 0.01}
    traced = trace(keys | {"samples": {"x": x, "d": x}, "digits": 10}, steps="last")
    change = values(traced)["Δw13@1200"]
    assert len(change["working"]) < 400 and eval(change["working"]) == pytest.approx(change["value"], abs=1e-8)
    assert "Not shown" in said(keys | {"samples": {"x": x, "d": x}})


def test_a_huge_step_is_cut_short_in_json_unless_it_is_asked_for():
    keys = {
        "algorithm": "backprop",
        "learning_rate": 1,
        "layers": [60, 30],
        "samples": [{"x": [1] * 60, "d": [0] * 30}],
    }
    assert trace(keys)["steps"][0]["truncated"]
    assert len(trace(keys, steps="1")["steps"][0]["values"]) == 3 * 30 + 1 + 3 * 60 * 30
