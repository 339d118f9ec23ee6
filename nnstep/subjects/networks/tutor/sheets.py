"""An answer sheet and a quiz in the matrix view, where an answer is a whole matrix."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from nnstep.core.maths import Chain, Sign, chain
from nnstep.core.text import Phrase, say
from nnstep.page.blocks import Equation
from nnstep.subjects.networks.lesson.context import Context
from nnstep.subjects.networks.lesson.matrices import is_flipped, writes_changes_in
from nnstep.terms.matrices import MOST_SIDE
from nnstep.terms.optimisers import LETTERS
from nnstep.terms.spell import shown
from nnstep.terms.term import Quantity, Step
from nnstep.tutor.questions import Question

HOW_TO_WRITE = say(
    "Write a matrix row by row, as [[1, 2], [3, 4]]; and a single row or column as [1, 2].",
    "矩阵按行书写，如 [[1, 2], [3, 4]]；只有一行或一列时写成 [1, 2]。",
)


def _slot(context: Context, value: Quantity) -> str:
    """That of the matrix which has the value as a cell; or nothing, for a value that is asked for by itself."""
    if value.role in ("net", "output", "signal"):
        return value.role if value.step != "final" else ""
    if len(value.at) < 3 or value.at[2] > context.layers[value.at[0] - 1].width:
        return ""
    layer, row, column = value.at
    parameter = "weight" if column else "offset"
    if value.role in ("weight", "gradient"):
        return parameter if value.role == "weight" else f"{parameter}_gradient"
    slots = (f"{parameter}_{what}" for what in LETTERS)
    return next((slot for slot in slots if context.names.of(slot, layer, row - 1, column - 1) == value.symbol), "")


def matrix_lines(context: Context, values: Iterable[Quantity]) -> list[tuple[Quantity, list[list[Quantity]]]]:
    """The sheet's lines, each with the rows of values that it stands for. A matrix's own number means nothing."""
    groups: dict[tuple[Step, str, int] | Quantity, list[Quantity]] = {}
    for value in values:
        is_hidden = writes_changes_in(context) if value.role == "change" else value.role == "loss"
        if not is_hidden or (value.role == "loss" and not context.names.batched):
            step = context.span(value.step)[-1] if isinstance(value.step, int) else value.step
            slot = _slot(context, value)
            groups.setdefault((step, slot, value.at[0]) if slot else value, []).append(value)
    lines = []
    for key, cells in groups.items():
        rows = [] if isinstance(key, Quantity) else _rows(cells, flipped=is_flipped(context, *key[1:]))
        if isinstance(key, Quantity) or max(len(rows), len(rows[0])) > MOST_SIDE or any(c.pinned for c in cells):
            lines += [(cell, [[cell]]) for cell in cells]
        else:
            lines.append((Quantity(context.names.matrix(*key[1:]), 0, cells[0].role, key[0]), rows))
    return lines


def shape_of(context: Context, values: Sequence[Quantity]) -> tuple[int, int]:
    """The rows and columns of the matrix that these values fill; one row, if they fill none."""
    if len({(_slot(context, value), value.at[:1]) for value in values}) == 1 and (slot := _slot(context, values[0])):
        rows = _rows(values, flipped=is_flipped(context, slot, values[0].at[0]))
        if len(set(map(len, rows))) == 1:
            return len(rows), len(rows[0])
    return 1, len(values)


def _rows(cells: Sequence[Quantity], *, flipped: bool) -> list[list[Quantity]]:
    rows: dict[object, list[Quantity]] = {}
    for cell in cells:
        rows.setdefault((cell.step, cell.at[2:]) if flipped else cell.at[1], []).append(cell)
    return list(rows.values())


def as_typed(rows: Sequence[Sequence[Quantity]], digits: int) -> str:
    """A number bare, one row or one column flat, and any other matrix as a list of rows."""
    cells = [[shown(cell, digits) for cell in row] for row in rows]
    parts = [f"[{', '.join(row)}]" for row in cells]
    if len(cells) == 1 or max(map(len, cells)) == 1:
        parts = [cell for row in cells for cell in row]
    return f"[{', '.join(parts)}]" if parts[1:] else parts[0]


def matrix_question(equation: Equation, topic: Phrase) -> Question:
    """Its hints are the line as far as its formula, and as far as its working."""
    assert isinstance(equation.maths, Chain)
    parts = equation.maths.parts
    first, *later = _signs(parts)
    return Question(equation.about, chain(*parts[:first]), topic, [chain(*parts[:n]) for n in later], equation.maths)


def _signs(parts: Sequence[object]) -> Iterator[int]:
    return (place for place, part in enumerate(parts) if part in (Sign("←"), Sign("="), Sign("≈")))
