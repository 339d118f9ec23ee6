"""For two inputs, the samples with the decision boundary: beside each step, and at the end."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache, partial, reduce
from itertools import groupby
from typing import Any

import numpy as np

from nnstep.core.text import Phrase, join, plain, say
from nnstep.page.blocks import Block, Note
from nnstep.page.figures import BREAK, Mark, Plot, Scene, Series, Tone
from nnstep.page.plane import Bounds, Line, Point, contour, corners_of, frame, inner_sides, outlines
from nnstep.subjects.networks.activations import NAMES
from nnstep.subjects.networks.hook import State, silent
from nnstep.subjects.networks.lesson.context import Context, Replay
from nnstep.subjects.networks.lesson.scores import NO_CLASS, Classes, classes_of
from nnstep.subjects.networks.training.tracer import Undefined
from nnstep.subjects.networks.training.trainer import Position
from nnstep.terms.grid import Floats
from nnstep.terms.term import Quantity

MOST_POINTS, MOST_LINES, MOST_SHADES = 500, 8, 6
MOST_STEPS = 200
"""The frame holds the lines of so many steps, and the line before a change is looked for as far back."""


class Boundary:
    """Where a run's network passes from one class to another, at any position."""

    def __init__(self, context: Context, classes: Classes) -> None:
        self.context, self.classes, self.layer = context, classes, context.layers[0]
        with np.errstate(all="ignore"):
            f, rises = self.layer.activation, self.layer.activation.name in NAMES  # A typed one may rise and fall.
            cuts_at_zero = self.layer.size == 1 and rises and f.output(np.zeros((1, 1))).item() == classes.cut
        unprepared = context.names.one_layer and not context.names.prepared
        self.is_straight = unprepared and bool(self.layer.activation.threshold or cuts_at_zero)
        self.is_contest = unprepared and context.show.has_contest
        self.is_one_line = self.is_straight and self.layer.size == 1

    @cached_property
    def changes(self) -> list[Position]:
        """The first position, and each that an update leads to within the first steps."""
        run = self.context.run
        found, last = [position := run.first], run.first.step + MOST_STEPS
        with suppress(Undefined):  # It is reported when the lesson comes to that step.
            run.reach(last)
        while position.step < min(last, run.last.step):
            if (position := run.after(position)).updates > found[-1].updates:
                found.append(position)
        return found

    @cached_property
    def bounds(self) -> Bounds:
        return self.frame_for(self.changes if self.is_straight else [])

    def frame_for(self, positions: Sequence[Position]) -> Bounds:
        lines = [line for position in positions if self.is_straight for line in self.lines(position)]
        return frame(self.context.model.samples.x, lines)

    def lines(self, position: Position) -> list[Line]:
        """Where each unit's net input is at its threshold."""
        state = _floats(position)
        offsets = self.layer.with_offset(state, np.zeros((self.layer.size, 1)))
        return [Line(a, b, c) for (a, b), (c,) in zip(state["weight", 1].tolist(), offsets.tolist(), strict=True)]

    def pieces(self, position: Position, bounds: Bounds) -> list[list[Point]]:
        if self.is_straight:
            return [ends for line in self.lines(position) if (ends := line.ends(bounds))]
        if self.is_contest:
            return [side for corners in self.cells(position, bounds) for side in inner_sides(corners, bounds)]
        return list(contour(partial(self.classify, _floats(position)), bounds))

    def cells(self, position: Position, bounds: Bounds) -> list[list[Point]]:
        """For each class of a multi-class perceptron, the polygon in which its net is the largest."""
        lines = self.lines(position)

        def cell(k: int) -> list[Point]:
            leads = (Line(*np.subtract(lines[k], other).tolist()) for j, other in enumerate(lines) if j != k)
            return reduce(lambda corners, lead: lead.clip(corners), leads, corners_of(bounds))

        return list(map(cell, range(len(lines))))

    def classify(self, state: State, points: Floats) -> Any:
        """The class of each point, given as a column."""
        with np.errstate(all="ignore"):
            return self.classes.of(self.context.network.forward(state, points, silent(0))[-1].out.T)

    def areas(self, position: Position, bounds: Bounds) -> list[Series]:
        """Each class's part of the frame. Where one unit decides, only that of the high output."""
        if len(self.classes.labels) > MOST_SHADES:
            return []
        classify = partial(self.classify, _floats(position))
        cells = self.cells(position, bounds) if self.is_contest else []

        def area(k: int) -> Series:
            shaded = [cells[k]] if cells else outlines(lambda points: classify(points) == k, bounds)
            label = say("region of {name}", "{name} 的区域", name=self.name(k))
            return Series(label, in_pieces(shaded), "area", "muted" if self.classes.single else "plain")

        return list(map(area, [1] if self.classes.single else range(len(self.classes.labels))))

    def name(self, k: int) -> Phrase:
        label = self.classes.labels[k]
        return (
            label
            if self.context.setup.dataset.account and self.context.setup.dataset.labels
            else say("class {k}", "类别 {k}", k=label)
        )

    def plot(self, drawn: Sequence[Series], bounds: Bounds) -> Plot:
        """These series, and after them the samples of each class."""
        context, series = self.context, list(drawn)
        x, truth = context.model.samples.x.T, self.classes.truth
        shaded = any(each.style == "area" and each.tone == "plain" for each in drawn)
        for k in range(truth.max() + 1):
            if k in truth or shaded:  # A class with no sample keeps its turn among the colours.
                series.append(scatter(self.name(k), x[truth == k]))
        if NO_CLASS in truth:
            series.append(replace(scatter(say("samples", "样本"), x), tone="changed"))
        columns = context.setup.dataset.columns
        across, up = (
            context.keys.display(columns[row]) if columns else context.names.of("given", 0, row) for row in (0, 1)
        )
        return Plot("boundary", say("Samples and decision boundary", "样本与决策边界"), across, up, series, bounds)

    def earlier(self, position: Position) -> Position | None:
        """The position before the latest update that led to this one."""
        run, updates = self.context.run, position.updates
        for _ in range(MOST_STEPS):
            if position.step <= run.first.step or not updates:
                break
            if (position := run.before(position.step)).updates < updates:
                return position
        return None

    def state(self, now: Position, before: Position | None) -> tuple[list[Series], Phrase]:
        """What a scene draws of the boundary, and why that is nothing, if it is."""

        def line(label: Phrase, position: Position | None, tone: Tone) -> Series:
            pieces = self.pieces(position, self.bounds) if position else []
            return Series(label, in_pieces(pieces), "line", tone)

        series = [current := line(say("boundary", "决策边界"), now, "changed")]
        if self.is_straight:
            series.insert(0, line(say("before", "调整前"), before, "muted"))
        if self.is_one_line:
            (own,), w = self.lines(now), self.context.names.whole("weight", 1)
            series.append(Series(say("positive side", "正侧"), own.positive_side(self.bounds), "area", "changed"))
            series.append(Series(w, own.normal(self.bounds), "arrow", "right"))
        if self.is_contest:
            series += self.areas(now, self.bounds)
        return series, "" if current.points else self.why_none(now)

    def why_none(self, position: Position) -> Phrase:
        """Why the picture has no boundary at this position."""
        if self.is_contest and not any(self.cells(position, self.bounds)):
            return say("No class wins anywhere: the largest nets tie.", "各处的最大净输入都是并列的，没有类别获胜。")
        if not self.is_straight:
            return say("No boundary: the whole picture is in one class.", "图中没有边界：所有的点都归为同一类。")
        if any(line.a or line.b for line in self.lines(position)):
            return say("The line lies outside the picture.", "决策边界在图的范围之外。")
        w = self.context.names.whole("weight", 1)
        return say("{w} = (0, 0), so there is no line.", "{w} = (0, 0)，不存在决策边界。", w=w)


def in_pieces(pieces: Sequence[Sequence[Point]]) -> list[Point]:
    return [point for piece in pieces for point in (BREAK, *piece)][1:]


def scatter(label: Phrase, points: Floats) -> Series:
    return Series(label, [(a, b) for a, b in points[:: len(points) // MOST_POINTS + 1].tolist()], "points")


@lru_cache(maxsize=2)
def _boundary_of(context: Context) -> Boundary | None:
    """Kept for the run in hand and a what-if's, so that the frame is found once."""
    x = context.model.samples.x
    if len(x) != 2 or x.shape[1] < 2 or context.network.kind.memory or not (classes := classes_of(context)):
        return None
    return Boundary(context, classes)


def _floats(position: Position) -> dict[tuple[str, int], Floats]:
    return {slot: matrix.astype(float) for slot, matrix in position.state.items()}


def boundary_scene(context: Context, replay: Replay, number: int, values: Sequence[Quantity]) -> Scene | None:
    """The boundary as a step begins, with the step's sample lit. It moves with the last new weight in `values`."""
    if not (boundary := _boundary_of(context)):
        return None
    before = replay.before
    series, caption = boundary.state(before, boundary.earlier(before) if boundary.is_straight else None)
    marks = {}
    if (weights := [value for value in values if value.role == "weight"]) and replay.after.updates > before.updates:
        moved, then = boundary.state(replay.after, before)
        marks[weights[-1].id] = Mark(changes=dict(enumerate(moved)), caption=then)
    x, y = context.model.samples.x[:, before.sample(number)].tolist()
    plot = boundary.plot([*series, Series("", [(x, y)], "points")], boundary.bounds)
    return Scene(plot, marks, lit=[len(series)], caption=caption)


def final_boundary(context: Context) -> Iterator[Block]:
    """For one unit and a few updates, the line after each; else the last boundary alone."""
    if not (boundary := _boundary_of(context)):
        return
    last = context.run.last
    drawn: list[tuple[Phrase, Position]] = [("", last)]
    if boundary.is_one_line and last.updates <= MOST_LINES and last.step <= MOST_STEPS:
        first, *later = boundary.changes
        drawn = [(say("at first", "初始"), first)]
        drawn += [(say("after step {n}", "第 {n} 步后", n=position.step), position) for position in later]
    bounds = boundary.frame_for([position for _, position in drawn])
    series = [
        Series(label, piece, "line", "changed" if position is drawn[-1][1] else "muted")
        for label, position in drawn
        for piece in boundary.pieces(position, bounds)
    ]
    yield boundary.plot([*(boundary.areas(last, bounds) if boundary.is_contest else ()), *series], bounds)
    unseen = [(label, position) for label, position in drawn if all(each.label != label for each in series)]
    for _, alike in groupby(unseen, lambda each: plain(boundary.why_none(each[1]))):
        labels, positions = zip(*alike, strict=True)
        when = join(label or say("at the end", "最终") for label in labels)
        text = say("Not drawn: {when}. {why}", "{when}：{why}", when=when, why=boundary.why_none(positions[0]))
        yield Note(text, "muted", reveals=True)
