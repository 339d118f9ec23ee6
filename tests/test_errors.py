"""Bad input gets its file, line, cause and remedy, in either language, and exit status 2."""

import re

import pytest

from tests.support import command, english_in

pytestmark = pytest.mark.quick

GOOD = """algorithm: perceptron
learning_rate: 0.1
weights: [1, -1]
samples:
  - {x: [1, 2], d: 1}
  - {x: [0, 1], d: 0}
"""
NETWORK = """algorithm: backprop
learning_rate: 1
layers: [2, 2, 1]
samples:
  - {x: [1, 2], d: 1}
  - {x: [0, 1], d: 0}
"""
BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{b}: &{b} [{', '.join(['*' + a] * 9)}]\n" for a, b in zip("abcdefghi", "bcdefghij", strict=True)
)


def run(folder, content, *options):
    path = folder / "lesson.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return command("run", path, *options)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (GOOD + "epoch: 3", r"line 7.*Did you mean `epochs`"),
        (GOOD + "learning_rate: 1", r"line 2 and line 7.*given twice"),
        (GOOD + "momentum: 0.9", r"line 7.*not a key of `perceptron`"),
        (GOOD + "bias: 0\nthreshold: 0", r"line 7 and line 8.*Both"),
        (GOOD + "fixed: [bias]", r"line 7.*would be ignored"),
        (GOOD + "activation: sign", r"line 6 and line 7.*activation: step"),
        (GOOD + "order: [1, 3]", r"no sample 3"),
        (GOOD + "pin: {nett@1: 2}", r"line 7.*Did you mean `net@1`"),
        (GOOD + "notation: {net: o}", r"both be called o"),
        (GOOD + "epochs: 100000000", r"over the limit"),
        (GOOD.replace("d: 0", "d: -1"), r"line 6.*activation: sign"),
        (GOOD.replace("[1, -1]", "[1, -1, 0]"), r"line 3 and line 4.*3 weights"),
        (GOOD.replace("[0, 1]", "[0, 1, 1]"), r"line 6.*3 numbers"),
        (GOOD.replace("0.1", "0,1"), r"line 2.*Expected a number"),
        (GOOD.replace("0.1", "1e999999"), r"line 2.*limits"),
        (GOOD.replace("0.1", "1/0"), r"line 2.*Expected a number"),
        (GOOD.replace("learning_rate: ", "learning_rate："), r"line 2.*`：` is a full-width"),
        (GOOD.replace("learning_rate: 0.1\n", ""), r"`learning_rate` is missing"),
        (GOOD.replace("perceptron", "perceptorn"), r"line 1.*Did you mean `perceptron`"),
        (GOOD.replace("perceptron", "hebb"), r"must be given"),
        (GOOD.replace("[1, -1]", "[1, -1"), r"line 3.*not valid YAML"),
        (GOOD.replace("  - {x: [0", "\t- {x: [0"), r"line 6.*tabs"),
        (("title: 感知器\n" + GOOD).encode("gbk"), r"line 1.*Save it as UTF-8"),
        (NETWORK + "activation: step", r"no slope"),
        (NETWORK + "delays: 2", r"line 7.*network: time-delay"),
        (
            NETWORK + "weights: {w13: 1, w31: 2}",
            r"no weight `w31`.*No value is given for w23|No value is given for w23.*no weight `w31`",
        ),
        (NETWORK + "network: product-unit", r"line 6.*sample 2.*x1 = 0"),
        (NETWORK + "network: functional-link\nfunctions: [x1, ln(x1)]", r"line 6.*sample 2.*ln\(0\)"),
        (
            NETWORK + "network: functional-link\nfunctions: [x1, '__import__(1)']",
            r"line 8.*`__import__` is not allowed",
        ),
        (NETWORK + "loss: cross-entropy\nactivation: tanh", r"line 7 and line 8.*probabilities"),
        (NETWORK.replace("[2, 2, 1]", "[2, 5000, 5000, 1]"), r"the limit is 500,000"),
        (
            NETWORK.replace("[2, 2, 1]", "[{weights: [-1, 0], activation: relu}, {weights: [1], unit: product}]"),
            r"sample 1.*o3 = 0",
        ),
        (f"```yaml\n{GOOD}```", r"line 1.*Remove the lines of ```"),
        ("", r"names no algorithm"),
        ("- 1", r"names no algorithm"),
        pytest.param("a: " + "[" * 100_000, r"nest", id="deep"),
        pytest.param(BOMB, r"over 1,000,000 values", id="aliases"),
        ("a: &a [*a]", r"nested"),
        ("!!python/object/apply:os.system [exit]", r"names no algorithm"),
    ],
)
def test_bad_input_is_explained(tmp_path, content, message):
    status, out, err = run(tmp_path, content, "--lang", "en")
    assert (status, out) == (2, "")
    assert "lesson.yaml" in err and re.search(message, err, re.DOTALL), err
    chinese = run(tmp_path, content, "--lang", "zh").err
    assert re.search("[一-龥]", chinese) and english_in(chinese) == []


def test_all_mistakes_are_reported_at_once(tmp_path):
    content = GOOD.replace("0.1", "fast").replace("[1, -1]", "[1]") + "epoch: 2\ndigits: -1\n"
    assert re.findall(r"line (\d)", run(tmp_path, content).err) == ["2", "3", "4", "7", "8"]


@pytest.mark.parametrize(
    "typed",
    [
        GOOD.replace("[1, 2]", "[1，2]").replace("-1", "−1").replace("0.1", "１/１０"),
        GOOD.replace("0.1", "1e-1").replace("learning_rate", "Learning Rate").replace("perceptron", "Perceptron"),
        GOOD.replace("\n", "\r\n").encode("utf-8-sig"),
        GOOD.encode("utf-16"),
    ],
)
def test_a_scenario_as_people_type_it_is_read_as_meant(tmp_path, typed):
    assert run(tmp_path, typed, "--format", "json") == run(tmp_path, GOOD, "--format", "json")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--steps", "9"], "no step 9"),
        (["--steps", "3-1"], "not a step"),
        (["--set", "epochs"], "has no `=`"),
        (["--set", "epochs=x"], "--set, epochs"),
        (["--export", "out.mdd"], "Did you mean `.md`"),
        (["--detail", "some"], "--help"),
    ],
)
def test_bad_options_are_explained(options, message):
    status, out, err = command("run", "perceptron", *options)
    assert (status, out) == (2, "") and message in err


def test_an_input_is_never_written_over(tmp_path):
    path = tmp_path / "lesson.json"
    path.write_text(GOOD)
    for option in ("--export", "--save"):
        assert command("run", path, option, tmp_path / "." / "lesson.json").status == 2
    assert path.read_text() == GOOD


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_export_leaves_the_earlier_file_whole(tmp_path, monkeypatch, failure):
    (tmp_path / "out.md").write_text("earlier")

    def half_written(path, content):
        with path.open("wb") as file:
            file.write(content[:10])
        raise failure

    monkeypatch.setattr("pathlib.Path.write_bytes", half_written)
    assert command("run", "perceptron", "--export", tmp_path / "out.md").status in (2, 130)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.md", "earlier")]
