"""A scene that is built up: a slide for each row that adds to it, on which nothing moves. Lengths are in points."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from nnstep.core.text import Phrase, say
from nnstep.page.blocks import Column, Note, Row, Section, Table
from nnstep.page.live import Live
from nnstep.writers.slides.deck import BOTTOM, LEFT, ROOM_HEIGHT, ROOM_WIDTH, TOP
from nnstep.writers.slides.figures import Picture, marks_anything, pictures_beside
from nnstep.writers.slides.layout import GUTTER, SCALES, SIZES
from nnstep.writers.slides.pieces import GAP, Piece, heading, prose
from nnstep.writers.slides.tables import measure, slide_tables
from nnstep.writers.typeset.ruler import Ruler

SIZE = SIZES[2].working


class Frame(NamedTuple):
    title: Phrase
    draw: Callable[[Any], None]


def frames_of(section: Section, ruler: Ruler) -> tuple[list[Frame], Section]:
    """The slides of the table that builds the section's scene, and what is then left of the section.

    The first has the notes above that table. The scene stands on the right, and a second one under the row.
    """
    scenes, blocks = section.scenes(), section.blocks
    if not (scenes and scenes[0].is_built_up):
        return [], section
    forms = pictures_beside(scenes[0], blocks, ruler.language)
    main = next((each for each in forms[::-1] if each.scale_beside() >= SCALES[3]), forms[0])
    number = next(n for n in range(len(blocks)) if marks_anything(main.live, n))
    table, scale = blocks[number], min(SCALES[0], main.scale_beside())
    assert isinstance(table, Table)
    width = ROOM_WIDTH - main.width * scale - GUTTER
    notes = [prose(block.text, ruler, SIZE, width) for block in blocks[:number] if isinstance(block, Note)]
    texts = [notes, *(_upright(table, row, ruler, width) for row in table.rows)]
    below = TOP + max(sum(piece.height + GAP for piece in pieces) for pieces in texts)
    if below > BOTTOM:
        return [], section
    seconds = (Picture(Live(scene, blocks), ruler.language, "wide") for scene in scenes[1:2])
    room = width, BOTTOM - below - 2 * SIZE
    others = [picture for picture in seconds if picture.scale_within(SCALES[0], *room) >= SCALES[-1]]

    def draw(pieces: Sequence[Piece], moment: int, slide: Any) -> None:
        top: float = TOP
        for piece in pieces:
            piece.draw_whole(slide, top)
            top += piece.height + GAP
        main.draw(slide, LEFT + width + GUTTER, TOP, scale, (main.live, moment))
        for other in others:
            heading(other.live.scene.figure.title, ruler, SIZE, width).draw_whole(slide, below)
            other.draw(slide, LEFT, below + 2 * SIZE, other.scale_within(SCALES[0], *room), (other.live, moment))

    moments = [0, *(main.live.moment(number, row) for row in range(len(table.rows)))]
    titles = [say("{title}: {row}", "{title}：{row}", title=section.heading, row=row.cells[0]) for row in table.rows]
    frames = map(Frame, [section.heading, *titles], (partial(draw, *each) for each in zip(texts, moments, strict=True)))
    rest = blocks[number + 1 :] if scenes[1 + len(others) :] else ()
    return list(frames), replace(section, blocks=rest, scenes=tuple)


def _upright(table: Table, row: Row, ruler: Ruler, width: float) -> list[Piece]:
    """A row's cells one under another, each after its heading. The first is in the slide's title."""
    lines = [Row([column.heading, cell]) for column, cell in zip(table.columns[1:], row.cells[1:], strict=True)]
    measured = measure(Table([Column("", "label"), Column("")], lines), ruler)
    return [each.piece() for each in slide_tables(measured, ruler, SIZE, width, ROOM_HEIGHT)]
