from io import BytesIO
from itertools import combinations

import pptx
import pytest

from nnstep.core.maths import Array, Numeral, Power, Ratio, Symbol, chain
from nnstep.core.problem import Problem
from nnstep.page.blocks import Column, Equation, Note, Row, Table
from nnstep.writers.formats import render
from tests.documents.samples import built, oversized, real


def opened(lesson):
    return pptx.Presentation(BytesIO(render(lesson, "pptx")))


def counting(rows):
    return Table([Column("n"), Column("square", "number")], [Row([n, n * n]) for n in range(rows)])


@pytest.mark.parametrize(
    "make",
    [
        oversized,
        lambda: built(Note("long " * 900), Equation(Array(((Numeral("1"),),) * 60)), title="title " * 90),
        lambda: real("perceptron", "zh"),
        lambda: real("perceptron", detail="table"),
        lambda: real("backprop", worksheet=True),
        lambda: real("milk"),
    ],
)
def test_shapes_lie_apart_on_the_slide_with_one_table_at_most(make):
    deck = opened(make())
    assert deck.slide_width * 9 == deck.slide_height * 16
    for slide in deck.slides:
        assert sum(shape.has_table for shape in slide.shapes) <= 1
        boxes = [(s.left, s.top, s.left + s.width, s.top + s.height) for s in slide.shapes]
        assert all(min(b) >= 0 and b[2] <= deck.slide_width and b[3] <= deck.slide_height for b in boxes)
        for a, b in combinations(boxes, 2):
            assert min(min(a[2], b[2]) - max(a[0], b[0]), min(a[3], b[3]) - max(a[1], b[1])) < 10


def test_the_preface_stands_on_the_cover():
    cover, second = list(opened(real("hebb")).slides)[:2]
    assert len(cover.shapes) > 1
    assert second.shapes.title.text != cover.shapes.title.text


def test_a_long_table_goes_on_with_its_header_and_loses_no_row():
    tables = [s.table for slide in opened(built(counting(50))).slides for s in slide.shapes if s.has_table]
    cells = [[row.cells[0].text for row in table.rows] for table in tables]
    assert len(cells) > 2 and all(column[0] == "n" and len(column) > 5 for column in cells)
    assert [int(text) for column in cells for text in column[1:]] == list(range(50))


def test_scripts_are_real_and_a_fraction_keeps_its_meaning():
    maths = Ratio(Symbol("w", ("1", "4")), chain(Numeral("1"), "+", Power(Symbol("e"), Numeral("-0.7"))))
    paragraph = opened(built(Note(maths))).slides[1].shapes[-1].text_frame.paragraphs[0]
    levels = [(run.text, int(run.font._element.get("baseline", 0))) for run in paragraph.runs]
    assert levels == [("w", 0), ("14", -25000), ("/(1 + ", 0), ("e", 0), ("−0.7", 30000), (")", 0)]


def test_a_matrix_is_rows_of_text():
    matrix = Array(((Numeral("1"), Numeral("-2")), (Numeral("3"), Numeral("4"))))
    shapes = opened(built(Equation(chain(Symbol("W"), "=", matrix)))).slides[1].shapes
    assert [shape.text.split() for shape in shapes][-2:] == [["W", "="], ["1", "−2", "3", "4"]]


@pytest.mark.parametrize("kind", ["docx", "pptx"])
def test_a_lesson_too_long_to_open_is_refused(kind):
    with pytest.raises(Problem, match="--steps"):
        render(built(counting(20_001)), kind)
