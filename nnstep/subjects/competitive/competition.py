"""The lesson that `som` and `lvq` share: a step for each sample, in which the units compete and some of them move."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias, TypeVar

from nnstep.core.maths import Maths
from nnstep.core.problem import refuse
from nnstep.core.text import GAP, join, plain
from nnstep.page.blocks import Block, Section
from nnstep.page.board import MOST_VALUES, Part
from nnstep.page.work import Given
from nnstep.reading.document import Document
from nnstep.subjects.competitive import scenes, tables, words
from nnstep.subjects.competitive.hands import InFloats, OnBoard, is_idle
from nnstep.subjects.competitive.keys import CompetitiveKeys
from nnstep.subjects.competitive.rules import Hand, Layer
from nnstep.subjects.competitive.run import Run
from nnstep.subjects.competitive.task import Task, Turn, read_task
from nnstep.terms.grid import Floats, Matrix
from nnstep.terms.term import Step
from nnstep.toolkit import Board, Grid, HandWork, Phrase, Quantity, Symbol, Term, grid_of

K = TypeVar("K", bound=CompetitiveKeys)
Weights: TypeAlias = Sequence[Sequence[Fraction]]
EXACT_LINES = 1500
"""Steps go on the board until it has so many lines. Any after those are worked in floats."""
LARGEST_STATED, MOST_ROWS = 120, 16
"""Starting weights are printed up to so many, and so many rows of a long table."""


class Competition(HandWork[K]):
    roles = words.ROLES
    task: Task
    layer: Layer
    classes: Sequence[Fraction] = ()
    """Of each unit, if they have any."""

    @abstractmethod
    def set_up(self, board: Board) -> Weights:
        """Set `layer`, put what else is given on the board, and return the starting weights."""

    @abstractmethod
    def learn(self, hand: Hand, w: Matrix, x: Matrix, c: Matrix, eta: Matrix, turn: Turn) -> Matrix:
        """The new weights, once unit c has won."""

    def classify(self, hand: Hand, c: Matrix) -> None:
        """What follows from the winner of an input that is not learned."""

    def work_out(self, board: Board) -> dict[str, Any]:
        keys = self.keys
        task = self.task = read_task(keys, self.document.folder)
        self.inputs = [path for path in (self.document.path, task.data.path) if path]
        for note in task.data.notes:
            self.notify(note)
        self.rate = board.number("learning_rate", "η", keys.learning_rate, ())
        self.decay = board.number("decay", "α", keys.decay, ()) if keys.decay < 1 < keys.epochs else None
        refuse(task.faults(weights := self.set_up(board)))
        w = self.first = board.matrix("weights", "w", weights, _choices(weights))
        for block in tables.given(board, task):
            board.draw(block)
        self.hands: list[OnBoard] = []
        eta: Term = self.rate
        lines = 0
        while len(self.hands) < task.steps and (lines < EXACT_LINES or self._is_by_hand(lines)):
            self.hands.append(hand := self._work(board, len(self.hands) + 1, w, eta))
            w = hand.lines.get("w") or hand.lines.get("w′") or w
            eta = hand.lines["η"].at(0) if "η" in hand.lines else eta
            lines += len(board.parts[-1].values)
        self.winners = [int(hand.lines["c"].at(0).value) for hand in self.hands]
        self._replayed = lru_cache(32)(self._replay)
        if len(self.hands) < task.steps:
            self._run = Run(self._advance, scenes.floats(w), len(self.hands), task.steps, self.watch)
            self.winners += self._run.winners
            w = self._carried(task.updates) if len(self.hands) < task.updates else w
        return self._close(board, w)

    def notify(self, notice: Phrase) -> None:
        if plain(notice) not in map(plain, self.notices):
            self.notices = [*self.notices, notice]

    def _is_by_hand(self, lines: int) -> bool:
        """Whether every step must be on the board, since only there can a value be rounded, pinned or mistaken."""
        key = next((key for key in ("round", "pin", "slip") if getattr(self.keys, key) not in ({}, "")), None)
        if key and lines * self.task.steps > MOST_VALUES * len(self.hands):
            raise words.too_long_by_hand(key, MOST_VALUES)
        return bool(key)

    def _work(self, board: Board, step: int, w: Grid, eta: Term) -> OnBoard:
        """A step on the board."""
        task, layer, turn = self.task, self.layer, self.task.turn(step)
        board.step(words.heading(turn, self.keys.epochs))
        hand, key = OnBoard(board, self.first), "predict.{}" if turn.epoch is None else "samples.{}.x"
        choices = () if turn.epoch else _choices(task.source(turn).x.T[:100].tolist())
        x = board.vector(key.format(turn.sample + 1), "x", task.x(turn), choices).T
        if self.decay and turn.epoch and turn.opens_epoch:
            eta = hand.note("η", grid_of([[self.decay * eta]])).at(0)
        w, x = layer.start(hand, w) if step == 1 else w, layer.read(hand, x)
        c = layer.compete(hand, w, x)
        board.require(c.at(0).value in range(1, w.shape[0] + 1), *words.NO_SUCH_UNIT, "pin")
        tables.say_who_won(board, hand)
        if turn.epoch is None:
            self.classify(hand, c)
        else:
            tables.show_moves(board, w, self.learn(hand, w, x, c, grid_of([[eta]]), turn))
        board.beside(lambda: scenes.of_step(self._map(), hand, w, x))
        return hand

    def _advance(self, w: Floats, step: int) -> tuple[Floats, int]:
        """A step in floats."""
        hand, turn = InFloats(), self.task.turn(step)
        x = self.layer.read(hand, self.task.source(turn).x[None, :, turn.sample])
        c = self.layer.compete(hand, w, x)
        if turn.epoch is not None:
            w = self.learn(hand, w, x, c, self._rate_in(turn.epoch), turn)
        return w, int(c.item())

    def _rate_in(self, epoch: int) -> float:
        return float(self.keys.learning_rate) * float(self.keys.decay) ** epoch

    def _carried(self, step: int) -> Grid:
        """The weights that a step of a long run has left."""

        def weight(j: int, i: int, value: float) -> Quantity:
            return Quantity(Symbol("w", (str(j), str(i))), value, "weight", step, (j, i))

        rows = enumerate(self._run.after(step).tolist(), 1)
        return grid_of([[weight(j, i, value) for i, value in enumerate(row, 1)] for j, row in rows])

    def _replay(self, step: int) -> Part:
        """A step of a long run, on a board of its own."""
        board = Board(self.digits, self.roles, self.conditions, {}, {}, for_worksheet=self.board.for_worksheet)
        board.parts = [board.parts[0]] * step
        count, eta, last = len(self.task.samples), self.rate, min(step - 1, self.task.updates)
        if self.decay and (epoch := (last - 1) // count) > 0:
            eta = Quantity(Symbol("η"), self._rate_in(epoch), "rate", epoch * count + 1)
        on_board = (hand.lines.get("w") or hand.lines.get("w′") for hand in self.hands[::-1])
        w = self._carried(last) if last > len(self.hands) else next(filter(None, on_board), self.first)
        self._work(board, step, w, eta)
        return board.parts[-1]

    def _close(self, board: Board, w: Grid) -> dict[str, Any]:
        board.result()
        places, board.places = board.places, {}  # The final weights are copied, not rounded again.
        task, final, hand = self.task, scenes.floats(w), InFloats()
        rows = [[board.note("weight", "w", w.at(j, i), j, i) for i in range(w.shape[1])] for j in range(w.shape[0])]
        board.places = places
        won = [int(self.layer.compete(hand, final, self.layer.read(hand, x[None])).item()) for x in task.samples.x.T]
        winners, predicted = self.winners[: task.updates], self.winners[task.updates :]
        board.prefer("winners", len(set(winners)) > 1 or len(winners) < 2)
        board.prefer("samples", len({*map(tuple, task.samples.x.T.tolist())}) == len(task.samples))
        for block in tables.result(board, self._map(), rows, won, predicted):
            board.draw(block)
        if len(task.samples.x) == 2:
            board.draw(scenes.at_the_end(self._map(), final))
        return {"weights": rows, "winners": winners, "clusters": won, "predictions": predicted}

    def _map(self) -> scenes.Map:
        first = self.hands[0].lines.get("w′") or self.first
        path = [first, *(hand.lines["w"] for hand in self.hands if "w" in hand.lines)]
        return scenes.Map(self.task, self.layer, self.classes, path)

    def reach(self, step: int) -> int:
        return min(step, self.task.steps)

    def part(self, step: Step) -> Part:
        is_in_floats = isinstance(step, int) and len(self.hands) < step <= self.task.steps
        return self._replayed(step) if is_in_floats else super().part(step)

    def record(self, number: int) -> dict[str, Any]:
        turn = self.task.turn(number)
        if turn.epoch is None:
            return {"predict": turn.sample + 1}
        return {"epoch": turn.epoch + 1, "sample": turn.sample + 1}

    def is_listed(self, value: Quantity) -> bool:
        """The final weights repeat the last step's, and the result has a table of them."""
        return value.step != "final" and not is_idle(value)

    def in_view(self, values: list[Quantity]) -> list[Quantity]:
        """Of a large map, the first rows and the last, such as the winner's; and no unit that is no neighbour."""
        if len(values) <= 2 * MOST_ROWS:
            return values
        kept = [value for value in values if value.role != "neighbour" or value.value]
        return [*kept[:MOST_ROWS], *kept[MOST_ROWS:][-1:]]

    def given_later(self) -> Iterator[Block]:
        """The table of samples has them all."""
        return iter(())

    def stated(self, part: Part) -> Iterator[Maths]:
        return super().stated(replace(part, givens=[g for g in part.givens if len(g.flat) <= LARGEST_STATED]))

    def given(self) -> Phrase:
        """The weights change, so each step states its own."""
        start = self.part(0)
        return join(self.stated(replace(start, givens=[given for given in start.givens if given.axes < 2])), GAP)

    def step(self, number: int, *, whole: bool = False) -> Section:
        last = min(number - 1, self.task.updates)
        w = [value for value in self.values(last) if value.role == "weight"] if last else self.first.cells()
        return replace(super().step(number, whole=whole), status=tables.status(self.board, w, self.first.shape[1]))

    def summary(self, steps: Sequence[int]) -> list[Block]:
        return [tables.summary(self.board, self.task, {step: self.values(step) for step in steps})]

    def conventions(self) -> Iterator[tuple[str, Phrase]]:
        return words.conventions(self.keys, self.task)

    def other_conventions(self) -> Mapping[str, Sequence[Any]]:
        """The dot product and a Gaussian are other methods, which no one follows unless told to."""
        others = super().other_conventions()
        return {
            key: [w for w in others[key] if w != "gaussian"] for key in others if key in ("distance", "neighbourhood")
        }

    def tasks(self) -> Mapping[str, Phrase]:
        return words.tasks(self.keys)

    def givens(self) -> list[Given]:
        """The samples of a file stay as they are."""
        return self.board.parts[0].givens if self.keys.data else super().givens()

    def with_givens(self, values: Mapping[Quantity, Fraction]) -> Document:
        return self.document.with_keys(self.task.changed(self.givens(), values, self.classes))


def _choices(rows: Sequence[Sequence[Any]]) -> Sequence[Fraction] | None:
    """What a variant may have: the same two values, if these have only two; or else numbers like them."""
    values = sorted({Fraction(value) for row in rows for value in row})
    return values if values in ([0, 1], [-1, 1]) else None
