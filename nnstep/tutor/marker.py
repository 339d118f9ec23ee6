"""Marks answers: a whole sheet of them, or one at a time."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

from nnstep.catalog import own
from nnstep.core import numbers as numerals
from nnstep.core.maths import Maths, Numeral, listed
from nnstep.core.problem import Fault, Problem, refuse
from nnstep.core.text import Phrase, first_few, plain, say
from nnstep.page.work import END, Work
from nnstep.terms.names import canonical, split_id
from nnstep.terms.spell import shown
from nnstep.terms.term import Quantity, Step
from nnstep.tutor.attempt import Attempt
from nnstep.tutor.diagnosis import Diagnosis
from nnstep.tutor.entries import Entry
from nnstep.tutor.exercise import Exercise
from nnstep.tutor.lookup import PastTheEnd
from nnstep.tutor.marks import VERDICTS, Mark, Marked
from nnstep.tutor.questions import questions_of
from nnstep.tutor.written import read_numbers

LONG_VECTOR = 12
_SLIP_LEFT_OUT = say(
    "The scenario's `slip` is left out: answers are marked against the true working.",
    "批改时不采用场景中的 `slip`，一律以正确的计算为准。",
)


_SPARE_ROWS = say("Answers in rounds that the method does not need are not counted.", "写在多余轮次中的答案不计分。")


def marker_of(work: Work, places: int | None = None) -> Marker:
    return own(work.algorithm, Marker)(work, places)


class Marker:
    """One marker serves any number of students, who share what it has worked out."""

    def __init__(self, work: Work, places: int | None = None) -> None:
        """Answers are judged at no fewer decimals than `places`: by default the scenario's `round`, or 3."""
        given, work = work, work.without_slip()
        self.work, self.notices = work, [*work.notices] if work is given else [_SLIP_LEFT_OUT, *work.notices]
        self.exercise = own(work.algorithm, Exercise)(work, places)
        self._resolved: dict[str, list[Quantity]] = {}
        self._known: dict[str, bool] = {}

    def mark(self, answers: Mapping[str, Any]) -> list[Mark]:
        """A mark for each answer that is not empty, in order. One that cannot be read is a Problem."""
        marked = self.mark_readable(answers)
        refuse(marked.faults)
        return list(marked.marks)

    def mark_readable(self, answers: Mapping[str, Any]) -> Marked:
        """The same, but an answer that cannot be read is set aside and the others are marked."""
        numbers, listings = dict[str, list[Entry]](), list[Any]()
        faults, past, unanswered = list[Fault](), dict[str, Problem](), 0
        spare_rows = False
        for typed, answer in answers.items():
            if answer in (None, "", "~"):
                unanswered += self.knows(typed)
                continue
            try:
                if listing := self.read_list(typed, answer):
                    listings.append(listing)
                else:
                    numbers[typed] = self._entries(typed, answer, past)
            except Problem as problem:
                if any(fault.file for fault in problem.faults):  # The scenario is at fault.
                    raise
                if not self.knows(typed) and canonical(typed) in self._worksheet_ids:
                    spare_rows = True
                    continue
                faults += _about(typed, problem)
                unanswered += self.knows(typed)
        attempt = Attempt(self.exercise, [entry for entries in numbers.values() for entry in entries])
        spare = False
        for typed, no_step in past.items():
            if typed in numbers and not (
                attempt.wrong.keys() - _ids(numbers, past) and any(attempt.paths(numbers[typed][0]))
            ):
                if numbers.keys() - past.keys() and self._is_on_the_worksheet(numbers[typed][0].quantity.step):
                    spare = True
                else:
                    faults += _about(typed, no_step)
                del numbers[typed]
        diagnosis = Diagnosis(attempt)
        marks = {typed: self._mark(typed, entries, diagnosis) for typed, entries in numbers.items()}
        marks |= {mark.id: mark for mark in self.mark_lists(listings, attempt)}
        notices = [*self.notices, _past_the_end(self.work.reach(END))] if spare else self.notices
        notices = [*notices, _SPARE_ROWS] if spare_rows else notices
        return Marked([marks[typed] for typed in answers if typed in marks], faults, unanswered, notices)

    def read_list(self, typed: str, answer: Any) -> Any:
        """The answer as it is read, if this id names a list of things and no number; else None."""
        return None

    def mark_lists(self, listings: Sequence[Any], attempt: Attempt) -> Iterable[Mark]:
        return ()

    def _is_on_the_worksheet(self, step: Step) -> bool:
        return isinstance(step, int) and step <= self._worksheet_steps

    @cached_property
    def _worksheet_ids(self) -> set[str]:
        return {canonical(value.id) for value in questions_of(self.work.worksheet()).on_sheet()}

    @cached_property
    def _worksheet_steps(self) -> int:
        return self.work.worksheet().reach(END)

    def knows(self, typed: str) -> bool:
        """Whether this id names anything in the key."""
        if typed not in self._known:
            self._known[typed] = self.exercise.asks(typed)
        return self._known[typed]

    def _resolve(self, typed: str) -> list[Quantity]:
        if typed not in self._resolved:
            self._resolved[typed] = self.exercise.index.resolve(typed)
        return self._resolved[typed]

    def _entries(self, typed: str, answer: Any, past: dict[str, Problem]) -> list[Entry]:
        """An answer's numbers. One past the key's last step is noted: a slip may have led there."""
        exercise = self.exercise
        try:
            values = like = self._resolve(typed)
        except PastTheEnd as problem:
            name, step = split_id(typed)
            assert isinstance(step, int)
            past[typed], like = problem, self._resolve(f"{name}@{self.work.reach(END)}")
            values = [replace(value, step=step) for value in like]
        entries = []
        for value, model, figure in zip(values, like, read_numbers(answer, values), strict=True):
            step, place = exercise.order(model)
            order = (value.step if isinstance(value.step, int) else step, place)
            entries.append(Entry(value, figure, order, exercise.places(value), value is model))
        return entries

    def _mark(self, typed: str, entries: Sequence[Entry], diagnosis: Diagnosis) -> Mark:
        verdict = max((entry.verdict for entry in entries), key=VERDICTS.index)
        worst = [entry for entry in entries if entry.verdict == verdict]
        first, values = worst[0], [entry.quantity for entry in entries]
        digits = max(self.work.digits, first.places)
        mark = Mark(
            typed,
            verdict,
            _data([entry.value for entry in entries], first.quantity),
            _data([float(value.value) + 0.0 for value in values], first.quantity) if first.in_key else None,
            _written(entries, digits),
            _vector([Numeral(shown(value, digits)) for value in values]) if first.in_key else "—",
            min(entry.order for entry in worst),
            quantity=first.quantity,
        )
        if verdict != "wrong":
            return mark
        matches = diagnosis.matches(worst)
        notes: list[Phrase] = [] if matches else list(diagnosis.remarks(worst, entries))
        if len(entries) > 1:
            names = first_few([entry.quantity.symbol for entry in worst], LONG_VECTOR)
            notes.insert(0, say("The wrong parts: {names}.", "错误的分量：{names}。", names=names))
        mistakes = [match.mistake for match in matches]
        return replace(
            mark,
            mistakes=mistakes,
            notes=notes,
            trivial=first.trivial,
            doubted=sum(not m.agrees for m in matches),
            workings=partial(diagnosis.lines, first, matches),
        )


def _past_the_end(last: int) -> Phrase:
    return say(
        "The run ends at step {n}. Answers in the spare steps after it are not counted.",
        "计算到第 {n} 步就已结束，写在此后各步中的答案不计分。",
        n=last,
    )


def _about(typed: str, problem: Problem) -> list[Fault]:
    return [replace(fault, key=(typed,)) for fault in problem.faults]


def _ids(numbers: Mapping[str, Sequence[Entry]], typed: Mapping[str, object]) -> set[str]:
    return {entry.quantity.id for name in typed for entry in numbers.get(name, ())}


def _data(values: list[float], like: Quantity) -> Any:
    data = [int(value) if like.whole and value.is_integer() else value for value in values]
    return data if len(data) > 1 else data[0]


def _as_written(entry: Entry, digits: int) -> str:
    """Arithmetic that is wrong comes with its value."""
    text, value = entry.written.text, entry.written.value
    if entry.verdict == "wrong" and entry.written.is_arithmetic:
        result = numerals.shown(value, digits)
        text += f" {'=' if Fraction(result) == value else '≈'} {result}"
    return text.replace("-", "−")


def _written(entries: Sequence[Entry], digits: int) -> Phrase:
    texts = [_as_written(entry, digits) for entry in entries]
    if len(texts) == 1:
        return texts[0]
    return plain(say("({parts})", "({parts})", parts=first_few(texts, LONG_VECTOR, ", ")))


def _vector(parts: list[Maths]) -> Maths:
    return parts[0] if len(parts) == 1 else listed(parts, most=LONG_VECTOR)
