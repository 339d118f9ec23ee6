"""The lesson of `convolution`: a step for each layer, with a table and a matrix for each of its maps."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

from nnstep.core.maths import Maths, between, chain
from nnstep.core.text import GAP, SPACE
from nnstep.page.blocks import Block, Column, Equation, Note, Row, Section, Table
from nnstep.page.board import Part
from nnstep.page.working import NAME, RESULT, VALUE, WORKING, value_cell
from nnstep.subjects.convolution import words
from nnstep.subjects.convolution.maps import parts
from nnstep.subjects.convolution.maps.describing import conventions, matrices, output_size, padded, settings, stated
from nnstep.subjects.convolution.maps.forward import Pass, given
from nnstep.subjects.convolution.maps.keys import ConvolutionKeys, disagreements
from nnstep.subjects.convolution.maps.scenes import sliding
from nnstep.subjects.convolution.maps.sliding import Activated, Map
from nnstep.subjects.convolution.maps.slips import SLIPS
from nnstep.terms.spell import Spelling
from nnstep.toolkit import Board, Fault, HandWork, Phrase, Quantity, Scene, Symbol, join, say


class Convolution(HandWork[ConvolutionKeys]):
    Keys = ConvolutionKeys
    name = say("Convolution and pooling", "卷积与池化")
    idea = say(
        "A window slides over the input, and each of its places gives one cell of the output. A convolution multiplies "
        "the window by the kernel, cell by cell, and adds up. A pool keeps one value for the window.",
        "窗口在输入上滑动，每个位置得到输出的一个元素。卷积把窗口与卷积核对应位置的元素相乘再求和；池化用一个值代表整个窗口。",
    )
    roles = {
        "channel": say("Each channel's sums", "各通道的乘积和"),
        "convolution": say("Feature maps", "卷积结果"),
        "activation": say("Activations", "激活值"),
        "pooling": say("Pooled maps", "池化结果"),
    }
    conditions = {
        "kernels": say("no kernel of zeros alone", "卷积核不全为 0"),
        "signs": say("values of both signs before each ReLU", "ReLU 的输入有正有负"),
        "ties": say("one cell of each window is the largest, or the smallest", "每个池化窗口的最大值或最小值只有一个"),
    }
    slips = SLIPS

    def check(self) -> Iterable[Fault]:
        return disagreements(self.keys)

    def work_out(self, board: Board) -> dict[str, Any]:
        keys, read = self.keys, 0
        image: Sequence[Map] = given(board, keys, "input", Symbol("x"), keys.input)
        self.layers = [Pass(board, keys, number) for number in range(1, len(keys.layers) + 1)]
        for layer in self.layers:
            layer.give()
        if not board.for_worksheet:
            for note in matrices(board, image, keys)[1:]:
                board.draw(replace(note, reveals=False))
        board.draw(words.network((words.titled(each.layer, each.kind), settings(each)) for each in self.layers))
        for layer in self.layers:
            board.step(words.titled(layer.layer, layer.kind))
            layer.image = image
            if layer.filters or layer.layer.pool:
                read = layer.lay_window(read)
                self._slide(layer)
            if layer.layer.activation != "linear":
                self._activate(layer)
            board.beside(partial(self._scene, layer))
            image = layer.output
        return {"output": image}

    def _slide(self, layer: Pass) -> None:
        board, slides = layer.board, layer.slides[self.keys.is_signal :]
        if layer.layer.size != "all":
            board.remark(join((output_size(slides), *words.edges(slides)), SPACE))
        if layer.filters and any(any(slide.margins) for slide in slides):
            board.remark(say("With its padding, the input is:", "填充后的输入为："))
            self._show(board, [padded(channel, *layer.slides) for channel in layer.image], named=False)
        if layer.filters and self.keys.flips(layer.layer):
            board.remark(say("Turned by 180°, the kernel is:", "旋转 180° 后的卷积核为："))
            for kernel in layer.filters:
                self._show(board, kernel, named=False)
        count, noun = len(layer.filters or layer.image), _FILTER if layer.filters else _CHANNEL
        for n in range(count):
            board.table(replace(noun, fields={"n": n + 1}) if count > 1 else "")
            layer.output.append(layer.convolve(n) if layer.filters else layer.pool(n))
            self._show(board, layer.output[-1:])

    def _activate(self, layer: Pass) -> None:
        nets, layer.output = layer.output or layer.image, []
        for n in range(len(nets)):
            function = words.FUNCTIONS[layer.layer.activation]
            layer.board.table(join((function, replace(_CHANNEL, fields={"n": n + 1})), " · ") if nets[1:] else function)
            layer.output.append(layer.activate(nets, n))
            self._show(layer.board, layer.output[-1:])

    def _show(self, board: Board, maps: Sequence[Map], *, named: bool = True) -> None:
        for block in matrices(board, maps, self.keys, named=named):
            board.draw(block)

    def _scene(self, layer: Pass) -> Scene:
        return sliding(layer, self.values(layer.number))

    def stated(self, part: Part) -> Iterator[Maths]:
        """The channels of an image, or of a filter, stand side by side. Only a worksheet has all of a large image."""
        for _, group in groupby(
            part.givens,
            lambda each: (each.words, each.symbol.above, each.key.split(".")[: 4 if "kernels" in each.words else 1]),
        ):
            yield between(",", (stated(self.board, each) for each in group))

    def given(self) -> Phrase:
        """The picture has the input, so this line has only what is short."""
        short = [each for each in self.givens() if len(each.flat) <= 9 and each.words != ["input"]]
        return join([stated(self.board, each) for each in short[:4]], GAP)

    def in_view(self, values: list[Quantity]) -> list[Quantity]:
        return parts.in_view(values)

    def tabulated(self, values: list[Quantity], title: Phrase) -> Iterator[Block]:
        """The formulas differ only in their indices, so the first stands for all, and each row has its window."""
        if isinstance(values[0].origin, Activated):
            yield from super().tabulated(values, title)
            return
        lines = [Spelling(value, self.digits) for value in values]
        if _is_first(values[0]):
            for role in dict.fromkeys(value.role for value in values):
                first = next(line for line in lines if line.quantity.role == role)
                yield Equation(chain(first.quantity.symbol, "=", first.formula))
        sides = [say("Cells", "位置")] if self.keys.is_signal else [say("Rows", "行"), say("Columns", "列")]
        columns = (NAME, *(Column(side, "label", reveals=True) for side in sides), WORKING, VALUE)
        rows = [
            Row((value.symbol, *_under(value)[-len(sides) :], line.working, value_cell(line)), (value,))
            for value, line in zip(values, lines, strict=True)
        ]
        yield Table(columns, rows, title)

    def summary(self, steps: Sequence[int]) -> list[Block]:
        return [block for step in steps for block in self._output(self.layers[step - 1])]

    def closing(self, *, whole: bool = False) -> list[Section]:
        return [Section(RESULT, self._output(self.layers[-1], whole=whole))]

    def _output(self, layer: Pass, *, whole: bool = False) -> list[Block]:
        maps = layer.output
        shape = words.crossed((len(maps[0]), len(maps[0][0]), len(maps))[self.keys.is_signal : 3 if maps[1:] else 2])
        text = say("Layer {n} gives {shape}:", "第 {n} 层的输出，尺寸为 {shape}：", n=layer.number, shape=shape)
        return [Note(text, reveals=True), *matrices(self.board, maps, self.keys, whole=whole)]

    def conventions(self) -> Iterator[tuple[str, Phrase]]:
        return conventions(self.keys)

    def other_conventions(self) -> Mapping[str, Sequence[Any]]:
        return {key: [not getattr(self.keys, key)] for key, _ in self.conventions() if key}

    def setting(self) -> Phrase:
        text = say("The input x passes through the layers below, in order.", "输入 x 依次经过下列各层。")
        if all(len(parts.in_view(lines := self.values(each.number))) == len(lines) for each in self.layers):
            return text
        return join(
            (text, say("Of a large map, only the middle cells are asked for.", "较大的特征图只求中间的几个元素。")),
            SPACE,
        )

    def tasks(self) -> Mapping[str, Phrase]:
        return {
            "convolution": say("the feature map z of each filter", "各卷积核得到的特征图 z"),
            "activation": say("the map a after the activation", "激活后的特征图 a"),
            "pooling": say("the pooled map p", "池化后的特征图 p"),
        }


_FILTER, _CHANNEL = say("Filter {n}", "卷积核 {n}", n=0), say("Channel {n}", "通道 {n}", n=0)


def _is_first(value: Quantity) -> bool:
    """Whether the line is of its layer's first map."""
    return isinstance(value.symbol, Symbol) and value.symbol.argument in ("", "1", "1,1")


def _under(value: Quantity) -> tuple[Phrase, Phrase]:
    """The rows and the columns of the input that are under a line's window."""
    if (window := getattr(value.origin, "window", None)) is None:
        return "", ""
    down, across = (
        parts.numbered([position for position in slide.covered(place) if 0 <= position < slide.length.value])
        for slide, place in zip(window.slides, (window.i, window.j), strict=True)
    )
    return down, across
