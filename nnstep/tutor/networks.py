"""Marking one-layer rules and networks: their slips, and the other paths that a perceptron can take."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache, partial

from nnstep.engines.training.model import Model
from nnstep.engines.training.slips import MOST_REPEATS, SLIPS, Slip, applicable
from nnstep.engines.training.tracer import Tracer
from nnstep.lessons.networks.work import NetworkWork
from nnstep.scenario.networks.slips import scene_of
from nnstep.terms.term import Quantity, Step, Term
from nnstep.tutor.exercise import BY_HAND, EXACTLY_BY_HAND, PLACES, Exercise
from nnstep.tutor.graph import Graph
from nnstep.tutor.lookup import Index
from nnstep.tutor.marks import Mistake

MOST_WORK = 4000
"""The parameter × steps that are worked again to reach one answer."""


class NetworkExercise(Exercise):
    work: NetworkWork

    def __init__(self, work: NetworkWork, places: int | None) -> None:
        super().__init__(work, places)
        self.setup, self.model = work.course.setup, work.course.model
        self.scene = scene_of(self.setup)
        self.horizon = min(EXACTLY_BY_HAND if self.model.exact else BY_HAND, MOST_WORK // self.model.size)
        self._slipped = lru_cache(2)(self._made_in)
        self._tracer = lru_cache(256)(_tracer)
        self._reruns: dict[str, Graph] = {}

    @cached_property
    def usual_places(self) -> int:
        return min(self.model.places.values(), default=PLACES)

    def slips(self, graph: Graph) -> Iterator[tuple[Mistake, Graph]]:
        return iter(self._slipped(graph))

    def _made_in(self, graph: Graph) -> list[tuple[Mistake, Graph]]:
        return [
            (_mistake(name), Graph(graph.index, partial(self._rewritten, SLIPS[name], graph), graph))
            for name in self._names
            if SLIPS[name].local
        ]

    def _rewritten(self, slip: Slip, graph: Graph, quantity: Quantity) -> list[Term] | None:
        term = slip.rewritten(self.scene, self._tracer(graph.index.work, quantity.step), quantity)
        return None if term is None else [term]

    def reruns(self, step: Step, *, settled: bool) -> Iterator[tuple[Mistake, Graph]]:
        strays = not settled and self.strays(step)
        for name in self._names if self.setup.rule else ():
            if self.horizon and (strays or not SLIPS[name].local):
                if name not in self._reruns:
                    self._reruns[name] = self._run(SLIPS[name].made_in(self.scene, self.model))
                yield _mistake(name), self._reruns[name]

    @cached_property
    def _names(self) -> list[str]:
        """The slips worth trying. Few apply to any one rule."""
        return applicable(self.scene, self.model) if self.setup.rule and self.horizon else list(SLIPS)

    def strays(self, step: Step) -> bool:
        return self.model.plan.verifies and (bool(self.model.plan.on_change) or step == "final")

    def own_run(self, answers: Mapping[tuple[str, Step], Fraction]) -> Graph | None:
        if not self.model.plan.verifies:
            return None
        pins = {**self.model.pins, **{key: value for key, value in answers.items() if key[1] not in (0, "final")}}
        return self._run(replace(self.model, pins=pins, plan=replace(self.model.plan, most_repeats=MOST_REPEATS)))

    def _run(self, model: Model) -> Graph:
        return Graph(Index(NetworkWork(self.setup, model)), self.routes)


def _mistake(name: str) -> Mistake:
    return Mistake(name, SLIPS[name].mistake, SLIPS[name].remedy)


def _tracer(work: NetworkWork, step: Step) -> Tracer:
    course = work.course
    if step == "final":
        return course.run.trace_forward(course.run.last, course.model.samples, (0,), [""])
    return course.replay(step).tracer
