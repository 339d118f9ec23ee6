"""Figures in TikZ and pgfplots, so that a LaTeX file needs no pictures beside it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import cycle

from nnstep.core.text import Language
from nnstep.page.figures import Graph, Plot, Series
from nnstep.writers.drawing.layout import PAGE, SMALL_TEXT, Point, node_texts, place
from nnstep.writers.styles import LOOKS, drawable, patterned, unbroken
from nnstep.writers.typeset.tex import latex

MOST_POINTS = 2000
"""A longer series is thinned, or TeX would run out of memory."""

_TAG = "tag/.style={fill=white, draw=black!25, very thin, rounded corners=2pt, inner xsep=3pt, inner ysep=1.5pt}"
"""The frame round an edge's label. Without it a minus would be taken for a part of the line."""
_COLOURS = ("blue!70!black", "orange!90!black", "teal", "magenta!80!black", "brown", "cyan!80!black", "black")
_MARKERS = ("*", "square*", "triangle*", "diamond*", "pentagon*", "x", "+", "o", "square", "triangle")
_DASHES = ("dashed", "dotted", "dashdotted", "loosely dashed", "densely dotted", "dashdotdotted")


def diagram(graph: Graph, language: Language) -> str:
    layout = place(graph, language)
    scale = min(1, PAGE[0] / layout.width, PAGE[1] / layout.height)

    def at(point: Point) -> str:
        return f"({scale * point[0]:.1f},{scale * point[1]:.1f})"

    def size(points: float) -> str:
        return f"scale={scale * points / 10:.2f}"

    lines = [rf"\begin{{tikzpicture}}[x=1pt, y=-1pt, >={{Stealth[length=5pt]}}, inner sep=1pt, {_TAG}]"]
    for route in layout.routes:
        style = "->, black!55, dashed" if route.edge.dashed else "->, black!55"
        lines.append(rf"\draw[{style}] {' -- '.join(map(at, route.points))};")
    for route in layout.routes:
        if route.label:
            style = f"tag, rotate={route.angle}, {size(SMALL_TEXT)}"
            lines.append(rf"\node[{style}] at {at(route.label)} {{{latex(route.edge.label, language)}}};")
    for (rank, index), box in layout.boxes.items():
        node = graph.ranks[rank][index]
        look = LOOKS[node.tone]
        corners = [at((box.x + side * box.width / 2, box.y + side * box.height / 2)) for side in (-1, 1)]
        style = f"{node.tone}ink, fill={node.tone}ink!7, {look.line.replace('dashdot', 'dashdotted')}"
        style += f", line width={0.7 * look.weight:.1f}pt, rounded corners={scale * box.radius:.1f}pt"
        lines.append(rf"\draw[{style}] {corners[0]} rectangle {corners[1]};")
        for phrase, points, drop in node_texts(node):
            where, text = at((box.x, box.y + drop)), latex(phrase, language)
            lines.append(rf"\node[{node.tone}ink, anchor=base, {size(points)}] at {where} {{{text}}};")
    return "\n".join([*lines, r"\end{tikzpicture}"])


def axes(plot: Plot, language: Language) -> str:
    options = [
        "width=9cm, height=8cm" if plot.bounds else "width=12cm, height=7cm",
        "axis lines*=left, grid=major, grid style={black!10}, scaled ticks=false",
        f"xlabel={{{latex(plot.x_label, language)}}}, ylabel={{{latex(plot.y_label, language)}}}",
        r"legend pos=outer north east, legend cell align=left, legend style={draw=none, font=\small}",
        "tick label style={/pgf/number format/precision=4}",
    ]
    if plot.bounds:
        options.append("xmin={}, xmax={}, ymin={}, ymax={}".format(*plot.bounds))
    if plot.log_y:
        options.append("ymode=log")
    lines = [r"\begin{tikzpicture}\begin{axis}[", ",\n".join(options) + "]"]
    colours, shades = cycle(_COLOURS), cycle(_COLOURS)
    for series, pattern in patterned(plot.series):
        if series.style == "area":
            lines += _area(series, next(shades) if series.tone == "plain" else f"{series.tone}ink", language)
            continue
        colour = next(colours) if series.tone == "plain" and series.label else f"{series.tone}ink"
        points = drawable(series, plot.log_y)
        thinned = points[: -1 : 1 + len(points) // MOST_POINTS] + points[-1:]
        if coordinates := " ".join(f"({x:.6g},{y:.6g})" for x, y in thinned):
            style, label = ", ".join([colour, *_style(series, pattern)]), latex(series.label, language)
            if label:
                lines.append(rf"\addplot[{style}] coordinates {{{coordinates}}}; \addlegendentry{{{label}}}")
            else:
                lines.append(rf"\addplot[{style}, forget plot] coordinates {{{coordinates}}};")
    return "\n".join([*lines, r"\end{axis}\end{tikzpicture}"])


def _area(series: Series, colour: str, language: Language) -> Iterator[str]:
    style = f"draw=none, fill={colour}, fill opacity=0.15"
    for piece in unbroken(series):
        coordinates = " ".join(f"({x:.6g},{y:.6g})" for x, y in drawable(piece, log_y=False))
        yield rf"\addplot[{style}, forget plot] coordinates {{{coordinates}}} -- cycle;"
    if label := latex(series.label, language):
        yield rf"\addlegendimage{{{style}, area legend}} \addlegendentry{{{label}}}"


def _style(series: Series, pattern: int | None) -> list[str]:
    if series.style == "points":
        return ["only marks", "mark size=0.6pt" if pattern is None else f"mark={_MARKERS[pattern % len(_MARKERS)]}"]
    dash = "solid" if pattern is None else _DASHES[pattern % len(_DASHES)]
    if series.tone == "muted":
        return [] if pattern is None else [dash]
    return ["thick", dash, "mark=*"] if len(series.points) == 1 else ["thick", dash]
