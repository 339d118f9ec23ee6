"""Figures as Mermaid, which GitHub and VS Code draw."""

from __future__ import annotations

import re
from itertools import pairwise
from math import isfinite

import numpy as np

from nnstep.core.text import Language, Phrase, plain
from nnstep.page.figures import Graph, Plot, Tone
from nnstep.writers.runs import unicode_text
from nnstep.writers.styles import LOOKS

MOST_EDGES, MOST_CHARACTERS = 500, 50_000
"""Mermaid refuses to draw more."""
SAMPLES = 200

_STYLES: dict[Tone, str] = {
    "changed": "stroke-width:3px",
    "right": "stroke-width:3px",
    "wrong": "stroke-dasharray:4 3",
    "muted": "opacity:0.55,stroke-dasharray:2 3",
}


def flowchart(graph: Graph, language: Language) -> str:
    """The graph; or nothing, if it is too large for Mermaid."""
    lines = ["flowchart LR" if graph.direction == "right" else "flowchart TD"]
    arrows, tones = [], set()
    for edge in graph.edges:
        label = _label(edge.label, language)
        start, end, arrow = _name(*edge.start), _name(*edge.end), "-.->" if edge.dashed else "-->"
        if edge.end[0] < edge.start[0]:  # Mermaid would shuffle the ranks to make an arrow point forwards.
            start, end, arrow = end, start, "-.-" if edge.dashed else "---"
            label = f"{'←' if graph.direction == 'right' else '↑'} {label}".strip()
        arrows.append(f'{start} {arrow}|"{label}"| {end}' if label else f"{start} {arrow} {end}")
    reached = {edge.end for edge in graph.edges if edge.start[0] == edge.end[0] - 1}
    for rank, nodes in enumerate(graph.ranks):
        for place, node in enumerate(nodes):
            label = "<br>".join(filter(None, (_label(part, language) for part in (node.label, node.detail))))
            shape = '(("{}"))' if node.shape == "circle" else '["{}"]'
            tone = "" if node.tone == "plain" else f":::{node.tone}"
            lines.append(_name(rank, place) + shape.format(label or " ") + tone)
            tones.add(node.tone)
            if rank and graph.ranks[rank - 1] and (rank, place) not in reached:  # Keeps it in its rank.
                arrows.append(f"{_name(rank - 1, min(place, len(graph.ranks[rank - 1]) - 1))} ~~~ {_name(rank, place)}")
    styles = [f"classDef {tone} stroke:{LOOKS[tone].ink},{style}" for tone, style in _STYLES.items() if tone in tones]
    chart = "\n  ".join(lines + arrows + styles)
    return chart if len(arrows) < MOST_EDGES and len(chart) < MOST_CHARACTERS else ""


def xychart(plot: Plot, language: Language) -> str:
    """The plot; or nothing, unless it is all that an xychart can hold: one line, running left to right."""
    if len(plot.series) != 1 or plot.series[0].style != "line" or plot.log_y or plot.bounds:
        return ""
    xs, ys = ([point[axis] for point in plot.series[0].points] for axis in (0, 1))
    gaps = {after - before for before, after in pairwise(xs)}
    labels = [plain(label, language) for label in (plot.x_label, plot.y_label)]
    drawable = min(gaps, default=0) > 0 and all(map(isfinite, xs + ys)) and 1e-4 < max(ys) - min(ys) < 1e12
    if not drawable or not all(re.fullmatch(r"[\w ()（）,，]+", label) for label in labels):
        return ""
    if len(gaps) > 1 or len(xs) > SAMPLES:  # An xychart spaces its values evenly.
        ys = np.interp(np.linspace(xs[0], xs[-1], SAMPLES), xs, ys).tolist()
    values = ", ".join(map(_decimal, ys))
    x_axis = f'x-axis "{labels[0]}" {_decimal(xs[0])} --> {_decimal(xs[-1])}'
    colour = '%%{init: {"themeVariables": {"xyChart": {"plotColorPalette": "#3584e4"}}}}%%'
    return f'{colour}\nxychart-beta\n  {x_axis}\n  y-axis "{labels[1]}"\n  line [{values}]'


def _decimal(value: float) -> str:
    return f"{value:.8f}".rstrip("0").rstrip(".")


def _name(rank: int, place: int) -> str:
    return f"n{rank}_{place}"


def _label(phrase: Phrase, language: Language) -> str:
    """Text with each mark that Mermaid, its Markdown or HTML could read written as a character code."""
    marks = r"[!-'*+:;<>@\[-`|~ﬂ¶]|^-|(?<=\d)[.)](?= |$)"
    return re.sub(marks, lambda found: f"#{ord(found[0])};", unicode_text(phrase, language).strip())
