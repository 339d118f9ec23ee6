"""The best layout for a section: each grouping of its blocks, at each size of type and of figure, is tried."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from math import inf

from nnstep.page.blocks import Section, Table
from nnstep.page.figures import Figure
from nnstep.writers.slides.figures import Picture, marks_anything, picture_of, pictures_beside
from nnstep.writers.slides.layout import SCALES, SIZES, Column, Layout, Side
from nnstep.writers.slides.paging import SLIDE
from nnstep.writers.slides.tables import measure
from nnstep.writers.typeset.ruler import Ruler

NO_SCENE, NO_IDLE_SCENE = 400, 25
"""The cost of a slide without its step's scene; and the same for a part of the step that marks nothing on it."""
MOST_BLOCKS = 10
"""In a group that is not the whole section."""


def lay_out(section: Section, ruler: Ruler) -> list[Layout]:
    """The section's blocks in groups. Each group begins a slide, and has sizes of its own."""
    language, count = ruler.language, len(section.blocks)
    figures = {n: block for n, block in enumerate(section.blocks) if isinstance(block, Figure)}
    pictures = {n: picture_of(figure, language) for n, figure in figures.items()}
    scenes = section.scenes()
    beside = pictures_beside(scenes[0], section.blocks, language) if scenes else []
    live = beside[0].live if beside else None
    sides = [Side(picture, live=live) for picture in beside]
    sides += [Side(picture_of(figure, language, titled=True), n) for n, figure in figures.items()]
    columns = list(_columns(section, ruler, pictures, sides))
    marking = {block for block in range(count) if live and marks_anything(live, block)}

    def cheapest(blocks: range) -> tuple[float, list[Layout]]:
        is_idle = len(blocks) < count and not marking.intersection(blocks)

        def loss(column: Column) -> float:
            has_lost_scene = live and not (column.side and column.side.live)
            return (NO_IDLE_SCENE if is_idle else NO_SCENE) if has_lost_scene else 0

        def at_least(column: Column) -> float:
            return SLIDE + column.sizes.cost + column.figure_cost(blocks) + loss(column)

        best: tuple[float, list[Layout]] = inf, []
        for column in sorted(columns, key=at_least):
            if at_least(column) >= best[0]:
                break
            block = column.side.block if column.side else None
            if block is not None and (block not in blocks or len(blocks) == 1):
                continue
            layout = Layout(column, blocks)
            if block is not None and len(layout.slides) > 1:
                continue  # A block is drawn once, so all that stands beside it must be on one slide.
            best = min(best, (layout.cost + loss(column) * len(layout.slides), [layout]), key=_cost)
        return best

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
    tables = {n: measure(block, ruler) for n, block in enumerate(section.blocks) if isinstance(block, Table)}
    for sizes in SIZES:
        for scale in SCALES if pictures else SCALES[:1]:
            yield Column(section, ruler, pictures, tables, sizes, scale)
        for side in sides:
            largest = min(SCALES[0], side.picture.scale_beside())
            for scale in [largest, *(scale for scale in SCALES if scale < largest)] if largest >= SCALES[-1] else []:
                yield Column(section, ruler, pictures, tables, sizes, scale, side)
