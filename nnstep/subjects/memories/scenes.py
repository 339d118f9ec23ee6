"""What stands beside the working: the weights as they are filled in, and the state as it changes."""

from __future__ import annotations

from collections.abc import Sequence

from nnstep.toolkit import Board, Grid, Mark, Phrase, Place, Quantity, Scene, Symbol, Tiles, say


def _rows(board: Board, grid: Grid) -> list[list[Phrase]]:
    return [[board.written(grid.at(i, j)) for j in range(grid.shape[1])] for i in range(grid.shape[0])]


def storing(board: Board, w: Grid) -> Scene:
    """Each weight appears in the matrix as it is worked out."""
    rows, units = _rows(board, w), range(w.shape[0])
    noted = {(i, j): weight for i in units for j in units if isinstance(weight := w.at(i, j), Quantity)}
    marks = {weight.id: Mark([(i, j)], changes={(i, j): rows[i][j]}) for (i, j), weight in noted.items()}
    blank = [["" if (i, j) in noted else rows[i][j] for j in units] for i in units]
    return Scene(Tiles("weights", say("The weights W", "权值矩阵 W"), blank), marks)


def recalling(
    board: Board, w: Grid, probe: Grid, updates: Sequence[tuple[Quantity, Quantity]], together: bool
) -> Scene:
    """A net input lights its row of the weights, and a new state takes its place in the row beneath them.

    `updates` has each net input with the state that it gives. Units that change `together` do so as a round ends.
    """
    size = w.shape[0]
    marks: dict[str, Mark] = {}
    waiting: dict[Place, Phrase] = {}
    for count, (net, state) in enumerate(updates, 1):
        unit = state.at[0] - 1
        waiting[size, unit] = board.written(state)
        changes = {}
        if not together or count % size == 0:
            changes, waiting = waiting, {}
        marks[net.id] = Mark([unit, size])
        marks[state.id] = Mark([(size, unit)], changes=changes)
    rows: list[list[Phrase]] = [*_rows(board, w), list(map(board.written, probe.cells()))]
    labels = [*(Symbol("w", (str(unit + 1),)) for unit in range(size)), Symbol("s")]
    return Scene(Tiles("state", say("The weights and the state", "权值与当前状态"), rows, labels), marks)
