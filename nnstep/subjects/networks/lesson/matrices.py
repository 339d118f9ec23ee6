"""The matrix view: which way round a matrix is printed, and the matrices of the samples and the weights."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from nnstep.core.maths import Maths, Sign, chain
from nnstep.core.text import GAP, Phrase, join, say
from nnstep.page.blocks import Equation
from nnstep.page.working import Convention
from nnstep.subjects.networks.hook import PARAMETERS
from nnstep.subjects.networks.lesson.context import Context
from nnstep.subjects.networks.lesson.printer import equals
from nnstep.subjects.networks.training.tracer import Tracer
from nnstep.subjects.networks.training.trainer import Position
from nnstep.terms.grid import Grid
from nnstep.terms.matrices import MOST_SIDE, numeral, written

WHOLE_SIDE = 40
"""The most rows or columns of a matrix in a step that is asked for whole."""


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


def _stated(context: Context, grids: Iterable[tuple[str, int, Grid]], most: int = MOST_SIDE) -> Maths:
    """Matrices side by side, each after its name."""
    parts: list[Maths] = []
    for slot, layer, grid in grids:
        flipped = is_flipped(context, slot, layer)
        numbers = written(grid, lambda cell: numeral(cell, context.digits), flipped=flipped, most=most)
        parts += [Sign(","), equals(context.names.matrix(slot, layer), numbers)]
    return chain(*parts[1:])


def _parameters(context: Context, position: Position) -> Iterator[list[tuple[str, int, Grid]]]:
    """Each layer's, with their slots."""
    model = context.model
    state = Tracer(model, position.state, model.samples, (0,), position.step, position.backend.numbers).state
    for layer in context.layers:
        yield [(slot, layer.number, state[slot, layer.number]) for slot in PARAMETERS if (slot, layer.number) in state]


def weight_matrices(context: Context, position: Position, *, whole: bool = False) -> Iterator[Equation]:
    is_learned = position.step != context.model.first_step
    for own in _parameters(context, position):
        yield Equation(_stated(context, own, WHOLE_SIDE if whole else MOST_SIDE), is_learned)


def last_gradient_matrices(context: Context) -> Iterator[Equation]:
    noted = context.replay(context.run.last.step).tracer.noted
    for layer in context.layers:
        slots = (f"{name}_gradient" for name in layer.learned)
        yield Equation(_stated(context, [(slot, layer.number, noted[slot, layer.number][0]) for slot in slots]), True)


def status(context: Context, position: Position) -> Phrase:
    """The weights in one line, in the lesson's view."""
    if not context.setup.matrix_view or context.model.size > 3 * MOST_SIDE:
        return context.show.parameters(position)
    return join((_stated(context, [each]) for own in _parameters(context, position) for each in own), GAP)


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
