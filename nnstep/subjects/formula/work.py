"""The lesson of typed formulas."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

from nnstep.core.maths import Maths
from nnstep.core.problem import Problem, refuse
from nnstep.core.text import GAP
from nnstep.page import descent
from nnstep.page.blocks import Section
from nnstep.page.board import MOST_VALUES, Part
from nnstep.page.work import Given
from nnstep.page.working import Convention
from nnstep.reading.document import Document
from nnstep.subjects.formula import scenes, wording
from nnstep.subjects.formula.arrays import Value
from nnstep.subjects.formula.engine import MOST_OPERANDS, Step, equation
from nnstep.subjects.formula.keys import FormulaKeys, Numbers, disagreements
from nnstep.subjects.formula.names import as_printed, places, slope_symbol, spelling
from nnstep.subjects.formula.plan import Plan
from nnstep.subjects.formula.slips import SLIPS
from nnstep.terms import optimisers
from nnstep.terms.names import split_id
from nnstep.terms.term import Step as StepNumber
from nnstep.toolkit import Board, Fault, HandWork, Phrase, Quantity, join, say


class Formula(HandWork[FormulaKeys]):
    Keys = FormulaKeys
    name = say("Working out formulas", "按公式计算")
    idea = ""
    roles = {
        "value": say("Values", "各量的值"),
        "inner": say("Values on the way", "中间量"),
        "local": say("Local derivatives", "局部导数"),
        "upstream": say("Derivatives on the way", "中间量的梯度"),
        "gradient": say("Gradients", "梯度"),
        **descent.ROLES,
        "update": say("New values", "更新后的值"),
    }
    outcome = ("value", "gradient", "update")
    conditions = {
        "ties": say("no tie, and no value at a corner or a step", "没有并列的值，也没有值恰好落在折点或跳变点上"),
        "codes": say("both values in each mask or code", "每个掩码或编码中两种取值都出现"),
        "sizes": say("values that are neither huge nor lost in rounding", "各值不会过大，也不会小到被舍入掉"),
    }
    slips = SLIPS
    steps: list[Step]

    @cached_property
    def plan(self) -> Plan:
        return Plan(self.keys)

    def check(self) -> Iterable[Fault]:
        return disagreements(self.keys)

    def work_out(self, board: Board) -> dict[str, Any]:
        keys, plan = self.keys, self.plan
        given = {name: self._give(board, f"given.{name}", name, numbers) for name, numbers in keys.given.items()}
        learner = self._learner(board)
        samples: list[dict[str, Value]] = []
        self.steps = steps = list[Step]()
        for epoch in range(1, keys.epochs + 1):
            for n in range(keys.samples):
                board.step(self._place(epoch, n + 1))
                if epoch == 1:
                    samples.append({k: self._give(board, f"each.{k}.{n + 1}", k, v[n]) for k, v in keys.each.items()})
                steps.append(step := Step(board, plan, len(steps) + 1, given | samples[n]))
                step.run(learner)
                given |= step.new
                for scene in scenes.beside(plan):
                    board.beside(partial(scene, step, steps))
                if len(steps) == 1:
                    _check_size(board, step, keys.samples * keys.epochs)
        self._conclude(board, last := steps[-1])
        return {
            "values": {name: last.values[name].data for name in keys.compute},
            "gradients": {name: last.gradients[name].data for name in keys.differentiated},
            "given": {name: value.data for name, value in given.items()},
        }

    def _give(self, board: Board, key: str, typed: str, numbers: Numbers) -> Value:
        name, part = self.plan.names[typed], board.parts[-1]
        cells = [
            Quantity(name.cell(place), number, "given", part.step, tuple(n + 1 for n in place), given=True)
            for place, number in zip(places(name.shape), numbers.flat, strict=True)
        ]
        value = Value(name, cells)
        part.givens.append(Given(key, name.symbol, value.rows, len(name.shape), None))
        return value

    def _learner(self, board: Board) -> descent.Descent | None:
        """The optimiser, whose own names must differ from the scenario's."""
        if not (rate := self.keys.learning_rate):
            return None
        names, givens = self.plan.names, board.parts[0].givens
        eta, first = board.number("learning_rate", "η", rate, ()), len(givens)
        learner = descent.Descent(board, self.keys, eta)
        own = {spelling(symbol) for name in names.values() for symbol in (name.symbol, *name.cells)}
        for n, given in enumerate(givens[first:], first):
            if spelling(given.symbol) in own:  # Batch normalisation and Adam both have an ε.
                given.flat[0].symbol = primed = replace(given.symbol, base=given.symbol.base + "′")
                givens[n] = given._replace(symbol=primed)
        kinds = optimisers.LETTERS if self.keys.optimizer or self.keys.weight_decay else ["change"]
        theirs = [optimisers.named(k, cell) for k in kinds for name in self.keys.learn for cell in names[name].cells]
        named_in_words = "η" + "α" * bool(self.keys.momentum) + "λ" * bool(self.keys.weight_decay)
        taken = {*named_in_words, *map(spelling, theirs)}
        refuse(
            self.plan.taken(name.typed, clashes.pop())
            for name in names.values()
            if (clashes := taken.intersection(map(spelling, name.cells)))
        )
        return learner

    def _place(self, epoch: int, sample: int) -> Phrase:
        if not self.keys.each or self.keys.epochs == 1:
            return ""
        return say("epoch {epoch}, sample {n}", "第 {epoch} 轮，样本 {n}", epoch=epoch, n=sample)

    def _conclude(self, board: Board, last: Step) -> None:
        """What was updated; or else, for one step, the outputs, with the gradients or the numbers and vectors."""
        board.result()
        plan, read = self.plan, {name for line in self.plan.lines for name in self.plan.reads(line)}
        for value in last.new.values():
            board.draw(equation(value.name.symbol, value, self.digits))
        if not last.new and not self.steps[1:]:
            brief = [] if self.keys.gradients else [name for name in self.keys.compute if len(plan.shapes[name]) < 2]
            for value in (last.values[name] for name in self.keys.compute if name not in read or name in brief):
                board.draw(equation(value.name.symbol, value, self.digits))
            for value in (last.gradients[name] for name in self.keys.differentiated):
                board.draw(equation(slope_symbol(plan.names[plan.last].symbol, value.name.symbol), value, self.digits))

    def closing(self, *, whole: bool = False) -> list[Section]:
        [section] = super().closing(whole=whole)
        blocks = wording.side_by_side(section.blocks) or [
            replace(each, reveals=True) for each in self.summary(range(1, len(self.steps) + 1))
        ]
        return [replace(section, blocks=[*blocks, *scenes.printed(self.plan, self.steps)])]

    def opening(self) -> list[Section]:
        *preface, rule, given = super().opening()
        branches = any(paths[1:] for paths in self.steps[0].paths.values())
        blocks, for_author, for_question = map(
            wording.side_by_side, (given.blocks, given.for_author, given.for_question)
        )
        given = replace(given, blocks=blocks, for_author=for_author, for_question=for_question)
        return [*preface, replace(rule, blocks=list(wording.rule(self.plan, branches=branches))), given]

    def given(self) -> Phrase:
        """Those that change are in each step's status."""
        start, changing = self.board.parts[0], [f"given.{name}" for name in self.keys.changing]
        return join(
            self.stated(replace(start, givens=[each for each in start.givens if each.key not in changing])), GAP
        )

    def step(self, number: int, *, whole: bool = False) -> Section:
        now = (self.steps[number - 1].values[name] for name in self.keys.changing)
        status = join([equation(value.name.symbol, value, self.digits).maths for value in now], GAP)
        return replace(super().step(number, whole=whole), status=status if self.keys.changing else "")

    def stated(self, part: Part) -> Iterator[Maths]:
        """A later epoch has the samples of the first."""
        step = part.step
        return super().stated(self.board.parts[self.first_with_sample(step)] if step else part)

    def with_givens(self, values: Mapping[Quantity, Fraction]) -> Document:
        """An optimiser may have been given by its name alone, and is written out only if one of its numbers changes."""
        changes: dict[str, Any] = {}
        for given in self.givens():
            home, _, name = given.key.partition(".")
            if home == "each":
                changes.setdefault(given.key.rpartition(".")[0], []).append(given.typed(values))
            elif home != "optimizer" or not self.keys.optimizer:
                changes[given.key] = given.typed(values)
            elif values.get(given.flat[0], given.flat[0].value) != given.flat[0].value:
                numbers = {key: str(number) for key, number in self.keys.optimizer.numbers.items()}
                changes.setdefault(home, {"name": self.keys.optimizer.name, **numbers})[name] = given.typed(values)
        return self.document.with_keys(changes)

    def first_with_sample(self, step: StepNumber) -> int:
        return (step - 1) % self.keys.samples + 1 if isinstance(step, int) else 0

    def record(self, number: int) -> dict[str, Any]:
        return {"epoch": (number - 1) // self.keys.samples + 1, "sample": self.first_with_sample(number)}

    def as_printed(self, typed: str) -> str:
        return as_printed(typed, self.plan.names, self.plan.last)

    def _pinned(self, typed: str) -> tuple[str, StepNumber]:
        name, step = split_id(typed)
        return super()._pinned(self.as_printed(name) + ("" if step is None else f"@{step}"))

    def conventions(self) -> Iterator[tuple[str, Phrase] | Convention]:
        return wording.conventions(self.plan)

    def other_conventions(self) -> Mapping[str, Sequence[Any]]:
        used = {operator.name for operator in self.plan.operators}
        return {"at_zero": [0, 1] if "step" in used else [0, 1, -1]} if used & {"step", "sign"} else {}

    def setting(self) -> Phrase:
        return wording.setting(self.plan)

    def tasks(self) -> Mapping[str, Phrase]:
        return wording.tasks(self.plan)


def _check_size(board: Board, first: Step, steps: int) -> None:
    """Every step is as long as the first, so a run that is too long is refused before the second."""
    most = min(MOST_VALUES // len(board.values), MOST_OPERANDS // max(first.operands, 1))
    if steps > most:
        cause = say(
            "These formulas can be worked for {most} steps, and not for {n}.",
            "这些公式最多只能算 {most} 步，算不了 {n} 步。",
            most=most,
            n=steps,
        )
        raise Problem(
            Fault(cause, say("Use fewer steps, or a smaller example.", "请减少步数，或改用小一些的例子。"), ("epochs",))
        )
