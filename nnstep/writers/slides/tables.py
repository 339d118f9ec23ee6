"""A table at the largest size that suits a slide, and over several slides if it is long."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from pptx.util import Pt

from nnstep.core.text import Language, Phrase
from nnstep.page.blocks import Row, Table
from nnstep.writers.cells import has_headings, is_flush_right, tone_of, with_equals_signs
from nnstep.writers.office import RULE, SHADE
from nnstep.writers.shapes import has_maths
from nnstep.writers.slides.deck import LEFT, ROOM_WIDTH, frame
from nnstep.writers.slides.pieces import Piece
from nnstep.writers.slides.text import LEADING, paragraph, parsed, solid
from nnstep.writers.typeset.breaks import unwrapped, wrap
from nnstep.writers.typeset.columns import PADDING, Fitted, fit, needs_of
from nnstep.writers.typeset.ruler import BOLD, Ruler
from nnstep.writers.wrapping import fill

SIZES = (20, 18, 16, 14)
LONG_SIZE = 16
"""For a table that takes several slides at any size."""
MARGIN = 0.2
"""Above and below a cell's text, in ems."""
NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"


@dataclass(frozen=True)
class WrappedRow:
    """A row as it is set: the lines of each cell, and its height."""

    source: Row
    cells: Sequence[list[Phrase]]
    height: float


def table_pieces(table: Table, ruler: Ruler, room: float, wishes: Sequence[float]) -> Iterator[Piece]:
    """The table in pieces no taller than `room`. `wishes` are heights that leave room for notes, best first."""
    table = with_equals_signs(table)
    needs = needs_of(table, ruler)
    layouts = {size: fit(table, needs, ROOM_WIDTH / size) for size in SIZES}
    fewest = min(map(len, layouts.values()))
    sizes = [size for size in SIZES if len(layouts[size]) == fewest]
    # Type a little smaller is better than cells that wrap.
    unwrapped_width = sum(need.most + PADDING for need in needs)
    roomy = [size for size in sizes if size >= LONG_SIZE and size * unwrapped_width <= ROOM_WIDTH]
    sizes = sizes[sizes.index(roomy[0]) :] if roomy else sizes

    @cache
    def wrapped(size: int) -> list[tuple[list[WrappedRow], list[WrappedRow]]]:
        return [_wrapped_rows(part, ruler, size, room) for part in layouts[size]]

    def fits(size: int, limit: float) -> bool:
        unwrapped_height = len(table.rows) * size * (LEADING + 2 * MARGIN)
        return unwrapped_height <= limit and all(_height(head + body) <= limit for head, body in wrapped(size))

    choices = [(size, wish) for wish in wishes for size in sizes if size >= LONG_SIZE]
    choices += [(size, limit) for limit in (wishes[-1], room) for size in sizes]
    size = next((size for size, limit in choices if fits(size, limit)), min(sizes[0], LONG_SIZE))
    for part, (head, body) in zip(layouts[size], wrapped(size), strict=True):
        pages = _pages(body, room - _height(head))
        if len(pages) > 1 and 0.7 * room < wishes[-1] < _height(head + pages[-1]):
            pages = _pages(body, wishes[-1] - _height(head))  # Or a note would have a slide to itself.
        for page in pages:
            yield Piece(_height(head + page), partial(_draw, part, head + page, ruler.language, size))


def _height(rows: Sequence[WrappedRow]) -> float:
    return sum(row.height for row in rows)


def _wrapped_rows(fitted: Fitted, ruler: Ruler, size: float, room: float) -> tuple[list[WrappedRow], list[WrappedRow]]:
    """The header and the rows. A row that would fill most of a slide goes on in further rows."""
    most = max(int(0.6 * room / (size * LEADING)), 1)

    def split(row: Row, weight: float, padding: float) -> Iterator[WrappedRow]:
        wrapped = [wrap(cell, ruler, fitted.room(index) / weight) for index, cell in enumerate(row.cells)]
        for start in range(0, max(map(len, wrapped)), most):
            parts = [lines[start : start + most] for lines in wrapped]
            # Maths is broken where we choose; PowerPoint would break a long product within a number.
            cells = [
                [unwrapped([line]) for line in part] if has_maths(cell) else [unwrapped(part)]
                for cell, part in zip(row.cells, parts, strict=True)
            ]
            yield WrappedRow(row, cells, size * (max(map(len, parts)) * LEADING + padding))

    table = fitted.table
    head = split(Row([column.heading for column in table.columns]), BOLD, 2 * MARGIN)
    body = [part for row in table.rows for part in split(row, 1, 0.8 if fitted.blank else 2 * MARGIN)]
    return [next(head)] if has_headings(table) else [], body


def _pages(rows: list[WrappedRow], room: float) -> list[list[WrappedRow]]:
    """The rows on as few slides as hold them, and evenly, so that the last slide has no lone row."""
    fewest = len(fill(rows, lambda row: row.height, room))
    tries = (fill(rows, lambda row: row.height, room * share / 20) for share in range(10, 21))
    return next(pages for pages in tries if len(pages) == fewest)


def _draw(fitted: Fitted, rows: list[WrappedRow], language: Language, size: float, slide: Any, top: float) -> None:
    headed = has_headings(fitted.table)
    grid = "".join(f'<a:gridCol w="{Pt(size * width)}"/>' for width in fitted.widths)
    markup = (_row(fitted, row, language, size, heading=headed and not n) for n, row in enumerate(rows))
    style = f'<a:tblPr firstRow="{headed:d}"><a:tableStyleId>{NO_STYLE}</a:tableStyleId></a:tblPr>'
    shape = slide.shapes.add_table(1, 1, *frame(LEFT, top, size * sum(fitted.widths), _height(rows)))
    shape.table._tbl[:] = parsed(f"{style}<a:tblGrid>{grid}</a:tblGrid>{''.join(markup)}")


def _row(fitted: Fitted, row: WrappedRow, language: Language, size: float, *, heading: bool) -> str:
    sides = "LRTB" if fitted.blank else "TB"
    rules = "".join(f'<a:ln{side} w="9525">{solid(RULE)}</a:ln{side}>' for side in sides)
    shade = solid(SHADE) if heading else ""
    beside, above = Pt(0.4 * PADDING * size), Pt(MARGIN * size)
    cells = []
    for index, (column, lines) in enumerate(zip(fitted.table.columns, row.cells, strict=True)):
        side = "r" if is_flush_right(column) else "l"
        text = paragraph(lines, language, size, tone_of(row.source, column), side=side, bold=heading)
        left = beside + Pt(fitted.gutter(index) * size)
        margins = f'marL="{left}" marR="{beside}" marT="{above}" marB="{above}"'
        properties = f'<a:tcPr {margins} anchor="ctr">{rules}{shade}</a:tcPr>'
        cells.append(f"<a:tc><a:txBody><a:bodyPr/><a:lstStyle/>{text}</a:txBody>{properties}</a:tc>")
    return f'<a:tr h="{Pt(row.height)}">{"".join(cells)}</a:tr>'
