"""Whole lessons as they are printed, so that a change of wording or order shows in a diff.

The snapshots say nothing about what is right; `test_cases.py` and the oracles do.
After a change that is meant, run `python -m tests.test_snapshots` and read the diff.
"""

import contextlib
import json
import os
import shlex
import tempfile
from pathlib import Path

import pytest

from tests.support import ROOT, command

pytestmark = pytest.mark.quick
FOLDER = ROOT / "tests" / "snapshots"
LECTURES = {"perceptron": ["net@3", "w1@2"], "backprop": ["Err4", "w14@1"], "milk": ["{coffee, milk}", "milk => jam"]}
OTHERS = "hebb delta lms li-hang-dual mazur softmax relu-batch elman jordan-through-time cascade product-unit "
OTHERS += "functional-link time-delay forward ensemble all-electronics milk-brands people"


def _snapshots():
    for name, asked in LECTURES.items():
        for language in ("en", "zh"):
            yield f"{name}.{language}.txt", [f"run {name} --lang {language}"]
            yield f"{name}.check.{language}.txt", [f"check {name} {name}-lecture --lang {language}"]
        yield f"{name}.md", [f"run {name} --lang en --format markdown"]
        yield f"{name}.json", [f"run {name} --lang en --format json"]
        yield f"{name}.why.txt", [f"why {name} {shlex.quote(value)} --lang en" for value in asked]
        yield f"{name}.make.txt", [f"make {name} --count 1 --seed 1 --lang en --format text"]
    for name in OTHERS.split():
        yield f"{name}.en.txt", [f"run {name} --lang en"]
    yield "list.txt", ["list --lang en"]


SNAPSHOTS = dict(_snapshots())


def printed(name):
    """What the commands print, and then each file that they write."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        outcomes = [command(*shlex.split(line)) for line in SNAPSHOTS[name]]
        text = "".join(outcome.out + outcome.err for outcome in outcomes)
        for path in sorted(Path().glob("**/*.*")):
            if not path.name.startswith("."):
                text += f"\n==> {path.as_posix()} <==\n{path.read_text('utf-8-sig')}"
    if name.endswith(".json"):  # A float's last digits depend on the processor.
        text = json.dumps(json.loads(text, parse_float=lambda x: round(float(x), 12)), indent=1, ensure_ascii=False)
    return "".join(line.rstrip() + "\n" for line in text.splitlines())


@pytest.mark.parametrize("name", SNAPSHOTS)
def test_snapshot(name):
    assert printed(name) == (FOLDER / name).read_text("utf-8"), "If this is meant: python -m tests.test_snapshots"


if __name__ == "__main__":
    os.environ.pop("COLUMNS", None)
    for name in SNAPSHOTS:
        (FOLDER / name).write_text(printed(name), "utf-8", newline="\n")
