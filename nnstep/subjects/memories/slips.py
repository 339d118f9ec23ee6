"""The classic mistakes. Each gives a line as it would have it, or None to leave the line alone."""

from __future__ import annotations

from fractions import Fraction

from nnstep.terms.functions import HALF, Threshold, threshold
from nnstep.terms.term import MINUS, NEGATIVE, ONE, Operation, quantities
from nnstep.toolkit import Quantity, Slip, Term, apply, changing, operands_of, say


def _as_typed(term: Term) -> Term | None:
    """p for 2·p − 1."""
    return next(quantities(term)) if operands_of(term, MINUS)[1:] == (ONE,) else None


def _no_minus(term: Term) -> Term | None:
    return next(iter(operands_of(term, NEGATIVE)), None)


def _threshold_added(term: Term) -> Term | None:
    match operands_of(term, MINUS):
        case (net, Quantity(given=True) as theta):
            return net + theta
    return None


def _step_for_sign(term: Term) -> Term | None:
    if isinstance(term, Operation) and isinstance(sign := term.operator, Threshold) and sign.low:
        return apply(threshold("step", Fraction(0), max(sign.tie, Fraction(0)), sign.zone), *term.operands)
    return None


def _from_old_states(value: Quantity) -> Term | None:
    """The `origin` of an asynchronous net has what each unit was as the round began."""
    return changing(value.origin.get, "net")(value) if value.origin else None


SLIPS = {
    "not-made-bipolar": Slip(
        say("The patterns were multiplied as 0s and 1s.", "直接用 0 和 1 求了外积。"),
        say("Turn each 0 into −1 before the outer product.", "求外积之前，应先把 0 换成 −1。"),
        changing(_as_typed, "weight"),
        "未化为双极性",
    ),
    "threshold-added": Slip(
        say("The threshold was added to the net input.", "把阈值加到了净输入上。"),
        say("Subtract it: a unit fires when its net is above θ.", "应当减去阈值：净输入大于 θ 时状态才取 1。"),
        changing(_threshold_added, "net", "state", "stability"),
        "阈值符号弄反",
    ),
    "step-for-sign": Slip(
        say("A unit that is off was given 0.", "把抑制状态写成了 0。"),
        say("The states here are −1 and 1.", "本题的状态是 −1 和 1。"),
        changing(_step_for_sign, "state", "stability"),
        "误用阶跃函数",
    ),
    "minus-left-out": Slip(
        say("The minus sign was left out of the energy.", "能量中漏掉了负号。"),
        say("Units that agree with their weight lower the energy.", "状态与权值一致时能量应当降低，所以要带负号。"),
        changing(_no_minus, "energy"),
        "漏掉能量的负号",
    ),
}
HOPFIELD_SLIPS = SLIPS | {
    "half-left-out": Slip(
        say("The ½ was left out of the energy.", "能量中漏掉了 ½。"),
        say("The double sum counts each pair of units twice.", "双重求和把每对神经元算了两次，所以要乘 ½。"),
        changing(lambda term: ONE if term is HALF else None, "energy"),
        "漏掉系数½",
    ),
    "old-states": Slip(
        say("The net input used the last round's states.", "净输入用的是上一轮的状态。"),
        say("A unit that has been updated counts with its new state.", "异步方式下，已更新的神经元要用新的状态。"),
        _from_old_states,
        "未用最新状态",
    ),
}
