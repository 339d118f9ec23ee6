"""The bundled lessons, on narrow screens and in ASCII."""

import re
from collections import Counter
from pathlib import Path

import pytest
from wcwidth import wcswidth

from nnstep.catalog import open_work
from nnstep.core.text import plain
from nnstep.page.blocks import Equation, Note, Table
from nnstep.page.lesson import Lesson
from nnstep.writers.terminal import show, write
from nnstep.writers.terminal.lines import unstyled
from nnstep.writers.terminal.pen import Pen
from nnstep.writers.terminal.sections import draw_block

NAMES = sorted(path.stem for path in (Path(__file__).parents[2] / "scenarios").glob("*.yaml"))
NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")


def phrases(block):
    if isinstance(block, Table):
        return [cell for row in block.rows for cell in row.cells]
    return [block.text] if isinstance(block, Note) else [block.maths] if isinstance(block, Equation) else []


@pytest.mark.parametrize("name", NAMES)
def test_every_digit_survives_at_40_columns(name):
    for section in Lesson(open_work(name)).handout().sections:
        for block in section.blocks:
            for language in ("en", "zh"):
                text = unstyled(draw_block(block, Pen(language), 40))
                assert max(map(wcswidth, text.splitlines()), default=0) <= 40
                wanted = " ".join(plain(phrase, language) for phrase in phrases(block))
                assert not Counter(NUMBER.findall(wanted)) - Counter(NUMBER.findall(text))


@pytest.mark.parametrize("name", NAMES)
def test_ascii_mode_spells_every_symbol(name, capsys):
    show(Lesson(open_work(name), "zh").handout(), ascii=True)
    text = capsys.readouterr().out
    assert {c for c in text if not c.isascii() and wcswidth(c) != 2} == set()
    assert not re.findall(r"\\[ux][0-9a-f]{2}", text)


def test_the_text_export_is_what_a_pipe_gets(capsys, monkeypatch):
    monkeypatch.delenv("COLUMNS", raising=False)
    lesson = Lesson(open_work("backprop"), "zh")
    show(lesson.handout())
    assert write(lesson).decode() == capsys.readouterr().out
    assert b"0.1311" in write(lesson)
