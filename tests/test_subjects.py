"""Checks that every subject must pass. A new folder under `nnstep/subjects` is tested here with no edit.

They run on each bundled scenario, and on random ones: the variants that `make` draws of each algorithm's own.
"""

import csv
import io
import json
import re
import subprocess
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import islice
from xml.etree import ElementTree

import docx
import pptx
import pytest
import yaml
from jsonschema import validate
from PIL import Image

from nnstep.catalog import algorithms, bundled, open_work, work_class
from nnstep.core.problem import Problem
from nnstep.core.text import plain
from nnstep.homework.variants import variants
from nnstep.library import scenario_schema
from nnstep.page.blocks import Equation, Note, Table
from nnstep.page.lesson import Lesson
from nnstep.page.work import END
from nnstep.page.working import GIVEN
from nnstep.reading.document import parse_document
from nnstep.terms.spell import Spelling
from nnstep.tutor.assignment import Assignment
from nnstep.tutor.checking import check_sheet
from nnstep.tutor.marker import marker_of
from nnstep.tutor.questions import questions_of
from nnstep.tutor.students import text_sheet
from nnstep.tutor.what_if import what_if
from nnstep.tutor.why import explain
from nnstep.writers.formats import FORMATS, render
from tests.formulas import check_formula, check_working
from tests.presenter.seat import Seat
from tests.programs import need
from tests.support import ROOT, blank_but_for_decimals, command

SEEDS = (0, 1, 2)
SCENARIOS = [*bundled(), *(f"{algorithm} {seed}" for algorithm in algorithms() for seed in SEEDS)]
every_scenario = pytest.mark.parametrize("name", SCENARIOS)
every_algorithm = pytest.mark.parametrize("name", algorithms())


@cache
def drawn(algorithm):
    return variants(open_work(algorithm), len(SEEDS), 2027).scenarios


def work_of(name):
    algorithm, _, seed = name.partition(" ")
    return open_work(drawn(algorithm)[int(seed)] if seed else name)


def some_values(work):
    """Of the first steps, the last and the result."""
    steps = {*range(1, work.reach(3) + 1), work.reach(END), "final"}
    return [value for step in steps for value in islice(work.each_value(step), 40)]


@every_scenario
def test_each_formula_gives_its_working_and_each_working_its_value(name):
    work = work_of(name)
    values = some_values(work)
    assert values or questions_of(work).answers("en")  # The answers may all be lists.
    for value in values:
        check_formula(value, work.digits)
        check_working(value, work.digits)


@every_scenario
def test_why_agrees_with_run(name):
    work = work_of(name)
    for value in some_values(work)[::5]:
        (told,) = explain(work, value.id, 1).data("en")["values"]
        assert (told["id"], told["value"]) == (value.id, float(value.value))
        assert told["working"] == Spelling(value, work.digits).python


@every_scenario
def test_the_key_earns_full_marks(name):
    """It is also read as a student's file is."""
    work = work_of(name)
    answers = dict(islice(Assignment(work).answers("en").items(), 150))
    assert [mark.id for mark in marker_of(work).mark(answers) if mark.verdict == "right"] == list(answers) != []
    if len(answers) < 150:
        text = "\n".join(f"{typed}: {answer}" for typed, answer in answers.items())
        marked = check_sheet(work, text_sheet(text, ROOT / "key.txt", "key"), {}).results[0].marked
        assert (marked.grade, marked.score, marked.notes, marked.passed_over) == (100, len(answers), [], [])


def steps_of_the_sheet(work):
    """All that a worksheet says after its given values. Numbers are masked, except in headings and labels."""

    def masked(phrase):
        return re.sub(r"−?\d[\d./]*", "#", plain(phrase))

    sections = list(Lesson(work, worksheet=True).handout().sections)
    for section in sections[next(place for place, each in enumerate(sections) if each.step) :]:
        yield plain(section.heading), masked(section.aside)
        for block in section.blocks:
            assert isinstance(block, Table | Note | Equation)
            if not isinstance(block, Table):
                yield masked(block.text if isinstance(block, Note) else block.maths)
                continue
            for row in block.rows:
                cells = list(zip(block.columns, row.cells, strict=True))
                assert not any(cell for column, cell in cells if column.kind in ("working", "value", "verdict"))
                yield [plain(cell) if column.kind in ("label", "formula") else masked(cell) for column, cell in cells]


@every_algorithm
def test_a_worksheet_is_the_same_whatever_the_answers(name):
    first, *others = works = [work_of(f"{name} {seed}") for seed in SEEDS]
    assert len({json.dumps(questions_of(work).answers("en")) for work in works}) == len(works)
    for other in others:
        assert list(steps_of_the_sheet(other)) == list(steps_of_the_sheet(first))
        assert blank_but_for_decimals(other) == blank_but_for_decimals(first)
        for kind in ("json", "csv"):
            assert render(Lesson(other, worksheet=True), kind) == render(Lesson(first, worksheet=True), kind)


def keys_in(schema):
    """Every key that a scenario may have, at any depth."""
    if isinstance(schema, dict):
        yield from schema.get("properties", ())
        schema = list(schema.values())
    for part in schema if isinstance(schema, list) else ():
        yield from keys_in(part)


@every_scenario
def test_students_see_no_key_option_or_erratum(name):
    work = work_of(name)
    keys = sorted(set(keys_in(scenario_schema())))
    for_authors = ["--[a-z]", "`", r"\(default\)", "（默认）", "nnstep", "lecture", "讲义", "笔误", "scenario", "场景"]
    in_english = [key for key in keys if "_" in key]  # The others are ordinary words, and only a Chinese page tells.
    in_chinese = [rf"(?<![A-Za-z]){key}(?![A-Za-z])" for key in keys if len(key) > 4]
    for language, words in (("en", in_english), ("zh", in_chinese)):
        for choices in ({}, {"worksheet": True}, {"detail": "table"}):
            text = render(Lesson(work, language, **choices), "text").decode()
            assert not re.findall("|".join([*for_authors, *words]), text)


@every_algorithm
def test_a_worksheet_states_the_lesson_s_conventions_and_the_author_gets_their_keys(name):
    def given(**choices):
        return next(each for each in Lesson(open_work(name), **choices).handout().sections if each.heading is GIVEN)

    if not given().for_author:
        pytest.skip("It states no conventions.")
    table = next(block for block in given(for_author=True).blocks[::-1] if isinstance(block, Table))
    keys = {plain(row.cells[1]).removesuffix(" (default)") for row in table.rows} - {""}
    assert keys <= set(keys_in(work_class(name).schema(name)))
    assert all(key in command("run", name, "--lang", "en").out for key in keys)
    stated = plain(given().blocks[-1].text)
    assert plain(given(worksheet=True).blocks[-1].text) == stated
    assert any(plain(row.cells[0]) in stated for row in table.rows)


def pdf_text(file):
    return subprocess.run([need("pdftotext"), "-", "-"], input=file, capture_output=True, check=True).stdout.decode()


OPENERS = {
    "json": json.loads,
    "csv": lambda file: list(csv.reader(io.StringIO(file.decode("utf-8-sig")), strict=True))[1],
    "pdf": pdf_text,
    "docx": lambda file: docx.Document(io.BytesIO(file)).tables,
    "pptx": lambda file: list(pptx.Presentation(io.BytesIO(file)).slides),
    "svg": lambda file: list(ElementTree.fromstring(file)),
    "png": lambda file: Image.open(io.BytesIO(file)).getbbox(),
}


@pytest.mark.parametrize("language", ["en", "zh"])
@every_algorithm
def test_every_export_opens(name, language):
    lesson = Lesson(open_work(name), language)
    for kind in FORMATS:
        try:
            opened = OPENERS.get(kind, bytes.decode)(render(lesson, kind))
        except Problem as problem:
            assert kind in ("svg", "png") and "figure" in str(problem)
            continue
        assert opened, kind
        if isinstance(opened, str):
            assert bool(re.search("结果|已知", opened)) == (language == "zh"), kind


@every_algorithm
def test_it_is_listed_documented_and_presented(name):
    assert f" {name} " in command("list").out
    assert all(key["description"] for key in work_class(name).schema(name)["properties"].values())
    validate(yaml.safe_load(bundled()[name].read_bytes()), scenario_schema())
    user = Seat(Lesson(open_work(name)))
    screens = ["", user.screen]
    while screens[-1] != screens[-2]:
        screens.append(user.press("pagedown"))
    assert user.controls.position.ended


def taking(key):
    return pytest.mark.parametrize("name", [n for n in algorithms() if key in work_class(n).schema(n)["properties"]])


@taking("pin")
def test_pin_decides_the_value_that_is_used(name):
    value = next(value for value in open_work(name).values(1) if value.definition)
    pinned = open_work(name, [f"pin={json.dumps({value.id: 0.625})}"])
    assert next(other.value for other in pinned.values(1) if other.id == value.id) == Fraction(5, 8)


@taking("round")
def test_round_decides_the_value_that_is_used(name):
    rounded = [value.value for value in open_work(name, ["round=1"]).values(1) if value.places is not None]
    assert rounded and all(value * 10 % 1 == 0 for value in rounded)


@pytest.mark.parametrize("name", algorithms())
def test_what_if_changes_a_given_value(name):
    work = open_work(name)
    for given in work.givens():
        cell = given.flat[0]
        for other in (choice for choice in given.choices or (cell.value + 1, cell.value - 1) if choice != cell.value):
            with suppress(Problem):  # The subject may have no answer for this value.
                changed = what_if(work, f"{cell.name}={other}", cell.step)
                assert [each.flat[0].value for each in changed.givens() if each.key == given.key] == [other]
    assert what_if(work, "digits=7").digits == 7


def test_the_subject_in_the_manual_works():
    page, names = (ROOT / "docs" / "architecture.md").read_text("utf-8"), {"__name__": __name__}
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    document = parse_document(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1].encode(), "hopfield.yaml")
    work = names["Hopfield"](document)
    assert work.result() == {"weights": [[0, 0, 0], [0, 0, -2], [0, -2, 0]], "nearest": 1}
    assert "argmin(4, 12)" in render(Lesson(work), "text").decode()
    for value in some_values(work):
        check_formula(value, work.digits)
    assert marker_of(work).mark({"d1": -2})[0].mistakes[0].name == "no-square"
