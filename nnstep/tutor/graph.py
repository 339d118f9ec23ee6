"""A run's values joined up across its steps, and that graph worked again with a student's numbers."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from nnstep.core.numbers import decimals, exact
from nnstep.terms.spell import as_printed
from nnstep.terms.term import Quantity, Step, Term, quantities
from nnstep.tutor.lookup import UNNAMED, Index
from nnstep.tutor.spans import Span, maybe_rounded, point, worked

REMEMBERED = 8
"""The results that a node keeps, so that a class shares those which no one's answers touch."""


@dataclass(eq=False)
class Node:
    """A value, and the ways to work it out. The first is the lesson's."""

    quantity: Quantity
    routes: Sequence[Term]
    results: dict[tuple[object, ...], Span] = field(default_factory=dict)
    """What was gone on with, by what the operands were."""
    latest: tuple[tuple[object, ...], list[Span]] = ((), [])
    """The operands when it was last judged, and what it could come to."""

    @cached_property
    def operands(self) -> dict[Quantity, str]:
        """What it reads, with their ids."""
        return {leaf: leaf.id for route in self.routes for leaf in quantities(route) if leaf.role not in UNNAMED}


class Graph:
    def __init__(self, index: Index, routes: Callable[[Quantity], Sequence[Term] | None], base: Graph | None = None):
        """Where `routes` gives None, the value is as in the base graph, or as the lesson has it."""
        self.index, self._routes, self._base = index, routes, base
        self._nodes: dict[str, Node] = {}
        self._fixed: dict[tuple[Quantity, int], Span] = base._fixed if base else {}

    def node(self, quantity: Quantity) -> Node | None:
        """The node of a value, which may have been carried over from its step. A given value has none."""
        if (node := self._nodes.get(key := quantity.id)) is not None:
            return node
        if quantity.definition is None and not quantity.given:
            quantity = self.index.at(quantity.step).get(key, quantity)
        if quantity.definition is None:
            return None
        routes = self._routes(quantity)
        node = (not routes and self._base and self._base.node(quantity)) or Node(
            quantity, routes or [quantity.definition]
        )
        self._nodes[key] = node
        return node

    def fixed(self, quantity: Quantity, places: int) -> Span:
        """A value that is not worked out again. Even a given one, such as 1/3, may have been rounded."""
        if (span := self._fixed.get((quantity, places))) is None:
            span = point(float(quantity.value))
            if not quantity.given or decimals(exact(quantity.value)) is None:
                span = maybe_rounded(span, places, quantity.id)
            self._fixed[quantity, places] = span
        return span


@dataclass(eq=False)
class Reworking:
    """The graph with some values put in. Each of the others may have been rounded or not."""

    graph: Graph
    written: Mapping[str, Span]
    """It may grow, in the order in which the values are worked out."""
    places: Callable[[Quantity], int]
    follows: Callable[[Step], bool]
    """Whether to work again a value that is carried over from this step."""
    upper: bool = False
    least: int = 0
    """The fewest decimals of a value that is left out, unless the scenario rounds it."""
    parts: int | None = None
    """The decimals that products, brackets and powers of e within a line may have been rounded to."""
    _variants: dict[tuple[int, int | None], Reworking] = field(default_factory=dict, init=False)
    _spans: dict[str, Span] = field(default_factory=dict, init=False)

    def to_places(self, least: int, parts: int | None = None) -> Reworking:
        """The same for someone who rounds to other decimals."""
        if (least, parts) not in self._variants:
            self._variants[least, parts] = replace(self, least=least, parts=parts)
        return self._variants[least, parts]

    def reach(self, quantity: Quantity) -> list[Span]:
        """What the value can come to from those before it, by each route."""
        if (node := self.graph.node(quantity)) is None:
            return [point(float(quantity.value))]
        inputs = (self.upper, self.parts, *map(self.span, node.operands))
        if node.latest[0] != inputs:  # Most slips change neither a value's formula nor its operands.
            node.latest = inputs, [self.work_out(route) for route in node.routes]
        spans = node.latest[1]
        if not self.upper and any(span.forks for span in spans):
            return spans + self._other_side.reach(quantity)
        return spans

    def work_out(self, term: Term) -> Span:
        printed = term if self.parts is None else as_printed(term)
        return worked(printed, self.span, upper=self.upper, places=self.parts)

    def _places(self, quantity: Quantity) -> int:
        return max(self.places(quantity), self.least if quantity.places is None else 0)

    def span(self, quantity: Quantity) -> Span:
        """What was gone on with."""
        if quantity.role in UNNAMED or (quantity.given and quantity.id not in self.written):
            return self.graph.fixed(quantity, self._places(quantity))
        if (span := self._spans.get(key := quantity.id)) is not None:
            return span
        waiting = [(quantity, key)]
        while waiting:  # A run is far deeper than Python's stack.
            value, key = waiting[-1]
            if key not in self._spans and (earlier := self._settle(value, key)):
                waiting += earlier
            else:
                waiting.pop()
        return self._spans[key]

    def _settle(self, value: Quantity, key: str) -> list[tuple[Quantity, str]]:
        """Find the value's span; or else return the operands that it must wait for."""
        spans = self._spans
        if key in self.written:
            spans[key] = self.written[key]
            return []
        node = self.graph.node(value) if value.definition or self.follows(value.step) else None
        if node is None:
            spans[key] = self.graph.fixed(value, self._places(value))
        elif earlier := [pair for pair in node.operands.items() if pair[1] not in spans]:
            return earlier
        else:
            spans[key] = self._result(node, key)
        return []

    def _result(self, node: Node, key: str) -> Span:
        inputs = (self.upper, self.least, self.parts, *map(self._spans.__getitem__, node.operands.values()))
        if (span := node.results.pop(inputs, None)) is None:
            quantity = node.quantity
            span = point(float(quantity.value)) if quantity.pinned else self.work_out(node.routes[0])
            span = maybe_rounded(span, self._places(quantity), key)
            if len(node.results) == REMEMBERED:
                del node.results[next(iter(node.results))]
        node.results[inputs] = span
        return span

    @cached_property
    def _other_side(self) -> Reworking:
        return replace(self, upper=True)
