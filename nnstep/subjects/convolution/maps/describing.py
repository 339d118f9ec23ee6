"""The words for each layer of `convolution` and for its conventions, and its maps as matrices."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from nnstep.core.maths import Maths, Numeral, between, chain
from nnstep.page.blocks import Equation, Note
from nnstep.page.board import as_numerals
from nnstep.page.work import Given
from nnstep.subjects.convolution import words
from nnstep.subjects.convolution.maps import parts
from nnstep.subjects.convolution.maps.forward import Pass
from nnstep.subjects.convolution.maps.keys import ConvolutionKeys
from nnstep.subjects.convolution.maps.sliding import Map, cell
from nnstep.subjects.convolution.window import Slide
from nnstep.terms.spell import working
from nnstep.toolkit import Board, Phrase, Quantity, Symbol, say


def settings(step: Pass) -> Iterator[Phrase]:
    keys, layer = step.keys, step.layer
    if filters := keys.filters_of(layer):
        yield words.filters(len(filters), filters[0].size[keys.is_signal :])
    if filters or layer.pool:
        yield from (*words.window(layer, 2 - keys.is_signal), *words.rounding(keys, layer))
    if filters and keys.flips(layer) != keys.flip:
        yield say("flipped", "翻转卷积核") if keys.flips(layer) else say("not flipped", "不翻转卷积核")
    if layer.activation != "linear":
        function = words.FUNCTIONS[layer.activation]
        yield say("then {f}", "再经 {f}", f=function) if filters or layer.pool else function


def conventions(keys: ConvolutionKeys) -> Iterator[tuple[str, Phrase]]:
    if filtering := [layer for layer in keys.layers if layer.filters]:
        flips = set(map(keys.flips, filtering))
        if any(keys.flips(layer) != keys.flip for layer in filtering) and len(flips) > 1:
            yield "flip", say("A kernel that is flipped is first turned by 180°.", "翻转是指先把卷积核旋转 180°。")
        elif True in flips:
            yield "flip", say("Each kernel is first turned by 180°.", "卷积核先旋转 180° 再相乘。")
        else:
            yield "flip", say("Kernels are not flipped (cross-correlation).", "卷积核不翻转（互相关运算）。")
    if any(layer.padding != (0, 0) for layer in filtering):
        yield "", say("The padding is zeros.", "填充的值为 0。")
    yield from words.conventions(keys, [layer for layer in keys.layers if layer.filters or layer.pool])
    padded_pools = {layer.pool for layer in keys.layers if layer.pool and layer.padding != (0, 0)}
    if padded_pools - {"average"}:
        yield "", say("Padding is never a window's largest cell, or its smallest.", "取最大值或最小值时不考虑填充。")
    if "average" in padded_pools:
        yield "", say("In a mean, padding counts as zeros.", "求平均时，填充按 0 计入。")
    if any(layer.pool == "average" and keys.rounds_up(layer) for layer in keys.layers):
        yield "", say("A mean leaves out what hangs over the edge.", "求平均时不计超出边界的部分。")
    if len(keys.input.channels) > 1 or any(layer.kernels[1:] for layer in filtering):
        yield (
            "",
            say(
                "A number in brackets is a filter's or a channel's; of two, the filter's is first.",
                "括号中是卷积核或通道的编号；两者都有时，卷积核在前。",
            ),
        )


def output_size(slides: Sequence[Slide]) -> Phrase:
    first, last = (
        chain(working(slide.places, str), "=", Numeral(str(slide.count))) for slide in (slides[0], slides[-1])
    )
    if not slides[1:]:
        return say("The output's length is {n}.", "输出的长度为 {n}。", n=last)
    if first == last:
        return say("The output's height and width are {n}.", "输出的高和宽都是 {n}。", n=first)
    return say("The output's height is {a}, and its width {b}.", "输出的高为 {a}，宽为 {b}。", a=first, b=last)


def padded(image: Map, down: Slide, across: Slide) -> Map:
    rows, columns = (range(-slide.margins[0], int(slide.length.value) + slide.margins[1]) for slide in (down, across))
    return [[cell(image, i, j) for j in columns] for i in rows]


def _matrix(board: Board, cells: Map, is_signal: bool, whole: bool) -> Maths:
    rows, columns = (range(n) if whole or is_signal else parts.printed(n) for n in (len(cells), len(cells[0])))
    if is_signal:
        return as_numerals([[x] for x in cells[0]], 1, board.digits)
    return as_numerals([[cells[i][j] for j in columns] for i in rows], 2, board.digits)


def matrices(
    board: Board, maps: Sequence[Map], keys: ConvolutionKeys, *, named: bool = True, whole: bool = False
) -> list[Equation | Note]:
    """Maps of one size side by side, and then a note if they are shown in part."""

    def equation(cells: Map) -> Maths:
        matrix, first = _matrix(board, cells, keys.is_signal, whole), cells[0][0]
        if named and isinstance(first, Quantity) and isinstance(first.symbol, Symbol):
            return chain(replace(first.symbol, indices=()), "=", matrix)
        return matrix

    blocks: list[Equation | Note] = [Equation(between(",", map(equation, maps)), reveals=True)]
    size = len(maps[0]), len(maps[0][0])
    if not (whole or keys.is_signal) and max(size) > parts.LONGEST_SIDE:
        part = parts.region(*map(parts.printed, size))
        text = say(
            "Shown of the {size}: {part}.", "原尺寸为 {size}，这里只列出{part}。", size=words.crossed(size), part=part
        )
        blocks.append(Note(text, "muted", reveals=True))
    return blocks


def stated(board: Board, given: Given) -> Maths:
    if given.axes < 2:
        return chain(given.symbol, "=", as_numerals(given.cells, given.axes, board.digits))
    return chain(given.symbol, "=", _matrix(board, given.cells, False, board.for_worksheet or given.words != ["input"]))
