"""Sheets that fit another variant than the student's own."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import Generic, TypeVar

from nnstep.tutor.marks import VERDICTS, Answered, Marked

V = TypeVar("V")
MOST_RIVALS = 2
EVIDENCE = 5
"""What must fit the other variant and not their own, where a whole number counts 1 and any other answer 2."""


def _answered(marked: Marked, *, idle: bool = False) -> list[Answered]:
    return [each for mark in (*marked.distinct, *marked.implied) for each in mark.answered if idle or not each.idle]


def _roughly(value: Hashable) -> Hashable:
    return round(value, 2) if isinstance(value, float) else value


def _weight(answers: Iterable[Answered]) -> int:
    return sum(1 if isinstance(each.value, float) and each.value.is_integer() else 2 for each in answers)


def is_doubtful(marked: Marked) -> bool:
    """Whether so little is right that the sheet may answer another variant."""
    answers = _answered(marked)
    amiss = [each for each in answers if each.verdict in ("wrong", "carried")]
    return 5 * len(amiss) > len(answers) and _weight(amiss) >= EVIDENCE and len(marked.wrong) > 1


class Rivals(Generic[V]):
    """Every variant's answers, to look a sheet's wrong ones up in."""

    def __init__(self, keys: Mapping[V, Mapping[str, Hashable]]) -> None:
        self._having: dict[tuple[str, Hashable], list[V]] = {}
        self._ids = {name for key in keys.values() for name in key}
        for variant, key in keys.items():
            for name, value in key.items():
                self._having.setdefault((name, _roughly(value)), []).append(variant)

    def likeliest(self, marked: Marked, own: V) -> list[V]:
        """The variants that are worth marking a sheet against. A key may lack some values, such as a pair's count."""
        wrong = [each for each in _answered(marked) if each.verdict == "wrong" and each.id in self._ids]
        hits: dict[V, list[Answered]] = {}
        for each in wrong:
            for variant in self._having.get((each.id, _roughly(each.value)), ()):
                hits.setdefault(variant, []).append(each)
        enough = [v for v, fitting in hits.items() if v != own and _weight(fitting) >= max(2, _weight(wrong) / 5)]
        return sorted(enough, key=lambda variant: -_weight(hits[variant]))[:MOST_RIVALS]


def fares_better(theirs: Marked, own: Marked) -> bool:
    """Whether many answers have a better verdict under another variant, and fewer are wrong."""
    ranks = {each.id: VERDICTS.index(each.verdict) for each in _answered(own)}
    gained = [each for each in _answered(theirs, idle=True) if VERDICTS.index(each.verdict) < ranks.get(each.id, 0)]
    return _weight(gained) >= EVIDENCE and len(theirs.wrong) < len(own.wrong)


def has_far_fewer_mistakes(theirs: Marked, own: Marked) -> bool:
    """Whether another variant leaves at most half as many mistakes, and under half as many as the wrong values."""
    left, wrong = len(theirs.first_made), sum(each.verdict == "wrong" for each in _answered(own))
    return 2 * left <= len(own.first_made) and 2 * left < wrong
