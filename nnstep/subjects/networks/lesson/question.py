"""How an exam sets a rule or a network."""

from __future__ import annotations

from collections.abc import Iterator

from nnstep.core.maths import Symbol
from nnstep.core.text import GAP, SPACE, Phrase, first_few, join, say
from nnstep.page.blocks import Note
from nnstep.subjects.networks.dual import DualPerceptron
from nnstep.subjects.networks.lesson.context import Context
from nnstep.subjects.networks.lesson.printer import OFFSETS, equals, vector

MOST_LISTED = 60
_SIGNALS = {
    "perceptron": say("Its learning signal is the target less the output.", "学习信号取期望输出与实际输出之差。"),
    "hebb": say("Its learning signal is the output.", "学习信号取实际输出。"),
}


def setting(context: Context) -> Phrase:
    keys, kind = context.keys, context.network.kind.title
    if rule := context.setup.rule:
        opening = say("{rule} is applied to the data below.", "用{rule}训练，已知条件如下。", rule=rule.title)
        if isinstance(context.network, DualPerceptron):
            return join((opening, say("Use its dual form.", "采用对偶形式。")), SPACE)
        if keys.form == "multiclass":
            return say(
                "A perceptron with a weight vector for each class is trained on the data below.",
                "用多类感知器算法训练，每一类有一个权向量，已知条件如下。",
            )
        is_usual = keys.signal != "target" and not context.names.augmented
        return join((opening, *filter(None, [is_usual and _SIGNALS.get(context.setup.algorithm)])), SPACE)
    if context.network.learns:
        return say("{kind} is trained by back-propagation.", "用误差反向传播（BP）算法训练下面的{kind}。", kind=kind)
    return say("{kind} is given below.", "已知{kind}如下。", kind=kind)


def tasks(context: Context) -> dict[str, Phrase]:
    net, out = (context.names.whole(slot, context.last) for slot in ("net", "output"))
    plan, layers = context.model.plan, context.layers
    is_once = len(plan.order) == 1 and plan.epochs <= 1
    each_step = "" if is_once else say(" at each step", "每一步")
    offsets = [OFFSETS[layer.offset] for layer in layers if "offset" in layer.learned and not context.names.augmented]
    weights = (
        say("weights and each {offset}", "权值和{offset}", offset=offsets[0]) if offsets else say("weights", "权值")
    )
    if isinstance(context.network, DualPerceptron):
        weights = say("α and {weights}", "α、{weights}", weights=weights)
    gradient = say("the gradient of the loss for the {weights}", "误差对各{weights}的梯度", weights=weights)
    new = say("the new {weights}", "调整后的{weights}", weights=weights)
    if not is_once:
        new = say("the {weights} after each update", "每次调整后的{weights}", weights=weights)
    if context.setup.matrix_view and context.shows_gradients and not context.sets_gradients_apart:
        new = say("the gradients, and {new}", "各梯度，以及{new}", new=new)
    one_layer = say(
        "the net input {net} and the output {out}{when}",
        "{when}的净输入 {net} 和输出 {out}",
        net=net,
        out=out,
        when=each_step,
    )
    if context.names.augmented:
        one_layer = say("{it}{when}", "{when}的 {it}", it=context.names.whole("margin", 1), when=each_step)
    return {
        "outputs": say("the net input and the output", "净输入和输出") if is_once else one_layer,
        "forward": say("each unit's net input and output{when}", "{when}各单元的净输入和输出", when=each_step),
        "signals": say("the error signal of each unit", "各单元的误差信号"),
        "gradients": gradient,
        "weights": new,
    }


def given_later(context: Context) -> Iterator[Note]:
    """A lesson gives a shuffled order step by step, and the inputs to predict from at its end."""
    plan = context.model.plan
    if plan.shuffle_seed is not None:
        steps = range(1, context.run.reach(min(MOST_LISTED + 1, plan.epochs * len(plan.order))) + 1)
        order = first_few([context.run.before(step).sample(step) + 1 for step in steps], MOST_LISTED)
        yield Note(say("The samples come in the order {order}.", "样本的输入次序为 {order}。", order=order))
    if inputs := context.keys.predict:
        columns = ([context.show.typed(inputs.exact(value)) for value in x] for x in inputs.x.T.tolist())
        listed = join((equals(Symbol("p", (str(n),)), vector(x)) for n, x in enumerate(columns, 1)), GAP)
        yield Note(say("At the end, run it forward on these inputs: {x}", "最后，对下列输入作前向计算：{x}", x=listed))
