"""How a lesson begins: the rule, the given values and the conventions in force."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from nnstep.core.maths import Maths, chain
from nnstep.core.text import SPACE, Phrase, join, say
from nnstep.page.blocks import Block, Column, Note, Row, Section, Table
from nnstep.page.working import RULE, given_section, preface
from nnstep.subjects.networks.dual import DualPerceptron
from nnstep.subjects.networks.kinds import FunctionalLink, Kind
from nnstep.subjects.networks.lesson import moments, perceptrons, question
from nnstep.subjects.networks.lesson.context import Context
from nnstep.subjects.networks.lesson.conventions import conventions, is_chosen
from nnstep.subjects.networks.lesson.given import given_blocks
from nnstep.subjects.networks.lesson.matrix_lines import Page
from nnstep.subjects.networks.lesson.printer import OFFSETS
from nnstep.subjects.networks.losses import CROSS_ENTROPIES
from nnstep.subjects.networks.reading.idle import idle_keys
from nnstep.terms.spell import formula
from nnstep.terms.sums import Index, groups
from nnstep.terms.term import Quantity, Sigma, Term, rewrite

_BACKPROP = say(
    "Signals go forward to the outputs. The error goes backward, through the weights as they were, "
    "and each weight moves against its gradient.",
    "信号正向传播到输出层，误差再沿修改前的权值反向传播，每个权值都朝负梯度方向调整。",
)
_GRADIENTS_ONLY = say(
    "Signals go forward to the outputs. The error goes backward, and gives the gradient of each weight.",
    "信号正向传播到输出层，误差再反向传播，由此得到每个权值的梯度。",
)
_DUAL = say(
    "In the dual form w is the sum of the samples, each times its α and its side, +1 or −1. "
    "Only inner products of samples are needed, and they stand in the Gram matrix G.",
    "对偶形式把权值写成各样本的线性组合，系数是 α 乘以类别符号（+1 或 −1）。"
    "训练时只用到样本之间的内积，即 Gram 矩阵 G。",
)
_LINES = {
    "net": say("Net input", "净输入"),
    "output": say("Output", "输出"),
    "loss": say("Loss", "误差"),
    "signal": say("Learning signal", "学习信号"),
    "weight_gradient": say("Gradient of a weight", "权值的梯度"),
    "offset_gradient": say("Gradient of a {offset}", "{offset}的梯度"),
    "alpha": say("New α", "新的 α"),
    **{f"weight_{what}": name for what, name in moments.NAMES.items()},
    "weight_change": say("Change of a weight", "权值调整量"),
    "offset_change": say("Change of a {offset}", "{offset}调整量"),
    "weight": say("New weight", "新权值"),
}


def title(context: Context) -> Phrase:
    if rule := context.setup.rule:
        return perceptrons.MULTICLASS if context.show.has_contest else rule.title
    kind = context.network.kind.title
    if context.ends_at_gradients:
        return say("{kind}: its gradients by back-propagation", "用反向传播求{kind}的梯度", kind=kind)
    if not context.network.learns:
        return say("{kind}, run forward", "{kind}的前向计算", kind=kind)
    return say("{kind}, trained by back-propagation", "{kind}的误差反向传播（BP）训练", kind=kind)


def opening(context: Context) -> list[Section]:
    given = given_section(given_blocks(context), conventions(context), partial(is_chosen, context))
    idle = (Note(fault.cause, "muted") for fault in idle_keys(context.setup))
    return [
        *preface(context.keys),
        Section(RULE, list(rule_blocks(context))),
        replace(
            given,
            for_author=[*given.for_author, *idle],
            for_question=[*given.for_question, *question.given_later(context)],
        ),
    ]


def rule_blocks(context: Context) -> Iterator[Block]:
    if own := perceptrons.rule_blocks(context):
        yield from own
        return
    ideas = [context.setup.rule.idea if context.setup.rule else context.network.kind.idea]
    if context.setup.algorithm == "backprop":
        idea = _BACKPROP if context.network.learns else _GRADIENTS_ONLY
        ideas = [idea] if type(context.network.kind) is Kind else [*ideas, idea]
    if isinstance(context.network, DualPerceptron):
        ideas.append(_DUAL)
    if context.setup.matrix_view:
        page = Page(context, context.example)
        yield Note(join([*ideas, *page.legend()], SPACE))
        yield page.rule()
        return
    if not _is_plain(context) and max(context.network.kind.sizes) > 1:
        ideas.append(say("Each formula is shown for one unit.", "下列公式各以一个单元为例。"))
    yield Note(join(ideas, SPACE))
    yield Table((Column("", "text"), Column("", "formula")), list(_formulas(context)))


def _is_plain(context: Context) -> bool:
    """Whether one formula in the letters i, j and k is true of every unit in a layer."""
    network = context.network
    simple = not isinstance(network, DualPerceptron) and type(network.kind) in (Kind, FunctionalLink)
    coupled = any(any(layer.products) or layer.activation.name == "softmax" for layer in context.layers)
    summed = context.model.plan.batch > 1 or context.keys.loss in CROSS_ENTROPIES
    return simple and not (coupled or summed or (context.names.symbols["bias_unit"] and not context.names.one_layer))


def _formulas(context: Context) -> Iterator[Row]:
    """The formulas as the engine has them, each with the layers that it is for where those differ."""
    for slot, name in _LINES.items():
        if slot.endswith("gradient") and not context.shows_gradients:
            continue
        lines: dict[Maths, set[int]] = {}
        for value in islice(_examples(context, slot), 1 if slot == "weight" else None):
            lines.setdefault(_equation(context, slot, value), set()).add(value.at[0])
        label = say("Error signal", "误差信号") if slot == "signal" and not context.names.one_layer else name
        for line, numbers in lines.items():
            text = replace(label, fields={"offset": OFFSETS.get(context.layers[min(numbers) - 1].offset, "")})
            if len(lines) > 1 and context.last > 1:
                text = say("{label}, {layers}", "{layers}{label}", label=text, layers=_layer_names(context, numbers))
            yield Row((text, line))


def _layer_names(context: Context, numbers: set[int]) -> Phrase:
    """Layers go by name, since books differ on whether the inputs are layer 1."""
    hidden, names = sorted(numbers - {context.last}), []
    if hidden and context.last == 2:
        names.append(say("hidden layer", "隐层"))
    elif hidden:
        names.append(say("hidden layer {n}", "第 {n} 隐层", n=join(hidden)))
    if context.last in numbers:
        names.append(say("output layer", "输出层"))
    return join(names, say(" and ", "和"))


def _examples(context: Context, slot: str) -> Iterator[Quantity]:
    """The slot's value at the first unit of each kind in each layer, in the order in which they are worked out."""
    for layer in context.layers if slot in ("net", "output") else context.layers[::-1]:
        if slot == "offset_gradient" and "offset" not in layer.learned:
            continue
        kinds = {(layer.products[j], layer.activations[j].name): j for j in reversed(range(layer.size))}
        values = (context.example.cell(slot, layer.number, unit) for unit in sorted(kinds.values()))
        yield from (value for value in values if value and value.definition)


def _equation(context: Context, slot: str, value: Quantity) -> Maths:
    """A value's formula: for any unit j, which reads units i, if one formula is true of them all."""
    assert value.definition is not None
    sides: tuple[Term, Term] = value, value.definition
    general = _is_plain(context)
    if general and not context.names.one_layer:
        layer, unit = value.at[0], value.at[1] - 1
        row = Index(unit, "i" if slot == "loss" else "j")  # With i taken, a loss sums over the units j.
        sides = context.example.general(slot, layer, row, Index(0, "i") if slot.startswith("weight") else 0)
        if slot == "loss" and context.layers[-1].size == 1:
            sides = sides[0], rewrite(sides[1], _without_sigma)
    left, right = (formula(side, value.step, general=general) for side in sides)
    return chain(left if general else value.symbol, "←" if slot in ("weight", "alpha") else "=", right)


def _without_sigma(term: Term) -> Term | None:
    return groups(term)[0].general if isinstance(term, Sigma) else None
