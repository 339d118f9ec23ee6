"""The commands around a lesson, and the process as a shell sees it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml

from nnstep.catalog import algorithms, bundled
from nnstep.cli import nnstep
from tests.support import CASES, command, trace

NNSTEP = [sys.executable, "-m", "nnstep"]


@pytest.mark.parametrize("name", nnstep.commands)
def test_help_has_an_example(name):
    assert f"  nnstep {name}" in command(name, "--help").out.partition("Example")[2]


def test_version():
    assert command("--version").out.startswith("nnstep 0.")


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_list_has_every_bundled_scenario(lang):
    assert set(command("list", "--lang", lang).out.split()) >= bundled().keys() >= algorithms().keys()


@pytest.mark.parametrize("name", bundled())
def test_a_bundled_scenario_is_copied_with_its_comments_and_reads_in_both_languages(name, tmp_path):
    assert command("new", name, tmp_path / "mine.yaml", "--example").status == 0
    text = (tmp_path / "mine.yaml").read_text("utf-8")
    assert "# " in text
    assert all(words.keys() == {"en", "zh"} for key, words in yaml.safe_load(text).items() if key in ("title", "about"))
    assert command("run", tmp_path / "mine.yaml", "--lang", "zh").status == 0


@pytest.mark.parametrize("name", sorted(bundled().keys() & {path.stem for path in CASES.glob("*.yaml")} - {
    "elman", "jordan", "jordan-through-time", "functional-link", "product-unit", "time-delay"}))  # fmt: skip
def test_a_bundled_textbook_example_is_the_tested_one(name):
    ours, tested = (trace(source, steps="none")["result"] for source in (name, CASES / f"{name}.yaml"))
    assert ours.get("outputs") == tested.get("outputs")
    assert sorted(s["count"] for s in ours.get("itemsets", [])) == sorted(
        s["count"] for s in tested.get("itemsets", [])
    )


def test_new_overwrites_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "fruit.csv").write_text("mine")
    assert command("new", "fruit").status == 2
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("fruit.csv", "mine")]


def test_a_file_comes_before_a_bundled_scenario_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command("new", "lms", "perceptron.yaml")
    assert trace("perceptron.yaml")["algorithm"] == "lms"


def test_the_schema_accepts_every_example_and_refuses_a_misspelt_key():
    schema = json.loads(command("schema").out)
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    for path in (*bundled().values(), *CASES.glob("*.yaml")):
        scenario = yaml.safe_load(path.read_text("utf-8"))
        validator.validate(scenario)
        assert not validator.is_valid(scenario | {"epoch": 1})


@pytest.mark.parametrize(
    ("setting", "option", "word"),
    [([], [], "结果"), (["--set", "language=en"], [], "Result"), (["--set", "language=en"], ["--lang", "zh"], "结果")],
)
def test_the_option_then_the_scenario_then_the_locale_picks_the_language(monkeypatch, setting, option, word):
    monkeypatch.setenv("LANGUAGE", "zh_CN")
    assert word in command("run", "perceptron", *setting, *option).out


def test_pause_with_no_terminal_prints_straight_through():
    assert command("run", "backprop", "--pause") == command("run", "backprop")


@pytest.mark.parametrize("options", [[], ["--format", "json"]])
def test_a_closed_pipe_ends_quietly(options):
    arguments = [*NNSTEP, "run", "xor", "--steps", "1-300", *options]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("encoding", ["gbk", "cp1252", "ascii"])
def test_a_narrow_output_encoding_is_no_crash_and_files_stay_utf8(encoding, tmp_path):
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    for arguments in (
        ["run", "backprop", "--lang", "zh", "--export", "结果.md"],
        ["run", "--help"],
        ["make", "--help"],
    ):
        assert subprocess.run([*NNSTEP, *arguments], env=environment, cwd=tmp_path, capture_output=True).returncode == 0
    assert "正向传播" in (tmp_path / "结果.md").read_text("utf-8")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_a_full_disk_under_standard_output_is_an_error():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*NNSTEP, "run", "perceptron"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and "Traceback" not in done.stderr and "free space" in done.stderr
