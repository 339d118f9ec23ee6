"""Answers as students write them, and as forms export them."""

import json
import re

import pytest

import nnstep
from nnstep.catalog import algorithms
from tests.support import ROOT, command
from tests.tutor.homework import NETWORK, check, verdicts

pytestmark = pytest.mark.quick
TRIALS = ROOT.parent / "shared" / "faults" / "marks" / "sheets"


@pytest.mark.parametrize(
    "line",
    [
        "net3 = 0.4×0.8 − 0.7×0.5 + 0.2 = 0.17",
        "net3：0.17",
        "net3:0.17",
        "net3 0.17",
        "- **net3** = 0.17.",
        "1. net_3 = 0.4(0.8) - 0.7 x 0.5 + 0.2",
        "| net3 | 0.17 |",
        "隐单元的净输入net3＝0.17",
        "net3 = 0.32 - 0.35 + 0.2\n     = 0.17",
        "o3 = σ(0.17) ≈ 0.5424",
        "o3: sigmoid(0.17)",
        "o3: ~0,5424  # checked twice",
        "E: 0.2353 (approx)",
        "d5: 0.1083",
        "δ₃ = 3.45×10⁻²",
        "delta3: 3.45x10^-2",
        "dw13 = 0.0138",
        "w35' = 0.8294",
        "w35_new: 0.8294",
        "new w_{35}: 0.8294",
        "old w35 = 0.8",
        '{"net3": 0.17}',
        "net3 = 0.17 > 0",
        "net3 = 0.17 >= 0, so it fires",
        "o3 = 0.542 (3 d.p.)",
        "o3＝0.542（保留三位小数）。",
        "w35: 0.8 -> 0.8294",
        "w35 → 0.8294",
        "w35的新值为0.8294",
        "Hidden layer: net3 = 0.17",
        "Δw13 = 0.4 δ3 = 0.0138",
        "net3 = w13 x1 + w23 x2 + b3 = 0.17",
    ],
)
def test_a_line(line):
    marks = check(f"{line}\n")
    assert ([answer.verdict for answer in marks.answers], marks.notes) == (["right"], [])


@pytest.mark.parametrize(
    "text",
    [
        "L2: {A,C}, {B,C}, {B,E}, {C,E}",
        "L2 = {{A,C}, {B,C},\n  {B,E}, {C,E}}",
        "L2: AC(2), BC(2), BE(3), CE(2)",
        'L2: "{A,C}:2, {B,C}:2, {B,E}:3, {C,E}:2"',
        "L2:\n- [A, C]\n- [B, C]\n- [B, E]\n- - C\n  - E",
        "L2: [[A, C], [B, C],\n     [B, E], [C, E]]  # four",
        "L2: |\n  A C\n  B C\n  B E\n  C E",
        "频繁项集 L2   {A, C}, {B, C},\n              {B, E}, {C, E}",
        "{B, E}: 3",
        "sup(B,E) = 3",
        "sup(B,E) = 0.75",
        "频繁2项集：\n{A,C} 2\n{B,C} 2\n{B,E} 3\n{C,E} 2",
        "Strong rules:\nA => C: 100%\nB => E (100%)\nE→B，置信度100%\nB∧C→E, confidence = 1\nC, E => B",
        "{B, E}: 0.75",
        "B ⇒ C: 67%",
        "rules:\n  A => C (100%)\n  B => E (100%)\n  E => B (100%)\n  B, C => E (100%)\n  C, E => B (100%)",
    ],
)
def test_a_list(text):
    marks = check(f"{text}\n", "apriori", min_confidence="100%")
    assert ([answer.verdict for answer in marks.answers], marks.notes) == (["right"], [])


def test_a_wrong_count_within_a_list_is_marked():
    marks = check("L1: A(2), B(4), C(3), E(3)\n", "apriori")
    assert [(answer.id, answer.verdict) for answer in marks.answers] == [("L1", "right"), ("count(B)", "wrong")]


def test_headings_give_the_step():
    notes = "Given\nw = (1, -1, 0, 0.5)\n\nStep 1: net = 3, o = 1\n"
    notes += "第 2 步\nnet = 0.75; o = 1\nw = (0,9; -0,95; 0,2; 0,65)\n"
    marks = check(notes, "perceptron")
    assert [answer.id for answer in marks.answers] == ["w@0", "net@1", "o@1", "net@2", "o@2", "w@2"]
    assert verdicts(marks) == {"right"}


@pytest.mark.parametrize("between", [", ", "、", "。", "，所以 ", " so ", ", and then ", " => ", ". ", " ", "\t"])
@pytest.mark.parametrize("sign", ["=", " = "])
def test_two_answers_on_a_line(between, sign):
    marks = check(f"net3{sign}0.17{between}o3{sign}0.5424\n")
    assert [(answer.id, answer.verdict) for answer in marks.answers] == [("net3", "right"), ("o3", "right")]


# Worked by hand: two updates, at the first two samples, and then a clean epoch.
PERCEPTRON = {
    "algorithm": "perceptron",
    "learning_rate": 1,
    "weights": [1, -1],
    "bias": 0.5,
    "samples": [{"x": [2, 1], "d": 0}, {"x": [-1, 2], "d": 1}, {"x": [1, -2], "d": 0}],
}
STEPS = [
    "net = 1.5 > 0, so y = 1\nw = (-1, -2, -0.5)",
    "net = -3.5, o = 0\nw = (0.5, -2, 0)",
    "net = -1.5, o = 0 = d, no change",
    "net = -3.5, o = 0",
    "net = 2.5, o = 1",
    "net = -1.5, o = 0",
]


@pytest.mark.parametrize(
    "headings",
    [
        "Epoch 1\nStep 1\n|Step 2\n|Step 3\n|Epoch 2\nStep 1\n|Step 2\n|Step 3\n",
        "Epoch 1, step 1\n|Step 2\n|Step 3\n|Epoch 2, step 4\n|Step 5\n|Step 6\n",
        "Sample 1: |Sample 2: |Sample 3: |Sample 1: |Sample 2: |Sample 3: ",
        "Given: w = (1, -1)\nSample 1: x = (2, 1)\n|Sample 2\n|Sample 3\n|Check\nSample 1\n|Sample 2\n|Sample 3\n",
        "第一步：|第二步：|第三步：|第四步：|第五步：|第六步：",
        "第1轮\n样本1：\n|样本2：\n|样本3：\n|第2轮 第1个样本\n|第2个样本\n|第3个样本\n",
    ],
)
def test_headings_of_epochs_and_samples(headings):
    notes = "\n".join(heading + step for heading, step in zip(headings.split("|"), STEPS, strict=True))
    marks = nnstep.check(PERCEPTRON, notes)
    assert [answer.id for answer in marks.answers if "net" in answer.id] == [f"net@{n}" for n in range(1, 7)]
    assert (marks.grade, verdicts(marks)) == (100, {"right"})


def test_a_check_with_the_new_weights_replaces_no_answer():
    marks = check("Given: w35 = 0.8\nnet3 = 0.17\nw35 = 0.8294\nCheck with the new weights:\nnet3 = 0.2026\n")
    assert [answer.id for answer in marks.answers] == ["w35@0", "net3", "w35", "net3@final"]
    assert verdicts(marks) == {"right"}


@pytest.mark.parametrize(
    "notes",
    [
        "Step 1: forward\nnet3 = 0.17\nStep 2: backward\nδ5 = 0.1083\nStep 3: update\nw35 = 0.8294\nStep 4\nnet3 = 0.2",
        "第一步：net3=0.17\n第二步：δ5=0.1083\n第三步：w35=0.8294",
        "Initial weights\nw35 = 0.8\nUpdated\nw35 = 0.8294\nCheck the error:\nδ5 = 0.1083\nnet3 = 0.17",
    ],
)
def test_headings_that_are_the_stages_of_one_step(notes):
    marks = check(f"{notes}\n")
    assert {answer.id for answer in marks.answers} - {"w35@0"} == {"net3", "δ5", "w35"}
    assert verdicts(marks) == {"right"}


def test_a_matrix_may_be_written_with_its_diagonal():
    scenario = {"algorithm": "hopfield", "patterns": [[1, -1, 1]], "probes": [[1, 1, 1]]}
    assert verdicts(nnstep.check(scenario, "W = [[0, -1, 1], [-1, 0, -1], [1, -1, 0]]\n")) == {"right"}
    kept = "W = [[1, -1, 1], [-1, 1, -1], [1, -1, 1]]\n"
    assert "`diagonal: keep`" in nnstep.check(scenario, kept, lang="en").notes[0]


def test_python_sets_of_sets():
    assert verdicts(nnstep.check("apriori", {"L3": {frozenset("BCE")}})) == {"right"}


def test_other_lines_are_listed_and_stop_nothing(tmp_path):
    (sheet := tmp_path / "notes.txt").write_text("前向计算\nI4 = -0.7\nO4 = 算不出来\nI55 = 0.1\nI5 = 0.1\n", "gbk")
    status, out, _ = command("check", "backprop", sheet, "--format", "json", "--lang", "en")
    report = json.loads(out)
    assert (status, report["right"]) == (0, 2)
    assert [re.search(r"line (\d)", note)[1] for note in report["notes"]] == ["1", "3", "4"]


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", [name for name in algorithms() if name != "ensemble"])
def test_a_lesson_can_be_typed_back(name, language):
    marks = nnstep.check(name, str(nnstep.run(name, lang=language)))
    assert len(marks.answers) >= 2 and verdicts(marks) <= {"right", "coarse"}


FORM = """Timestamp,Email Address,1. Your full name:,Student number,Q3. Net of unit 3 (net3),Q4. New weight w35,Remarks?
2027/01/02 1:00:11 PM,a@uni.example,Student A,002300,0.17,w35 = 0.8294,hard (very
2027/01/02 10:01:11 AM,b@uni.example,Student B,002301,"0,17",don't know,
2027/01/02 11:02:11 AM,a@uni.example,student a,002300,0.71,0.8294,
2027/01/02 11:03:11 AM,c@uni.example,Student B,002302,≈0.17,0.8294.,
"""


def test_a_forms_export_is_marked_as_it_comes(tmp_path):
    (form := tmp_path / "form.csv").write_text(FORM, "utf-8")
    marks = nnstep.check(NETWORK, form)
    assert [(each.student, each.grade) for each in marks] == [
        ("002300 Student A", 100),
        ("002301 Student B", 50),
        ("002302 Student B", 100),
    ]
    assert "replaces an earlier submission" in marks.students[0].notes[0] and "line 4" in marks.students[0].notes[0]
    assert marks.notes == ["Columns not marked: Remarks?."]


def test_two_rows_with_one_name_and_nothing_else_are_two_students(tmp_path):
    (table := tmp_path / "class.csv").write_text("name,net3\nLi Wei,0.17\nLi Wei,0.71\n")
    assert [each.grade for each in nnstep.check(NETWORK, table)] == [100, 0]


def test_a_folder_is_searched_for_text_files(tmp_path):
    for name in ("a/answers.yaml.txt", "b.md", "~$b.md", "c.jpg", ".DS_Store"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("net3 = 0.17\n")
    marks = nnstep.check(NETWORK, tmp_path)
    assert [(each.student, each.score) for each in marks] == [("a", 1), ("b", 1)]
    assert "c.jpg" in marks.notes[0]


@pytest.mark.skipif(not TRIALS.is_dir(), reason="needs ../shared")
@pytest.mark.parametrize(
    ("scenario", "sheet", "right"),
    [
        *[("hw.yaml", name, count) for name, count in (("h2.yaml", 25), ("notes1.txt", 4), ("notes2.yaml", 16))],
        ("hw.yaml", "gradconv.yaml", 25),
        ("or.yaml", "or_clean_epoch.yaml", 48),
        *[
            ("monkey.yaml", name, count)
            for name, count in (("m_nat.yaml", 3), ("m_nested.yaml", 1), ("m_counts.yaml", 2))
        ],
    ],
)
def test_the_honest_sheets_of_the_trials(scenario, sheet, right):
    assert [answer.verdict for answer in nnstep.check(TRIALS / scenario, TRIALS / sheet).answers] == ["right"] * right
