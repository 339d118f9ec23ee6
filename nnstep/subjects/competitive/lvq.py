"""Learning vector quantisation (Kohonen's LVQ1): each unit stands for a class, and is repelled by the others."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import cycle
from typing import Any

import numpy as np

from nnstep.core.problem import Problem
from nnstep.core.text import first_few
from nnstep.subjects.competitive import words
from nnstep.subjects.competitive.competition import Competition, Weights
from nnstep.subjects.competitive.hands import OnBoard
from nnstep.subjects.competitive.keys import MOST_UNITS, LvqKeys
from nnstep.subjects.competitive.rules import Hand, Layer
from nnstep.subjects.competitive.slips import LVQ_SLIPS
from nnstep.subjects.competitive.task import Turn, too_many
from nnstep.terms.grid import Matrix
from nnstep.toolkit import Board, Phrase, fields, grid_of, say


class Lvq(Competition[LvqKeys]):
    Keys = LvqKeys
    name = say("Learning vector quantisation", "学习向量量化网络")
    idea = say(
        "Each unit has a class C. The unit that matches x best wins, and it alone moves: towards x (r = 1) if its "
        "class is the sample's, d, and otherwise away (r = −1). So w ← w + η·r·(x − w).",
        "每个神经元属于一个类别 C。与 x 最相似的神经元获胜，只有它调整权值："
        "类别与样本的类别 d 相同则向 x 靠近（r = 1），不同则远离（r = −1），即 w ← w + η·r·(x − w)。",
    )
    conditions = words.CONDITIONS | {"directions": say("moves both towards and away", "既有靠近，也有远离")}
    slips = LVQ_SLIPS

    def set_up(self, board: Board) -> Weights:
        keys, task = self.keys, self.task
        if not (targets := task.classes()):
            remedy = say(
                "Give each sample a `d`, or `data` a `target`.", "请给每个样本写上 `d`，或在 `data` 下写上 `target`。"
            )
            fields.reject(say("The samples have no classes.", "样本没有类别。"), remedy, *task.data.key)
        if keys.weights and not keys.classes:
            remedy = say("Write one for each row of `weights`.", "请为 `weights` 的每一行写一个类别。")
            fields.reject(say("`classes` is missing.", "缺少 `classes`。"), remedy)
        self.classes = task.numbered(keys.classes) or sorted(set(targets))
        if keys.weights and len(keys.weights) != len(self.classes):
            raise Problem(words.miscounted_units("classes", len(self.classes), "weights", len(keys.weights)))
        if lacking := [*map(task.called, sorted(set(targets) - set(self.classes)))]:
            self.notify(
                say("No unit has the class {names}.", "没有神经元属于类别 {names}。", names=first_few(lacking, 8))
            )
        if len(self.classes) > MOST_UNITS:
            raise Problem(too_many("classes"))
        self.layer = Layer(1, len(self.classes), keys.measure, keys.normalize)
        self._targets, self._classes = targets, board.vector("classes", "C", self.classes, ())
        self._in_floats = np.array([self.classes], float).T
        return keys.weights or self._first_samples()

    def _first_samples(self) -> Weights:
        """For each unit, the next sample of its class."""
        if absent := set(self.classes) - set(self._targets):
            cause = say(
                "No sample has the class {name}.", "没有哪个样本的类别是 {name}。", name=self.task.called(min(absent))
            )
            fields.reject(cause, say("Give `weights`.", "请给出 `weights`。"), "classes")
        samples = {own: cycle([k for k, d in enumerate(self._targets) if d == own]) for own in set(self.classes)}
        return [self.task.x(Turn(next(samples[own]), 0)) for own in self.classes]

    def learn(self, hand: Hand, w: Matrix, x: Matrix, c: Matrix, eta: Matrix, turn: Turn) -> Matrix:
        if not isinstance(hand, OnBoard):
            y, d = hand.of_winner("y", c, self._in_floats), self.task.samples.d[:, [turn.sample]]
            return self.layer.lvq(hand, w, x, c, eta, y, d)
        target = grid_of([[hand.board.number(f"samples.{turn.sample + 1}.d", "d", self._targets[turn.sample], ())]])
        return self.layer.lvq(hand, w, x, c, eta, hand.of_winner("y", c, self._classes), target)

    def classify(self, hand: Hand, c: Matrix) -> None:
        hand.of_winner("y", c, self._classes)

    def work_out(self, board: Board) -> dict[str, Any]:
        result = super().work_out(board)
        directions = [hand.lines["r"].at(0).value for hand in self.hands if "r" in hand.lines]
        board.prefer("directions", len(set(directions)) > 1 or len(directions) < 2)
        right = sum(self.classes[c - 1] == d for c, d in zip(result["clusters"], self._targets, strict=True))
        classes = [self.task.label(each) if self.task.data.labels else each for each in self.classes]
        predicted = [classes[c - 1] for c in result["predictions"]]
        return result | {"classes": classes, "accuracy": right / len(self._targets), "predicted_classes": predicted}

    def conventions(self) -> Iterator[tuple[str, Phrase]]:
        yield from super().conventions()
        if not self.keys.weights:
            yield (
                "weights",
                say("The units start at the first samples of their classes.", "初始权向量取各类最前面的样本。"),
            )

    def tasks(self) -> Mapping[str, Phrase]:
        return {**super().tasks(), "winners": say("each winner c, and its class y", "每一步的获胜神经元 c 及其类别 y")}

    def setting(self) -> Phrase:
        return say(
            "An LVQ network has a row of w and a class in C for each unit. {training}",
            "LVQ 网络的初始权值为 w，每行对应一个神经元，各神经元的类别为 C。{training}",
            training=words.training(self.keys),
        )
