"""A student is marked against their own variant, whatever their sheet says."""

import csv
import json
import re
import shutil
from pathlib import Path

import pytest

from tests.support import command, trace, values

NAMES = ("2401-Ann", "2402-Bo", "2403-Cy")
ANN, BO, CY = (Path("set/students", name, "answers.yaml") for name in NAMES)


def make(scenario, *options):
    Path("roster.csv").write_text("id,name\n2401,Ann\n2402,Bo\n2403,Cy\n")
    assert command("make", scenario, "--students", "roster.csv", "--out", "set", *options).status == 0


def key(student):
    return list(csv.DictReader(Path("set/keys/answers.csv").read_text("utf-8-sig").splitlines()))[student]


def answered(sheet, student):
    """A sheet's scenario line, and the right answers to a student's variant."""
    line = re.search("scenario: .*", sheet.read_text("utf-8"))[0]
    answers = (f"{name}: {value}" for name, value in list(key(student).items())[2:-1] if value)
    return "\n".join([line, *answers])


def marks(*arguments):
    report = json.loads(command("check", *arguments, "--format", "json", "--lang", "en").out)
    return [
        (each["grade"], " ".join(each["notes"] + each.get("problems", []))) for each in report.get("students", [report])
    ]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("scenario", ["backprop", "perceptron", "milk", "hopfield"])
def test_copying_is_reported_with_the_name_and_earns_nothing(scenario):
    make(scenario)
    texts = answered(ANN, 0), answered(ANN, 0), answered(CY, 0)  # Bo copies the file, and Cy only the numbers.
    for sheet, text in zip((ANN, BO, CY), texts, strict=True):
        sheet.write_text(text, "utf-8")
    ann, *others = marks(scenario, "set/students")
    assert ann == (100, "")
    for grade, notes in (*others, *marks(scenario, CY)):
        assert grade == 0 and "variant of 2401-Ann" in notes


def test_naming_the_lecture_does_not_get_it_marked():
    make("backprop")
    lecture = [f"{name}: {value['shown']}" for name, value in values(trace("backprop")).items()]
    ANN.write_text("\n".join(["scenario: backprop", *lecture]), "utf-8")
    ((grade, notes),) = marks("backprop", ANN)
    assert grade == 0 and "fit the original scenario" in notes
    Path("inbox").mkdir()
    shutil.copy(ANN, "inbox/someone.txt")
    Path("inbox/bo.txt").write_text(answered(BO, 1), "utf-8")
    assert [grade for grade, _ in marks("backprop", "inbox")] == [100, None]


def test_a_sheet_that_has_left_the_set_is_known_by_its_name():
    make("backprop")
    Path("inbox").mkdir()
    for name in ("2401.txt", "Bo.txt", "someone.txt"):
        Path("inbox", name).write_text(answered(ANN, 0), "utf-8")
    ann, bo, someone = marks("backprop", "inbox")
    assert (ann[0], bo[0]) == (100, 0) and "same variant was handed in by 2401" in someone[1]


def test_a_changed_variant_is_not_marked():
    make("backprop")
    shutil.copy("set/keys/answers.csv", "set/keys/filled.csv")
    sheet = answered(ANN, 0)
    assert marks("backprop", "set/keys/filled.csv") == [(100, "")] * 3
    make("backprop", "--force", "--seed", 2)
    ANN.write_text(sheet, "utf-8")
    for grade, notes in (*marks("backprop", "set/keys/filled.csv"), marks("backprop", "set/students")[0]):
        assert grade is None and "has changed" in notes


def test_the_total_is_the_exercises_whatever_lines_are_left():
    make("backprop")
    ANN.write_text("\n".join(answered(ANN, 0).splitlines()[:2]), "utf-8")
    report = json.loads(command("check", "backprop", ANN, "--format", "json").out)
    assert (report["score"], report["out_of"]) == (1, len(key(0)) - 3) and report["grade"] < 10


def test_the_key_is_written_to_the_decimals_that_are_asked_for():
    make("mazur", "--set", "digits=2")
    assert marks("mazur", "set/keys/answers.csv") == [(100, "")] * 3


def test_a_worksheet_fixes_the_conventions():
    make("backprop")
    steps = values(trace("set/keys/2401-Ann/scenario.yaml", "delta=gradient"))
    ANN.write_text("\n".join(f"{name}: {value['shown']}" for name, value in steps.items()), "utf-8")
    ((grade, notes),) = marks("backprop", ANN)
    assert grade < 100 and "fixes its own convention" in notes


def test_a_sheet_saved_as_text_beside_the_blank_one_is_the_students():
    make("backprop", "--ask", "signals")
    ANN.with_name("answers.yaml.txt").write_text(answered(ANN, 0), "utf-8")
    assert marks("backprop", "set") == [(100, ""), (0, ""), (0, "")]


def test_a_forms_rows_find_their_variants_by_name():
    make("backprop", "--ask", "O6")
    Path("set/form.csv").write_text(
        f"学号,姓名,O6\n2402,Bo,{key(1)['O6@1']}\n2401,Anne,{key(0)['O6@1']}\n9,Di,0.474\n", "utf-8"
    )
    assert [grade for grade, _ in marks("backprop", "set/form.csv")] == [100, 100, None]


def test_a_form_that_leaves_out_what_the_set_asks_says_so():
    make("backprop")
    Path("set/form.csv").write_text(f"id,O6\n2401,{key(0)['O6@1']}\n")
    assert "`--ask O6`" in command("check", "backprop", "set/form.csv", "--format", "csv").err
    assert marks("backprop", "set/form.csv", "--ask", "O6") == [(100, "")]
    assert not command("check", "backprop", "set/keys/answers.csv", "--format", "csv").err


def test_a_file_is_placed_by_the_one_student_that_its_name_holds_or_else_not_marked():
    roster = "id,name\n2401,李四\n2402,李四光\n2403,王五\n2404,王五\n2405,Ann Lee\n2406,Bo Li\n"
    Path("roster.csv").write_text(roster, "utf-8")
    assert command("make", "backprop", "--students", "roster.csv", "--out", "set", "--ask", "forward").status == 0
    placed = {"李四作业3": 0, "作业李四光": 1, "王五2404作业": 3, "leeann_12345_hw3": 4, "hw.3 Li, Bo": 5}
    unplaced = {"王五": 2, "joannleeds": 4, "李四和王五": 0, "2401_2402": 1, "hw24011": 0}
    Path("inbox").mkdir()
    for name, student in (placed | unplaced).items():
        answers = (f"{name}: {value}" for name, value in list(key(student).items())[2:-1] if value)
        Path("inbox", f"{name}.txt").write_text("\n".join(answers), "utf-8")
    variant = "set/keys/2405-Ann-Lee/scenario.yaml"
    for name, (grade, notes) in zip(placed, marks(variant, *(f"inbox/{n}.txt" for n in placed)), strict=True):
        assert grade == 100 and "fit" not in notes, name
    for grade, notes in marks(variant, *(f"inbox/{name}.txt" for name in unplaced)):
        assert grade is None and "exactly one student" in notes and "fit" not in notes
    assert marks(variant, "inbox/joannleeds.txt") == [(100, "")]
    alone = command("check", variant, "inbox/王五.txt", "--lang", "en")
    assert alone.status == 2 and "exactly one student" in alone.err


@pytest.mark.parametrize("file", ["作业.txt", "scans/week5.txt"])
def test_a_file_in_a_students_folder_bears_the_students_name(file):
    make("backprop")
    (path := ANN.parent / file).parent.mkdir(exist_ok=True)
    path.write_text(answered(ANN, 0), "utf-8")
    ann, *others = json.loads(command("check", "backprop", "set/students", "--format", "json").out)["students"]
    assert (ann["student"], ann["grade"], len(others)) == ("2401-Ann", 100, 2)


def test_a_short_copy_with_two_values_altered_is_reported():
    samples = [{"x": [2, 1], "d": 0}, {"x": [-1, 2], "d": 1}, {"x": [1, -2], "d": 0}]
    for name, weights in (("ann", [1, -1]), ("bo", [3, -2])):
        scenario = {"algorithm": "perceptron", "learning_rate": 1, "weights": weights, "bias": 0.5, "samples": samples}
        Path(f"{name}.yaml").write_text(json.dumps(scenario))
    anns = values(trace("ann.yaml"))
    ids = [name for name in anns if re.fullmatch("(net|w1|w2)@[123]", name)]
    altered = [str(anns[name]["value"] + 7 * (name in ("net@2", "w1@3"))) for name in ids]
    rows = (["student", "scenario", *ids], ["Ann", "ann.yaml", anns[ids[0]]["shown"]], ["Bo", "bo.yaml", *altered])
    Path("class.csv").write_text("\n".join(map(",".join, rows)), "utf-8")
    ann, bo = marks("ann.yaml", "class.csv")
    assert "fit" not in ann[1] and "variant of Ann" in bo[1]
