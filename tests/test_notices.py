"""A slip, or a line left out of a file, is stated wherever the numbers go."""

import csv
import json

import pytest

import nnstep
from tests.support import command

pytestmark = pytest.mark.quick
SLIPS = [("perceptron", "rate-left-out", "w1@2"), ("milk", "strict-threshold", "{milk}")]


def words(text):
    return " ".join(text.split())


@pytest.mark.parametrize(("name", "slip", "_"), SLIPS)
@pytest.mark.parametrize("detail", ["full", "table", "result"])
@pytest.mark.parametrize("output", ["terminal", "markdown", "latex", "json", "csv"])
def test_a_slip_is_stated_once_in_every_lesson(name, slip, _, detail, output):
    _, out, err = command("run", name, "--set", f"slip={slip}", "--detail", detail, "--format", output, "--lang=en")
    assert words(out).count("mistake on purpose") == 1
    assert ("mistake on purpose" in err) == (output != "terminal")


def test_a_picture_states_a_slip():
    assert "on purpose" in command("run", "backprop", "--set=slip=updated-weights", "--format=svg").out


def test_a_notice_leaves_a_csv_file_one_table():
    header, *rows = csv.reader(command("run", "milk", "--set=slip=or-for-and", "--format=csv").out.splitlines())
    assert {len(row) for row in rows} == {len(header)}
    assert "notice" not in command("run", "milk", "--format=csv").out


@pytest.mark.parametrize(("name", "slip", "value"), SLIPS)
def test_why_and_python_state_a_slip(name, slip, value):
    for output in ("terminal", "markdown", "json"):
        assert "on purpose" in words(command("why", name, value, "--set", f"slip={slip}", "--format", output).out)
    lesson = nnstep.run(name, slip=slip, lang="en")
    assert slip in lesson.notices[0] and slip in repr(lesson)
    assert nnstep.run(name).notices == []


def test_weights_saved_from_a_slip_say_so(tmp_path):
    command("run", "perceptron", "--set=slip=rate-left-out", "--save", tmp_path / "saved.yaml")
    assert "# This run makes a mistake on purpose" in (tmp_path / "saved.yaml").read_text("utf-8")


@pytest.mark.parametrize(("name", "slip", "_"), SLIPS)
def test_check_marks_against_the_true_working_and_says_so(name, slip, _):
    check = ("check", name, f"{name}-lecture", "--lang=en")
    true, slipped = (json.loads(command(*check, "--format=json", *more).out) for more in ([], [f"--set=slip={slip}"]))
    assert slipped | {"notices": []} == true
    for output in ("terminal", "markdown", "json", "csv"):
        assert "the true working" in words(command(*check, f"--set=slip={slip}", "--format", output).out)


def test_a_warning_about_the_data_is_stated(tmp_path):
    (tmp_path / "sales.csv").write_text("id,item\n1,tea\n1,jam\n2,tea\n3,jam\n3,tea\n")
    (scenario := tmp_path / "s.yaml").write_text(
        "algorithm: apriori\nmin_support: 2\nignore: [soap]\ndata: {file: sales.csv, layout: pairs}\n"
    )
    notices = nnstep.run(scenario).notices
    assert notices == nnstep.run(scenario).result["warnings"] != []
    assert "ignore" not in notices[0]
    for arguments in (["run", scenario, "--detail=result"], ["why", scenario, "{tea}"]):
        assert all(notice in words(command(*arguments).out) for notice in notices)


def test_the_order_of_translated_items_is_said_to_be_that_of_the_typed_names():
    assert "by the names as typed" in command("run", "milk-brands", "--lang=en").out
    assert "by name: A, B" in command("run", "apriori", "--lang=en").out
