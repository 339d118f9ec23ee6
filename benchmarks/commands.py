"""Whole commands on the three lectures, and key presses in `--pause`."""

import csv
from collections.abc import Iterator

from benchmarks.timing import Result, nnstep, python, seconds
from nnstep.lessons.catalog import open_work
from nnstep.page.lesson import Lesson
from nnstep.presenter.controls import Controls
from nnstep.presenter.talk import Talk
from nnstep.writers.terminal.pen import Pen

LECTURES = ("perceptron", "backprop", "milk")


def class_sheet(rng, path):
    """200 students' answers to the back-propagation lecture, one in twenty of them wrong."""
    values = [value for value in open_work("backprop").values(1) if value.role != "change"]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["name", *(value.id for value in values)])
        for student in range(200):
            answers = (float(value.value) + (rng.random() < 0.05) * rng.normal() for value in values)
            writer.writerow([f"student {student}", *(f"{answer:.4f}" for answer in answers)])
    return path


def slowest_press(name, steps):
    """The slowest of 100 presses on and 200 back, each with its redraw."""
    controls = Controls(Talk(Lesson(open_work(name), steps=steps)), Pen("en"), None, None)
    controls.draw(120, 40)

    def press(key):
        return seconds(lambda: (controls.press(key), controls.draw(120, 40)), 1)

    return max(map(press, ["right"] * 100 + ["left"] * 200))


def measure(rng, folder) -> Iterator[Result]:
    imports = python("-c", "import click, rich.console, rich.table, numpy, yaml")
    for name in LECTURES:
        yield Result(
            f"`run {name}`", seconds(nnstep("run", name), 9), seconds(imports, 9), "importing the libraries"
        )
    yield Result("`why backprop w14`", seconds(nnstep("why", "backprop", "w14")))
    yield Result(
        "`check`, 200 students", seconds(nnstep("check", "backprop", class_sheet(rng, folder / "class.csv")))
    )
    for name in LECTURES:
        options = ("--count", 60, "--seed", rng.integers(10**6), "--out", folder / name, "--force")
        yield Result(f"`make {name}`, 60 variants", seconds(nnstep("make", name, *options)))
    for name, steps in (("backprop", None), ("milk", None), ("xor", "20000")):
        yield Result(
            f"Slowest key press, {name}{f' at step {steps}' if steps else ''}", slowest_press(name, steps)
        )
