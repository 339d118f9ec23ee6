"""How far each classic slip moves a candidate's answers, by code generated once from the slips themselves."""

from __future__ import annotations

import numpy as np

from nnstep.subjects.networks.homework.trial import Trial
from nnstep.subjects.networks.hook import silent
from nnstep.subjects.networks.lesson.course import Course
from nnstep.subjects.networks.mistakes.classic import SLIPS
from nnstep.subjects.networks.mistakes.slip import applicable
from nnstep.subjects.networks.training.backends import Compiled

VISIBLE = 2.0
"""A slip shows if it moves some value by so many units of the last decimal marked."""
MARKED_PLACES = 3


def unit(course: Course, role: str, most: int = MARKED_PLACES) -> float:
    """The last decimal that hand work keeps of this role."""
    return float(10.0 ** -min(course.model.places.get(role, most), most))


class Gauge(Compiled):
    """One update as straight-line code that returns, for each slip, the most that it changes a value."""

    def __init__(self, course: Course) -> None:
        super().__init__(model := course.model)
        self.course, indices = course, model.batches(1)[0]
        possible, tracer = [slip.name for slip in applicable(SLIPS.values(), model)], self._tracer(indices)
        model.network.learn(tracer.state, tracer.batch, tracer.hook)
        program, gaps = self._program(tracer), []
        values = [value for step in range(1, tracer.last_step + 1) for value in tracer.values(step)]
        for name in (name for name in possible if SLIPS[name].local and name != "at-zero"):
            moves = [
                f"abs({program.source(slipped)} - {program.source(value)}) / {unit(course, value.role)}"
                for value in values
                if (slipped := SLIPS[name].rewritten(tracer, value))
            ]
            gaps.append(f"{name!r}: max([{', '.join(moves)}])")
        self._gaps, self._size = program.function(f"{{{', '.join(gaps)}}}"), len(indices)
        self._stale = "stale-weights" in possible

    def gaps(self, trial: Trial) -> dict[str, float]:
        """In units of the last decimal marked, at the update where each is largest."""
        found = [
            self._gaps(self.pack(state), np.concatenate([batch.x, batch.d, batch.x[:1]]).T.ravel().tolist())
            for state, batch in trial.updates
            if batch.x.shape[1] == self._size
        ]
        gaps = {name: max(each[name] for each in found) for name in found[0]}
        return gaps | ({"stale-weights": self._staleness(trial)} if self._stale else {})

    def _staleness(self, trial: Trial) -> float:
        """How much a net differs when it is worked with the weights that its epoch began with."""
        forward, epoch = self.model.network.forward, len(self.model.batches(1))
        nets = (
            [forward(s, batch.x, None, silent(0))[0][0].net for s in (state, trial.updates[i - i % epoch][0])]
            for i, (state, batch) in enumerate(trial.updates)
        )
        return max(float(abs(own - stale).max()) for own, stale in nets) / unit(self.course, "net")
