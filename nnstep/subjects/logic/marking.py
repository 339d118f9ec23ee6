"""Marks for a design. The student's own weights are put through the truth table, and never compared with the key's."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, TypeVar

from nnstep.core.maths import Word
from nnstep.core.problem import Fault, Problem, quoted
from nnstep.core.text import Phrase, join, say
from nnstep.subjects.logic import mistakes
from nnstep.subjects.logic import notation as n
from nnstep.subjects.logic.answers import (
    Inequality,
    Name,
    Numbers,
    name_of,
    read_inequality,
    read_layer,
    read_rows,
    read_vector,
    read_yes_or_no,
)
from nnstep.subjects.logic.design import is_separable
from nnstep.subjects.logic.lesson import Design
from nnstep.subjects.logic.questions import answer_of, key_of, role_of, stands_for
from nnstep.subjects.logic.units import Network, Unit, net
from nnstep.terms.term import Quantity
from nnstep.tutor.marker import Marker
from nnstep.tutor.marks import Answered, Mark, Marked, Mistake, Verdict

T = TypeVar("T")


class DesignMarker(Marker):
    work: Design

    def name(self, typed: str) -> Name | None:
        return name_of(typed, len(self.work.table.x), self.work.table.inputs)

    def knows(self, typed: str) -> bool:
        return self.name(typed) is not None

    def meaning(self, typed: str) -> list[Quantity] | None:
        return [Quantity(Word(name.id), 0, "")] if (name := self.name(typed)) else None

    def mark_readable(self, answers: Mapping[str, Any], *, diagnose: bool = True) -> Marked:
        written = {typed: answer for typed, answer in answers.items() if answer not in (None, "", "~")}
        sheet = _Sheet(self.work, {name.id: (t, name, a) for t, a in written.items() if (name := self.name(t))})
        marks = {mark.id: mark for mark in sheet.marks()}
        unknown = [self._unknown(typed) for typed in written if not self.knows(typed)]
        return Marked([marks[typed] for typed in answers if typed in marks], [*sheet.faults, *unknown])

    def _unknown(self, typed: str) -> Fault:
        cause = say("{id} is not asked for.", "题目不要求回答 {id}。", id=quoted(typed))
        remedy = say(
            "Give w and theta, or W1, theta1, W2 and theta2. Every row is checked from those.",
            "请给出 w 和 theta，或 W1、theta1、W2 和 theta2，各行会据此验证。",
        )
        return Fault(cause, remedy, (typed,))


class _Sheet:
    """One student's answers: by each one's name, what was typed for it, that name, and the answer."""

    def __init__(self, work: Design, lines: dict[str, tuple[str, Name, Any]]) -> None:
        self.work, self.table, self.lines, self.key = work, work.table, lines, key_of(work)
        self.faults: list[Fault] = []
        self.given: dict[str, Any] = {}
        self.apart = self._weights_apart()

    def marks(self) -> Iterator[Mark]:
        yield from self._inequalities()
        if (said := self._read("separable", read_yes_or_no)) is not None:
            is_right = said != bool(self.work.network.hidden)
            reason = [self.work.verdict(), self.work.steps.stages[1].outcome if said else self._one_that_works()]
            yield replace(self._mark("separable", is_right, notes=[] if is_right else reason), one_of_many=not is_right)
        yield from self._one_unit()
        yield from self._two_layers()

    def _read(self, name: str, read: Callable[[Any], T]) -> T | None:
        """An answer, if it is there and can be read."""
        if name not in self.lines:
            return None
        try:
            self.given[name] = value = read(self.lines[name][2])
        except Problem as problem:
            self.faults += [replace(fault, key=(self.lines[name][0],)) for fault in problem.faults]
            return None
        return value

    def _thresholds(self, name: str, size: int) -> Numbers | None:
        numbers = self._read(name, lambda answer: read_vector(answer, size))
        return numbers and tuple(-number if self.lines[name][1].is_bias else number for number in numbers)

    def _needs(self, names: Sequence[str], missing: Sequence[str]) -> None:
        """These answers, if they are there, cannot be judged without those."""
        cause = say("This cannot be marked without {names}.", "缺少 {names}，无法批改此项。", names=join(missing))
        remedy = say("Give the whole design.", "请写出完整的设计结果。")
        self.faults += [Fault(cause, remedy, (self.lines[name][0],)) for name in names if name in self.lines]

    def _inequalities(self) -> Iterator[Mark]:
        table = self.table
        for row in table.rows:
            if written := self._read(name := n.row_id(row), lambda answer: read_inequality(answer, table.inputs)):
                factors, on = tuple(map(Fraction, (*table.x[row], -1, 0))), table.on[row]
                right = Inequality.of(factors, table.sign(on))
                near = {
                    right._replace(strict=not right.strict): [mistakes.at_threshold(table)],
                    Inequality.of(factors, table.sign(not on)): [mistakes.WRONG_WAY],
                }
                self.given[name] = str(self.lines[name][2])
                yield self._mark(name, written == right, near.get(written, ()))

    def _weights_apart(self) -> list[str]:
        """The names of a single unit's weights, if they are written one by one: w1, w2. Else those name layers."""
        names = [name for name in self.lines if name[0] == "W"]
        try:
            are_numbers = all(list(map(len, read_rows(self.lines[name][2]))) == [1] for name in names)
        except Problem:
            are_numbers = "theta" in self.lines
        is_layered = not self.lines.keys().isdisjoint(("theta1", "theta2", "hidden"))
        return names if are_numbers and not is_layered else []

    def _one_unit(self) -> Iterator[Mark]:
        size, names = self.table.inputs, ["w"]
        weights = self._read("w", lambda answer: read_vector(answer, size))
        if self.apart and not weights:
            names = [f"W{i + 1}" for i in range(size)]
            parts = [self._read(name, lambda answer: read_vector(answer, 1)) for name in names]
            if missing := [name.lower() for name, part in zip(names, parts, strict=True) if not part]:
                return self._needs(
                    [name for name in (*names, "theta") if name in self.given or name == "theta"], missing
                )
            weights = tuple(part[0] for part in parts if part)
        elif not weights and ("w" in self.lines or self.work.network.hidden):
            return self._needs(["theta"], ["w"])
        yield from self._last_unit((), [], weights, names, "theta")

    def _two_layers(self) -> Iterator[Mark]:
        size, apart = self.table.inputs, self.apart
        last = [name for name in ("W2", "theta2") if name not in apart]
        names = (
            ["hidden"] if "hidden" in self.lines else [] if apart else [x for x in ("W1", "theta1") if x in self.lines]
        )
        self._needs([name for name in ("W3", "W4") if name not in apart], ["w1", "w2", "theta"])
        hidden: Sequence[Unit] = self.work.network.hidden
        if "hidden" in names:
            rows = self._read("hidden", lambda answer: read_layer(answer, size + 1))
            hidden = [Unit(row[:-1], row[-1]) for row in rows or ()]
        elif names:
            rows = self._read("W1", lambda answer: read_layer(answer, size))
            thresholds = rows and self._thresholds("theta1", len(rows))
            hidden = list(map(Unit, rows, thresholds)) if rows and thresholds else []
        if not hidden:
            lacking = [name for name in ("W1", "theta1") if name not in self.given]
            unread = {fault.key[0] for fault in self.faults}
            return self._needs(
                [x for x in (*names, *last) if x in self.lines and self.lines[x][0] not in unread], lacking
            )
        weights = self._read("W2", lambda answer: read_vector(answer, len(hidden))) if "W2" in last else None
        if not weights and (names or "W2" in self.lines):
            self._needs(["theta2"], ["W2"])
            self.lines.pop("theta2", None)
        yield from self._last_unit(hidden, names, weights, ["W2"], "theta2")

    def _last_unit(
        self, hidden: Sequence[Unit], below: Sequence[str], written: Numbers | None, names: Sequence[str], theta: str
    ) -> Iterator[Mark]:
        """Marks for the hidden layer, which `below` names, then for the last unit's weights and its threshold.

        Each is right if what comes after it could be. One that is not written is taken from the key, as in a quiz.
        """
        table, seen, threshold = self.table, self.table.through(hidden), self._thresholds(theta, 1)
        if not (below or written or threshold):
            return
        weights = written or self.work.network.output.weights
        network = Network(hidden, Unit(weights, threshold[0])) if threshold else None
        works = network is not None and not table.failures(network)
        is_parted = bool(written or threshold) and seen.is_parted_by(weights)
        can_work = is_parted or not hidden or is_separable(seen)
        notes, slips = list[Phrase](), list[Mistake]()
        if network and not works:
            notes, slips = list(mistakes.failing_rows(table, network)), mistakes.slips(table, network)
        if not hidden and self.work.network.hidden:
            slips = [mistakes.ONE_UNIT]
        key: Phrase = "—"
        if is_parted:
            ends = (None if row is None else n.numeral(net(weights, seen.x[row])) for row in seen.closest(weights))
            key = n.between_nets(table, *ends, theta=(n.ONE_UNIT | n.TWO_LAYERS)[theta])
            notes.append(
                say("The weights {w} need {range}.", "权值为 {w} 时，应有 {range}。", w=n.vector(weights), range=key)
            )
        elif not can_work:
            notes += [mistakes.no_output_unit(seen), self._one_that_works()]
        elif written:
            notes += [mistakes.no_threshold(seen, weights), *([] if hidden else [self._one_that_works()])]
        verdicts = dict.fromkeys(below, can_work) | dict.fromkeys(names if written else (), is_parted)
        for name, is_right in (verdicts | ({theta: works} if threshold else {})).items():
            mark = self._mark(name, is_right, slips or [mistakes.ROW_FAILS], [] if is_right else notes)
            yield replace(mark, one_of_many=True, key=key if name == theta else mark.key)

    def _one_that_works(self) -> Phrase:
        return say("One design that works: {it}.", "一种可行的设计：{it}。", it=n.in_a_line(self.work.network))

    def _mark(self, name: str, is_right: bool, slips: Sequence[Mistake] = (), notes: Sequence[Phrase] = ()) -> Mark:
        """A wrong answer is `idle`: there are so few to choose from that none is evidence of copying."""
        verdict: Verdict = "right" if is_right else "wrong"
        whole = "w" if name in self.apart else name
        key, given = self.key.get(whole), self.given[name]
        if key and name in self.apart:
            key = answer_of(key.data[int(name[1]) - 1])
        answer = answer_of(given[0] if isinstance(given, tuple) and len(given) == 1 else given)
        ids = dict.fromkeys((name, *stands_for(whole, self.work)))
        return Mark(
            self.lines[name][0],
            verdict,
            answer.data,
            key and key.data,
            answer.printed,
            key.printed if key else "—",
            (list(self.given).index(name),),
            [Answered(each, role_of(each), verdict, str(answer.data), idle=not is_right) for each in ids],
            () if is_right else slips,
            notes,
        )
