"""What marking says of an answer."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

from nnstep.core.problem import Fault
from nnstep.core.text import Phrase, say
from nnstep.terms.term import Quantity

Verdict: TypeAlias = Literal["right", "carried", "wrong"]
VERDICTS: tuple[Verdict, ...] = ("right", "carried", "wrong")
"""From best to worst."""
WORDS = {"right": say("right", "正确"), "carried": say("carried", "沿用"), "wrong": say("wrong", "错误")}
TRIVIAL = say(
    "It follows from a wrong value that leaves nothing to work out, so it earns no credit.",
    "它虽由前面的错误值推得，但那个值使这一步无需计算，因此不得分。",
)
UNEXPLAINED = say("No slip that nnstep knows explains this answer.", "nnstep 已知的各种错误都解释不了这个答案。")
Order: TypeAlias = tuple[int, float]
"""A value's step, and its place in the step."""


class Mistake(NamedTuple):
    """A known slip that gives the student's answer."""

    name: str
    what: Phrase
    remedy: Phrase


class Line(NamedTuple):
    """One way of working a value out: the key's, the student's, or a slip's."""

    label: Phrase
    formula: Phrase
    working: Phrase
    value: Phrase


@dataclass(frozen=True)
class Mark:
    id: str
    """As it was typed."""
    verdict: Verdict
    given: Any
    """As data: a number, a list of numbers, or a list of itemsets or rules."""
    expected: Any
    """The same; None at a step that only the student's own run has."""
    answer: Phrase
    """`given`, to be printed."""
    key: Phrase
    """`expected`, to be printed."""
    order: Order
    mistakes: Sequence[Mistake] = ()
    notes: Sequence[Phrase] = ()
    """What else is known of an answer that is not right."""
    workings: Callable[[], Iterable[Line]] = tuple
    """Gives the `lines`, which most of a class's marks never need."""
    quantity: Quantity | None = None
    """The value; of a vector, the first part with its verdict."""
    trivial: bool = False
    """Whether it is wrong only because an earlier wrong value left nothing to work out."""
    doubted: int = 0
    """How many of the mistakes, at the end, the student's other answers speak against."""
    strays: Sequence[Fault] = ()
    """What a list holds that is not in the scenario at all."""

    @cached_property
    def lines(self) -> Sequence[Line]:
        return list(self.workings())

    def in_brief(self) -> Mark:
        """Without the working, and so without the run that it came from."""
        value = self.quantity and Quantity(self.quantity.symbol, self.quantity.value, self.quantity.role)
        return replace(self, workings=tuple, quantity=value)

    @property
    def likeliest(self) -> Sequence[Mistake]:
        return self.mistakes[: len(self.mistakes) - self.doubted] or self.mistakes


@dataclass(frozen=True)
class Marked:
    """One student's answers."""

    marks: Sequence[Mark]
    """In the order in which they were given."""
    faults: Sequence[Fault] = ()
    """The answers that could not be read. The key of each is the id as typed."""
    unanswered: int = 0
    notices: Sequence[Phrase] = ()
    """What to know about the key that they were marked against."""

    def count(self, verdict: Verdict) -> int:
        return sum(mark.verdict == verdict for mark in self.marks)

    @property
    def score(self) -> int:
        return len(self.marks) - self.count("wrong")

    @property
    def out_of(self) -> int:
        return len(self.marks) + self.unanswered

    @property
    def wrong(self) -> list[Mark]:
        """In the order in which they are worked out."""
        return sorted((mark for mark in self.marks if mark.verdict == "wrong"), key=lambda mark: mark.order)

    @property
    def mistakes(self) -> list[Mistake]:
        return list({mistake.name: mistake for mark in self.wrong for mistake in mark.likeliest}.values())
