"""Starters for the rules and networks. Their bundled scenarios follow particular books, and these follow none."""

from __future__ import annotations

from collections.abc import Sequence

from nnstep.core.text import Language, say
from nnstep.reading.starter import Line, Starter


def _samples(*rows: str) -> Line:
    text = "\n".join(["samples:", *(f"  - {{{row}}}" for row in rows)])
    return text, say("x is the inputs, and d the target.", "x 是输入，d 是期望输出。")


_RATE = ("learning_rate: 0.5", say("The learning rate η.", "学习率 η。"))
_WEIGHTS = ("weights: [0.8, -0.2]", say("The starting weights, one for each input.", "初始权值，每个输入一个。"))
_BIAS = (
    "bias: 0",
    say(
        "net = w·x + b. Or `threshold`, for net = w·x − θ; or neither.",
        "偏置：net = w·x + b。也可改用阈值 `threshold`：net = w·x − θ；没有则删去。",
    ),
)
_EPOCHS = ("epochs: 1", say("Passes through the samples.", "训练轮数。"))
_SMOOTH = ("activation: sigmoid", say("Or: tanh, relu, linear.", "激活函数，也可用 tanh、relu、linear。"))
_BINARY = _samples("x: [1, 1], d: 1", "x: [1, 0], d: 0", "x: [0, 1], d: 0", "x: [0, 0], d: 0")
_BIPOLAR = _samples("x: [1, 1], d: 1", "x: [1, -1], d: -1", "x: [-1, 1], d: -1")
_LAYERS = (
    ("layers:", say("One row of weights, and one bias, for each unit.", "每个神经元一行权值、一个偏置。")),
    ("  - weights:\n      - [0.1, 0.2]\n      - [0.3, -0.4]", say("The hidden layer.", "隐层。")),
    (
        "    bias: [0.1, -0.2]",
        say("Added to the sum. Or `threshold`, which is subtracted.", "偏置是加上的；阈值是减去的，写作 `threshold`。"),
    ),
    ("  - weights:\n      - [0.5, -0.6]", say("The output layer.", "输出层。")),
    ("    bias: [0.2]", ""),
)

_LINES: dict[str, Sequence[Line]] = {
    "perceptron": (
        _RATE,
        _WEIGHTS,
        _BIAS,
        (
            "activation: step",
            say("Outputs 0 and 1; `sign` gives −1 and 1.", "激活函数，输出 0 和 1；`sign` 输出 −1 和 1。"),
        ),
        (
            "# at_zero: 1",
            say("Add this if net = 0 gives 1 in your book.", "若教材规定 net = 0 时输出 1，请启用这一行。"),
        ),
        _BINARY,
    ),
    "hebb": (
        _RATE,
        _WEIGHTS,
        (
            "activation: sign",
            say("Δw = η·o·x. Or: linear, bipolar-sigmoid.", "Δw = η·o·x。激活函数也可用 linear、bipolar-sigmoid。"),
        ),
        _EPOCHS,
        (
            "samples:\n  - {x: [1, -2]}\n  - {x: [-1, 0.5]}\n  - {x: [0, 1]}",
            say("The inputs. There are no targets.", "只有输入，没有期望输出。"),
        ),
    ),
    "delta": (_RATE, _WEIGHTS, _BIAS, _SMOOTH, _EPOCHS, _BINARY),
    "lms": (_RATE, _WEIGHTS, _BIAS, _EPOCHS, _BIPOLAR),
    "backprop": (_RATE, _SMOOTH, _EPOCHS, *_LAYERS, _samples("x: [1, 0.5], d: 1")),
    "forward": (
        (
            "activation: sigmoid",
            say("Or: step, sign, tanh, relu, linear.", "激活函数，也可用 step、sign、tanh、relu、linear。"),
        ),
        *_LAYERS,
        (
            "samples:\n  - {x: [1, 0.5]}",
            say("The inputs. Add a target d to see the loss.", "x 是输入；加上期望输出 d 即可算出误差。"),
        ),
    ),
    "ensemble": (
        (
            "combine: mean",
            say("Or: vote, weighted.", "结合策略：简单平均；也可用 vote（投票）、weighted（加权平均）。"),
        ),
        _SMOOTH,
        (
            "members:\n  - {weights: [2, 1], bias: -2}\n  - {weights: [1, 2], bias: -2}\n"
            "  - {weights: [1, 1], bias: -1.5}",
            say("One network each. Keys outside them are shared.", "每个成员是一个网络；写在外面的键由各成员共用。"),
        ),
        _BINARY,
    ),
}


class NetworkStarter(Starter):
    def lines(self, language: Language) -> Sequence[Line]:
        return _LINES.get(self.example.algorithm) or super().lines(language)
