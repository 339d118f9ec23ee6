"""The steps of a long run that come after those on the board. They are worked in floats, and replayed to be shown."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from nnstep.terms.grid import Floats
from nnstep.toolkit import fields, say

MOST_CHECKPOINTS = 200


class Run:
    def __init__(
        self,
        advance: Callable[[Floats, int], tuple[Floats, int]],
        w: Floats,
        done: int,
        last: int,
        watch: Callable[[int, int], None] | None,
    ) -> None:
        """`advance` gives the weights after a step, and its winner. `w` is what the steps that are `done` have left."""
        self._advance, self._latest, self._checkpoints = advance, (done, w), {done: w}
        self.winners: list[int] = []
        apart = (last - done) // MOST_CHECKPOINTS + 1
        with np.errstate(over="raise", invalid="raise", divide="raise"):
            for step in range(done + 1, last + 1):
                try:
                    w, winner = advance(w, step)
                except FloatingPointError:
                    cause = say(
                        "At step {n} the weights grow too large to hold, or reach length 0.",
                        "第 {n} 步的权值过大，或者长度变成了 0。",
                        n=step,
                    )
                    fields.reject(cause, say("Lower the learning rate.", "请减小学习率。"), "learning_rate")
                self.winners.append(winner)
                if watch:
                    watch(step, last)
                if step % apart == 0 or step == last:
                    self._checkpoints[step] = w

    def after(self, step: int) -> Floats:
        """The weights."""
        known = (pair for pair in (self._latest, *self._checkpoints.items()) if pair[0] <= step)
        done, w = max(known, key=lambda pair: pair[0])
        for later in range(done + 1, step + 1):
            w, _ = self._advance(w, later)
        self._latest = step, w
        return w
