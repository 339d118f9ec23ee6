"""Each family of algorithm through each interface, at hand size, at real size and at ten times that."""

import json
from collections.abc import Iterator

import numpy as np

import nnstep
from benchmarks import timing
from benchmarks.apriori import seeded
from benchmarks.timing import duration, seconds

SUFFIXES = ("md", "json", "csv", "tex", "html", "pdf", "docx", "pptx", "svg", "png")
COLUMNS = ("Work", "Command", "Python", *SUFFIXES)


def learning(rng, folder, rows, **keys):
    """Three inputs whose sum decides the class."""
    x, path = rng.integers(-9, 10, (rows, 3)) / 10, folder / f"rows-{rows}.csv"
    np.savetxt(path, np.c_[x, x.sum(axis=1) > 0], "%g", ",", header="a,b,c,d", comments="")
    return {
        "learning_rate": 0.1,
        "bias": 0,
        "epochs": 1 if rows < 10 else 10,
        "data": {"file": str(path), "target": "d"},
    } | keys


def scenarios(rng, folder, size):
    rows = (3, 1000, 10_000)[size]
    yield f"Perceptron, {rows:,} rows", learning(rng, folder, rows, algorithm="perceptron")
    yield (f"Back-propagation, {rows:,} rows", learning(rng, folder, rows, algorithm="backprop", layers=[3, 4, 1]))
    baskets = {"data": {"file": str(seeded(rng, folder, 10 * rows))}, "min_support": "1%" if size else "20%"}
    yield f"Apriori, {10 * rows:,} baskets", baskets | {"algorithm": "apriori", "min_confidence": "90%"}


def measure(rng, folder) -> Iterator[list[str]]:
    """Exports are timed in one process, from a finished run, with their libraries loaded."""
    for size in range(3):
        for name, scenario in scenarios(rng, folder, size):
            (path := folder / "scenario.yaml").write_text(json.dumps(scenario))
            lesson = nnstep.run(path)
            times = [seconds(timing.nnstep("run", path), 2), seconds(lambda path=path: nnstep.run(path).result, 2)]
            yield [name, *map(duration, times), *(export(lesson, folder / f"out.{suffix}") for suffix in SUFFIXES)]


def export(lesson, path):
    try:
        return duration(seconds(lambda: lesson.export(path), 2))
    except nnstep.Problem:  # A large Apriori lesson has no figure.
        return "none"
