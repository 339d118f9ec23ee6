"""An image on its way through the layers: the given values, and a line for each cell of each map."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TypeAlias

from nnstep.page.board import MOST_VALUES
from nnstep.subjects.convolution import words
from nnstep.subjects.convolution.layers import Pair
from nnstep.subjects.convolution.maps.keys import ConvolutionKeys, MapLayer, Stack
from nnstep.subjects.convolution.maps.sliding import Activated, Added, Convolved, Map, Pooled, Window, turned
from nnstep.subjects.convolution.window import Slide
from nnstep.toolkit import ONE, ZERO, Board, Constant, Phrase, Quantity, Symbol, Term, fields, say

MOST_READ = 300_000
"""The cells under all the windows of all the layers."""
Line: TypeAlias = Convolved | Added | Pooled | Activated
Worked: TypeAlias = Sequence[Sequence[Quantity]]


@dataclass
class Pass:
    """One layer's part of the working."""

    board: Board
    keys: ConvolutionKeys
    number: int
    image: Sequence[Map] = ()
    slides: Sequence[Slide] = ()
    filters: list[list[Map]] = field(default_factory=list)
    biases: list[Term] = field(default_factory=list)
    output: list[Worked] = field(default_factory=list)

    @property
    def layer(self) -> MapLayer:
        return self.keys.layers[self.number - 1]

    @property
    def kind(self) -> Phrase:
        layer = self.layer
        kind = words.CONVOLUTION if layer.filters else words.POOLS.get(layer.pool, words.ACTIVATION)
        return words.titled(layer, kind)

    @property
    def size(self) -> list[int]:
        """The rows and the columns of its output."""
        return [slide.count for slide in self.slides] or [len(self.image[0]), len(self.image[0][0])]

    def give(self) -> None:
        """Put the layer's weights among the given values."""
        layer, key = self.layer, f"layers.{self.number}"
        for k, stack in enumerate(stacks := self.keys.filters_of(layer)):
            where = f"{key}.kernel" if layer.kernel else f"{key}.kernels.{k + 1}"
            kernel = given(self.board, self.keys, where, self.symbol("w", (k, len(stacks))), stack)
            self.board.prefer("kernels", all(any(w.value for row in each for w in row) for each in kernel))
            self.filters.append([turned(each) if self.keys.flips(layer) else each for each in kernel])
        self.biases = [ZERO] * len(stacks)
        if layer.bias[1:]:
            self.biases = self.board.vector(f"{key}.bias", self.symbol("b"), layer.bias).cells()
        elif layer.bias:
            self.biases = [self.board.number(f"{key}.bias", self.symbol("b"), layer.bias[0])] * len(stacks)

    def convolve(self, k: int) -> Worked:
        """The feature map of filter k."""
        kernel, bias, of_filter = self.filters[k], self.biases[k], (k, len(self.filters))
        channels = range(len(self.image))

        def net(i: int, j: int) -> Line:
            windows = [Window(channel, self.slides, i, j) for channel in self.image]
            if len(channels) == 1:
                return Convolved(windows[0], kernel[0], bias)
            names = (self.symbol("s", of_filter, (c, len(channels))) for c in channels)
            sums = [self.note("channel", name, Convolved(windows[c], kernel[c]), i, j) for c, name in enumerate(names)]
            return Added(sums, bias)

        return self.each_cell("convolution", self.symbol("z", of_filter), net)

    def pool(self, c: int) -> Worked:
        def pooled(i: int, j: int) -> Line:
            line = Pooled(Window(self.image[c], self.slides, i, j), self.layer.pool)
            values = [x.value for x in line.candidates]
            self.board.prefer("ties", line.how == "average" or values.count(line.term.value) == 1)
            return line

        return self.each_cell("pooling", self.symbol("p", (c, len(self.image))), pooled)

    def activate(self, nets: Sequence[Map], c: int) -> Worked:
        function, values = self.layer.activation, [z.value for row in nets[c] for z in row]
        if function == "relu" and values[1:] and any(layer.filters for layer in self.keys.layers[: self.number]):
            self.board.prefer("signs", min(values) < 0 < max(values))
        name = self.symbol("a", (c, len(nets)))
        return self.each_cell("activation", name, lambda i, j: Activated(nets[c], i, j, function))

    def each_cell(self, role: str, name: Symbol, line: Callable[[int, int], Line]) -> Worked:
        rows, columns = map(range, self.size)
        return [[self.note(role, name, line(i, j), i, j) for j in columns] for i in rows]

    def note(self, role: str, name: Symbol, line: Line, i: int, j: int) -> Quantity:
        return self.board.note(role, name, line.term, *(i, j)[self.keys.is_signal :], origin=line)

    def symbol(self, letter: str, *places: tuple[int, int]) -> Symbol:
        """z²(3) is layer 2's third map. `places` are each (which, of how many); what is alone needs no number."""
        has_it = [
            {"p": each.pool, "a": each.activation != "linear"}.get(letter, each.filters) for each in self.keys.layers
        ]
        above = str(self.number) if sum(map(bool, has_it)) > 1 else ""
        return Symbol(letter, above=above, argument=",".join(str(n + 1) for n, count in places if count > 1))

    def lay_window(self, read_so_far: int) -> int:
        """Find the window's ways down and across, and return how many cells have then been read."""
        layer, lengths = self.layer, (len(self.image[0]), len(self.image[0][0]))
        sizes = lengths if isinstance(layer.size, str) else layer.size
        if self.filters:
            sizes = len(self.filters[0][0]), len(self.filters[0][0][0])
        down, across = layer.slides(_terms(lengths), _terms(sizes), lambda _, pair: _terms(pair), self.keys.round_up)
        self.slides = down, across = Slide(ONE, ONE) if self.keys.is_signal else down, across
        words.require_fit(layer, self.number, self.kind, self.slides[self.keys.is_signal :])
        windows = down.count * across.count * len(self.image) * max(len(self.filters), 1)
        read = read_so_far + windows * int(down.size.value * across.size.value)
        if windows > MOST_VALUES or read > MOST_READ:
            fields.reject(*_TOO_LARGE, "layers", self.number - 1)
        return read


def given(board: Board, keys: ConvolutionKeys, key: str, name: Symbol, stack: Stack) -> list[Map]:
    """An image or a filter, a channel at a time. A variant of one in 0 and 1, or in −1 and 1, is so too."""
    values = {value for channel in stack.channels for row in channel for value in row}
    choices = sorted(values) if key == "input" and values in ({0, 1}, {-1, 1}) else None
    maps: list[Map] = []
    for c, rows in enumerate(stack.channels, 1):
        where, symbol = key, name
        if stack.channels[1:]:
            where, symbol = f"{key}.{c}", replace(name, argument=f"{name.argument},{c}".lstrip(","))
        if keys.is_signal:
            maps.append([board.vector(where, symbol, rows[0], choices).cells()])
        else:
            grid = board.matrix(where, symbol, rows, choices)
            maps.append([[grid.at(i, j) for j in range(len(row))] for i, row in enumerate(rows)])
    return maps


def _terms(pair: Pair) -> list[Term]:
    """Numbers that are printed in the working, even if they are 0 or 1."""
    return [Constant(Fraction(number)) for number in pair]


_TOO_LARGE = (
    say(
        "This would take over {a} lines, or read over {b} cells.",
        "计算过程将超过 {a} 行，或要读取 {b} 个以上的元素。",
        a=f"{MOST_VALUES:,}",
        b=f"{MOST_READ:,}",
    ),
    say("Use a smaller example, or `shapes` for the sizes alone.", "请改用小一些的例子；只求尺寸可用 `shapes`。"),
)
