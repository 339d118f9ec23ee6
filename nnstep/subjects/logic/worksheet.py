"""The worksheet of a design. It is the same whether or not one unit is enough."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from nnstep.core.maths import Symbol, Word
from nnstep.core.text import Language, Phrase, say
from nnstep.page.blocks import Block, Column, Row, Section, Table
from nnstep.page.work import Work
from nnstep.page.working import NAME, WORKING
from nnstep.page.worksheet import Worksheet, blank_table
from nnstep.subjects.logic import notation as n
from nnstep.subjects.logic.units import TruthTable
from nnstep.terms.term import Quantity, Step

STEPS = 4


def role_of(name: str) -> str:
    return {"row": "inequality", "sep": "separable", "the": "threshold"}.get(name[:3], "weight")


def asked_for(rows: int) -> dict[str, Quantity]:
    """A stand-in for each answer on a sheet, by its name. There is room for one unit and for two layers alike."""
    lines = {
        n.row_id(row): Quantity(Word(say("row {n}", "第 {n} 行", n=row + 1)), 0, "inequality", 1) for row in range(rows)
    }
    lines["separable"] = Quantity(Word(say("separable", "是否线性可分")), 0, "separable", 2)
    return lines | {name: Quantity(symbol, 0, role_of(name), 3) for name, symbol in n.SYMBOLS.items()}


class DesignSheet(Worksheet):
    def __init__(self, work: Work, table: TruthTable) -> None:
        super().__init__(work)
        self.table, self._opening, self.asked = table, work.opening, asked_for(len(table.x))

    def reach(self, step: int) -> int:
        return min(step, STEPS)

    def opening(self) -> list[Section]:
        return self._opening()

    def _to_fill(self, labels: Mapping[str, Phrase], title: Phrase = "") -> Table:
        rows = [Row((label, ""), (self.asked[name],)) for name, label in labels.items()]
        return Table((NAME, Column(say("Answer", "答案"), "value")), rows, title)

    def _blocks(self, number: int) -> list[Block]:
        table, first = self.table, (n.ROW, n.INPUTS, n.TARGET)
        if number == 1:
            rows = [Row((*n.first_cells(table, row), ""), (self.asked[n.row_id(row)],)) for row in table.rows]
            return [Table((*first, n.INEQUALITY), rows)]
        if number == 2:
            reason = Column(
                say("Bounds on the weights, or rows that contradict", "权值的范围，或相互矛盾的行"), "working"
            )
            room = blank_table((Column(say("Rows", "所用的行"), "label"), reason), [""] * max(2, table.inputs))
            return [room, self._to_fill({"separable": n.IS_ENOUGH})]
        if number == 3:
            two = say(
                "If it is not: two layers, with a row of {w} for each hidden unit",
                "若不能：两层网络，{w} 的每行对应一个隐层神经元",
                w=n.TWO_LAYERS["W1"],
            )
            return [
                self._to_fill(n.ONE_UNIT, say("If one unit is enough", "若单个神经元能实现")),
                self._to_fill(n.TWO_LAYERS, two),
            ]
        rows = [Row((*n.first_cells(table, row), "", "")) for row in table.rows]
        return [Table((*first, WORKING, Column(Symbol("y"), "value")), rows)]

    def step(self, number: int, *, whole: bool = False) -> Section:
        words = (n.INEQUALITIES, n.SOLVING, say("the design", "设计结果"), n.CHECK)[number - 1]
        return Section(n.heading(number, words), self._blocks(number), step=number)

    def summary(self, steps: Sequence[int]) -> list[Block]:
        return [block for step in steps for block in self._blocks(step)]

    def closing(self, *, whole: bool = False) -> list[Section]:
        return []

    def values(self, step: Step) -> list[Quantity]:
        return [value for value in self.asked.values() if value.step == step]

    def answer_id(self, value: Quantity, language: Language) -> str:
        return next(name for name, each in self.asked.items() if each.id == value.id)
