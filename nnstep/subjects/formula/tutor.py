"""Ids by the names that were typed, the parts of the exercise, and what-if."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from nnstep.catalog import open_work
from nnstep.core.maths import Maths
from nnstep.page.work import Work
from nnstep.subjects.formula import engine
from nnstep.subjects.formula.arrays import Value
from nnstep.subjects.formula.names import slope_symbol, spelling
from nnstep.subjects.formula.work import Formula
from nnstep.terms.names import canonical
from nnstep.terms.term import Quantity, Step
from nnstep.tutor.lookup import Index
from nnstep.tutor.questions import Part, Questions
from nnstep.tutor.what_if import WhatIf, numbers_for


class FormulaIndex(Index):
    work: Formula

    def groups(self, step: Step) -> dict[str, list[Quantity]]:
        """Each vector and matrix; and each value that stands in a step that is not its own, with its cells.

        ∇f has all the gradients.
        """
        groups: dict[str, list[Quantity]] = {}
        for symbol, value in self._wholes(step):
            groups |= {spelling(cell.symbol): [cell] for cell in value.cells if cell.step != step}
            groups[spelling(symbol)] = list(value.cells)
        if step and (names := self.work.keys.differentiated):
            plan, gradients = self.work.plan, self._step(step).gradients
            nabla = f"∇{spelling(plan.names[plan.last].symbol)}"
            groups[nabla] = [cell for name in names for cell in gradients[name].cells]
        return groups

    def spellings(self, name: str) -> Iterable[str]:
        """w(2), w^(2) and w2 for w after step 2, where they are not a cell's name."""
        dated = re.fullmatch(r"(.+?)\^?\(?(\d{1,4})\)?", canonical(name))
        changing = {spelling(self.work.plan.names[each].symbol) for each in self.work.keys.changing}
        is_dated = dated and dated[1] in changing and not self._match(name, 1)
        return [f"{dated[1]}@{dated[2]}"] if dated and is_dated else ()

    def _step(self, number: Step) -> engine.Step:
        return self.work.steps[-1 if number == "final" else max(number - 1, 0)]

    def _wholes(self, number: Step) -> Iterator[tuple[Maths, Value]]:
        keys, plan = self.work.keys, self.work.plan
        step = self._step(number)
        if number == 0:
            yield from ((step.values[name].name.symbol, step.values[name]) for name in keys.given)
            return
        own = {name: value for name, value in step.values.items() if name not in keys.given}
        yield from ((value.name.symbol, value) for value in (own | step.new).values())
        for value in step.gradients.values():
            yield slope_symbol(plan.names[plan.last].symbol, value.name.symbol), value

    def is_vector(self, parts: Sequence[Quantity]) -> bool:
        """The groups name all but an optimiser's."""
        return parts[0].role in ("moment", "change")

    def _vectors_at(self, step: Step) -> dict[str, list[Quantity]]:
        """ΔW2,12 is a cell of ΔW2."""
        return {name.rstrip(","): cells for name, cells in super()._vectors_at(step).items()}

    def _match(self, name: str, step: Step) -> list[Quantity]:
        return super()._match(self.work.as_printed(name), step)


class FormulaQuestions(Questions):
    _ON_THE_WAY = {"inner": "values", "local": "gradients", "upstream": "gradients", "moment": "updates"}
    """These may be left out of an answer. A quiz's hint names them, and does not write them out."""

    @cached_property
    def parts(self) -> Mapping[str, Part]:
        roles = self.work.roles
        parts = {
            "values": Part(roles["value"], ("value",)),
            "gradients": Part(roles["gradient"], ("gradient",), ("local",)),
            "updates": Part(roles["update"], ("update",), ("change",)),
        }
        return {name: parts[name] for name in self.work.tasks()}

    def part_of(self, role: str) -> str:
        part = self._ON_THE_WAY.get(role, "")
        return part if part in self.parts else super().part_of(role)


class FormulaWhatIf(WhatIf):
    work: Formula
    words = {"learning_rate": "η lr rate"}

    def by_symbol(self, name: str, value: str, step: int) -> Work | None:
        wanted, steps = canonical(self.work.as_printed(name)), (0, self.work.first_with_sample(step))
        for given in (given for given in self.work.givens() if given.flat[0].step in steps):
            if cells := [cell for cell in given.flat if wanted in (spelling(given.symbol), spelling(cell.symbol))]:
                return open_work(self.work.with_givens(dict(zip(cells, numbers_for(cells, value), strict=True))))
        return None
