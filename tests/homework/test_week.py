"""A lecturer's week, with the documented commands alone."""

import csv
import json
from pathlib import Path

import docx
import pptx

from tests.homework import by_hand
from tests.support import command


def run(*arguments):
    outcome = command(*arguments, "--lang", "en")
    assert outcome.status == 0, outcome.err


def test_a_handout_slides_sixty_variants_and_their_marks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("new", "backprop", "week3.yaml", "--example")
    run("run", "week3.yaml", "--export", "handout.docx", "--export", "slides.pptx")
    assert docx.Document("handout.docx").tables and len(pptx.Presentation("slides.pptx").slides) > 3

    Path("roster.csv").write_text("学号,姓名\n" + "".join(f"{2400 + n},学生{n}\n" for n in range(60)), "gbk")
    run("make", "week3.yaml", "--students", "roster.csv", "--seed", "3", "--out", "week3", "--set", "round=4")
    sheet = Path("week3/class.csv")
    rows = list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))
    for number, row in enumerate(rows):  # Every fifth student sends the error back through the new weights.
        scenario = by_hand.read(sheet.parent / row["scenario"])
        nets, deltas, _ = by_hand.backprop(scenario, "" if number % 5 else "updated weights")
        names = ("I4@1", "I5@1", "I6@1", "Err6@1", "Err4@1", "Err5@1")
        row |= {name: f"{value:.4f}" for name, value in zip(names, nets + deltas, strict=True)}
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)

    outcome = command("check", "week3.yaml", sheet, "--format", "json")
    assert outcome.status == 1
    students = json.loads(outcome.out)["students"]
    assert [student["student"] for student in students] == [f"{2400 + n} 学生{n}" for n in range(60)]
    for number, student in enumerate(students):
        wrong = [answer for answer in student["answers"] if answer["verdict"] != "right"]
        assert bool(wrong) == (number % 5 == 0)
        assert number % 5 or "updated-weights" in [answer["mistake"] for answer in wrong]
