"""The manual's examples run and print what it says they do, and its generated pages are current.

A `yaml` or `text` block that begins `# name.ext` is saved under that name. A `console` block holds commands,
each with lines of its output; `…` skips some. A `python` block is run.
"""

import re
import shlex

import pytest

from docs.generate import DOCS, PAGES
from tests.support import ROOT, command

MANUAL = sorted([*ROOT.glob("*.md"), *DOCS.glob("*.md")])


def check_output(expected, output):
    pattern = "".join(r"(?:.*\n)*?" if line.strip() == "…" else re.escape(line.rstrip()) + r"\n" for line in expected)
    printed = "".join(line.rstrip() + "\n" for line in output.splitlines())
    assert re.match(pattern, printed), "\n".join([*expected, "is not in:", printed])


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_examples_and_links(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text("utf-8"), {}
    for kind, block in re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if kind == "python":
            exec(block, names)
        elif kind == "console":
            for line, *expected in (part.splitlines() for part in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]):
                status, out, err = command(*shlex.split(line, comments=True)[1:])
                assert status != 2 or expected, (line, err)
                check_output(expected, out + err)
        elif saved := re.match(r"# (\S+\.\w+)\n", block):
            (tmp_path / saved[1]).write_text(block if kind == "yaml" else block[saved.end() :], "utf-8")
    for link in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", text):
        assert (page.parent / link).exists(), link


@pytest.mark.parametrize("name", PAGES)
def test_generated_pages_are_current(name):
    assert (DOCS / name).read_text("utf-8") == PAGES[name](), "Run: python -m docs.generate"


@pytest.mark.parametrize("readme", ["README.md", "README.zh.md"])
def test_each_readme_leads_to_every_page(readme):
    text = (ROOT / readme).read_text("utf-8")
    assert [page.name for page in DOCS.glob("*.md") if f"docs/{page.name}" not in text] == []
