"""The tables that books print of a whole run: a row for each step, and a row for each epoch."""

from __future__ import annotations

from collections.abc import Sequence

from nnstep.core.text import Phrase, say
from nnstep.engines.training.position import Position
from nnstep.lessons.networks.course import Course
from nnstep.lessons.networks.verification import wrong_samples
from nnstep.page.blocks import Block, Column, Row, Table

_EPOCH = Column(say("Epoch", "轮"), "label")


def summary(course: Course, steps: Sequence[int]) -> list[Block]:
    last, one_layer = course.last, course.names.one_layer
    given = [("given", 0)] + [("target", last)] * bool(len(course.model.samples.d))
    worked = [("net", 1), ("output", 1), ("signal", 1)] if one_layer else [("output", last)]
    worked += [("loss", last)] * (course.model.reports_loss and not one_layer)
    learns_offset = one_layer and "offset" in course.layers[0].learned
    after = [course.whole_name(slot, 1) for slot in ["weight"] * one_layer + ["offset"] * learns_offset]
    rows, ends = [], []
    for step in steps:
        replay = course.replay(step)
        place, done = step - replay.before.step - 1, step == replay.after.step
        cells: list[Phrase] = [step, replay.before.epoch]
        cells += [course.shown(replay.tracer.column(slot, layer, place, 11)) for slot, layer in (*given, *worked)]
        position = replay.after if done else replay.before
        if one_layer:
            cells += [course.weight_vectors(position), *([course.offset_vector(position)] if learns_offset else [])]
        rows.append(Row(cells, tone="changed" if one_layer and position.updates > replay.before.updates else "plain"))
        if done and replay.after.epoch > replay.before.epoch:
            ends.append(replay.after)
    columns = [
        Column(say("Step", "步"), "label"),
        _EPOCH,
        *(Column(course.whole_name(*slot), "number") for slot in given),
        *(Column(course.whole_name(*slot), "verdict") for slot in worked),
        *(Column(say("new {w}", "新 {w}", w=name), "verdict") for name in after),
    ]
    return [Table(columns, rows), *([epoch_table(course, ends)] if ends and course.network.signal else [])]


def epoch_table(course: Course, ends: Sequence[Position]) -> Table:
    """Each position is where an epoch has just ended."""
    columns, rows = [_EPOCH], [list[Phrase]([end.epoch - 1]) for end in ends]

    def add(heading: Phrase, cells: Sequence[Phrase]) -> None:
        columns.append(Column(heading, "number"))
        for row, cell in zip(rows, cells, strict=True):
            row.append(cell)

    if course.names.one_layer:
        add(say("Updates in it", "本轮调整次数"), [end.epoch_updates for end in ends])
    if course.model.plan.verifies:
        add(say("Samples wrong after it", "本轮后出错样本数"), [len(wrong_samples(course, end)) for end in ends])
    if course.model.reports_loss:
        losses = [course.run.assess(end, course.model.plan.training)[0] for end in ends]
        add(say("Total loss after it", "本轮后总误差"), [course.numeral(loss, "loss") for loss in losses])
    if course.names.one_layer:
        add(course.whole_name("weight", 1), [course.weight_vectors(end) for end in ends])
        if "offset" in course.layers[0].learned:
            add(course.whole_name("offset", 1), [course.offset_vector(end) for end in ends])
    return Table(columns, [Row(row) for row in rows], reveals=True)
