"""The samples and the units in the plane, where there are two inputs; and otherwise the weights as a matrix."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from nnstep.page.figures import BREAK
from nnstep.subjects.competitive.hands import InFloats, OnBoard, is_idle
from nnstep.subjects.competitive.rules import Layer
from nnstep.subjects.competitive.task import Task
from nnstep.terms.grid import Floats
from nnstep.toolkit import Grid, Mark, Phrase, Place, Plot, Quantity, Scene, Series, Symbol, Tiles, say

MOST_MARKERS, MOST_POINTS, MOST_ARROWS = 6, 600, 12


def floats(grid: Grid) -> Floats:
    return np.array([float(cell.value) for cell in grid.cells()]).reshape(grid.shape)


def _points(rows: Floats) -> list[tuple[float, float]]:
    return [(a, b) for a, b in rows[:: len(rows) // MOST_POINTS + 1].tolist()]


def _bounds(points: Floats) -> tuple[float, float, float, float]:
    """Round ends just beyond the points. They make a square, unless the two inputs differ much in scale."""
    low, high = points.min(axis=0), points.max(axis=0)
    spans = np.where(high > low, high - low, (high - low).max() or 1)
    if spans.max() <= 2 * spans.min():
        spans[:] = spans.max()
    step = 10 ** np.floor(np.log10(spans * 0.3))
    middle, half = np.round((low + high) / 2 / step) * step, np.ceil(spans * 0.55 / step + 0.5) * step
    (left, bottom), (right, top) = (middle - half).tolist(), (middle + half).tolist()
    return left, right, bottom, top


class Map(NamedTuple):
    task: Task
    layer: Layer
    classes: Sequence[Fraction]
    path: Sequence[Grid]
    """The weights at the start and after each of the first steps. A frame that holds these stays still."""

    @property
    def x(self) -> Floats:
        rows: Floats = self.layer.read(InFloats(), self.task.samples.x.T)
        return rows

    @property
    def has_neighbours(self) -> bool:
        return any(getattr(self.task.keys, "radius", ()))

    def samples(self) -> list[Series]:
        targets = self.task.samples.d.ravel()
        if not 0 < len(classes := sorted(set(targets.tolist()))) < MOST_MARKERS:
            return [Series(say("samples", "样本"), _points(self.x), "points", "muted")]
        named = map(self._class, classes)
        return [Series(name, _points(self.x[targets == d]), "points") for name, d in zip(named, classes, strict=True)]

    def units(self, w: Floats) -> list[Series]:
        """A marker for each if there are enough, or else for each class, or for all; and lines between neighbours."""
        room, own = MOST_MARKERS - len(self.samples()), np.array(self.classes, float)
        groups: list[tuple[Phrase, Floats]] = [(say("units", "权向量"), w)]
        if len(w) <= room:
            groups = [(self._name(j), w[[j]]) for j in range(len(w))]
        elif 0 < len(classes := sorted(set(self.classes))) <= room:
            groups = [(say("units of {c}", "{c} 的权向量", c=self._class(c)), w[own == float(c)]) for c in classes]
        grid = w.reshape(self.layer.rows, self.layer.columns, 2)
        strands = [*grid, *grid.swapaxes(0, 1)] if self.has_neighbours else []
        lattice = [point for strand in strands if len(strand) > 1 for point in (BREAK, *_points(strand))][1:]
        return [
            *(Series(name, _points(rows), "points", "changed") for name, rows in groups),
            Series("", lattice, tone="muted"),
        ]

    def _name(self, j: int) -> Phrase:
        w = Symbol("w", (str(j + 1),))
        return say("{w} ({c})", "{w}（{c}）", w=w, c=self._class(self.classes[j])) if self.classes else w

    def _class(self, number: Fraction | float) -> Phrase:
        name = self.task.called(number)
        return name if self.task.data.labels else say("class {name}", "类别 {name}", name=name)

    def plot(self, series: Sequence[Series], *also: Floats) -> Plot:
        names = [*map(self.task.keys.display, self.task.data.columns)] or [Symbol("x", (i,)) for i in "12"]
        bounds = _bounds(np.concatenate([self.x, *map(floats, self.path), *also]))
        return Plot("units", say("Samples and weights", "样本与权向量"), names[0], names[1], series, bounds)


def at_the_end(of: Map, w: Floats) -> Plot:
    """Units that are not joined to neighbours have an arrow from where they started."""
    moves = [
        Series("", [a, b], "arrow", "muted")
        for a, b in zip(_points(floats(of.path[0])), _points(w), strict=True)
        if a != b
    ]
    return of.plot(
        [*(moves if len(w) <= MOST_ARROWS and not of.has_neighbours else ()), *of.samples(), *of.units(w)], w
    )


def of_step(of: Map, hand: OnBoard, w: Grid, x: Grid) -> Scene:
    scores = _values(hand.lines.get("D") or hand.lines["net"])
    (c,), new = _values(hand.lines["c"]), hand.lines.get("w", w)
    moves = [value for value in _values(new) if new is not w and not is_idle(value)]
    wins = say("Unit {c} wins.", "神经元 {c} 获胜。", c=int(c.value))
    if "r" in hand.lines:
        towards = say(
            "Unit {c} has the right class: it moves towards x.", "神经元 {c} 的类别正确，向 x 靠近。", c=int(c.value)
        )
        away = say(
            "Unit {c} has another class: it moves away from x.", "神经元 {c} 的类别不对，远离 x。", c=int(c.value)
        )
        turning = {r.id: Mark(caption=towards if r.value > 0 else away) for r in _values(hand.lines["r"])}
    else:
        turning = {}
    scene = (
        _in_the_plane(of, scores, c, moves, *map(floats, (w, new, x)))
        if w.shape[1] == 2
        else _as_rows(hand, scores, c, moves, w, x)
    )
    return replace(scene, marks={**scene.marks, c.id: replace(scene.marks[c.id], caption=wins), **turning})


def _values(grid: Grid) -> list[Quantity]:
    return [cell for cell in grid.cells() if isinstance(cell, Quantity)]


def _in_the_plane(
    of: Map, scores: list[Quantity], c: Quantity, moves: list[Quantity], w: Floats, new: Floats, x: Floats
) -> Scene:
    """A line joins x to the winner. A unit moves with its last weight, and leaves an arrow."""
    (sample,), before, after = _points(x), _points(w), _points(new)
    series = [*(samples := of.samples()), *of.units(w)]
    own: list[list[Place]] = [[len(samples) + j] if len(series) > len(samples) + len(w) else [] for j in range(len(w))]
    here, ruler, winner = len(series), len(series) + 1, int(c.value) - 1
    series += [Series("", [sample], "points"), Series("", [sample, before[winner]], tone="right")]
    marks = {score.id: Mark(own[j]) for j, score in enumerate(scores)}
    marks[c.id] = Mark(finds=own[winner], changes={ruler: series[ruler]})
    marks |= {value.id: Mark(own[value.at[0] - 1]) for value in moves}
    absent: list[Place] = [ruler]
    now = w.copy()
    for value in moves[1::2]:
        j = value.at[0] - 1
        now[j] = new[j]
        changes: dict[Place, Series | None] = {**dict(enumerate(of.units(now), len(samples))), ruler: None}
        if len(moves) <= 2 * MOST_ARROWS and before[j] != after[j]:
            absent.append(len(series))
            series.append(Series("", [before[j], after[j]], "arrow", "changed"))
            changes[len(series) - 1] = series[-1]
        marks[value.id] = Mark(own[j], changes=changes)
    return Scene(of.plot(series, w, new, x), marks, absent, [here])


def _as_rows(hand: OnBoard, scores: list[Quantity], c: Quantity, moves: list[Quantity], w: Grid, x: Grid) -> Scene:
    """The weights, with the sample beneath them."""
    (units, inputs), written = w.shape, hand.board.written
    rows = [[written(grid.at(j, i)) for i in range(inputs)] for grid in (w, x) for j in range(grid.shape[0])]
    marks = {score.id: Mark([j, units]) for j, score in enumerate(scores)} | {c.id: Mark(finds=[int(c.value) - 1])}
    now: dict[Place, Phrase] = {}
    for value in moves:
        j, i = (place - 1 for place in value.at)
        cell: Place = j, i
        now[cell] = written(value)
        changes = now if value is moves[-1] else {cell: now[cell]}  # The rows before the last may be left out.
        marks[value.id] = Mark([(j, i), (units, i)], changes=changes)
    labels = [*(Symbol("w", (str(j + 1),)) for j in range(units)), Symbol("x")]
    return Scene(Tiles("weights", say("The weights and the sample", "权向量与当前样本"), rows, labels), marks)
