"""The discrete Hopfield net (Hopfield, 1982): patterns are stored as outer products, and recalled by updating units."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from nnstep.subjects.memories.keys import HopfieldKeys, disagreements
from nnstep.subjects.memories.scenes import recalling, storing
from nnstep.toolkit import (
    ZERO,
    Board,
    Fault,
    Grid,
    HandWork,
    Phrase,
    Plot,
    Quantity,
    Series,
    Slip,
    Symbol,
    Term,
    apply,
    column,
    functions,
    grid_of,
    join,
    rewrite,
    say,
    sigma,
)

MOST_PLOTTED = 6


def _without_the_half(value: Quantity) -> Term | None:
    if value.role != "energy" or value.definition is None:
        return None
    return rewrite(value.definition, lambda term: 1 if term is functions.HALF else None)


class Hopfield(HandWork[HopfieldKeys]):
    Keys = HopfieldKeys
    name = say("The discrete Hopfield network", "离散型 Hopfield 网络")
    idea = say(
        "The weights are the sum of the patterns' outer products. From a probe, each unit takes the sign of its "
        "net input, round after round, until the state stays as it is or comes back.",
        "权值矩阵是各记忆模式的外积之和。从初始状态出发，各神经元按净输入的符号逐轮更新，直到状态不再改变或出现循环。",
    )
    roles = {
        "weight": say("Weights", "权值"),
        "net": say("Net inputs", "净输入"),
        "state": say("States", "状态"),
        "energy": say("The energy", "能量"),
    }
    outcome = ("weight", "state", "energy")
    conditions = {
        "patterns": say("patterns that differ, each with units on and off", "各模式互不相同，且都含有两种状态"),
        "ties": say("no net that equals its threshold", "净输入不会恰好等于阈值"),
    }
    slips = {
        "half-left-out": Slip(
            say("The ½ was left out of the energy.", "能量中漏掉了 ½。"),
            say("The double sum counts each pair of units twice.", "双重求和把每对神经元算了两次，所以要乘 ½。"),
            _without_the_half,
            "漏掉系数½",
        )
    }

    def check(self) -> Iterable[Fault]:
        return disagreements(self.keys)

    def work_out(self, board: Board) -> dict[str, Any]:
        keys, units = self.keys, range(self.keys.units)
        theta = column([ZERO for _ in units])
        if len(keys.threshold) == 1:
            theta = column([board.number("threshold", "θ", keys.threshold[0], ())] * len(units))
        elif keys.threshold:
            theta = board.vector("threshold", "θ", keys.threshold, ())
        w = self.store(board) if keys.patterns else board.matrix("weights", "w", keys.weights, ())
        recalls = [self.recall(board, w, theta, number) for number in range(1, len(keys.probes) + 1)]
        board.result()
        board.show("W", w)
        for number, recall in enumerate(recalls, 1):
            board.remark(join((_probe(number), _ending(board, recall)), say(": ", "：")))
        if recalls:
            board.draw(_energy_plot(recalls))
        return {"weights": w, "recalls": recalls}

    def store(self, board: Board) -> Grid:
        """wᵢⱼ = Σ pᵢ·pⱼ over the patterns."""
        keys, units = self.keys, range(self.keys.units)
        p = board.matrix("patterns", "p", keys.patterns, (keys.low, 1))
        board.prefer("patterns", len(set(keys.patterns)) == len(keys.patterns))
        board.prefer("patterns", all(len(set(pattern)) == 2 for pattern in keys.patterns))
        bipolar = p if keys.low else 2 * p - 1
        board.step(say("the weights", "权值"))

        def weight(i: int, j: int) -> Term:
            if i == j and keys.diagonal == "zero":
                return ZERO
            outer = sigma("k", range(len(keys.patterns)), lambda k: bipolar.at(k, i) * bipolar.at(k, j))
            return board.note("weight", "w", outer, i, j)

        w = grid_of([[weight(i, j) for j in units] for i in units])
        board.show("W", w)
        board.beside(lambda: storing(board, w))
        return w

    def recall(self, board: Board, w: Grid, theta: Grid, number: int) -> dict[str, Any]:
        """Update every unit in each round, until a round ends in a state that has been seen."""
        keys, units = self.keys, range(self.keys.units)
        board.step(say("recall from probe {n}", "从初始状态 {n} 联想", n=number))
        probe = board.vector(f"probes.{number}", Symbol("s", argument="0"), keys.probes[number - 1], (keys.low, 1))
        board.prefer("patterns", len(set(keys.probes[number - 1])) > 1)
        external = probe if keys.external else column([ZERO for _ in units])
        s = probe.cells()
        seen, energies = (
            [_values(s)],
            [board.note("energy", Symbol("E", argument="0"), _energy(w, probe, theta, external))],
        )
        updates: list[tuple[Quantity, Quantity]] = []
        board.beside(lambda: recalling(board, w, probe, updates, together=keys.update == "synchronous"))
        for t in board.rounds(room=3):
            board.table(say("Round {t}", "第 {t} 轮", t=t))
            before = column(s)
            for i in [unit - 1 for unit in keys.order] or units:
                read = column(s) if keys.update == "asynchronous" else before
                net = board.note("net", Symbol("net", argument=str(t)), _input(w, read, i) + external.at(i), i)
                board.prefer("ties", net.value != theta.at(i).value)
                s[i] = state = board.note("state", Symbol("s", argument=str(t)), self.fire(net - theta.at(i), s[i]), i)
                updates.append((net, state))
            energies.append(board.note("energy", Symbol("E", argument=str(t)), _energy(w, column(s), theta, external)))
            if board.stops(_values(s) in seen):
                break
            seen.append(_values(s))
        recall = {"stopped": "stable" if _values(s) == seen[-1] else "cycle", "state": s, "energy": energies[-1]}
        board.remark(_ending(board, recall))
        return recall | {"energies": energies}

    def fire(self, excess: Term, old: Term) -> Term:
        """A unit's new state, from how far its net is above its threshold."""
        keys = self.keys
        name, tie = "sign" if keys.low else "step", keys.at_zero or Fraction(0)
        sign = functions.threshold(name, Fraction(keys.low), tie, Fraction(0))
        new = apply(sign, excess)
        return new + apply(functions.EQUALS, excess, 0) * old if keys.at_zero is None else new

    def conventions(self) -> Iterator[tuple[str, Phrase]]:
        keys = self.keys
        yield "states", say("A unit's state is {low} or 1.", "神经元的状态为 {low} 或 1。", low="−1" if keys.low else 0)
        if keys.patterns:
            yield "diagonal", _DIAGONALS[keys.diagonal]
        if not keys.probes:
            return
        yield "update", _UPDATES[keys.update]
        if keys.order:
            yield "order", say("The units go in the order {order}.", "更新次序为 {order}。", order=join(keys.order))
        tie = say(
            "At its threshold, a unit takes the state {n}.", "净输入等于阈值时，状态取 {n}。", n=str(keys.at_zero)
        )
        yield "at_zero", _KEEPS if keys.at_zero is None else tie
        if keys.external:
            yield "external", say("The probe is added to each net.", "初始状态作为外部输入，加到每个净输入上。")

    def other_conventions(self) -> Mapping[str, Sequence[Any]]:
        return {**super().other_conventions(), "at_zero": ["keep", self.keys.low, 1]}


def _input(w: Grid, s: Grid, i: int) -> Term:
    """Σ wᵢⱼ·sⱼ: what unit i gets from the others."""
    return sigma("j", range(w.shape[0]), lambda j: w.at(i, j) * s.at(j))


def _energy(w: Grid, s: Grid, theta: Grid, external: Grid) -> Term:
    """−½·sᵀWs + θ·s, less the external input's share."""

    def dot(left: Callable[[int], Term]) -> Term:
        return sigma("i", range(w.shape[0]), lambda i: left(i) * s.at(i))

    return -functions.HALF * dot(lambda i: _input(w, s, i)) + dot(theta.at) - dot(external.at)


def _values(terms: Sequence[Term]) -> list[Any]:
    return [term.value for term in terms]


def _probe(number: int) -> Phrase:
    return say("Probe {n}", "初始状态 {n}", n=number)


def _ending(board: Board, recall: dict[str, Any]) -> Phrase:
    state = board.written(column(recall["state"]))
    if recall["stopped"] == "stable":
        return say("The state {s} is stable.", "状态 {s} 不再改变，是稳定状态。", s=state)
    return say("The state {s} has come back, so the net cycles.", "状态 {s} 再次出现，网络进入极限环。", s=state)


def _energy_plot(recalls: Sequence[dict[str, Any]]) -> Plot:
    series = [
        Series(_probe(number), [(t, float(energy.value)) for t, energy in enumerate(recall["energies"])])
        for number, recall in enumerate(recalls[:MOST_PLOTTED], 1)
    ]
    return Plot("energy", say("The energy after each round", "各轮之后的能量"), say("round", "轮次"), "E", series)


_DIAGONALS = {
    "zero": say("No unit has a weight to itself.", "神经元没有自反馈。"),
    "keep": say("The diagonal keeps what the outer products give.", "权值矩阵的对角线保留外积所得的值。"),
}
_UPDATES = {
    "asynchronous": say(
        "Units update one at a time, each from the latest states.", "异步方式：每次更新一个神经元，总是用最新的状态。"
    ),
    "synchronous": say(
        "All units update together, from the last round's states.", "同步方式：所有神经元同时更新，都用上一轮的状态。"
    ),
}
_KEEPS = say(
    "At its threshold a unit keeps its state: the function gives 0 there, and [… = 0] is 1.",
    "净输入等于阈值时保持原状态：此时函数值为 0，而 [… = 0] 为 1。",
)
