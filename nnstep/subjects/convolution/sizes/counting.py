"""Each kind of layer: the shape that it gives, its parameters, and its multiplications by weights."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce
from operator import mul

from nnstep.core.problem import quoted
from nnstep.subjects.convolution.layers import Pair
from nnstep.subjects.convolution.sizes.describing import kind_of
from nnstep.subjects.convolution.sizes.keys import ShapesKeys, SizedLayer
from nnstep.subjects.convolution.window import Slide
from nnstep.subjects.convolution.words import called
from nnstep.terms.term import ONE, lift, total
from nnstep.toolkit import ZERO, Board, Phrase, Quantity, Symbol, Term, fields, say

SIDES = {1: "N", 2: "TN", 3: "HWC"}
"""The letters of a vector's shape, a sequence's and an image's."""
GATES = {"rnn": "", "lstm": "fico", "gru": "rzh"}


def product(factors: Sequence[Term]) -> Term:
    return reduce(mul, factors, ONE)


@dataclass(frozen=True)
class Units:
    """Filters, or units, that each have a weight for everything that they read."""

    count: Term
    inputs: Term
    biases: int
    window: Term = ONE
    """The cells that a filter reads of each input channel."""
    state: Term = ZERO
    """The values that a recurrent unit reads of the step before."""

    @property
    def weights_each(self) -> Term:
        return self.window * self.inputs + self.state

    @property
    def parameters(self) -> Term:
        return (self.weights_each + self.biases) * self.count


@dataclass
class Counted:
    """One layer, as it is worked out on the board."""

    board: Board
    keys: ShapesKeys
    number: int
    before: Sequence[Quantity]
    """The shape of its input."""
    shape: list[Quantity] = field(init=False)
    parameters: Quantity = field(init=False)
    multiplications: Quantity = field(init=False)

    def __post_init__(self) -> None:
        self.layer: SizedLayer = self.keys.layers[self.number - 1]
        self.biases = self.keys.biases_of(self.layer)

    def convolution(self, slides: Sequence[Slide]) -> None:
        filters, channels = self.given("conv", "F", self.layer.conv), self.before[2]
        groups = self.given("groups", "G", self.layer.groups, fixed=True) if self.layer.groups > 1 else ONE
        self.require(
            not (filters.value % groups.value or channels.value % groups.value),
            say(
                "{c} channels and {f} filters do not both split into {g} groups.",
                "{c} 个通道和 {f} 个卷积核不能都均分为 {g} 组。",
                c=int(channels.value),
                f=self.layer.conv,
                g=self.layer.groups,
            ),
            say("Use a number of groups that divides both.", "分组数应能整除这两个数。"),
        )
        units = Units(filters, channels / groups, self.biases, window=slides[0].size * slides[1].size)
        self.gives(*slides, filters)
        self.costs(units, product([*self.shape, *(slide.size for slide in slides), units.inputs]))

    def pool(self, slides: Sequence[Slide]) -> None:
        self.gives(*(slides or (ONE, ONE)), self.before[2])
        self.costs(ZERO, ZERO)

    def dense(self) -> None:
        count = self.given("dense", "U", self.layer.dense)
        if self.layer.sequence:
            self.require(len(self.before) == 2, *_needs_a_sequence(self.layer))
        steps = self.before[:1] if self.layer.sequence else []
        inputs = self.before[-1]
        if len(self.before) > 1 and not steps:
            inputs = self.note("flat", "flat", product(self.before))
        self.gives(*steps, count)
        self.costs(Units(count, inputs, self.biases), product([*steps, inputs, count]))

    def recurrent(self) -> None:
        layer, (*steps, inputs) = self.layer, self.before
        self.require(len(self.before) < 3, *_needs_a_sequence(layer))
        count = self.given(layer.kind, "U", getattr(layer, layer.kind))
        directions = 2 if layer.bidirectional else 1
        self.gives(*(steps if self.keys.keeps_steps(layer) else ()), directions * count)
        units = Units(count, inputs, self.biases, state=count)
        gates = [self.note("gate", Symbol("params", argument=gate), units) for gate in GATES[layer.kind]]
        parameters = directions * total(gates) if gates else replace(units, count=directions * count)
        self.costs(parameters, product([*steps, lift(directions), lift(len(gates) or 1), units.weights_each, count]))

    def embedding(self) -> None:
        """A table with a row for each token. A row is looked up, so nothing is multiplied."""
        *listed, length = self.layer.embedding
        self.require(
            len(self.before) < 3 and (listed or self.layer.vocabulary or self.before[1:]),
            say(
                "An embedding needs a row of tokens, and the size of its vocabulary.",
                "嵌入层需要一个词元序列和词表的大小。",
            ),
            say(
                "Write, say, `input: [20]` and `{{embedding: 300, vocabulary: 10000}}`.",
                "例如写成 `input: [20]` 和 `{{embedding: 300, vocabulary: 10000}}`。",
            ),
        )
        vocabulary = self.before[-1]  # The tokens are one-hot.
        if listed or self.layer.vocabulary:
            vocabulary = self.given("embedding.1" if listed else "vocabulary", "V", *listed or [self.layer.vocabulary])
        width = self.given("embedding.2" if listed else "embedding", "E", length)
        self.gives(self.before[0], width)
        self.costs(vocabulary * width, ZERO)

    def batch_norm(self) -> None:
        """A scale and a shift for each channel. The running mean and variance are not learned."""
        channels = self.before[-1]
        self.require(
            self.layer.batch_norm in (0, channels.value),
            say("Its input has {n} channels.", "它的输入有 {n} 个通道。", n=int(channels.value)),
            say("Write `batch_norm: true`.", "请写成 `batch_norm: true`。"),
        )
        self.gives(*self.before)
        self.costs((1 + self.biases) * channels, product(self.shape))

    def weightless(self) -> None:
        self.gives(*([product(self.before)] if self.layer.flatten else self.before))
        self.costs(ZERO, ZERO)

    def slides(self) -> list[Slide]:
        """The window's way down the input, and its way across. A global pool has none."""
        layer = self.layer
        self.require(
            len(self.before) == 3,
            say(
                "{kind} needs an image: height, width and channels.",
                "{kind} 的输入应是图像，有高、宽和通道数。",
                kind=quoted(layer.kind),
            ),
            say(
                "A grey image is [28, 28, 1]. A signal is [1, 100, 8], with `size: [1, 3]`.",
                "灰度图像写成 [28, 28, 1]；一维信号写成 [1, 100, 8]，并用 `size: [1, 3]`。",
            ),
        )
        if isinstance(layer.size, str):
            return []
        size, stride = self.both("size", "K", layer.size), self.both("stride", "S", layer.moves)
        padding: Sequence[Term | str] = [ZERO, ZERO]
        if isinstance(layer.padding, str):
            padding = [layer.padding] * 2
        elif layer.conv or any(layer.padding):
            padding = self.both("padding", "P", layer.padding)
        dilation = [ONE, ONE] if layer.dilation == (1, 1) else self.both("dilation", "D", layer.dilation)
        up = self.keys.rounds_up(layer)
        return [Slide(self.before[n], size[n], stride[n], padding[n], dilation[n], up) for n in (0, 1)]

    def given(self, key: str, name: str | Symbol, number: int, *, fixed: bool = False) -> Quantity:
        """One of the layer's own numbers. A variant has another like it, unless it is fixed."""
        choices = () if fixed else near(number, self.layer.groups)
        return whole(self.board.number(f"layers.{self.number}.{key}", name, Fraction(number), choices))

    def both(self, key: str, letter: str, pair: Pair) -> list[Term]:
        """A setting of the window for the height and for the width: one number, if they are equal."""
        if pair[0] == pair[1]:
            return [self.given(key, letter, pair[0], fixed=True)] * 2
        return [self.given(f"{key}.{n + 1}", Symbol(letter, ("hw"[n],)), pair[n], fixed=True) for n in (0, 1)]

    def gives(self, *sides: Term | Slide) -> None:
        self.shape = [self.note("size", letter, side) for letter, side in zip(SIDES[len(sides)], sides, strict=True)]

    def costs(self, parameters: Term | Units, multiplications: Term) -> None:
        self.parameters = self.note("parameters", "params", parameters)
        self.multiplications = self.note("multiplications", "mults", multiplications)

    def note(self, role: str, name: str | Symbol, what: Term | Slide | Units) -> Quantity:
        """A side of a shape has the layer's number: H2. A count has it only where the total reads it: params(2)."""
        at = [self.number - 1] if role == "size" else []
        line = self.board.note(role, name, term_of(what), *at, origin=what)
        line.dated = role in ("parameters", "multiplications")
        return whole(line)

    def require(self, holds: object, cause: Phrase, remedy: Phrase) -> None:
        if not holds:
            name = called(self.number, kind_of(self.layer))
            cause = say("{layer} does not fit. {why}", "{layer}无法接上。{why}", layer=name, why=cause)
            fields.reject(cause, remedy, "layers", self.number - 1)


def term_of(what: Term | Slide | Units) -> Term:
    return what.places if isinstance(what, Slide) else what.parameters if isinstance(what, Units) else what


def whole(quantity: Quantity) -> Quantity:
    quantity.whole = True
    return quantity


def near(number: int, multiple_of: int = 1) -> list[int]:
    """Numbers from about half of this one to about twice it, and as round as it is."""
    step = next((number // parts for parts in (8, 10, 4, 5) if not number % (parts * multiple_of)), multiple_of)
    step = max(step, number // 8 // multiple_of * multiple_of) if step == multiple_of else step
    return [each for each in range(number % step or step, 2 * number + 4 * multiple_of, step) if 2 * each >= number]


def _needs_a_sequence(layer: SizedLayer) -> tuple[Phrase, Phrase]:
    cause = say(
        "This {kind} layer reads a sequence, and its input is none.",
        "这个 {kind} 层的输入应是序列。",
        kind=quoted(layer.kind),
    )
    return cause, say("A sequence is [steps, features].", "序列的形状为 [时间步数, 特征数]。")
