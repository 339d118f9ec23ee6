"""Figures on slides: their sizes, and a step's scene as it is at the end of each slide. Lengths are in points."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from io import BytesIO
from math import inf
from typing import Any

from PIL import Image

from nnstep.core.text import Language, plain
from nnstep.page.blocks import Block
from nnstep.page.figures import Edge, Figure, Graph, Node, Place, Plot, Scene, Tiles
from nnstep.page.live import Live, parts
from nnstep.writers import drawing
from nnstep.writers.drawing.layout import NODE_TEXT, Form, fills_its_frame, size_of
from nnstep.writers.slides.deck import LEFT, ROOM_HEIGHT, ROOM_WIDTH, frame
from nnstep.writers.slides.pieces import Piece

LEAST_TEXT = 14
"""The least size at which the text in a figure can be read from the back of a room."""
LEGIBLE = 1.005 * LEAST_TEXT / NODE_TEXT
"""The scale at which the text of a graph or of tiles has that size."""
WIDEST_BESIDE = 0.55 * ROOM_WIDTH


class Picture:
    """A scene laid out in one form. It is drawn only if it is chosen, or cannot be measured otherwise."""

    def __init__(self, live: Live, language: Language, form: Form, *, titled: bool = False) -> None:
        self.live, self._language, self._form, self._titled = live, language, form, titled
        figure = live.roomiest(language)
        self.least = 0 if isinstance(figure, Plot) else LEGIBLE
        """The scale below which it is hard to read. No slide has room for a plot's legend at that size."""
        if isinstance(figure, Plot) or titled or not fills_its_frame(live, form):
            image = Image.open(BytesIO(self._at_end))
            self.width, self.height = (side * 72 / image.info["dpi"][0] for side in image.size)
        else:
            self.width, self.height = size_of(figure, language, form)

    @cached_property
    def _at_end(self) -> bytes:
        return self._png(self.live, self.live.last)

    def _png(self, live: Live, moment: int) -> bytes:
        return drawing.live_png(live, moment, self._language, self._form, titled=self._titled)

    def scale_within(self, most: float, width: float, height: float) -> float:
        return min(most, width / self.width, height / self.height)

    def piece(self, scale: float, width: float, room: float) -> Piece:
        """The picture in the middle of a column, at this scale if it fits."""
        scale = self.scale_within(scale, width, room)
        left = LEFT + (width - self.width * scale) / 2
        return Piece([self.height * scale], lambda slide, top, _: self.draw(slide, left, top, scale))

    def draw(self, slide: Any, left: float, top: float, scale: float, marked: tuple[Live, int] | None = None) -> None:
        """Put it on the slide: as it is at the end, or else as this same scene, otherwise lit, is at this moment."""
        content = BytesIO(self._png(*marked) if marked else self._at_end)
        shape = slide.shapes.add_picture(content, *frame(left, top, self.width * scale, self.height * scale))
        shape.element.nvPicPr.cNvPr.set("descr", plain(self.live.scene.figure.title, self._language))

    def scale_beside(self) -> float:
        """The largest scale at which it can stand beside the working."""
        return self.scale_within(inf, WIDEST_BESIDE, ROOM_HEIGHT)


def picture_of(figure: Figure, language: Language, *, titled: bool = False) -> Picture:
    """A figure among the blocks, which runs the way that it does on paper."""
    runs_down = isinstance(figure, Graph) and figure.direction == "down"
    return Picture(Live(Scene(figure)), language, "tall" if runs_down else "wide", titled=titled)


def pictures_beside(scene: Scene, blocks: Sequence[Block], language: Language) -> list[Picture]:
    """The forms in which a scene can be read beside the working. If there are none, a graph loses its weights."""
    figure = scene.figure
    has_one_form = isinstance(figure, Plot) or (isinstance(figure, Tiles) and figure.aligned)
    forms: list[Form] = ["wide"] if has_one_form else ["wide", "tall"]
    for each in [scene, _without_weights(scene, figure)] if isinstance(figure, Graph) else [scene]:
        live = Live(each, blocks)
        pictures = [Picture(live, language, form) for form in forms]
        if legible := [picture for picture in pictures if picture.scale_beside() >= picture.least]:
            return legible
    return [max(pictures, key=Picture.scale_beside)]


def _without_weights(scene: Scene, graph: Graph) -> Scene:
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
