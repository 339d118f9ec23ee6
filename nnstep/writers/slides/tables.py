"""A table at the largest size that suits a slide, and over several slides if it is long."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from nnstep.core.text import Language, Phrase
from nnstep.page.blocks import Row, Table
from nnstep.writers.office.columns import PADDING, Fitted, fit, gutter, is_flush_right, is_headed, tone_of
from nnstep.writers.office.package import RULE, SHADE
from nnstep.writers.office.ruler import Ruler, has_maths, phrase_of
from nnstep.writers.slides.deck import LEADING, LEFT, ROOM_WIDTH, fill, frame
from nnstep.writers.slides.pieces import Piece

SIZES = (20, 18, 16, 14)
LONG_SIZE = 16
"""For a table that takes several slides at any size."""
MARGIN = 0.2
"""Above and below a cell's text, in ems."""
NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"


@dataclass(frozen=True)
class Band:
    """A row, with the lines of each cell."""

    row: Row
    cells: Sequence[list[Phrase]]
    height: float


def table_pieces(table: Table, ruler: Ruler, room: float, wishes: Sequence[float]) -> Iterator[Piece]:
    """The table in pieces no taller than `room`; if it can be, as short as wished, to fit its notes."""
    layouts = {size: fit(table, ruler, ROOM_WIDTH / size) for size in SIZES}
    fewest = min(map(len, layouts.values()))
    sizes = [size for size in SIZES if len(layouts[size]) == fewest]
    bands = {size: [_bands(part, ruler, size, room) for part in layouts[size]] for size in sizes}
    tallest = {size: max(_height(head + body) for head, body in bands[size]) for size in sizes}
    suitable = [size for wish in wishes for size in sizes if tallest[size] <= wish and size >= LONG_SIZE]
    suitable += [size for limit in (wishes[-1], room) for size in sizes if tallest[size] <= limit]
    size = suitable[0] if suitable else min(sizes[0], LONG_SIZE)
    for part, (head, body) in zip(layouts[size], bands[size], strict=True):
        for page in _pages(body, room - _height(head)):
            yield Piece(_height(head + page), partial(_draw, part, head + page, ruler.language, size))


def _height(bands: Sequence[Band]) -> float:
    return sum(band.height for band in bands)


def _bands(fitted: Fitted, ruler: Ruler, size: float, room: float) -> tuple[list[Band], list[Band]]:
    """The header and the rows. A row that would fill most of a slide goes on in further rows."""
    most = max(int(0.6 * room / (size * LEADING)), 1)

    def bands(row: Row, weight: float, padding: float) -> Iterator[Band]:
        wrapped = [ruler.wrap(cell, fitted.room(index) / weight) for index, cell in enumerate(row.cells)]
        for start in range(0, max(map(len, wrapped)), most):
            parts = [lines[start : start + most] for lines in wrapped]
            # Maths is broken where we choose; PowerPoint would break a long product within a number.
            cells = [
                [phrase_of([line]) for line in part] if has_maths(cell) else [phrase_of(part)]
                for cell, part in zip(row.cells, parts, strict=True)
            ]
            yield Band(row, cells, size * (max(map(len, parts)) * LEADING + padding))

    table = fitted.table
    head = bands(Row([column.heading for column in table.columns]), 1.1, 2 * MARGIN)
    body = [band for row in table.rows for band in bands(row, 1, 0.8 if fitted.blank else 2 * MARGIN)]
    return [next(head)] if is_headed(table) else [], body


def _pages(bands: list[Band], room: float) -> list[list[Band]]:
    """The rows on as few slides as hold them, and evenly, so that the last slide has no lone row."""

    def filled(limit: float) -> list[list[Band]]:
        pages: list[list[Band]] = [[]]
        for band in bands:
            if pages[-1] and _height([*pages[-1], band]) > limit:
                pages.append([])
            pages[-1].append(band)
        return pages

    fewest = len(filled(room))
    return next(pages for share in range(10, 21) if len(pages := filled(room * share / 20)) == fewest)


def _draw(fitted: Fitted, bands: list[Band], language: Language, size: float, slide: Any, top: float) -> None:
    columns, headed = fitted.table.columns, is_headed(fitted.table)
    place = frame(LEFT, top, size * sum(fitted.widths), _height(bands))
    grid = slide.shapes.add_table(len(bands), len(columns), *place).table
    grid.first_row, grid.horz_banding = headed, False
    grid._tbl.tblPr[0].text = NO_STYLE
    for column, width in zip(grid.columns, fitted.widths, strict=True):
        column.width = Pt(size * width)
    for number, (row, band) in enumerate(zip(grid.rows, bands, strict=True)):
        row.height = Pt(band.height)
        heading = headed and not number
        for index, (cell, column, lines) in enumerate(zip(row.cells, columns, band.cells, strict=True)):
            paragraph = cell.text_frame.paragraphs[0]
            paragraph.alignment = PP_ALIGN.RIGHT if is_flush_right(column) else PP_ALIGN.LEFT
            fill(paragraph, lines, language, size, tone_of(band.row, column), bold=heading)
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            cell.margin_left = Pt((0.4 * PADDING + gutter(fitted.table, index)) * size)
            cell.margin_right = Pt(0.4 * PADDING * size)
            cell.margin_top = cell.margin_bottom = Pt(MARGIN * size)
            cell._tc.tcPr.extend(_rules("LRTB" if fitted.blank else "TB", shaded=heading))


def _rules(sides: str, *, shaded: bool) -> list[Any]:
    ink = '<a:solidFill><a:srgbClr val="{}"/></a:solidFill>'.format
    lines = "".join(f'<a:ln{side} w="9525">{ink(RULE)}</a:ln{side}>' for side in sides)
    return list(parse_xml(f"<a:tcPr {nsdecls('a')}>{lines}{ink(SHADE) * shaded}</a:tcPr>"))
