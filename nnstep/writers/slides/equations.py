"""Equations as editable text. A matrix is a pair of brackets round rows of text, lined up by tabs."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR
from pptx.oxml.ns import qn
from pptx.util import Pt

from nnstep.core.maths import Array, Maths, chain
from nnstep.writers.shapes import around_matrices
from nnstep.writers.slides.deck import LEFT, add_text, fill_to_edges, frame
from nnstep.writers.slides.pieces import Piece
from nnstep.writers.slides.text import LEADING, paragraph, tabbed
from nnstep.writers.typeset.breaks import wrap
from nnstep.writers.typeset.ruler import Ruler

COLUMN_GAP = 1.0
SPACE = 0.3
"""In ems, between the columns of a matrix and between two parts of an equation."""


def equation_piece(maths: Maths, ruler: Ruler, size: float, width: float, room: float) -> Piece:
    """The equation in the middle of a column, on as many lines as it needs."""
    lines = list(_lines(maths, ruler, width / size, room / size))

    def draw(slide: Any, top: float, chosen: range) -> None:
        for line in chosen:
            _draw(lines[line], ruler, size, slide, LEFT + width / 2, top)
            top += size * _height(lines[line])

    return Piece([size * _height(parts) for parts in lines], draw)


def _lines(maths: Maths, ruler: Ruler, width: float, room: float) -> Iterator[list[Maths]]:
    """The parts of each line, in a room of so many ems. Matrices stay matrices unless one is too large for it."""
    parts = around_matrices(chain(maths).parts)
    stacked = any(isinstance(part, Array) for part in parts) and _height(parts) <= room
    if stacked and sum(_width(part, ruler) for part in parts) <= width:
        yield parts
        return
    for line in wrap(maths, ruler._replace(stacked=stacked), 0.92 * width):
        whole = chain(*(span for span in line if not isinstance(span, str)))
        yield around_matrices(whole.parts) if stacked else [whole]


def _columns(matrix: Array, ruler: Ruler) -> list[float]:
    return [max(map(ruler.width, column)) + COLUMN_GAP for column in zip(*matrix.rows, strict=True)]


def _width(part: Maths, ruler: Ruler) -> float:
    return sum(_columns(part, ruler)) + COLUMN_GAP + SPACE if isinstance(part, Array) else ruler.width(part) + 2 * SPACE


def _height(parts: list[Maths]) -> float:
    return LEADING * max((len(part.rows) for part in parts if isinstance(part, Array)), default=1) + 0.3


def _draw(parts: list[Maths], ruler: Ruler, size: float, slide: Any, centre: float, top: float) -> None:
    widths = [size * _width(part, ruler) for part in parts]
    left, middle = centre - sum(widths) / 2, top + size * _height(parts) / 2
    for part, width in zip(parts, widths, strict=True):
        height = size * (_height([part]) if isinstance(part, Array) else LEADING)
        place = left + size * SPACE / 2, middle - height / 2, width - size * SPACE, height
        if isinstance(part, Array):
            _matrix(slide.shapes.add_shape(MSO_SHAPE.DOUBLE_BRACKET, *frame(*place)), part, ruler, size)
        else:
            add_text(slide, place, paragraph([part], ruler.language, size, side="ctr"))
        left += width


def _matrix(shape: Any, matrix: Array, ruler: Ruler, size: float) -> None:
    shape.element.remove(shape.element.find(qn("p:style")))
    shape.adjustments[0] = Pt(5) / min(shape.width, shape.height)
    shape.line.color.theme_color, shape.line.width = MSO_THEME_COLOR.TEXT_1, Pt(1.25)
    shape.text_frame.vertical_anchor = MSO_ANCHOR.MIDDLE
    stops = list(accumulate(_columns(matrix, ruler)))
    fill_to_edges(shape, "".join(tabbed(row, stops, ruler.language, size) for row in matrix.rows))
