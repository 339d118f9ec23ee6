"""What stands beside a layer's working: the input with the window lit, the kernels, and the output filling in."""

from __future__ import annotations

from collections.abc import Sequence

from nnstep.subjects.convolution.maps import parts
from nnstep.subjects.convolution.maps.forward import Pass
from nnstep.subjects.convolution.maps.sliding import PADDING, Map, cell
from nnstep.subjects.convolution.window import Slide
from nnstep.terms.term import quantities
from nnstep.toolkit import Mark, Phrase, Place, Quantity, Scene, Term, Tiles, join, say

MOST_MAPS, WIDEST = 3, 12
"""The most channels, and filters, that are drawn; and the most cells of one side."""
Cell = tuple[int, int]


class _Sheet:
    """Matrices laid out in columns, with a gap between each two."""

    def __init__(self) -> None:
        self.texts: dict[Cell, Phrase] = {}
        self.left = self.top = 0

    def put(self, rows: Sequence[Sequence[Phrase]]) -> Cell:
        """Put a matrix beneath the last, and return its top left corner."""
        top = self.top
        self.texts |= {(top + i, self.left + j): text for i, row in enumerate(rows) for j, text in enumerate(row)}
        self.top += len(rows) + 1
        return top, self.left

    def next_column(self) -> None:
        self.left, self.top = max(column for _, column in self.texts) + 2, 0

    def scene(self, title: Phrase, marks: dict[str, Mark], caption: Phrase) -> Scene:
        rows, columns = (range(max(side) + 1) for side in zip(*self.texts, strict=True))
        tiles = Tiles("window", title, [[self.texts.get((i, j), "") for j in columns] for i in rows])
        gaps = {(i, j) for i in rows for j in columns} - self.texts.keys()
        return Scene(tiles, marks, gaps, caption=caption)


def sliding(layer: Pass, lines: Sequence[Quantity]) -> Scene:
    """`lines` are the step's. A large map is drawn as far as its working is shown."""
    written, sheet = layer.board.written, _Sheet()
    view = parts.worked(len(layer.output[0]), len(layer.output[0][0]))
    rows, columns = (_seen(*pair) for pair in zip(layer.slides, view, strict=True)) if layer.slides else view

    def text(x: Term) -> Phrase:
        return "–" if x is PADDING and layer.layer.pool in ("max", "min") else written(x)

    images: dict[int, Cell] = {}
    for image in layer.image[:MOST_MAPS]:
        top, left = sheet.put([[text(cell(image, i, j)) for j in columns] for i in rows])
        images[id(image)] = top - rows[0], left - columns[0]
    kernels: dict[int, list[Place]] = {}
    for kernel in layer.filters[:MOST_MAPS]:
        sheet.next_column()
        for (top, _), weights in zip(list(images.values()), kernel, strict=False):
            sheet.top = max(sheet.top, top + rows[0])
            top, left = sheet.put([list(map(written, row[:WIDEST])) for row in weights[:WIDEST]])
            kernels[id(weights)] = [(top + i, left + j) for i, j in _places(weights)]
    sheet.next_column()
    outputs: dict[Term, Cell] = {}
    for output in layer.output[:MOST_MAPS]:
        top, left = sheet.put([["?" for _ in view[1]] for _ in view[0]])
        for i in view[0]:
            for j in view[1]:
                outputs |= dict.fromkeys(_behind(output[i][j]), (top + i - view[0][0], left + j - view[1][0]))

    def reads(line: Quantity) -> list[Place]:
        window = getattr(line.origin, "window", None)
        if window is None:  # An activation by itself reads one cell of the input.
            i, j = parts.place_of(line)
            found = (
                images[id(image)]
                for image in layer.image[:MOST_MAPS]
                if cell(image, i, j) is getattr(line.origin, "net", None)
            )
            return [(top + i, left + j) for top, left in found]
        if id(window.image) not in images:
            return []
        top, left = images[id(window.image)]
        under = [(top + i, left + j) for i, j in window.places if i in rows and j in columns]
        return [*under, *kernels.get(id(getattr(line.origin, "kernel", None)), ())]

    marks = {
        line.id: Mark([*reads(line), at], changes={} if line.role == "channel" else {at: written(line)})
        for line in lines
        if (at := outputs.get(line))
    }
    names = [say("Input", "输入"), *([say("kernel", "卷积核")] if kernels else []), say("output", "输出")]
    is_whole = view == (range(len(layer.output[0])), range(len(layer.output[0][0])))
    caption = "" if is_whole else say("The output's {part}.", "输出的{part}。", part=parts.region(*view))
    return sheet.scene(join(names, " · "), marks, caption)


def _seen(slide: Slide, places: range) -> range:
    """The positions that are drawn of one side: all, with the padding; or those under the windows that are shown."""
    if len(places) == slide.count:
        return range(-slide.margins[0], int(slide.length.value) + slide.margins[1])[:WIDEST]
    return range(slide.covered(places[0])[0], slide.covered(places[-1])[-1] + 1)[:WIDEST]


def _places(kernel: Map) -> list[Cell]:
    return [(i, j) for i in range(len(kernel))[:WIDEST] for j in range(len(kernel[0]))[:WIDEST]]


def _behind(line: Quantity) -> list[Quantity]:
    """A cell of the output, and the lines of its own step that lead to it."""
    earlier = (each for each in quantities(line.definition or line) if each.step == line.step and each is not line)
    return [line, *(each for operand in earlier for each in _behind(operand))]
