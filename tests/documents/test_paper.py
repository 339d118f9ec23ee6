"""PDF and LaTeX, each made into a PDF and read back with poppler."""

import re
import subprocess
import unicodedata

import pytest

from nnstep.core.maths import Numeral, Ratio, Symbol, Word, chain, listed
from nnstep.core.problem import Problem
from nnstep.page.blocks import Column, Note, Row, Table
from nnstep.page.figures import Plot, Series
from nnstep.writers import fonts, latex, pdf
from tests.documents.samples import MARKUP, NUMBERS, PRINTED, built, marked_up, oversized, real
from tests.programs import need

RIGHT_MARGIN = 595.3 - 56.7


@pytest.fixture(params=["pdf", "latex"])
def printed(request, tmp_path):
    """Prints a lesson, checks that it stays within the margins, and gives its text without spaces."""

    def run(*command):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", errors="replace").stdout

    def read(lesson):
        if request.param == "pdf":
            (tmp_path / "a.pdf").write_bytes(pdf.write(lesson))
        else:
            (tmp_path / "a.tex").write_bytes(latex.write(lesson))
            log = run(need("xelatex"), "-interaction=nonstopmode", "-halt-on-error", "a.tex")
            assert not re.search(r"^!|Overfull|Missing character", log, re.MULTILINE), log[-3000:]
        boxes = run(need("pdftotext"), "-bbox", "a.pdf", "-")
        assert (
            max(map(float, re.findall(r'xMax="([\d.]+)"', boxes))) < RIGHT_MARGIN + 7
        )  # 。 is mostly blank, and hangs.
        return squeezed(run(need("pdftotext"), "-raw", "a.pdf", "-"))

    return read


def squeezed(text):
    return "".join(unicodedata.normalize("NFKC", text).split())


@pytest.mark.parametrize(
    ("name", "language", "words"),
    [("perceptron", "en", "1×1+(−1)×(−0.5)"), ("backprop", "zh", "0.1311"), ("milk", "zh", "{面包,")],
)
def test_a_lecture_is_printed(printed, name, language, words):
    assert words in printed(real(name, language))


def test_a_value_that_shares_its_workings_heading_follows_an_equals_sign(printed):
    columns = [Column("Support", "working"), Column("", "value")]
    rows = [Row(["3/8", Numeral("0.375")]), Row(["1/3", chain("≈", Numeral("0.33"))])]
    assert "3/8=0.3751/3≈0.33" in printed(built(Table(columns, rows)))


def test_a_fraction_in_a_row_of_working_stays_on_the_line(printed):
    ratio = Ratio(chain(Numeral("8"), "×", Numeral("3")), Numeral("21"))
    columns = [Column("Lift", "working"), Column("", "value")]
    assert "(8×3)/21=1.14" in printed(built(Table(columns, [Row([ratio, Numeral("1.14")])])))


def test_a_worksheet_has_no_answers(printed):
    text = printed(real("backprop", worksheet=True))
    assert "FormulaWorkingValue" in text
    assert PRINTED["backprop"] not in text


def test_text_stays_text(printed):
    text = printed(marked_up())
    assert text.startswith(squeezed(r"</title> \end{document} #x $"))
    assert [each for each in MARKUP if squeezed(f"{each} {{{each}}} {each}") not in text] == []


def test_nothing_runs_off_the_page_and_no_number_is_cut(printed):
    text = printed(oversized())
    assert [number for number in NUMBERS if text.count(number) < 2 or f"(−{number})" not in text] == []
    assert all(f"c{column}" in text for column in range(30))


def test_a_long_table_repeats_its_heading_on_each_page(printed):
    text = printed(built(Table([Column("Basket")], [Row([f"T{n};"]) for n in range(120)])))
    assert text.count("Basket") >= 3
    assert re.findall(r"T(\d+);", text) == list(map(str, range(120)))


def test_each_character_is_printed_or_visibly_escaped(printed):
    items = listed([Word("牛奶"), Word("café")], "{}")
    text = printed(built(Note(chain(items, "⇒", Symbol("身高"))), Note("η ≥ w₁ чай \x1b \U00013000")))
    assert text.startswith(r"TitleHeading{牛奶,café}⇒身高η≥w1чай\x1b")
    assert re.search("13000|\U00013000", text)


def test_a_diverging_run_can_be_plotted(printed):
    points = [(n, 10.0 ** (30 * n)) for n in range(10)] + [(10, float("inf")), (11, float("nan"))]
    plots = [Plot("loss", "Loss", "x", "y", [Series("", points)], log_y=log) for log in (False, True)]
    assert printed(built(*plots)).count("Loss") == 2


def test_chinese_with_no_font_is_refused_even_in_an_english_lesson(monkeypatch):
    monkeypatch.setattr(fonts, "installed", list)
    assert pdf.write(built(Note("milk"))).startswith(b"%PDF")
    with pytest.raises(Problem, match="Noto Sans CJK"):
        pdf.write(built(Note(Word("牛奶"))))


def test_a_private_character_is_shown_by_its_code(printed):
    assert re.search("(?i)a.*e123.*f0001.*b", printed(built(Note("a\ue123\U000f0001b"))))


def test_an_edge_label_in_latex_has_a_frame_between_its_minus_and_the_line():
    source = latex.write(real("backprop")).decode()
    assert re.search(r"tag/\.style=\{fill=white, draw=", source)
    assert re.search(r"\\node\[tag, .*-0\.5", source)


def test_a_lesson_past_the_limit_is_refused():
    with pytest.raises(Problem, match="5,000 rows"):
        pdf.write(built(Table([Column("A")], [Row(["a"])] * 5001)))


def test_the_same_lesson_gives_the_same_pdf():
    assert pdf.write(real("backprop")) == pdf.write(real("backprop"))


def test_latex_loads_ctex_and_tikz_only_when_it_needs_them():
    assert not re.search(b"ctex|tikz|pgfplots", latex.write(built(Note("milk"))))
    assert b"{ctex}" in latex.write(built(Note("牛奶")))
