"""How both algorithms speak of a layer and its window."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NoReturn

from nnstep.subjects.convolution.layers import Layer
from nnstep.subjects.convolution.window import Slide
from nnstep.toolkit import (
    CLAUSE,
    SPACE,
    Column,
    Maths,
    Numeral,
    Phrase,
    Row,
    Table,
    between,
    counted,
    fields,
    join,
    say,
)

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
_PADDINGS = {
    "same": say(
        "With “same” padding, a size is divided by the stride and rounded up.",
        "same 填充时，输出尺寸为输入尺寸除以步长后向上取整。",
    ),
    "full": say("“Full” padding is the window's span, less 1, on each side.", "full 填充是每侧填充窗口范围减 1。"),
}


def crossed(numbers: Iterable[object]) -> Maths:
    """28×28×6"""
    return between("×", (Numeral(str(number)) for number in numbers))


def _both(pair: Iterable[int]) -> Maths:
    """One number, unless the rows' and the columns' differ."""
    return crossed(dict.fromkeys(pair))


def titled(layer: Layer, kind: Phrase) -> Phrase:
    return join((layer.name, kind), CLAUSE) if layer.name else kind


def filters(count: int, size: Sequence[int]) -> Phrase:
    kernels = counted(count, "filter", "filters", "个")
    if not size[1:]:
        return say("{n} of length {size}", "{n}长度为 {size} 的卷积核", n=kernels, size=size[0])
    return say("{n} of {size}", "{n} {size} 的卷积核", n=kernels, size=crossed(size))


def window(layer: Layer, sides: int = 2) -> Iterator[Phrase]:
    """A pool's size, and any window's stride, padding and dilation."""
    if layer.size == "all":
        yield say("over each whole channel", "对每个通道做全局池化")
        return
    if layer.pool:
        yield say("window {size}", "窗口 {size}", size=crossed(layer.size[-sides:]))
    yield say("stride {n}", "步长 {n}", n=_both(layer.moves))
    if isinstance(layer.padding, str):
        yield say("“{word}” padding", "{word} 填充", word=layer.padding)
    elif any(layer.padding):
        yield say("padding {n}", "填充 {n}", n=_both(layer.padding))
    elif not layer.pool:
        yield say("no padding", "不填充")
    if layer.dilation != (1, 1):
        yield say("dilation {n}", "膨胀率 {n}", n=_both(layer.dilation))


def network(described: Iterable[tuple[Phrase, Iterable[Phrase]]]) -> Table:
    """Each layer's kind and its settings."""
    rows = [Row((join((n, kind), " "), join(settings, CLAUSE))) for n, (kind, settings) in enumerate(described, 1)]
    return Table((LAYER, Column(say("Settings", "设置"))), rows)


def conventions(windows: Sequence[Layer], round_up: bool) -> Iterator[tuple[str, Phrase]]:
    """What becomes of the edges, for these layers that have windows."""
    if strided := [layer for layer in windows if layer.padding != "same" and layer.moves != (1, 1)]:
        dropped = say("A window that does not fit is dropped.", "放不下的窗口舍去，即尺寸向下取整。")
        kept = say(
            "A pool keeps a window that does not fit, if it starts in the input. A convolution drops it.",
            "池化层保留放不下但起点在输入之内的窗口，即尺寸向上取整；卷积层则舍去。",
        )
        has_pool = any(layer.pool for layer in strided)
        yield "round_up" if has_pool else "", kept if has_pool and round_up else dropped
    yield from (("", text) for word, text in _PADDINGS.items() if any(layer.padding == word for layer in windows))


def refuse(number: int, kind: Phrase, cause: Phrase, remedy: Phrase) -> NoReturn:
    name = say("Layer {n} ({kind}) does not fit.", "第 {n} 层（{kind}）无法接上。", n=number, kind=kind)
    fields.reject(join((name, cause), SPACE), remedy, "layers", number - 1)


def require_fit(layer: Layer, number: int, kind: Phrase, slides: Sequence[Slide], hint: Phrase = "") -> None:
    """Refuse, by its name, a layer whose window has no place on its input."""
    if any(slide.count < 1 for slide in slides):
        spans, lengths = crossed(each.span.value for each in slides), crossed(each.length.value for each in slides)
        cause = say(
            "Its window spans {a}, and its input is {b}.", "窗口的范围是 {a}，而输入只有 {b}。", a=spans, b=lengths
        )
        remedy = say("Use a smaller window, more padding or a larger input.", "请缩小窗口、增加填充，或加大输入。")
        refuse(number, kind, cause, join(filter(None, (remedy, hint)), SPACE))
    if layer.pool and any(max(slide.margins) >= slide.span.value for slide in slides):
        cause = say("It has windows of nothing but padding.", "有的窗口中只有填充。")
        refuse(number, kind, cause, say("Use less padding.", "请减少填充。"))


def edges(layer: Layer, slides: Sequence[Slide]) -> Iterator[Phrase]:
    """Remarks on the padding that `same` comes to, and on the rows and columns that no window reaches."""
    if layer.padding == "same":
        a, b = map(_both, zip(*(slide.margins for slide in slides), strict=True))
        yield say("That takes a padding of {a} before and {b} after.", "为此应在前面填充 {a}，后面填充 {b}。", a=a, b=b)
    nouns = [("row", "rows", "行"), ("column", "columns", "列")] if slides[1:] else [("cell", "cells", "个元素")]
    if left := [counted(slide.unreached, *noun) for slide, noun in zip(slides, nouns, strict=False) if slide.unreached]:
        what = join(left, say(" and ", "和 "))
        yield say("Left over at the end, under no window: {what}.", "末尾有 {what}没有被窗口覆盖。", what=what)
