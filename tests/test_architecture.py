"""Imports run one way, engines never print, and every sentence has both languages."""

import ast
import re
from string import Formatter

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.quick

FLOW = ["core", "terms", "engines", "scenario", "page", "lessons", "writers", "tutor", "homework", "presenter", "cli"]
SOURCES = {path: ast.parse(path.read_text("utf-8")) for path in (ROOT / "nnstep").rglob("*.py")}


def imports(folder):
    for path, tree in SOURCES.items():
        if path.is_relative_to(ROOT / "nnstep" / folder):
            for node in ast.walk(tree):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    names = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
                    yield from ((path.name, name.split(".")) for name in names)


@pytest.mark.parametrize("folder", FLOW)
def test_a_folder_imports_only_those_before_it(folder):
    allowed = set(FLOW[: FLOW.index(folder) + 1]) - ({"engines", "lessons"} if folder == "writers" else set())
    assert [(file, name) for file, name in imports(folder) if name[0] == "nnstep" and name[1] not in allowed] == []


@pytest.mark.parametrize("folder", FLOW[: FLOW.index("writers")])
def test_nothing_before_the_writers_can_print(folder):
    assert [file for file, name in imports(folder) if name[0] in ("rich", "click", "prompt_toolkit")] == []


def test_both_languages_use_the_fields_that_they_are_given():
    checked = 0
    for path, tree in SOURCES.items():
        for call in ast.walk(tree):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "say":
                given = {keyword.arg for keyword in call.keywords}
                for template in (part.value for part in call.args if isinstance(part, ast.Constant)):
                    used = {field for _, field, _, _ in Formatter().parse(template) if field}
                    assert not given or None in given or used <= given, (path.name, template)
                    checked += 1
                if isinstance(call.args[0], ast.Constant) and isinstance(call.args[1], ast.Constant):
                    words = re.findall(r"(?<![{`\w-])[a-z]{3,} [a-z]{3,}", call.args[0].value)
                    assert not words or re.search("[一-龥]", call.args[1].value), (path.name, call.args[0].value)
    assert checked > 1000
