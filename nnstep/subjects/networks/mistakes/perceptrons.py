"""The classic mistakes with a multi-class perceptron, and with augmented samples."""

from __future__ import annotations

from nnstep.core.text import say
from nnstep.subjects.networks.activations import LARGEST
from nnstep.subjects.networks.mistakes.classic import AS_PRINTED, applies, has, slip
from nnstep.subjects.networks.mistakes.slip import Value
from nnstep.subjects.networks.multiclass import contest_signal
from nnstep.terms.functions import AT_MOST, BELOW
from nnstep.terms.grid import Grid, column
from nnstep.terms.term import ONE, Term, apply


def _sample(value: Value) -> tuple[Grid, Grid, Grid]:
    """The nets, the outputs and the targets of the value's own sample."""
    assert isinstance(value.quantity.step, int)
    place = value.quantity.step - value.update.done - 1
    net, out, d = (column(value.update.column(slot, 1, place)) for slot in ("net", "output", "target"))
    return net, out, d


@slip(
    "未惩罚其他类",
    say("Only the right class's weights were changed.", "只调整了正确类别的权值。"),
    say("A class that ties or beats the right one loses η·x too.", "净输入不小于正确类别的其他类别还要减去 η·x。"),
)
def rival_left_alone(value: Value) -> Term | None:
    if value.kind != "contest":
        return None
    _, out, d = _sample(value)
    right: Term = (d * (1 - out)).at(value.quantity.at[1] - 1)
    return right


@slip(
    "惩罚了所有类",
    say("Every other class was punished.", "对其他所有类别都作了惩罚。"),
    say("A class whose net is below the right one's keeps its weights.", "净输入小于正确类别的类别，权值保持不变。"),
)
def all_classes_punished(value: Value) -> Term | None:
    if value.kind != "contest":
        return None
    _, out, d = _sample(value)
    every: Term = ((2 * d - 1) * (1 - d.T @ out)).at(value.quantity.at[1] - 1)
    return every if out.shape[0] > 2 else None


@slip(
    "惩罚对象不同",
    say(
        "Another convention was used: books punish either every rival, or the strongest alone.",
        "用了另一种约定：有的教材惩罚所有不小于正确类别的类别，有的只惩罚其中最大的一个。",
    ),
    AS_PRINTED,
)
def other_rivals(value: Value) -> Term | None:
    if value.kind != "contest" or value.layer.size == 2:
        return None
    signal = contest_signal(best=value.model.network.signal is not contest_signal(best=True))
    other: Term = signal(value.layer.activation, *_sample(value)).at(value.quantity.at[1] - 1)
    return other


@slip(
    "并列当作正确",
    say("A tie with the right class was taken for a right answer.", "把与正确类别并列最大当成了分类正确。"),
    say("The right class must be strictly the largest.", "正确类别的净输入必须严格最大。"),
)
def tie_as_right(value: Value) -> Term | None:
    if value.kind != "contest":
        return None
    net, _, d = _sample(value)
    return value.term * apply(BELOW, (d.T @ net).at(0), apply(LARGEST, *net.cells()))


@slip(
    "未作规范化",
    say("A sample of class −1 was not turned round.", "−1 类的样本没有乘以 −1。"),
    say("Multiply the whole augmented sample by its class.", "应当把整个增广样本乘以它的类别号（1 或 −1）。"),
)
def not_normalised(value: Value) -> Term | None:
    return value.swap("normal", lambda part: ONE if has(part, "target") else None)


@slip(
    "增广分量未变号",
    say("The 1 of an augmented sample kept its sign.", "规范化时，增广分量 1 没有变号。"),
    say("In a sample of class −1 it becomes −1 too.", "对 −1 类的样本，它也要变成 −1。"),
)
def one_not_turned(value: Value) -> Term | None:
    return ONE if value.kind == "normal" and has(value.term, "target") else None


@slip(
    "零值当作正确",
    say("A product of exactly 0 was taken for a right answer.", "把判别函数值恰为 0 当成了分类正确。"),
    say("The test is ≤ 0, so the weights are corrected.", "判别函数值 ≤ 0 都算错分，需要修正。"),
)
def zero_as_right(value: Value) -> Term | None:
    return value.swap("test", lambda part: apply(BELOW, *part.operands) if applies(part, AT_MOST) else None)
