"""What marking needs of a piece of work. It is built as it is needed, and once for a whole class."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial

from nnstep.core.text import Phrase
from nnstep.page.work import END, Slip, Work
from nnstep.terms.functions import Threshold
from nnstep.terms.term import Operation, Quantity, Step, Term, quantities
from nnstep.tutor.entries import Entry
from nnstep.tutor.graph import Graph, Reworking
from nnstep.tutor.lookup import index_of
from nnstep.tutor.marks import Mistake, Order
from nnstep.tutor.trivial import Triviality

PLACES = 3
BY_HAND, EXACTLY_BY_HAND = 24, 200
"""The most steps that anyone works without writing a value down: with rounding, and with exact numbers."""


class Exercise:
    """Any work can be marked by this. A subject's subclass adds its classic mistakes."""

    horizon = BY_HAND

    def __init__(self, work: Work, places: int | None) -> None:
        self.work, self.index, self._places = work, index_of(work), places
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
        """Whether the first step has a threshold, whose output is a decision."""
        terms = (value.definition for value in self.index.at(1).values())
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
        """Each slip that changes a single line, with the graph as that slip would have it."""
        return iter(self._with_slips)

    @cached_property
    def _with_slips(self) -> list[tuple[Mistake, Graph]]:
        def routes(slip: Slip, value: Quantity) -> list[Term] | None:
            return None if (term := slip.rewrite(value)) is None else [term]

        return [
            (Mistake(name, slip.what, slip.remedy), Graph(self.index, partial(routes, slip), self.graph))
            for name, slip in self.work.slips.items()
        ]

    def reruns(self, step: Step, *, settled: bool) -> Iterator[tuple[Mistake, Graph]]:
        """The whole run made again with each slip that changes more than one line.

        Unless the student's path to this step is `settled`, every slip is tried in this way.
        """
        return iter(())

    def strays(self, step: Step) -> bool:
        """Whether other values could have led to another sample at this step, or to another last step."""
        return False

    def goes_alike(self, reworking: Reworking, step: int) -> bool:
        """Whether these values lead on from this step as the key's do."""
        return True

    def shows_path(self, entries: Sequence[Entry], step: Step) -> bool:
        """Whether these answers leave no doubt about the way by which the student came to this step."""
        return False

    def triviality(self, entries: Sequence[Entry], wrong: Mapping[str, Entry]) -> Triviality:
        return Triviality(entries, wrong, decisions=False, products_only=True)

    def thresholded(self, quantity: Quantity) -> Quantity | None:
        """The input of the threshold that decides this value, if one does."""
        term = quantity.definition
        return next(quantities(term)) if isinstance(term, Operation) and isinstance(term.operator, Threshold) else None

    def remark(self, entry: Entry) -> Phrase:
        """What the subject can say of a wrong number that no slip explains."""
        return ""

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
