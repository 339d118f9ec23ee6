"""A wide network's values are named only as they are asked about. The answers are those of the index of everything."""

import json

import pytest

import nnstep
from nnstep.catalog import open_work
from nnstep.core.problem import Problem
from nnstep.reading.document import Document
from nnstep.subjects.networks.training.namer import Namer
from nnstep.subjects.networks.tutor.lookup import NetworkIndex
from nnstep.tutor.lookup import index_of
from tests.support import command

WIDE = "nnstep.subjects.networks.lesson.context.WIDE"
SAMPLES = [{"x": ["1", "0.5", "-1"], "d": ["1", "0", "0"]}, {"x": ["0", "1", "0.5"], "d": ["0", "1", "0"]}]
NETWORK = {"algorithm": "backprop", "learning_rate": "0.5", "layers": ["3", "8", "3"], "samples": SAMPLES}
GROUPS = ["w", "W2", "w1", "b", "Δw", "net", "weights", "bias", "outputs", "η", "dE/dw3,10", "W3,10", "nothing"]


def found(index, typed):
    try:
        return [(value.id, value.value, value.definition is None) for value in index.resolve(typed)]
    except Problem:
        return None


@pytest.mark.parametrize(
    "keys",
    [{}, {"batch": "2", "optimizer": "adam"}, {"notation": {"numbering": "layer"}}, {"network": "elman"}],
    ids=str,
)
def test_each_name_means_what_it_means_in_a_small_network(monkeypatch, keys):
    monkeypatch.setattr(WIDE, 0)
    monkeypatch.setattr("nnstep.subjects.networks.tutor.wide.MOST_PARTS", 1000)
    work = open_work(Document(NETWORK | keys))
    whole, wide = NetworkIndex(work), index_of(work)
    for step in (0, 2, "final"):
        for value in whole.at(step).values():
            assert wide.namesake(value, step).value == value.value
        for typed in [*list(whole.at(step))[::3], *(f"{name}@{step}" for name in GROUPS)]:
            assert found(wide, typed) == found(whole, typed), typed
            assert wide.knows(typed) == whole.knows(typed), typed


@pytest.mark.parametrize("most_parts", [2, 16])
def test_the_marks_are_those_of_a_small_network(monkeypatch, tmp_path, most_parts):
    (scenario := tmp_path / "net.yaml").write_text(json.dumps(NETWORK))
    answers = (
        "w3,10@2: 0.9\nΔw3,10@1: 0.5\nw3,10@1: 0.4\nw9,14@1: 0.1\nδ10@1: 1\nδ14@1: -0.2\no10@1: 0.3\nw2,11@final: 0\n"
    )
    (sheet := tmp_path / "sheet.txt").write_text(answers, "utf-8")
    expected = json.loads(command("check", scenario, sheet, "--format", "json").out)
    monkeypatch.setattr(WIDE, 0)
    monkeypatch.setattr("nnstep.subjects.networks.tutor.wide.MOST_PARTS", most_parts)
    assert json.loads(command("check", scenario, sheet, "--format", "json").out) == expected


def test_one_weight_is_explained_and_marked_without_naming_the_rest(monkeypatch):
    named, name = [], Namer._quantity
    monkeypatch.setattr(Namer, "_quantity", lambda *arguments: named.append(1) or name(*arguments))
    scenario = NETWORK | {"layers": [300, 300, 3], "samples": [{"x": [0.1] * 300, "d": [1, 0, 0]}]}
    nnstep.why(scenario, "w7,450@1")
    assert nnstep.check(scenario, {"w7,450@1": 5}).grade == 0
    assert len(named) < 300 * 300 / 2
