"""A scene at one moment, fitted to the room that it is given. It takes the same room at every moment."""

from __future__ import annotations

from nnstep.page.figures import Graph, Plot
from nnstep.page.live import Live
from nnstep.writers.terminal.graphs import draw_marked_graph
from nnstep.writers.terminal.lines import Line, paragraph
from nnstep.writers.terminal.pen import Pen
from nnstep.writers.terminal.plots import draw_marked_plot
from nnstep.writers.terminal.tiles import draw_tiles


def draw_scene(live: Live, moment: int, pen: Pen, width: int, height: int) -> list[Line]:
    """Nothing, if the scene does not fit."""
    view, room = live.at(moment), live.roomiest(pen.language)
    below = max((len(paragraph(pen.prose(caption), width)) for caption, _ in live.captions()), default=0)
    height -= below
    if isinstance(room, Graph):
        lines = draw_marked_graph(view, room, pen, width, height)
    elif isinstance(room, Plot):
        lines = draw_marked_plot(view, pen, width, height)
    else:
        title = paragraph(pen.text(room.title), width, "strong")
        lines = draw_tiles(view, room, pen, width, height - len(title))
        lines = lines and title + lines
    caption = paragraph(pen.prose(view.caption), width, "strong")
    return lines and [*lines, *caption, *[[]] * (below - len(caption))]
