"""The contingency table as it is printed, and as it stands beside each step."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from nnstep.core.maths import Fenced, Symbol, chain
from nnstep.core.text import Phrase, join, say
from nnstep.page.blocks import Column, Row, Table
from nnstep.page.board import Board
from nnstep.page.figures import Mark, Place, Scene, Tiles
from nnstep.page.working import NAME, VALUE
from nnstep.subjects.itemsets.lesson.words import HEADINGS
from nnstep.terms.term import Quantity, quantities

Square: TypeAlias = Sequence[Sequence[Quantity]]
"""Three rows of three: the cells, with the totals last."""
Names: TypeAlias = tuple[Phrase, Phrase]

SYMBOLS = [
    [Symbol("O", ("1", "1")), Symbol("O", ("1", "2")), Symbol("R", ("1",))],
    [Symbol("O", ("2", "1")), Symbol("O", ("2", "2")), Symbol("R", ("2",))],
    [Symbol("C", ("1",)), Symbol("C", ("2",)), Symbol("N")],
]
_WITH_EXPECTED = say("Observed (expected)", "观测频数（期望频数）")


def _headings(name: Phrase) -> list[Phrase]:
    return [name, say("not {name}", "非 {name}", name=name), say("Total", "合计")]


def _table(names: Names, cells: Sequence[Sequence[Phrase]], title: Phrase = "", *, reveals: bool = False) -> Table:
    rows = [Row([label, *row]) for label, row in zip(_headings(names[0]), cells, strict=True)]
    return Table([NAME, *map(Column, _headings(names[1]))], rows, title, reveals)


def stated(board: Board, names: Names) -> Table:
    """Every entry by its name, and those that are given with their numbers."""
    cells = (cell for given in board.parts[0].givens for cell in given.flat)
    known = {cell.symbol: chain(cell.symbol, "=", board.written(cell)) for cell in cells}
    return _table(names, [[known.get(symbol, symbol) for symbol in row] for row in SYMBOLS])


def _beside(board: Board, seen: Quantity, due: Quantity) -> Phrase:
    return join((board.written(seen), Fenced(board.written(due))), " ")


def completed(board: Board, names: Names, square: Square, due: Mapping[tuple[int, int], Quantity]) -> Table:
    cells = [
        [_beside(board, seen, due[i, j]) if (i, j) in due else board.written(seen) for j, seen in enumerate(row)]
        for i, row in enumerate(square)
    ]
    return _table(names, cells, _WITH_EXPECTED, reveals=True)


def measures_table(board: Board, found: Mapping[str, Quantity]) -> Table:
    rows = [Row([HEADINGS[name], board.written(value)]) for name, value in found.items()]
    return Table([Column(say("Measure", "度量"), "label"), Column(VALUE.heading, "number")], rows, reveals=True)


def scene(board: Board, names: Names, square: Square, step: int) -> Scene:
    """The table so far. A row lights the entries that it reads, and writes in the one that it finds."""
    places = {value: (i + 1, j) for i, row in enumerate(square) for j, value in enumerate(row)}  # Under the headings.
    texts: dict[Quantity, Phrase] = {value: board.written(value) for value in places}
    for value in board.values:
        if value.role in ("expected", "deviation"):
            seen = square[value.at[0] - 1][value.at[1] - 1]
            places[value] = places[seen]
            if value.role == "expected" and step in (2, 3):
                texts[value] = _beside(board, seen, value)
    cells: list[list[Phrase]] = [["?"] * 3 for _ in square]
    cells.insert(0, _headings(names[1]))
    for value, text in texts.items():
        if value.given or (isinstance(value.step, int) and value.step < step):
            cells[places[value][0]][places[value][1]] = text
    marks = {}
    for value in board.parts[step].values:
        read: list[Place] = [places[each] for each in quantities(value.definition or value) if each in places]
        changes: dict[Place, Phrase] = {places[value]: texts[value]} if value in texts else {}
        marks[value.id] = Mark(about=read, finds=list(changes), changes=changes)
    title = _WITH_EXPECTED if step in (2, 3) else say("The table", "列联表")
    return Scene(Tiles("table", title, cells, ["", *_headings(names[0])]), marks)
