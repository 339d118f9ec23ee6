"""A contingency table's parts, the names that its values go by, and other honest ways to them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from nnstep.core.maths import Symbol
from nnstep.core.numbers import keyboard, read_number
from nnstep.core.problem import Fault, Problem, quoted
from nnstep.core.text import Language, plain, say
from nnstep.subjects.itemsets.contingency.work import CORRELATION, INVARIANT, SIGNIFICANT, Contingency
from nnstep.subjects.itemsets.lesson.words import ROLES
from nnstep.subjects.itemsets.measures import BASIC, Counts
from nnstep.terms.functions import MAX, MIN, SQRT
from nnstep.terms.names import canonical
from nnstep.terms.term import Quantity, Step, Term, apply
from nnstep.tutor.attempt import Attempt
from nnstep.tutor.diagnosis import Match
from nnstep.tutor.entries import Entry
from nnstep.tutor.exercise import Exercise
from nnstep.tutor.lookup import Index
from nnstep.tutor.marker import Marker
from nnstep.tutor.marks import Mark
from nnstep.tutor.questions import Part, Questions

_HOW = say(
    "For significant, write yes or no. For correlation, write positive, negative or independent.",
    "“显著”请写是或否；“相关性”请写正相关、负相关或独立。",
)
_SAID = {
    "significant": {1: say("yes", "是"), 0: say("no", "否")},
    "correlation": {1: say("positive", "正相关"), -1: say("negative", "负相关"), 0: say("independent", "独立")},
}
_SIGNS = {
    "significant": {
        1: r"\byes\b|^y$|true|\bsignif|reject|\bdependent|^是|显著|拒绝",
        0: r"\bno\b|^n$|false|insignif|nonsignif|accept|independent|^否|^不是|接受|独立",
    },
    "correlation": {
        1: r"positiv|^\+$|正",
        -1: r"negativ|^-$|负",
        0: r"independent|^none$|(un|not? )correlat|独立|[不无]相关|没有相关|无关",
    },
}
"""The words by which each verdict is known."""
_NOT = re.compile(r"\bno[tn]\b|n['’]t|cannot|fail|[不未无没非]")
_CLAUSES = re.compile(r"[,;()/或]|\b(?:so|since|because|as|and|but|or)\b")
_WORDS = ROLES | {SIGNIFICANT.zh: "significant", CORRELATION.zh: "correlation", "corr": "correlation", "cos": "cosine"}
_WORDS |= dict.fromkeys(("x2", "x^2", "chi^2", "chi-square", "chi-squared", "chi squared", "卡方值"), "chi_square")


def verdicts_in(role: str, text: str) -> set[int]:
    """What each clause says. Not significant is a verdict; not positive is none."""
    found = set()
    for clause in map(str.strip, _CLAUSES.split(keyboard(text).lower().rstrip(".。"))):
        starts = {match.start(): n for n, words in _SIGNS[role].items() if (match := re.search(words, clause))}
        if starts and not _NOT.search(clause[: min(starts)]):
            found.add(starts[min(starts)])
        elif starts and role == "significant":
            found.add(1 - starts[min(starts)])
    return found


class ContingencyQuestions(Questions):
    how_to_type = how_to_write = (_HOW,)

    @cached_property
    def parts(self) -> Mapping[str, Part]:
        roles = self.work.roles
        return {
            "table": Part(roles["table"], ("table",)),
            "expected": Part(roles["expected"], ("expected",)),
            "chi_square": Part(roles["chi_square"], ("chi_square", "significant"), ("deviation",)),
            "correlation": Part(say("Lift and correlation", "提升度与相关性"), (*BASIC, "correlation")),
            "invariant": Part(say("Null-invariant measures", "零不变度量"), INVARIANT),
        }

    def answers(self, language: Language, places: int = 0) -> dict[str, str]:
        verdicts = (value for value in self.on_sheet() if value.role in _SAID)
        said = {self.work.answer_id(v, language): plain(_SAID[v.role][int(v.value)], language) for v in verdicts}
        return super().answers(language, places) | said


class ContingencyIndex(Index):
    work: Contingency

    def groups(self, step: Step) -> dict[str, list[Quantity]]:
        """A measure goes by any of its names, alone or with the items: lift, 提升度, lift(A, B), lift(A => B)."""
        a, b = self.work.pair.names
        groups: dict[str, list[Quantity]] = {}
        for word, role in _WORDS.items():
            values = [value for value in self.work.values(step) if value.role == role]
            subjects = [f"({a},{b})", f"({a}=>{b})"] + ([] if role == "confidence" else [f"({b},{a})", f"({b}=>{a})"])
            groups |= {canonical(word + subject): values for subject in ("", *subjects) if values}
        return groups


class ContingencyMarker(Marker):
    def _entries(self, typed: str, answer: Any, past: dict[str, Problem]) -> list[Entry]:
        """A verdict is given in words, with any reasons; or as the number that the lesson has for it."""
        if not self.knows(typed) or (role := self._resolve(typed)[0].role) not in _SAID:
            return super()._entries(typed, answer, past)
        if len(found := verdicts_in(role, str(answer))) == 1:
            return super()._entries(typed, str(*found), past)
        if found or read_number(keyboard(str(answer)).rpartition("=")[2].strip()) not in _SAID[role]:
            cause = say("{text} does not say which.", "从 {text} 看不出结论。", text=quoted(str(answer)))
            raise Problem(Fault(cause, _HOW))
        return super()._entries(typed, answer, past)

    def _mark(self, typed: str, entries: Sequence[Entry], attempt: Attempt, matches: Sequence[Match] | None) -> Mark:
        """A verdict is printed in words. Many slips would give the other one, so it shows none of them."""
        if not (words := _SAID.get(entries[0].quantity.role)):
            return super()._mark(typed, entries, attempt, matches)
        mark = super()._mark(typed, entries, attempt, matches and [])
        return replace(mark, answer=words[int(mark.given)], key=words[int(mark.expected)])


class ContingencyExercise(Exercise):
    has_thresholds = True  # In the later steps, where "not significant" is an answer like any other.

    def routes(self, quantity: Quantity) -> Sequence[Term] | None:
        """A measure may be worked from the support, from the confidence, or from an expected count."""
        if not isinstance(n := quantity.origin, Counts) or quantity.definition is None:
            return None
        lines = {value.name: value for step in (2, 4) for value in self.work.values(step)}

        def share(name: str, term: Term) -> Quantity:
            """What a student may round on the way, without writing it down."""
            return Quantity(Symbol(name), term.value, "share", quantity.step, definition=term)

        left, right, back = (
            share("pA", n.left / n.total),
            share("pB", n.right / n.total),
            share("pBA", n.both / n.right),
        )
        support, sure = lines["support"], lines["confidence"]
        others: dict[str, list[Term]] = {
            "confidence": [support / left],
            "lift": [sure / right, support / (left * right), n.both / lines["E11"]],
            "all_confidence": [apply(MIN, sure, back)],
            "max_confidence": [apply(MAX, sure, back)],
            "kulczynski": [(sure + back) / 2],
            "cosine": [apply(SQRT, sure * back)],
        }
        return [quantity.definition, *others[quantity.role]] if quantity.role in others else None
