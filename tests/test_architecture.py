"""Imports run one way, subjects never print, and every sentence has both languages."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from string import Formatter

import pytest

from nnstep.catalog import subjects
from tests.support import ROOT

pytestmark = pytest.mark.quick

FLOW = [
    "core",
    "terms",
    "reading",
    "page",
    "catalog",
    "toolkit",
    "writers",
    "tutor",
    "homework",
    "library",
    "presenter",
    "cli",
]
SOURCES = {path: ast.parse(path.read_text("utf-8")) for path in (ROOT / "nnstep").rglob("*.py")}
MODULES = {".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path for path in SOURCES}


def imports(module):
    """What a module imports, also inside functions and for types alone."""
    for node in ast.walk(SOURCES[MODULES[module]]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            inner = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in inner)


def within(folder):
    return [module for module in MODULES if f"{module}.".startswith(f"nnstep.{folder}.")]


@pytest.mark.parametrize("folder", FLOW)
def test_shared_code_imports_only_what_is_before_it_and_no_subject(folder):
    allowed = {name for earlier in FLOW[: FLOW.index(folder) + 1] for name in within(earlier)}
    assert [(m, name) for m in within(folder) for name in imports(m) if name in MODULES.keys() - allowed] == []


def test_no_imports_run_in_a_circle():
    needs = {module: {*imports(module)} & MODULES.keys() - {module} for module in MODULES}
    assert len([*TopologicalSorter(needs).static_order()]) == len(MODULES)


@pytest.mark.parametrize("folder", FLOW)
def test_shared_code_branches_on_no_subject_and_no_role(folder):
    def names_one(test):
        sides = [test.left, *test.comparators]
        spelled = any(isinstance(side, ast.Constant | ast.Tuple) or getattr(side, "id", "").isupper() for side in sides)
        return spelled and any(getattr(side, "attr", "") in ("role", "algorithm") for side in sides)

    tests = ((m, node) for m in within(folder) for node in ast.walk(SOURCES[MODULES[m]]))
    assert [(m, ast.unparse(node)) for m, node in tests if isinstance(node, ast.Compare) and names_one(node)] == []


@pytest.mark.parametrize("package", subjects())
def test_a_subject_imports_no_other(package):
    others = set(within("subjects")) - set(own := within(package.removeprefix("nnstep.")))
    assert [(module, name) for module in own for name in imports(module) if name in others] == []


@pytest.mark.parametrize("folder", [*FLOW[: FLOW.index("writers")], "subjects"])
def test_only_the_writers_and_what_follows_can_print(folder):
    printing = ("rich", "click", "prompt_toolkit")
    assert [module for module in within(folder) for name in imports(module) if name.startswith(printing)] == []


def test_the_command_line_loads_numpy_only_once_it_has_set_its_threads():
    code = "import sys, nnstep.cli; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "False"


def test_help_loads_nothing_of_a_lesson():
    code = "import sys, nnstep.cli; print([name for name in sys.modules if name.startswith(('nnstep.page', 'yaml'))])"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "[]"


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
