"""Numbers and sentences that are easy to get wrong, each against a book, arithmetic by hand or the oracle."""

import json
import math
import re

import numpy as np
import pytest
import yaml

import nnstep
from nnstep.core.problem import Problem
from nnstep.lessons.catalog import open_work
from nnstep.tutor.lookup import find
from nnstep.tutor.what_if import what_if
from tests.networks import oracle, scenarios
from tests.support import ROOT, command, trace, values

pytestmark = pytest.mark.quick


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(data, name="scenario.yaml"):
    with open(name, "w", encoding="utf-8") as file:
        file.write(data if isinstance(data, str) else yaml.safe_dump(data))
    return name


def said(*arguments):
    """What a command prints, in English and as one line."""
    outcome = command(*arguments, "--lang", "en")
    return " ".join((outcome.out + outcome.err).split())


def verdicts(scenario, answers, *options):
    marked = json.loads(command("check", scenario, written(answers, "answers.yaml"), "--format", "json", *options).out)
    return [answer["verdict"] for answer in marked.get("students", [marked])[0]["answers"]]


def test_a_delay_line_is_kept_with_no_epochs():
    scenario = {"algorithm": "backprop", "network": "time-delay", "delays": 1, "learning_rate": 0.1, "epochs": 0}
    scenario |= {"layers": [{"weights": [[1, 10]], "activation": "linear"}]}
    result = trace(scenario | {"samples": [{"x": 1, "d": 1}, {"x": 2, "d": 12}, {"x": 3, "d": 23}]})["result"]
    assert (result["outputs"], result["loss"]) == ([[1], [12], [23]], 0)


@pytest.mark.parametrize("kind", ["elman", "jordan", "time-delay"])
def test_the_outputs_and_the_loss_before_training_use_the_memory(kind):
    scenario = scenarios.network(1, kind, "tanh", "half-squared")
    outputs = oracle.train_network(scenario | {"epochs": 0})[1]
    np.testing.assert_allclose(trace(scenario | {"epochs": 0})["result"]["outputs"], outputs)
    samples = [sample for part in scenario.get("sequences") or [scenario["samples"]] for sample in part]
    loss = sum(oracle.loss(scenario, out, sample["d"]) for out, sample in zip(outputs, samples, strict=True))
    assert f"Total loss: {loss:.4f} before training" in said("run", written(scenario), "--detail", "result")


def test_a_saved_recurrent_network_answers_as_it_did():
    trained = json.loads(command("run", "echo", "--save", "saved.yaml", "--format", "json").out)["result"]
    result = trace("saved.yaml", "epochs=0")["result"]
    assert result["accuracy"] == 1
    np.testing.assert_allclose(result["outputs"], trained["outputs"])
