"""What the exercises that start half-way have in common: their answers are lists, which they name themselves."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, NamedTuple

from nnstep.core.maths import Word
from nnstep.core.text import SPACE, Phrase, join
from nnstep.page.blocks import Block, Row, Section, Table
from nnstep.page.work import Work, slip_notice
from nnstep.page.worksheet import blank_table
from nnstep.reading.document import Document
from nnstep.subjects.itemsets.baskets import Itemset
from nnstep.subjects.itemsets.halfway.keys import HalfwayKeys, read_halfway
from nnstep.subjects.itemsets.halfway.slips import EVERY_SLIP
from nnstep.subjects.itemsets.lesson import words
from nnstep.subjects.itemsets.lesson.levels import EMPTY, LISTS
from nnstep.subjects.itemsets.lesson.run import MOST_ROWS, AprioriRun
from nnstep.subjects.itemsets.lesson.work import AprioriWork
from nnstep.subjects.itemsets.lesson.worksheet import AprioriWorksheet
from nnstep.subjects.itemsets.rules import Rule
from nnstep.subjects.itemsets.tutor.follow_through import FollowThrough, ListId
from nnstep.subjects.itemsets.tutor.questions import right_members
from nnstep.terms.term import Quantity, Step

MOST_TILES = 30
"""More sets than this do not stand beside the working."""


class OwnList(ListId):
    """A list of an exercise with one level or none, and a part of its own."""

    @property
    def id(self) -> str:
        return (
            super().id
            if self.kind in ("candidates", "frequent")
            else self.role
            if self.kind == "itemsets"
            else self.kind
        )

    @property
    def role(self) -> str:
        return "joined" if self.kind == "joined" else super().role


class Asked(NamedTuple):
    which: ListId
    step: int
    name: Phrase
    hint: Phrase


class HalfwayWork(AprioriWork):
    keys: HalfwayKeys
    name: ClassVar[Phrase]
    Follow: ClassVar[type[FollowThrough]]
    """Goes on from a student's own lists."""
    names_its_lists = True
    stand_ins = {name: f"halfway.tutor.Halfway{name}" for name in ("Explainer", "Exercise", "Marker")}

    def __init__(self, document: Document) -> None:
        self.document, self.scenario = document, read_halfway(document)
        assert isinstance(self.scenario.keys, HalfwayKeys)
        self.keys, self.inputs, self.language = self.scenario.keys, self.scenario.inputs, document.language
        self.title, self.digits = self.keys.title or self.name, self.keys.digits
        self.notices = [*self.scenario.source.warnings, *self.gaps()]
        if slip := EVERY_SLIP.get(self.keys.slip):
            self.notices.insert(0, slip_notice(self.keys.slip, join((slip.what, slip.remedy), SPACE)))

    @abstractmethod
    def gaps(self) -> Iterable[Phrase]:
        """What cannot be worked out from what is given. Givens that cannot be true are refused here."""

    @abstractmethod
    def lists(self) -> list[Asked]:
        """The lists that are asked for. The keys alone decide them."""

    @abstractmethod
    def reason(self, which: ListId, member: Any) -> Phrase:
        """Why an itemset or a rule is in a list, or is not."""

    @abstractmethod
    def verdict(self, subject: Itemset | Rule) -> tuple[list[Block], bool | None]:
        """What `why` says of an itemset or a rule, and whether it is in the result."""

    def explain(self, text: str) -> list[Block]:
        return self.verdict(self.run.items.subject(text))[0]

    def asked_with(self, which: ListId) -> Asked:
        """The list that is asked for in the same part as this one."""
        return next(asked for asked in self.lists() if asked.which.role == which.role)

    @abstractmethod
    def blank_step(self, number: int, sheet: HalfwaySheet) -> Section:
        """A step as a worksheet has it."""

    def members(self, which: ListId) -> list[Any]:
        """A list's key, in order."""
        if which.kind == "rules":
            return self.run.best()
        return sorted(right_members(self.run, which), key=lambda itemset: (len(itemset), itemset))

    def list_table(self, lists: Iterable[Asked]) -> Table:
        rows = []
        for asked in lists:
            members, items = self.members(asked.which), self.run.items
            named = [items.rule(each) if isinstance(each, Rule) else items.set(each) for each in members[:MOST_ROWS]]
            text = words.some(named, MOST_ROWS, "; " if asked.which.kind == "rules" else ", ") if members else EMPTY
            rows.append(Row([asked.name, words.sets(len(members)) if len(members) > 256 else text], tone="right"))
        return Table(LISTS, rows, reveals=True)

    def summary(self, steps: Sequence[int]) -> list[Block]:
        lists = [asked for asked in self.lists() if asked.step in steps]
        return [self.list_table(lists)] if lists else []

    def worksheet(self, steps: int = 0) -> Work:
        work = self.without_slip()
        assert isinstance(work, HalfwayWork)
        return HalfwaySheet(work)


def given_sets(run: AprioriRun) -> Iterator[Itemset]:
    """In the order in which they are typed."""
    return (tuple(run.scenario.own.basket(row)) for row in range(run.scenario.own.height))


class HalfwaySheet(AprioriWorksheet):
    work: HalfwayWork

    def __init__(self, work: HalfwayWork) -> None:
        super().__init__(work, work.run, 0, by_count=False)
        self.open_list = ""

    def reach(self, step: int) -> int:
        return self.work.reach(step)

    def opening(self) -> list[Section]:
        return self.work.opening()

    def step(self, number: int, *, whole: bool = False) -> Section:
        section = self.work.blank_step(number, self)
        return Section(section.heading, [*section.blocks, *self.summary([number])], step=number)

    def summary(self, steps: Sequence[int]) -> list[Block]:
        names = [asked.name for asked in self.work.lists() if asked.step in steps]
        return [blank_table(LISTS, names)] if names else []

    def values(self, step: Step) -> list[Quantity]:
        """The given sets' supports, and the lists. To name any rule's value would tell which sets are frequent."""
        supports = [value for value in self.work.values(step) if len(self.run.sides[value]) == 1]
        lists = (asked.which for asked in self.work.lists() if asked.step == step)
        return [*supports, *(Quantity(Word(which.id), 0, which.role, step) for which in lists)]
