"""The matrix view: an update in a line a layer, each with whole matrices. The formulas are the engine's own."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from nnstep.core.maths import Array, Chain, Fenced, Maths, Power, Symbol, Word, chain
from nnstep.core.text import GAP, Phrase, counted, join, plain, say
from nnstep.page.blocks import Block, Column, Equation, Note, Row, Table
from nnstep.subjects.networks.hook import PARAMETERS
from nnstep.subjects.networks.lesson.context import Context
from nnstep.subjects.networks.lesson.gradients import FIRST_ROWS, GRADIENTS
from nnstep.subjects.networks.lesson.matrices import WHOLE_SIDE, is_flipped, writes_changes_in
from nnstep.subjects.networks.lesson.printer import equals, left_out
from nnstep.subjects.networks.training.namer import ROLES, UPDATED
from nnstep.subjects.networks.training.tracer import Tracer
from nnstep.terms.grid import Grid
from nnstep.terms.matrices import MOST_SIDE, SUMS, Formula, Named, NoFormula, Working, numeral, rows_shown, written
from nnstep.terms.spell import Spelling
from nnstep.terms.term import Quantity, Term, rewrite

TWO_SCREENS, LINE = 38, 77
"""The lines that a step's equations may fill, and the letters in one. Past that, some leave out their working."""
_OF_SAMPLES = ("given", "input", "target", "function", "context", "tap", "net", "output", "loss", "cost", "signal")
_PHASES = {
    "forward": say("Forward", "正向传播"),
    "signal": say("Backward", "反向传播"),
    "gradient": GRADIENTS,
    "weight": say("New weights", "更新权值"),
}
_LONG_WORKING = ("loss", "cost", "offset_gradient")
"""In a batch, their working would only repeat a long row that stands just above."""
_ROOM = Word("_" * 8)


def _phase(slot: str) -> str:
    role = ROLES.get(slot, slot)
    if slot in UPDATED:
        return role if role == "gradient" else "weight"
    return "signal" if role in ("signal", "psi") else "forward"


@dataclass
class Line:
    """One matrix: its name, its formula, its working and its numbers."""

    page: Page
    slot: str
    layer: int
    grid: Grid

    def __post_init__(self) -> None:
        context = self.page.context
        self.flipped = is_flipped(context, self.slot, self.layer)
        self.definition = self.page.tracer.definitions[self.slot, self.layer]
        rows = rows_shown(self.grid, flipped=self.flipped, most=self.page.most)
        self.values = [cell for row in rows for cell in row if isinstance(cell, Quantity)]

    @cached_property
    def formula(self) -> Maths | None:
        """None if no formula of whole matrices is true of every cell."""
        if self.grid not in self.page.names or any(value.pinned for value in self.values):
            return None
        if self.page.context.model.slip:
            pairs = zip(self.grid.cells(), self.definition.cells(), strict=True)
            if any((getattr(cell, "definition", None) or cell).value != right.value for cell, right in pairs):
                return None
        with suppress(NoFormula):
            return Formula(self.page.names).of(self.definition, flipped=self.flipped)
        return None

    @cached_property
    def _result(self) -> Maths:
        page = self.page
        entry = (lambda _: _ROOM) if page.context.show.is_blank else (lambda cell: numeral(cell, page.context.digits))
        return written(self.grid, entry, flipped=self.flipped, most=page.most)

    @cached_property
    def _working(self) -> tuple[list[Maths | str], bool]:
        """With the sign before it, or nothing if it repeats the result or is too wide; and whether it is inexact."""
        if not self.page.whole and self.page.context.names.batched and self.slot in _LONG_WORKING:
            return [], False
        working = Working(self.page.names, self.page.context.digits, self.page.most)
        with suppress(NoFormula):
            maths = working.of(self.definition, flipped=self.flipped)
            if maths != self._result and (self.page.whole or _size(equals(self.stated, maths))[0] <= LINE):
                return ["=", maths], working.approximate
        return [], False

    @cached_property
    def _approximate(self) -> bool:
        def written_in(part: Term) -> Term | None:
            return part.definition if isinstance(part, Quantity) and part.role == "change" else None

        def as_printed(value: Quantity) -> Quantity:
            if not (value.role == "weight" and value.definition and writes_changes_in(self.page.context)):
                return value
            term = rewrite(value.definition, written_in)
            return Quantity(value.symbol, value.value, value.role, definition=term, places=value.places)

        return any(Spelling(as_printed(value), self.page.context.digits).approximate for value in self.values)

    @property
    def stated(self) -> Chain:
        """The name and the formula."""
        assert self.formula is not None
        name = self.page.context.names.matrix(self.slot, self.layer)
        return chain(name, "←" if self.slot in PARAMETERS else "=", self.formula)

    def equation(self, *, worked: bool) -> Equation:
        stated = self.stated
        about = f"{plain(stated.parts[0])}@{self.values[-1].step}" if self.values else ""
        if self.page.context.show.is_blank:
            return Equation(equals(stated, self._result), about=about)
        working, inexact = self._working if worked else ([], False)
        maths = chain(stated, *working, "≈" if inexact or self._approximate else "=", self._result)
        return Equation(maths, True, self.values, about)

    def height(self, *, worked: bool) -> int:
        """About how many lines of a terminal it fills."""
        if self.formula is None:
            return min(len(self.values), FIRST_ROWS) + 3
        width, rows = _size(self.equation(worked=worked).maths)
        return rows * math.ceil(width / LINE)

    def blocks(self, *, worked: bool) -> Iterator[Block]:
        if self.formula is not None:
            yield self.equation(worked=worked)
            return
        values = self.values if self.page.whole else self.values[:FIRST_ROWS]
        yield self.page.context.show.table(values)
        if hidden := len(self.values) - len(values):
            yield left_out(counted(hidden, "value", "values", "个值"))


def _size(maths: Maths) -> tuple[int, int]:
    """The letters across and the lines down."""
    if isinstance(maths, Array):
        columns = zip(*maths.rows, strict=True)
        return sum(max(len(plain(cell)) for cell in column) + 2 for column in columns) + 3, len(maths.rows)
    if isinstance(maths, Fenced | Power):
        width, rows = _size(maths.body if isinstance(maths, Fenced) else maths.base)
        return width + 2, rows
    if isinstance(maths, Chain):
        sizes = list(map(_size, maths.parts))
        return sum(width for width, _ in sizes), max(rows for _, rows in sizes)
    return len(plain(maths)), 1


class Page:
    """The lines of one update, or of one forward pass."""

    def __init__(self, context: Context, tracer: Tracer, *, whole: bool = False) -> None:
        self.context, self.tracer, self.whole = context, tracer, whole
        self.most = WHOLE_SIDE if whole else MOST_SIDE
        self.names: dict[Grid, Named | Grid] = {}
        for (slot, layer), grid in tracer.state.items():
            self._name(slot, layer, grid, "" if slot in PARAMETERS else "t−1")
        for (slot, layer), grids in tracer.noted.items():
            self._name(slot, layer, grids[0])
        self.lines: list[Line] = []
        for slot, layer, _, grid in tracer.order:
            if slot.endswith("_change") and writes_changes_in(context):
                self.names[grid] = tracer.definitions[slot, layer]
            elif slot != "offset_gradient" or "offset" in context.layers[layer - 1].learned:
                self.lines.append(Line(self, slot, layer, grid))
        phases = list(_PHASES)
        self.lines.sort(key=lambda line: (phases.index(_phase(line.slot)), -line.layer if line.slot in UPDATED else 0))

    def _name(self, slot: str, layer: int, grid: Grid, when: str = "") -> None:
        if slot in UPDATED or slot in _OF_SAMPLES:
            symbol = self.context.names.matrix(slot, layer)
            dated = replace(symbol, argument=when) if isinstance(symbol, Symbol) else symbol
            self.names[grid] = Named(dated, is_flipped(self.context, slot, layer))

    def blocks(self, *, titled: bool = True) -> Iterator[Block]:
        worked = self._worked()
        for phase, lines in groupby(enumerate(self.lines), lambda pair: _phase(pair[1].slot)):
            if titled and not (phase == "signal" and self.context.names.one_layer):
                yield Note(_PHASES[phase], "changed", is_title=True)
            for place, line in lines:
                yield from line.blocks(worked=place in worked)
        if any(max(line.grid.shape) > self.most for line in self.lines):
            yield left_out(say("the later rows and columns of large matrices", "大矩阵靠后的行和列"))

    def rule(self) -> Table:
        """The formulas alone: in each phase, a row for each layer."""
        rows = []
        for phase, lines in groupby((line for line in self.lines if line.formula), lambda line: _phase(line.slot)):
            layers = groupby(lines, lambda line: (line.layer, line.slot in ("loss", "cost")))
            for place, (_, own) in enumerate(layers):
                rows.append(Row(("" if place else _PHASES[phase], join((line.stated for line in own), GAP))))
        return Table((Column("", "text"), Column("", "formula")), rows)

    def legend(self) -> Iterator[Phrase]:
        """What the signs in its formulas mean."""
        context, used = self.context, "".join(plain(line.stated) for line in self.lines if line.formula)
        if getattr(w := context.names.matrix("weight", context.last), "above", ""):
            yield say("A raised number, as in {w}, is a layer's.", "{w} 等符号的上标是层号。", w=w)
        if "⊙" in used:
            yield say("⊙ multiplies cell by cell.", "⊙ 表示对应元素相乘。")
        for sign, what in zip(SUMS.values(), (say("samples", "样本"), say("units", "单元")), strict=True):
            if plain(sign) in used:
                yield say("{sign} adds over the {what}.", "{sign} 对各{what}求和。", sign=sign, what=what)

    def _worked(self) -> set[int]:
        """The lines that show their working: those that it makes no taller, and others while there is room."""
        if self.whole or self.context.show.is_blank:
            return set(range(len(self.lines)))
        brief = [line.height(worked=False) for line in self.lines]
        room, chosen = TWO_SCREENS - sum(brief), set()
        for place, line in enumerate(self.lines):
            if (more := line.height(worked=True) - brief[place]) <= max(room, 0):
                room -= more
                chosen.add(place)
        return chosen
