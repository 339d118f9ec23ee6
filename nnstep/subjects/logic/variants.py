"""Variants of a design: other functions, which need as many units as the original does."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

from nnstep.core.text import plain, say
from nnstep.homework.search import DISTINCT, Concessions, Dice, Fit, Miss, Recipe, check_waived
from nnstep.subjects.logic.design import MOST_INPUTS, solve
from nnstep.subjects.logic.expression import Expression, evaluate, spelled
from nnstep.subjects.logic.lesson import Design
from nnstep.subjects.logic.units import TruthTable

MOST_HIDDEN = 4
"""Too few functions need more hidden units for a class to have one each."""


class DesignRecipe(Recipe[Expression]):
    def __init__(self, work: Design, concessions: Concessions) -> None:
        self.work, vary, self.hidden = work, work.keys.vary, min(len(work.network.hidden), MOST_HIDDEN)
        size = max(2, work.table.inputs) + concessions.widened
        self.names = work.keys.input_names if size == work.table.inputs else [f"x{i + 1}" for i in range(size)]
        self.negotiable, self.original = not vary.waive, (work.table.x, work.table.on)
        self.conditions = {
            "inputs": say("every input, and every term, affects the output", "每个输入、每一项都对输出有影响"),
            "separable": say("one unit is enough if it is for the original, and only then", "是否线性可分与原题一致"),
            "hidden": say("as many hidden units as the original, up to four", "隐层神经元与原题一样多（至多四个）"),
        }
        check_waived(self, vary.waive)
        self.waived = {*concessions.waived, *vary.waive}

    def draw(self, dice: Dice) -> Expression:
        """Each input once, and now and then one or two of them again, joined at random."""
        again = [dice.pick(self.names) for _ in range(dice.pick((0, 0, 1, 2)) if self.names[2:] else 0)]
        parts: list[Expression] = [("not", (name,)) if dice.below(5) < 2 else name for name in (*self.names, *again)]
        gates = ("and", "or", "xor") if self.hidden or "separable" in self.waived else ("and", "or")
        while len(parts) > 1:
            first, second, *parts = dice.shuffled(parts)
            gate = dice.pick(gates)
            operands = [each for part in (first, second) for each in (part[1] if part[0] == gate else [part])]
            parts.append((gate, tuple(sorted(operands, key=lambda part: _text(part).lstrip("(NOT ")))))
        return parts[0]

    def nudge(self, candidate: Expression, failed: str, dice: Dice) -> Expression:
        return self.draw(dice)

    def _table(self, candidate: Expression) -> TruthTable:
        x = tuple(product((0, 1), repeat=len(self.names)))
        on = tuple(evaluate(candidate, dict(zip(self.names, map(bool, row), strict=True))) for row in x)
        return replace(self.work.table, x=x, on=on).with_low_inputs(self.work.table.low_in)

    def judge(self, candidate: Expression) -> Miss | Fit:
        table = self._table(candidate)
        flips = (any(table.on[row] != table.on[row ^ 1 << i] for row in table.rows) for i in range(table.inputs))
        hidden = len(solve(table).hidden)
        holds = {
            "inputs": all(flips) and all(self._table(shorter) != table for shorter in _shortened(candidate)),
            "separable": bool(hidden) == bool(self.hidden),
            "hidden": hidden == self.hidden or "separable" in self.waived,
        }
        failed = (Miss(name) for name in holds if not holds[name] and name not in self.waived)
        return next(failed, Fit((table.x, table.on)))

    def scenario(self, candidate: Expression) -> dict[str, Any]:
        keys, table = self.work.keys, self._table(candidate)
        changes: dict[str, Any] = {"inputs": self.names if keys.inputs else None}
        if keys.function:
            changes["function"] = _text(candidate)
        else:
            changes["samples"] = [{"x": list(map(str, table.x[row])), "d": str(table.d(row))} for row in table.rows]
        data: dict[str, Any] = self.work.document.with_keys(changes).data
        return data

    def eased(self, concessions: Concessions, condition: str) -> Concessions | None:
        """Two inputs have only eight such functions that one unit computes, so a class needs more inputs."""
        if condition != DISTINCT or len(self.names) == MOST_INPUTS:
            return None
        note = say(
            "The variants have {n} inputs, since there are too few such functions of fewer.",
            "输入较少时，这样的函数不够用，因此各份题目有 {n} 个输入。",
            n=len(self.names) + 1,
        )
        return replace(concessions, widened=concessions.widened + 1, note=note)


def _shortened(expression: Expression) -> Iterator[Expression]:
    """The expression with one operand of one gate left out, in each way."""
    if isinstance(expression, str) or expression[0] == "not":
        return
    gate, operands = expression
    for place, operand in enumerate(operands):
        for left in ((), *((each,) for each in _shortened(operand))):
            yield gate, (*operands[:place], *left, *operands[place + 1 :])


def _text(expression: Expression) -> str:
    return plain(spelled(expression, str))
