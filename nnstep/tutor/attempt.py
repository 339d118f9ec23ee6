"""One student's numbers, judged in the order in which they are worked out.

The graph is worked twice. With only the right answers put in, it tells what honest rounding gives.
With all of them put in, it tells what follows from a wrong one.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import islice

from nnstep.core.numbers import decimals, exact
from nnstep.terms.names import canonical
from nnstep.terms.term import Quantity, Step
from nnstep.tutor.entries import Entry
from nnstep.tutor.exercise import Exercise
from nnstep.tutor.graph import Graph, Reworking
from nnstep.tutor.intervals import Interval, between, point, with_roundings


class Attempt:
    def __init__(self, exercise: Exercise, entries: Sequence[Entry]) -> None:
        self.exercise, self.entries = exercise, sorted(entries, key=lambda entry: entry.order)
        self._follows = exercise.follows(entry.quantity.step for entry in entries)
        self._right: dict[str, Interval] = {}
        self.written: dict[str, Interval] = {}
        self.wrong: dict[str, Entry] = {}
        self._honest = Reworking(exercise.graph, self._right, exercise.rounding, self._follows)
        self._own = self.reworking(exercise.graph)
        self._trivial = exercise.triviality(self.entries, self.wrong)
        self._alike = 0
        """The steps known to be followed by the same sample as in the key."""
        self.by_id = {entry.quantity.id: entry for entry in entries}
        for entry in self.entries:
            self._judge(entry)

    def reworking(self, graph: Graph) -> Reworking:
        """A graph with all of the student's numbers put in."""
        return Reworking(graph, self.written, self.exercise.rounding, self._follows)

    def paths(self, entry: Entry) -> Iterator[tuple[Reworking, Quantity]]:
        """The entry's value in the key's run and, after a wrong answer, in the run that this led to."""
        if entry.in_key:
            yield self._own, entry.quantity
            first = next(iter(self.wrong.values()), entry)
            if first.order[0] >= entry.order[0] or not self.has_strayed(entry.quantity.step):
                return
        if (own := self._own_run) and (value := self.exercise.counterpart(own.graph, entry.quantity)):
            yield own, value

    def has_strayed(self, step: Step) -> bool:
        """Whether the student's run may have parted from the key's before this step."""
        if not self.exercise.strays(step) or not isinstance(step, int):
            return self.exercise.strays(step)
        while self._alike + 1 < step <= self.exercise.horizon and self.exercise.goes_alike(self._own, self._alike + 1):
            self._alike += 1
        return self._alike + 1 < step

    @cached_property
    def _own_run(self) -> Reworking | None:
        answers = {
            (canonical(entry.quantity.name), entry.quantity.step): exact(entry.written.value)
            for entry in self.entries
            if math.isfinite(entry.value)
        }
        graph = self.exercise.own_run(answers)
        return self.reworking(graph) if graph else None

    def _judge(self, entry: Entry) -> None:
        key, truth = entry.quantity.id, point(float(entry.quantity.value))
        honest = entry.fits(self._honest, entry.quantity) if entry.in_key else []
        if entry.is_true or (honest and not self._is_better_explained_as_carried(entry)):
            entry.verdict = "right"
            self._right[key] = self._used_later(entry, honest or [truth])
            if not self.wrong:
                self.written[key] = self._right[key]
                return
        for reworking, quantity in islice(self.paths(entry), 1 if entry.verdict == "right" else None):
            if own := entry.fits(reworking, quantity):
                entry.trivial = entry.verdict != "right" and self._trivial.holds(entry, reworking, quantity)
                if not entry.trivial:
                    entry.verdict = "right" if entry.verdict == "right" else "carried"
                    self.written[key] = self._used_later(entry, own + honest)
                    return
                break
        if entry.verdict == "right":
            self.written[key] = self._right[key]
        else:
            self.wrong[key], self.written[key] = entry, self._wrong_interval(entry)

    def _is_better_explained_as_carried(self, entry: Entry) -> bool:
        """Whether an earlier wrong value gives this number exactly, while the right one gives it only if rounded."""
        quantity = entry.quantity
        return bool(
            self.wrong
            and entry.is_exactly(self._own, quantity)
            and not entry.meets(self._honest.to_places(entry.places).reach(quantity))
            and not self._trivial.holds(entry, self._own, quantity)
        )

    def _used_later(self, entry: Entry, intervals: list[Interval]) -> Interval:
        """What later steps may have used: the number as written, or with more digits that a calculator kept."""
        ends, value = [entry.value], entry.value
        for interval in intervals if entry.written.decimals is not None else ():
            low, high = with_roundings(interval.low, interval.high, self.exercise.rounding(entry.quantity) + 1)
            ends += [max(low, value - entry.tolerance), min(high, value + entry.tolerance)]
        return between(ends, entry.quantity.id) if math.isfinite(value) else point(value)

    def _wrong_interval(self, entry: Entry) -> Interval:
        """Where the key's value needs no rounding, a short answer is taken to be exact too."""
        places, truth = self.exercise.places(entry.quantity), entry.quantity.value
        short = isinstance(truth, Fraction) and decimals(truth, places) is not None
        if not entry.value or not math.isfinite(entry.value) or (short and (entry.written.decimals or 0) < places):
            return point(entry.value)
        return between([entry.value - entry.tolerance, entry.value + entry.tolerance], entry.quantity.id)
