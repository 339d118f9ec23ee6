"""What a lesson shows and says of an optimiser."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from nnstep.core.maths import Symbol
from nnstep.core.text import Phrase, first_few, say
from nnstep.page.blocks import Table
from nnstep.page.working import Convention
from nnstep.subjects.networks.lesson.context import Context
from nnstep.subjects.networks.lesson.printer import equals
from nnstep.subjects.networks.optimisers import COUNT
from nnstep.subjects.networks.reading.moments import cells
from nnstep.terms.optimisers import Adagrad, Momentum
from nnstep.terms.term import Quantity, quantities

NAMES = {
    "decayed": say("Gradient with decay", "含衰减项的梯度"),
    "squares": say("Gathered squares", "梯度平方的累积量"),
    "velocity": say("Velocity", "速度"),
    "mean": say("First moment", "一阶矩"),
    "spread": say("Second moment", "二阶矩"),
    "corrected-mean": say("First moment, corrected", "修正后的一阶矩"),
    "corrected-spread": say("Second moment, corrected", "修正后的二阶矩"),
}


def moment_table(context: Context, changes: Sequence[Quantity]) -> Iterator[Table]:
    """The optimiser's lines on the way to these changes, a parameter at a time."""
    lines: dict[Quantity, None] = {}

    def add_those_behind(value: Quantity) -> None:
        for operand in quantities(value.definition) if value.definition else ():
            if operand.role == "moment" and operand not in lines:
                add_those_behind(operand)
                lines[operand] = None

    for change in changes:
        add_those_behind(change)
    if lines:
        only_decay = not context.network.updater.optimiser.remembers or _is_textbook(context)
        title = say("Gradients with weight decay", "加上权值衰减项的梯度")
        yield context.show.table(lines, title if only_decay else say("The optimiser's moments", "优化器的中间量"))


def _is_textbook(context: Context) -> bool:
    return isinstance(context.network.updater.optimiser, Momentum)


def remark(context: Context) -> Phrase:
    """Why a one-layer rule's changes do not simply follow the input."""
    if isinstance(context.network.updater.optimiser, Adagrad):
        return say(
            "Each weight's step is scaled by the size of its own gradients so far.",
            "每个权值的步长都按它自己以往梯度的大小作了缩放。",
        )
    if context.keys.momentum:
        return say(
            "Each change adds a share of the one before it.", "每个调整量都加上了上一次调整量的一部分（动量项）。"
        )
    return say("The decay also draws each weight towards 0.", "衰减项同时使各权值向 0 收缩。")


def conventions(context: Context) -> Iterator[Convention]:
    keys, settings = context.keys, context.network.updater.settings
    letters = (context.names.symbols[role] for role in ("rate", "momentum"))
    yield from (Convention(*each) for each in keys.optimiser_conventions(*letters, from_zero=not keys.moments))
    if context.setup.matrix_view and isinstance(context.network.updater.optimiser, Adagrad):
        text = say("Squares, roots and quotients of matrices are cell by cell.", "矩阵的平方、开方和相除都按元素进行。")
        yield Convention("", text)
    if _is_textbook(context):  # The formula of a change shows these.
        a, value = settings["momentum"].symbol, context.show.typed(keys.momentum)
        text = say("Each change adds {a} of the one before.", "每个调整量都加上上一次调整量的 {a} 倍。", a=value)
        yield Convention("momentum", text, stated=False)
        damped = say("The rest of the change is multiplied by 1 − {a}.", "调整量的其余部分要乘以 1 − {a}。", a=a)
        undamped = say("The rest of the change has no factor 1 − {a}.", "调整量的其余部分不乘 1 − {a}。", a=a)
        yield Convention("damped_momentum", damped if keys.damped_momentum else undamped, stated=False)
    if decay := settings.get("weight_decay"):
        text = say(
            "{a} times each weight is added to its gradient. No bias or threshold decays, "
            "and the loss shown has no such term.",
            "每个权值的梯度都加上该权值的 {a} 倍；偏置和阈值不衰减，所列的误差也不含衰减项。",
            a=decay.symbol,
        )
        yield Convention("weight_decay", text)
    if keys.moments and (known := _given_moments(context)):
        text = say(
            "The optimiser goes on from {values}.", "优化器从下列值接着算：{values}。", values=first_few(known, 24)
        )
        yield Convention("moments", text)


def _given_moments(context: Context) -> list[Phrase]:
    start, names = context.model.start, context.names
    known: list[Phrase] = [equals(Symbol("t"), context.show.typed(start[COUNT].item()))] if COUNT in start else []
    for what in context.network.updater.optimiser.remembers:
        for slot, at in cells(what, names, start):
            if len(known) <= 24:
                known.append(equals(replace(names.of(*slot, *at), argument="0"), context.show.typed(start[slot][at])))
    return known
