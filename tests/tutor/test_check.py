"""The command, as students and lecturers use it."""

import csv
import json

import openpyxl
import pytest

from tests.support import command
from tests.tutor.classroom import write_class
from tests.tutor.pupils import Backprop

pytestmark = pytest.mark.quick


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LANGUAGE", "en")


@pytest.fixture
def write(tmp_path):
    def written(name, text, encoding="utf-8"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding=encoding)
        return name

    return written


def checked(*arguments):
    status, out, _ = command("check", *arguments, "--format", "json")
    return status, json.loads(out)


@pytest.mark.parametrize(("lecture", "wrong"), [("perceptron", ["w@final"]), ("backprop", []), ("milk", ["L2"])])
def test_the_lectures_are_proof_read(lecture, wrong):
    status, report = checked(lecture, f"{lecture}-lecture")
    assert status == len(wrong)
    assert [answer["id"] for answer in report["answers"] if answer["verdict"] != "right"] == wrong


def test_the_report_leads_with_the_first_wrong_value():
    assert "This is what step 2 gives." in command("check", "perceptron", "perceptron-lecture").out[:400]
    assert "漏掉了 {果酱, 牛奶}" in command("check", "milk", "milk-lecture", "--lang", "zh").out


def test_json(write):
    status, report = checked("backprop", write("a.yaml", "θ6: 0.573\nErr6: 0.526\nO6: 0.474\nO5:\n"))
    assert status == 1
    assert [
        [answer[key] for key in ("id", "given", "expected", "verdict", "mistake")] for answer in report["answers"]
    ] == [
        ["θ6", 0.573, 0.218, "carried", None],
        ["Err6", 0.526, 0.1311, "wrong", "output-slope-left-out"],
        ["O6", 0.474, 0.474, "right", None],
    ]
    assert (report["first_wrong"], report["score"], report["out_of"]) == ("Err6", 2, 4)


def test_a_blank_sheet_is_filled_in_and_never_overwritten(tmp_path):
    assert command("check", "milk", "--blank", "mine.yaml").status == 0
    assert "is empty" in command("check", "milk", "mine.yaml").err
    sheet = tmp_path / "mine.yaml"
    filled = sheet.read_text("utf-8").replace("support(milk): ", "support(milk): 5/8")
    sheet.write_text(filled, "utf-8")
    assert checked("milk", "mine.yaml")[1]["right"] == 1
    assert command("check", "milk", "--blank", "mine.yaml").status == 2
    assert sheet.read_text("utf-8") == filled


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("confidnce(milk => jam): 1\n", "line 1, confidnce(milk => jam): There is no value"),
        ("rules: [milk => bread, bread,jam => milk]\n", "a comma has split a rule"),
        ("algorithm: apriori\n", "This is a scenario"),
        ("", "no answers"),
    ],
)
def test_bad_answer_files(write, text, message):
    status, out, err = command("check", "milk", write("a.yaml", text))
    assert (status, out) == (2, "")
    assert message in err


SHEET = """学号,姓名,scenario,net@2,w@2,net@6
01,张三,,0.75,(0.9, -0.95, 0.2, 0.65),
02,=1+1,,0.75,"(0, -0.5, 2, 2)",
03,李四,variants/fast,0.75,"(0, -0.5, 2, 2)",
04,王五,,oops,,
05,../赵六,nowhere.yaml,0.75,,
"""


def test_a_class(write, tmp_path):
    (tmp_path / "course" / "variants" / "fast").mkdir(parents=True)
    command("new", "perceptron", "--example", "course/variants/fast/scenario.yaml")
    variant = tmp_path / "course/variants/fast/scenario.yaml"
    variant.write_text(variant.read_text("utf-8").replace("learning_rate: 0.1", "learning_rate: 1"), "utf-8")
    write("course/class.csv", SHEET.replace("02,=1+1", "=1+1,"), "gbk")
    status, report = checked("perceptron", "course/class.csv", "--export", "marks.csv", "--feedback", "notes")
    assert status == 2
    assert [(s["score"], s["out_of"], len(s["problems"])) for s in report["students"]] == [
        (2, 2, 0),
        (1, 2, 0),
        (2, 2, 0),
        (0, 2, 0),
        (0, 0, 2),
    ]
    assert report["slips"] == [{"mistake": "rate-left-out", "students": 1}]
    rows = list(csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["Student"], row["w@2"]) for row in rows[:2]] == [("01 张三", "right"), ("'=1+1", "wrong")]
    assert sorted(path.name for path in (tmp_path / "notes").iterdir())[-2:] == ["05-赵六.md", "1-1.md"]
    assert "learning rate was left out" in (tmp_path / "notes" / "1-1.md").read_text("utf-8")


def test_a_workbook_with_commas_in_its_names(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Homework 3"],
        ["Name", "confidence(bread,jam => milk)", "L3"],
        ["Ann", 0.75, "{bread, jam, milk}"],
        ["Bo", 0.6, None],
    ):
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    status, report = checked("milk", "class.xlsx")
    assert status == 1
    assert [(s["student"], s["score"], s["unanswered"]) for s in report["students"]] == [("Ann", 2, 0), ("Bo", 0, 1)]


def test_a_folder_of_files_of_which_one_is_broken(write):
    write("in/ann.yaml", "net@1: 3\n")
    write("in/bo.yaml", "algorithm: perceptron\n")
    write("in/cy.yaml", "student: Cy Young\nnet@1: 4\n", "utf-16")
    for names in (["in"], ["in/*.yaml"], ["in/ann.yaml", "in/bo.yaml", "in/cy.yaml"]):
        status, report = checked("perceptron", *names)
        assert status == 2
        assert [(s["student"], s["right"], s["wrong"]) for s in report["students"]] == [
            ("ann", 1, 0),
            ("bo", 0, 0),
            ("Cy Young", 0, 1),
        ]


def test_a_wrong_heading_is_reported_once(write):
    status, out, err = command("check", "perceptron", write("c.csv", "student;nett@1;net@2\nA;3;0,75\nB;3;0,75\n"))
    assert (status, err.count("Did you mean")) == (2, 1)
    assert out.count(" 100 ") == 2


def test_what_else_a_sheet_holds_is_passed_over(write):
    status, out, err = command(
        "check", "perceptron", write("c.csv", 'name,tutor,net@2\nA,Li,"0,75"\nB,Li,3/4\nTotal,,1.5\n')
    )
    assert (status, err) == (0, "c.csv: line 4, `Total, 1.5`, is not read as data.\nColumns not marked: tutor.\n")
    assert "2 students" in out


def test_the_answers_are_never_overwritten(write):
    status, _, err = command("check", "perceptron", write("c.csv", "student,net@1\nA,3\n"), "--export", "c.csv")
    assert (status, "is an input" in err) == (2, True)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_students_with_variants_of_different_shapes(tmp_path, language):
    scenario, sheet = write_class(tmp_path, Backprop, students=12, variants=4)
    status, out, err = command("check", scenario, sheet, "--lang", language, "--export", "report.md")
    assert status == 1, err
    assert "S11" in out
    assert "S11" in (tmp_path / "report.md").read_text("utf-8")


def handed_in(tmp_path, folder="set", seed=0):
    """Two variants' sheets, each with its own last output filled in."""
    assert command("make", "backprop", "--count", 2, "--out", folder, "--seed", seed).status == 0
    key = (tmp_path / folder / "keys/answers.csv").read_text("utf-8-sig")
    sheets = sorted((tmp_path / folder).glob("students/*/answers.yaml"))
    for sheet, row in zip(sheets, csv.DictReader(key.splitlines()), strict=True):
        text = sheet.read_text("utf-8").replace("O6@1: ", f"O6@1: {row['O6@1']}")
        sheet.write_text(text, "utf-8")
    return sheets


@pytest.mark.parametrize("folder", ["set", "set/students"])
def test_handed_out_sheets_are_marked_as_a_class(tmp_path, folder):
    handed_in(tmp_path)
    status, report = checked("backprop", folder)
    assert status == 0
    assert [(s["student"], s["scenario"], s["right"]) for s in report["students"]] == [
        (name, f"keys/{name}/scenario.yaml", 1) for name in ("variant-01", "variant-02")
    ]


def test_a_moved_sheet_finds_its_own_variant_or_is_refused(tmp_path):
    handed_in(tmp_path, "earlier", seed=1)
    (tmp_path / "inbox").mkdir()
    handed_in(tmp_path, "far/away")[1].rename(tmp_path / "inbox/bo.yaml")
    for variant in ("variant-01", "variant-02"):
        status, out, _ = command("check", f"far/away/keys/{variant}/scenario.yaml", "inbox/bo.yaml")
        assert status == 0 and "variant-02" in out
    for scenario in ("backprop", "earlier/keys/variant-02/scenario.yaml"):
        status, out, err = command("check", scenario, "inbox/bo.yaml")
        assert (status, out) == (2, "") and "This sheet answers" in err
    (tmp_path / "far/away").rename(tmp_path / "near")
    assert checked("backprop", "inbox")[0] == 0


def test_the_blank_sheets_form_for_an_item_with_a_bracket_is_read(write):
    write("s.yaml", 'algorithm: apriori\nmin_support: 2\nbaskets: [["age=[20,30)", B], ["age=[20,30)", B, C], [B, C]]')
    answers = write("a.yaml", 'L1: ["age=[20,30)", B, C]\nL2: [["age=[20,30)", B], [B, C]]')
    assert checked("s.yaml", answers)[1]["right"] == 2


@pytest.mark.parametrize("width", [72, 80, 100])
def test_a_chinese_list_never_breaks_inside_a_name(monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    out = command("check", "milk", "milk-lecture", "--lang", "zh").out
    assert all(line.count("{") == line.count("}") for line in out.splitlines())


def test_the_class_table_says_what_carried_means(write):
    assert (
        "“承前错误”指" in command("check", "perceptron", write("c.csv", "姓名,net@1,o@1\nA,-3,0\n"), "--lang", "zh").out
    )
