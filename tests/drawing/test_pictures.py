import math
from dataclasses import replace
from io import BytesIO
from xml.etree.ElementTree import fromstring

import matplotlib
import numpy as np
import pytest
import typst
from PIL import Image

from nnstep.core.problem import Problem
from nnstep.page.figures import Graph, Node, Plot, Series
from nnstep.writers import drawing, fonts
from nnstep.writers.drawing import png, svg
from nnstep.writers.styles import LOOKS
from tests.drawing.figures import boundary, hierarchy, network
from tests.programs import need

pytestmark = pytest.mark.filterwarnings("error")  # matplotlib warns of each box that it prints.


def grey(content):
    return Image.open(BytesIO(content)).convert("L")


def test_the_users_matplotlib_settings_change_no_byte():
    before = png(boundary(), "en"), svg(boundary(), "en")
    drawing._recent.clear()
    with matplotlib.rc_context({"text.usetex": True, "axes.facecolor": "black", "svg.fonttype": "none"}):
        assert (png(boundary(), "en"), svg(boundary(), "en")) == before


def test_two_figures_in_one_page_share_nothing():
    seen = set()
    for figure in (boundary(), network(2, 1)):
        text = svg(figure, "en")
        elements = list(fromstring(text).iter())
        ids = {element.get("id") for element in elements} - {None}
        assert {element.get("href")[1:] for element in elements if element.get("href")} == ids
        assert ids.isdisjoint(seen)
        assert text.startswith("<svg") and "<style" not in text and "url(" not in text
        seen |= ids


def test_typst_draws_the_svg_as_matplotlib_draws_the_png(tmp_path):
    (tmp_path / "f.svg").write_text(svg(boundary(), "en"), encoding="utf-8")
    (tmp_path / "f.typ").write_text('#set page(width: auto, height: auto, margin: 0pt)\n#image("f.svg")')
    theirs = typst.compile(str(tmp_path / "f.typ"), format="png", ppi=220, ignore_system_fonts=True)
    a, b = (np.asarray(grey(each).resize((40, 30)), float) for each in (theirs, png(boundary(), "en")))
    assert np.corrcoef(a.ravel(), b.ravel())[0, 1] > 0.9


@pytest.mark.parametrize("label", [r"$\oops{$", "_hidden", "</svg><script>", "-->\x1b"])
def test_a_label_is_drawn_as_typed(label):
    text = svg(replace(boundary(label), title=label), "en")
    assert "<script" not in text
    assert text.count("<use") - svg(boundary("x"), "en").count("<use") == len(label.replace("\x1b", r"\x1b")) - 1


def test_tones_differ_without_colour():
    assert len({(look.line, look.weight) for look in LOOKS.values()}) == len(LOOKS)


@pytest.mark.parametrize("log_y", [False, True])
@pytest.mark.parametrize("losses", [[0.0], [0.5, 0.5], [1, 1e100, 1e308, math.inf, math.nan], [1, 0]])
def test_any_loss_curve_can_be_drawn(losses, log_y):
    plot = Plot("loss", "Loss", "epoch", "E", [Series("", list(enumerate(losses)))], log_y=log_y)
    assert 1000 < grey(png(plot, "en")).width < 1500


def test_chinese_is_drawn_in_a_system_font():
    need("fc-list")
    assert "id=" in svg(hierarchy(), "zh")
    assert ord("奶") in fonts.fonts_for("牛奶").fonts[-1].characters


def test_chinese_without_a_font_is_refused_and_other_characters_are_escaped(monkeypatch):
    monkeypatch.setattr(fonts, "installed", list)
    with pytest.raises(Problem, match="Noto Sans CJK"):
        png(hierarchy(), "zh")
    assert fonts.fonts_for("a🍎").printable("a🍎") == r"a\U0001f34e"
    assert png(Graph("g", "", [[Node("🍎")]], []), "en").startswith(b"\x89PNG")
