"""What a lesson or a book prints can be typed into a scenario, and means what its plain spelling does."""

import json
import math
import re
from fractions import Fraction

import jsonschema
import pytest
import yaml

from nnstep.catalog import algorithms, bundled, open_work, subjects
from nnstep.core.text import plain
from nnstep.library import scenario_schema
from nnstep.reading import fields
from nnstep.reading.document import parse_document
from tests.support import command, english_in

pytestmark = pytest.mark.quick

SAMPLES = "samples: [{x: [1, 2], d: 1}, {x: [-1, 0.5], d: 0}]\n"
UNRATED = "algorithm: perceptron\n" + SAMPLES
RULE = UNRATED + "learning_rate: 0.5\n"
BIPOLAR = RULE.replace("d: 0", "d: -1")
NO_SAMPLES = "algorithm: perceptron\nlearning_rate: 0.5\n"
FORWARD = "algorithm: forward\n" + SAMPLES
NETWORK = "algorithm: backprop\nlearning_rate: 0.5\n" + SAMPLES
ENSEMBLE = "algorithm: ensemble\n" + SAMPLES
SIZED = NETWORK + "layers: [2, 2, 1]\n"
ONE_BY_ONE = NETWORK + "layers: [{weights: [[1, 2], [3, 4]]%s}, {weights: [5, 6]%s}]"
SIX = "w1: 1, w2: 2, w3: 3, w4: 4, w5: 5, w6: 6"
BASKETS = "algorithm: apriori\nbaskets: [[a, b], [a], [a, b, c], []]\n"
MEMORY = "algorithm: hopfield\npatterns: [[1, -1, 1], [1, 1, -1]]\nprobes: [[1, 1, 1]]\n"


@pytest.fixture
def run(tmp_path):
    def run(text, *options):
        (tmp_path / "s.yaml").write_text(text, "utf-8")
        return command("run", tmp_path / "s.yaml", *options)

    return run


def value_of(text):
    return parse_document(f"key: {text}".encode(), "").data["key"]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("−½", Fraction(-1, 2)),
        ("1¾", Fraction(7, 4)),
        ("-1½", Fraction(-3, 2)),
        ("60%", Fraction(3, 5)),
        ("3/8 = 37.5%", Fraction(3, 8)),
        ("1/3 ≈ 0.333", Fraction(1, 3)),
        ("≈ 0.25", Fraction(1, 4)),
        ("(−0.3)×0.5", Fraction(-3, 20)),
        ("0.5·(1 − 0.2)²", Fraction(8, 25)),
        ("1.5×10⁻³", Fraction(3, 2000)),
        ("ln(20)", pytest.approx(math.log(20))),
        ("ln（20）", pytest.approx(math.log(20))),
        ("1/√2", pytest.approx(0.5**0.5)),
        ("1 + sin(π/4)", pytest.approx(1 + 0.5**0.5)),
    ],
)
def test_a_printed_number_is_read(text, number):
    assert fields.number(value_of(text)) == number


@pytest.mark.parametrize(
    "text",
    ["1-3", "1 -1", "2024-01-02", "1/2/3", "3/8 = 40.1%", "1/3 = 0", "ln(0)", "√(-1)", "9^9^9", "9^-999", "2π", "0,5"],
)
def test_what_may_not_be_one_number_is_refused(run, text):
    status, _, err = run(f"{UNRATED}learning_rate: {text}")
    assert status == 2 and "line 3, learning_rate: Expected a number" in err


@pytest.mark.parametrize(
    "text",
    [
        *("(1, −2, ½)", "(1,-2,0.5)ᵀ", "(1, -2, 0.5)^T", "(1, -2, 1/2)'", "（1，−2，0.5）", "(1 -2 0.5)T"),
        *("[1, -2, 0.5]ᵀ", "[1 -2 0.5]^T", "[ 1  −2  0.5 ]", "[1; -2; 0.5]", "[1，-2, 0.5]", "[(1, -2, 0.5)]"),
        *("(exp(0), (−2), 1/2)", "[exp(0), (−1)×2, 0.5]"),
    ],
)
def test_a_printed_vector_is_read_alone_and_within_braces(text):
    assert fields.vector(value_of(text)) == (1, -2, 0.5) == fields.rows(value_of(text))[0]
    within = value_of(f"{{x: {text}, d: 1}}")
    assert (fields.vector(within["x"]), list(within)) == ((1, -2, 0.5), ["x", "d"])


@pytest.mark.parametrize(
    "text",
    [
        *("[(1, 1), (3, −4)]", "((1, 1), (3, -4))", "(1, 1), (3, -4)", "[1, 1; 3, -4]", "[1 1; 3 -4]", "[1 1, 3 -4]"),
        *("[[1, 1]ᵀ, [3, -4]ᵀ]", "[(1, 1)ᵀ, (3, -4)ᵀ]", "\n - (1, 1)\n - (3, -4)", "\n - 1, 1\n - 3, -4"),
        *("\n  ┌ 1   1 ┐\n  └ 3  −4 ┘", "|\n  1 1\n  3 -4\n"),
    ],
)
def test_a_printed_matrix_is_read(text):
    assert fields.rows(value_of(text)) == [(1, 1), (3, -4)]


def test_brackets_that_are_quoted_or_never_closed_join_nothing():
    assert value_of("['(a', b), (c, d]") == ["(a", "b)", "(c", "d"]


@pytest.mark.parametrize(
    ("typed", "usual"),
    [
        (RULE.replace("perceptron", "感知器"), RULE),
        (RULE.replace("perceptron", "离散感知器学习规则"), RULE),
        (RULE.replace("perceptron", "ADALINE"), RULE.replace("perceptron", "lms")),
        (SIZED.replace("backprop", "BP 算法"), SIZED),
        (UNRATED + "η: ½", RULE),
        (UNRATED + "学习率: 0.5", RULE),
        (UNRATED + "eta: 0.5\nW(0): (1, −1)\nθ: 2", RULE + "weights: [1, -1]\nthreshold: 2"),
        (RULE + "T: 2", RULE + "threshold: 2"),
        (RULE + "b: 2\nfixed: [b]", RULE + "bias: 2\nfixed: [bias]"),
        (UNRATED + "notation: hagan\nα: 0.5", RULE + "notation: hagan"),
        (SIZED + "α: 0.9", SIZED + "momentum: 0.9"),
        (SIZED + "notation: han-kamber\nθ: 2", SIZED + "notation: han-kamber\nbias: 2"),
        (RULE + "activation: sgn", RULE + "activation: step"),
        (BIPOLAR + "activation: sgn", BIPOLAR + "activation: sign"),
        (BIPOLAR + "activation: 符号函数", BIPOLAR + "activation: sign"),
        (SIZED + "activation: max(0, net)", SIZED + "activation: relu"),
        (SIZED + "activation: 2/(1 + e^(−net)) − 1", SIZED + "activation: bipolar-sigmoid"),
        (NO_SAMPLES + "samples: [{x: (1, 2), y: 1}, {p: (−1, ½)ᵀ, T: 0}]", RULE),
        (RULE + "weights: 0.25", RULE + "weights: [0.25, 0.25]"),
        (RULE + "weights: {w₁: 1, w2: -1, b: 3}", RULE + "weights: [1, -1]\nbias: 3"),
        (RULE + "epochs: 1,000\norder: (2, 1)", RULE + "order: [2, 1]"),
        (RULE + "predict: (3, 4)", RULE + "predict: [[3, 4]]"),
        (FORWARD + "weights: [1, -1]\nbias: 2", FORWARD + "layers: [{weights: [1, -1], bias: 2}]"),
        (FORWARD + "layers: [2, 1]\nweights: (1, -1)", FORWARD + "layers: [{weights: [1, -1]}]"),
        (FORWARD + "weights: 0", FORWARD + "layers: [{weights: [0, 0]}]"),
        (NETWORK + "layers: 2-2-1\nweights: 2", NETWORK + "layers: [{weights: [[2, 2], [2, 2]]}, {weights: [2, 2]}]"),
        (NETWORK + "layers: [{units: 2, weights: 2}, {weights: 2}]", SIZED + "weights: 2"),
        (SIZED + f"weights: {{{SIX}}}", ONE_BY_ONE % ("", "")),
        (
            SIZED + "rows: inputs\nweights: {w1: 1, w2: 2, w3: 3, w4: 4, w5: 5, w6: 6}",
            ONE_BY_ONE % ("", "") + "\nrows: inputs",
        ),
        (SIZED + f"weights: {{{SIX}, b1: 7, b2: 8}}", ONE_BY_ONE % (", bias: 7", ", bias: 8")),
        (SIZED + f"weights: {{{SIX}, θ1: 7, θ2: 8, θ3: 9}}", ONE_BY_ONE % (", threshold: [7, 8]", ", threshold: 9")),
        (SIZED + "w₁₃: 1\nw23: 2\nw14: 3\nw24: 4\nw35: 5\nw45: 6", ONE_BY_ONE % ("", "")),
        (SIZED + "weights: {w13 = 1, w23 = 2, w14 = 3, w24 = 4, w35 = 5, w45: 6}", ONE_BY_ONE % ("", "")),
        (SIZED + "weights: w13 = 1  w23 = 2  w14 = 3, w24 = 4, w35 = 5, w45 = 6", ONE_BY_ONE % ("", "")),
        (SIZED + "network: 前馈网络", SIZED),
        (
            NETWORK + "notation: han-kamber\nlayers: [{W: [1, 2], θ: 3}]",
            NETWORK + "layers: [{weights: [1, 2], bias: 3}]",
        ),
        (
            ENSEMBLE + "members: [{w: (1, 2), θ: 3, η: 1}, {layers: [{w: [2, 1], b: 1}]}]",
            ENSEMBLE + "members: [{weights: [1, 2], threshold: 3, learning_rate: 1}, {weights: [2, 1], bias: 1}]",
        ),
        (BASKETS + "最小支持度: 2/4 = 50%\nmin_conf: 60%", BASKETS + "min_support: 2\nmin_confidence: 0.6"),
        ("algorithm: 关联规则\nbaskets:\n- {a, b}\n- {a}\n- {a, b, c}\n- ∅\nmin_count: 1", BASKETS + "min_count: 1"),
        (
            BASKETS + "min_count: 1\nmin_lift: 1\nfocus: {a}\nsort_by: 提升度",
            BASKETS + "min_count: 1\nmin_lift: 1\nfocus: a\nsort_by: lift",
        ),
        (
            BASKETS + "min_count: 1\nnames: {c: {zh: 丙}}\nignore: 丙",
            BASKETS + "min_count: 1\nnames: {c: {zh: 丙}}\nignore: c",
        ),
        (
            "algorithm: apriori\nmin_count: 1\nbaskets:\n- age=[20,30), cars=1",
            "algorithm: apriori\nmin_count: 1\nbaskets: [['age=[20,30)', cars=1]]",
        ),
        ("algorithm: Hopfield 网络\np: [1 −1 1; 1 1 −1]\ns(0): (1, 1, 1)\nupdate: 异步", MEMORY),
    ],
)
def test_another_spelling_gives_the_same_values_and_can_be_saved(run, tmp_path, typed, usual):
    """The result is compared without its brackets, since it mirrors the shape in which weights were typed."""
    traces = []
    for text in (usual, typed):
        status, out, err = run(text, "--format", "json")
        assert status == 0, err
        trace = json.loads(out)
        traces.append(
            (
                trace["algorithm"],
                re.sub(r"[][]", "", str(trace["result"])),
                [v["value"] for s in trace["steps"] for v in s["values"]],
            )
        )
    assert traces[0] == traces[1]
    if trace["algorithm"] in ("perceptron", "backprop", "forward"):
        assert run(typed, "--save", tmp_path / "saved.yaml").status == 0
        assert command("run", tmp_path / "saved.yaml").status == 0


@pytest.mark.parametrize(
    "text",
    [
        UNRATED + "η: ½\nW(0): (0.2, −0.4)\nθ: 0.1\nactivation: sgn",
        NETWORK + "layers: [{W: [[0.1, 0.2], [0.3, 0.4]], b: 0.1}, {W: [0.5, 0.6]}]",
        SIZED + "weights: {w1: 0.1, w2: 0.2, w3: 0.3, w4: 0.4, w5: 0.5, w6: 0.6, b1: 0.1, b2: 0.2}",
        FORWARD + "weights: (0.2, 0.4)\nb: 0.1",
        ENSEMBLE + "members: [{w: (0.1, 0.2), θ: 0.3}, {w: (0.2, 0.1), b: 0.1}]",
        "algorithm: hopfield\np: [1 −1 1 1 1; 1 1 −1 1 -1]\ns(0): (1, 1, 1, 1, 1)",
    ],
)
def test_variants_are_made_from_other_spellings(run, tmp_path, text):
    run(text)
    assert command("make", tmp_path / "s.yaml", "--count", 1, "--out", tmp_path / "out").status == 0
    assert command("run", tmp_path / "out/keys/variant-01/scenario.yaml").status == 0


def test_mazurs_example_in_his_own_names_gives_his_weights(run):
    status, out, err = run(
        "algorithm: bp\nη: 0.5\nlayers: 2-2-2\nfixed: [bias]\nsamples: [{x: (.05, .10), d: (.01, .99)}]\n"
        "weights: {w1: .15, w2: .20, w3: .25, w4: .30, w5: .40, w6: .45, w7: .50, w8: .55, b1: .35, b2: .60}",
        *("--format", "json"),
    )
    after = {value["id"]: value["value"] for value in json.loads(out)["steps"][0]["values"]}
    published = {"w13": 0.149780716, "w23": 0.19956143, "w14": 0.24975114, "w35": 0.35891648, "w46": 0.561370121}
    assert {name: after[f"{name}@1"] for name in published} == pytest.approx(published, abs=1e-8)
    assert status == 0 and "w2 = w23" in err and "b1 = b3 = b4" in err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RULE.replace("d: 0", "d: 1") + "activation: sgn", r"line 4, activation: .*do not tell.*`step` for 0 and 1"),
        (NETWORK + "layers:\n- b: 0\n  W: [1, x]", r"line 6, layers\[1\].weights\[2\]: Expected a number"),
        (RULE + "η: 1", r"line 3 and line 4.*`η` belongs to `learning_rate`"),
        (UNRATED + "title: x\nη: fast", r"line 4, learning_rate: Expected a number"),
        (SIZED + "notation: han-kamber\nT: 1", r"line 6.*`T` is not a key"),
        (SIZED + "weights: [1, 2, 3, 4, 5, 6]", r"line 4 and line 5.*which layer"),
        (SIZED + f"weights: {{{SIX}, w7: 7}}", r"line 5.*has 6 weights.*biases as b1"),
        (SIZED + f"weights: {{{SIX}, b1: 7}}", r"line 5.*not clear whose.*b1"),
        (SIZED + f"weights: {{{SIX}, b1: 7, b2: 8, b5: 9}}", r"line 5.*not clear whose"),
        (SIZED + "weights: {w13: 1, w₁₃: 2}", r"line 5.*given twice"),
        (NETWORK + f"weights: {{{SIX}}}", r"`layers` is missing"),
        (ONE_BY_ONE % ("", "") + "\nweights: 1", r"line 4 and line 5.*would be ignored"),
        (RULE + "weights: [[1, 2], [3, 4]]ᵀ", r"line 4.*Only a vector may have a transpose mark"),
        (RULE + "weights: (1, 2; 3, 4)ᵀ", r"line 4.*Only a vector may have a transpose mark"),
        (RULE + "weights: (1, 2, 3)\nbias: 0", r"line 2 and line 4.*3 weights"),
        (UNRATED + "η = 0.5\nbias: 0", r"line 3.*Write `η: 0.5`"),
        (NO_SAMPLES + "samples: [{x = (1, 2), d = 1}]", r"line 3.*Write `d: 1`"),
    ],
)
def test_a_doubtful_spelling_gets_its_cause(run, text, message):
    status, _, err = run(text)
    assert status == 2 and re.search(message, err, re.DOTALL), err
    assert english_in(run(text, "--lang", "zh").err) == []


def test_an_option_overrides_a_key_under_any_of_its_names(run):
    usual = run(UNRATED + "learning_rate: 2", "--format", "json")
    assert run(UNRATED + "η: 1", "--set", "learning_rate=2", "--format", "json") == usual
    assert run(RULE, "--set", "η=2", "--format", "json") == usual


def test_sgn_is_printed_as_it_was_typed(run):
    assert "sgn(net)" in run(RULE + "activation: sgn").out


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("algorithm", ["perceptron", "hebb", "delta", "lms", "ensemble", "apriori", "hopfield"])
def test_the_name_that_a_lesson_gives_its_algorithm_is_accepted(algorithm, language):
    name = plain(open_work(algorithm, ["title="]).title, language)
    assert open_work(algorithm, [f"algorithm={name}"]).algorithm == algorithm


def test_every_other_name_leads_to_its_algorithm_and_its_bundled_scenario():
    for subject in subjects().values():
        for algorithm, names in subject.other_names.items():
            assert algorithm in algorithms() and not bundled().keys() & names
            assert {open_work(name).algorithm for name in names} == {algorithm}


def test_the_schema_accepts_other_spellings_and_still_checks_their_keys():
    validator = jsonschema.Draft202012Validator(scenario_schema())
    for text in (
        UNRATED.replace("perceptron", "感知器") + "η: ½\nW(0): (1, 2)ᵀ\nactivation: sgn\nθ: ln(20)",
        NETWORK.replace("backprop", "bp") + f"layers: 2-2-1\nweights: {{{SIX}}}\nactivation: logistic",
        FORWARD + "weights: [1, 2]",
        NO_SAMPLES + "weights: 0\nsamples: [{p: [1], t: 1}]",
    ):
        validator.validate(yaml.safe_load(text))
        assert not validator.is_valid(yaml.safe_load(text) | {"epoch": 1})
    assert not validator.is_valid(yaml.safe_load(UNRATED))
