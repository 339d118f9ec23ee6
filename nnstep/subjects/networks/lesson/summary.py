"""The tables that books print of a whole run: a row for each step, and a row for each epoch."""

from __future__ import annotations

from collections.abc import Sequence

from nnstep.core.text import Phrase, say
from nnstep.page.blocks import Block, Column, Kind, Row, Table
from nnstep.subjects.networks.lesson.context import Context
from nnstep.subjects.networks.lesson.verification import wrong_samples
from nnstep.subjects.networks.training.trainer import Position

_EPOCH = Column(say("Epoch", "轮"), "label")


def _worked(context: Context) -> list[tuple[str, int]]:
    """The values of a step that its row shows, each as a slot and a layer."""
    if context.names.one_layer:
        return [("net", 1), ("output", 1), ("signal", 1)]
    return (
        [("output", context.last), ("loss", context.last)] if context.model.reports_loss else [("output", context.last)]
    )


def worked_columns(context: Context, weights: Kind = "verdict") -> list[Column]:
    """A column for each of those values, and for a one-layer rule's new weights, which are of this kind."""
    columns = [Column(context.names.whole(*slot), "verdict") for slot in _worked(context)]
    if context.names.one_layer:
        columns.append(Column(say("new {w}", "新 {w}", w=context.names.whole("weight", 1)), weights))
        if "offset" in context.layers[0].learned:
            columns.append(Column(say("new {w}", "新 {w}", w=context.names.whole("offset", 1)), "verdict"))
    return columns


def summary(context: Context, steps: Sequence[int]) -> list[Block]:
    one_layer, worked = context.names.one_layer, _worked(context)
    given = [("given", 0)] + [("target", context.last)] * bool(len(context.model.samples.d))
    learns_offset = one_layer and "offset" in context.layers[0].learned
    rows, ends = [], []
    for step in steps:
        replay = context.replay(step)
        place, done = step - replay.before.step - 1, step == replay.after.step
        cells: list[Phrase] = [step, replay.before.epoch]
        cells += [context.show.shown(replay.tracer.column(slot, layer, place, 11)) for slot, layer in (*given, *worked)]
        position = replay.after if done else replay.before
        if one_layer:
            cells += [
                context.show.weight_vectors(position),
                *([context.show.offset_vector(position)] if learns_offset else []),
            ]
        rows.append(Row(cells, tone="changed" if one_layer and position.updates > replay.before.updates else "plain"))
        if done and replay.after.epoch > replay.before.epoch:
            ends.append(replay.after)
    columns = [
        Column(say("Step", "步"), "label"),
        _EPOCH,
        *(Column(context.names.whole(*slot), "number") for slot in given),
        *worked_columns(context),
    ]
    return [Table(columns, rows), *([epoch_table(context, ends)] if ends and context.network.learns else [])]


def epoch_table(context: Context, ends: Sequence[Position]) -> Table:
    """Each position is where an epoch has just ended."""
    columns, rows = [_EPOCH], [list[Phrase]([end.epoch - 1]) for end in ends]

    def add(heading: Phrase, cells: Sequence[Phrase]) -> None:
        columns.append(Column(heading, "number"))
        for row, cell in zip(rows, cells, strict=True):
            row.append(cell)

    if context.names.one_layer:
        add(say("Updates in it", "本轮调整次数"), [end.epoch_updates for end in ends])
    if context.model.plan.verifies:
        add(say("Samples wrong after it", "本轮后出错样本数"), [len(wrong_samples(context, end)) for end in ends])
    if context.model.reports_loss:
        losses = [context.run.assess(end, context.model.plan.training)[0] for end in ends]
        add(say("Total loss after it", "本轮后总误差"), [context.show.numeral(loss, "loss") for loss in losses])
    if context.names.one_layer:
        add(context.names.whole("weight", 1), [context.show.weight_vectors(end) for end in ends])
        if "offset" in context.layers[0].learned:
            add(context.names.whole("offset", 1), [context.show.offset_vector(end) for end in ends])
    return Table(columns, [Row(row) for row in rows], reveals=True)
