"""The best layout for a section: each grouping of its blocks, at each size of type and of figure, is tried."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from nnstep.page.blocks import Section
from nnstep.page.figures import Figure
from nnstep.page.live import Live
from nnstep.writers.slides.deck import ROOM_HEIGHT, ROOM_WIDTH
from nnstep.writers.slides.figures import Picture, legible, marks_anything, picture_at, picture_of
from nnstep.writers.slides.layout import SCALES, SIZES, Column, Layout, Side
from nnstep.writers.slides.paging import SLIDE
from nnstep.writers.typeset.ruler import Ruler

NO_SCENE, NO_IDLE_SCENE = 400, 25
"""The cost of a slide without its step's scene; and the same for a part of the step that marks nothing on it."""
WIDEST_BESIDE = 0.55 * ROOM_WIDTH
MOST_BLOCKS = 10
"""In a group that is not the whole section."""


def lay_out(section: Section, ruler: Ruler) -> list[Layout]:
    """The section's blocks in groups. Each group begins a slide, and has sizes of its own."""
    language, count = ruler.language, len(section.blocks)
    figures = {n: block for n, block in enumerate(section.blocks) if isinstance(block, Figure)}
    pictures = {n: picture_of(figure, language) for n, figure in figures.items()}
    scenes = section.scenes()
    live = Live(legible(scenes[0], language), section.blocks) if scenes else None
    sides = [Side(picture_at(live, live.last, language), live=live)] if live else []
    sides += [Side(picture_of(figure, language, titled=True), n) for n, figure in figures.items()]
    columns = list(_columns(section, ruler, pictures, sides))
    marking = {block for block in range(count) if live and marks_anything(live, block)}

    def priced(blocks: range) -> Iterator[tuple[float, Layout]]:
        is_idle = len(blocks) < count and not marking.intersection(blocks)
        for column in columns:
            side = column.side
            if side and side.block is not None and (side.block not in blocks or len(blocks) == 1):
                continue
            layout = Layout(column, blocks)
            if side and side.block is not None and len(layout.slides) > 1:
                continue  # A block is drawn once, so all that stands beside it must be on one slide.
            has_lost_scene = live and not (side and side.live)
            loss = (NO_IDLE_SCENE if is_idle else NO_SCENE) if has_lost_scene else 0
            yield layout.cost + loss * len(layout.slides), layout

    def cheapest(blocks: range) -> tuple[float, list[Layout]]:
        cost, layout = min(priced(blocks), key=_cost)
        return cost, [layout]

    whole = cheapest(range(count))
    if whole[0] < 2 * SLIDE:  # No two groups could cost less.
        return whole[1]
    best: list[tuple[float, list[Layout]]] = [(0, [])]  # For the first so many blocks.
    for end in range(1, count + 1):
        endings = ((best[start], cheapest(range(start, end))) for start in range(max(0, end - MOST_BLOCKS), end))
        best.append(min(((before[0] + last[0], before[1] + last[1]) for before, last in endings), key=_cost))
    return min(whole, best[-1], key=_cost)[1]


def _cost(priced: tuple[float, object]) -> float:
    return priced[0]


def _columns(section: Section, ruler: Ruler, pictures: Mapping[int, Picture], sides: list[Side]) -> Iterator[Column]:
    for sizes in SIZES:
        for scale in SCALES if pictures else SCALES[:1]:
            yield Column(section, ruler, pictures, sizes, scale)
        for side in sides:
            largest = side.picture.scale_within(SCALES[0], WIDEST_BESIDE, ROOM_HEIGHT)
            for scale in [largest, *(scale for scale in SCALES if scale < largest)] if largest >= SCALES[-1] else []:
                yield Column(section, ruler, pictures, sizes, scale, side)
