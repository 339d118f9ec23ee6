import subprocess
import sys
from itertools import combinations, pairwise

import numpy as np
import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from nnstep.page.figures import Graph
from nnstep.writers.drawing.layout import NODE_TEXT, PAGE, SMALL_TEXT, place
from nnstep.writers.runs import unicode_text
from tests.drawing.figures import hierarchy, lattice, network

NETWORKS = {
    "3-2-1": network(3, 2, 1),
    "4-8-3": network(4, 8, 3),
    "cascade": network(3, 1, 1, 1, 2, cascade=True),
    "elman": network(5, 3, 2, context=3),
}
GRAPHS = NETWORKS | {"hierarchy": hierarchy(), "lattice": lattice("bread", "jam", "milk", "coffee", "ice cream")}


def measured(phrase, size):
    """The width that matplotlib gives the text."""
    font = FontProperties(family="DejaVu Sans", size=size)
    return text_to_path.get_text_width_height_descent(unicode_text(phrase, "en"), font, False)[0]


def rectangle(x, y, width, height, angle=0):
    shape = Affine2D().translate(-0.5, -0.5).scale(width, height).rotate_deg(-angle).translate(x, y)
    return Path.unit_rectangle().transformed(shape)


@pytest.mark.parametrize("name", NETWORKS)
def test_every_weight_lies_on_its_own_edge_and_touches_no_other(name):
    outlines = []
    for route in place(NETWORKS[name]).routes:
        outline = rectangle(*route.label, measured(route.edge.label, SMALL_TEXT), SMALL_TEXT, route.angle)
        assert outline.intersects_path(Path(route.points), filled=False)
        assert -90 <= route.angle <= 90
        outlines.append(outline)
    assert not any(a.intersects_path(b) for a, b in combinations(outlines, 2))


@pytest.mark.parametrize("name", GRAPHS)
def test_edges_join_their_nodes_and_pass_through_none(name):
    layout = place(GRAPHS[name])
    for route in layout.routes:
        assert layout.boxes[route.edge.start].holds(complex(*route.points[0]), 0.1)
        assert layout.boxes[route.edge.end].holds(complex(*route.points[-1]), 0.1)
        points = [p for a, b in pairwise(route.points) for p in np.linspace(complex(*a), complex(*b), 12)]
        assert not any(box.holds(point, -0.5) for box in layout.boxes.values() for point in points)
        assert all(0 < x < layout.width and 0 < y < layout.height for x, y in route.points)


@pytest.mark.parametrize("name", GRAPHS)
def test_nodes_lie_apart(name):
    outlines = [rectangle(box.x, box.y, box.width, box.height) for box in place(GRAPHS[name]).boxes.values()]
    assert not any(a.intersects_path(b) for a, b in combinations(outlines, 2))


def test_a_wide_lattice_is_turned_to_fit_a_page_and_its_boxes_hold_their_words():
    graph = GRAPHS["lattice"]
    layout = place(graph)
    assert layout.boxes[0, 0].x < layout.boxes[1, 0].x
    assert layout.height < PAGE[1]
    assert all(measured(graph.ranks[r][p].label, NODE_TEXT) < box.width for (r, p), box in layout.boxes.items())


def test_children_gather_under_their_parent():
    boxes = place(hierarchy()).boxes
    assert boxes[2, 1].x < boxes[1, 0].x < boxes[2, 2].x < boxes[2, 0].x


def test_too_many_weights_to_read_are_left_off():
    assert not any(route.label for route in place(network(20, 10)).routes)


def test_an_empty_rank_is_no_obstacle():
    graph = hierarchy()
    assert len(place(Graph("g", "", [*graph.ranks, []], graph.edges, "down")).boxes) == 8


def test_layout_loads_no_drawing_library():
    code = "import sys, nnstep.writers.drawing.layout; print('matplotlib' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
