"""A scene's moments, and how a picture and a terminal draw them."""

from io import BytesIO
from xml.etree.ElementTree import fromstring

import pytest
from PIL import Image

from nnstep.writers.drawing import live_png, live_svg
from nnstep.writers.terminal.lines import unstyled
from nnstep.writers.terminal.pen import Pen
from nnstep.writers.terminal.scenes import draw_scene
from tests.drawing.scenes import growing_tree, sliding_window


def typed(live, moment, ascii=False):
    return unstyled(draw_scene(live, moment, Pen("en", ascii), 60, 20))


def words(element, moment):
    """The texts of a live SVG that are on at this moment."""
    spans = [span.split("-") for span in element.get("data-on", f"{moment}-{moment}").split()]
    if not any(int(first) <= moment <= int(last) for first, last in spans):
        return set()
    own = {element.text} if element.tag.endswith("text") else set()
    return own.union(*(words(child, moment) for child in element))


def test_only_what_a_row_is_about_is_seen_before_its_answer():
    tree = growing_tree()
    held, answered = (tree.at(tree.moment(0, 0, answered)) for answered in (False, True))
    assert (held.lit, answered.lit) == ({(0, 0)}, {(0, 0), (1, 0)})
    assert (1, 0) in held.absent - answered.absent
    assert not tree.at(tree.moment(0)).lit and tree.moment(1) == tree.last


@pytest.mark.parametrize(
    ("row", "answered", "seen"),
    [
        (0, False, {"root"}),
        (1, False, {"root", "bread:1"}),
        (1, True, {"root", "bread:12", "Shared."}),
        (2, True, {"root", "bread:12", "tea:1"}),
    ],
)
def test_one_drawing_holds_every_moment_and_the_terminal_agrees(row, answered, seen):
    tree = growing_tree()
    moment = tree.moment(0, row, answered)
    assert words(fromstring(live_svg(tree, "en")), moment) == seen
    assert {word for word in typed(tree, moment).split() if word[0].isalpha()} == seen


@pytest.mark.parametrize("make", [growing_tree, sliding_window])
def test_a_scene_keeps_its_size_as_it_changes(make):
    live = make()
    pictures = [live_png(live, moment, "en") for moment in (0, 2, live.last)]
    assert pictures[0] != pictures[1]
    assert len({Image.open(BytesIO(picture)).size for picture in pictures}) == 1
    assert len({typed(live, moment).count("\n") for moment in range(live.last + 1)}) == 1


def test_lit_cells_need_neither_colour_nor_unicode():
    window = sliding_window()
    rows = typed(window, window.moment(0, 1, answered=False), ascii=True).splitlines()[1:]
    assert [row.strip() for row in rows] == ["1 [ 2][ 3]", "4 [ 5][16]", "7   8   9"]


def test_an_edge_is_drawn_only_once_it_is_there():
    tree = growing_tree()
    assert "┴" not in typed(tree, tree.moment(0, 2, answered=False))
    assert "┴" in typed(tree, tree.last)
