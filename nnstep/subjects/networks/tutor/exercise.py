"""Marking one-layer rules and networks: their slips, and the other paths that a perceptron can take."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache, partial

from nnstep.subjects.networks.lesson.work import NetworkWork
from nnstep.subjects.networks.mistakes.classic import SLIPS
from nnstep.subjects.networks.mistakes.slip import MOST_REPEATS, Slip, applicable
from nnstep.subjects.networks.training.model import Model
from nnstep.subjects.networks.training.tracer import Tracer
from nnstep.terms.term import Quantity, Step, Term, quantities
from nnstep.tutor.entries import Entry
from nnstep.tutor.exercise import BY_HAND, EXACTLY_BY_HAND, PLACES, Exercise
from nnstep.tutor.graph import Calculation, Graph, Reworking
from nnstep.tutor.intervals import NOISE
from nnstep.tutor.lookup import Index, index_of
from nnstep.tutor.marks import Mistake
from nnstep.tutor.trivial import Triviality

MOST_WORK = 4000
"""The parameter × steps that are worked again to reach one answer."""


class LearningTriviality(Triviality):
    """No credit is carried from a wrong value that leaves the weights unchanged, since no work follows from it."""

    def __init__(self, index: Index, entries: Sequence[Entry], wrong: Mapping[str, Entry], *, decisions: bool) -> None:
        super().__init__(entries, wrong, decisions=decisions)
        self.index = index

    def holds(self, entry: Entry, reworking: Reworking, quantity: Quantity) -> bool:
        idle = (quantity.role == "weight" or not entry.value) and self._never_learns and self._is_no_slip
        return idle or super().holds(entry, reworking, quantity)

    @cached_property
    def _never_learns(self) -> bool:
        """Whether the sheet has signals, changes or weights, and none of them moves a weight."""
        updates = [entry for entry in self.entries if entry.quantity.role in ("signal", "change", "weight")]
        start = self.index.at(0) if updates else {}
        firsts = (start.get(f"{entry.quantity.name}@0") for entry in updates)
        return bool(updates) and all(
            entry.value == (float(first.value) if first else 0) for entry, first in zip(updates, firsts, strict=True)
        )

    @property
    def _is_no_slip(self) -> bool:
        """Whether there is more than one honest slip that made a sample look right: several wrong answers, or a 0."""
        return len(self.wrong) > 1 or any(
            not entry.value and entry.quantity.role != "output" for entry in self.wrong.values()
        )

    def _rounds_away(self, entry: Entry, reworking: Reworking, node: Calculation) -> bool:
        """A net is a sum, and may come to 0 by honest work."""
        return node.quantity.role != "net" and super()._rounds_away(entry, reworking, node)

    def _has_nothing_left(self, reworking: Reworking, node: Calculation) -> bool:
        if node.quantity.role != "weight":
            return super()._has_nothing_left(reworking, node)
        return any(self._is_emptied(reworking, leaf) for leaf in node.operands if leaf.role == "change")


class LearningExercise(Exercise):
    """For a network or an ensemble."""

    def triviality(self, entries: Sequence[Entry], wrong: Mapping[str, Entry]) -> Triviality:
        return LearningTriviality(self.index, entries, wrong, decisions=self.has_thresholds)

    def thresholded(self, quantity: Quantity) -> Quantity | None:
        """A signal is decided by its output's threshold."""
        if quantity.role == "signal" and quantity.definition is not None:
            quantity = next((leaf for leaf in quantities(quantity.definition) if leaf.role == "output"), quantity)
        return super().thresholded(quantity)


class NetworkExercise(LearningExercise):
    work: NetworkWork

    def __init__(self, work: NetworkWork, places: int | None) -> None:
        super().__init__(work, places)
        self.setup, self.model = work.context.setup, work.context.model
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
        local = (slip for slip in self._slips if slip.local)
        return [(_mistake(slip), Graph(graph.index, partial(self._rewritten, slip, graph), graph)) for slip in local]

    def _rewritten(self, slip: Slip, graph: Graph, quantity: Quantity) -> list[Term] | None:
        term = slip.rewritten(self._tracer(graph.index.work, quantity.step), quantity)
        return None if term is None else [term]

    def reruns(self, step: Step, *, settled: bool) -> Iterator[tuple[Mistake, Graph]]:
        strays = not settled and self.strays(step)
        for slip in self._slips if self.setup.rule else ():
            if self.horizon and (strays or not slip.local):
                if slip.name not in self._reruns:
                    self._reruns[slip.name] = self._run(slip.made_in(self.model))
                yield _mistake(slip), self._reruns[slip.name]

    @cached_property
    def _slips(self) -> list[Slip]:
        """The mistakes worth trying. For a one-layer rule most can be ruled out at once."""
        slips = list(SLIPS.values())
        return applicable(slips, self.model) if self.setup.rule and self.horizon else slips

    def strays(self, step: Step) -> bool:
        return self.model.plan.verifies and (bool(self.model.plan.on_change) or step == "final")

    def goes_alike(self, reworking: Reworking, step: int) -> bool:
        """Whether these values change the weights at this step just when the key's do."""
        weights = [value for value in self.index.at(step).values() if value.role == "weight" and value.definition]
        before = [self.index.at(step - 1).get(f"{value.name}@{step - 1}", value) for value in weights]
        pairs = list(zip(weights, before, strict=True))
        changed = any(
            abs(reworking.interval(new).centre - reworking.interval(old).centre) > NOISE for new, old in pairs
        )
        return changed == any(new.value != old.value for new, old in pairs)

    def shows_path(self, entries: Sequence[Entry], step: Step) -> bool:
        """Whether the answers hold the weights of every step before this one."""
        steps = {entry.quantity.step for entry in entries if entry.quantity.role == "weight"}
        return isinstance(step, int) and step <= len(steps) + 1 and steps.issuperset(range(1, step))

    def own_run(self, answers: Mapping[tuple[str, Step], Fraction]) -> Graph | None:
        if not self.model.plan.verifies:
            return None
        pins = {**self.model.pins, **{key: value for key, value in answers.items() if key[1] not in (0, "final")}}
        return self._run(replace(self.model, pins=pins, plan=replace(self.model.plan, most_repeats=MOST_REPEATS)))

    def _run(self, model: Model) -> Graph:
        return Graph(index_of(NetworkWork(self.setup, model)), self.routes)


def _mistake(slip: Slip) -> Mistake:
    return Mistake(slip.name, slip.mistake, slip.remedy)


def _tracer(work: NetworkWork, step: Step) -> Tracer:
    context = work.context
    if step == "final":
        return context.run.trace_forward(context.run.last, context.model.samples, (0,), [""])
    return context.replay(step).tracer
