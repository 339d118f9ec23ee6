"""The loss curve."""

from __future__ import annotations

import math
from collections.abc import Iterator

from nnstep.core.text import say
from nnstep.page.figures import Plot, Series
from nnstep.subjects.networks.lesson.context import Context


def loss_curve(context: Context) -> Iterator[Plot]:
    run = context.run
    if not context.model.reports_loss or run.last.epoch <= 3:
        return
    positions = {position.epoch - 1: position for position in (*run.epoch_starts, run.last) if not position.begun}
    losses = [(float(epoch), float(run.assess(p, context.model.plan.training)[0])) for epoch, p in positions.items()]
    points = [point for point in losses if math.isfinite(point[1])]
    if len(points) < 2:
        return
    least, most = min(loss for _, loss in points), max(loss for _, loss in points)
    title, log_y = say("Total loss after each epoch", "每轮结束后的总误差"), least > 0 and most > 100 * least
    yield Plot("loss", title, say("epoch", "轮数"), context.names.plain("loss"), [Series("", points)], log_y=log_y)
