"""What the exercises that start half-way have in common: their answers are lists, which they name themselves."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from nnstep.core.maths import Word
from nnstep.core.text import Phrase
from nnstep.page.blocks import Block, Row, Section, Table
from nnstep.page.work import Work
from nnstep.page.worksheet import blank_table
from nnstep.reading.document import Document
from nnstep.subjects.itemsets.halfway.keys import HalfwayKeys, read_halfway
from nnstep.subjects.itemsets.lesson.levels import EMPTY, LISTS, listing
from nnstep.subjects.itemsets.lesson.lists import Asked, ListId, in_order, right_members
from nnstep.subjects.itemsets.lesson.run import AprioriRun
from nnstep.subjects.itemsets.lesson.work import AprioriWork
from nnstep.subjects.itemsets.lesson.worksheet import AprioriWorksheet
from nnstep.subjects.itemsets.reading.scenario import Scenario
from nnstep.subjects.itemsets.tutor.follow_through import FollowThrough
from nnstep.terms.term import Quantity, Step

MOST_TILES = 30
"""More sets than this do not stand beside the working."""


class OwnList(ListId):
    """A list that is a part by itself, and is asked for even if it is empty."""

    @property
    def id(self) -> str:
        return {"joined": "joined", "pruned": "pruned", "itemsets": "frequent"}.get(self.kind, super().id)

    @property
    def role(self) -> str:
        return "joined" if self.kind == "joined" else super().role

    def has_work(self, run: AprioriRun) -> bool:
        return True


class HalfwayWork(AprioriWork):
    keys: HalfwayKeys
    Follow: ClassVar[type[FollowThrough]]
    """Goes on from a student's own lists."""
    stand_ins = {name: f"halfway.tutor.Halfway{name}" for name in ("Questions", "Exercise", "Marker")}

    def read(self, document: Document) -> Scenario:
        return read_halfway(document)

    @abstractmethod
    def reason(self, which: ListId, member: Any) -> Phrase:
        """Why an itemset or a rule is in a list, or is not."""

    @abstractmethod
    def blank_step(self, number: int, sheet: HalfwaySheet) -> Section:
        """A step as a worksheet has it."""

    def step_of_list(self, which: ListId) -> int:
        return next(asked.step for asked in self.lists() if asked.which.role == which.role)

    def list_table(self, lists: Iterable[Asked]) -> Table:
        keys = ((asked.name, in_order(right_members(self.run, asked.which))) for asked in lists)
        rows = [Row([name, listing(self.run, sets, 256) if sets else EMPTY], tone="right") for name, sets in keys]
        return Table(LISTS, rows, reveals=True)

    def worksheet(self, steps: int = 0) -> Work:
        return HalfwaySheet(self.without_slip())


class HalfwaySheet(AprioriWorksheet):
    work: HalfwayWork

    def __init__(self, work: AprioriWork) -> None:
        super().__init__(work, work.run, 0, by_count=False)
        self.open_list = ""

    def reach(self, step: int) -> int:
        return self.work.reach(step)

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

    def answer_label(self, value: Quantity) -> Phrase:
        return next((asked.name for asked in self.work.lists() if asked.which.id == value.name), value.symbol)
