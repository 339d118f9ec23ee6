"""Whole commands on the three lectures, a lesson of each other subject, and key presses in `--pause`."""

import gc
from collections.abc import Iterator
from itertools import product

from benchmarks.timing import Result, nnstep, python, seconds
from nnstep.catalog import open_work
from nnstep.page.lesson import Lesson
from nnstep.presenter.controls import Controls
from nnstep.presenter.position import Position
from nnstep.writers.terminal.pen import Pen
from tests.tutor.classroom import write_class
from tests.tutor.pupils import Apriori, Backprop, Perceptron

LECTURES = ("perceptron", "backprop", "milk")
OTHER_SUBJECTS = ("fp-growth", "contingency", "hopfield", "convolution", "shapes", "formula", "som", "design")


def slowest_press(name, steps):
    """The slowest of 100 presses on and 200 back, each with its redraw."""
    controls = Controls(Position(Lesson(open_work(name), steps=steps)), Pen("en"), None, None)
    controls.draw(120, 40)
    gc.collect()  # What earlier benchmarks left behind is no part of a key press.

    def press(key):
        return seconds(lambda: (controls.press(key), controls.draw(120, 40)), 1)

    return max(map(press, ["right"] * 100 + ["left"] * 200))


def measure(rng, folder) -> Iterator[Result]:
    imports = python("-c", "import click, rich.console, rich.table, numpy, yaml")
    for name in (*LECTURES, *OTHER_SUBJECTS):
        yield Result(f"`run {name}`", seconds(nnstep("run", name), 9), seconds(imports, 9), "importing the libraries")
    yield Result("`why backprop w14`", seconds(nnstep("why", "backprop", "w14")))
    for kind, variants in product((Perceptron, Backprop, Apriori), (1, 200)):
        files = write_class(folder / f"{kind.__name__}-{variants}", kind, variants=variants)
        work = f"`check`, 200 students, {kind.__name__}, {'a variant each' if variants > 1 else 'one scenario'}"
        yield Result(work, seconds(nnstep("check", *files), 2))
    for name in LECTURES:
        options = ("--count", 60, "--seed", rng.integers(10**6), "--out", folder / name, "--force")
        yield Result(f"`make {name}`, 60 variants", seconds(nnstep("make", name, *options)))
    for name, steps in (("backprop", None), ("milk", None), ("xor", "20000")):
        yield Result(f"Slowest key press, {name}{f' at step {steps}' if steps else ''}", slowest_press(name, steps))
