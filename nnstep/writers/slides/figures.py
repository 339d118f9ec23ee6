"""Figures on slides: their sizes, and a step's scene as it is at the end of each slide. Lengths are in points."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Any

from PIL import Image

from nnstep.core.text import Language, plain
from nnstep.page.figures import Edge, Figure, Graph, Node, Place, Plot, Scene
from nnstep.page.live import Live, parts
from nnstep.writers import drawing
from nnstep.writers.drawing.layout import place
from nnstep.writers.slides.deck import LEFT, ROOM_WIDTH, frame
from nnstep.writers.slides.pieces import Piece

LEGIBLE = 1.25
"""A graph's small print, such as its weights, can be read from the back at this many times its size on paper."""


@dataclass(frozen=True)
class Picture:
    content: bytes
    description: str
    width: float
    height: float
    """Its size on paper."""

    def scale_within(self, most: float, width: float, height: float) -> float:
        return min(most, width / self.width, height / self.height)

    def piece(self, scale: float, width: float, room: float) -> Piece:
        """The picture in the middle of a column, at this scale if it fits."""
        scale = self.scale_within(scale, width, room)
        left = LEFT + (width - self.width * scale) / 2
        return Piece([self.height * scale], lambda slide, top, _: self.draw(slide, left, top, scale))

    def draw(self, slide: Any, left: float, top: float, scale: float) -> None:
        shape = slide.shapes.add_picture(
            BytesIO(self.content), *frame(left, top, self.width * scale, self.height * scale)
        )
        shape.element.nvPicPr.cNvPr.set("descr", self.description)


def picture_of(figure: Figure, language: Language, *, titled: bool = False) -> Picture:
    return _measured(drawing.png(figure, language, titled=titled), plain(figure.title, language))


def picture_at(live: Live, moment: int, language: Language) -> Picture:
    return _measured(drawing.live_png(live, moment, language), plain(live.scene.figure.title, language))


def legible(scene: Scene, language: Language) -> Scene:
    """The scene; but without its small print, if that could not be read on half a slide. The rest is then larger."""
    graph = scene.figure
    if not isinstance(graph, Graph) or place(graph, language).width * LEGIBLE <= ROOM_WIDTH / 2:
        return scene
    marks = {
        name: replace(mark, changes={where: _bare(part) for where, part in mark.changes.items()})
        for name, mark in scene.marks.items()
    }
    ranks, edges = [list(map(_bare, rank)) for rank in graph.ranks], list(map(_bare, graph.edges))
    return replace(scene, figure=replace(graph, ranks=ranks, edges=edges), marks=marks)


def marks_anything(live: Live, block: int) -> bool:
    """Whether the scene is different at any moment of this block."""
    before = live.moment(block - 1) if block else 0
    start = live.at(before)
    return any(live.at(moment) != start for moment in range(before + 1, live.moment(block) + 1))


def changed(live: Live, moments: Collection[int]) -> set[Place]:
    """The places that change at these moments. A plot has none, since it shows its old line beside the new."""
    places = [] if isinstance(live.scene.figure, Plot) else parts(live.scene.figure)
    return {where for where in places if any(span.start in moments for _, span in live.versions(where))}


def finds_something(live: Live, block: int, row: int) -> bool:
    """Whether a row's answer lights up parts of the scene, and leaves the scene as it was."""
    held, answered = (live.at(live.moment(block, row, answered)) for answered in (False, True))
    return answered.lit > held.lit and answered.figure == held.figure


def _bare(part: Any) -> Any:
    if isinstance(part, Node):
        return replace(part, detail="")
    return replace(part, label="") if isinstance(part, Edge) else part


def _measured(content: bytes, description: str) -> Picture:
    image = Image.open(BytesIO(content))
    points = 72 / image.info["dpi"][0]
    return Picture(content, description, image.width * points, image.height * points)
