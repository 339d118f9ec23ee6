from functools import cache
from io import BytesIO
from itertools import combinations

import pptx
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text
from pptx.enum.shapes import MSO_SHAPE_TYPE

from nnstep.catalog import open_work
from nnstep.core.maths import Array, Numeral, Power, Ratio, Symbol, between, chain
from nnstep.core.problem import Problem
from nnstep.core.text import plain
from nnstep.page.blocks import Column, Equation, Note, Row, Section, Table
from nnstep.page.figures import Mark, Scene, Tiles
from nnstep.page.working import GIVEN, NAME, VALUE, WORKING
from nnstep.writers.formats import render
from nnstep.writers.slides.figures import pictures_beside
from tests.documents.samples import REAL, built, of_sections, oversized, real


def opened(lesson):
    return pptx.Presentation(BytesIO(render(lesson, "pptx")))


def counting(rows):
    return Table([Column("n"), Column("square", "number")], [Row([n, n * n]) for n in range(rows)])


def tables_of(slide):
    return [shape.table for shape in slide.shapes if shape.has_table]


def text_of(slide):
    return "".join(slide.element.xpath(".//a:t/text()"))


def sizes_in(element):
    return {int(size) / 100 for size in element.xpath(".//a:r/a:rPr/@sz")}


def pictures_of(slide):
    return [shape for shape in slide.shapes if shape.shape_type == MSO_SHAPE_TYPE.PICTURE]


@cache
def lecture(name, language="en"):
    return opened(real(name, language))


@pytest.mark.parametrize(
    "make",
    [
        oversized,
        lambda: built(Note("long " * 900), Equation(Array(((Numeral("1"),),) * 60)), title="title " * 190),
        lambda: of_sections(Section("No blocks", [], "aside"), Section("Long aside", [counting(30)], "aside " * 300)),
        lambda: real("perceptron", "zh"),
        lambda: real("perceptron", detail="table"),
        lambda: real("backprop", worksheet=True),
        lambda: real("li-hang", steps="1-2"),
        lambda: real("hopfield"),
        lambda: real("milk"),
    ],
)
def test_shapes_lie_apart_on_the_slide_in_type_of_16_points_or_more(make):
    deck = opened(make())
    assert deck.slide_width * 9 == deck.slide_height * 16
    for slide in deck.slides:
        assert min(sizes_in(slide.element)) >= 16
        boxes = [(s.left, s.top, s.left + s.width, s.top + s.height) for s in slide.shapes]
        assert all(min(b) >= 0 and b[2] <= deck.slide_width and b[3] <= deck.slide_height for b in boxes)
        for a, b in combinations(boxes, 2):
            assert min(min(a[2], b[2]) - max(a[0], b[0]), min(a[3], b[3]) - max(a[1], b[1])) < 10


@pytest.mark.parametrize(("name", "language"), REAL)
def test_a_lecture_is_a_short_deck_with_its_givens_on_one_slide(name, language):
    slides = lecture(name, language).slides
    assert len(slides) <= {"perceptron": 9, "backprop": 8, "milk": 12}[name]
    assert sum(plain(GIVEN, language) in text_of(slide) for slide in slides) == 1
    assert all(sum(len(table.rows) - table.first_row for table in tables_of(slide)) != 1 for slide in slides)


@pytest.mark.parametrize(("name", "language"), REAL)
def test_the_text_in_a_lectures_figures_is_14_points_or_more(name, language, monkeypatch):
    least, save = {}, Figure.savefig

    def noting(figure, file, **options):
        save(figure, file, **options)
        texts = [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]
        least[file.getvalue()] = min(text.get_fontsize() for text in texts)

    monkeypatch.setattr(Figure, "savefig", noting)
    pictures = [picture for slide in opened(real(name, language)).slides for picture in pictures_of(slide)]
    assert len(pictures) >= 3
    for picture in pictures:
        on_paper = 72 * picture.image.size[0] / picture.image.dpi[0]
        assert least[picture.image.blob] * picture.width.pt / on_paper >= 14


def test_a_network_beside_the_working_keeps_its_weights_only_if_they_can_be_read():
    def has_weights(name):
        step = open_work(name).step(1)
        pictures = pictures_beside(step.scenes()[0], step.blocks, "en")
        return any(edge.label for edge in pictures[0].live.scene.figure.edges)

    layers = [{"weights": [[0.125] * 5] * 5}, {"weights": [[0.125] * 5]}]
    large = {"algorithm": "backprop", "learning_rate": 1, "layers": layers, "samples": [{"x": [1] * 5, "d": 1}]}
    assert has_weights("backprop") and not has_weights(large)


@pytest.mark.parametrize("rows", [2, 11, 14, 40])
def test_working_is_larger_than_the_text_round_it(rows):
    table = Table([NAME, WORKING, VALUE], [Row([n, "1 + 1", 2]) for n in range(rows)], "Title")
    for slide in list(opened(built(Note("Before."), table, Note("After."))).slides)[1:]:
        (working,) = sizes_in(tables_of(slide)[0]._tbl)
        assert working >= 18 and working > min(sizes_in(slide.element))


def test_the_preface_stands_on_the_cover_and_short_sections_share_a_slide():
    short = [Section(heading, [Note("Words.")]) for heading in ("", "One", "Two")]
    cover, shared, step = opened(of_sections(*short, Section("Step", [counting(3)], step=1))).slides
    assert "Words." in text_of(cover)
    assert "Two" in text_of(shared) and step.shapes.title.text == "Step"


@pytest.mark.parametrize("rows", [*range(10, 36), 50])
def test_a_long_table_goes_on_with_its_header_and_leaves_no_row_or_note_alone(rows):
    slides = list(opened(built(Note("Before."), counting(rows), Note("After."))).slides)[1:]
    cells = [[row.cells[0].text for row in tables_of(slide)[0].rows] for slide in slides]
    assert all(column[0] == "n" and len(column) > 3 for column in cells)
    assert [int(text) for column in cells for text in column[1:]] == list(range(rows))


def test_the_network_stands_beside_each_part_of_the_working_as_it_then_is():
    slides = [slide for slide in lecture("backprop").slides if slide.shapes.title.text.startswith("Step 1")]
    for slide in slides:
        (picture,) = pictures_of(slide)
        assert all(shape.left + shape.width <= picture.left for shape in slide.shapes if shape.has_table)
    assert len({pictures_of(slide)[0].image.sha1 for slide in slides}) == len(slides) == 3


def test_a_scene_shows_no_answer_from_a_later_slide():
    def pictures(last_answer):
        rows = [Row([n, n], about=str(n)) for n in range(30)]
        scene = Scene(Tiles("tiles", "", [["?"]]), {"29": Mark(changes={(0, 0): last_answer})})
        deck = opened(of_sections(Section("Step", [Table([NAME, VALUE], rows)], step=1, scenes=lambda: [scene])))
        return [picture.image.sha1 for slide in deck.slides for picture in pictures_of(slide)]

    one, other = pictures("1"), pictures("2")
    assert len(one) > 1 and one[:-1] == other[:-1] and one[-1] != other[-1]


def test_a_worksheet_has_no_scene():
    steps = [slide for slide in opened(real("backprop", worksheet=True)).slides if "Step" in slide.shapes.title.text]
    assert steps and not any(map(pictures_of, steps))


def test_a_cell_breaks_between_sets_and_a_carried_minus_is_no_negation():
    sets = ", ".join(["{ice cream, coffee}"] * 12)
    table = Table([Column("")], [Row([sets]), Row([between("−", [Numeral("1.2345")] * 30)])])
    listed, difference = (row.cells[0].text.split("\v") for row in tables_of(opened(built(table)).slides[1])[0].rows)
    assert len(listed) > 1 and all(line.startswith("{") for line in listed)
    assert len(difference) > 1 and all(line.startswith("− 1") for line in difference[1:])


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
