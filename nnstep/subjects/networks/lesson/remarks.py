"""The sentence that says why a step did what it did."""

from __future__ import annotations

from collections.abc import Iterator

from nnstep.core.maths import Maths, Numeral, chain
from nnstep.core.text import CLAUSE, SPACE, Phrase, join, say
from nnstep.page.blocks import Note
from nnstep.subjects.networks.lesson import moments, perceptrons
from nnstep.subjects.networks.lesson.context import Context, Replay
from nnstep.subjects.networks.lesson.printer import equals, numbered
from nnstep.subjects.networks.perceptron import tests_by_side
from nnstep.subjects.networks.training.tracer import Tracer
from nnstep.terms.grid import constant
from nnstep.terms.spell import formula
from nnstep.terms.term import rewrite


def on_rule(context: Context, replay: Replay, place: int) -> Iterator[Note]:
    tracer, changed = replay.tracer, replay.after.updates > replay.before.updates
    waiting = place < len(tracer.indices) - 1
    if context.model.plan.verifies:
        sentences = [_on_perceptron(context, tracer, place, changed)]
        sentences += [_on_wrong_samples(tracer, changed)] if place == len(tracer.indices) - 1 > 0 else []
    elif len(tracer.indices) > 1:
        sentences = [_on_batch(tracer, place)]
    else:
        sentences = [_on_signal(context, tracer, changed)]
    if (
        not waiting
        and (context.names.symbols["history"] or context.names.augmented)
        and (changed or context.names.counts_steps)
    ):
        name = context.show.weights_name(replay.after)
        now = context.show.parameters(replay.after, CLAUSE, learned=True)
        weights = now if changed else equals(name, context.show.weights_name(replay.before))
        sentences.append(say("{weights}.", "{weights}。", weights=weights))
    tied = () if _is_tested_by_side(context) or context.names.augmented else ties(context, tracer, place)
    yield Note(join([*tied, *sentences], SPACE), reveals=True)


def ties(context: Context, tracer: Tracer, place: int) -> Iterator[Phrase]:
    """Where a net of exactly 0, or in the dead zone, leaves the output to a convention."""
    zone = context.keys.dead_zone
    for layer in (layer for layer in context.layers if any(f.threshold for f in layer.activations)):
        nets, outputs = (tracer.column(slot, layer.number, place) for slot in ("net", "output"))
        activated = layer.activated(tracer.state, constant([[net] for net in nets]))
        for unit, (net, out) in enumerate(zip(activated.cells(), outputs, strict=True)):
            if layer.activations[unit].threshold and abs(float(net.value)) <= float(zone or 0):
                yield _tie(formula(net, out.step), context.show.shown([out]), zoned=zone is not None)


def _tie(net: Maths, o: Maths, *, zoned: bool) -> Phrase:
    if zoned:
        return say("{net} is in the dead zone, so the output is 0.", "{net} 落在死区内，所以输出 0。", net=net)
    return say(
        "{net} is exactly 0, where the output is {o} by convention.", "{net} 恰好为 0，按约定输出 {o}。", net=net, o=o
    )


def _on_batch(tracer: Tracer, place: int) -> Phrase:
    """For an update of several steps, when it comes."""
    a, b = tracer.done + 1, tracer.last_step
    if place < len(tracer.indices) - 1:
        return say(
            "The weights wait until step {b}, the last of this update.", "权值暂不调整，到第 {b} 步再一并更新。", b=b
        )
    return say("This one update gathers steps {a} to {b}.", "这次更新汇总了第 {a} 至第 {b} 步。", a=a, b=b)


def _on_wrong_samples(tracer: Tracer, changed: bool) -> Phrase:
    """For a perceptron's batch, as it ends."""
    wrong = [index for k, index in enumerate(tracer.indices) if any(r.value for r in tracer.column("signal", 1, k))]
    if not wrong:
        return say("No sample of this batch is wrong, so nothing changes.", "这一批样本全部正确，权值不变。")
    summed = say(
        "Misclassified in this batch: {n}. Their changes are summed",
        "这一批中被错分的样本是 {n}，它们的调整量相加",
        n=numbered(wrong),
    )
    return (
        say("{summed}.", "{summed}。", summed=summed)
        if changed
        else say("{summed}, and come to 0.", "{summed}后恰好为 0。", summed=summed)
    )


def _is_tested_by_side(context: Context) -> bool:
    [layer] = context.layers
    by_target = context.model.plan.verifies and context.keys.signal == "target" and not context.model.slip
    return by_target and layer.size == 1 and tests_by_side(layer.activation)


def _side(context: Context, tracer: Tracer, place: int) -> Phrase:
    """The book's test of a sample, y·(w·x + b) ≤ 0, and what it finds."""
    [layer], [d], [net] = context.layers, tracer.column("target", 1, place), tracer.column("net", 1, place)
    side = d * layer.activated(tracer.state, constant([[net]])).at(0, 0)
    spelled = formula(rewrite(side, lambda term: net.definition if term is net and not net.pinned else None), net.step)
    test = chain(spelled, "=", context.show.numeral(side.value, "net"), ">" if side.value > 0 else "≤", Numeral("0"))
    if side.value > 0:
        return say("{test}: the sample is classified correctly", "{test}，分类正确", test=test)
    return say("{test}: the sample is misclassified", "{test}，样本被误分类", test=test)


def _on_perceptron(context: Context, tracer: Tracer, place: int, changed: bool) -> Phrase:
    if context.names.augmented or context.show.has_contest:
        return (perceptrons.on_margin if context.names.augmented else perceptrons.on_contest)(context, tracer, place)
    outputs, targets, signals = (tracer.column(slot, 1, place) for slot in ("output", "target", "signal"))
    is_right = [o.value for o in outputs] == [d.value for d in targets] and (not changed or len(tracer.indices) > 1)
    found: Phrase = say("The output is right", "输出正确")
    if _is_tested_by_side(context):
        found = _side(context, tracer, place)
    elif not is_right:
        o, d = context.show.shown(outputs), context.show.shown(targets)
        found = say("The output is {o} and should be {d}", "实际输出为 {o}，期望输出为 {d}", o=o, d=d)
    if len(tracer.indices) > 1:
        return say("{found}.", "{found}。", found=found)
    w, x = context.names.whole("weight", 1), context.names.whole("input", 0)
    if is_right:
        effect = say("so nothing changes", "权值不变")
    elif not changed and not any(x.value for x in tracer.column("input", 0, 0)):
        effect = say(
            "but every input is 0 and no bias is learned, so no weights can mend it",
            "但输入全为 0，又没有可学习的偏置，任何权值都无法纠正",
        )
    elif not changed:
        effect = say("but the change comes to 0, so the weights stay", "但调整量为 0，权值不变")
    elif len(signals) > 1:
        effect = say("so the units that are wrong change their weights", "因此输出错误的单元调整各自的权值")
    elif signals[0].value > 0:
        effect = say("so {w} moves towards {x}", "{w} 向 {x} 的方向修正", w=w, x=x)
    else:
        effect = say("so {w} moves away from {x}", "{w} 向 {x} 的反方向修正", w=w, x=x)
    return say("{found}, {effect}.", "{found}，{effect}。", found=found, effect=effect)


def _on_signal(context: Context, tracer: Tracer, changed: bool) -> Phrase:
    signals = tracer.column("signal", 1, 0)
    r, w, x = context.names.whole("signal", 1), context.names.whole("weight", 1), context.names.whole("input", 0)
    if not changed:
        return say("Each change comes to 0, so the weights stay.", "调整量都为 0，权值不变。")
    if context.network.updater.settings:
        return moments.remark(context)
    if len(signals) > 1:
        return say(
            "Each unit's weights move along {x}, by its own {r}.",
            "各单元的权值按各自的 {r} 沿 {x} 的方向调整。",
            r=r,
            x=x,
        )
    if signals[0].value > 0:
        return say("{r} is positive, so {w} moves towards {x}.", "{r} 为正，{w} 向 {x} 的方向调整。", r=r, w=w, x=x)
    return say("{r} is negative, so {w} moves away from {x}.", "{r} 为负，{w} 向 {x} 的反方向调整。", r=r, w=w, x=x)


def on_network(context: Context, replay: Replay, place: int) -> Iterator[Note]:
    tracer, sentences = replay.tracer, list(ties(context, replay.tracer, place))
    if context.network.learns:
        sentences += [_on_batch(tracer, place)] if len(tracer.indices) > 1 else _on_no_error(context, tracer)
    if sentences:
        yield Note(join(sentences, SPACE), reveals=True)


def _on_no_error(context: Context, tracer: Tracer) -> Iterator[Phrase]:
    """Why a step sends no error back, if it sends none."""
    outputs, targets = (tracer.column(slot, context.last, 0) for slot in ("output", "target"))
    if [o.value for o in outputs] == [d.value for d in targets]:
        yield say(
            "The output equals its target, so there is no error to send back.", "输出等于期望值，没有误差需要反传。"
        )
    elif not any(signal.value for signal in tracer.column("signal", context.last, 0)):
        yield say(
            "The output is {o} and should be {d}, but its error signal is 0, so it teaches nothing.",
            "实际输出为 {o}，期望输出为 {d}，但误差信号为 0，网络学不到任何东西。",
            o=context.show.shown(outputs),
            d=context.show.shown(targets),
        )
