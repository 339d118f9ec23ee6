import math
from dataclasses import replace

import pytest
from wcwidth import wcswidth

from nnstep.core.text import plain
from nnstep.page.figures import Plot, Series
from nnstep.writers.terminal.lines import unstyled
from nnstep.writers.terminal.pen import Pen
from nnstep.writers.terminal.sections import draw_block
from tests.drawing.figures import lattice
from tests.terminal.shapes import hierarchy, network

ELMAN = network([3, 2, 1], back=[((1, 0), (0, 1)), ((1, 1), (0, 2))])
GRAPHS = [
    network([3, 2, 1]),
    network([4, 8, 3]),
    network([2] * 9),
    network([2, 1, 1, 1], cascade=True),
    ELMAN,
    lattice(*"ABC"),
    lattice(*"ABCDEF"),
    hierarchy(),
    hierarchy(((1, 0), (2, 2)), ((0, 0), (2, 3))),
]


def drawn(figure, width=80, *, ascii=True):
    return unstyled(draw_block(figure, Pen("en", ascii), width))


@pytest.mark.parametrize("ascii", [False, True])
@pytest.mark.parametrize("graph", GRAPHS)
def test_every_node_is_drawn_within_any_width(graph, ascii):
    for width in range(30, 130, 7):
        text = drawn(graph, width, ascii=ascii)
        assert max(map(wcswidth, text.splitlines())) <= width
        assert all(plain(node.label) in text for rank in graph.ranks for node in rank)
        assert not ascii or all(c.isascii() or wcswidth(c) == 2 for c in text)


def test_a_tree_hangs_each_child_from_its_own_parent():
    assert drawn(hierarchy(), 44, ascii=False).splitlines()[1:] == [
        "                        ╭─── 蒙牛牛奶",
        "        ╭─── 牛奶 ──────┴─── 伊利牛奶",
        " food ──┤               ╭─── Prince biscuits",
        "        ╰─── biscuits ──┴─── Kong biscuits",
    ]


def test_edges_that_run_back_are_dashed_and_named():
    text = drawn(ELMAN, ascii=False)
    assert "╌►│ u2" in text
    assert "╌►│ u1" not in text
    assert "u4 → u2   u5 → u3" in text


def test_a_graph_too_large_to_draw_lists_its_edges():
    graph = replace(lattice(*"ABCDEF"), implied_edges=False)
    assert " {A} (3) -> {A, B}, {A, C}, {A, D}, {A, E}, {A, F}\n" in drawn(graph)


def test_a_lattice_whose_edges_cross_is_drawn_as_its_ranks():
    assert [line.strip() for line in drawn(lattice(*"ABC"), ascii=False).splitlines()[2::2]] == [
        "[{A} 3]  [{B} 3]  [{C} 3]",
        "[{A, B} 3]  [{A, C} 3]  [{B, C} 3]",
        "[{A, B, C} 3]",
    ]


def test_points_fall_on_their_own_side_of_a_line_that_is_clipped_to_the_bounds():
    series = [
        Series("", [(0.5, -50), (0.5, 50)]),
        Series("no", [(0, 0), (0, 1)], "points"),
        Series("yes", [(1, 1), (9, 9)], "points"),
    ]
    lines = drawn(Plot("boundary", "", "a", "b", series, (0, 1, 0, 1))).splitlines()
    assert lines[0].split() == ["1", "+o", "|", "x"]
    assert lines[10].split() == ["0", "+o", "|"]
    assert lines[-1].split("   ")[-2:] == ["o no", "x yes"]


def test_a_log_axis_makes_a_steady_decay_straight():
    points = [(n, 10.0**-n) for n in range(11)]
    lines = drawn(Plot("loss", "", "", "", [Series("", points, "points")], log_y=True)).splitlines()
    columns = [line.index("o") for line in lines[:11]]
    assert all(abs(column - columns[0] - n * (columns[-1] - columns[0]) / 10) <= 1 for n, column in enumerate(columns))
    assert [lines[row].split()[0] for row in (0, 5, 10)] == ["1", "1e-05", "1e-10"]


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("values", [[2], [2, 2], [1, 0], [1, 1e200, math.inf, math.nan], [1, 1 + 1e-15]])
def test_flat_and_diverging_curves_are_drawn(values, log):
    text = drawn(Plot("loss", "Loss", "epoch", "E", [Series("", list(enumerate(values)))], log_y=log), 40)
    assert "epoch" in text
    assert max(map(len, text.splitlines())) <= 40
