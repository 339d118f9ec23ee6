"""Answers that follow from a wrong value only because it left nothing to work out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

from nnstep.terms.term import OVER, TIMES, Operation, Quantity, Term, quantities
from nnstep.tutor.entries import Entry
from nnstep.tutor.graph import Calculation, Reworking
from nnstep.tutor.intervals import NOISE, half_unit

WIPED_OUT = 0.1
"""A value or a change under this share of the key's was wiped out, not just nudged past the last place."""


class Triviality:
    def __init__(
        self, entries: Sequence[Entry], wrong: Mapping[str, Entry], *, decisions: bool, products_only: bool = False
    ) -> None:
        """`wrong` grows as the entries are judged. Where outputs are `decisions`, a 0 is an everyday answer."""
        self.entries, self.wrong, self._decisions = entries, wrong, decisions
        self._products_only = products_only
        self._empty: dict[str, bool] = {}

    def holds(self, entry: Entry, reworking: Reworking, quantity: Quantity) -> bool:
        return quantity.step in self._steps_of_zeros or self._is_wiped_out(entry, reworking, quantity)

    @cached_property
    def _steps_of_zeros(self) -> set[object]:
        """The steps with several answers, all of them 0."""
        steps: dict[object, list[float]] = {}
        for entry in self.entries:
            steps.setdefault(entry.quantity.step, []).append(entry.value)
        return {step for step, values in steps.items() if len(values) > 1 and not any(values)}

    def _is_wiped_out(self, entry: Entry, reworking: Reworking, quantity: Quantity) -> bool:
        """Whether a wrong value has made this one 0, or left nothing to add to it."""
        if (node := reworking.graph.node(quantity)) is None:
            return False
        if isinstance(route := node.routes[0], Quantity):
            if route.id in reworking.written:
                return route.id in self.wrong and self.wrong[route.id].trivial
            return reworking.follows(route.step) and self._is_wiped_out(entry, reworking, route)
        if self._products_only and not (isinstance(route, Operation) and route.operator in (TIMES, OVER)):
            return False  # A sum or a comparison may come to 0 by honest work.
        if not self._decisions and self._rounds_away(entry, reworking, node):
            return True
        return self._has_nothing_left(reworking, node)

    def _has_nothing_left(self, reworking: Reworking, node: Calculation) -> bool:
        return self._vanishes(reworking, node.quantity)

    def _rounds_away(self, entry: Entry, reworking: Reworking, node: Calculation) -> bool:
        """Whether the value, or its change, is 0 at the judged decimals and far below the key's."""
        quantity = node.quantity
        old = next((leaf for leaf in node.operands if leaf.name == quantity.name), None)
        own_base, key_base = (reworking.interval(old).centre, float(old.value)) if old else (0.0, 0.0)
        own, key = reworking.reach(quantity)[0].centre - own_base, float(quantity.value) - key_base
        unmoved = abs(entry.value - own_base) < half_unit(entry.places)
        return unmoved and abs(own) < WIPED_OUT * abs(key)

    def _is_emptied(self, reworking: Reworking, quantity: Quantity) -> bool:
        """Whether this is a wrong 0, or a 0 that one has led to."""
        if (key := quantity.id) in reworking.written:
            return key in self.wrong and not self.wrong[key].value
        if key not in self._empty:
            self._empty[key] = quantity.definition is not None and self._vanishes(reworking, quantity)
        return self._empty[key]

    def _vanishes(self, reworking: Reworking, quantity: Quantity) -> bool:
        term = quantity.definition
        if term is None or not quantity.value or abs(reworking.work_out(term).centre) > NOISE:
            return False
        return any(
            abs(reworking.work_out(factor).centre) <= NOISE
            and any(leaf.id in self.wrong or self._is_emptied(reworking, leaf) for leaf in quantities(factor))
            for factor in _factors(term)
        )


def _factors(term: Term) -> list[Term]:
    """The operands of every product in a term."""
    if not isinstance(term, Operation):
        return []
    inner = [factor for operand in term.operands for factor in _factors(operand)]
    return [*term.operands, *inner] if term.operator is TIMES else inner
