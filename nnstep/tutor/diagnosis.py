"""Why a number is wrong: the slips that give it, and what else can be said without guessing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from nnstep.core import numbers
from nnstep.core.maths import Numeral, chain
from nnstep.core.text import Phrase, say
from nnstep.terms.spell import Spelling, formula, shown, working
from nnstep.terms.term import Quantity, Term, evaluate
from nnstep.tutor.attempt import Attempt
from nnstep.tutor.entries import FINEST, Entry
from nnstep.tutor.graph import Graph, Reworking
from nnstep.tutor.intervals import Interval, half_unit, point
from nnstep.tutor.lookup import SEARCHED
from nnstep.tutor.marks import TRIVIAL, UNEXPLAINED, Line, Mistake

CLEAR = 10
"""A match is no accident if the error is so many times the room within which it matches."""


class Match(NamedTuple):
    mistake: Mistake
    reworking: Reworking
    agrees: bool
    """Whether the student's other answers are those of someone who makes this slip throughout."""


class Diagnosis:
    def __init__(self, attempt: Attempt) -> None:
        self.attempt, self.exercise = attempt, attempt.exercise
        self._reworkings: dict[Graph, Reworking] = {}
        self._agreement: dict[Graph, bool] = {}
        self._explained: dict[Graph, int] = {}

    def matches(self, entries: Sequence[Entry]) -> list[Match]:
        """The slips that give all of an answer's wrong numbers, the likeliest first.

        A slip gives way to one that explains more of the student's wrong answers, and then to an exact one.
        """
        matches = self._all_matches(entries)
        for merit in (self._wrongs_explained, lambda match: self._is_exact(match, entries)):
            if len(matches) > 1:
                best = max(merit(match) for match in matches if match.agrees == matches[0].agrees)
                matches = [match for match in matches if merit(match) >= best]
        return matches

    def _wrongs_explained(self, match: Match) -> int:
        if (graph := match.reworking.graph) not in self._explained:
            wrong = self.attempt.wrong.values()
            self._explained[graph] = sum(bool(self._gives(match.reworking, entry)) for entry in wrong)
        return self._explained[graph]

    def _is_exact(self, match: Match, entries: Sequence[Entry]) -> bool:
        values = ((e, self.exercise.counterpart(match.reworking.graph, e.quantity)) for e in entries)
        return all(value and entry.is_exactly(match.reworking, value) for entry, value in values)

    def _gives(self, reworking: Reworking, entry: Entry) -> list[Interval]:
        """How a slip gives the number, for someone who rounds to no fewer decimals than it has."""
        value = self.exercise.counterpart(reworking.graph, entry.quantity)
        if value and entry.places > entry.fewest:
            reworking = reworking.to_places(entry.places)
        return entry.fits(reworking, value) if value else []

    def _all_matches(self, entries: Sequence[Entry]) -> list[Match]:
        found: dict[str, Match] = {}
        if any(entry.trivial or entry.quantity.given for entry in entries):
            return []
        for reworking, _ in self.attempt.paths(entries[0]):
            for mistake, graph in self.exercise.slips(reworking.graph):
                if mistake.name not in found and (match := self._match(mistake, graph, entries)):
                    found[mistake.name] = match
        step = entries[0].quantity.step
        settled = bool(found) or self.exercise.shows_path(self.attempt.entries, step)
        for mistake, graph in self.exercise.reruns(step, settled=settled):
            match = self._match(mistake, graph, entries)
            if match and match.agrees:  # Another path is taken throughout, or not at all.
                found.setdefault(mistake.name, match)
        matches = sorted(found.values(), key=lambda match: not match.agrees)
        if not matches or not (net := self.exercise.thresholded(entries[0].quantity)):
            return matches
        # Half of all wrong nets give a threshold's other output, so that alone is little evidence of which.
        own = [*self.attempt.paths(entries[0])][-1][0].interval(net).centre
        direct = [match for match in matches if match.reworking.interval(net).centre == own]
        if any(match.agrees for match in direct):
            return direct
        return [match for match in matches if match.agrees or match in direct]

    def _match(self, mistake: Mistake, graph: Graph, entries: Sequence[Entry]) -> Match | None:
        if (reworking := self._reworkings.get(graph)) is None:
            reworking = self._reworkings[graph] = self.attempt.reworking(graph)
        clear = False
        for entry in entries:
            if not (intervals := self._gives(reworking, entry)):
                return None
            room = intervals[0].high - intervals[0].low + 2 * entry.tolerance
            clear |= abs(entry.value - float(entry.quantity.value)) >= CLEAR * room
        if graph not in self._agreement:
            self._agreement[graph] = all(self._allows(reworking, other) for other in self.attempt.entries)
        agrees = self._agreement[graph]
        return Match(mistake, reworking, agrees) if clear or agrees or len(entries) > 2 else None

    def _allows(self, reworking: Reworking, entry: Entry) -> bool:
        """False where the slip would have changed an answer that is not wrong."""
        if reworking.graph.index is self.exercise.index and self.attempt.has_strayed(entry.quantity.step):
            return True
        value = entry.verdict != "wrong" and self.exercise.counterpart(reworking.graph, entry.quantity)
        return not value or bool(entry.fits(reworking, value))

    def lines(self, entry: Entry, matches: Sequence[Match]) -> Iterator[Line]:
        """The key's working; the same with the student's numbers, if they differ; and each slip's."""
        quantity = entry.quantity
        if isinstance(quantity.definition, Quantity):  # A final weight has no working of its own.
            return
        digits = max(self.exercise.work.digits, entry.places)
        key = Spelling(quantity, digits)
        if entry.in_key and quantity.definition is not None:
            yield Line(say("Right", "正确解法"), key.formula, key.working, key.value)
        for reworking, value in [*self.attempt.paths(entry)][-1:]:
            if value.definition is not None and any(w.order < entry.order for w in self.attempt.wrong.values()):
                label: Phrase = say("From your values", "按你的数值")
                own = self._line(label, reworking, value, value.definition, digits)
                if not entry.in_key or own.working != key.working:
                    yield own
        for match in matches:
            graph = match.reworking.graph
            if (slipped := self.exercise.counterpart(graph, quantity)) and (node := graph.node(slipped)):
                is_theirs = len(matches) == 1 and self._is_exact(match, [entry])
                label = say("Yours", "你的解法") if is_theirs else match.mistake.name
                yield self._line(label, match.reworking, slipped, node.routes[0], digits)

    def _line(self, label: Phrase, reworking: Reworking, quantity: Quantity, term: Term, digits: int) -> Line:
        def numeral(operand: Quantity) -> str:
            if entry := self.attempt.by_id.get(operand.id):
                return numbers.typed(entry.written.value, digits)
            if operand.given:
                return shown(operand, digits)
            return numbers.shown(reworking.to_places(FINEST).interval(operand).centre, digits)

        value: Phrase = ""
        with suppress(ArithmeticError, ValueError):  # From the operands as shown, as a calculator has it.
            result = evaluate(term, lambda operand: Fraction(numeral(operand)))
            figure = Numeral(numbers.shown(result, digits))
            value = figure if Fraction(figure.digits) == result else chain("≈", figure)
        return Line(label, formula(term, quantity.step), working(term, numeral), value)

    def remarks(self, entries: Sequence[Entry], whole: Sequence[Entry]) -> Iterator[Phrase]:
        """Facts about an answer that no slip explains. `entries` are the wrong ones of the `whole`."""
        first = entries[0]
        if first.trivial:
            yield TRIVIAL
        elif misread := self.exercise.remark(first):
            yield misread
        elif all(map(_is_too_short, entries)):
            yield say(
                "It is right as far as it goes, but {n} decimals are wanted.",
                "写出的数位是对的，但要求保留 {n} 位小数。",
                n=self.exercise.places(first.quantity),
            )
        elif all(map(_is_cut_off, entries)):
            yield say("The last digit is cut off where it should be rounded.", "末位被直接舍去了，应当四舍五入。")
        elif step := self._elsewhere(whole):
            yield say("This is what step {n} gives.", "这是第 {n} 步的结果。", n=step)
        else:
            yield UNEXPLAINED

    def _elsewhere(self, entries: Sequence[Entry]) -> int | None:
        """The first other step with these values, where they have too many digits for that to be chance."""
        digits = sum(len(numbers.shown(entry.value, 6).strip("-0.")) for entry in entries)
        index = self.exercise.index
        if digits < 3 or not all(entry.quantity.at for entry in entries):
            return None
        for step in range(1, self.exercise.work.reach(min(SEARCHED, self.exercise.horizon)) + 1):
            others = [index.at(step).get(f"{entry.quantity.name}@{step}") for entry in entries]
            pairs = zip(entries, others, strict=True)
            if all(other and entry.meets([point(float(other.value))]) for entry, other in pairs):
                return step
        return None


def _is_too_short(entry: Entry) -> bool:
    places, truth = entry.written.decimals, point(float(entry.quantity.value))
    return bool(entry.in_key and places and entry.value and truth.meets(entry.value, half_unit(places)))


def _is_cut_off(entry: Entry) -> bool:
    truth, places = float(entry.quantity.value), entry.written.decimals or 0
    return places > 1 and truth * entry.value > 0 and 0 < abs(truth) - abs(entry.value) < 2 * half_unit(places)
