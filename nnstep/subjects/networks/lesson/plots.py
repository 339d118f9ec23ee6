"""The loss curve, and for two inputs the samples with the decision boundary."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from nnstep.core.text import Phrase, join, say
from nnstep.page.blocks import Block, Note
from nnstep.page.figures import Plot, Series, Tone
from nnstep.subjects.networks.hook import silent
from nnstep.subjects.networks.lesson.context import Context
from nnstep.subjects.networks.lesson.scores import Classes, classes_of
from nnstep.subjects.networks.training.trainer import Position
from nnstep.terms.grid import Floats

MOST_POINTS, MOST_LINES, GRID = 500, 8, 50
Bounds = tuple[float, float, float, float]


class LazySeries(Sequence[Series]):
    """A plot's series, worked out only when they are read. A step's plot is seen only in the presenter."""

    def __init__(self, make: Callable[[], Iterable[Series]]) -> None:
        self._make = make

    @cached_property
    def _parts(self) -> list[Series]:
        return list(self._make())

    def __getitem__(self, index: Any) -> Any:
        return self._parts[index]

    def __len__(self) -> int:
        return len(self._parts)


def loss_curve(context: Context) -> Iterator[Plot]:
    run = context.run
    if not context.model.reports_loss or run.last.epoch <= 3:
        return
    positions = {position.epoch - 1: position for position in (*run.epoch_starts, run.last) if not position.begun}
    losses = [(float(epoch), float(run.assess(p, context.model.plan.training)[0])) for epoch, p in positions.items()]
    points = [point for point in losses if math.isfinite(point[1])]
    if len(points) < 2:
        return
    least, most = min(loss for _, loss in points), max(loss for _, loss in points)
    title, log_y = say("Total loss after each epoch", "每轮结束后的总误差"), least > 0 and most > 100 * least
    yield Plot("loss", title, say("epoch", "轮数"), context.names.plain("loss"), [Series("", points)], log_y=log_y)


def live_boundary(context: Context, position: Position) -> Plot | None:
    return _boundary_plot(context, [("", position)])


def _lines_to_draw(context: Context) -> list[tuple[Phrase, Position]]:
    """For one unit and a few updates, the line after each; else the last boundary alone."""
    run = context.run
    few = run.last.updates <= MOST_LINES and run.last.step <= 200
    if not (few and _is_straight(context) and context.layers[0].size == 1):
        return [("", run.last)]
    found: dict[int, tuple[Phrase, Position]] = {0: (say("at first", "初始"), position := run.first)}
    while position.step < run.last.step:
        position = run.after(position)
        found.setdefault(position.updates, (say("after step {n}", "第 {n} 步后", n=position.step), position))
    return list(found.values())


def final_boundary(context: Context) -> Iterator[Block]:
    drawn = _lines_to_draw(context) if len(context.model.samples.x) == 2 else []
    if plot := _boundary_plot(context, drawn):
        yield plot
        seen = [series.label for series in plot.series]
        if unseen := [label for label, _ in drawn if label and label not in seen]:
            text = say(
                "No boundary crosses the picture: {when}.",
                "图中没有画出的决策边界（不存在或在图外）：{when}。",
                when=join(unseen),
            )
            yield Note(text, "muted", reveals=True)


def _is_straight(context: Context) -> bool:
    return context.names.one_layer and not context.names.prepared


def _boundary_plot(context: Context, drawn: Sequence[tuple[Phrase, Position]]) -> Plot | None:
    x = context.model.samples.x
    if len(x) != 2 or x.shape[1] < 2 or context.network.kind.memory or not (classes := classes_of(context)):
        return None
    low, high = x.min(axis=1), x.max(axis=1)
    margin = np.where(high > low, (high - low) / 4, 1)
    (left, bottom), (right, top) = (low - margin).tolist(), (high + margin).tolist()
    bounds = (left, right, bottom, top)

    def series() -> Iterator[Series]:
        for label, position in drawn:
            tone: Tone = "changed" if position is drawn[-1][1] else "muted"
            yield from _boundary(context, classes, position, bounds, label, tone)
        for index, label in enumerate(classes.labels):
            if len(points := x.T[classes.truth == index]):
                named = label if context.setup.dataset.labels else say("class {k}", "类别 {k}", k=label)
                yield Series(named, [(a, b) for a, b in points[:: len(points) // MOST_POINTS + 1].tolist()], "points")

    columns = context.setup.dataset.columns
    across, up = (
        context.keys.display(columns[row]) if columns else context.names.of("given", 0, row) for row in (0, 1)
    )
    return Plot(
        "boundary", say("Samples and decision boundary", "样本与决策边界"), across, up, LazySeries(series), bounds
    )


def _boundary(
    context: Context, classes: Classes, position: Position, bounds: Bounds, label: Phrase, tone: Tone
) -> Iterator[Series]:
    state = {slot: matrix.astype(float) for slot, matrix in position.state.items()}
    layer = context.layers[0]
    if _is_straight(context) and (layer.activation.threshold or (layer.size == 1 and _cuts_at_zero(context, classes))):
        offsets = layer.with_offset(state, np.zeros((layer.size, 1)))
        for (a, b), (c,) in zip(state["weight", 1].tolist(), offsets.tolist(), strict=True):
            if ends := _clipped(a, b, c, bounds):
                yield Series(label, ends, "line", tone)
        return

    def classify(points: Floats) -> Any:
        with np.errstate(all="ignore"):
            return classes.of(context.network.forward(state, points, silent(0))[-1].out.T)

    yield from (Series("", segment, "line", tone) for segment in _contour(classify, bounds))


def _cuts_at_zero(context: Context, classes: Classes) -> bool:
    """Whether a unit's output passes from one class to the other where its net is 0."""
    return bool(context.layers[0].activation.output(np.zeros((1, 1))).item() == classes.cut)


def _clipped(a: float, b: float, c: float, bounds: Bounds) -> list[tuple[float, float]]:
    """The two ends of the line a·x + b·y + c = 0 within the bounds."""
    left, right, bottom, top = bounds
    crossings = [(x, -(a * x + c) / b) for x in (left, right) if b]
    crossings += [(-(b * y + c) / a, y) for y in (bottom, top) if a]
    e = 1e-9 * (right - left + top - bottom)  # A crossing at a corner may fall just outside.
    inside = sorted((x, y) for x, y in crossings if left - e <= x <= right + e and bottom - e <= y <= top + e)
    return [inside[0], inside[-1]] if len(inside) > 1 else []


def _contour(classify: Callable[[Floats], Any], bounds: Bounds) -> Iterator[list[tuple[float, float]]]:
    """Marching squares: in each cell of a grid, join the points on its sides at which the class changes."""
    grid = np.array(np.meshgrid(np.linspace(*bounds[:2], GRID), np.linspace(*bounds[2:], GRID)))
    ring = [np.s_[..., :-1, :-1], np.s_[..., :-1, 1:], np.s_[..., 1:, 1:], np.s_[..., 1:, :-1]]
    answers = classify(grid.reshape(2, -1)).reshape(GRID, GRID)
    cells: dict[int, list[tuple[float, float]]] = {}
    for first, second in zip(ring, [*ring[1:], ring[0]], strict=True):
        crossed = answers[first] != answers[second]
        near, far = grid[first][:, crossed], grid[second][:, crossed]
        for _ in range(5 if crossed.any() else 0):  # Bisect every crossed side at once.
            middle = (near + far) / 2
            same = classify(middle) == answers[first][crossed]
            near, far = np.where(same, middle, near), np.where(same, far, middle)
        for cell, (x, y) in zip(np.flatnonzero(crossed).tolist(), ((near + far).T / 2).tolist(), strict=True):
            cells.setdefault(cell, []).append((x, y))
    yield from cells.values()
