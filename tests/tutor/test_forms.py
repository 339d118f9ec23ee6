"""A form's export is marked as it comes."""

import json
from pathlib import Path

import pytest

from tests.support import command
from tests.tutor.homework import NETWORK


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("net.yaml").write_text(json.dumps(NETWORK))


def check(*rows, options=()):
    Path("form.csv").write_text("\n".join(rows), "utf-8")
    return command("check", "net.yaml", "form.csv", "--format", "json", "--lang", "en", *options)


def grades(*rows):
    return [(each["student"], each["grade"]) for each in json.loads(check(*rows).out)["students"]]


@pytest.mark.parametrize("about", ["Points - {}", "{} [Score]", "{}（得分）", "得分{}"])
@pytest.mark.parametrize("question", ["Q1 net3", "net3@1"])
def test_a_column_about_a_question_is_not_its_answer(question, about):
    about = about.format(question)
    assert grades(f"Name,{question},{about},o3", "Ann,0.17,0,0.542", "Bo,,0.17,0.542") == [("Ann", 100), ("Bo", 50)]
    assert grades(f"Name,{about},{question}", "Ann,0,0.17") == [("Ann", 100)]


def test_a_longer_heading_that_names_another_value_is_a_question():
    (ann,) = json.loads(check("Name,w35,old w35", "Ann,0.83,0.8").out)["students"]
    assert len(ann["answers"]) == 2


def test_two_columns_for_one_value_are_never_chosen_between():
    done = check("Name,Q1 net3,Q7 net3,o3", "Ann,0.17,0.9,0.542", "Bo,0.17,0.17,0.542")
    ann, bo = json.loads(done.out)["students"]
    assert done.status == 2 and "Q1 net3" in done.err and "Q7 net3" in done.err
    assert ([answer["id"] for answer in ann["answers"]], ann["grade"], bo["grade"]) == (["o3"], 50, 100)


@pytest.mark.parametrize(
    "heading",
    ["求o3（保留3位小数）", "o3(3 d.p.)", "What is o3, the sigmoid of net3?", "Given net3, find o3", "已知net3，求o3"],
)
def test_a_question_may_hold_a_remark(heading):
    done = check(f'Name,"{heading}"', "Ann,0.542")
    assert (json.loads(done.out)["students"][0]["grade"], done.err) == (100, "")


def test_a_heading_that_asks_for_two_values_is_not_taken_for_the_first():
    assert "Columns not marked: Find o3, o4" in check('Name,net3,"Find o3, o4"', "Ann,0.17,0.542").err


def test_a_forms_count_of_its_responses_is_no_student_number():
    rows = "{},1/2/27 10:05,a@u.edu,Ann,0.9", "{},1/2/27 11:05,a@u.edu,Ann,0.17"
    header = "ID,Completion time,Email,Name,net3"
    assert grades(header, *map(str.format, rows, (1, 3))) == [("Ann", 100)]
    assert grades(header, *map(str.format, rows, (2401, 2402))) == [("2401 Ann", 0), ("2402 Ann", 100)]
    nameless = "1,1/2/27,anonymous,,0.9", "2,1/2/27,anonymous,,0.17", "3,1/2/27,c@u.edu,,0.17"
    assert grades(header, *nameless) == [("#2", 0), ("#3", 100), ("c@u.edu", 100)]


@pytest.mark.parametrize("units", [",-,-", "Unit,mV,m/s2", ",(3 d.p.),(3 d.p.)"])
def test_a_row_of_units_is_no_student(units):
    rows = "Name,net3,o3", units, ",0.17,0.542", "Ann,-,-"
    assert grades(*rows) == [("#3", 100), ("Ann", 0)] and "line 2" in check(*rows).err


def test_values_that_are_asked_and_have_no_column_are_reported_with_the_option_that_mends_it():
    rows = "Name,Q1 net3,o3", "Ann,0.17,0.542", "Bo,0.17,"
    said = check(*rows, options=["--ask", "forward"]).err
    assert "no column for 6 of the values asked" in said and "--ask net3,o3" in said
    assert "no column for 6" in command("check", "net.yaml", "form.csv", "--ask", "forward", "--lang", "en").out
    done = check(*rows, options=["--ask", "net3,o3"])
    assert ([each["grade"] for each in json.loads(done.out)["students"]], done.err) == ([100, 50], "")
