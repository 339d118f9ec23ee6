"""The lectures fit the pages that a lecturer would hand out, in each paper format and language."""

import subprocess

import pytest

from nnstep.writers.formats import render
from tests.documents.samples import real
from tests.office.opening import convert
from tests.programs import need

PAGES = {"perceptron": 2, "backprop": 2, "milk": 3}
HANDOUTS = {f"{name}-{language}": (name, language) for name in PAGES for language in ("en", "zh")}


def as_pdfs(kind, folder):
    suffix = {"latex": "tex"}.get(kind, kind)
    files = {f"{stem}.{suffix}": render(real(*handout), kind) for stem, handout in HANDOUTS.items()}
    if kind == "docx":
        convert(folder, files, "pdf")
    for name, content in files.items():
        (folder / name).write_bytes(content)
        if kind == "latex":
            subprocess.run([need("xelatex"), "-halt-on-error", name], cwd=folder, check=True, capture_output=True)
    return {stem: folder / f"{stem}.pdf" for stem in HANDOUTS}


@pytest.mark.parametrize("kind", ["pdf", "docx", "latex"])
def test_each_lecture_fits_its_pages(kind, tmp_path):
    pages = {
        stem: subprocess.check_output([need("pdftotext"), path, "-"]).count(b"\f")
        for stem, path in as_pdfs(kind, tmp_path).items()
    }
    assert {stem: count for stem, count in pages.items() if not 0 < count <= PAGES[HANDOUTS[stem][0]]} == {}
