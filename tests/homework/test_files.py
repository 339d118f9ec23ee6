import csv
from pathlib import Path

import pytest

from nnstep.core import parallel
from nnstep.homework.roster import read_class
from tests.homework.making import contents, make, refusal
from tests.support import command


def test_the_same_seed_gives_the_same_files_on_any_number_of_processors(tmp_path, monkeypatch):
    for name, processes, seed in (("a", 1, 5), ("b", 2, 5), ("c", 1, 6)):
        monkeypatch.setattr(parallel, "JOBS_A_PROCESS", 4 // processes)
        make(tmp_path / name, "backprop", "--count", 4, "--seed", seed)
    assert contents(tmp_path / "a") == contents(tmp_path / "b") != contents(tmp_path / "c")


def test_a_late_student_leaves_the_others_variants_alone(tmp_path):
    make(tmp_path / "a", "milk", "--count", 2)
    make(tmp_path / "b", "milk", "--count", 3)
    assert contents(tmp_path / "a/students").items() < contents(tmp_path / "b/students").items()


def test_what_students_get_tells_no_answer(tmp_path):
    make(tmp_path, "backprop", "--count", 1, "--format", "text", "--lang", "en")
    (row,) = csv.DictReader((tmp_path / "keys/answers.csv").read_text("utf-8-sig").splitlines())
    handed = contents(tmp_path / "students")
    assert handed.keys() == {"variant-01/worksheet.txt", "variant-01/answers.yaml"}
    for name in ("O4@1", "O6@1", "Err6@1", "w46@1"):
        digits = row[name].lstrip("-").encode()
        assert digits in (tmp_path / "keys/variant-01/key.txt").read_bytes()
        assert not any(digits in content for content in handed.values())


def test_an_apriori_answer_sheet_is_the_same_whatever_is_frequent(tmp_path):
    make(tmp_path, "milk", "--count", 3, "--lang", "en")
    sheets = {path.read_text("utf-8").partition("\n\n")[2] for path in tmp_path.glob("students/*/answers.yaml")}
    (sheet,) = sheets
    assert "count(milk): " in sheet and "L2: " in sheet and "rules: " in sheet


@pytest.mark.parametrize("name", ["perceptron", "milk", "milk-brands", "people", "elman", "ensemble"])
@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_table_of_answers_gets_full_marks(tmp_path, name, language):
    make(tmp_path, name, "--count", 2, "--lang", language)
    outcome = command("check", name, tmp_path / "keys/answers.csv")
    assert (outcome.status, outcome.err) == (0, "")


def test_nothing_is_replaced_without_force(tmp_path):
    make(tmp_path, "perceptron", "--count", 2)
    before = contents(tmp_path)
    assert "--force" in refusal(tmp_path, "perceptron", "--count", 2, "--seed", 9)
    assert contents(tmp_path) == before


def test_force_removes_an_earlier_set_but_not_what_was_edited(tmp_path):
    make(tmp_path, "perceptron", "--count", 4)
    (tmp_path / "students/variant-04/answers.yaml").write_text("net@1: 2\n")
    (tmp_path / "notes.txt").write_text("mine")
    assert "answers.yaml" in make(tmp_path, "backprop", "--count", 2, "--force").err
    assert len(list(tmp_path.glob("**/scenario.yaml"))) == 2
    assert not (tmp_path / "students/variant-03").exists()
    assert contents(tmp_path / "students/variant-04") == {"answers.yaml": b"net@1: 2\n"}
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_failure_half_way_leaves_the_earlier_set_whole(tmp_path, monkeypatch):
    make(tmp_path, "perceptron", "--count", 2)
    before, rename = contents(tmp_path), Path.replace

    def locked(source, target):
        if "new" in source.parts and source.name == "class.csv":
            raise PermissionError
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", locked)
    assert "cannot be written" in refusal(tmp_path, "backprop", "--count", 3, "--force", "--lang", "en")
    assert contents(tmp_path) == before


def test_an_input_is_never_replaced(tmp_path):
    (roster := tmp_path / "class.csv").write_text("name\nAda\n")
    assert "input" in refusal(tmp_path, "backprop", "--students", roster, "--force", "--lang", "en")
    assert contents(tmp_path) == {"class.csv": b"name\nAda\n"}


def test_a_file_in_the_way_is_named(tmp_path):
    (tmp_path / "keys").write_text("mine")
    assert "in the way" in refusal(tmp_path, "backprop", "--count", 1, "--force", "--lang", "en")


@pytest.mark.parametrize(
    ("name", "text", "students"),
    [
        ("a.txt", "Lovelace, Ada\n\nTuring, Alan\n", ["Lovelace, Ada", "Turing, Alan"]),
        ("a.csv", "张三\n李四\n", ["张三", "李四"]),
        ("a.csv", "二班名单,,\n序号,学号,姓名\n1,007,张三\n", ["007 张三"]),
        ("a.csv", "name,id\nAda,7.0\n---,---\nTotal,\n", ["7 Ada"]),
        ("a.csv", "First name;Last name;Email\nAda;Lovelace;a@b.c\n", ["Ada Lovelace"]),
        ("a.csv", "2024001,Ada\n2024002,Alan\n", ["2024001 Ada", "2024002 Alan"]),
        ("a.csv", "name\nLi Wei\nLi Wei\nli wei\n", ["Li Wei", "Li Wei (2)", "li wei (3)"]),
    ],
)
def test_class_lists(tmp_path, name, text, students):
    (tmp_path / name).write_text(text, "utf-8")
    assert [student.name for student in read_class(tmp_path / name, (), {})[0]] == students


def test_any_name_gets_a_safe_folder_of_its_own(tmp_path):
    names = ["../up", "CON", "a/b", "A:B", "王伟", "王伟", "=1+1", "长" * 200, "Zoë", "Zoe\u0308"]
    (roster := tmp_path / "list.txt").write_text("\n".join(names), "utf-8")
    make(out := tmp_path / "out", "backprop", "--students", roster)
    wanted = {"up", "CON_", "a-b", "A-B-2", "王伟", "王伟-2", "1-1", "长" * 26, "Zoë", "Zoë-2"}
    assert {path.name for path in (out / "students").iterdir()} == wanted
    rows = list(csv.DictReader((out / "class.csv").read_text("utf-8-sig").splitlines()))
    assert rows[6]["student"] == "'=1+1"
    assert all((out / row["scenario"]).is_file() for row in rows)


def test_a_doubtful_class_list_is_asked_about(tmp_path):
    (roster := tmp_path / "list.csv").write_text("who,team,age\nAda,red,19\nAlan,blue,20\n")
    assert "--column" in refusal(tmp_path / "out", "backprop", "--students", roster)
    assert "--count" in refusal(tmp_path / "out", "backprop", "--students", roster, "--column=who", "--count=3")
    make(tmp_path / "out", "backprop", "--students", roster, "--column", "who")
    assert (tmp_path / "out/keys/Alan/key.md").is_file()


@pytest.mark.parametrize(
    "scenario", ["backprop", "hagan-backprop", "li-hang-dual", "product-unit", "apriori", "adam", "formula"]
)
def test_a_sheet_has_ascii_headings_and_survives_gbk(tmp_path, scenario):
    make(tmp_path, scenario, "--count", 1, "--lang", "en")
    text = (key := tmp_path / "keys/answers.csv").read_text("utf-8-sig")
    assert text.splitlines()[0].isascii() and (tmp_path / "class.csv").read_text("utf-8-sig").isascii()
    key.write_text(text.replace("⇒", "=>"), "gbk")
    assert command("check", scenario, key).status == 0
