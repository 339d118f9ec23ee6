"""How both algorithms speak of a layer and its window."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from nnstep.core.maths import Maths, Numeral, between
from nnstep.core.text import CLAUSE, SPACE, counted
from nnstep.page.blocks import Column, Row, Table
from nnstep.subjects.convolution.layers import Layer, LayeredKeys, Pair
from nnstep.subjects.convolution.window import Slide
from nnstep.toolkit import Phrase, fields, join, say

CONVOLUTION = say("convolution", "卷积")
ACTIVATION = say("activation", "激活")
POOLS = {
    "max": say("max pooling", "最大池化"),
    "average": say("average pooling", "平均池化"),
    "min": say("min pooling", "最小池化"),
}
FUNCTIONS: dict[str, Phrase] = {
    "relu": "ReLU",
    "leaky_relu": "Leaky ReLU",
    "sigmoid": "Sigmoid",
    "tanh": "tanh",
    "softmax": "Softmax",
    "linear": say("linear", "线性"),
}
LAYER = Column(say("Layer", "层"), "label")
_PADDINGS = {"same": say("“same” padding", "same 填充"), "full": say("“full” padding", "full 填充")}


def crossed(numbers: Iterable[object]) -> Maths:
    """28×28×6"""
    return between("×", (Numeral(str(number)) for number in numbers))


def titled(layer: Layer, kind: Phrase) -> Phrase:
    return say("{name}, {kind}", "{name}，{kind}", name=layer.name, kind=kind) if layer.name else kind


def called(number: int, kind: Phrase) -> Phrase:
    return say("Layer {n} ({kind})", "第 {n} 层（{kind}）", n=number, kind=kind)


def filters(count: int, size: Sequence[int]) -> Phrase:
    kernels = counted(count, "filter", "filters", "个")
    if not size[1:]:
        return say("{n} of length {size}", "{n}长度为 {size} 的卷积核", n=kernels, size=size[0])
    return say("{n} of {size}", "{n} {size} 的卷积核", n=kernels, size=crossed(size))


def window(layer: Layer, sides: int = 2) -> Iterator[Phrase]:
    """A pool's size, and any window's stride, padding and dilation."""

    def both(pair: Pair) -> Maths:
        return crossed(dict.fromkeys(pair[-sides:]))

    if layer.pool:
        if isinstance(layer.size, str):
            yield say("over each whole channel", "对每个通道做全局池化")
            return
        yield say("window {size}", "窗口 {size}", size=crossed(layer.size[-sides:]))
    yield say("stride {n}", "步长 {n}", n=both(layer.moves))
    if isinstance(layer.padding, str):
        yield _PADDINGS[layer.padding]
    elif any(layer.padding):
        yield say("padding {n}", "填充 {n}", n=both(layer.padding))
    elif not layer.pool:
        yield say("no padding", "不填充")
    if layer.dilation != (1, 1):
        yield say("dilation {n}", "膨胀率 {n}", n=both(layer.dilation))


def network(described: Iterable[tuple[Phrase, Iterable[Phrase]]]) -> Table:
    """Each layer's kind and its settings."""
    rows = [
        Row((join((number, kind), " "), join(settings, CLAUSE))) for number, (kind, settings) in enumerate(described, 1)
    ]
    return Table((LAYER, Column(say("Settings", "设置"))), rows)


def conventions(keys: LayeredKeys, windows: Sequence[Layer]) -> Iterator[tuple[str, Phrase]]:
    """What becomes of the edges, for these layers that have windows."""
    strided = [layer for layer in windows if layer.padding != "same" and layer.moves != (1, 1)]
    if any(map(keys.rounds_up, strided)):
        text = say(
            "A window that does not fit is dropped; a pool that rounds up keeps it if it starts in the input.",
            "放不下的窗口舍去；但向上取整的池化层保留起点在输入之内的窗口。",
        )
        yield "round_up", text
    elif strided:
        text = say("A window that does not fit is dropped.", "放不下的窗口舍去，即尺寸向下取整。")
        yield "round_up" if any(layer.pool for layer in strided) else "", text
    if any(layer.padding == "same" for layer in windows):
        text = say(
            "With “same” padding, a size is divided by the stride and rounded up.",
            "same 填充时，输出尺寸为输入尺寸除以步长后向上取整。",
        )
        yield "", text
    if any(layer.padding == "full" for layer in windows):
        text = say("“Full” padding is the window's span, less 1, on each side.", "full 填充是每侧填充窗口范围减 1。")
        yield "", text


def rounding(keys: LayeredKeys, layer: Layer) -> list[Phrase]:
    return [say("rounded up", "向上取整")] if keys.rounds_up(layer) and layer.size != "all" else []


def require_fit(layer: Layer, number: int, kind: Phrase, slides: Sequence[Slide], hint: Phrase = "") -> None:
    """Refuse, by its name, a layer whose window has no place on its input."""
    name = called(number, kind)
    if any(slide.count < 1 for slide in slides):
        cause = say(
            "{layer} does not fit: its window spans {spans}, and its input is {lengths}.",
            "{layer}放不下：窗口的范围是 {spans}，而它的输入只有 {lengths}。",
            layer=name,
            spans=crossed(slide.span.value for slide in slides),
            lengths=crossed(slide.length.value for slide in slides),
        )
        remedy = say("Use a smaller window, more padding or a larger input.", "请缩小窗口、增加填充，或加大输入。")
        fields.reject(cause, join(filter(None, (remedy, hint)), SPACE), "layers", number - 1)
    if layer.pool and any(max(slide.margins) >= slide.span.value for slide in slides):
        cause = say("{layer} has windows of nothing but padding.", "{layer}有的窗口中只有填充。", layer=name)
        fields.reject(cause, say("Use less padding.", "请减少填充。"), "layers", number - 1, "padding")


def edges(layer: Layer, slides: Sequence[Slide]) -> Iterator[Phrase]:
    """Remarks on the padding that `same` comes to, and on the rows and columns that no window reaches."""
    margins = [margin for slide in slides for margin in slide.margins]
    if layer.padding == "same" and len(set(margins)) == 1:
        yield say("That takes a padding of {n} on each side.", "为此每侧应填充 {n}。", n=margins[0])
    elif layer.padding == "same":
        sides = [join(pair, " ") for pair in zip(_SIDES[-len(margins) :], margins, strict=True)]
        yield say("That takes this padding: {sides}.", "为此应填充：{sides}。", sides=join(sides))
    nouns = [("row", "rows", "行"), ("column", "columns", "列")] if slides[1:] else [("cell", "cells", "个元素")]
    if left := [counted(slide.unreached, *noun) for slide, noun in zip(slides, nouns, strict=False) if slide.unreached]:
        what = join(left, say(" and ", "和 "))
        yield say("Left over at the end, under no window: {what}.", "末尾有 {what}没有被窗口覆盖。", what=what)


_SIDES = say("top", "上"), say("bottom", "下"), say("left", "左"), say("right", "右")
