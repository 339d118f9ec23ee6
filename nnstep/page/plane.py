"""Geometry for the decision boundary: lines, half-planes and contours within a frame."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from nnstep.terms.grid import Floats

GRID, FINE_GRID = 50, 160
REACH = 2.5
"""A frame grows to hold a line that is up to this many times as far from the middle as the samples' edge is."""
Point = tuple[float, float]
Bounds = tuple[float, float, float, float]
"""Left, right, bottom and top."""


class Line(NamedTuple):
    """The points at which a·x + b·y + c = 0. With a = b = 0 there is no such line."""

    a: float
    b: float
    c: float

    def at(self, x: float, y: float) -> float:
        return self.a * x + self.b * y + self.c

    def ends(self, bounds: Bounds) -> list[Point]:
        """Its two ends within the bounds; or nothing."""
        (a, b, c), (left, right, bottom, top) = self, bounds
        crossings = [(x, -(a * x + c) / b) for x in (left, right) if b]
        crossings += [(-(b * y + c) / a, y) for y in (bottom, top) if a]
        e = 1e-9 * (right - left + top - bottom)  # A crossing at a corner may fall just outside.
        inside = sorted((x, y) for x, y in crossings if left - e <= x <= right + e and bottom - e <= y <= top + e)
        return [inside[0], inside[-1]] if inside and math.dist(inside[0], inside[-1]) > e else []

    def positive_side(self, bounds: Bounds) -> list[Point]:
        """The corners, in order, of the part of the frame where a·x + b·y + c > 0."""
        return self.clip(corners_of(bounds))

    def clip(self, corners: Sequence[Point]) -> list[Point]:
        """The part of a convex polygon on the positive side; or nothing. Given fractions, it is exact."""
        kept, heights = list[Point](), [self.at(*corner) for corner in corners]
        for k, ((x, y), here) in enumerate(zip(corners, heights, strict=True)):
            (u, v), before = corners[k - 1], heights[k - 1]
            if before * here < 0:
                share = before / (before - here)
                kept.append((u + share * (x - u), v + share * (y - v)))
            if here >= 0:
                kept.append((x, y))
        return kept if any(height > 0 for height in heights) else []

    def reversed(self) -> Line:
        """The same line, with its other side positive."""
        return Line(-self.a, -self.b, -self.c)

    def normal(self, bounds: Bounds) -> list[Point]:
        """An arrow along (a, b) from the middle of the line, a fifth of the frame long if there is room."""
        if not (ends := self.ends(bounds)):
            return []
        left, right, bottom, top = bounds
        x, y = np.mean(ends, axis=0).tolist()
        scale = 0.2 / math.hypot(self.a / (right - left), self.b / (top - bottom))
        for start, along, low, high in ((x, self.a, left, right), (y, self.b, bottom, top)):
            if along:
                scale = min(scale, ((high if along > 0 else low) - start) / along)
        return [(x, y), (x + scale * self.a, y + scale * self.b)]


def corners_of(bounds: Bounds) -> list[Point]:
    left, right, bottom, top = bounds
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def inner_sides(corners: Sequence[Point], bounds: Bounds) -> list[list[Point]]:
    """The sides of a polygon that do not lie along the frame."""
    sides = ([corners[k - 1], corner] for k, corner in enumerate(corners))
    return [[p, q] for p, q in sides if not (p[0] == q[0] in bounds[:2] or p[1] == q[1] in bounds[2:])]


def pieces_between(lines: Iterable[Line], bounds: Bounds) -> list[list[Point]]:
    """The convex pieces into which the lines cut the frame."""
    pieces = [corners_of(bounds)]
    for line in (line for line in lines if line.a or line.b):
        pieces = [part for piece in pieces for side in (line, line.reversed()) if (part := side.clip(piece))]
    return pieces


def frame(points: Floats, lines: Iterable[Line]) -> Bounds:
    """Bounds that hold the points, given as columns, and a piece of each line that is not far from them.

    They are square, unless the two coordinates differ much in scale.
    """
    low, high = points.min(axis=1), points.max(axis=1)
    middle, half = (low + high) / 2, np.where(high > low, (high - low) / 2, 1)
    alike = half.max() <= 3 * half.min()
    if alike:
        half[:] = half.max()
    for line in lines:
        normal = np.array([line.a, line.b]) * half  # In units of the samples' own spread.
        if 0 < (size := math.hypot(*normal)) < math.inf and abs(distance := line.at(*middle) / size) <= REACH * 2**0.5:
            nearest = middle - distance * normal / size * half
            low, high = np.minimum(low, nearest), np.maximum(high, nearest)
    middle, half = (low + high) / 2, np.maximum(half, (high - low) / 2) + half / 2
    if alike:
        half[:] = half.max()
    unit = np.array([_round_number(each / 3) for each in half])
    middle, half = np.round(middle / unit) * unit, np.ceil(half / unit - 1e-9) * unit
    (left, bottom), (right, top) = (middle - half).tolist(), (middle + half).tolist()
    return left, right, bottom, top


def _round_number(least: float) -> float:
    """The first of 1, 2, 2.5, 5, 10 … or of their tenths and so on, that is no less than this."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 2.5, 5, 10) if power * factor >= least * (1 - 1e-9))


def contour(classify: Callable[[Floats], Any], bounds: Bounds) -> Iterator[list[Point]]:
    """Marching squares: in each cell of a grid, join the points on its sides at which the class changes."""
    grid = np.array(np.meshgrid(np.linspace(*bounds[:2], GRID), np.linspace(*bounds[2:], GRID)))
    ring = [np.s_[..., :-1, :-1], np.s_[..., :-1, 1:], np.s_[..., 1:, 1:], np.s_[..., 1:, :-1]]
    answers = classify(grid.reshape(2, -1)).reshape(GRID, GRID)
    cells: dict[int, list[Point]] = {}
    for first, second in zip(ring, [*ring[1:], ring[0]], strict=True):
        crossed = answers[first] != answers[second]
        near, far = grid[first][:, crossed], grid[second][:, crossed]
        for _ in range(5 if crossed.any() else 0):  # Bisect every crossed side at once.
            middle = (near + far) / 2
            same = classify(middle) == answers[first][crossed]
            near, far = np.where(same, middle, near), np.where(same, far, middle)
        for cell, (x, y) in zip(np.flatnonzero(crossed).tolist(), ((near + far).T / 2).tolist(), strict=True):
            cells.setdefault(cell, []).append((x, y))
    yield from cells.values()


def outlines(inside: Callable[[Floats], Any], bounds: Bounds) -> list[list[Point]]:
    """Polygons that cover where `inside` holds. Each follows a stretch of it from one row of a grid to the next."""
    xs, ys = np.linspace(*bounds[:2], FINE_GRID), np.linspace(*bounds[2:], FINE_GRID)
    rows = inside(np.array(np.meshgrid(xs, ys)).reshape(2, -1)).reshape(FINE_GRID, FINE_GRID)
    edges = np.array([xs[0], *(xs[1:] + xs[:-1]) / 2, xs[-1]])
    levels = np.array([ys[0], *(ys[1:] + ys[:-1]) / 2, ys[-1]]).tolist()
    strips, growing = list[list[tuple[float, float, float]]](), list[Any]()
    for row, below, above in zip(rows, levels, levels[1:], strict=False):
        stretches = edges[np.flatnonzero(np.diff(row, prepend=False, append=False))].reshape(-1, 2).tolist()
        pairs = zip(stretches, growing, strict=False)
        if len(stretches) != len(growing) or any(a >= strip[-1][1] or b <= strip[-1][0] for (a, b), strip in pairs):
            growing = [[(a, b, below)] for a, b in stretches]
            strips += growing
        for (a, b), strip in zip(stretches, growing, strict=True):
            strip.append((a, b, above))
    return [[*((a, y) for a, _, y in strip), *((b, y) for _, b, y in strip[::-1])] for strip in strips]
