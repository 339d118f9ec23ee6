import sys
from pathlib import Path

import pytest

from nnstep.core.problem import Problem
from nnstep.page.blocks import Note
from nnstep.page.figures import Graph, Node
from nnstep.writers import fonts
from nnstep.writers.formats import export, format_of, render
from tests.documents.samples import built
from tests.drawing.figures import boundary, network


def drawn(*blocks, inputs=()):
    lesson = built(*blocks)
    lesson.language, lesson.work.inputs = "en", inputs
    return lesson


@pytest.mark.parametrize("kind", ["svg", "png"])
def test_the_first_figure_takes_the_name_and_the_others_stand_beside_it(tmp_path, kind):
    lesson = drawn(network(2, 1), boundary(), network(1, 1))
    paths = export(lesson, tmp_path / f"a.b.{kind}")
    assert [path.name for path in paths] == [f"a.b.{kind}", f"a.b-boundary.{kind}", f"a.b-network-2.{kind}"]
    assert paths[0].read_bytes() == render(lesson, kind)
    assert len({path.read_bytes() for path in paths}) == 3


def test_nothing_is_written_if_a_further_file_is_an_input(tmp_path):
    (source := tmp_path / "a-boundary.svg").write_text("mine")
    with pytest.raises(Problem, match="is an input"):
        export(drawn(network(2, 1), boundary(), inputs=[source]), tmp_path / "a.svg")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_nothing_is_written_if_a_further_figure_fails(tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "installed", list)
    with pytest.raises(Problem, match="font"):
        export(drawn(network(2, 1), Graph("g", "", [[Node("牛奶")]], [])), tmp_path / "a.png")
    assert not list(tmp_path.iterdir())


def test_a_lesson_with_no_figure_says_so():
    with pytest.raises(Problem, match="no figure"):
        render(drawn(Note("Words alone.")), "png")


def test_a_missing_library_gets_its_install_command(monkeypatch):
    for name in [name for name in sys.modules if name.startswith(("docx.", "nnstep.writers.word"))]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "docx", None)
    with pytest.raises(Problem, match="pip install python-docx matplotlib"):
        render(drawn(), "docx")


def test_the_suffix_picks_the_format():
    assert format_of(Path("Week 1.DOCX")) == "docx"
    with pytest.raises(Problem, match=r"\.pptx"):
        format_of(Path("slides.ppt"))
