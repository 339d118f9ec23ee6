"""Titles, conventions and the wording of questions."""

from __future__ import annotations

from collections.abc import Iterator

from nnstep.core.numbers import typed
from nnstep.core.problem import Problem
from nnstep.core.text import counted, first_few
from nnstep.subjects.competitive.keys import CompetitiveKeys, SomKeys
from nnstep.subjects.competitive.rules import Layer
from nnstep.subjects.competitive.task import Task, Turn
from nnstep.toolkit import Fault, Phrase, join, say

ROLES: dict[str, Phrase] = {
    "normalised": say("Vectors at length 1", "归一化后的向量"),
    "length": say("Lengths", "向量的模"),
    "distance": say("Distances or net inputs", "距离或净输入"),
    "winner": say("Winners", "获胜神经元"),
    "neighbour": say("Neighbourhoods", "邻域"),
    "class": say("The winner's class", "获胜神经元的类别"),
    "direction": say("Directions", "调整方向"),
    "rate": say("The learning rate", "学习率"),
    "moved": say("Weights before normalising", "归一化之前的权值"),
    "weight": say("Weights", "权值"),
}
CONDITIONS: dict[str, Phrase] = {
    "samples": say("samples that differ", "样本互不相同"),
    "ties": say("a clear winner at every step", "每一步的获胜神经元都明显胜出"),
    "winners": say("more than one unit that wins", "获胜的不总是同一个神经元"),
    "moves": say("a winner that moves at every step", "每一步的权值都有调整"),
}
_COMPETITION, _NEW = say("Competition", "竞争"), say("New weights", "调整权值")
_OF_MOVERS = say("New weights, only for a unit that moves", "调整权值（只填需要调整的神经元）")
TITLES: dict[str, Phrase] = {
    "η": say("A new epoch's learning rate", "本轮的学习率"),
    "L": say("The starting weights, at length 1", "初始权向量归一化"),
    "l_x": say("The input, at length 1", "输入归一化"),
    "D": _COMPETITION,
    "net": _COMPETITION,
    "a": say("The neighbourhood of the winner, in row a and column b", "优胜邻域（获胜神经元在第 a 行第 b 列）"),
    "h": say("The winner's neighbourhood", "优胜邻域"),
    "y": say("The winner's class", "获胜神经元的类别"),
    "u": _NEW,
    "w": _NEW,
}
"""A table begins at each of these names, unless it goes on from a or from u."""
WORKSHEET_TITLES = TITLES | {"u": _OF_MOVERS, "w": _OF_MOVERS}
NO_SUCH_UNIT = (
    say("The winner is no unit.", "获胜者不是任何一个神经元。"),
    say("Pin a unit's number.", "请指定神经元的编号。"),
)


def heading(turn: Turn, epochs: int) -> Phrase:
    if turn.epoch is None:
        return say("new input {n}", "待分类的输入 {n}", n=turn.sample + 1)
    sample = say("sample {n}", "样本 {n}", n=turn.sample + 1)
    return join((say("epoch {n}", "第 {n} 轮", n=turn.epoch + 1), sample), " · ") if epochs > 1 else sample


def conventions(keys: CompetitiveKeys, task: Task) -> Iterator[tuple[str, Phrase]]:
    if keys.winner == "dot":
        yield "winner", say("The greatest w·x wins; at a tie, the first.", "内积 w·x 最大者获胜；相等时取编号小的。")
    else:
        yield "winner", say("The nearest unit wins; at a tie, the first.", "距离最小者获胜；相等时取编号小的。")
        squared = say("D is the squared distance.", "D 是欧氏距离的平方。")
        yield (
            "distance",
            squared if keys.distance == "squared" else say("D is the Euclidean distance.", "D 是欧氏距离。"),
        )
    if keys.normalize:
        yield (
            "normalize",
            say("Inputs and weights are kept at length 1.", "输入和权向量都归一化，每次调整后重新归一化。"),
        )
    if keys.epochs > 1:
        yield "epochs", say("There are {n} epochs.", "共训练 {n} 轮。", n=f"{keys.epochs:,}")
        steady = say("η stays the same.", "η 保持不变。")
        yield "decay", say("η is multiplied by α after each.", "每轮之后 η 乘以 α。") if keys.decay < 1 else steady
    if keys.shuffle:
        yield "shuffle", say("The samples are shuffled for each epoch.", "每轮都把样本重新打乱。")
    if keys.data and keys.data.scale != "none":
        how = (
            say("to run from 0 to 1", "0 到 1")
            if keys.data.scale == "minmax"
            else say("to mean 0 and variance 1", "均值 0、方差 1")
        )
        yield (
            "data",
            say(
                "Each input is scaled {how}, and the weights are on that scale.",
                "各输入已缩放到 {how}，权值也按此尺度。",
                how=how,
            ),
        )


def neighbourhoods(keys: SomKeys, layer: Layer) -> Iterator[tuple[str, Phrase]]:
    is_flat = 1 in (layer.rows, layer.columns)
    if not is_flat:
        text = say(
            "The units lie in {a} rows of {b}, numbered row by row.",
            "神经元排成 {a} 行 {b} 列，逐行编号。",
            a=layer.rows,
            b=layer.columns,
        )
        yield "grid", text
    if not any(keys.radius):
        yield "radius", say("Only the winner moves.", "只调整获胜神经元。")
        return
    if is_flat:
        yield "grid", say("The units lie in a line.", "神经元排成一行。")
    if keys.neighbourhood == "gaussian":
        yield "neighbourhood", _GAUSSIAN
    elif is_flat:
        yield "radius", say("Those within R of the winner move with it.", "与获胜神经元相距不超过 R 的一同调整。")
    else:
        text = say(
            "Those within R steps of the winner move with it, and a diagonal counts as {n}.",
            "与获胜神经元相距不超过 R 步的一同调整，斜向相邻算 {n} 步。",
            n=1 if keys.neighbourhood == "square" else 2,
        )
        yield "neighbourhood", text
    if len(keys.radius) > 1:
        text = say(
            "Epoch by epoch, {name} is {radii}, and then stays.",
            "各轮的 {name} 依次为 {radii}，此后不变。",
            name="σ" if keys.neighbourhood == "gaussian" else "R",
            radii=first_few([*map(typed, keys.radius)], 20),
        )
        yield "radius", text


_GAUSSIAN = say(
    "A unit at distance s from the winner has its move multiplied by h = exp(−s²/(2σ²)).",
    "与获胜神经元相距 s 的神经元，调整量乘以 h = exp(−s²/(2σ²))。",
)


def training(keys: CompetitiveKeys) -> Phrase:
    if not keys.epochs:
        return say("Classify the new inputs.", "用它对下列输入分类。")
    epochs = counted(keys.epochs, "epoch", "epochs", "轮")
    return say("Train it on the samples for {n}, at the learning rate η.", "以学习率 η 用下列样本训练 {n}。", n=epochs)


def tasks(keys: CompetitiveKeys) -> dict[str, Phrase]:
    nets = say("each unit's net input at each step", "每一步各神经元的净输入")
    return {
        "normalised": say("the starting weights and each input, at length 1", "归一化后的初始权向量和各输入"),
        "distances": nets if keys.winner == "dot" else say("each unit's D at each step", "每一步各神经元的 D"),
        "winners": say("the winner c of each step", "每一步的获胜神经元 c"),
        "weights": say("the new weights of each unit that moves", "每一步调整后的权向量"),
    }


def miscounted_units(key: str, count: int, other: str, wanted: int) -> Fault:
    cause = say(
        "`{key}` is for {a} units, and `{other}` for {b}.",
        "`{key}` 对应 {a} 个神经元，`{other}` 却对应 {b} 个。",
        key=key,
        a=count,
        other=other,
        b=wanted,
    )
    return Fault(cause, say("Make them agree.", "请使两者一致。"), (key,), (other,))


def too_long_by_hand(key: str, lines: int) -> Problem:
    cause = say(
        "With `{key}`, a run may have {n} lines.", "使用 `{key}` 时，计算过程不能超过 {n} 行。", key=key, n=f"{lines:,}"
    )
    return Problem(Fault(cause, say("Remove it, or use fewer epochs.", "请删去它，或减少轮数。"), (key,)))
