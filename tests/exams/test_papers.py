"""Papers: how they are read, printed and marked. The answers are those that the three lectures work out."""

import csv
import json
import re
import subprocess

import openpyxl
import pytest

import nnstep
from nnstep.catalog import bundled
from nnstep.reading.document import Document
from nnstep.tutor.exams.pages import PaperPages
from nnstep.tutor.exams.paper import Paper
from nnstep.tutor.questions import MOST_STEPS
from tests.office.opening import convert
from tests.programs import need
from tests.support import command

PAPER = """title: {en: Mid-term, zh: 期中考试}
problems:
  - {scenario: perceptron, points: 30}
  - {scenario: backprop, points: 40, ask: [forward, signals]}
  - {scenario: milk, points: 30}
"""
FORWARD = {"I4": -0.7, "O4": 0.332, "I5": 0.1, "O5": 0.525, "I6": -0.105, "O6": 0.474}
SIGNALS = {"Err6": 0.1311, "Err5": -0.0065, "Err4": -0.0087}


@pytest.fixture(autouse=True)
def paper(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "exam.yaml").write_text(PAPER, "utf-8")
    return tmp_path / "exam.yaml"


def lines(answers, prefix=""):
    return "".join(f"{prefix}{name} = {answer}\n" for name, answer in answers.items())


def marks(*arguments):
    return json.loads(command("check", "exam.yaml", *arguments, "--format", "json").out)


def key_rows(folder):
    with (folder / "keys" / "answers.csv").open(encoding="utf-8-sig") as file:
        return [{k: v for k, v in row.items() if ":" in k and v} for row in csv.DictReader(file)]


@pytest.mark.parametrize(
    "text",
    [
        lines(FORWARD, "2:"),
        lines(FORWARD, "2："),
        lines(FORWARD, "2: "),
        "Problem 2\n" + lines(FORWARD),
        "## Question 2 (40 points)\n" + "".join(f"{n}: {k} = {v}\n" for n, (k, v) in enumerate(FORWARD.items(), 1)),
        "第二题：" + lines(FORWARD),
        "二、反向传播\n" + lines(FORWARD),
        "1.\n\n2.\n" + lines(FORWARD),
        ", ".join(f"2:{name} = {answer}" for name, answer in FORWARD.items()) + "\n",
        json.dumps({f"2:{name}": answer for name, answer in FORWARD.items()}),
    ],
)
def test_an_answer_finds_its_problem(paper, text):
    paper.with_name("a.txt").write_text(text, "utf-8")
    marked = marks("a.txt")
    assert (marked["grade"], marked["by_problem"], marked["right"], marked["notes"]) == (20, [0, 20, 0], 6, [])


def test_an_answer_with_no_problem_is_listed_with_its_line():
    marked = nnstep.check("exam.yaml", "O4 = 0.332\n2:O4 = 0.332\n7:O4 = 1\n")
    assert [answer.id for answer in marked.answers] == ["2:O4"]
    assert [re.search(r"answers\D+(\d)", note)[1] for note in marked.notes] == ["1", "3"]


def test_the_grade_is_out_of_100_whatever_the_points_add_up_to():
    problems = [{"scenario": "backprop", "points": {"forward": 6, "signals": 9}}, {"scenario": "milk", "points": 5}]
    marked = nnstep.check({"problems": problems}, {f"1:{name}": answer for name, answer in SIGNALS.items()})
    assert marked.grade == 45 and "9 of 20 points" in str(marked)


def test_a_paper_fixes_the_conventions_and_the_decimals():
    turned = {f"2:{name}": -answer for name, answer in SIGNALS.items()}
    assert nnstep.check("exam.yaml", turned).first_wrong == "2:Err6"
    assert nnstep.check("backprop", {name: -answer for name, answer in SIGNALS.items()}).first_wrong is None
    assert nnstep.check("exam.yaml", {"2:O4": "0.33"}).answers[0].verdict == "coarse"


def test_a_problem_is_a_file_beside_the_paper_or_its_own_keys(tmp_path):
    (folder := tmp_path / "term").mkdir()
    (folder / "week5.yaml").write_text("algorithm: lms\nη: 0.5\nweights: [1]\nsamples: [{x: [2], d: 3}]\n", "utf-8")
    own = "{algorithm: lms, η: 0.1, weights: [1], samples: [{x: [2], d: 3}]}"
    (folder / "p.yaml").write_text(
        f"problems:\n- week5.yaml\n- {{scenario: week5.yaml, η: 1}}\n- {own}\n- scenario: {own}\n", "utf-8"
    )
    marked = nnstep.check(folder / "p.yaml", {"1:w1": 2, "2:w1": 3, "3:w1": 1.2, "4:w1": 1.2})
    assert [answer.verdict for answer in marked.answers] == ["right"] * 4 and marked.grade == 50
    assert nnstep.why(folder / "p.yaml", "2:w1@1").values[0]["value"] == 3


@pytest.mark.parametrize(
    ("problem", "cause"),
    [
        ("{scenario: nowhere.yaml, points: 5}", "no file beside the paper"),
        ("{scenario: milk}", "this has none"),
        ("{points: 5}", "no `scenario`"),
        ("{scenario: milk, points: -5}", "points"),
        ("{scenario: milk, points: 5, ask: [signals]}", "signals"),
        ("{scenario: milk, points: {rule: 5}}", "no part"),
        ("{scenario: perceptron, points: 5, learning_rate: x}", "learning_rate"),
        ("{scenario: {algorithm: hebbb}, points: 5}", "hebb"),
        ("{scenario: exam.yaml, points: 5}", "This is a paper"),
    ],
)
def test_a_bad_problem_is_refused_with_its_line(paper, problem, cause):
    paper.write_text(f"{PAPER}  - {problem}\n", "utf-8")
    status, _, err = command("make", "exam.yaml")
    assert status == 2 and cause in err and ("exam.yaml, line 6" in err or "This is a paper" in err), err


def test_the_key_gives_each_part_its_points_and_the_paper_no_answer():
    key = " ".join(command("run", "exam.yaml").out.split())
    assert re.search(r"\(2\) the error signal.* 20 3 answers, 6\.67 each", key) and "Err6 0.1311" in key
    for option in ("--question", "--worksheet"):
        for name in ("text", "html", "json", "csv"):
            text = command("run", "exam.yaml", option, "--format", name).out
            assert "error signal" in text and "0.1311" not in text and "0.332" not in text


def test_versions_are_marked_from_a_table_or_from_their_own_folders(tmp_path):
    assert command("make", "exam.yaml", "--out", "set").status == 0
    a, b = key_rows(folder := tmp_path / "set")
    with (folder / "class.csv").open(encoding="utf-8-sig") as file:
        headings = next(csv.reader(file))
    sheet = (folder / "students/A/answers.yaml").read_text("utf-8")
    assert headings[3:] == re.findall(r"(?m)^(\d:.*): $", sheet)
    people = [
        ("001", "Ann", "A", a),
        ("002", "Bo", "b 卷", b),
        ("003", "Cy", "B", a),
        ("004", "Di", "", a),
        ("005", "Ed", "F", a),
    ]
    with (folder / "class.csv").open("a", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([*who, *(own.get(name, "") for name in headings[3:])] for *who, own in people)
    ann, bo, cy, di, ed = marks("set/class.csv")["students"]
    assert (ann["grade"], bo["grade"], di["grade"], ed["grade"]) == (100, 100, None, None)
    assert cy["grade"] < 25 and "version A" in " ".join(cy["notes"]) and "which version" in di["problems"][0]
    for name in ("Ann", "Bo"):
        (folder / "students/A" / f"{name}.txt").write_text(lines(a), "utf-8")
    (folder / "students/A/answers.yaml").unlink()
    assert [(s["student"], s["grade"]) for s in marks("set/students/A")["students"]] == [("Ann", 100), ("Bo", 100)]


def test_each_student_of_a_list_has_a_paper_with_their_name_and_a_row_of_the_workbook(tmp_path):
    (tmp_path / "list.csv").write_text("学号,姓名\n0021001,张三\n0021002,李四\n", "utf-8")
    assert command("make", "exam.yaml", "--students", "list.csv", "--lang", "zh", "--out", "set").status == 0
    students = [path.read_text("utf-8") for path in (tmp_path / "set/students").rglob("*.*")]
    assert any("| 张三 | 0021001 |" in text for text in students) and not any("nnstep " in text for text in students)
    assert (tmp_path / "set/print.md").read_text("utf-8").count("# 期中考试") == 2
    assert command("check", "exam.yaml", "set/keys/answers.csv", "--export", "m.xlsx", "--lang", "zh").status == 0
    rows = list(openpyxl.load_workbook("m.xlsx")["成绩"].values)
    assert [row[:6] for row in rows[1:]] == [("0021001", "张三", 30, 40, 30, 100), ("0021002", "李四", 30, 40, 30, 100)]


def test_a_kept_problem_is_the_same_in_each_version_and_a_repeated_one_differs(paper):
    paper.write_text("problems: [{scenario: backprop, vary: keep}, backprop, backprop]\n", "utf-8")
    assert command("make", "exam.yaml", "--versions", "3", "--out", "set").status == 0
    rows = key_rows(paper.with_name("set"))
    assert {row["1:Err6@1"] for row in rows} == {"0.1311"}
    assert len({tuple(v for k, v in row.items() if k[0] == n) for row in rows for n in "23"}) == 6


def test_a_second_file_replaces_the_first(tmp_path):
    (folder := tmp_path / "in").mkdir()
    for name, answers in (("a.txt", FORWARD), ("b.txt", FORWARD | SIGNALS)):
        (folder / name).write_text("学号: 7001\n姓名: 张三\n" + lines(answers, "2:"), "utf-8")
    (student,) = marks("in")["students"]
    assert student["grade"] == 40 and "replaces" in student["notes"][0]


def test_the_starter_is_a_paper():
    for language in ("en", "zh"):
        assert command("new", "paper", f"{language}.yaml", "--lang", language).status == 0
        assert command("run", f"{language}.yaml", "--question").status == 0


def pages_of(pdf):
    return subprocess.run([need("pdftotext"), pdf, "-"], capture_output=True).stdout.decode().split("\f")[:-1]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_three_problems_fit_three_pages_and_each_paper_begins_a_sheet(paper, language):
    paper.write_text(PAPER.replace(", ask: [forward, signals]", ""), "utf-8")
    formats = ["--format=pdf", "--format=docx", "--format=latex"]
    assert command("make", "exam.yaml", *formats, "--lang", language, "--out", "set").status == 0
    folder = paper.with_name("set")
    as_pdf = "pdf:writer_pdf_Export:" + json.dumps({"IsSkipEmptyPages": {"type": "boolean", "value": "false"}})
    convert(folder, {"word.docx": (folder / "print.docx").read_bytes()}, as_pdf)
    subprocess.run(
        [need("xelatex"), "-halt-on-error", "-jobname=tex", "print.tex"], cwd=folder, check=True, capture_output=True
    )
    for name in ("print", "word", "tex"):
        pages = pages_of(folder / f"{name}.pdf")
        starts = [place for place, text in enumerate(pages) if re.search("version [AB]|[AB] ?卷", text)]
        assert (starts, len(pages)) in [([0, 2], 4), ([0, 4], 7)], name


def test_the_printers_file_is_not_refused_for_the_size_of_the_class(paper, monkeypatch):
    paper.write_text("title: Quiz\nproblems: [perceptron]\n", "utf-8")
    monkeypatch.setattr("nnstep.writers.pdf.MOST_ROWS", 90)  # Enough for one key, and not for six papers.
    monkeypatch.setattr("nnstep.homework.exams.MOST_PRINTED", 6)
    assert "print-2" in command("make", "exam.yaml", "--count", 7, "--format=pdf", "--out", "set").err
    for name, papers in (("print.pdf", 6), ("print-2.pdf", 1)):
        assert sum("Quiz" in text for text in pages_of(paper.with_name("set") / name)) == papers


@pytest.mark.parametrize("name", bundled())
def test_whoever_fills_in_the_printed_boxes_rightly_has_full_marks(name):
    pages = PaperPages(Paper(Document({"problems": [name]})), "zh")
    work = pages.paper.problems[0].work
    if work.reach(MOST_STEPS + 1) > MOST_STEPS or work.inputs[1:]:
        return  # No one works it by hand.
    filled = {box: answer for box in pages.ids() if (answer := pages.answers().get(box))}
    assert nnstep.check({"problems": [name]}, filled).grade == 100


def test_each_paper_in_a_folder_finds_its_own_versions(tmp_path):
    (tmp_path / "final.yaml").write_text("title: Final\nquestions: [hebb]\n", "utf-8")
    for paper, out in (("exam.yaml", "mid"), ("final.yaml", "end")):
        assert command("make", paper, "--out", out).status == 0
    a, _ = key_rows(tmp_path / "mid")
    for head in (
        "姓名：乙 学号：102 卷别：A\n",
        "学号：102\n姓名：乙\nA卷\n",
        "name: 乙, student number: 102, version: a\n",
    ):
        (tmp_path / "a.txt").write_text(head + lines(a), "utf-8")
        marked = nnstep.check("exam.yaml", "a.txt")
        assert (marked.student, marked.grade) == ("102 乙", 100)
    (tmp_path / "a.txt").write_text(lines(a), "utf-8")
    assert "which version" in command("check", "exam.yaml", "a.txt").err
    (tmp_path / "a.txt").write_text("version: original\n" + lines(FORWARD, "2:"), "utf-8")
    assert marks("a.txt")["grade"] == 20


def test_the_time_in_a_saved_file_decides_which_is_the_later_and_a_shared_number_is_noted(tmp_path):
    (folder := tmp_path / "in").mkdir()
    for name, time, who, answers in [
        ("a", "10:30", "张 三", FORWARD | SIGNALS),
        ("b", "10:05", "张三", FORWARD),
        ("c", "10:00", "李四", FORWARD),
    ]:
        (folder / f"{name}.txt").write_text(
            f"# 2027-01-04T{time}:00Z\n学号: 7001\n姓名: {who}\n" + lines(answers, "2:"), "utf-8"
        )
    students = marks("in")["students"]
    assert [student["grade"] for student in students] == [40, 20]
    assert all("same student number" in student["notes"][0] for student in students)


def test_every_version_asks_for_the_same_decimals(paper):
    paper.write_text("problems: [{scenario: mazur}]\n", "utf-8")
    assert command("make", "exam.yaml", "--versions", "8", "--out", "set").status == 0
    texts = (path.read_text("utf-8") for path in paper.with_name("set").glob("students/*/paper.md"))
    assert len({re.search(r"Write (\d) decimals", text)[1] for text in texts}) == 1


def test_points_by_part_say_what_is_asked(paper):
    paper.write_text("problems: [{scenario: backprop, points: {forward: 6, signals: 4}}]\n", "utf-8")
    assert "(3)" not in command("run", "exam.yaml", "--question").out
    status, _, err = command("run", "exam.yaml", "--set", "problems.1.ask=[forward]")
    assert status == 2 and "disagree about signals" in err


@pytest.mark.parametrize("numbers", [("", "", ""), ("1. ", "2. ", "3. "), ("（1）", "（2）", "（3）")])
def test_a_list_may_have_a_line_for_each_member(numbers):
    baskets = {"algorithm": "apriori", "baskets": ["a, b", "a, b", "a, c", "b, c", "a, b, c"], "min_count": 2}
    sets, rules = ["{a, b}", "{a, c}", "{b, c}"], ["a => b", "b => a", "c => a"]
    text = "1:rules: " + "".join(f"{n}{rule}\n" for n, rule in zip(numbers, rules, strict=True))
    marked = nnstep.check(
        {"problems": [baskets | {"min_confidence": "70%"}]}, f"{text}1:L2: " + "\n".join(sets) + "\n1:count(a): 4次\n"
    )
    verdicts = {answer.id: (answer.verdict, answer.given) for answer in marked.answers}
    assert verdicts["1:L2"][0] == verdicts["1:count(a)"][0] == "right" and len(verdicts["1:rules"][1]) == 3


def test_a_new_set_leaves_no_file_of_the_old_one_for_the_printer(tmp_path):
    assert command("make", "exam.yaml", "--format", "text", "--format", "latex", "--out", "set").status == 0
    (tmp_path / "set/print.tex").write_text("edited", "utf-8")
    status, _, err = command("make", "exam.yaml", "--seed", "1", "--out", "set", "--force")
    assert status == 0 and "print.tex" in err
    assert sorted(path.name for path in (tmp_path / "set").glob("print*")) == ["print.md", "print.tex"]
