"""What stands beside a layer's working: the input with the window lit, the kernels, and the output filling in."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from nnstep.core.text import plain
from nnstep.subjects.convolution.maps import parts
from nnstep.subjects.convolution.maps.forward import Pass
from nnstep.subjects.convolution.maps.sliding import PADDING, Activated, Convolved, Map, Pooled, cell
from nnstep.subjects.convolution.window import Slide
from nnstep.terms.term import quantities
from nnstep.toolkit import Mark, Numeral, Phrase, Quantity, Scene, Term, Tiles, join, say

MOST_MAPS, LONGEST = 3, 12
"""The most channels, and filters, that are drawn; and the most cells of one side."""
WIDEST = 76
"""The characters that one picture may take. A wider one is made two, so that the input's at least has room."""
_INPUT, _KERNEL, _OUTPUT = say("Input", "输入"), say("Kernel", "卷积核"), say("Output", "输出")


class Panel(NamedTuple):
    """Some rows and columns of a map, as they are drawn."""

    cells: Map
    rows: range
    columns: range
    text: Callable[[Term], Phrase]


def sliding(layer: Pass) -> list[Scene]:
    """One picture; or the input's, and then that of the kernels and the output, with a band for each filter."""
    written, view = layer.board.written, parts.worked(*layer.size)
    rows, columns = map(_seen, layer.slides, view) if layer.slides else view

    def of_input(x: Term) -> Phrase:
        return "–" if x is PADDING and layer.layer.pool in ("max", "min") else written(x)

    inputs = [Panel(channel, rows, columns, of_input) for channel in layer.image[:MOST_MAPS]]
    outputs = [Panel(cells, *view, lambda _: "?") for cells in layer.output[:MOST_MAPS]]
    bands = [
        [*(Panel(w, range(len(w))[:LONGEST], range(len(w[0]))[:LONGEST], written) for w in kernel[:MOST_MAPS]), output]
        for kernel, output in zip(layer.filters, outputs, strict=False)
    ] or [outputs]
    touched = {
        line: (list(_read(line)), (id(cells), i, j))
        for cells in layer.output[:MOST_MAPS]
        for i, j in product(*view)
        for line in _behind(cells[i][j])
    }
    is_whole = view == tuple(map(range, layer.size))
    caption = "" if is_whole else say("The output's {part}.", "输出的{part}。", part=parts.region(*view))

    def scene(panels: Sequence[Sequence[Panel]], *names: Phrase) -> Scene:
        return _scene(panels, join(names, " · "), touched, written, caption)

    rest = [_KERNEL, _OUTPUT] if layer.filters else [_OUTPUT]
    together = scene([[*inputs, *bands[0]]], _INPUT, *rest)
    if not bands[1:] and _width(together) <= WIDEST:
        return [together]
    return [scene([inputs], _INPUT), scene(bands, *rest)]


def _scene(
    bands: Sequence[Sequence[Panel]],
    title: Phrase,
    touched: Mapping[Quantity, tuple[Sequence[Hashable], Hashable]],
    written: Callable[[Term], Phrase],
    caption: Phrase,
) -> Scene:
    """Panels side by side, with gaps. `touched` has the cells that each line reads, and the one it fills."""
    places: dict[Hashable, tuple[int, int]] = {}
    texts: dict[tuple[int, int], Phrase] = {}
    top = 0
    for band in bands:
        left = 0
        for cells, rows, columns, text in band:
            for (down, i), (across, j) in product(enumerate(rows, top), enumerate(columns, left)):
                places[id(cells), i, j], texts[down, across] = (down, across), text(cell(cells, i, j))
            left += len(columns) + 1
        top += max(len(panel.rows) for panel in band) + 1
    marks = {
        line.id: Mark(
            [places[each] for each in (*read, filled) if each in places],
            changes={places[filled]: written(line)} if filled in places and line.role != "channel" else {},
        )
        for line, (read, filled) in touched.items()
    }
    rows, columns = (range(max(side) + 1) for side in zip(*texts, strict=True))
    tiles = Tiles("window", title, [[texts.get((i, j), "") for j in columns] for i in rows])
    return Scene(tiles, marks, set(product(rows, columns)) - texts.keys(), caption=caption)


def _width(scene: Scene) -> int:
    tiles = scene.figure
    assert isinstance(tiles, Tiles)
    later = (text for mark in scene.marks.values() for text in mark.changes.values() if isinstance(text, Numeral))
    return len(tiles.rows[0]) * (2 + max(len(plain(text)) for row in (*tiles.rows, later) for text in row))


def _seen(slide: Slide, places: range) -> range:
    """The positions that are drawn of one side: all, with the padding; or those under the windows that are shown."""
    if len(places) == slide.count:
        return range(-slide.margins[0], int(slide.length.value) + slide.margins[1])[:LONGEST]
    return range(slide.covered(places[0])[0], slide.covered(places[-1])[-1] + 1)[:LONGEST]


def _behind(line: Quantity) -> Iterator[Quantity]:
    """A line, and those of its own step that lead to it."""
    yield line
    for earlier in quantities(line.definition) if line.definition else ():
        yield from _behind(earlier) if earlier.step == line.step else ()


def _read(line: Quantity) -> Iterator[Hashable]:
    """The cells that a line reads, each as its map, its row and its column."""
    origin = line.origin
    if isinstance(origin, Convolved | Pooled):
        yield from ((id(origin.window.image), *place) for place in origin.window.places)
    if isinstance(origin, Convolved):
        kernel = origin.kernel
        yield from ((id(kernel), *place) for place in product(range(len(kernel)), range(len(kernel[0]))))
    if isinstance(origin, Activated):
        yield id(origin.nets), origin.i, origin.j
