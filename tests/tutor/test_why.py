import json
import math

import pytest

from nnstep.catalog import bundled, open_work
from nnstep.page.blocks import Equation, Table
from nnstep.tutor.why import explain
from tests.support import command, trace, values

pytestmark = pytest.mark.quick


def why(*arguments):
    outcome = command("why", *arguments, "--format", "json", "--lang", "en")
    assert outcome.status == 0, outcome.err
    return json.loads(outcome.out)


def walk(node):
    yield node
    for source in node["from"]:
        yield from walk(source)


def test_the_lectures_hidden_error_comes_from_its_four_factors():
    (tree,) = why("backprop", "Err4", "--depth", 1)["values"]
    assert (tree["id"], tree["shown"]) == ("Err4@1", "-0.0087")
    assert {node["id"]: node["shown"] for node in tree["from"]} == {
        "O4@1": "0.332",
        "Err6@1": "0.1311",
        "w46@0": "-0.3",
    }
    assert [bool(node.get("cut")) for node in tree["from"]] == [True, True, False]


def test_the_tree_crosses_steps_and_expands_each_value_once():
    (tree,) = why("perceptron", "net@5", "--depth", 50)["values"]
    worked = [node for node in walk(tree) if not node.get("given") and not node.get("repeated")]
    ids, lesson = [node["id"] for node in worked], values(trace("perceptron"))
    assert len(ids) == len(set(ids)) and {"net@1", "r@2", "w4@4"} <= set(ids)
    assert all(node["working"] == lesson[node["id"]]["working"] for node in worked)
    assert all(not node["from"] and node["id"] in ids for node in walk(tree) if node.get("repeated"))
    assert not any(node.get("cut") for node in walk(tree))


def test_a_late_step_of_a_long_run_checks_out_and_its_tree_is_bounded():
    (tree,) = why("xor", "w35@2000", "--depth", 50)["values"]
    worked = [node for node in walk(tree) if not node.get("given") and not node.get("repeated")]
    assert 400 <= len(worked) < 420
    assert all(math.isclose(eval(n["working"], vars(math)), n["value"], abs_tol=2e-3) for n in worked)


@pytest.mark.parametrize(
    ("subject", "kept", "reason"),
    [
        ("{jam, milk}", True, "counts 3"),
        ("咖啡, 牛奶", False, "counts 1"),
        ("{bread, coffee, jam}", False, "pruned"),
        ("milk => bread", True, "is strong"),
        ("bread => milk", False, "0.5714"),
    ],
)
def test_an_itemset_or_a_rule_is_in_or_out(subject, kept, reason):
    answer = why("milk", subject)
    assert answer["kept"] is kept and reason in " ".join(answer["reasons"])


def test_a_vector_a_measure_and_a_list():
    assert [tree["shown"] for tree in why("perceptron", "w@2")["values"]] == ["0.9", "-0.95", "0.2", "0.65"]
    (tree,) = why("milk", "confidence(milk", "=>", "bread)")["values"]
    assert [node["value"] for node in walk(tree)] == [0.8, 4, 5]
    assert "{bread, jam, milk}" in command("why", "milk", "L3", "--lang", "en").out


@pytest.mark.parametrize("output", ["terminal", "markdown"])
def test_the_page_has_the_working_and_says_how_to_go_on(output):
    text = command("why", "backprop", "w14@1", "--depth", 2, "--lang", "zh", "--format", output).out
    assert all(part in text for part in ("0.192", "0.1311", "已知", "--depth 4"))


@pytest.mark.parametrize(
    ("scenario", "typed", "words"),
    [
        ("backprop", "Er4@1", "Err4@1"),
        ("perceptron", "net", "net@1"),
        ("perceptron", "net@9", "step 5"),
        ("milk", "{mlik}", "mlik"),
        ("milk", "confidense(milk => jam)", "confidence("),
    ],
)
def test_a_bad_id_gets_a_remedy(scenario, typed, words):
    outcome = command("why", scenario, typed, "--lang", "en")
    assert outcome.status == 2 and words in outcome.err


@pytest.mark.parametrize("name", list(bundled()))
def test_the_last_row_of_each_table_can_be_explained(name):
    work = open_work(name, ["epochs=2"] if name in ("xor", "echo", "bagging", "fruit") else [])
    sections = [work.step(work.reach(2)), *work.closing()]
    tables = [block for section in sections for block in section.blocks if isinstance(block, Table)]
    rows = [row for table in tables for row in table.rows[-1:] if row.about or row.values]
    rows += [block for section in sections for block in section.blocks if isinstance(block, Equation) and block.values]
    assert rows
    for row in rows:
        found = explain(work, row.about or row.values[-1].id)
        assert found.sections()[0].blocks
        assert row.about or found.trees[0].quantity.value == row.values[-1].value
