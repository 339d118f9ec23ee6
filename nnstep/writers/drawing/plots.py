"""Curves and scattered points, drawn by matplotlib."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from nnstep.core.maths import Numeral
from nnstep.core.text import Language
from nnstep.page.figures import Plot, Series, Tone
from nnstep.writers.runs import unicode_text
from nnstep.writers.styles import LARGEST, LOOKS, patterned

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
"""Okabe and Ito's, which colour-blind readers can tell apart."""
MARKERS = "os^DvPX<>*"
DASHES = ((5, 2), (1, 1.5), (6, 2, 1, 2), (2.5, 2.5), (10, 3), (6, 2, 1, 2, 1, 2), (1, 4), (10, 2, 3, 2))
LEGEND_ROWS = 16


def draw_plot(axes: Axes, plot: Plot, language: Language) -> tuple[float, float]:
    """Draw the plot, and return the size of its frame in inches."""
    handles, names = [], []
    colours = cycle(COLOURS)
    for series, pattern in patterned(_joined(plot)):
        xs, ys = ([_or_gap(point[axis]) for point in series.points] for axis in (0, 1))
        (handle,) = axes.plot(xs, ys, **_style(series, pattern, colours))
        if series.label:
            handles.append(handle)
            names.append(unicode_text(series.label, language))
    _axes(axes, plot, language)
    if handles:
        columns = math.ceil(len(handles) / LEGEND_ROWS)
        where: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1.02, 1), "borderaxespad": 0}
        axes.legend(handles, names, ncols=columns, frameon=False, fontsize=9, handlelength=3, **where)
    return (3.9, 3.4) if plot.bounds else (4.8, 2.8)


def _or_gap(value: float) -> float:
    """matplotlib leaves a gap at a nan."""
    return float(value) if abs(value) < LARGEST else math.nan


def _joined(plot: Plot) -> Iterator[Series]:
    """The series, with the unlabelled lines of each tone as one: they are the pieces of a curve."""
    pieces: dict[Tone, list[tuple[float, float]]] = {}
    for series in plot.series:
        if series.style == "line" and not series.label:
            pieces.setdefault(series.tone, []).extend([*series.points, (math.nan, math.nan)])
        else:
            yield series
    yield from (Series("", points[:-1], "line", tone) for tone, points in pieces.items())


def _style(series: Series, pattern: int | None, colours: Iterator[str]) -> dict[str, Any]:
    ink = LOOKS[series.tone].ink
    if series.style == "points" and pattern is None:
        return {"linestyle": "", "marker": ".", "markersize": 3, "color": ink}
    style: dict[str, Any] = {"color": next(colours) if series.tone == "plain" else ink}
    if series.style == "points" and pattern is not None:
        size = 7.5 if len(series.points) < 40 else 4
        return style | {"linestyle": "", "marker": MARKERS[pattern % len(MARKERS)], "ms": size, "zorder": 3}
    if len(series.points) == 1:
        style["marker"] = "o"
    if pattern is not None:
        style["dashes"] = DASHES[pattern % len(DASHES)]
    return style | {"linewidth": 1 if series.tone == "muted" else 1.9}


def _axes(axes: Axes, plot: Plot, language: Language) -> None:
    axes.set(xlabel=unicode_text(plot.x_label, language), ylabel=unicode_text(plot.y_label, language))
    axes.grid(color="#e5e7eb", linewidth=0.6)
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    points = [point for series in plot.series for point in series.points]
    if plot.log_y and (heights := [y for _, y in points if 0 < y < LARGEST]):
        axes.set_yscale("log", nonpositive="mask")
        if max(heights) < 1000 * min(heights):
            narrow = max(heights) < 5 * min(heights)
            axes.yaxis.set_major_locator(MaxNLocator(6) if narrow else LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_minor_formatter(NullFormatter())
    if plot.bounds:
        axes.set(xlim=plot.bounds[:2], ylim=plot.bounds[2:])
    elif all(x % 1 == 0 for x, _ in points):
        axes.margins(x=0.015)
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=(1, 2, 5, 10), min_n_ticks=1))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FuncFormatter(_tick))


def _tick(value: float, _: int) -> str:
    mantissa, _e, exponent = f"{value + 0:.8g}".partition("e")
    digits = f"{mantissa}e{int(exponent)}" if exponent else mantissa
    return unicode_text(Numeral(digits), "en").removeprefix("1×")
