"""Notes and figures as pieces of a known height, which are stacked on slides."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from typing import Any

from PIL import Image

from nnstep.core.text import Language, Phrase, plain
from nnstep.page.figures import Figure, Tone
from nnstep.writers import drawing
from nnstep.writers.slides.deck import LEFT, ROOM_WIDTH, add_text, frame
from nnstep.writers.slides.text import LEADING, paragraph
from nnstep.writers.typeset.breaks import unwrapped, wrap
from nnstep.writers.typeset.ruler import BOLD, Ruler

TEXT_SIZE = 18
GAP = 12
"""Between two pieces."""


@dataclass(frozen=True)
class Piece:
    height: float
    draw: Callable[[Any, float], None]
    """Puts it on a slide, so far from the top."""
    main: bool = False
    """Whether it is a table or a figure. A slide has at most one of those."""


def prose(phrase: Phrase, ruler: Ruler, room: float, tone: Tone = "plain", *, bold: bool = False) -> Iterator[Piece]:
    """A paragraph, in several pieces if it is taller than the room."""

    def draw(text: Phrase, height: float, slide: Any, top: float) -> None:
        content = paragraph([text], ruler.language, TEXT_SIZE, tone, bold=bold)
        add_text(slide, (LEFT, top, ROOM_WIDTH, height), content)

    lines = wrap(phrase, ruler, ROOM_WIDTH / TEXT_SIZE / (BOLD if bold else 1))
    most = int(room / (TEXT_SIZE * LEADING))
    for start in range(0, len(lines) if plain(phrase, ruler.language) else 0, most):
        part = lines[start : start + most]
        height = len(part) * TEXT_SIZE * LEADING
        yield Piece(height, partial(draw, phrase if part == lines else unwrapped(part), height))


def draw_down(pieces: Sequence[Piece], gap: float, slide: Any, top: float) -> None:
    for piece in pieces:
        piece.draw(slide, top)
        top += piece.height + gap


def stacked(pieces: list[Piece]) -> Piece:
    """Pieces that stay on one slide."""
    height = sum(piece.height + GAP / 2 for piece in pieces) - GAP / 2
    return Piece(height, partial(draw_down, pieces, GAP / 2), main=True)


def picture(figure: Figure, language: Language, room: float) -> Piece:
    content = drawing.png(figure, language)
    image = Image.open(BytesIO(content))
    scale = min(1.9 * 72 / image.info["dpi"][0], ROOM_WIDTH / image.width, room / image.height)
    width, height = image.width * scale, image.height * scale

    def draw(slide: Any, top: float) -> None:
        place = frame(LEFT + (ROOM_WIDTH - width) / 2, top, width, height)
        shape = slide.shapes.add_picture(BytesIO(content), *place)
        shape.element.nvPicPr.cNvPr.set("descr", plain(figure.title, language))

    return Piece(height, draw)
