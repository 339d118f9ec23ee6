"""PowerPoint slides: editable text, one table or figure to a slide, and nothing running off it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile

from nnstep.core.text import say
from nnstep.page.blocks import Block, Equation, Note, Section, Table
from nnstep.page.lesson import Lesson
from nnstep.writers.limits import whole_handout
from nnstep.writers.office import ruler_for, saved
from nnstep.writers.slides.deck import COVER, ROOM_HEIGHT, SUBTITLE, TITLED, TOP, new_deck, new_slide
from nnstep.writers.slides.equations import equation_pieces
from nnstep.writers.slides.pieces import GAP, Piece, draw_down, picture, prose, stacked
from nnstep.writers.slides.tables import table_pieces
from nnstep.writers.typeset.ruler import Ruler

MOST_ROWS = 5_000
BRIEF = 75
"""An aside up to this height is repeated on each slide of its section."""


def write(lesson: Lesson) -> bytes:
    handout = whole_handout(lesson, MOST_ROWS)
    ruler = ruler_for(handout.language, 0.9, stacked=False)
    deck = new_deck()
    cover = new_slide(deck, COVER, handout.title, ruler)
    for index, section in enumerate(handout.sections):
        pages = _pages(section, ruler)
        is_preface = index == 0 and not section.heading and all(isinstance(b, Note) for b in section.blocks)
        if is_preface and sum(map(_height, pages)) <= TOP + ROOM_HEIGHT - SUBTITLE:
            draw_down(pages[0], GAP, cover, SUBTITLE)
            continue
        for number, page in enumerate(pages, 1):
            heading = section.heading or handout.title
            counted = say("{title} ({n}/{of})", "{title}（{n}/{of}）", title=heading, n=number, of=len(pages))
            draw_down(page, GAP, new_slide(deck, TITLED, counted if len(pages) > 1 else heading, ruler), TOP)
    return saved(deck, handout)


def _pages(section: Section, ruler: Ruler) -> list[list[Piece]]:
    aside = list(prose(section.aside, ruler, ROOM_HEIGHT))
    repeated = aside if _height(aside) <= BRIEF + GAP else []
    room = ROOM_HEIGHT - _height(repeated)
    pages: list[list[Piece]] = [[]]
    for piece in [*aside[len(repeated) :], *_pieces(section.blocks, ruler, room)]:
        page = pages[-1]
        if page and (_height(page) + piece.height > room + 0.1 or (piece.main and any(p.main for p in page))):
            pages.append([])
        pages[-1].append(piece)
    return [repeated + page for page in pages]


def _height(pieces: Sequence[Piece]) -> float:
    return sum(piece.height + GAP for piece in pieces)


def _pieces(blocks: Sequence[Block], ruler: Ruler, room: float) -> Iterator[Piece]:
    def notes(neighbours: Sequence[Block]) -> float:
        """The height of the notes that these blocks begin with."""
        return _height(list(_pieces(list(takewhile(lambda b: isinstance(b, Note), neighbours)), ruler, room)))

    for index, block in enumerate(blocks):
        if isinstance(block, Note):
            yield from prose(block.text, ruler, room, block.tone)
        elif isinstance(block, Equation):
            yield from equation_pieces(block.maths, ruler, room)
        else:
            title = list(prose(block.title, ruler, BRIEF, bold=True))
            yield from title[:-1]
            free = room - _height(title[-1:])
            opens = all(isinstance(earlier, Note) for earlier in blocks[:index])
            before, after = notes(blocks) if opens else 0, notes(blocks[index + 1 :])
            wishes = free - before - after, free - after
            if isinstance(block, Table):
                parts = list(table_pieces(block, ruler, free, wishes))
            else:
                height = next((wish for wish in wishes if wish > 0.7 * free), free)
                parts = [picture(block, ruler.language, height)]
            yield from (stacked([*title[-1:], part]) for part in parts)
