"""Curves and scattered points, each series told apart by its mark as well as its colour."""

from __future__ import annotations

import math
from collections import defaultdict
from itertools import cycle, pairwise
from typing import NamedTuple, TypeAlias

from nnstep.core.text import say
from nnstep.page.figures import Plot, Series
from nnstep.page.live import View
from nnstep.writers.styles import drawable, is_square, patterned, unbroken
from nnstep.writers.terminal.canvas import Canvas, Cell, Point, along
from nnstep.writers.terminal.lines import NARROWEST, Line, flow, paragraph
from nnstep.writers.terminal.pen import Pen

WIDEST, HEIGHT = 64, 11
LOWEST, TALLEST = 7, 17
"""The rows inside the axes of a scene."""
_HUGE = 1e300
_Frame: TypeAlias = tuple[int, int, int, int]
"""The first and last columns and rows inside the axes."""


class _Placed(NamedTuple):
    """A series, with its unbroken pieces as they lie on the canvas."""

    series: Series
    pieces: list[list[Point]]
    lit: bool

    def cells(self, frame: _Frame) -> set[Cell]:
        return {(round(x), round(y)) for piece in self.pieces for x, y in piece if _clipped((x, y), (x, y), frame)}


def draw_plot(plot: Plot, pen: Pen, width: int, height: int = HEIGHT) -> list[Line]:
    """The plot, with `height` rows inside its axes."""
    if not any(_points(series, plot.log_y) for series in plot.series):
        return []
    return paragraph(pen.text(plot.title), width, "strong") + _drawn(View(plot), pen, width, height)


def draw_marked_plot(view: View, pen: Pen, width: int, height: int) -> list[Line]:
    """A view of a scene, as large as fits; or nothing, if that would be too small to read."""
    plot = view.figure
    assert isinstance(plot, Plot)
    if width < NARROWEST or not (plot.bounds or any(_points(series, plot.log_y) for series in plot.series)):
        return []
    surround = len(_drawn(view, pen, width, HEIGHT)) - HEIGHT
    rows = min(TALLEST, height - surround, (width - 9) // 2 + 1 if is_square(plot) else TALLEST)
    rows -= 1 - rows % 2  # An odd number puts a tick at the very middle.
    return _drawn(view, pen, width, rows, square=is_square(plot)) if rows >= LOWEST else []


def _drawn(view: View, pen: Pen, width: int, height: int, *, square: bool = False) -> list[Line]:
    """The axes with `height` rows inside them, and the legend. A cell is about twice as tall as it is wide."""
    plot = view.figure
    assert isinstance(plot, Plot)
    left, right, bottom, top = _bounds(plot)
    ticks = {
        row: _tick(top + (bottom - top) * row / (height - 1), top - bottom, pen, log=plot.log_y)
        for row in (0, (height - 1) // 2, height - 1)
    }
    axis = max(map(len, ticks.values())) + 2
    last = max(4, min(min(width, WIDEST) - axis - 2, 2 * height - 2 if square else WIDEST))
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

    placed: dict[str, list[_Placed]] = defaultdict(list)
    for number, series in enumerate(plot.series):
        pieces = [] if number in view.absent else _pieces(series, plot.log_y)
        placed[series.style].append(_Placed(series, [list(map(place, p)) for p in pieces], number in view.lit))
    frame = (axis + 1, axis + 1 + last, 0, height - 1)
    areas = _draw_areas(canvas, placed["area"], placed["points"], frame, pen)
    legend = _draw_lines(canvas, placed["line"], frame, pen) + areas + _draw_arrows(canvas, placed["arrow"], frame, pen)
    legend += _draw_points(canvas, placed["points"], frame, pen)
    x_label, y_label = pen.text(plot.x_label), pen.text(plot.y_label)
    if plot.log_y:
        y_label = pen.text(say("{label} (log scale)", "{label}（对数刻度）", label=plot.y_label))
    axes = [f"{arrow} {label}" for arrow, label in (("↑", y_label), ("→", x_label)) if label]
    key: list[Line] = [[("muted", pen.text(label))] for label in axes]
    return canvas.lines() + flow(key + legend, width, hang=0, gap=3 if width >= 40 else 2)


def _entry(series: Series, mark: str, style: str, pen: Pen) -> list[Line]:
    """The series in the legend, if it has a label."""
    return [[(style, mark + " "), ("plain", pen.text(series.label))]] if series.label else []


def _draw_areas(canvas: Canvas, areas: list[_Placed], scatters: list[_Placed], frame: _Frame, pen: Pen) -> list[Line]:
    """Scatter a mark over each area, clear of the points, and return their legend."""
    legend: list[Line] = []
    crowded = {(x + side, y) for each in scatters for x, y in each.cells(frame) for side in range(-2, 3)}
    apart = max(2, (frame[3] - frame[2]) // 4)
    for (series, pieces, _), mark in zip(areas, cycle("+:~=^/")):
        for y in range(frame[2], frame[3] + 1, apart):
            for x in range(frame[0] + 2, frame[1] + 1, 2 * apart):
                inside = min(max(x, frame[0] + 0.01), frame[1] - 0.01), min(max(y, frame[2] + 0.01), frame[3] - 0.01)
                if (x, y) not in crowded and any(_holds(corners, inside) for corners in pieces):
                    canvas.write(x, y, mark, "muted")
        legend += _entry(series, mark, "muted", pen)
    return legend


def _holds(corners: list[Point], point: Point) -> bool:
    """Whether a ray from the point crosses the outline an odd number of times."""
    x, y = point
    sides = pairwise([*corners, corners[0]])
    return sum((b > y) != (d > y) and x < a + (c - a) * (y - b) / (d - b) for (a, b), (c, d) in sides) % 2 == 1


def _draw_arrows(canvas: Canvas, arrows: list[_Placed], frame: _Frame, pen: Pen) -> list[Line]:
    heads = ">>^<<<v>" if pen.ascii else "→↗↑↖←↙↓↘"
    legend: list[Line] = []
    for series, pieces, lit in arrows:
        for start, end in filter(None, (_clipped(piece[0], piece[-1], frame) for piece in pieces)):
            canvas.line(start, end, series.tone, lit=lit)
            eighths = round(4 * math.atan2(2 * (start[1] - end[1]), end[0] - start[0]) / math.pi)
            canvas.write(round(end[0]), round(end[1]), heads[eighths % 8], series.tone)
        legend += _entry(series, heads[1], series.tone, pen)
    return legend


def _draw_lines(canvas: Canvas, lines: list[_Placed], frame: _Frame, pen: Pen) -> list[Line]:
    """Draw the lines, and return their legend. Two are solid and dashed; more also get a letter each."""
    legend: list[Line] = []
    tags: list[tuple[Cell, str, str]] = []
    lettered = sum(each.series.label != "" for each in lines) > 2
    letters = cycle("abcdefghijklmn")
    for (series, pattern), (_, pieces, lit) in zip(patterned(each.series for each in lines), lines, strict=True):
        style: str = "accent" if series.tone == "plain" else series.tone
        dashed = series.tone == "muted" or pattern is not None
        pairs = (pair for points in pieces for pair in pairwise(points * 2 if len(points) == 1 else points))
        segments = [inside for start, end in pairs if (inside := _clipped(start, end, frame))]
        for start, end in segments:
            canvas.line(start, end, style, dashed=dashed, lit=lit)
        mark = ("- -" if dashed else "---") if pen.ascii else ("⠂⠐ " if dashed else "⠒⠒⠒")
        if lettered and series.label:
            mark = next(letters)
            tags += [(_free(*segment, [tag[0] for tag in tags]), mark, style) for segment in segments[:1]]
        legend += _entry(series, mark, style, pen)
    for cell, mark, style in tags:
        canvas.write(*cell, mark, style)
    return legend


def _free(start: Point, end: Point, taken: list[Cell]) -> Cell:
    """A cell near the start of a segment that no other line's letter has."""
    cells = [(round(x), round(y)) for x, y in along(start, end, 2)]
    return next((cell for cell in cells if cell not in taken), cells[0])


def _draw_points(canvas: Canvas, scatters: list[_Placed], frame: _Frame, pen: Pen) -> list[Line]:
    """Draw the points, and return their legend. A cell that two series share shows #, and a lit one has brackets.

    A series with no label hides none before it; lit, it only points at them.
    """
    legend: list[Line] = []
    taken: dict[Cell, str] = {}
    marks = cycle("ox+*@%" if pen.ascii else "●○▲□♦×")
    for x, y in (cell for each in scatters if each.lit for cell in each.cells(frame)):
        canvas.write(x - 1, y, "[", "lit")
        canvas.write(x + 1, y, "]", "lit")
    for each, mark in zip((each for each in scatters if each.series.label or not each.lit), marks, strict=False):
        series = each.series
        for cell in (cell for cell in each.cells(frame) if series.label or cell not in taken):
            canvas.write(*cell, mark if taken.setdefault(cell, mark) == mark else "#", series.tone)
        legend += _entry(series, mark, series.tone, pen)
    return legend


def _points(series: Series, log: bool) -> list[Point]:
    return [(x, math.log10(y) if log else y) for x, y in drawable(series, log, _HUGE)]


def _pieces(series: Series, log: bool) -> list[list[Point]]:
    return [points for piece in unbroken(series) if (points := _points(piece, log))]


def _bounds(plot: Plot) -> tuple[float, float, float, float]:
    if plot.bounds:
        left, right = plot.bounds[:2]
        bottom, top = (math.log10(y) if plot.log_y else y for y in plot.bounds[2:])
    else:
        xs, ys = zip(*(point for series in plot.series for point in _points(series, plot.log_y)), strict=True)
        left, right, bottom, top = min(xs), max(xs), min(ys), max(ys)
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
