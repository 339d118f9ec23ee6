"""Files that users keep, made by release 0.1.0 (commit ce135f4). They must open whole, and are never made again.

`results.json` has what that release gave for each scenario. In each homework set, the first student copied the
key, and the second did too but for one answer.
"""

import json

import pytest

from tests.support import ROOT, command, trace
from tests.test_cases import agree

pytestmark = pytest.mark.quick
RELEASED = ROOT / "tests" / "released"
RESULTS = json.loads((RELEASED / "results.json").read_text("utf-8"))


@pytest.mark.parametrize("name", RESULTS)
def test_a_scenario_or_saved_network_gives_what_it_gave(name):
    assert agree(trace(RELEASED / "scenarios" / f"{name}.yaml", steps="none")["result"], RESULTS[name])


@pytest.mark.parametrize("sheets", ["students", "class.csv"])
@pytest.mark.parametrize(
    ("name", "mistaken"), [("perceptron", "w4@final"), ("backprop", "θ5@1"), ("milk", "support(bread)")]
)
def test_a_homework_set_is_marked(name, mistaken, sheets):
    status, out, err = command("check", name, RELEASED / name / sheets, "--format", "json")
    assert (status, err) == (1, "")
    students = json.loads(out)["students"]
    wrong = [[answer["id"] for answer in each["answers"] if answer["verdict"] != "right"] for each in students]
    assert sorted(wrong) == [[], [mistaken]]
    assert all(len(each["answers"]) > 20 for each in students)


@pytest.mark.parametrize(("name", "status"), [("perceptron", 1), ("backprop", 0), ("milk", 1)])
def test_an_answer_file_is_marked_against_its_scenario(name, status):
    outcome = command("check", RELEASED / "scenarios" / f"{name}.yaml", RELEASED / "answers" / f"{name}-lecture.yaml")
    assert (outcome.status, outcome.err) == (status, "")
