"""A contingency table's parts, the names that its values go by, and other honest ways to them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from nnstep.core.maths import Symbol
from nnstep.core.numbers import keyboard
from nnstep.core.problem import Problem
from nnstep.core.text import say
from nnstep.subjects.itemsets.contingency.work import CORRELATION, INVARIANT, SIGNIFICANT, Contingency
from nnstep.subjects.itemsets.lesson.words import ROLES
from nnstep.subjects.itemsets.measures import BASIC, Counts
from nnstep.terms.functions import MAX, MIN, SQRT
from nnstep.terms.names import canonical
from nnstep.terms.term import Quantity, Step, Term, apply
from nnstep.tutor.entries import Entry
from nnstep.tutor.exercise import Exercise
from nnstep.tutor.lookup import Index
from nnstep.tutor.marker import Marker
from nnstep.tutor.questions import Part, Questions

_HOW = say(
    "For significant, write yes or no. For correlation, write positive, negative or independent.",
    "“显著”请写是或否；“相关性”请写正相关、负相关或独立。",
)
_VERDICTS: dict[str, dict[str, Sequence[str]]] = {
    "significant": {
        "1": ("yes", "true", "significant", "是", "显著"),
        "0": ("no", "false", "not significant", "否", "不显著"),
    }
}
_VERDICTS["correlation"] = {
    "1": ("positive", "positively", "positively correlated", "+", "正", "正相关"),
    "-1": ("negative", "negatively", "negatively correlated", "-", "负", "负相关"),
    "0": ("independent", "none", "uncorrelated", "独立", "相互独立", "不相关"),
}
_WORDS = ROLES | {
    SIGNIFICANT.zh: "significant",
    CORRELATION.zh: "correlation",
    "corr": "correlation",
    "x2": "chi_square",
    "chi^2": "chi_square",
}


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
        """A verdict may be given in a word."""
        word = keyboard(str(answer)).lower().rstrip(".。")
        verdicts = _VERDICTS.get(self._resolve(typed)[0].role, {}) if self.knows(typed) else {}
        return super()._entries(typed, next((n for n, words in verdicts.items() if word in words), answer), past)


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
