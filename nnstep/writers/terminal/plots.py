"""Curves and scattered points, each series told apart by its mark as well as its colour."""

from __future__ import annotations

import math
from itertools import cycle, pairwise
from typing import TypeAlias

from nnstep.core.text import say
from nnstep.page.figures import Plot, Series
from nnstep.writers.styles import drawable, patterned
from nnstep.writers.terminal.canvas import Canvas, Cell, Point, along
from nnstep.writers.terminal.lines import Line, flow, paragraph
from nnstep.writers.terminal.pen import Pen

WIDEST, HEIGHT = 64, 11
_HUGE = 1e300
_Placed: TypeAlias = tuple[Series, list[Point]]
_Frame: TypeAlias = tuple[int, int, int, int]
"""The first and last columns and rows inside the axes."""


def draw_plot(plot: Plot, pen: Pen, width: int, height: int = HEIGHT) -> list[Line]:
    """The plot, with `height` rows inside its axes."""
    drawn = [(series, _points(series, plot.log_y)) for series in plot.series]
    everything = [point for _, points in drawn for point in points]
    if not everything:
        return []
    left, right, bottom, top = _bounds(plot, everything)
    ticks = {
        row: _tick(top + (bottom - top) * row / (height - 1), top - bottom, pen, log=plot.log_y)
        for row in (0, (height - 1) // 2, height - 1)
    }
    axis = max(map(len, ticks.values())) + 2
    last = max(4, min(width, WIDEST) - axis - 2)
    canvas = Canvas(ascii=pen.ascii)
    canvas.wire((axis, 0), (axis, height))
    canvas.wire((axis, height), (axis + 1 + last, height))
    canvas.write(axis, height, "└", "muted")
    for row, tick in ticks.items():
        canvas.write(axis - 1 - len(tick), row, f"{tick} ┤", "muted")
    low, high = (_tick(x, right - left, pen) for x in (left, right))
    canvas.write(axis + 1, height + 1, low + " " * max(1, last + 1 - len(low + high)) + high, "muted")

    def place(point: Point) -> Point:
        x, y = point
        return axis + 1 + last * (x - left) / (right - left), (height - 1) * (top - y) / (top - bottom)

    placed = [(series, [place(point) for point in points]) for series, points in drawn]
    frame = (axis + 1, axis + 1 + last, 0, height - 1)
    legend = _draw_lines(canvas, [each for each in placed if each[0].style == "line"], frame, pen)
    legend += _draw_points(canvas, [each for each in placed if each[0].style == "points"], frame, pen)
    title, x_label, y_label = pen.text(plot.title), pen.text(plot.x_label), pen.text(plot.y_label)
    if plot.log_y:
        y_label = pen.text(say("{label} (log scale)", "{label}（对数刻度）", label=plot.y_label))
    axes = [f"{arrow} {label}" for arrow, label in (("↑", y_label), ("→", x_label)) if label]
    key: list[Line] = [[("muted", pen.text(label))] for label in axes]
    return paragraph(title, width, "strong") + canvas.lines() + flow(key + legend, width, hang=0, gap=3)


def _draw_lines(canvas: Canvas, lines: list[_Placed], frame: _Frame, pen: Pen) -> list[Line]:
    """Draw the lines, and return their legend. Two are solid and dashed; more also get a letter each."""
    legend: list[Line] = []
    tags: list[tuple[Cell, str, str]] = []
    lettered = sum(series.label != "" for series, _ in lines) > 2
    letters = cycle("abcdefghijklmn")
    for (series, pattern), (_, points) in zip(patterned(series for series, _ in lines), lines, strict=True):
        style: str = "accent" if series.tone == "plain" else series.tone
        label = pen.text(series.label)
        dashed = series.tone == "muted" or pattern is not None
        pairs = pairwise(points * 2 if len(points) == 1 else points)
        segments = [inside for start, end in pairs if (inside := _clipped(start, end, frame))]
        for start, end in segments:
            canvas.line(start, end, style, dashed=dashed)
        if label:
            mark = ("- -" if dashed else "---") if pen.ascii else ("⠂⠐ " if dashed else "⠒⠒⠒")
            if lettered:
                mark = next(letters)
                tags += [(_free(*segment, [tag[0] for tag in tags]), mark, style) for segment in segments[:1]]
            legend.append([(style, mark + " "), ("plain", label)])
    for cell, mark, style in tags:
        canvas.write(*cell, mark, style)
    return legend


def _free(start: Point, end: Point, taken: list[Cell]) -> Cell:
    """A cell near the start of a segment that no other line's letter has."""
    cells = [(round(x), round(y)) for x, y in along(start, end, 2)]
    return next((cell for cell in cells if cell not in taken), cells[0])


def _draw_points(canvas: Canvas, scatters: list[_Placed], frame: _Frame, pen: Pen) -> list[Line]:
    """Draw the points, and return their legend. A cell that two series share shows #."""
    legend: list[Line] = []
    taken: dict[Cell, str] = {}
    for (series, points), mark in zip(scatters, cycle("ox+*@%" if pen.ascii else "●○▲□♦×")):
        for cell in {(round(x), round(y)) for x, y in points if _clipped((x, y), (x, y), frame)}:
            canvas.write(*cell, mark if taken.setdefault(cell, mark) == mark else "#", series.tone)
        if label := pen.text(series.label):
            legend.append([(series.tone, mark + " "), ("plain", label)])
    return legend


def _points(series: Series, log: bool) -> list[Point]:
    return [(x, math.log10(y) if log else y) for x, y in drawable(series, log, _HUGE)]


def _bounds(plot: Plot, points: list[Point]) -> tuple[float, float, float, float]:
    xs, ys = zip(*points, strict=True)
    left, right, bottom, top = min(xs), max(xs), min(ys), max(ys)
    if plot.bounds:
        left, right = plot.bounds[:2]
        bottom, top = (math.log10(y) if plot.log_y else y for y in plot.bounds[2:])
    return *_apart(left, right), *_apart(bottom, top)


def _apart(low: float, high: float) -> tuple[float, float]:
    """The two ends of an axis, moved apart if they are equal."""
    margin = 0 if high > low else abs(low) / 2 or 1
    return low - margin, high + margin


def _tick(value: float, span: float, pen: Pen, *, log: bool = False) -> str:
    """A value on an axis, with enough figures to tell it from its neighbours."""
    if log:
        text = f"{10**value:.3g}"
    elif abs(value) < span * 1e-9:
        text = "0"
    elif abs(value) < 1e9 and (span >= 100 or value == round(value)):
        text = str(round(value))
    else:
        text = f"{value:.{min(8, 3 + max(0, int(math.log10(abs(value) / span))))}g}"
    return pen.text(text.replace("-", "−"))


def _clipped(start: Point, end: Point, frame: _Frame) -> tuple[Point, Point] | None:
    """The part of a segment within the frame (Liang and Barsky)."""
    enter, leave = 0.0, 1.0
    run, fall = end[0] - start[0], end[1] - start[1]
    for at, change, low, high in ((start[0], run, *frame[:2]), (start[1], fall, *frame[2:])):
        edges = (low - 0.01 - at, high + 0.01 - at)
        if change:
            first, second = sorted(edge / change for edge in edges)
            enter, leave = max(enter, first), min(leave, second)
        elif not edges[0] <= 0 <= edges[1]:
            return None
    if enter > leave:
        return None
    return (start[0] + run * enter, start[1] + fall * enter), (start[0] + run * leave, start[1] + fall * leave)
