"""The words for each layer of `convolution` and for its conventions, and its maps as matrices."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from nnstep.page.blocks import Block, Equation, Note
from nnstep.page.board import as_numerals
from nnstep.page.work import Given
from nnstep.subjects.convolution import words
from nnstep.subjects.convolution.maps import parts
from nnstep.subjects.convolution.maps.forward import Pass
from nnstep.subjects.convolution.maps.keys import ConvolutionKeys
from nnstep.subjects.convolution.maps.sliding import Map, cell
from nnstep.subjects.convolution.window import Slide
from nnstep.terms.spell import working
from nnstep.toolkit import SPACE, Board, Maths, Numeral, Phrase, Quantity, Symbol, between, chain, join, say


def settings(step: Pass) -> Iterator[Phrase]:
    keys, layer = step.keys, step.layer
    if filters := keys.filters_of(layer):
        yield words.filters(len(filters), filters[0].size[keys.is_signal :])
    if filters or layer.pool:
        yield from words.window(layer, 2 - keys.is_signal)
    if filters and keys.flips(layer):
        yield say("flipped", "翻转卷积核")
    if layer.activation != "linear":
        function = words.FUNCTIONS[layer.activation]
        yield say("then {f}", "再经 {f}", f=function) if filters or layer.pool else function


def conventions(keys: ConvolutionKeys, steps: Sequence[Pass]) -> Iterator[tuple[str, Phrase]]:
    """Those that decide a number. The sizes alone say which do, so no answer is given away."""
    filtering = [layer for layer in keys.layers if layer.filters]
    if filtering:
        flipped = say("A flipped kernel is first turned by 180°.", "翻转是指先把卷积核旋转 180°。")
        unflipped = say("Kernels are not flipped (cross-correlation).", "卷积核不翻转（互相关运算）。")
        key = "flip" if any(layer.flip is None for layer in filtering) else ""
        yield key, flipped if any(map(keys.flips, filtering)) else unflipped
    if any(layer.padding != (0, 0) for layer in filtering):
        yield "", say("The padding is zeros.", "填充的值为 0。")
    yield from words.conventions([step.layer for step in steps if any(map(_has_an_edge, step.slides))], keys.round_up)
    if any(len(set(slide.margins)) > 1 for step in steps for slide in step.slides):
        yield "", say("An odd row or column of padding goes at the end.", "填充不能均分到两侧时，多出的补在末尾。")
    padded_pools = {layer.pool for layer in keys.layers if layer.pool and layer.padding != (0, 0)}
    if padded_pools - {"average"}:
        yield "", say("Padding is never a window's largest cell, or its smallest.", "取最大值或最小值时不考虑填充。")
    if "average" in padded_pools:
        yield "", say("In a mean, padding counts as zeros.", "求平均时，填充按 0 计入。")
    if keys.round_up and any(layer.pool == "average" for layer in keys.layers):
        yield "", say("A mean leaves out what hangs over the edge.", "求平均时不计超出边界的部分。")


def _has_an_edge(slide: Slide) -> bool:
    """Whether a convention decides where the windows end."""
    return isinstance(slide.padding, str) or replace(slide, round_up=not slide.round_up).count != slide.count


def notation(values: Sequence[Quantity]) -> Iterator[Note]:
    """What the numbers in these names stand for, beyond a row and a column."""
    symbols = [value.symbol for value in values if isinstance(value.symbol, Symbol)]
    if any(symbol.above for symbol in symbols):
        yield Note(say("A raised number is a layer.", "上标是层号。"), "muted")
    if any(symbol.argument for symbol in symbols):
        text = say(
            "The brackets hold a filter's number, a channel's, or both in that order.",
            "括号中是卷积核或通道的编号；两者都有时，卷积核在前。",
        )
        yield Note(text, "muted")


def preparations(step: Pass) -> Iterator[Block]:
    """What comes before the sums: the output's size, the input with its padding, and the kernels turned."""
    layer, slides = step.layer, step.slides[step.keys.is_signal :]
    if layer.size != "all":
        yield Note(join((_output_size(slides), *words.edges(layer, slides)), SPACE), reveals=True)
    rows, columns = (range(-each.margins[0], int(each.length.value) + each.margins[1]) for each in step.slides)
    is_padded = any(any(slide.margins) for slide in slides)
    if layer.filters and is_padded and max(len(rows), len(columns)) <= parts.LONGEST_SIDE:
        padded = [[[cell(channel, i, j) for j in columns] for i in rows] for channel in step.image]
        yield Note(say("The input with its padding", "填充后的输入"), reveals=True, is_title=True)
        yield _unnamed(step, padded)
    if layer.filters and step.keys.flips(layer):
        yield Note(say("Turned by 180°", "旋转 180° 后的卷积核"), reveals=True, is_title=True)
        yield from (_unnamed(step, kernel) for kernel in step.filters)


def _output_size(slides: Sequence[Slide]) -> Phrase:
    sides = [chain(working(slide.places, str), "=", Numeral(str(slide.count))) for slide in slides]
    if not sides[1:]:
        return say("The output's length is {n}.", "输出的长度为 {n}。", n=sides[0])
    if sides[0] == sides[1]:
        return say("The output's height and width are {n}.", "输出的高和宽都是 {n}。", n=sides[0])
    return say("The output's height is {a}, and its width {b}.", "输出的高为 {a}，宽为 {b}。", a=sides[0], b=sides[1])


def _matrix(board: Board, cells: Map, *, is_signal: bool = False, whole: bool = True) -> Maths:
    if is_signal:
        return as_numerals([[x] for x in cells[0]], 1, board.digits)
    rows, columns = (range(n) if whole else parts.printed(n) for n in (len(cells), len(cells[0])))
    return as_numerals([[cells[i][j] for j in columns] for i in rows], 2, board.digits)


def _unnamed(step: Pass, maps: Sequence[Map]) -> Equation:
    return Equation(between(",", (_matrix(step.board, each, is_signal=step.keys.is_signal) for each in maps)), True)


def _name(cells: Map) -> Symbol:
    first = cells[0][0]
    assert isinstance(first, Quantity) and isinstance(first.symbol, Symbol)
    return replace(first.symbol, indices=())


def side_by_side(board: Board, maps: Sequence[Map], keys: ConvolutionKeys, *, whole: bool = False) -> Maths:
    named = (chain(_name(each), "=", _matrix(board, each, is_signal=keys.is_signal, whole=whole)) for each in maps)
    return between(",", named)


def matrices(board: Board, maps: Sequence[Map], keys: ConvolutionKeys, *, whole: bool = False) -> Iterator[Block]:
    """Maps of one size, as answers."""
    yield Equation(side_by_side(board, maps, keys, whole=whole), reveals=True)
    yield from () if whole else (replace(note, reveals=True) for note in in_part(maps, keys))


def in_part(maps: Sequence[Map], keys: ConvolutionKeys) -> Iterator[Note]:
    """Says which part of these maps is printed, unless all is."""
    if max(size := (len(maps[0]), len(maps[0][0]))) > parts.LONGEST_SIDE and not keys.is_signal:
        text = say(
            "{name} is {size}. Shown: {part}.",
            "{name} 的尺寸为 {size}，这里只列出{part}。",
            name=replace(_name(maps[0]), argument="") if maps[1:] else _name(maps[0]),
            size=words.crossed(size),
            part=parts.region(*map(parts.printed, size)),
        )
        yield Note(text, "muted")


def stated(board: Board, given: Given) -> Maths:
    if given.axes < 2:
        return chain(given.symbol, "=", as_numerals(given.cells, given.axes, board.digits))
    return chain(given.symbol, "=", _matrix(board, given.cells, whole=board.for_worksheet or given.words != ["input"]))
