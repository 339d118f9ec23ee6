"""A worksheet depends only on what the student is given: scenarios with other answers have the same one."""

import importlib
import io
import json
import pkgutil
import subprocess
import zipfile
from random import Random

import pytest

from nnstep import subjects
from nnstep.catalog import open_work
from nnstep.core.maths import Numeral
from nnstep.page.lesson import Lesson
from nnstep.page.work import END
from nnstep.subjects.networks.lesson import given
from nnstep.subjects.networks.lesson.printer import Printer
from nnstep.writers.formats import FORMATS, render
from tests.programs import need
from tests.support import blank_but_for_decimals


def numbers(draw, count, choices=(-2, -1, -0.5, 0.5, 1, 2)):
    return [draw.choice(choices) for _ in range(count)]


def rule(draw, algorithm="perceptron", **keys):
    samples = [{"x": numbers(draw, 2), "d": d} for d in (1, 0, 1)]
    start = {} if "form" in keys else {"weights": numbers(draw, 2), "bias": draw.choice((-1, 1))}
    return {"algorithm": algorithm, "learning_rate": 1, "samples": samples, "epochs": 30} | start | keys


def network(draw, hidden=None, scale=1, **keys):
    first = {"weights": [numbers(draw, 2), numbers(draw, 2)]} | (hidden or {})
    layers = [first, {"weights": [[scale * w for w in numbers(draw, 2)]]}]
    samples = [{"x": numbers(draw, 2), "d": d} for d in (1, 0)]
    return {"algorithm": "backprop", "learning_rate": 0.5, "layers": layers, "samples": samples} | keys


def ensemble(draw, **keys):
    members = [{"layers": network(draw)["layers"]} for _ in range(2)]
    shared = {key: value for key, value in network(draw).items() if key != "layers"}
    return shared | {"algorithm": "ensemble", "members": members} | keys


def baskets(draw, **keys):
    dealt = [*(draw.sample("ABCDE", draw.randint(1, 5)) for _ in range(5)), list("ABCDE")]
    return {"algorithm": "apriori", "baskets": dealt, "min_support": draw.randint(2, 5), "min_confidence": "60%"} | keys


FAMILIES = {
    "cycle": rule,
    "repeat": lambda draw: rule(draw, order="repeat", predict=[[1, 1]]),
    "restart": lambda draw: rule(draw, order="restart"),
    "dual": lambda draw: rule(draw, form="dual", order="restart"),
    "divergence": lambda draw: rule(draw, "lms", learning_rate=draw.choice((0.01, 10_000)), epochs=3, predict=[[1, 1]]),
    "until_loss": lambda draw: network(draw, learning_rate=3, until_loss=0.1, epochs=40),
    "relu": lambda draw: network(draw, {"activation": "relu"}),
    "product": lambda draw: network(draw, {"unit": "product"}, predict=[[1, 1]]),
    "saturation": lambda draw: network(draw, scale=draw.choice((1, 1000)), loss="cross-entropy"),
    "ensemble": lambda draw: ensemble(draw, learning_rate=3, until_loss=0.1, epochs=40, predict=[[1, 1]]),
    "vote": lambda draw: ensemble(draw, combine="vote"),
    "apriori": baskets,
    "by count": lambda draw: baskets(draw, item_order="count"),
    "filter": lambda draw: baskets(draw, hierarchy={"P": ["A", "B"], "Q": ["C", "D"]}, levels="same", filter="parent"),
}
CHOICES = [{}, {"detail": "table"}, {"detail": "result"}, {"steps": "all"}, {"steps": "2,last"}]


def works(family, count=5):
    found = [open_work(FAMILIES[family](Random(seed))) for seed in range(count)]
    assert len({json.dumps(work.result(), default=str) for work in found}) > 1
    return found


@pytest.fixture
def givens_hidden(monkeypatch):
    """Masks the given values where they are printed. Nothing that was worked out goes through these."""
    # A module that was first loaded under the mask would keep the masked function for good.
    for module in pkgutil.walk_packages(subjects.__path__, f"{subjects.__name__}."):
        importlib.import_module(module.name)
    for name in ("given", "typed"):
        monkeypatch.setattr(Printer, name, lambda *_: Numeral("1"))
    monkeypatch.setattr(given, "sample_blocks", lambda _: [])
    monkeypatch.setattr("nnstep.subjects.itemsets.lesson.opening._baskets", lambda _: [])
    monkeypatch.setattr("nnstep.subjects.itemsets.lesson.opening.threshold", lambda *_: "")


@pytest.mark.usefixtures("givens_hidden")
@pytest.mark.parametrize("family", FAMILIES)
def test_nothing_on_a_sheet_changes_with_the_answers(family):
    found = works(family)
    for choice in CHOICES:
        for name in ("text", "json", "csv"):
            sheets = {render(Lesson(work, worksheet=True, **choice), name) for work in found}
            assert len(sheets) == 1, (choice, name)
    assert len({blank_but_for_decimals(work, "zh") for work in found}) == 1


@pytest.mark.parametrize("family", ["cycle", "repeat", "dual", "divergence", "until_loss", "ensemble", "apriori"])
def test_the_runs_behind_those_sheets_differ_in_length(family):
    assert len({work.reach(END) for work in works(family)}) > 1


def content(file, name):
    """What a file says, without the time at which it was made."""
    if name == "pdf":
        return subprocess.run([need("pdftotext"), "-", "-"], input=file, capture_output=True, check=True).stdout
    if name in ("docx", "pptx"):
        archive = zipfile.ZipFile(io.BytesIO(file))
        return b"".join(archive.read(part) for part in archive.namelist() if not part.startswith("docProps"))
    return file


@pytest.mark.usefixtures("givens_hidden")
@pytest.mark.parametrize("family", ["repeat", "filter"])
@pytest.mark.parametrize("name", FORMATS)
def test_that_holds_in_every_format(family, name):
    if family == "repeat" and name in ("svg", "png"):
        family = "relu"  # A single neuron's sheet has no figure.
    assert len({content(render(Lesson(work, worksheet=True), name), name) for work in works(family, 3)}) == 1
