"""A network's worksheet. Its steps come from the plan of training, and nothing is trained."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from nnstep.core.numbers import Number
from nnstep.core.text import join, say
from nnstep.page.blocks import Block, Column, Note, Row, Section, Table
from nnstep.page.work import END, Work
from nnstep.page.working import NAME
from nnstep.page.worksheet import Worksheet, blank_table, with_spare_rows
from nnstep.subjects.networks.dual import DualPerceptron
from nnstep.subjects.networks.fast import Arrays
from nnstep.subjects.networks.lesson import closing, opening
from nnstep.subjects.networks.lesson.course import GAP, Course
from nnstep.subjects.networks.lesson.steps import step_heading, worked_blocks
from nnstep.subjects.networks.lesson.summary import worked_columns
from nnstep.subjects.networks.training.model import Indices, Model, Samples
from nnstep.subjects.networks.training.run import Training
from nnstep.subjects.networks.training.tracer import Tracer
from nnstep.subjects.networks.training.trainer import Position
from nnstep.terms.grid import Floats
from nnstep.terms.names import canonical
from nnstep.terms.term import Quantity, Step

SPARE_STEPS = 20
_SAMPLE = say("Sample", "样本")


class PlannedRun(Training):
    """So many steps of the plan, traced over placeholders, so that no formula depends on a value."""

    def __init__(self, model: Model, steps: int) -> None:
        super().__init__(model, Arrays(model))
        # A product unit has its general formula only for unknown inputs. Zeros give any other its textbook one.
        self._filler = math.nan if any(any(layer.products) for layer in model.network.layers) else 0.0
        start = {slot: np.full(matrix.shape, self._filler) for slot, matrix in model.start.items()}
        self.model = replace(model, start=start, samples=self._blank(model.samples))
        self._start = Position(Arrays(self.model), start, model.first_step)
        self.last = replace(self._start, step=model.first_step + steps)

    def _blank(self, samples: Samples) -> Samples:
        x, d = (np.broadcast_to(self._filler, values.shape) for values in (samples.x, samples.d))
        return replace(samples, x=x, d=d)

    def reach(self, step: int, watch: Callable[[int, int], None] | None = None) -> int:
        return min(step, self.last.step)

    def before(self, step: int) -> Position:
        epochs, place = divmod(step - self.first.step - 1, len(self.plan.order))
        position = replace(self._start, step=step - 1 - place, epoch=epochs + 1)
        while (end := position.step + len(position.batch)) < step:
            position = replace(position, step=end, index=position.index + 1)
        return position

    def trace(self, position: Position, numbers: Any = None) -> Tracer:
        tracer = super().trace(replace(position, backend=self._start.backend, packed=self._start.packed))
        for (name, step), number in self.model.pins.items():
            if isinstance(step, int) and position.step < step <= tracer.last_step:
                value = next(value for value in tracer.values(step) if canonical(value.name) == name)
                value.value, value.pinned = number, True
        return tracer

    def trace_forward(self, position: Position, samples: Samples, indices: Indices, labels: list[str]) -> Tracer:
        return super().trace_forward(self.last, self._blank(samples), indices, labels)

    def _assess(self, position: Position, indices: Indices) -> tuple[Number, Floats]:
        return 0, np.zeros((len(indices), self.model.network.layers[-1].size))


class PlannedCourse(Course):
    def __init__(self, course: Course, steps: int) -> None:
        super().__init__(course.setup, course.model, run=PlannedRun(course.model, steps))

    @cached_property
    def predicted(self) -> Tracer | None:
        if (inputs := self.keys.predict) is None:
            return None
        indices = tuple(range(len(inputs)))
        return self.run.trace_forward(self.run.last, inputs, indices, [f"p{index + 1}" for index in indices])

    @property
    def predictions(self) -> Floats:
        return np.zeros((len(self.keys.predict or ()), self.layers[-1].size))


class NetworkWorksheet(Worksheet):
    """The steps that are sure to come, and spare ones if the answers decide when training stops."""

    def __init__(self, work: Work, course: Course, steps: int) -> None:
        super().__init__(work)
        plan, first = course.model.plan, course.model.first_step
        most = END if plan.on_change == "repeat" and plan.epochs else plan.epochs * len(plan.order)
        sure = most
        if plan.verifies or plan.until_loss is not None:
            sure = min(most, 1 if plan.on_change else len(plan.order))
        self.course = PlannedCourse(course, min(most, max(sure + SPARE_STEPS, steps - first)))
        self._last_sure = first + sure
        if sure < most:
            self.open_list = say(
                "Go on until training stops. Leave the steps that you do not need empty, or add more.",
                "逐步做下去，直到训练停止为止。用不到的步骤留空，不够时请自行添加。",
            )

    def worksheet(self, steps: int = 0) -> NetworkWorksheet:
        return self

    def reach(self, step: int) -> int:
        return self.course.run.reach(step)

    def is_spare(self, step: int) -> bool:
        return step > self._last_sure

    def _is_unplanned(self, step: int) -> bool:
        """Whether the answers decide which sample this step has."""
        return self.is_spare(step) and bool(self.course.model.plan.on_change)

    def opening(self) -> list[Section]:
        course, sections = self.course, opening.opening(self.course)
        if pins := [join((name, course.typed(value)), " = ") for name, value in course.keys.pin.items()]:
            given = say(
                "Go on from these given values: {pins}",
                "下列各值已经给定，请用它们往下算：{pins}",
                pins=join(pins, GAP),
            )
            sections.append(Section("", [Note(given)]))
        return sections

    def step(self, number: int, *, whole: bool = False) -> Section:
        replay = self.course.replay(number)
        heading, aside = step_heading(self.course, replay, number)
        if self._is_unplanned(number):
            heading, aside = say("Step {n} · sample ____", "第 {n} 步 · 样本 ____", n=number), ""
            if isinstance(self.course.network, DualPerceptron):  # Its formulas name the sample.
                return Section(heading, self.summary([number]), step=number)
        place = number - replay.before.step - 1
        blocks = worked_blocks(self.course, replay.tracer, place, whole, updates=number == replay.tracer.last_step)
        return Section(heading, list(blocks), aside, number)

    def summary(self, steps: Sequence[int]) -> list[Block]:
        unplanned = self._is_unplanned(steps[-1])
        sample, worked = Column(_SAMPLE, "label", reveals=unplanned), worked_columns(self.course, "working")
        rows = [Row([step, self._sample(step), *[""] * len(worked)]) for step in steps]
        title = with_spare_rows(say("One row a step", "每步一行")) if self.is_spare(steps[-1]) else ""
        return [Table([Column(say("Step", "步"), "label"), sample, *worked], rows, title)]

    def _sample(self, step: int) -> int:
        position = self.course.run.before(step)
        return position.batch[step - position.step - 1] + 1

    def closing(self, *, whole: bool = False) -> list[Section]:
        course, plan = self.course, self.course.model.plan
        sections = [Section(closing.AGAIN, list(closing.pass_again(course)))]
        if plan.verifies:
            worked = [Column(course.whole_name(slot, 1), "working") for slot in ("net", "output")]
            samples = [index + 1 for index in plan.training[: None if whole else closing.MOST_SAMPLES]]
            sections = [Section(closing.VERIFICATION, [blank_table([Column(_SAMPLE, "label"), *worked], samples)])]
        result: list[Block] = list(closing.outputs_table(course))
        if slots := [
            slot for slot in ("weight", "offset") if course.names.one_layer and slot in course.layers[0].learned
        ]:
            names = [course.whole_name(slot, 1) for slot in slots]
            result.append(blank_table((NAME, Column(say("Final value", "最终的值"), "working")), names))
        predictions = list(closing.predictions(course, whole)) if course.predicted else []
        return [*sections, Section(closing.RESULT, result), Section(closing.PREDICTIONS, predictions)]

    def values(self, step: Step) -> list[Quantity]:
        return list(self.each_value(step))

    def each_value(self, step: Step) -> Iterator[Quantity]:
        if step == "final":
            return closing.final_values(self.course)
        values = self.course.replay(step).tracer.values(step)
        if self._is_unplanned(step) and isinstance(self.course.network, DualPerceptron):
            return (replace(value, definition=None) for value in values if value.role != "gram")
        return values
