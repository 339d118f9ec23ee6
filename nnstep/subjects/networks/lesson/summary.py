"""The tables that books print of a whole run: a row for each step, and a row for each epoch."""

from __future__ import annotations

from collections.abc import Sequence

from nnstep.core.text import Phrase, say
from nnstep.page.blocks import Block, Column, Kind, Row, Table
from nnstep.subjects.networks.lesson.course import Course
from nnstep.subjects.networks.lesson.verification import wrong_samples
from nnstep.subjects.networks.training.trainer import Position

_EPOCH = Column(say("Epoch", "轮"), "label")


def _worked(course: Course) -> list[tuple[str, int]]:
    """The values of a step that its row shows, each as a slot and a layer."""
    if course.names.one_layer:
        return [("net", 1), ("output", 1), ("signal", 1)]
    return [("output", course.last), ("loss", course.last)] if course.model.reports_loss else [("output", course.last)]


def worked_columns(course: Course, weights: Kind = "verdict") -> list[Column]:
    """A column for each of those values, and for a one-layer rule's new weights, which are of this kind."""
    columns = [Column(course.whole_name(*slot), "verdict") for slot in _worked(course)]
    if course.names.one_layer:
        columns.append(Column(say("new {w}", "新 {w}", w=course.whole_name("weight", 1)), weights))
        if "offset" in course.layers[0].learned:
            columns.append(Column(say("new {w}", "新 {w}", w=course.whole_name("offset", 1)), "verdict"))
    return columns


def summary(course: Course, steps: Sequence[int]) -> list[Block]:
    one_layer, worked = course.names.one_layer, _worked(course)
    given = [("given", 0)] + [("target", course.last)] * bool(len(course.model.samples.d))
    learns_offset = one_layer and "offset" in course.layers[0].learned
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
        *worked_columns(course),
    ]
    return [Table(columns, rows), *([epoch_table(course, ends)] if ends and course.network.learns else [])]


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
