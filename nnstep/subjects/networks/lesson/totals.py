"""The losses of several samples together: of a batch, whose gradient is taken, and of an epoch."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from nnstep.core.text import say
from nnstep.page.blocks import Block, Note
from nnstep.page.working import Convention
from nnstep.subjects.networks.lesson.context import Context, Replay
from nnstep.subjects.networks.training.tracer import Tracer
from nnstep.terms.sums import pick, sigma
from nnstep.terms.term import Quantity

LONGEST_EPOCH = 24
"""The losses of more steps than this are not added up one by one."""


def has_epoch_total(context: Context) -> bool:
    """An epoch of one update has that update's loss."""
    model = context.model
    return bool(model.loss) and len(model.plan.order) <= LONGEST_EPOCH and len(model.batches(1)) > 1


def _ends_epoch(context: Context, replay: Replay, step: int) -> bool:
    return step == replay.tracer.last_step and replay.before.index + 1 == len(context.model.batches(1))


def epoch_total(context: Context, step: int) -> list[Quantity]:
    """The sum of an epoch's losses, each as its own step found it; if this step ends an epoch."""
    if not (has_epoch_total(context) and _ends_epoch(context, context.replay(step), step)):
        return []
    losses: list[Quantity] = []
    for each in range(step - len(context.model.plan.order) + 1, step + 1):
        tracer = context.replay(each).tracer
        [loss] = tracer.column("loss", context.last, each - tracer.done - 1)
        carried = Quantity(loss.symbol, loss.value, loss.role, each, loss.at, places=loss.places, dated=True)
        losses.append(loss if each == step else carried)
    total = sigma("t", range(len(losses)), lambda t: pick(losses, t))
    symbol = replace(context.names.plain("loss"), indices=("sum",))
    return [Quantity(symbol, total.value, "epoch_loss", step, (context.last, 1), total)]


def batch_loss(context: Context, tracer: Tracer, place: int) -> list[Quantity]:
    """The loss of the batch, at its last sample."""
    return tracer.column("cost", context.last, 0) if place + 1 == len(tracer.indices) else []


def epoch_blocks(context: Context, step: int) -> Iterator[Block]:
    if total := epoch_total(context, step):
        yield context.show.table(total, say("The epoch's loss: the sum of its steps'", "本轮的总误差：各步误差之和"))


def after_long_epoch(context: Context, replay: Replay, step: int) -> Iterator[Note]:
    model = context.model
    is_long = len(model.plan.order) > LONGEST_EPOCH and len(model.batches(1)) > 1
    if model.loss and is_long and _ends_epoch(context, replay, step):
        loss = context.show.numeral(context.run.assess(replay.after, model.plan.training)[0], "loss")
        text = say(
            "Epoch {n} ends. With its last weights the total loss is {e}.",
            "第 {n} 轮结束，按此时的权值，总误差为 {e}。",
            n=replay.before.epoch,
            e=loss,
        )
        yield Note(text, reveals=True)


def conventions(context: Context) -> Iterator[Convention]:
    names = context.names
    if context.model.loss and names.batched:
        mean = say("An update follows {j}, the mean of its samples' losses.", "每次更新依据各样本误差的平均值 {j}。")
        summed = say("An update follows {j}, the sum of its samples' losses.", "每次更新依据各样本误差之和 {j}。")
        if not context.network.learns:
            mean = say("The gradients are of {j}, the mean of the losses.", "梯度是对各样本误差的平均值 {j} 求的。")
            summed = say("The gradients are of {j}, the sum of the losses.", "梯度是对各样本误差之和 {j} 求的。")
        text = replace(mean if context.keys.batch_mean else summed, fields={"j": names.plain("cost")})
        yield Convention("batch_mean", text)
