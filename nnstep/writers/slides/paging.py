"""Where one slide ends and the next begins: of all the ways to cut the pieces, the one that costs least."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from nnstep.writers.slides.pieces import GAP, Piece

SLIDE = 100
"""The cost of one more slide. Every other cost is measured against it."""
NEEDLESS_CUT = 110
"""Of cutting a piece that one slide could hold."""
NEARLY_EMPTY = 150
"""Of a slide that is less than a quarter full; or less than half full, with a single row."""
STRAY = 1000
"""Of parting a single line or row from the rest of its piece."""
FULL = 20
"""Of a full slide. It falls with the square of the height used, so slides come out even."""


class Cut(NamedTuple):
    """Some lines of one piece, which goes by its number."""

    piece: int
    lines: range


def paginate(pieces: Sequence[Piece], room: float, *, is_whole: bool) -> tuple[float, list[list[Cut]]]:
    """The least cost, and what is then on each slide. If the pieces are a whole section, it may be a short one."""
    lines = [(number, line) for number, piece in enumerate(pieces) for line in range(len(piece.lines))]
    if is_whole and (height := sum(piece.height + GAP for piece in pieces if piece.lines) - GAP) <= room:
        return SLIDE + FULL * (height / room) ** 2, [_cuts(lines)]
    costs = [0.0] + [inf] * len(lines)  # For the first so many lines,
    starts = [0] * len(costs)  # and where their last slide begins.
    for start in range(len(lines)):
        for end, cost in _slides_from(start, lines, pieces, room):
            if costs[start] + cost < costs[end]:
                costs[end], starts[end] = costs[start] + cost, start
    slides, end = [], len(lines)
    while end:
        slides.append(_cuts(lines[starts[end] : end]))
        end = starts[end]
    return costs[-1], slides[::-1]


def height_of(cut: Cut, pieces: Sequence[Piece]) -> float:
    return pieces[cut.piece].head + sum(pieces[cut.piece].lines[line] for line in cut.lines)


def _slides_from(
    start: int, lines: Sequence[tuple[int, int]], pieces: Sequence[Piece], room: float
) -> Iterator[tuple[int, float]]:
    """Each place at which a slide that begins here may end, and the cost of that slide."""
    height: float = -GAP
    first_piece, first_line = lines[start]
    begins_stray = 0 < first_line == len(pieces[first_piece].lines) - 1
    for end in range(start + 1, len(lines) + 1):
        number, line = lines[end - 1]
        piece = pieces[number]
        begins = line == 0 or end == start + 1
        height += piece.lines[line] + (GAP + piece.head if begins else 0)
        if height > room and end > start + 1:
            return
        cost = SLIDE + FULL * (height / room) ** 2
        is_cut = line < len(piece.lines) - 1
        if begins_stray or (begins and is_cut):
            cost += STRAY
        if is_cut and piece.height <= room:
            cost += NEEDLESS_CUT
        if height < room / (2 if end == start + 1 else 4):
            cost += NEARLY_EMPTY
        yield end, cost


def _cuts(lines: Sequence[tuple[int, int]]) -> list[Cut]:
    firsts, lasts = dict(reversed(lines)), dict(lines)
    return [Cut(piece, range(firsts[piece], last + 1)) for piece, last in lasts.items()]
