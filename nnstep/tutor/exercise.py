"""What marking needs of a piece of work. It is built as it is needed, and once for a whole class."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from nnstep.page.work import END, Work
from nnstep.terms.functions import Threshold
from nnstep.terms.term import Operation, Quantity, Step, Term
from nnstep.tutor.graph import Graph, Reworking
from nnstep.tutor.lookup import Index
from nnstep.tutor.marks import Mistake, Order
from nnstep.tutor.spans import NOISE

PLACES = 3
BY_HAND, EXACTLY_BY_HAND = 24, 200
"""The most steps that anyone works without writing a value down: with rounding, and with exact numbers."""


class Exercise:
    """Any work can be marked by this. A subclass knows its algorithm's slips."""

    horizon = BY_HAND

    def __init__(self, work: Work, places: int | None) -> None:
        self.work, self.index, self._places = work, Index(work), places
        self._orders: dict[Step, dict[str, int]] = {}

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.index, self.routes)

    def routes(self, quantity: Quantity) -> Sequence[Term] | None:
        """The ways to work a value out, if there are more than the lesson's."""
        return None

    def asks(self, typed: str) -> bool:
        return self.index.knows(typed)

    def places(self, quantity: Quantity) -> int:
        """The fewest decimals at which a value is judged."""
        if self._places is not None:
            return self._places
        return self.usual_places if quantity.places is None else quantity.places

    @cached_property
    def usual_places(self) -> int:
        return PLACES

    def rounding(self, quantity: Quantity) -> int:
        """The fewest decimals that it may have been rounded to on the way."""
        places = self.places(quantity)
        return places if quantity.places is None else min(places, quantity.places)

    @cached_property
    def has_thresholds(self) -> bool:
        """Whether outputs are decisions, after which a signal of 0 and unchanged weights are everyday."""
        terms = (value.definition for value in self.index.at(1).values() if value.role == "output")
        return any(isinstance(term, Operation) and isinstance(term.operator, Threshold) for term in terms)

    def order(self, quantity: Quantity) -> Order:
        if (step := quantity.step) not in self._orders:
            self._orders[step] = {key: place for place, key in enumerate(self.index.at(step))}
        return END if step == "final" else step, self._orders[step][quantity.id]

    def follows(self, answered: Iterable[Step]) -> Callable[[Step], bool]:
        """Tells whether a step is near enough to an answer, or to the start, to have been worked by hand."""
        steps = sorted({0, *(step for step in answered if isinstance(step, int))})
        return lambda step: step == "final" or step - steps[bisect_right(steps, step) - 1] <= self.horizon

    def slips(self, graph: Graph) -> Iterator[tuple[Mistake, Graph]]:
        """Each slip, made in this graph."""
        return iter(())

    def reruns(self, step: Step, *, settled: bool) -> Iterator[tuple[Mistake, Graph]]:
        """Each slip's own run: of those that have no other form or, unless it is settled, of all."""
        return iter(())

    def strays(self, step: Step) -> bool:
        """Whether other values could have led to another sample at this step, or to another last step."""
        return False

    def goes_alike(self, reworking: Reworking, step: int) -> bool:
        """Whether these values change the weights at this step just when the key's do."""
        weights = [value for value in self.index.at(step).values() if value.role == "weight" and value.definition]
        before = [self.index.at(step - 1).get(f"{value.name}@{step - 1}", value) for value in weights]
        pairs = list(zip(weights, before, strict=True))
        changed = any(abs(reworking.span(new).centre - reworking.span(old).centre) > NOISE for new, old in pairs)
        return changed == any(new.value != old.value for new, old in pairs)

    def own_run(self, answers: Mapping[tuple[str, Step], Fraction]) -> Graph | None:
        """The run that these values lead to, where values decide which sample comes next."""
        return None

    def has(self, graph: Graph, step: Step) -> bool:
        """Whether a graph's run has this step. Another run than the key's is followed only so far."""
        work = graph.index.work
        if work is self.work or step == 0:
            return True
        farthest = min(3 * self.work.reach(self.horizon) + 12, self.horizon)
        return work.reach(farthest + 1) <= farthest if step == "final" else step <= work.reach(min(step, farthest))

    def counterpart(self, graph: Graph, quantity: Quantity) -> Quantity | None:
        """The value with the same id in a graph."""
        if graph.index is self.index:
            return quantity
        return graph.index.at(quantity.step).get(quantity.id) if self.has(graph, quantity.step) else None
