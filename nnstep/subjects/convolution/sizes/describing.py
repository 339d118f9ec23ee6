"""The words for each layer of `shapes`, for its letters and for its conventions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from nnstep.subjects.convolution import words
from nnstep.subjects.convolution.sizes.keys import CELLS, ShapesKeys, SizedLayer
from nnstep.terms.term import quantities
from nnstep.toolkit import Phrase, Quantity, Symbol, counted, join, say

_KINDS: dict[str, Phrase] = {
    "conv": words.CONVOLUTION,
    "dense": say("fully connected", "全连接"),
    "rnn": "RNN",
    "lstm": "LSTM",
    "gru": "GRU",
    "embedding": say("embedding", "嵌入"),
    "batch_norm": say("batch norm", "批归一化"),
    "flatten": say("flatten", "展平"),
    "dropout": "Dropout",
    "activation": words.ACTIVATION,
}
_LETTERS = {
    "H": say("height", "高"),
    "W": say("width", "宽"),
    "C": say("channels", "通道数"),
    "T": say("steps", "时间步数"),
    "N": say("features", "特征数"),
    "F": say("filters", "卷积核个数"),
    "K": say("window size", "窗口大小"),
    "S": say("stride", "步长"),
    "P": say("padding", "填充"),
    "D": say("dilation", "膨胀率"),
    "G": say("groups", "分组数"),
    "U": say("units", "神经元个数"),
    "V": say("vocabulary", "词表大小"),
    "E": say("vector length", "词向量维数"),
    "flat": say("flattened size", "展平后的长度"),
    "params": say("parameters", "参数量"),
    "mults": say("multiplications", "乘法次数"),
}
GATE_NAMES = {
    "lstm": say(
        "f is the forget gate, i the input gate, c the candidate and o the output gate.",
        "f 为遗忘门，i 为输入门，c 为候选记忆，o 为输出门。",
    ),
    "gru": say(
        "r is the reset gate, z the update gate and h the candidate.", "r 为重置门，z 为更新门，h 为候选隐状态。"
    ),
}


def kind_of(layer: SizedLayer) -> Phrase:
    return words.titled(layer, words.POOLS[layer.pool] if layer.pool else _KINDS[layer.kind])


def input_of(keys: ShapesKeys) -> Phrase:
    n = words.crossed(keys.input)
    if keys.layers[0].vocabulary:
        return say("a sequence of {n} tokens", "含 {n} 个词的序列", n=n)
    return [
        say("a vector of {n} features", "一个 {n} 维向量", n=n),
        say("a sequence of {n} (steps×features)", "一个 {n}（时间步数×特征数）的序列", n=n),
        say("an image of {n} (height×width×channels)", "一幅 {n}（高×宽×通道数）的图像", n=n),
    ][len(keys.input) - 1]


def settings(keys: ShapesKeys, layer: SizedLayer) -> Iterator[Phrase]:
    if layer.conv:
        yield words.filters(layer.conv, tuple(map(int, layer.size)))
    if layer.conv or layer.pool:
        yield from words.window(layer)
    if layer.groups > 1:
        yield say("in {n} groups", "分 {n} 组", n=layer.groups)
    if layer.kind in ("dense", *CELLS):
        yield counted(getattr(layer, layer.kind), "unit", "units", "个神经元")
    if layer.bidirectional:
        yield say("in each of two directions", "双向，每个方向各一套")
    if keys.keeps_steps(layer):
        yield say("with an output at every step", "每个时间步都有输出")
    if layer.vocabulary:
        yield say("a vocabulary of {n}", "词表大小 {n}", n=f"{layer.vocabulary:,}")
    if layer.embedding:
        yield say("vectors of {n}", "词向量 {n} 维", n=layer.embedding)
    if layer.activation:
        yield words.FUNCTIONS[layer.activation]
    if _has_biases(layer) and (layer.bias is not None or layer.biases):
        count = keys.biases_of(layer)
        yield _BIASES[count] if layer.kind in CELLS or not count else say("with biases", "有偏置")


_BIASES = (
    say("no biases", "无偏置"),
    say("one bias a gate", "每个门一个偏置"),
    say("two biases a gate", "每个门两个偏置"),
)


def _has_biases(layer: SizedLayer) -> bool:
    return layer.kind in ("conv", "dense", "batch_norm", *CELLS)


def legend(values: Sequence[Quantity]) -> Phrase:
    """What the letters in these lines stand for."""
    read = (each for value in values for each in (value, *quantities(value.definition or value)))
    used = {each.symbol.base for each in read if isinstance(each.symbol, Symbol)}
    meanings = (
        join((Symbol(letter), meaning), say(": ", " 为")) for letter, meaning in _LETTERS.items() if letter in used
    )
    return say("{list}.", "{list}。", list=join(meanings, say("; ", "，")))


def conventions(keys: ShapesKeys) -> Iterator[tuple[str, Phrase]]:
    yield from words.conventions([layer for layer in keys.layers if layer.conv or layer.pool], keys.round_up)
    if any(map(_has_biases, keys.layers)):
        included = say("Parameters include the biases.", "参数量包括偏置。")
        yield "bias", included if keys.bias else say("Biases are not counted.", "参数量不计偏置。")
    cells = [layer for layer in keys.layers if layer.kind in CELLS]
    if keys.bias and any(layer.biases is None and layer.bias is not False for layer in cells):
        yield "biases", say("A recurrent unit has {n}.", "循环层中，{n}。", n=_BIASES[keys.biases])
    if not all(map(keys.keeps_steps, cells)):
        yield "", say("A recurrent layer's output is its last state.", "循环层的输出是最后一个时间步的隐状态。")
    if any(layer.batch_norm for layer in keys.layers):
        text = say(
            "Batch norm has a scale and a shift a channel, and multiplies each value once. "
            "Its running mean and variance are not counted.",
            "批归一化的参数是每个通道的缩放和平移，每个值做一次乘法；均值和方差的滑动平均不计入。",
        )
        yield "", text
    yield "", say("Only multiplications by weights are counted, for one input.", "乘法次数只计一个输入与权值的相乘。")
