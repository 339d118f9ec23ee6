"""Word and PowerPoint files as another program lays them out."""

import html
import re
import subprocess
from itertools import combinations

import pytest

from nnstep.writers.formats import render
from tests.documents.samples import MARKUP, NUMBERS, marked_up, oversized, real
from tests.office.opening import convert
from tests.programs import need

LESSONS = {
    "perceptron": lambda: real("perceptron", steps="2"),
    "backprop": lambda: real("backprop", "zh"),
    "milk": lambda: real("milk", "zh"),
    "markup": marked_up,
    "oversized": oversized,
}
KINDS = ("docx", "pptx")
WORD = re.compile(r'<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)</word>')


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """For each lesson and kind of file, the words on each page with their boxes."""
    reader = need("pdftotext")
    files = {f"{name}-{kind}.{kind}": render(make(), kind) for name, make in LESSONS.items() for kind in KINDS}
    found = {}
    for path in convert(tmp_path_factory.mktemp("office"), files, "pdf").values():
        text = subprocess.check_output([reader, "-bbox", path, "-"], encoding="utf-8")
        found[tuple(path.stem.split("-"))] = [
            [(*map(float, box), html.unescape(word)) for *box, word in WORD.findall(page)]
            for page in text.split("<page ")[1:]
        ]
    return found


def words(pages):
    return [word[4] for page in pages for word in page]


def test_every_equation_is_understood_and_all_stays_on_the_page(pages):
    for (name, kind), file in pages.items():
        left, right, bottom = (40, 558, 830) if kind == "docx" else (30, 932, 540)
        assert "¿" not in "".join(words(file)), name  # LibreOffice's mark for a broken formula.
        assert [w for page in file for w in page if w[0] < left or w[2] > right or w[3] > bottom] == [], name
        for page in file if kind == "pptx" else ():
            assert all(word[4].isdigit() and word[0] > 880 for word in page if word[3] > 516), name
            for a, b in combinations(page, 2):
                assert min(a[2], b[2]) - max(a[0], b[0]) < 6 or min(a[3], b[3]) - max(a[1], b[1]) < 9, (a, b)


def test_the_lectures_figures_and_users_text_are_on_the_page(pages):
    for kind in KINDS:
        assert "0.1311" in "".join(words(pages["backprop", kind]))
        assert "牛奶" in "".join(words(pages["milk", kind]))
        text = "".join(words(pages["markup", kind]))
        assert [each for each in MARKUP if text.count(each.replace(" ", "")) < 2] == []


def test_no_number_is_cut_or_lost(pages):
    for kind in KINDS:
        assert set(re.findall(r"\d+\.\d{4}", " ".join(words(pages["oversized", kind])))) == set(NUMBERS)
