"""Each slip, made with the key `slip` and recognised by `check`."""

import pytest

from nnstep.catalog import open_work
from nnstep.subjects.itemsets.slips import SLIPS as APRIORI_SLIPS
from nnstep.subjects.networks.mistakes.classic import SLIPS
from nnstep.tutor.marker import marker_of
from tests.support import CASES, ROOT, command, trace, values

XOR = CASES / "negnevitsky-xor.yaml"
IDS = ("δ5@1", "δ3@1", "w13@1", "θ5@1")
RIGHT = ("-0.127383", "0.038119", "0.503812", "0.312738")
TABLE = {
    "threshold-added": ("-0.137455", "0.021543", "0.502154", "0.286254"),
    "threshold-as-bias": (None, None, None, "0.287262"),
    "error-reversed": ("0.127383", "-0.038119", "0.496188", "0.287262"),
    "output-slope-left-out": ("-0.509724", "0.152536", "0.515254", "0.350972"),
    "sigmoid-twice": ("-0.119499", "0.033489", "0.503349", "0.311950"),
    "slope-from-net": ("-0.019058", "0.002058", "0.500206", "0.301906"),
    "stray-two": ("-0.254766", "0.076239", "0.507624", "0.325477"),
    "rate-left-out": (None, None, "0.538119", "0.427383"),
    "output-as-input": (None, None, "0.502001", None),
    "updated-weights": (None, "0.038332", "0.503833", None),
    "hidden-slope-left-out": (None, "0.152859", "0.515286", None),
    "raw-error-sent-back": (None, "0.152536", "0.515254", None),
    "weight-left-out": (None, "-0.031766", "0.496823", None),
}


def mark(scenario, answers, *settings):
    return {mark.id: mark for mark in marker_of(open_work(scenario, settings)).mark(answers)}


def names(mark):
    return [mistake.name for mistake in mark.mistakes]


@pytest.mark.parametrize("slip", TABLE)
def test_the_key_makes_each_slip(slip):
    made = values(trace(XOR, f"slip={slip}"))
    for name, slipped, right in zip(IDS, TABLE[slip], RIGHT, strict=True):
        assert made[name]["value"] == pytest.approx(float(slipped or right), abs=5e-7)


@pytest.mark.parametrize("slip", TABLE)
def test_check_names_each_slip_from_any_one_value(slip):
    for name, slipped in zip(IDS, TABLE[slip], strict=True):
        if slipped:
            (only,) = marker_of(open_work(XOR), places=6).mark({name: slipped})
            assert (only.verdict, slip in names(only)) == ("wrong", True), name


@pytest.mark.parametrize("slip", [slip for slip in TABLE if slip != "updated-weights"])
def test_values_that_follow_a_slip_are_carried(slip):
    marks = mark(XOR, {name: slipped or right for name, slipped, right in zip(IDS, TABLE[slip], RIGHT, strict=True)})
    first = next(name for name, slipped in zip(IDS, TABLE[slip], strict=True) if slipped)
    assert slip in names(marks[first])
    if first != "w13@1" and TABLE[slip][2]:
        assert marks["w13@1"].verdict == "carried"


def test_two_slips_that_give_one_value_are_both_named():
    assert {"threshold-as-bias", "error-reversed"} <= set(names(mark(XOR, {"θ5": "0.287262"})["θ5"]))


def test_updated_weights_give_the_figure_in_mazurs_article():
    made = trace(CASES / "mazur.yaml", "slip=updated-weights")
    assert made["result"]["loss"] == pytest.approx(0.291027924, abs=5e-10)


def test_updated_weights_in_the_smallest_network():
    scenario = {
        "algorithm": "backprop",
        "learning_rate": 1,
        "layers": [{"weights": [[0.5]], "bias": 0.1}, {"weights": [[-1]], "bias": 0.2}],
        "samples": [{"x": [1], "d": 1}],
    }
    assert values(trace(scenario, "slip=updated-weights"))["δ2@1"]["value"] == pytest.approx(-0.030082, abs=5e-7)
    assert mark(scenario, {"delta2": "-0.033192"})["delta2"].verdict == "right"
    assert names(mark(scenario, {"delta2": "-0.030082"})["delta2"]) == ["updated-weights"]


ELSEWHERE = {
    "bias-subtracted": ("mazur",),
    "bias-left-out": ("mazur",),
    "transposed-weights": ("mazur",),
    "transposed-backward": ("mazur", "layers.2.weights=[[0.4, -0.9], [0.5, 0.55]]"),
    "one-path": ("mazur",),
    "exponent-sign": ("mazur",),
    "delta-sign": ("mazur",),
    "loss-factor": ("hagan-backprop",),
    "bias-not-trained": ("hagan-backprop",),
    "change-subtracted": ("hagan-backprop",),
    "tanh-for-bipolar": ("zurada-delta",),
    "momentum-left-out": ("mitchell-momentum",),
    **dict.fromkeys(
        ("no-bias-correction", "correction-without-power", "root-left-out", "memory-forgotten"),
        ("hagan-lms", "optimizer=adam"),
    ),
    "plain-for-nesterov": ("mitchell-momentum", "optimizer=nesterov"),
    **dict.fromkeys(("decay-left-out", "decay-sign"), ("mazur", "weight_decay=0.1")),
    "gradient-sign": ("hagan-backprop",),
    "sum-over-outputs": ("relu-batch", "loss=mse"),
    **dict.fromkeys(("rival-left-alone", "other-rivals", "tie-as-right"), ("three-classes",)),
    "all-classes-punished": ("three-classes", "bias=[0, 1, -1]"),
    **dict.fromkeys(
        ("not-normalised", "one-not-turned", "zero-as-right"), ("li-hang", "augmented=last", "order=cycle")
    ),
    "sum-for-mean": ("relu-batch", "batch_mean=true"),
    "mean-for-sum": ("relu-batch", "batch_mean=false"),
    "at-zero": ("perceptron",),
    "update-when-right": ("perceptron",),
    "samples-for-steps": ("perceptron",),
    "factor-two-lost": ("zurada-perceptron",),
    "stale-weights": ("zurada-perceptron",),
    "lms-thresholded": ("hagan-lms",),
}


def test_every_slip_is_tested_and_in_the_manual():
    assert TABLE.keys() | ELSEWHERE.keys() == SLIPS.keys()
    manual = (ROOT / "docs" / "checking.md").read_text(encoding="utf-8")
    assert [name for name in (*SLIPS, *APRIORI_SLIPS) if f"`{name}`" not in manual] == []


@pytest.mark.parametrize("slip", ELSEWHERE)
def test_a_lesson_with_a_slip_is_caught(slip):
    case, *settings = ELSEWHERE[slip]
    path = CASES / f"{case}.yaml"
    made = (
        values(trace(path, *settings, f"slip={slip}", steps="1-3"))
        if open_work(path).reach(3) == 3
        else values(trace(path, *settings, f"slip={slip}"))
    )
    marked = marker_of(open_work(path, settings)).mark_readable({name: f"{v['value']:.6f}" for name, v in made.items()})
    assert slip in names(marked.wrong[0])


def test_the_lesson_says_that_it_slips():
    assert "on purpose" in command("run", XOR, "--set", "slip=updated-weights", "--lang", "en").out[:400]


def test_a_slip_that_never_makes_a_sample_right_still_ends():
    assert trace("perceptron", "slip=error-reversed", steps="none")["result"]["stopped"] != "converged"


@pytest.mark.parametrize(
    ("slip", "message"), [("updated-wieghts", "`updated-weights`?"), ("updated-weights", "These can: threshold-added")]
)
def test_an_unknown_or_impossible_slip_is_refused(slip, message):
    status, _, err = command("run", "perceptron", "--set", f"slip={slip}", "--lang", "en")
    assert status == 2
    assert message in err
