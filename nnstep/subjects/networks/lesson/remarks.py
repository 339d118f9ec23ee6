"""The sentence that says why a step did what it did."""

from __future__ import annotations

from collections.abc import Iterator

from nnstep.core.maths import Maths
from nnstep.core.text import CLAUSE, SPACE, Phrase, join, say
from nnstep.page.blocks import Note
from nnstep.subjects.networks.lesson.context import Context, Replay
from nnstep.subjects.networks.lesson.printer import equals
from nnstep.subjects.networks.training.tracer import Tracer
from nnstep.terms.grid import constant
from nnstep.terms.spell import formula


def on_rule(context: Context, replay: Replay, place: int) -> Iterator[Note]:
    tracer, changed = replay.tracer, replay.after.updates > replay.before.updates
    waiting = place < len(tracer.indices) - 1
    if len(tracer.indices) > 1:
        sentences = [_on_batch(tracer, place)]
    elif context.model.plan.verifies:
        sentences = list(_on_perceptron(context, replay, changed))
    else:
        sentences = [_on_signal(context, tracer, changed)]
    if changed and not waiting and context.names.symbols["history"]:
        weights = context.show.parameters(replay.after, CLAUSE)
        sentences.append(say("Now {weights}.", "现在 {weights}。", weights=weights))
    elif not waiting and context.names.counts_steps:
        same = equals(context.show.weights_name(replay.after), context.show.weights_name(replay.before))
        sentences.append(say("So {same}.", "即 {same}。", same=same))
    yield Note(join([*ties(context, tracer, place), *sentences], SPACE), reveals=True)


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


def _on_perceptron(context: Context, replay: Replay, changed: bool) -> Iterator[Phrase]:
    tracer = replay.tracer
    outputs, targets, signals = (tracer.column(slot, 1, 0) for slot in ("output", "target", "signal"))
    if [o.value for o in outputs] == [d.value for d in targets] and not changed:
        yield say("The output is right, so nothing changes.", "输出正确，权值不变。")
        return
    w, x = context.names.whole("weight", 1), context.names.whole("input", 0)
    if not changed and not any(x.value for x in tracer.column("input", 0, 0)):
        effect = say(
            "but every input is 0 and no bias is learned, so no weights can mend it",
            "但输入全为 0，又没有可学习的偏置，任何权值都无法纠正",
        )
    elif not changed:
        effect = say("but the change comes to 0, so the weights stay", "但调整量为 0，权值不变")
    elif len(signals) > 1:
        effect = say("so the units that are wrong change their weights", "因此输出错误的单元调整各自的权值")
    elif signals[0].value > 0:
        effect = say("so {w} moves towards {x}", "因此 {w} 向 {x} 靠近", w=w, x=x)
    else:
        effect = say("so {w} moves away from {x}", "因此 {w} 向远离 {x} 的方向调整", w=w, x=x)
    fields = {"o": context.show.shown(outputs), "d": context.show.shown(targets), "effect": effect}
    yield say("The output is {o} and should be {d}, {effect}.", "实际输出为 {o}，期望输出为 {d}，{effect}。", **fields)
    if changed and context.model.plan.on_change == "repeat":
        yield say("Sample {n} is tried again.", "再次输入样本 {n}。", n=tracer.indices[0] + 1)


def _on_signal(context: Context, tracer: Tracer, changed: bool) -> Phrase:
    signals = tracer.column("signal", 1, 0)
    r, w, x = context.names.whole("signal", 1), context.names.whole("weight", 1), context.names.whole("input", 0)
    if not changed:
        return say("Each change comes to 0, so the weights stay.", "调整量都为 0，权值不变。")
    if remark := context.network.optimiser.remark:
        return remark
    if len(signals) > 1:
        return say(
            "Each unit's weights move along {x}, by its own {r}.",
            "各单元的权值按各自的 {r} 沿 {x} 的方向调整。",
            r=r,
            x=x,
        )
    if signals[0].value > 0:
        return say("{r} is positive, so {w} moves towards {x}.", "{r} 为正，因此 {w} 向 {x} 靠近。", r=r, w=w, x=x)
    return say(
        "{r} is negative, so {w} moves away from {x}.", "{r} 为负，因此 {w} 向远离 {x} 的方向调整。", r=r, w=w, x=x
    )


def on_network(context: Context, replay: Replay, place: int) -> Iterator[Note]:
    tracer, sentences = replay.tracer, list(ties(context, replay.tracer, place))
    if context.network.learns:
        sentences.append(_on_batch(tracer, place) if len(tracer.indices) > 1 else _on_error(context, tracer))
    if any(sentences):
        yield Note(join(filter(None, sentences), SPACE), reveals=True)


def _on_error(context: Context, tracer: Tracer) -> Phrase:
    """Why nothing is learned; or nothing, for an ordinary step."""
    outputs, targets = (tracer.column(slot, context.last, 0) for slot in ("output", "target"))
    fields = {"o": context.show.shown(outputs), "d": context.show.shown(targets)}
    if [o.value for o in outputs] == [d.value for d in targets]:
        return say(
            "The output equals its target, so there is no error to send back.", "输出等于期望值，没有误差需要反传。"
        )
    if not any(signal.value for signal in tracer.column("signal", context.last, 0)):
        return say(
            "The output is {o} and should be {d}, but its error signal is 0, so it teaches nothing.",
            "实际输出为 {o}，期望输出为 {d}，但误差信号为 0，网络学不到任何东西。",
            **fields,
        )
    return ""
