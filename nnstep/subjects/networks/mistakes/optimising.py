"""The classic mistakes with optimisers and weight decay."""

from __future__ import annotations

from nnstep.core.maths import Symbol
from nnstep.core.text import say
from nnstep.subjects.networks.mistakes.classic import CHANGES, applies, has, slip
from nnstep.subjects.networks.mistakes.slip import Value
from nnstep.terms.functions import SQRT
from nnstep.terms.optimisers import LETTERS, Adagrad, Nesterov
from nnstep.terms.term import ONE, OVER, ZERO, Term, addends, quantities, total


def _is(value: Value, *whats: str) -> bool:
    """Whether the value is one of these that an optimiser notes."""
    symbol = value.quantity.symbol
    return value.kind == "moment" and isinstance(symbol, Symbol) and symbol.base in [LETTERS[what] for what in whats]


@slip(
    "未作偏差修正",
    say("Adam's moments were not corrected.", "Adam 的一阶矩和二阶矩没有作偏差修正。"),
    say("Divide each by 1 − βᵗ, with its own β.", "应当各自除以 1 − βᵗ，β 取各自的衰减率。"),
)
def no_bias_correction(value: Value) -> Term | None:
    return (
        value.term.operands[0]
        if _is(value, "corrected-mean", "corrected-spread") and applies(value.term, OVER)
        else None
    )


@slip(
    "修正时漏掉指数",
    say("The correction was 1 − β, as in the first update.", "偏差修正时仍除以了 1 − β。"),
    say("It is 1 − βᵗ, where t counts the updates.", "应当除以 1 − βᵗ，t 是更新次数。"),
)
def correction_without_power(value: Value) -> Term | None:
    return value.swap("moment", lambda part: ONE if has(part, "count") else None)


@slip(
    "漏开平方",
    say("The square root was left out.", "漏掉了开平方。"),
    say("Divide by the root of the gathered squares.", "应当除以梯度平方累积量的平方根。"),
)
def root_left_out(value: Value) -> Term | None:
    return value.swap(f"{CHANGES}, moment", lambda part: part.operands[0] if applies(part, SQRT) else None)


@slip(
    "未累积历史",
    say("What the optimiser remembers was taken to be 0 again.", "把优化器累积的量重新当成了 0。"),
    say("Go on from its value after the last update.", "应当接着上一次更新后的值往下算。"),
)
def memory_forgotten(value: Value) -> Term | None:
    if not isinstance(value.model.network.updater.optimiser, Adagrad):  # For the others it is `momentum-left-out`.
        return None
    return value.swap("moment", lambda part: ZERO if has(part, "previous") else None)


@slip(
    "误用普通动量",
    say("Plain momentum was used for Nesterov's.", "把 Nesterov 动量当成了普通动量。"),
    say(
        "The step is along the gradient plus the momentum times the new v.",
        "调整方向应为梯度加上动量系数与新速度的乘积。",
    ),
)
def plain_for_nesterov(value: Value) -> Term | None:
    if not (isinstance(value.model.network.updater.optimiser, Nesterov) and value.quantity.role == "change"):
        return None
    leaves = {leaf.role: leaf for leaf in quantities(value.term)}  # Of two moments, v is the later.
    return -leaves["rate"] * leaves["moment"]


@slip(
    "漏掉权值衰减",
    say("The weight decay was left out.", "漏掉了权值衰减项。"),
    say("Add λ times the weight to its gradient.", "梯度还要加上 λ 与该权值的乘积。"),
)
def decay_left_out(value: Value) -> Term | None:
    return total(addends(value.term)[:-1]) if _is(value, "decayed") else None


@slip(
    "衰减项符号错",
    say("The weight decay has the wrong sign.", "权值衰减项的符号反了。"),
    say("It is added to the gradient, so that it draws the weight towards 0.", "它应当加到梯度上，使权值向 0 收缩。"),
)
def decay_sign(value: Value) -> Term | None:
    *gradient, decay = addends(value.term)
    return total(gradient) - decay if _is(value, "decayed") else None
