"""Every bundled scenario as a question, and the places for its answers."""

import html
import re

import pytest
import yaml

from nnstep.catalog import algorithms, bundled, open_work
from nnstep.core.text import plain
from nnstep.page.blocks import Table
from nnstep.tutor.assignment import Assignment
from nnstep.tutor.blank import blank_sheet
from nnstep.tutor.tasks import Task
from nnstep.writers.formats import render
from tests.support import command, english_in


def question(name, *options):
    status, out, err = command("run", name, "--question", *options)
    assert status == 0, err
    return " ".join(out.split())


@pytest.mark.parametrize("name", bundled())
def test_a_question_is_worded_by_its_subject_and_has_no_working(name):
    task = Task(Assignment(work := open_work(name)), "en")
    assert work.setting() and task.parts.keys() <= work.tasks().keys()
    tables = [block for block in task.question() if isinstance(block, Table)]
    assert not any(column.kind in ("working", "value", "verdict") for table in tables for column in table.columns)
    assert not re.search(r"nnstep|--\w|≈ marks", text := question(name)) and re.search(r"Find\b", text)
    assert "求" in question(name, "--lang", "zh")


def test_a_question_states_what_only_the_formulas_of_a_lesson_show():
    text = question("backprop")
    assert all(words in text for words in ("sigmoid", "half the squared error", "−∂E/∂I", "Write 4 decimals"))
    assert "Σ" not in text and "0.474" not in text
    assert english_in(question("backprop", "--lang", "zh")) == []


def test_a_question_gives_what_a_lesson_gives_later():
    assert "(−1, 1, 1, −1, −1)" in question("hopfield")
    assert "(0.25, 0.75, 1)" in question("backprop", "--set", "predict=[[0.25, 0.75, 1]]")
    assert "O4 = 0.375" in question("backprop", "--set", "pin={O4: 0.375}")


def test_ask_and_question_override_the_task():
    assert "(2)" not in (one := question("backprop", "--ask", "signals")) and "error signal" in one
    assert "w14" in question("backprop", "--ask", "signals,w14").partition("Find")[2]
    own = question("backprop", "--set", "question=What is *Err6*?")
    assert "What is *Err6*?" in own and "Find" not in own
    assert "What is *Err6*?" in command("run", "backprop", "--worksheet", "--set", "question=What is *Err6*?").out


@pytest.mark.parametrize("option", ["--worksheet", "--pause", "--quiz", "--steps=1"])
def test_a_question_goes_with_no_way_of_showing_the_working(option):
    status, _, err = command("run", "backprop", "--question", option)
    assert status == 2 and "does not go with" in err


@pytest.mark.quick
@pytest.mark.parametrize("name", algorithms())
def test_the_printed_sheet_the_boxes_and_the_answer_sheet_ask_the_same_in_the_same_order(name):
    task = Task(Assignment(open_work(name)), "en")
    lines = list(yaml.load(blank_sheet(task.assignment, "en"), yaml.BaseLoader))
    boxes = [
        html.unescape(each) for each in re.findall(r'data-id="([^"]*)"', render(task.worksheet(), "html").decode())
    ][2:]
    assert [box for box in boxes if box in lines] == lines
    assert boxes == lines or task.sheet.open_list
    tables = (
        block for section in task.worksheet().handout().sections for block in section.blocks if isinstance(block, Table)
    )
    printed = [cell for table in tables for row in table.rows for cell in row.asks.values()]
    assert [slot.value.id for slot in task.slots if slot.value.id in printed] == printed
    assert "Find" in plain(task.instructions()[0])
