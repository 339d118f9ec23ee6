"""Trained members answering together: each one's answer, the joint answer, and how good each is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from operator import mul
from typing import Any

import numpy as np

from nnstep.core.maths import Maths, Numeral, Symbol
from nnstep.core.numbers import exact, percent, rounded
from nnstep.core.text import GAP, Phrase, join, say
from nnstep.page.blocks import Block, Column, Note, Row, Section, Table
from nnstep.subjects.networks.lesson.context import MOST_SAMPLES, Context
from nnstep.subjects.networks.lesson.printer import equals, vector
from nnstep.subjects.networks.lesson.scores import NO_CLASS, Classes, classes_of, named_classes, score_blocks
from nnstep.subjects.networks.losses import half_squared
from nnstep.subjects.networks.reading.dataset import one_hot
from nnstep.subjects.networks.reading.keys import EnsembleKeys
from nnstep.terms.functions import ABOVE, BELOW
from nnstep.terms.grid import Floats, Grid, Matrix, constant, grid_of, row_sums
from nnstep.terms.sums import sigma
from nnstep.terms.term import Quantity, Step, Term, apply

MOST_COLUMNS = 6
ENSEMBLE = say("Ensemble", "集成")


def member_name(index: int) -> Phrase:
    return say("Member {n}", "成员 {n}", n=index + 1)


def classes_voted_for(context: Context) -> Classes:
    """With no targets to tell them, the classes are those of the output units."""
    return classes_of(context) or named_classes(context, np.zeros(0, np.intp), context.layers[-1].activations[0].low)


class Combination:
    """The steps that follow the members' training: one for each sample."""

    def __init__(self, keys: EnsembleKeys, contexts: Sequence[Context], done: int) -> None:
        """`done` is the members' last step."""
        self.keys, self.contexts, self.first, self.done = keys, contexts, contexts[0], done
        self.samples, self.plan = self.first.model.samples, self.first.setup.plan
        self.overflowing = [member_name(k) for k, context in enumerate(contexts) if context.overflows]
        """The members that have no outputs. With any, the ensemble has no answer."""
        self.last_step = done if self.overflowing else done + len(self.samples)
        self.votes = keys.combine == "vote"
        self.outputs = np.array([context.outputs for context in contexts])
        """By member, sample and unit."""
        self.classes = classes_voted_for(self.first)

    def sample_of(self, step: int) -> int:
        return step - self.done - 1

    def _mean(self, answers: Matrix) -> Matrix:
        """Σ y/n, or Σ a·y/Σ a. `answers` has a column for each member."""
        if self.keys.combine == "mean":
            return row_sums(answers) / answers.shape[1]
        numbered = enumerate(self.keys.member_weights, 1)
        weights = constant([[Quantity(Symbol("a", (str(k),)), a, "share", given=True) for k, a in numbered]])
        return row_sums(weights * answers) / row_sums(weights)

    def _winners(self, outputs: Floats) -> Any:
        chosen = np.array([self.classes.of(member) for member in outputs])
        counts = np.array([(chosen == k).sum(axis=0) for k in range(len(self.classes.labels))], float)
        return self.classes.of(counts.T)

    def joint(self, outputs: Floats) -> Floats:
        """The ensemble's outputs for each sample. A vote gives its class's targets, and NaN for a tie."""
        if self.votes:
            winners = self._winners(outputs)
            return np.where(winners == NO_CLASS, np.nan, one_hot(winners, outputs.shape[2], self.classes.low)).T
        if "output" not in self.first.model.places:
            return np.asarray(self._mean(outputs.reshape(len(outputs), -1).T)).reshape(outputs.shape[1:])
        return np.array([[o.value for o in self._worked(sample, 0)[1]] for sample in outputs.swapaxes(0, 1)], float)

    def _worked(self, outputs: Floats, step: Step, label: str = "") -> tuple[list[list[Quantity]], list[Quantity]]:
        """For one sample: each member's outputs, and the mean's outputs or each class's votes."""

        def named(base: str, *numbers: int) -> Symbol:
            return Symbol(base, tuple(map(str, numbers)), argument=label)

        def of_unit(base: str, *numbers: int) -> Symbol:
            """The last number is the unit's, which a single unit does without."""
            return named(base, *(numbers if outputs.shape[1] > 1 else numbers[:-1]))

        answers = [
            [Quantity(of_unit("y", k, j), exact(o), "member", step, (k, j)) for j, o in enumerate(row, 1)]
            for k, row in enumerate(outputs.tolist(), 1)
        ]
        joint, by_member = [], grid_of(answers).T
        if self.votes:
            for k in range(len(self.classes.labels)):
                votes = self._votes(by_member, k)
                symbol = named("votes", k if self.classes.single else k + 1)
                joint.append(Quantity(symbol, votes.value, "count", step, (0, k + 1), votes, whole=True))
            return answers, joint
        places = self.first.model.places.get("output")
        for j, mean in enumerate(self._mean(by_member).cells(), 1):
            value = mean.value if places is None else rounded(mean.value, places)
            joint.append(Quantity(of_unit("o", j), value, "output", step, (0, j), mean, places))
        return answers, joint

    def _votes(self, by_member: Grid, k: int) -> Term:
        units, members = map(range, by_member.shape)
        return sigma("i", members, lambda i: self._ballot([by_member.cell(j, i) for j in units], k))

    def _ballot(self, outputs: Sequence[Term], k: int) -> Term:
        """1 if these outputs mean class k, and else 0."""
        if self.classes.single:
            return apply(ABOVE if k else BELOW, outputs[0], exact(self.classes.cut))
        return reduce(mul, (apply(ABOVE, outputs[k], other) for other in outputs if other is not outputs[k]))

    def values(self, step: int) -> list[Quantity]:
        answers, joint = self._worked(self.outputs[:, self.sample_of(step)], step)
        return [*(value for row in answers for value in row), *joint]

    @cached_property
    def _predictions(self) -> Floats:
        """By member, prediction and unit."""
        rows = [context.predictions for context in self.contexts]
        return np.array([row[: 0 if self.overflowing else min(map(len, rows))] for row in rows])

    def final_values(self) -> list[Quantity]:
        places = range(self._predictions.shape[1])
        return [value for k in places for value in self._worked(self._predictions[:, k], "final", f"p{k + 1}")[1]]

    def section(self, step: int) -> Section:
        sample, first = self.sample_of(step), self.first
        heading = say(
            "Step {n} · sample {k} · the ensemble's answer", "第 {n} 步 · 样本 {k} · 集成的结果", n=step, k=sample + 1
        )
        blocks = list(self._answer(self.outputs[:, sample], step))
        return Section(heading, blocks, join(first.show.sample_line(sample), GAP), step)

    def _answer(self, outputs: Floats, step: Step, label: str = "") -> Iterator[Block]:
        answers, joint = self._worked(outputs, step, label)
        columns = [Column("", "label"), Column(say("Output", "输出"), "number", reveals=True)]
        rows = [
            [member_name(k), equals(vector([y.symbol for y in row]), self.first.show.shown(row))]
            for k, row in enumerate(answers)
        ]
        table = self.first.show.table(joint)
        if not self.votes:
            yield from (Table(columns, [Row(row) for row in rows]), table)
            return
        votes = zip(rows, map(self.classes.label, self.classes.of(outputs).tolist()), strict=True)
        columns.append(Column(say("Votes for", "所投类别"), "verdict"))
        yield Table(columns, [Row([*row, vote]) for row, vote in votes])
        labelled = zip(table.rows, self.classes.labels, strict=True)
        counts = [replace(row, cells=[name, *row.cells]) for row, name in labelled]
        yield Table([Column(say("Class", "类别")), *table.columns], counts)
        winner = int(self._winners(outputs[:, None])[0])
        verdict = say("The most votes go to {label}.", "得票最多的类别是 {label}。", label=self.classes.label(winner))
        tie = say("The vote is a tie, so the ensemble gives no answer.", "票数相同，集成无法给出结果。")
        yield Note(tie if winner == NO_CLASS else verdict, reveals=True)

    def answers(self, samples: Sequence[int]) -> Table:
        """A row for each of these samples: its target, the members' outputs and the ensemble's."""
        show, members = self.first.show, self.outputs[:MOST_COLUMNS]
        sample, _, *targets = show.sample_columns("number")
        columns = [sample, *targets, *(Column(member_name(m), "number") for m in range(len(members)))]
        rows = []
        for k, answer in zip(samples, self.joint(self.outputs[:, list(samples)]), strict=True):
            number, _, *target = show.sample_cells(k)
            joint = say("tie", "平票") if self.votes and np.isnan(answer).all() else show.outputs(answer)
            rows.append(Row((number, *target, *map(show.outputs, members[:, k]), joint)))
        return Table([*columns, Column(ENSEMBLE, "verdict")], rows, reveals=True)

    def _scores(self, outputs: Floats, indices: Sequence[int]) -> dict[str, float]:
        """Half the squared error, which a vote has none of; and the accuracy, where there are classes."""
        scores, rows = {}, list(indices)
        if not self.votes:
            d, o = (values[rows].reshape(-1, 1) for values in (self.samples.d.T, outputs))
            scores["error"] = half_squared(self.first.layers[-1].activation, o, o, d).item()
        if len(self.classes.truth):
            scores["accuracy"] = float(self.classes.accuracy(self.classes.of(outputs), tuple(rows)))
        return scores

    def _score(self, kind: str, value: float) -> Maths:
        return Numeral(percent(value)) if kind == "accuracy" else self.first.show.numeral(value)

    def _score_table(self, joint: Floats) -> Table:
        tested = self.plan.held_out or self.plan.training
        named = [*((member_name(k), outputs) for k, outputs in enumerate(self.outputs)), (ENSEMBLE, joint)]
        scores = [(name, self._scores(outputs, tested)) for name, outputs in named]
        heads = {"error": say("Half the squared error", "平方误差的一半"), "accuracy": say("Accuracy", "准确率")}
        columns = [Column("", "label"), *(Column(heads[key], "verdict") for key in scores[0][1])]
        rows = [Row((name, *(self._score(*pair) for pair in row.items()))) for name, row in scores]
        held_out, every = say("On the held-out samples", "在测试集上"), say("Over all samples", "在全部样本上")
        return Table(columns, rows, held_out if self.plan.held_out else every)

    def closing(self, *, whole: bool) -> Iterator[Block]:
        if self.overflowing:
            text = say(
                "The ensemble has no answer, because the values overflow in: {members}.",
                "{members} 的数值溢出，因此集成无法给出结果。",
                members=join(self.overflowing),
            )
            yield Note(text, "wrong", True)
            return
        if len(self.samples) <= MOST_SAMPLES or whole:
            yield self.answers(range(len(self.samples)))
        joint = self.joint(self.outputs)
        if len(self.samples.d):
            yield self._score_table(joint)
        if len(self.classes.truth) and self.first.keys.data:
            yield from score_blocks(self.classes, self.classes.of(joint), self.plan)
        for k in range(self._predictions.shape[1])[: None if whole else MOST_SAMPLES]:
            assert self.first.keys.predict is not None
            x = equals(self.first.names.whole("given", 0), self.first.show.given(self.first.keys.predict.x, k))
            yield Note(say("Prediction p{n}: {x}", "预测 p{n}：{x}", n=k + 1, x=x))
            yield from self._answer(self._predictions[:, k], "final", f"p{k + 1}")

    def result(self) -> dict[str, Any]:
        if self.overflowing:
            return {"outputs": np.full(self.outputs.shape[1:], np.nan).tolist()}
        joint = self.joint(self.outputs)
        data: dict[str, Any] = {"outputs": joint.tolist()}
        if self.votes:
            data["ties"] = (np.flatnonzero(np.isnan(joint[:, 0])) + 1).tolist()
        for prefix, rows in (("", self.plan.training), ("test_", self.plan.held_out)):
            if rows and len(self.samples.d):
                data |= {prefix + key: value for key, value in self._scores(joint, rows).items()}
        return data | ({"predictions": self.joint(self._predictions).tolist()} if self._predictions.size else {})
