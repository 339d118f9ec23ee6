"""The decision regions of a given network with two inputs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, count
from typing import Any, NamedTuple

import numpy as np

from nnstep.core.maths import chain, listed
from nnstep.core.numbers import Number
from nnstep.core.text import say
from nnstep.page.blocks import Block, Column, Note, Row, Table
from nnstep.page.figures import Plot, Series
from nnstep.page.plane import Bounds, Line, Point, frame, pieces_between
from nnstep.reading.samples import Samples
from nnstep.subjects.networks.activations import SIGMOIDS
from nnstep.subjects.networks.kinds import Kind
from nnstep.subjects.networks.lesson.boundary import MOST_SHADES, Boundary, final_boundary, in_pieces
from nnstep.subjects.networks.lesson.context import Context
from nnstep.subjects.networks.lesson.printer import equals
from nnstep.subjects.networks.lesson.scores import NO_CLASS, classes_of, named_classes
from nnstep.subjects.networks.reading.dataset import one_hot
from nnstep.subjects.networks.training.model import Model
from nnstep.terms.term import Quantity

MOST_LINES = 6
FAR = 6
"""A crossing of two lines is left out of the picture if it is so many times as far out as all else."""
_TITLE = say("Decision regions", "决策区域")


def picture(context: Context) -> Iterator[Block]:
    """The regions of a network that only runs forward; or the boundary that training has led to."""
    if context.network.learns or context.network.kind.memory:
        return final_boundary(context)
    return _cut_by_lines(context, found) if (found := regions(context)) else _by_class(context)


def lines_of(model: Model) -> list[list[Line]]:
    """Where each first-layer unit changes its output, in fractions; if those lines alone decide the network's."""
    network, layer = model.network, model.network.layers[0]
    is_plain = type(network.kind) is Kind and layer.width == 2 and not network.preparation and not any(layer.products)
    if not is_plain or layer.size > MOST_LINES or not all(f.threshold for f in layer.activations):
        return []
    offsets = layer.with_offset(model.start, np.zeros((layer.size, 1), object))
    units = zip(model.start["weight", 1], offsets, layer.activations, strict=True)
    return [
        [Line(a, b, c - edge) for edge in sorted({f.threshold.zone, -f.threshold.zone}) if a or b]
        for (a, b), (c,), f in units
        if f.threshold
    ]


def _crossings(lines: Sequence[Line]) -> list[Point]:
    pairs = ((p, q, p.a * q.b - q.a * p.b) for p, q in combinations(lines, 2))
    return [((p.b * q.c - q.b * p.c) / size, (q.a * p.c - p.a * q.c) / size) for p, q, size in pairs if size]


def _feet(lines: Sequence[Line]) -> list[Point]:
    """Each line's nearest point to the origin."""
    return [(-a * c / (a * a + b * b), -b * c / (a * a + b * b)) for a, b, c in lines]


def points_in_regions(model: Model) -> list[Point]:
    """In each piece into which the lines cut the plane, a point that is easy to work with."""
    lines = [line for own in lines_of(model) for line in own]
    xs, ys = zip(*_crossings(lines), *_feet(lines), (0, 0), strict=True)
    box: Any = tuple(map(Fraction, (min(xs) - 2, max(xs) + 2, min(ys) - 2, max(ys) + 2)))
    return [_plain_point(piece, lines) for piece in pieces_between(lines, box)]


def _plain_point(piece: Sequence[Point], lines: Sequence[Line]) -> Point:
    """The middle of a piece, rounded as far as keeps it inside."""
    x, y = (sum(values) / len(piece) for values in zip(*piece, strict=True))
    units: Iterator[Any] = (Fraction(1, factor * 10**power) for power in count() for factor in (1, 2, 5))
    points = ((round(x / unit) * unit, round(y / unit) * unit) for unit in units)
    return next(point for point in points if _on_same_sides(point, (x, y), lines))


def _on_same_sides(first: Point, second: Point, lines: Sequence[Line]) -> bool:
    return all(line.at(*first) * line.at(*second) > 0 for line in lines)


class Region(NamedTuple):
    point: Point
    first: list[Quantity]
    """The first layer's outputs. They are the same throughout it, and so the network's are too."""
    outputs: list[Quantity]

    def as_data(self) -> dict[str, list[float]]:
        first, outputs = ([float(o.value) for o in values] for values in (self.first, self.outputs))
        return {"point": list(map(float, self.point)), "first_layer": first, "outputs": outputs}


def regions(context: Context) -> list[Region]:
    """Those of a network that only runs forward, and whose first layer draws lines."""
    if context.network.learns or not lines_of(context.model):
        return []
    points = points_in_regions(context.model)
    typed: dict[float, Any] = {float(value): value for point in points for value in point}
    samples = Samples(np.array(points, float).T, np.zeros((0, len(points))), fractions=typed)
    tracer = context.run.trace_forward(context.run.first, samples, samples.indices, [""] * len(points))
    found = (Region(p, *(tracer.column("output", n, k) for n in (1, context.last))) for k, p in enumerate(points))
    return sorted(found, key=lambda region: [o.value for o in region.first])


def _cut_by_lines(context: Context, found: Sequence[Region]) -> Iterator[Block]:
    show, names = context.show, context.names
    rows = [
        Row(
            (names.read(1, j), chain(show.net_of(context.run.first, j), "≥" if f.tie == 1 else ">", show.typed(f.zone)))
        )
        for j, own in enumerate(context.layers[0].activations)
        if (f := own.threshold)
    ]
    columns = [Column(say("Unit", "单元"), "label"), Column(say("Gives 1 where", "输出 1 的区域"))]
    title = say("Each unit that reads the inputs draws a line", "与输入相连的每个单元确定一条直线")
    yield Table(columns, rows, title, reveals=True)

    hidden = range(context.layers[0].size if context.last > 1 else 0)
    symbols = [*(names.read(1, j) for j in hidden), names.whole("output", context.last)]
    columns = [Column(say("A point in it", "区域内的一点"), "number"), *(Column(each, "number") for each in symbols)]
    rows = [
        Row((listed(map(show.typed, point)), *(show.shown([first[j]]) for j in hidden), show.shown(outputs)))
        for point, first, outputs in found
    ]
    yield Table(columns, rows, say("The regions between the lines", "各直线分出的区域"), reveals=True)
    yield _shaded(context, found)


def _shaded(context: Context, found: Sequence[Region]) -> Plot:
    """A single threshold unit's region of 1; or else a shade for each answer, with those that are classes first."""
    own_lines, last, boundary = lines_of(context.model), context.layers[-1], _boundary(context)
    lines = [line for own in own_lines for line in own]
    bounds = _frame(context, lines)
    exact: Any = tuple(map(Fraction, bounds))
    answers: dict[tuple[Number, ...], list[list[Point]]] = {}
    if last.size > 1 and classes_of(context):
        codes = one_hot(np.arange(last.size), last.size, boundary.classes.low)
        answers = {tuple(code): [] for code in codes.tolist()}
    for piece in pieces_between(lines, exact):
        inside = _plain_point(piece, lines)
        outputs = next(region.outputs for region in found if _on_same_sides(region.point, inside, lines))
        answers.setdefault(tuple(o.value for o in outputs), []).append([(float(x), float(y)) for x, y in piece])
    says_yes_or_no = last.size == 1 and last.activation.threshold
    series = [
        Series(
            equals(context.names.whole("output", context.last), context.show.outputs(np.array(answer, float))),
            in_pieces(answers[answer]),
            "area",
            "muted" if says_yes_or_no else "plain",
        )
        for answer in (answers if last.size > 1 else sorted(answers))
        if (answer == (1,) if says_yes_or_no else len(answers) <= MOST_SHADES)
    ]
    series += [
        Series(
            context.names.read(1, unit) if line is own[0] else "", Line(*map(float, line)).ends(bounds), tone="changed"
        )
        for unit, own in enumerate(own_lines)
        for line in own
    ]
    return replace(boundary.plot(series, bounds), title=_TITLE)


def _frame(context: Context, lines: Sequence[Line]) -> Bounds:
    near = np.array([*context.model.samples.x.T, *_feet(lines)], float)
    reach = FAR * max(1, abs(near).max())
    crossings = [point for point in _crossings(lines) if max(map(abs, point)) <= reach]
    return frame(np.array([*near, *crossings], float).T, ())


def _boundary(context: Context) -> Boundary:
    """Without targets that are classes, the samples are in none."""
    unknown = np.full(len(context.model.samples), NO_CLASS)
    low = context.layers[-1].activations[0].low
    return Boundary(context, classes_of(context) or named_classes(context, unknown, low))


def _by_class(context: Context) -> Iterator[Block]:
    """For any other network whose outputs name a class: by its targets, or as a threshold or a probability does."""
    last, several = context.layers[-1], len(context.model.samples) > 1
    squashes = last.activation.name in ((*SIGMOIDS, "tanh") if last.size == 1 else ("softmax",))
    decides = last.size == 1 and last.activation.threshold
    untaught = not len(context.model.samples.d) and (decides or (squashes and several))
    if not (untaught or (classes_of(context) and (several or decides))):
        return
    boundary, start = _boundary(context), context.run.first
    bounds = boundary.frame_for([])
    if not (pieces := boundary.pieces(start, bounds)) and untaught:
        return
    areas = boundary.areas(start, bounds)
    lines = (Series("", piece, "line", "changed") for piece in pieces)
    yield replace(boundary.plot([*areas, *lines], bounds), title=_TITLE)
    if not pieces:
        yield Note(boundary.why_none(start), "muted", reveals=True)
    elif not decides and not context.keys.data:  # With data, the scores have said so.
        yield Note(boundary.classes.rule, "muted")
