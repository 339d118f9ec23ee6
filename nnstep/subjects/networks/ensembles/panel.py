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
from nnstep.core.text import Phrase, join, say
from nnstep.page.blocks import Block, Column, Note, Row, Section, Table
from nnstep.page.working import working_table
from nnstep.subjects.networks.ensembles.combine import mean, weighted_mean
from nnstep.subjects.networks.lesson.context import Context
from nnstep.subjects.networks.lesson.printer import GAP, equals, vector
from nnstep.subjects.networks.lesson.scores import NO_CLASS, Classes, classes_of, score_blocks
from nnstep.subjects.networks.reading.keys import EnsembleKeys
from nnstep.terms.functions import ABOVE, BELOW
from nnstep.terms.grid import Floats, Matrix, constant
from nnstep.terms.term import Quantity, Step, Term, apply, total

MOST_SAMPLES, MOST_COLUMNS = 16, 6
ENSEMBLE = say("Ensemble", "集成")


def member_name(index: int) -> Phrase:
    return say("Member {n}", "成员 {n}", n=index + 1)


def classes_voted_for(context: Context) -> Classes:
    """With no targets to tell them, the classes are those of the output units."""
    layer = context.layers[-1]
    low, single = layer.activation.of_unit(0).low, layer.size == 1
    units = [context.names.read(layer.number, unit) for unit in range(layer.size)]
    labels: Sequence[Phrase] = [context.show.typed(low), "1"] if single else units
    return classes_of(context) or Classes(labels, np.zeros(0, np.intp), low, single)


class Panel:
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

    def _combined(self, answers: Sequence[Matrix]) -> Matrix:
        if self.keys.combine == "mean":
            return mean(answers)
        weights = [
            Quantity(Symbol("a", (str(k + 1),)), a, "share", given=True) for k, a in enumerate(self.keys.member_weights)
        ]
        return weighted_mean(answers, [constant([[weight]]) for weight in weights])

    def _winners(self, outputs: Floats) -> Any:
        chosen = np.array([self.classes.of(member) for member in outputs])
        counts = np.array([(chosen == k).sum(axis=0) for k in range(len(self.classes.labels))], float)
        return self.classes.of(counts.T)

    def joint(self, outputs: Floats) -> Floats:
        """The ensemble's outputs for each sample. A vote gives its class's targets, and NaN for a tie."""
        if not self.votes:
            joint: Floats = self._combined(list(outputs))
            places = self.first.model.places.get("output")
            return (
                joint
                if places is None
                else np.array([[q.value for q in self._worked(outputs[:, k], 0)[1]] for k in range(len(joint))], float)
            )
        winners, units = self._winners(outputs)[:, None], outputs.shape[2]
        codes = np.where(winners == (1 if units == 1 else np.arange(units)), 1.0, self.classes.low)
        return np.where(winners == NO_CLASS, np.nan, codes)

    def _worked(self, outputs: Floats, step: Step, label: str = "") -> tuple[list[list[Quantity]], list[Quantity]]:
        """For one sample: each member's outputs, and the mean's outputs or each class's votes."""

        def named(base: str, *numbers: int) -> Symbol:
            return Symbol(
                base, tuple(str(n + 1) for n in numbers[: None if outputs.shape[1] > 1 else -1]), argument=label
            )

        answers = [
            [Quantity(named("y", k, j), exact(o), "member", step, (k + 1, j + 1)) for j, o in enumerate(row)]
            for k, row in enumerate(outputs.tolist())
        ]
        if self.votes:
            counts = enumerate(total(self._ballot(row, k) for row in answers) for k in range(len(self.classes.labels)))
            first = 0 if self.classes.single else 1
            return answers, [
                Quantity(
                    Symbol("votes", (str(k + first),), argument=label), term.value, "count", step, (0, k + 1), term
                )
                for k, term in counts
            ]
        joint = self._combined([constant([[value] for value in row]) for row in answers])
        places = self.first.model.places.get("output")
        values = [
            Quantity(named("o", j), term.value, "output", step, (0, j + 1), term, places)
            for j, term in enumerate(joint.cells())
        ]
        return answers, values if places is None else [replace(q, value=rounded(q.value, places)) for q in values]

    def _ballot(self, outputs: Sequence[Quantity], k: int) -> Term:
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
        if self.votes:
            columns.append(Column(say("Votes for", "所投类别"), "verdict"))
            rows = [
                [*row, self.classes.label(vote)]
                for row, vote in zip(rows, self.classes.of(outputs).tolist(), strict=True)
            ]
        yield Table(columns, [Row(row) for row in rows])
        table = working_table(joint, self.keys.digits)
        if not self.votes:
            yield table
            return
        labelled = zip(table.rows, self.classes.labels, strict=True)
        yield Table(
            [Column(say("Class", "类别")), *table.columns],
            [replace(row, cells=[name, *row.cells]) for row, name in labelled],
        )
        winner = int(self._winners(outputs[:, None])[0])
        verdict = say("The most votes go to {label}.", "得票最多的类别是 {label}。", label=self.classes.label(winner))
        tie = say("The vote is a tie, so the ensemble gives no answer.", "票数相同，集成无法给出结果。")
        yield Note(tie if winner == NO_CLASS else verdict, reveals=True)

    def answers(self, samples: Sequence[int]) -> Table:
        first, members = self.first, range(min(len(self.contexts), MOST_COLUMNS))

        def cell(row: Floats) -> Phrase:
            return (
                say("tie", "平票")
                if self.votes and np.isnan(row).all()
                else vector([first.show.numeral(o, "output") for o in row.tolist()])
            )

        joint = self.joint(self.outputs[:, list(samples)])
        targets = [Column(first.names.whole("target", first.last), "number")] * bool(len(self.samples.d))
        columns = [
            Column(say("Sample", "样本"), "label"),
            *targets,
            *(Column(member_name(m), "number") for m in members),
        ]
        rows = [
            Row(
                (
                    k + 1,
                    *(first.show.given(self.samples.d, k) for _ in targets),
                    *(cell(self.outputs[m, k]) for m in members),
                    cell(answer),
                )
            )
            for k, answer in zip(samples, joint, strict=True)
        ]
        return Table([*columns, Column(ENSEMBLE, "verdict")], rows, reveals=True)

    def _scores(self, outputs: Floats, indices: Sequence[int]) -> dict[str, float]:
        """Half the squared error, which a vote has none of; and the accuracy, where there are classes."""
        scores, rows = {}, list(indices)
        if not self.votes:
            scores["error"] = float(((self.samples.d.T - outputs)[rows] ** 2).sum() / 2)
        if len(self.classes.truth):
            scores["accuracy"] = float(self.classes.accuracy(self.classes.of(outputs), tuple(rows)))
        return scores

    def _score(self, kind: str, value: float) -> Maths:
        return Numeral(percent(value)) if kind == "accuracy" else self.first.show.numeral(value)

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
        joint, rows = self.joint(self.outputs), self.plan.held_out or self.plan.training
        if len(self.samples.d):
            named = [*((member_name(k), outputs) for k, outputs in enumerate(self.outputs)), (ENSEMBLE, joint)]
            scores = [(name, self._scores(outputs, rows)) for name, outputs in named]
            heads = {"error": say("Half the squared error", "平方误差的一半"), "accuracy": say("Accuracy", "准确率")}
            where = (
                say("On the held-out samples", "在测试集上")
                if self.plan.held_out
                else say("Over all samples", "在全部样本上")
            )
            columns = [Column("", "label"), *(Column(heads[key], "verdict") for key in scores[0][1])]
            yield Table(
                columns, [Row((name, *(self._score(*pair) for pair in row.items()))) for name, row in scores], where
            )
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
