"""What a quiz and an answer sheet ask."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from nnstep.catalog import own
from nnstep.core.maths import chain
from nnstep.core.text import Language, Phrase, join, say
from nnstep.page.blocks import Section, Table
from nnstep.page.work import Work
from nnstep.page.working import value_cell
from nnstep.terms.spell import Spelling, shown
from nnstep.terms.term import Quantity

MOST_STEPS, MOST_VALUES = 60, 2000
"""A sheet covers no more steps than this, and starts no step once it has so many values."""
_OTHER = say("Other values", "其他的值")


@dataclass(frozen=True)
class Question:
    id: str
    prompt: Phrase
    topic: Phrase
    hints: Sequence[Phrase]
    solution: Phrase


def questions_of(work: Work) -> Questions:
    return own(work.algorithm, Questions)(work)


class Questions:
    """Asks for each value that the lesson works out."""

    how_to_type: ClassVar[Sequence[Phrase]] = ()
    how_to_write: ClassVar[Sequence[Phrase]] = ()
    """What a quiz says, and what a sheet says, about answers that are no numbers."""
    asks_whole_steps = True
    """Whether a quiz asks all of a large step that `--steps` names."""

    def __init__(self, work: Work) -> None:
        self.work = work

    def in_quiz(self, section: Section) -> list[Question]:
        """In the order in which the lesson shows them."""
        rows = (row for block in section.blocks if isinstance(block, Table) for row in block.rows)
        values = {value.id: value for row in rows for value in row.values if value.definition is not None}
        return [self.question(value) for value in values.values() if not value.pinned]

    def question(self, value: Quantity) -> Question:
        line = Spelling(value, self.work.digits)
        hints: list[Phrase] = [chain(value.symbol, "=", part) for part in (line.formula, line.working)]
        solution = join((hints[1], value_cell(line)), " " if line.approximate else " = ")
        return Question(value.id, value.symbol, self.work.roles.get(value.role, _OTHER), hints, solution)

    def on_sheet(self) -> list[Quantity]:
        """The values of the steps and, if the sheet holds them all, those of the result."""
        values: list[Quantity] = []
        step = 1
        while step <= MOST_STEPS and len(values) < MOST_VALUES and self.work.reach(step) == step:
            values += self.work.values(step)
            step += 1
        return values if self.work.reach(step) == step else values + self.at_the_end()

    def at_the_end(self) -> list[Quantity]:
        return self.work.values("final")

    def answers(self, language: Language) -> dict[str, str]:
        """Every answer as a student would write it, by its id on a sheet."""
        return {self.work.answer_id(value, language): shown(value, self.work.digits) for value in self.on_sheet()}
