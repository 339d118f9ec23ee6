"""Equations as editable text. A matrix is a pair of brackets round rows of text, lined up by tabs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any

from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR
from pptx.oxml.ns import qn
from pptx.util import Pt

from nnstep.core.maths import Array, Maths, chain
from nnstep.writers.shapes import around_matrices
from nnstep.writers.slides.deck import LEFT, ROOM_WIDTH, add_text, fill_to_edges, frame
from nnstep.writers.slides.pieces import Piece
from nnstep.writers.slides.text import LEADING, paragraph, tabbed
from nnstep.writers.typeset.breaks import wrap
from nnstep.writers.typeset.ruler import Ruler

SIZES = (22, 20, 18, 16, 14, 12)
WRAPPED_SIZE = 16
COLUMN_GAP = 1.0
SPACE = 0.3
"""In ems, between the columns of a matrix and between two parts of an equation."""


def equation_pieces(maths: Maths, ruler: Ruler, room: float) -> Iterator[Piece]:
    """The equation on one line if it can be read so; or else on several."""
    parts = around_matrices(chain(maths).parts)
    width = sum(_width(part, ruler) for part in parts)
    fitting = [size for size in SIZES if size * width <= ROOM_WIDTH and size * _height(parts) <= room]
    if fitting and (len(parts) > 1 or fitting[0] >= WRAPPED_SIZE):
        yield Piece(fitting[0] * _height(parts), partial(_draw, parts, ruler, fitting[0]))
        return
    # Matrices stay matrices unless one of them is too large for a slide.
    size = WRAPPED_SIZE if _height(parts) * WRAPPED_SIZE <= room else SIZES[-1]
    measure = replace(ruler, stacked=len(parts) > 1 and _height(parts) * size <= room)
    for line in wrap(maths, measure, 0.92 * ROOM_WIDTH / size):
        whole = chain(*(span for span in line if not isinstance(span, str)))
        parts = around_matrices(whole.parts) if measure.stacked else [whole]
        yield Piece(size * _height(parts), partial(_draw, parts, ruler, size))


def _columns(matrix: Array, ruler: Ruler) -> list[float]:
    return [max(map(ruler.width, column)) + COLUMN_GAP for column in zip(*matrix.rows, strict=True)]


def _width(part: Maths, ruler: Ruler) -> float:
    return sum(_columns(part, ruler)) + COLUMN_GAP + SPACE if isinstance(part, Array) else ruler.width(part) + 2 * SPACE


def _height(parts: list[Maths]) -> float:
    return LEADING * max((len(part.rows) for part in parts if isinstance(part, Array)), default=1) + 0.3


def _draw(parts: list[Maths], ruler: Ruler, size: float, slide: Any, top: float) -> None:
    widths = [size * _width(part, ruler) for part in parts]
    left, middle = LEFT + (ROOM_WIDTH - sum(widths)) / 2, top + size * _height(parts) / 2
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
