"""Kohonen's self-organising map. With radius 0 it is plain competitive learning, in which the winner takes all."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from math import prod

import numpy as np

from nnstep.reading.samples import shuffled
from nnstep.subjects.competitive import words
from nnstep.subjects.competitive.competition import Competition, Weights
from nnstep.subjects.competitive.hands import OnBoard
from nnstep.subjects.competitive.keys import MOST_UNITS, SomKeys
from nnstep.subjects.competitive.rules import Hand, Layer
from nnstep.subjects.competitive.slips import SLIPS
from nnstep.subjects.competitive.task import Turn, too_many
from nnstep.terms.grid import Matrix
from nnstep.toolkit import Board, Fault, Phrase, Quantity, Symbol, fields, grid_of, say


class Som(Competition[SomKeys]):
    Keys = SomKeys
    name = say("The self-organising map", "自组织特征映射网络")
    idea = say(
        "For each sample x, the unit whose weights match it best wins. The winner moves towards x, and so do any "
        "neighbours: w ← w + η·(x − w).",
        "每输入一个样本 x，权向量与它最相似的神经元获胜。获胜神经元及其邻域内的神经元向 x 靠近：w ← w + η·(x − w)。",
    )
    conditions = words.CONDITIONS
    slips = SLIPS

    def check(self) -> Iterable[Fault]:
        keys = self.keys
        counts = {"weights": len(keys.weights), "grid": prod(keys.grid or (0,)), "units": keys.units}
        given = [(key, count) for key, count in counts.items() if count]
        if not given:
            remedy = say("Add `weights`, or `units` or `grid`.", "请加上 `weights`，或者 `units`、`grid`。")
            yield Fault(say("The number of units is not given.", "没有给出神经元的个数。"), remedy)
        for key, count in given[1:]:
            if count != given[0][1]:
                yield words.miscounted_units(key, count, *given[0])
        if len(given) == 1 and not 2 <= given[0][1] <= MOST_UNITS:
            yield too_many(given[0][0])
        if keys.gives("neighbourhood") and not any(keys.radius):
            yield fields.needless(("neighbourhood",), "`radius`")

    def set_up(self, board: Board) -> Weights:
        keys, task = self.keys, self.task
        rows, columns = keys.grid or (1, len(keys.weights) or keys.units)
        self.layer = Layer(rows, columns, keys.measure, keys.normalize, keys.neighbourhood)
        self._symbol = Symbol("σ" if keys.neighbourhood == "gaussian" else "R")
        is_steady = len(keys.radius) == 1 and keys.gives("radius")
        self._radius = board.number("radius", self._symbol, keys.radius[0], ()) if is_steady else None
        drawn = islice(cycle(shuffled(len(task.samples), f"{keys.seed} weights")), rows * columns)
        return keys.weights or [task.x(Turn(sample, 0)) for sample in drawn]

    def learn(self, hand: Hand, w: Matrix, x: Matrix, c: Matrix, eta: Matrix, turn: Turn) -> Matrix:
        if not (value := self.keys.radius[: (turn.epoch or 0) + 1][-1]):
            return self.layer.som(hand, w, x, c, eta, None)
        if not isinstance(hand, OnBoard):
            return self.layer.som(hand, w, x, c, eta, np.array([[float(value)]]))
        radius = self._radius or Quantity(self._symbol, value, "given", hand.board.parts[-1].step, given=True)
        return self.layer.som(hand, w, x, c, eta, grid_of([[radius]]))

    def conventions(self) -> Iterator[tuple[str, Phrase]]:
        yield from super().conventions()
        yield from words.neighbourhoods(self.keys, self.layer)
        if not self.keys.weights:
            yield "seed", say("The units start at samples drawn at random.", "初始权向量取自随机抽出的样本。")

    def setting(self) -> Phrase:
        return say(
            "A self-organising map has a row of w for each unit. {training}",
            "自组织特征映射网络的初始权值为 w，每行对应一个神经元。{training}",
            training=words.training(self.keys),
        )
