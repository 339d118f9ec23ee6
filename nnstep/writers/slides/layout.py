"""Some blocks of a section, set at one size of type and of figure; and what that costs, on the scale of `paging`.

Lengths are in points.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from nnstep.page.blocks import Equation, Note, Section, Table
from nnstep.page.live import Live
from nnstep.writers.cells import ANSWERS
from nnstep.writers.slides.deck import LEAST_SIZE, ROOM_HEIGHT, ROOM_WIDTH, fits_beside_title
from nnstep.writers.slides.equations import equation_piece
from nnstep.writers.slides.figures import LEGIBLE, Picture
from nnstep.writers.slides.paging import STRAY, Cut, paginate
from nnstep.writers.slides.pieces import GAP, Piece, heading, prose, titled
from nnstep.writers.slides.tables import Measured, SlideTable, slide_tables
from nnstep.writers.typeset.ruler import Ruler


class Sizes(NamedTuple):
    """The type of tables of working, and of all else; and the cost of a slide in that type."""

    working: int
    other: int
    cost: float


SIZES = (Sizes(24, 22, 0), Sizes(22, 20, 6), Sizes(20, 18, 18), Sizes(LEAST_SIZE + 2, LEAST_SIZE, 75))
SCALES = (1.6, 1.45, LEGIBLE, 1.1, 1.0, 0.9, 0.8, 0.7)
"""How many times its size on paper a figure may be."""
SMALL_FIGURE = 200
"""The cost of a figure that falls short of the largest scale by 1. It goes by the square."""
ILLEGIBLE = 220
"""The further cost of one whose text is too small to be read from the back."""
WRAP = 7
"""The cost of each further line that a row takes."""
PARTED_TABLE = 500
"""The cost of setting some of a table's columns apart from the others."""
SHARED_SCENE = 200
"""The cost of a further titled table beside one picture of a scene, which then cannot be marked for each."""
GUTTER = 12
"""Between the working and a figure beside it."""
BRIEF = 80
"""A title or an aside up to this height is repeated on each slide."""


class Side(NamedTuple):
    """What stands to the right of the working: one of the section's blocks, or its scene."""

    picture: Picture
    block: int | None = None
    live: Live | None = None


class Source(NamedTuple):
    """A piece, with the number of the block that it comes from, and its rows if that is a table."""

    piece: Piece
    block: int
    table: SlideTable | None = None


@dataclass
class Column:
    """A section's blocks as pieces of one width. Each is set when it is first needed."""

    section: Section
    ruler: Ruler
    pictures: Mapping[int, Picture]
    tables: Mapping[int, Measured]
    sizes: Sizes
    scale: float
    side: Side | None = None

    def __post_init__(self) -> None:
        self._set: dict[int, list[Source]] = {}
        self.width = ROOM_WIDTH - (self.side.picture.width * self.scale + GUTTER if self.side else 0)
        self.aside_is_in_title = fits_beside_title(self.section.heading, self.section.aside, self.ruler)
        self.aside = prose(
            "" if self.aside_is_in_title else self.section.aside, self.ruler, self.sizes.other, self.width
        )
        self.repeats_aside = 0 < self.aside.height <= BRIEF
        self.room = ROOM_HEIGHT - (self.aside.height + GAP if self.repeats_aside else 0)

    def figure_cost(self, blocks: range) -> float:
        """The cost of the size of the figures among these blocks, or beside them."""
        pictures = [self.side.picture] if self.side else [self.pictures[n] for n in blocks if n in self.pictures]
        smallness = SMALL_FIGURE * (SCALES[0] - self.scale) ** 2
        if any(self.scale < picture.least for picture in pictures):
            return smallness + ILLEGIBLE
        if all(picture.least for picture in pictures):  # Once it can be read, the working has more need of the room.
            return smallness / 4 if pictures else 0
        return smallness

    def sources(self, number: int) -> list[Source]:
        if number not in self._set:
            self._set[number] = list(self._sources(number))
        return self._set[number]

    def _sources(self, number: int) -> Iterator[Source]:
        block, size = self.section.blocks[number], self.sizes.other
        if number == 0 and not self.repeats_aside:
            yield Source(self.aside, number)
        if isinstance(block, Note):
            yield Source(prose(block.text, self.ruler, size, self.width, block.tone), number)
        elif isinstance(block, Equation):
            yield Source(equation_piece(block.maths, self.ruler, size, self.width, self.room), number)
        elif not self.side or number != self.side.block:
            title = heading(block.title, self.ruler, size, self.width)
            if title.height > BRIEF:
                yield Source(title, number)
                title = heading("", self.ruler, size, self.width)
            room = self.room - title.height - GAP
            if isinstance(block, Table):
                size = self.sizes.working if any(column.kind in ANSWERS for column in block.columns) else size
                tables = slide_tables(self.tables[number], self.ruler, size, self.width, room)
                yield from (Source(titled(title, table.piece()), number, table) for table in tables)
            else:
                yield Source(titled(title, self.pictures[number].piece(self.scale, self.width, room)), number)


class Layout:
    """Some neighbouring blocks of a column, cut into slides."""

    def __init__(self, column: Column, blocks: range) -> None:
        self.column, self.blocks = column, blocks
        self.sources = [source for number in blocks for source in column.sources(number)]
        self.pieces = [source.piece for source in self.sources]
        is_whole = len(blocks) == len(column.section.blocks)
        self.cost, self.slides = paginate(self.pieces, column.room, is_whole=is_whole)
        tables = [(source.block, source.table) for source in self.sources if source.table]
        self.cost += WRAP * sum(table.wraps for _, table in tables) + PARTED_TABLE * (len(tables) - len(dict(tables)))
        self.cost += len(self.slides) * column.sizes.cost
        for cuts in [] if is_whole and len(self.slides) == 1 else self.slides:
            if sum(len(self.rows(cut)) for cut in cuts) == 1:
                self.cost += STRAY  # Even as a table of its own, the row would seem left over.
        if column.side and column.side.live:
            self.cost += SHARED_SCENE * len([table for _, table in tables if table.fitted.table.title][1:])
        self.cost += (len(self.slides) if column.side else 1) * column.figure_cost(blocks)

    def rows(self, cut: Cut) -> list[int]:
        """The numbers of the table's rows that are in this cut; none if it is not of a table."""
        table = self.sources[cut.piece].table
        return sorted({table.rows[line].number for line in cut.lines}) if table else []
