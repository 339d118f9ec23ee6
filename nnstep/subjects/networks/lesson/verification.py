"""A perceptron's check of all samples at once: a row of weights times a matrix of samples."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from nnstep.core.maths import Array, Fenced, Maths, chain
from nnstep.core.text import Phrase, counted, say
from nnstep.page.blocks import Block, Equation, Note
from nnstep.subjects.networks.lesson import perceptrons, remarks
from nnstep.subjects.networks.lesson.context import Context
from nnstep.subjects.networks.lesson.printer import array, equals, numbered
from nnstep.subjects.networks.training.trainer import Position
from nnstep.terms.spell import Spelling

MOST_SIDE = 8
"""The most samples, inputs or units for which the matrices are written out."""


def wrong_samples(context: Context, position: Position) -> list[int]:
    training = context.model.plan.training
    outputs = context.run.assess(position, training)[1]
    return [training[k] for k in np.flatnonzero((outputs != context.model.samples.d.T[list(training)]).any(axis=1))]


def still_wrong(wrong: list[int]) -> Phrase:
    count = counted(len(wrong), "sample is", "samples are", "个样本")
    return say("{count} still wrong: {which}", "仍有 {count}输出错误：{which}", count=count, which=numbered(wrong))


def after_epoch(context: Context, position: Position) -> Iterator[Block]:
    """The end of an epoch that is not the last."""
    if context.model.plan.on_change == "restart":  # There every change ends one.
        return
    yield from matrix_product(context, position)
    text = say(
        "After epoch {n}, {wrong}. Another epoch begins.",
        "第 {n} 轮结束后{wrong}，因此开始新的一轮。",
        n=position.epoch - 1,
        wrong=still_wrong(wrong_samples(context, position)),
    )
    yield Note(text, reveals=True)


def matrix_product(context: Context, position: Position) -> Iterator[Block]:
    layer, training = context.layers[0], context.model.plan.training
    if max(len(training), layer.width, layer.size) > MOST_SIDE:
        return
    tracer = context.run.trace_forward(position, context.model.samples, training, [str(k + 1) for k in training])
    if context.names.augmented:
        yield from perceptrons.all_margins(context, position, tracer)
        return
    show, units, places = context.show, range(layer.size), range(len(training))

    def matrix(slot: str, number: int) -> Array:
        columns = [tracer.column(slot, number, place) for place in places]
        return array([show.shown([cell]) for cell in row] for row in zip(*columns, strict=True))

    def parameters(slot: str, width: int) -> Array:
        return array([show.parameter(position, slot, 1, j, i) for i in range(width)] for j in units)

    net, out, d = (context.names.whole(slot, 1) for slot in ("net", "output", "target"))
    product: list[Maths | str] = [net, "=", parameters("weight", layer.width), matrix("input", 0)]
    if layer.offset:
        single = show.parameter(position, "offset", 1, 0)
        bare = Fenced(single) if single.digits[0] == "-" else single
        product += ["+" if layer.offset == "bias" else "−", bare if layer.size == 1 else parameters("offset", 1)]
    nets = [cell for place in places for cell in tracer.column("net", 1, place)]
    sign = "≈" if any(Spelling(cell, context.digits).approximate for cell in nets) else "="
    errors = tracer.batch.d - tracer.noted["output", 1][0]
    error_matrix = array([show.typed(errors.at(j, k).value) for k in places] for j in units)
    text = say(
        "All samples at once: the weights times a matrix with a column for each.",
        "一次检验全部样本：用权值乘以样本矩阵，每一列是一个样本。",
    )
    yield Note(text, reveals=True)
    yield Equation(chain(*product, sign, matrix("net", 1)), reveals=True)
    if show.has_contest:
        yield perceptrons.winners(context, tracer)
        return
    yield Equation(equals(out, matrix("output", 1)), reveals=True)
    yield Equation(equals(chain(d, "−", out), error_matrix), reveals=True)
    yield from (Note(tie, reveals=True) for place in places for tie in remarks.ties(context, tracer, place))
