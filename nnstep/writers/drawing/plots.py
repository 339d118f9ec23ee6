"""Curves and scattered points, drawn by matplotlib."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import cycle
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from nnstep.core.maths import Numeral
from nnstep.core.text import Language
from nnstep.page.figures import BREAK, Plot, Series, Tone
from nnstep.writers.drawing.stage import Stage
from nnstep.writers.runs import unicode_text
from nnstep.writers.styles import LARGEST, LIGHT, LIGHT_RIM, LOOKS, is_square, patterned

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
"""Okabe and Ito's, which colour-blind readers can tell apart."""
MARKERS = "os^DvPX<>*"
DASHES = ((5, 2), (1, 1.5), (6, 2, 1, 2), (2.5, 2.5), (10, 3), (6, 2, 1, 2, 1, 2), (1, 4), (10, 2, 3, 2))
LEGEND_ROWS = 16
RING: dict[str, Any] = {"linestyle": "", "marker": "o", "ms": 17, "mfc": LIGHT, "mec": LIGHT_RIM, "zorder": 1.9}
GLOW: dict[str, Any] = {"linewidth": 7, "color": LIGHT, "zorder": 1.9}
"""How points, and a line, are lit."""


def draw_plot(stage: Stage) -> tuple[float, float]:
    """Draw the plot, and return the size of its frame in inches."""
    plot, axes, live = stage.live.scene.figure, stage.axes, stage.live
    assert isinstance(plot, Plot)
    legend: dict[str, Artist] = {}
    colours, shades = cycle(COLOURS), cycle(COLOURS)
    for number, (first, pattern) in enumerate(patterned(plot.series if live.last else _joined(plot))):
        style = _style(first, pattern, shades if first.style == "area" else colours)
        for series, moments in live.versions(number) if live.last else [(first, range(1))]:
            own = style if series.tone == first.tone else style | {"color": LOOKS[series.tone].ink}
            xs, ys = ([_or_gap(point[axis]) for point in series.points] for axis in (0, 1))
            handle, *others = _drawn(axes, series, xs, ys, own)
            stage.during(moments, handle, *others)
            if series.label:
                legend.setdefault(stage.text(series.label), handle)
            if lit := [moment for moment in live.lit(number) if moment in moments]:
                stage.during(lit, *axes.plot(xs, ys, **(RING if series.style == "points" else GLOW)))
    _axes(axes, plot, stage.language)
    if legend:
        where: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1.02, 1), "borderaxespad": 0}
        columns = math.ceil(len(legend) / LEGEND_ROWS)
        axes.legend(legend.values(), legend, ncols=columns, frameon=False, fontsize=9, handlelength=3, **where)
    return (3.4, 3.4) if is_square(plot) else (3.9, 3.4) if plot.bounds else (4.8, 2.8)


def _drawn(axes: Axes, series: Series, xs: list[float], ys: list[float], style: dict[str, Any]) -> list[Artist]:
    """Draw a series. The first of what is returned stands for it in the legend."""
    if series.style == "area":
        return [*axes.fill(xs or [math.nan], ys or [math.nan], color=style["color"], alpha=0.12, linewidth=0)]
    if series.style != "arrow":
        return [*axes.plot(xs, ys, **style)]
    drawn: list[Artist] = [*axes.plot([], [], color=style["color"], marker=">", markersize=5)]
    if series.points:
        look: dict[str, Any] = {"arrowstyle": "-|>", "mutation_scale": 14, "shrinkA": 0, "shrinkB": 0, "lw": 1.6}
        arrow = FancyArrowPatch(series.points[0], series.points[-1], color=style["color"], zorder=2.5, **look)
        drawn.append(axes.add_patch(arrow))
    return drawn


def _or_gap(value: float) -> float:
    """matplotlib leaves a gap at a nan."""
    return float(value) if abs(value) < LARGEST else math.nan


def _joined(plot: Plot) -> Iterator[Series]:
    """The series, with the unlabelled lines of each tone as one: they are the pieces of a curve."""
    pieces: dict[Tone, list[tuple[float, float]]] = {}
    for series in plot.series:
        if series.style == "line" and not series.label:
            pieces.setdefault(series.tone, []).extend([*series.points, BREAK])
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
