"""Markdown, read back through GitHub's own parser."""

import re
import subprocess
import sys
from html import unescape
from xml.etree.ElementTree import fromstring

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from hypothesis import given
from hypothesis import strategies as st

from nnstep.core.maths import Array, Fenced, Numeral, Symbol, Word, chain
from nnstep.core.text import say
from nnstep.page.blocks import Column, Equation, Note, Row, Table
from nnstep.page.figures import Edge, Graph, Node, Plot, Series
from nnstep.writers.markdown import markdown
from tests.documents.samples import MARKUP, NUMBERS, PRINTED, REAL, built, marked_up, oversized, real

MATHS = re.compile(r"\$\$\n(.*)\n\$\$|(?<=[ \n])\$(\S(?:[^$\n]*\S)?)\$(?=[ .,;:)\n])")


def source(lesson):
    return markdown(lesson.handout())


def parsed(lesson):
    html = cmarkgfm.github_flavored_markdown_to_html(source(lesson), Options.CMARK_OPT_UNSAFE)
    return fromstring(f"<body>{html}</body>")


def text(element):
    return "".join(element.itertext())


def test_text_stays_text():
    page = parsed(marked_up())
    assert [text(note) for note in page.iter("p")] == MARKUP
    assert [[text(cell) for cell in row[:2]] for row in page.find("table/tbody")] == [
        [each, f"{{{each}}}"] for each in MARKUP
    ]
    assert {inner.tag for outer in ("p", "td") for e in page.iter(outer) for inner in e} == {"span"}


def test_what_github_reads_after_parsing_is_split_from_its_neighbours():
    page = parsed(built(Note(":tea: $x$ a@b.org")))
    assert list(page.find("p").itertext()) == [":", "tea: ", "$", "x", "$", " a", "@", "b.org"]


@given(st.text(" !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~aw1牛", min_size=1, max_size=12).map(str.strip).filter(bool))
def test_any_text_comes_back_as_typed(typed):
    wide = re.sub("   +", " \N{EM SPACE} ", typed)
    page = parsed(built(Note(typed), Table([Column("A")], [Row([typed])], typed)))
    assert [text(page.find(path)) for path in ("p", "h3", "table/tbody/tr/td")] == [wide] * 3


@pytest.mark.parametrize(("name", "language"), REAL)
def test_a_lecture_keeps_its_tables_and_its_maths(name, language):
    lesson = real(name, language)
    written, page = source(lesson), parsed(lesson)
    tables = [b for section in lesson.handout().sections for b in section.blocks if isinstance(b, Table)]
    assert [len(list(table.iter("td"))) for table in page.iter("table")] == [
        len(table.rows) * len(table.columns) for table in tables
    ]
    assert "$" not in MATHS.sub("", written)
    formulas = {found[0] for found in MATHS.finditer(written)}
    runs = "\0".join(page.itertext())
    assert formulas
    assert [formula for formula in formulas if formula not in runs] == []


def test_maths_holds_nothing_that_markdown_reads():
    net = Symbol("net", ("4",))
    formula = chain(Fenced(net, "||"), "<", Fenced(net, "{}"), "+", Fenced(net, "[]"), Fenced(Symbol("w", ("1",))))
    matrix = Array(((Numeral("1"), net), (net, Numeral("-2"))))
    lesson = built(Note(say("of{f}.", "", f=formula)), Equation(chain("−", matrix)))
    page = parsed(lesson)
    assert [note.text for note in page.iter("p")] == source(lesson).strip().split("\n\n")[2:]
    assert page.find("p").text.startswith(r"of $\lvert \text{net} _ {4}\rvert \lt \lbrace")


def test_a_users_word_that_tex_would_read_stays_out_of_maths():
    assert text(parsed(built(Note(chain(Symbol("x"), "=", Word(r"\href{a}{b}"))))).find("p")) == r"x = \href{a}{b}"


def test_long_working_can_wrap_and_loses_no_number():
    cell = text(parsed(oversized()).find("table/tbody/tr")[2])
    assert re.findall(r"[\d.]+", cell)[::2] == NUMBERS
    assert max(map(len, cell.split("$"))) < 100


def test_the_network_is_a_mermaid_diagram_with_every_weight():
    chart = text(parsed(real("backprop")).find("pre[@lang='mermaid']"))
    assert chart.startswith("flowchart LR")
    assert len(re.findall(r'-->\|"[^"]*0\.\d"\|', chart)) == 8


def test_mermaid_labels_hold_character_codes_in_place_of_marks():
    chart = text(parsed(marked_up()).find("pre[@lang='mermaid']"))
    labels = re.findall(r'n1_\d+\["(.*)"\]', chart)
    assert [unescape(label.replace("#", "&#")) for label in labels] == MARKUP
    assert not re.search(r'["<>`$%*_:\\]', "".join(labels))


def test_a_graph_too_large_for_mermaid_is_listed():
    ranks = [[Node(f"{letter}{n}") for n in range(30)] for letter in "xh"]
    edges = [Edge((0, i), (1, j)) for i in range(30) for j in range(30)]
    page = parsed(built(Graph("network", "Network", ranks, edges)))
    assert [text(item).split(", ")[-1] for item in page.iter("li")] == ["x29", "h29"]


def test_one_line_is_a_chart_and_any_other_plot_is_text():
    line = Series("", [(1, 0.5), (2, 0.25), (3, 0.2)])
    chart, drawn = parsed(built(*(Plot("p", "", "Epoch", "Loss", s) for s in ([line], [line, line])))).iter("pre")
    assert "line [0.5, 0.25, 0.2]" in text(chart)
    assert drawn.get("lang") == "text"
    assert "Epoch" in text(drawn)


def test_a_chart_keeps_the_shape_of_unevenly_spaced_points():
    line = Series("", [(0, 0), (100, 100), (199, 199)])
    assert f"line {list(range(200))}" in source(built(Plot("p", "", "x", "y", [line])))


def test_an_edge_that_runs_back_keeps_its_nodes_in_their_ranks():
    graph = Graph("network", "", [[Node("c")], [Node("o")]], [Edge((1, 0), (0, 0), dashed=True)])
    assert 'n0_0 -.-|"←"| n1_0' in source(built(graph))


def test_a_wide_gap_between_two_formulas_is_kept():
    assert "\N{EM SPACE}" in text(parsed(built(Note("x = 1   d = 0"))).find("p"))


@pytest.mark.parametrize("name", PRINTED)
def test_a_worksheet_has_room_and_no_answers(name):
    sheet = source(real(name, worksheet=True))
    assert "&emsp;" * 10 in sheet
    assert PRINTED[name] in source(real(name))
    assert PRINTED[name].lstrip("−") not in sheet


def test_it_loads_no_heavy_library():
    script = "import sys, nnstep.writers.markdown; print({'matplotlib', 'rich', 'typst'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
