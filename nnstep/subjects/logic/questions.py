"""What a quiz and an answer sheet ask about a design, and what `why` says of it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from nnstep.core.maths import Array, Symbol, chain
from nnstep.core.problem import Fault, Problem, quoted, suggestion
from nnstep.core.text import CLAUSE, Language, Phrase, join, plain, say
from nnstep.page.blocks import Block, Section, Table
from nnstep.reading.document import fold
from nnstep.subjects.logic import notation as n
from nnstep.subjects.logic.answers import name_of
from nnstep.subjects.logic.lesson import Design
from nnstep.subjects.logic.worksheet import asked_for
from nnstep.terms.term import Quantity
from nnstep.tutor.lookup import Index
from nnstep.tutor.questions import Blank, Part, Question, Questions
from nnstep.tutor.why import Explainer, Explanation

_FORMS = say(
    "Write an inequality as w1 + w2 >= theta, and weights as (1, -1). Any weights that compute the function are right.",
    "不等式写成 w1 + w2 >= theta，权值写成 (1, -1)。答案不唯一，能实现该函数即为正确。",
)
_EITHER = say(
    "row1 is the inequality of row 1. separable is yes if one unit is enough; then give w and theta. "
    "If it is no, give W1 as [1, -1; 2, 0], a row for each hidden unit, with theta1, W2 and theta2.",
    "row1 是第 1 行的不等式。单个神经元能实现时，separable 写“是”，并给出 w 和 theta；"
    "否则写“否”，并给出 W1（如 [1, -1; 2, 0]，每个隐层神经元一行）、theta1、W2 和 theta2。",
)


class Answer(NamedTuple):
    data: Any
    printed: Phrase


def answer_of(value: Any) -> Answer:
    """Of a text, a yes or no, a number, a vector or a matrix."""
    if isinstance(value, str | bool):
        return Answer(value, value if isinstance(value, str) else say("yes", "是") if value else say("no", "否"))
    if not isinstance(value, list | tuple):
        return Answer(int(value) if value == int(value) else float(value), n.numeral(value))
    data = [answer_of(part).data for part in value]
    is_matrix = isinstance(data[0], list)
    return Answer(data, Array(tuple(tuple(map(n.numeral, row)) for row in value)) if is_matrix else n.vector(value))


def key_of(work: Design) -> dict[str, Answer]:
    """The lesson's own answers, by name."""
    table, (hidden, output) = work.table, work.network
    inequalities = {n.row_id(row): n.inequality(table, row) for row in table.rows}
    design: dict[str, Any] = dict(zip(n.ONE_UNIT, output, strict=True))
    if hidden:
        design = dict(zip(n.TWO_LAYERS, (*zip(*hidden, strict=True), *output), strict=True))
        design["hidden"] = [(*unit.weights, unit.threshold) for unit in hidden]
    others = {name: answer_of(value) for name, value in {"separable": not hidden, **design}.items()}
    return {name: Answer(plain(maths), maths) for name, maths in inequalities.items()} | others


def role_of(name: str) -> str:
    roles = {"row": "inequality", "sep": "separable", "the": "threshold"}
    return roles.get(name[:3], "weight")


def stands_for(name: str, work: Design) -> list[str]:
    """The key's answers that this one counts as: two layers may stand where the key has one unit, or the reverse."""
    if work.network.hidden:
        return {"w": ["W1"], "theta": ["theta1", "W2", "theta2"], "hidden": ["W1", "theta1"]}.get(name, [name])
    return [{"W1": "w", "hidden": "w", "theta1": "w", "W2": "theta", "theta2": "theta"}.get(name, name)]


class DesignQuestions(Questions):
    work: Design
    how_to_type, how_to_write = (_FORMS,), (_FORMS, _EITHER)

    @cached_property
    def parts(self) -> Mapping[str, Part]:
        roles = Design.roles
        return {
            "inequalities": Part(roles["inequality"], ("inequality",)),
            "separable": Part(roles["separable"], ("separable",)),
            "weights": Part(say("Weights and thresholds", "权值与阈值"), ("weight", "threshold"), ("net", "output")),
        }

    def on_sheet(self) -> list[Quantity]:
        return list(asked_for(len(self.work.table.x)).values())

    def blanks(self, index: Index) -> list[Blank]:
        """The design earns all the points, unless the scenario names another part under `ask` or `points`."""
        graded = {"weights", *map(fold, (*self.work.keys.ask, *self.work.keys.points))}
        return [self._blank(name) for name in self._key if name != "hidden" and self.part_of(role_of(name)) in graded]

    @cached_property
    def _key(self) -> dict[str, Answer]:
        return key_of(self.work)

    def _blank(self, name: str) -> Blank:
        """What follows a design's first weights could be guessed, so it earns nothing alone."""
        own = stands_for(name, self.work)[0]
        guessable = own in ("separable", "theta", "theta1", "W2", "theta2")
        step = asked_for(len(self.work.table.x))[own].step
        return Blank(own, role_of(own), step, str(self._key[own].data), True, guessable=guessable)

    def blank(self, index: Index, value: Quantity) -> Blank:
        return self.named(index, value.id)[0]

    def named(self, index: Index, typed: str) -> list[Blank]:
        known = asked_for(len(self.work.table.x))
        name = name_of(typed, len(self.work.table.x), 0)
        if not name:
            raise Problem(
                Fault(say("There is no value {id}.", "没有 {id} 这个值。", id=quoted(typed)), suggestion(typed, known))
            )
        return [self._blank(name.id)]

    def answers(self, language: Language, places: int = 0) -> dict[str, str]:
        typed = str.maketrans({"−": "-", "≥": ">=", "≤": "<=", "θ": "theta"})
        return {
            name: plain(key.printed, language).translate(typed) for name, key in self._key.items() if name != "hidden"
        }

    def in_quiz(self, section: Section) -> list[Question]:
        table = self.work.table
        if section.step == 1:
            return list(map(self._inequality, table.rows))
        names = (
            [["separable"], ["hidden"], ["W2", "theta2"]]
            if self.work.network.hidden
            else [["separable", "w"], ["theta"], []]
        )
        return list(map(self._question, names[section.step - 2])) if section.step else []

    def _inequality(self, row: int) -> Question:
        table = self.work.table
        prompt = join(
            (n.rows_named([row]), chain(n.X, "=", n.vector(table.x[row])), chain(n.D, "=", n.numeral(table.d(row)))),
            CLAUSE,
        )
        hints = [
            say("Put the row's inputs into the net, and compare it with θ.", "把这一行的输入代入净输入，再与 θ 比较。"),
            chain(Symbol("net"), "=", n.in_weights(table.x[row])),
        ]
        return Question(n.row_id(row), prompt, Design.roles["inequality"], hints, n.inequality(table, row))

    def _question(self, name: str) -> Question:
        key, symbols = self._key[name].printed, n.ONE_UNIT | n.TWO_LAYERS
        if name == "separable":
            hints = [
                say(
                    "Add two inequalities of rows that fire, and two of rows that do not. Can the sums clash?",
                    "把两个兴奋行的不等式相加，再把两个抑制行的相加，看是否矛盾。",
                )
            ]
            prompt = say("{ask} (yes or no)", "{ask}（是或否）", ask=n.IS_ENOUGH)
            return Question(name, prompt, Design.roles["separable"], hints, self.work.verdict())
        prompt = symbols.get(name) or say(
            "Each hidden unit's weights and then its threshold, with ; between units",
            "依次写出每个隐层神经元的权值和阈值，神经元之间用分号隔开",
        )
        hint = {
            "w": say(
                "Compare two rows that differ in one input: that gives its weight's sign.",
                "比较只有一个输入不同的两行，可知该权值的正负。",
            ),
            "hidden": say(
                "Let each unit fire on some rows that have one target.", "让每个神经元只在期望输出相同的若干行上兴奋。"
            ),
            "W2": say(
                "Write out the hidden layer's outputs for each row, and design one unit for those.",
                "先写出各行的隐层输出，再针对它们设计一个神经元。",
            ),
        }.get(name) or say(
            "Work out each row's net. The threshold parts those that fire from the rest.",
            "先算出各行的净输入，阈值应把兴奋的行与其余各行分开。",
        )
        solution = say(
            "One answer: {it}", "答案之一：{it}", it=join((symbols[name], " = ", key), "") if name in symbols else key
        )
        return Question(name, prompt, Design.roles[role_of(name)], [hint], solution)


class DesignExplainer(Explainer):
    """A weight is chosen and not worked out, so its explanation is the step that chooses it."""

    work: Design

    def explain(self, typed: str, depth: int) -> Explanation:
        work, stages = self.work, self.work.steps.stages
        name = name_of("separable" if typed in work.steps.used and "@" not in typed else typed, len(work.table.x), 0)
        if name and name.id.startswith("row"):
            return Explanation(self, typed, blocks=list(self._rows_about(1, {name.id})))
        if name and (name.id == "separable" or (work.network.hidden and name.id in ("w", "theta"))):
            return Explanation(self, typed, blocks=stages[1].blocks)
        if name and work.network.hidden and not name.is_bias and "@" not in typed:
            return Explanation(self, typed, blocks=stages[3 if name.id.endswith("2") else 2].blocks)
        told = super().explain(typed, depth)
        return replace(told, blocks=list(self._rows_about(2, {tree.quantity.id for tree in told.trees})))

    def _rows_about(self, step: int, ids: set[str]) -> Iterator[Block]:
        for block in self.work.steps.stages[step - 1].blocks:
            if isinstance(block, Table):
                if rows := [row for row in block.rows if (row.about or row.values[0].id) in ids]:
                    yield replace(block, rows=rows)
