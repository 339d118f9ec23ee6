"""The matrix view: an update in a line a layer, each with whole matrices. The formulas are the engine's own."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from nnstep.core.maths import Array, Chain, Fenced, Maths, Power, Sign, Symbol, Word, chain
from nnstep.core.text import GAP, Phrase, counted, join, plain, say
from nnstep.page.blocks import Block, Column, Equation, Note, Row, Table
from nnstep.page.working import Convention
from nnstep.subjects.networks.hook import PARAMETERS
from nnstep.subjects.networks.lesson.context import Context
from nnstep.subjects.networks.lesson.gradients import FIRST_ROWS, GRADIENTS
from nnstep.subjects.networks.lesson.printer import equals, left_out
from nnstep.subjects.networks.training.namer import ROLES, UPDATED
from nnstep.subjects.networks.training.tracer import Tracer
from nnstep.subjects.networks.training.trainer import Position
from nnstep.terms.grid import Grid
from nnstep.terms.matrices import MOST_SIDE, SUMS, Formula, Named, NoFormula, Working, numeral, rows_shown, written
from nnstep.terms.spell import Spelling
from nnstep.terms.term import Quantity, Term, rewrite

TWO_SCREENS, LINE = 38, 77
"""The lines that a step's equations may fill, and the letters in one. Past that, some leave out their working."""
WHOLE_SIDE = 40
"""The most rows or columns of a matrix in a step that is asked for whole."""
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


def is_flipped(context: Context, slot: str, layer: int) -> bool:
    """Whether a slot's matrix is printed as the transpose of the engine's, which has a row a unit."""
    if slot.startswith("weight"):
        return context.setup.specs[layer - 1].by_inputs
    return context.names.symbols["samples"] == "rows"


def writes_changes_in(context: Context) -> bool:
    """Whether W ← W − η·dW is one line: it is, unless ΔW is remembered or may differ from its formula."""
    model = context.model
    remembered = "change" in context.network.updater.optimiser.remembers
    return not (remembered or model.slip or model.pins or "change" in model.places)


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


def _stated(context: Context, grids: Iterable[tuple[str, int, Grid]], most: int = MOST_SIDE) -> Maths:
    """Matrices side by side, each after its name."""
    parts: list[Maths] = []
    for slot, layer, grid in grids:
        flipped = is_flipped(context, slot, layer)
        numbers = written(grid, lambda cell: numeral(cell, context.digits), flipped=flipped, most=most)
        parts += [Sign(","), equals(context.names.matrix(slot, layer), numbers)]
    return chain(*parts[1:])


def weight_matrices(context: Context, position: Position, *, whole: bool = False) -> Iterator[Equation]:
    model = context.model
    state = Tracer(model, position.state, model.samples, (0,), position.step, position.backend.numbers).state
    for layer in context.layers:
        own = [(slot, layer.number, state[slot, layer.number]) for slot in PARAMETERS if (slot, layer.number) in state]
        yield Equation(_stated(context, own, WHOLE_SIDE if whole else MOST_SIDE), position.step != model.first_step)


def status(context: Context, position: Position) -> Phrase:
    """The weights in one line, in the lesson's view."""
    if not context.setup.matrix_view or context.model.size > 3 * MOST_SIDE:
        return context.show.parameters(position)
    return join((equation.maths for equation in weight_matrices(context, position)), GAP)


def sample_matrices(context: Context, indices: Sequence[int], *, whole: bool = False) -> Iterator[Equation]:
    model = context.setup.model
    batch = Tracer(model, {}, model.samples, tuple(indices), 0, "floats").batch
    grids = [("given", 0, batch.x), ("target", context.last, batch.d)]
    for each in (each for each in grids if each[2].shape[0]):
        yield Equation(_stated(context, [each], WHOLE_SIDE if whole else MOST_SIDE))


def is_one_batch(context: Context) -> bool:
    """Whether every update has all the samples in their order, so that their matrices are stated once."""
    model = context.model
    return model.plan.batch >= len(model.samples) and model.batches(1) == model.batches(2) == [model.samples.indices]


def legend(context: Context) -> list[Phrase]:
    """What the signs of the matrix formulas mean."""
    sentences: list[Phrase] = (
        [say("⊙ multiplies cell by cell.", "⊙ 表示对应元素相乘。")] if context.network.gradient else []
    )
    if getattr(w := context.names.matrix("weight", context.last), "above", ""):
        text = say(
            "A raised number, as in {w}, is a layer's.", "上标是层号，如 {w} 表示第 {n} 层的权值。", w=w, n=context.last
        )
        sentences.insert(0, text)
    if context.model.reports_loss and (context.layers[-1].size > 1 or context.names.batched):
        k, j = SUMS.values()
        sums = say("{k} adds over the samples, and {j} over the units.", "{k} 对各样本求和，{j} 对各单元求和。")
        sentences.append(replace(sums, fields={"k": k, "j": j}))
    return sentences


def conventions(context: Context) -> Iterator[Convention]:
    if not context.setup.matrix_view:
        return
    rows = context.names.symbols["samples"] == "rows"
    text = (
        say("Each sample is a row.", "每个样本是一行。")
        if rows
        else say("Each sample is a column.", "每个样本是一列。")
    )
    yield Convention("view", text)
    for by_inputs, layers in groupby(context.layers, lambda layer: is_flipped(context, "weight", layer.number)):
        w = join(context.names.matrix("weight", layer.number) for layer in layers)
        of_input = say("A row of {w} has the weights from one input.", "{w} 的每一行是从同一个输入发出的权值。", w=w)
        of_unit = say("A row of {w} has the weights into one unit.", "{w} 的每一行是同一个单元的权值。", w=w)
        yield Convention("rows", of_input if by_inputs else of_unit)
