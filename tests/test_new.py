"""`nnstep new`: a plain starter for every algorithm, and copies of the bundled scenarios."""

import json
import re

import pytest
import yaml
from jsonschema import validate

from nnstep.catalog import algorithms, bundled, open_work, work_class
from nnstep.library import scenario_schema
from nnstep.reading.document import parse_document
from nnstep.reading.starter import Starter
from tests.support import command, english_in, trace

pytestmark = pytest.mark.quick


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", algorithms())
def test_a_starter_is_short_plain_and_commented_in_the_language_asked_for(name, folder):
    texts = {}
    for language in ("en", "zh"):
        assert command("new", name, f"{language}.yaml", "--lang", language).status == 0
        texts[language] = (folder / f"{language}.yaml").read_text("utf-8")
    data = yaml.safe_load(texts["en"])
    assert data == yaml.safe_load(texts["zh"]) and len(texts["en"].splitlines()) <= 20
    assert not data.keys() & {"title", "about", "source", "notation", "round", "fixed", "order"}
    assert not re.search("[一-龥]", texts["en"]) and re.search("[一-龥]", texts["zh"]) and english_in(texts["zh"]) == []
    validate(data, scenario_schema())
    assert command("run", "zh.yaml").status == 0
    assert command("make", "en.yaml", "--count", "2").status == 0


def by_the_book(rate, w, b, samples):
    """Rosenblatt's rule: the samples in turn, with the bias learned, until an epoch changes nothing."""
    while True:
        before = w, b, (changes := 0)
        for x, d in samples:
            error = d - (sum(wi * xi for wi, xi in zip(w, x, strict=True)) + b > 0)
            w, b = [wi + rate * error * xi for wi, xi in zip(w, x, strict=True)], b + rate * error
            changes += bool(error)
        if not changes:
            return before[:2]


def test_other_numbers_in_the_perceptron_starter_give_the_textbook_result(folder):
    command("new", "perceptron")
    samples = [([2, 1], 1), ([0, -1], 1), ([-2, 1], 0), ([0, 2], 0), ([1, 2], 0)]
    numbers = {"learning_rate": 0.25, "weights": [-0.75, 1.5], "bias": 0.5}
    data = yaml.safe_load((folder / "perceptron.yaml").read_bytes())
    assert data.keys() >= numbers.keys()
    result = trace(data | numbers | {"samples": [{"x": x, "d": d} for x, d in samples]})["result"]
    assert (result["weights"], result["bias"]) == by_the_book(*numbers.values(), samples)


@pytest.mark.parametrize("arguments", [["perceptron", "--example"], ["mazur"], ["mazur", "--example"]])
def test_an_example_or_a_name_that_is_no_algorithm_is_copied(arguments, folder):
    assert command("new", *arguments).status == 0
    assert (folder / f"{arguments[0]}.yaml").read_bytes() == bundled()[arguments[0]].read_bytes()


def test_another_name_of_an_algorithm_gives_its_starter():
    assert command("new", "感知器").status == 0
    assert json.loads(command("run", "perceptron.yaml", "--format", "json").out)["algorithm"] == "perceptron"


def test_the_derived_starter_keeps_the_data_and_goes_back_to_the_usual_conventions():
    example = b"{algorithm: hopfield, title: T, round: 1, patterns: [[1, -1]], probes: [[1, 1]], update: synchronous}"
    starter = Starter(parse_document(example, ""), work_class("hopfield").Keys).content("en")
    plain = {"algorithm": "hopfield", "patterns": [[1, -1]], "probes": [[1, 1]], "update": "asynchronous"}
    assert yaml.safe_load(starter) == plain and open_work(plain)
