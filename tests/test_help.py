"""Help, and complaints about a command line, come in English and Chinese."""

import re

import click
import pytest
from rich.cells import cell_len

from nnstep.cli import nnstep
from nnstep.cli.help import Option
from nnstep.core.text import plain
from tests.support import command, english_in

pytestmark = pytest.mark.quick

COMMANDS = {"": nnstep, **nnstep.commands}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_described_in_both_languages(name):
    for option in (each for each in COMMANDS[name].params if isinstance(each, click.Option)):
        assert isinstance(option, Option), "Declare it with nnstep.cli.help.option."
        assert re.search("[一-龥]", plain(option.words, "zh")) and plain(option.words, "en")


@pytest.mark.parametrize("name", COMMANDS)
def test_chinese_help_has_no_english_but_its_examples_and_fits_the_screen(name, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    status, out, _ = command(*name.split(), "--help", "--lang", "zh")
    lines = [line for line in out.splitlines() if not line.startswith(("  nnstep ", "用法：nnstep"))]
    assert status == 0 and english_in("\n".join(lines)) == []
    assert max(map(cell_len, lines)) <= 80


@pytest.mark.parametrize(
    "line", ["--lang zh run -h", "run --lang=ZH --help", "run --help --lang zh", "--lang zh", "--help --lang zh"]
)
def test_the_language_may_stand_anywhere(line):
    assert command(*line.split()).out.startswith("用法：")


def test_the_language_before_a_command_is_that_of_its_output():
    assert command("--lang", "zh", "run", "perceptron") == command("run", "perceptron", "--lang", "zh")


def test_help_follows_the_locale_unless_a_language_is_asked_for(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "zh_CN")
    assert command().out.startswith("用法：") and command("--lang", "en").out.startswith("Usage:")


@pytest.mark.parametrize(
    ("line", "english", "chinese"),
    [
        ("rnu", "Did you mean `run`", "没有 `rnu` 这个命令"),
        ("run", "SCENARIO is missing", "缺少例题"),
        ("run milk --puase", "Did you mean `--pause`", "是不是想写 `--pause`"),
        ("run milk --steps", "--steps needs a value", "--steps 后面缺少值"),
        ("run milk --pause=1", "--pause takes no value", "--pause 后面不带值"),
        ("run milk bread", "`bread` was not expected", "多出了参数 `bread`"),
        ("run milk --detail some", "one of full, table, result", "full、table、result 之一"),
        ("make milk --count 0", "from 1 to 2000", "1 到 2000 之间的整数"),
        ("make milk --seed x", "a whole number", "应为整数"),
        ("run milk --save out.yaml", "Use --export", "请用 --export"),
    ],
)
def test_a_wrong_command_line_is_explained(line, english, chinese):
    for language, words in (("en", english), ("zh", chinese)):
        status, out, err = command("--lang", language, *line.split())
        assert (status, out) == (2, "") and words in err
    assert english_in(err) == []


@pytest.mark.parametrize("line", ["run perceptron --steps 99", "why perceptron zz", "make perceptron"])
def test_an_error_comes_in_the_scenarios_own_language(line):
    status, _, err = command(*line.split(), "--set", "language=zh")
    assert status == 2 and re.search("[一-龥]", err) and english_in(err) == []
