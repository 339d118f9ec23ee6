"""A tiny piece of work: each step adds `rate` to a total. It records how far it has been run."""

import time
from fractions import Fraction

from nnstep.core.maths import Symbol
from nnstep.core.problem import Fault, Problem
from nnstep.page.blocks import Column, Note, Row, Section, Table
from nnstep.page.figures import Mark, Plot, Scene, Series
from nnstep.page.work import Work
from nnstep.page.working import working_table
from nnstep.terms.term import Quantity


class Adding(Work):
    algorithm, title, digits, language, inputs = "adding", "Adding up", 4, None, ()

    def __init__(self, last=5, rate="0.5", *, paragraphs=1, slow_after=None):
        self.last, self.rate, self.paragraphs, self.slow_after = last, Fraction(rate), paragraphs, slow_after
        self.furthest = 0

    def reach(self, step):
        step = min(step, self.last)
        while self.slow_after and step > max(self.furthest, self.slow_after):
            self.furthest += 1
            self.watch(self.furthest, self.last)
            time.sleep(0.01)
        self.furthest = max(self.furthest, step)
        return step

    def given(self):
        return f"rate = {float(self.rate)}"

    def opening(self):
        return [Section("Rule", [Note(f"Paragraph {n + 1}.") for n in range(self.paragraphs)])]

    def values(self, step):
        before = Quantity(Symbol("s"), self.rate * (step - 1), "weight", step - 1)
        rate = Quantity(Symbol("η"), self.rate, "rate", given=True)
        total = Quantity(Symbol("s"), self.rate * step, "weight", step, definition=before + rate)
        return [total, Quantity(Symbol("t"), total.value * 7, "output", step, definition=total * 7)]

    def step(self, number, *, whole=False):
        blocks = [working_table(self.values(number), 4), Note("So it grows.", reveals=True)]
        before, after = (Series(f"after {n}", [(0, 0), (1, n)]) for n in (number - 1, number))
        plot = Plot("boundary", "Growth", "x", "y", [Series("goal", [(1, 1)], "points"), before], (0, 2, 0, 5))
        scene = Scene(plot, {f"t@{number}": Mark(changes={1: after})})
        status = f"s = {float(self.rate * (number - 1))}"
        return Section(f"Addition {number}", blocks, step=number, status=status, scenes=lambda: [scene])

    def summary(self, steps):
        rows = [Row((f"#{step}", str(float(self.rate * step)))) for step in steps]
        return [Table((Column("Step", "label"), Column("s", "value")), rows)]

    def closing(self, *, whole=False):
        return [Section("Total", [Note(f"It comes to {float(self.rate * self.reach(self.last))}.")])]

    def record(self, number):
        return {}

    def result(self):
        return {}


def what_if(work, setting, step):
    key, _, value = setting.partition("=")
    if key not in ("rate", "last"):
        raise Problem(Fault("No such key.", "Try rate."))
    return Adding(int(value), work.rate) if key == "last" else Adding(work.last, value)


def why(work, target):
    return [Section(f"Explaining {target}", [Note(f"Reason {n + 1}.") for n in range(30)])]
