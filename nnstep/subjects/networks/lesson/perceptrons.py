"""What a lesson says differently of a multi-class perceptron, and of one that works with augmented samples."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from nnstep.core.maths import Fenced, Maths, Numeral, Sign, Symbol, Word, chain, listed
from nnstep.core.text import Phrase, join, say
from nnstep.page.blocks import Block, Column, Equation, Note, Row, Table
from nnstep.page.working import Convention
from nnstep.subjects.networks.augmented import Augmented
from nnstep.subjects.networks.lesson.context import Context
from nnstep.subjects.networks.lesson.printer import OFFSETS, array, equals
from nnstep.subjects.networks.training.tracer import Tracer
from nnstep.subjects.networks.training.trainer import Position

_ONE, _ZERO = Numeral("1"), Numeral("0")
MULTICLASS = say("The multi-class perceptron", "多类感知器")


def rule_blocks(context: Context) -> list[Block]:
    """Nothing, for a rule of neither form."""
    if not (context.names.augmented or context.show.has_contest):
        return []
    idea, lines = _augmented_rule(context) if context.names.augmented else _contest_rule(context)
    return [Note(idea), Table((Column("", "text"), Column("", "formula")), [Row(line) for line in lines])]


def _step(context: Context, *factors: Maths) -> Maths:
    """η·r·x, summed over a batch."""
    first, *rest = factors
    summed = [Sign("Σ")] if context.model.plan.batch > 1 else []
    return chain(context.names.plain("rate"), "·", *summed, first, *(part for each in rest for part in ("·", each)))


def _augmented_rule(context: Context) -> tuple[Phrase, list[tuple[Phrase, Maths]]]:
    names = context.names
    a, x, d, r = names.whole("weight", 1), names.whole("input", 0), names.whole("target", 1), names.whole("signal", 1)
    y, g = names.whole("normal", 0), names.whole("margin", 1)
    idea = say(
        "Each sample of class −1 is turned round, so that {a} is right for a sample just when {a}·{y} > 0. "
        "If {a}·{y} ≤ 0, the sample is misclassified, so correct {a} by adding it.",
        "把 −1 类的样本乘以 −1（规范化）之后，{a}·{y} > 0 就表示分类正确；"
        "若 {a}·{y} ≤ 0，则样本被错分，要把它加到 {a} 上。",
        a=a,
        y=y,
    )
    has_bias = bool(context.layers[0].offset)
    longer = listed([_ONE, x] if names.augmented == "first" else [x, _ONE]) if has_bias else x
    normalised = say("Augmented and normalised", "规范化增广样本") if has_bias else say("Normalised", "规范化样本")
    return idea, [
        (normalised, equals(y, chain(d, "·", longer))),
        (say("Discriminant", "判别函数值"), equals(g, chain(a, "·", y))),
        (say("Misclassified?", "是否错分"), equals(r, Fenced(chain(g, "≤", _ZERO), "[]"))),
        (say("New weights", "新的权向量"), chain(a, "←", a, "+", _step(context, r, y))),
    ]


def _contest_rule(context: Context) -> tuple[Phrase, list[tuple[Phrase, Maths]]]:
    names, layer = context.names, context.layers[0]

    def of(slot: str, index: str = "j") -> Symbol:
        return replace(names.whole(slot, 1), indices=(index,))

    x, d = names.whole("input", 0), names.whole("target", 1).base
    sign = "+" if layer.offset == "bias" else "−"
    net = chain(of("weight"), "·", x, sign, of("offset")) if layer.offset else chain(of("weight"), "·", x)
    others = chain(Word("max"), Fenced(Word(say("the other nets", "其他各类的净输入"))))
    lines: list[tuple[Phrase, Maths]] = [
        (say("Net input of a class", "各类的净输入"), equals(of("net"), net)),
        (say("Whether it wins", "是否获胜"), equals(of("output"), Fenced(chain(of("net"), ">", others), "[]"))),
        (
            say("Signal of the right class", "正确类别的学习信号"),
            equals(of("signal", d), chain(_ONE, "−", of("output", d))),
        ),
        (say("Signal of a punished class", "受罚类别的学习信号"), equals(of("signal"), Numeral("-1"))),
        (say("New weights", "新权值"), chain(of("weight"), "←", of("weight"), "+", _step(context, of("signal"), x))),
    ]
    if "offset" in layer.learned:
        name = say("New {offset}", "新{offset}", offset=OFFSETS[layer.offset])
        lines.append((name, chain(of("offset"), "←", of("offset"), sign, _step(context, of("signal")))))
    idea = say(
        "Each class has its own weights, and the largest net wins. Unless the right class {d} wins, "
        "its weights move towards the sample, and those of a class that ties or beats it are punished.",
        "每个类别各有一组权值，净输入最大的类别获胜。若正确类别 {d} 没有获胜，就把它的权值向样本的方向修正，"
        "并惩罚净输入不小于它的类别。",
        d=names.whole("target", 1),
    )
    return idea, lines


def conventions(context: Context) -> Iterator[Convention]:
    brackets = say("[…] is 1 if true and 0 if false.", "[…] 成立时取 1，否则取 0。")
    if context.names.augmented:
        a, y = context.names.whole("weight", 1), context.names.whole("normal", 0)
        in_words = say(
            "A sample with {g} ≤ 0 is misclassified, and then {update}.",
            "{g} ≤ 0 的样本被错分，此时 {update}。",
            g=equals(context.names.whole("margin", 1), chain(a, "·", y)),
            update=chain(a, "←", a, "+", context.names.plain("rate"), "·", y),
        )
        yield Convention("signal", brackets, in_question=in_words)
        first = say("The 1 of an augmented sample stands first.", "增广样本中的 1 放在最前面。")
        last = say("The 1 of an augmented sample stands last.", "增广样本中的 1 放在最后。")
        if context.layers[0].offset:
            yield Convention("augmented", first if context.names.augmented == "first" else last, stated=False)
    elif context.show.has_contest:
        every = say("Every class that ties or beats the right one is punished.", "净输入不小于正确类别的各类都受罚。")
        best = say(
            "Of the classes that tie or beat the right one, only the strongest is punished; of equals, the first.",
            "净输入不小于正确类别的各类中，只惩罚最大的一个；并列时取序号最小的。",
        )
        yield Convention("rival", best if context.keys.rival == "best" else every)
        in_words = say(
            "The right class then gains {step}, and each that is punished loses it. "
            "A class's output is 1 if its net is above all the others, and else 0.",
            "此时正确类别的权向量加上 {step}，受罚的各减去 {step}。净输入大于其余各类的，输出为 1，否则为 0。",
            step=chain(context.names.plain("rate"), "·", context.names.whole("input", 0)),
        )
        yield Convention("", brackets, in_question=in_words)
        if context.model.plan.on_change:  # A worksheet cannot know each step's class.
            d = replace(context.names.whole("target", 1), indices=("j",))
            yield Convention(
                "", say("{d} is 1 for the right class, and else 0.", "{d} 对正确类别取 1，否则取 0。", d=d)
            )


def on_contest(context: Context, tracer: Tracer, place: int) -> Phrase:
    nets, targets, signals = ([v.value for v in tracer.column(s, 1, place)] for s in ("net", "target", "signal"))
    right, top = targets.index(1) + 1, [k + 1 for k, net in enumerate(nets) if net == max(nets)]
    found = say("Class {k} wins, and the right one is {d}", "第 {k} 类获胜，而正确类别是第 {d} 类", k=top[0], d=right)
    if top[1:]:
        found = say(
            "Classes {k} tie, and the right one is {d}", "第 {k} 类并列最大，正确类别是第 {d} 类", k=join(top), d=right
        )
    elif top == [right]:
        found = say("Class {d} wins, which is right", "第 {d} 类获胜，分类正确", d=right)
    if not (punished := [k + 1 for k, r in enumerate(signals) if r < 0]):
        return say("{found}.", "{found}。", found=found)
    w = context.names.whole("weight", 1)
    return say(
        "{found}, so {own} gains {step}, which is taken from {others}.",
        "{found}，因此 {own} 加上 {step}，{others} 减去 {step}。",
        found=found,
        own=replace(w, indices=(str(right),)),
        step=chain(context.names.plain("rate"), "·", context.names.whole("input", 0)),
        others=join(replace(w, indices=(str(k),)) for k in punished),
    )


def on_margin(context: Context, tracer: Tracer, place: int) -> Phrase:
    [g], [r] = tracer.column("margin", 1, place), tracer.column("signal", 1, place)
    a, y = context.names.whole("weight", 1), context.names.whole("normal", 0)
    test = chain(a, "·", y, "=", context.show.shown([g]), ">" if g.value > 0 else "≤", _ZERO)
    if len(tracer.indices) > 1:
        wrong = say("{test}: the sample is misclassified.", "{test}，样本被错分。", test=test)
        return wrong if r.value else say("{test}: the sample is right.", "{test}，分类正确。", test=test)
    if r.value:
        return say("{test}, so correct {a}.", "{test}，样本被错分，需要修正 {a}。", test=test, a=a)
    return say("{test}, so {a} stays.", "{test}，分类正确，{a} 不变。", test=test, a=a)


def all_margins(context: Context, position: Position, tracer: Tracer) -> Iterator[Block]:
    """The check of all samples at once, from a forward pass over them."""
    network, show = context.network, context.show
    assert isinstance(network, Augmented)
    y, g = network.test(tracer.state, tracer.batch.x, tracer.batch.d, lambda slot, layer, value: value)
    samples = array([show.typed(y.at(i, k).value) for k in range(y.shape[1])] for i in range(y.shape[0]))
    margins = array([[show.numeral(cell.value, "net") for cell in g.cells()]])
    text = say(
        "All samples at once: the weights times a matrix with a column for each. Every product must be above 0.",
        "一次检验全部样本：用权向量乘以样本矩阵（每列一个样本），各分量都应大于 0。",
    )
    yield Note(text, reveals=True)
    weights = array([show.augmented_weights(position)])
    yield Equation(chain(context.names.whole("margin", 1), "=", weights, samples, "=", margins), reveals=True)


def winners(context: Context, tracer: Tracer) -> Note:
    """Each sample's class as the nets have it, beside the right one."""
    places = range(len(tracer.indices))

    def classes(slot: str) -> Maths:
        columns = ([value.value for value in tracer.column(slot, 1, place)] for place in places)
        return listed(Numeral(str(own.index(1) + 1)) if 1 in own else Word(say("tie", "并列")) for own in columns)

    text = say(
        "The largest of each column gives the classes {found}, and the right ones are {d}.",
        "各列的最大值给出类别 {found}，正确类别为 {d}。",
        found=classes("output"),
        d=classes("target"),
    )
    return Note(text, reveals=True)
