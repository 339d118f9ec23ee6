from io import BytesIO
from zipfile import ZipFile

import docx
import pytest

from nnstep.core.maths import Array, Numeral, Power, Ratio, Symbol, chain
from nnstep.page.blocks import Equation
from nnstep.writers.formats import render
from tests.documents.samples import built, real
from tests.office.opening import convert


def opened(lesson):
    return docx.Document(BytesIO(render(lesson, "docx")))


def test_libreoffice_reads_each_shape_of_maths_as_it_is_meant(tmp_path):
    one, net = Numeral("1"), Symbol("net", ("4",))
    meanings = {
        Symbol("w", ("1", "4"), "2"): "wrsub14rsup2",
        Ratio(one, chain(one, "+", Power(Symbol("e"), chain("−", net)))): '1over1+e^−"net"rsub4',
        Numeral("3.2e-5"): "3.2×10^−5",
        Array(((one, Numeral("2")), (Numeral("3"), Numeral("4")))): "left[matrix1#2##3#4right]",
    }
    content = render(built(*map(Equation, meanings)), "docx")
    with ZipFile(convert(tmp_path, {"m.docx": content}, "odt")["m.docx"]) as odt:
        objects = [odt.read(n).decode() for n in sorted(odt.namelist()) if n.endswith("/content.xml")]
    sources = [text.partition('StarMath 5.0">')[2].partition("<")[0] for text in objects]
    bare = [source.replace("&quot;", '"').translate(str.maketrans("", "", "{} ")) for source in sources]
    assert bare == list(meanings.values())


def test_a_handout_has_equations_repeating_headers_a_figure_and_a_chinese_font():
    document = opened(real("backprop", "zh"))
    worked = [table for table in document.tables if "计算过程" in [cell.text for cell in table.rows[0].cells]]
    assert worked
    for table in worked:
        assert table.rows[0]._tr.xpath("w:trPr/w:tblHeader")
        assert all(row._tr.xpath(".//m:oMath") for row in table.rows[1:])
    assert document.inline_shapes[0]._inline.docPr.get("descr")
    assert document.styles.element.xpath("w:docDefaults//w:rFonts/@w:eastAsia") == ["SimSun"]


def test_a_worksheet_has_room_to_write_and_no_answers():
    document = opened(real("backprop", worksheet=True))
    assert "0.1311" not in document.element.xml
    blanks = [
        (row.height.cm, cell.width.cm)
        for table in document.tables
        for row in table.rows[1:]
        for heading, cell in zip(table.rows[0].cells, row.cells, strict=True)
        if heading.text == "Working"
    ]
    assert blanks and all(height > 0.9 and width > 4 for height, width in blanks)


@pytest.mark.parametrize("kind", ["docx", "pptx"])
def test_the_same_lesson_gives_the_same_bytes_at_any_time(kind):
    content = render(real("backprop"), kind)
    assert render(real("backprop"), kind) == content
    assert {entry.date_time[0] for entry in ZipFile(BytesIO(content)).infolist()} == {1980}
