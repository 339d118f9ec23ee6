"""Every convention that decides a number, with the key that changes it."""

from __future__ import annotations

from collections.abc import Iterator

from nnstep.core.text import Phrase, counted, join, say
from nnstep.engines.networks.kinds import Elman
from nnstep.lessons.networks.course import Course, numbered
from nnstep.page.blocks import Column, Row, Table

Convention = tuple[str, Phrase]

_ORDERS = {
    "cycle": say("The samples come in turn, in the order given.", "样本按给定的次序轮流输入。"),
    "repeat": say(
        "After a change, the same sample comes again until it is right.",
        "调整权值后再次输入同一样本，直到输出正确。",
    ),
    "restart": say(
        "After a change, a new epoch begins with the first sample.",
        "每次调整权值后，都从第一个样本开始新的一轮。",
    ),
}
_LOSSES = {
    "half-squared": say("The loss is half the squared error.", "误差取平方误差的一半。"),
    "squared": say(
        "The loss is the squared error with no ½, which doubles each change.",
        "误差取平方误差，不乘 ½，因此调整量加倍。",
    ),
    "cross-entropy": say("The loss is the cross-entropy.", "误差取交叉熵。"),
}
_ROLES = {
    "net": say("net inputs", "净输入"),
    "output": say("outputs", "输出"),
    "signal": say("signals", "学习（误差）信号"),
    "weight": say("weights", "权值"),
    "change": say("changes", "调整量"),
    "loss": say("losses", "误差"),
}


def conventions(course: Course) -> Table:
    keys = course.keys

    def chosen(key: str) -> bool:
        return (
            keys.gives(key)
            or any(spec.path and spec.own.gives(key) for spec in course.setup.specs)
            or key == "weights"
        )

    rows = [
        Row((text, key if chosen(key) else say("{key} (default)", "{key}（默认）", key=key)))
        for part in (_units, _offsets, _learning, _schedule, _arithmetic)
        for key, text in part(course)
    ]
    return Table((Column(say("In force", "本例的约定")), Column(say("Key", "对应的键"), "label")), rows)


def activation_names(course: Course) -> list[str]:
    functions = (layer.activation for layer in course.layers)
    return list(dict.fromkeys((f.threshold and f.threshold.printed) or f.name for f in functions))


def _units(course: Course) -> Iterator[Convention]:
    used = join(activation_names(course))
    yield "activation", say("The activation is {used}.", "激活函数为 {used}。", used=used)
    units = (layer.activation.of_unit(unit) for layer in course.layers for unit in range(layer.size))
    for limit in {unit.name: unit.threshold for unit in units if unit.threshold}.values():
        net = course.whole_name("net", course.last)
        fields: dict[str, Phrase] = {"f": limit.printed or limit.name, "net": net, "low": course.typed(limit.low)}
        if course.keys.dead_zone is not None:
            text = say(
                "{f} gives 0 while |{net}| ≤ {zone}; above that 1, and below it {low}.",
                "|{net}| ≤ {zone} 时 {f} 输出 0；高于这个范围输出 1，低于这个范围输出 {low}。",
                zone=course.typed(limit.zone),
                **fields,
            )
            yield "dead_zone", text
        else:
            text = say(
                "{f} gives 1 when {net} > 0, {low} when {net} < 0, and {tie} at exactly 0.",
                "{net} > 0 时 {f} 输出 1，{net} < 0 时输出 {low}，恰为 0 时输出 {tie}。",
                tie=course.typed(limit.tie),
                **fields,
            )
            yield "at_zero", text
    if not course.names.one_layer:
        start, end = course.names.read(course.last - 1, 0), course.names.read(course.last, 0)
        column = course.layers[-1].width - (
            course.layers[-2].size if course.last > 1 else course.layers[0].width
        )
        weight = course.names.of("weight", course.last, 0, column)
        yield (
            "notation",
            say(
                "{w} is the weight from {a} to {b}.",
                "{w} 是从 {a} 到 {b} 的连接权值。",
                w=weight,
                a=start,
                b=end,
            ),
        )
    if isinstance(kind := course.network.kind, Elman):
        start_values = join(map(course.typed, kind.start)) if kind.start else 0
        yield (
            "context_start",
            say(
                "Each sequence starts with a context of {c}.",
                "每个序列开始时，承接单元的值为 {c}。",
                c=start_values,
            ),
        )
        gain = 1 if (value := course.setup.get("context_gain")) is None else course.typed(value)
        yield (
            "context_gain",
            say(
                "Outputs are copied to the context with weight {g}.",
                "输出以权值 {g} 复制到承接单元。",
                g=gain,
            ),
        )


def _offsets(course: Course) -> Iterator[Convention]:
    kinds = {layer.offset: layer for layer in course.layers if layer.offset}
    if not kinds:
        yield "bias", say("There is no bias or threshold.", "没有偏置，也没有阈值。")
    for offset, layer in kinds.items():
        symbols = join(
            dict.fromkeys(course.whole_name("offset", n.number) for n in course.layers if n.offset == offset)
        )
        text = say("The bias {b} is added to the sum.", "偏置 {b} 加在加权和上。", b=symbols)
        if offset == "threshold" and course.names.symbols["bias_unit"]:
            text = say(
                "Each layer has a bias unit of −1, so its weight is subtracted.",
                "每层都有一个取值为 −1 的偏置单元，因此其权值是减去的。",
            )
        elif offset == "threshold":
            text = say(
                "The threshold {b} is subtracted from the sum.", "阈值 {b} 从加权和中减去。", b=symbols
            )
        yield offset if course.setup.specs[layer.number - 1].offset else "weights", text
        if course.network.signal is not None:
            learned = say("It is learned, like a weight.", "它像权值一样参与学习。")
            yield (
                "fixed",
                learned
                if "offset" in layer.learned
                else say("It is not learned.", "它保持不变，不参与学习。"),
            )


def _learning(course: Course) -> Iterator[Convention]:
    get, specs = course.setup.get, course.setup.specs
    if not course.names.one_layer and not get("weights") and not all(spec.weights for spec in specs):
        yield (
            "seed",
            say(
                "Weights that are not given are drawn with seed {n}.",
                "未给出的权值用随机种子 {n} 生成。",
                n=course.keys.seed,
            ),
        )
    if get("signal") is not None:
        usual = say("The learning signal is the rule's usual one.", "学习信号取这一规则通常的定义。")
        yield (
            "signal",
            say("The learning signal is the target itself.", "学习信号取期望输出本身。")
            if get("signal") == "target"
            else usual,
        )
    if course.model.reports_loss and get("loss"):
        yield "loss", _LOSSES[get("loss")]
    if get("delta"):
        signal = course.whole_name("signal", course.last)
        error = say(
            "{d} is −∂E/∂net, and its change is added.", "{d} 取 −∂E/∂net，调整量与它同向。", d=signal
        )
        gradient = say(
            "{d} is ∂E/∂net, and its change is subtracted.", "{d} 取 ∂E/∂net，调整量与它反向。", d=signal
        )
        yield "delta", gradient if get("delta") == "gradient" else error
    if get("through_time") is not None and isinstance(course.network.kind, Elman):
        whole = say(
            "The error goes back through each whole sequence, which makes one update.",
            "误差沿整个序列随时间反向传播，每个序列更新一次权值。",
        )
        yield (
            "through_time",
            whole
            if get("through_time")
            else say("The context counts as one more input.", "承接单元的值当作普通输入，误差不沿时间回传。"),
        )


def _schedule(course: Course) -> Iterator[Convention]:
    get, plan = course.setup.get, course.model.plan
    if course.network.signal is None:
        return
    if plan.shuffle_seed is not None:
        yield (
            "shuffle",
            say(
                "The order is shuffled each epoch, with seed {n}.",
                "每一轮都打乱次序，随机种子为 {n}。",
                n=plan.shuffle_seed,
            ),
        )
    elif isinstance(order := get("order", "cycle"), tuple):
        yield (
            "order",
            say(
                "An epoch presents samples {list}.", "每一轮依次输入样本 {list}。", list=numbered(plan.order)
            ),
        )
    elif len(plan.order) > 1 or order != "cycle":
        yield "order" if course.names.one_layer else "shuffle", _ORDERS[order]
    if get("batch") is not None and not course.network.through_time and len(plan.order) > 1:
        every = (
            counted(plan.batch, "sample", "samples", "个样本")
            if plan.batch > 1
            else say("sample", "一个样本")
        )
        yield "batch", say("The weights change after every {n}.", "每输入{n}就调整一次权值。", n=every)
    if plan.batch > 1 or course.network.through_time:
        summed = say("An update sums its samples' changes.", "一次更新中各样本的调整量相加。")
        yield (
            "batch_mean",
            say("An update averages its samples' changes.", "一次更新中各样本的调整量取平均。")
            if get("batch_mean")
            else summed,
        )
    epochs = counted(plan.epochs, "epoch", "epochs", "轮")
    if plan.verifies:
        yield (
            "epochs",
            say(
                "All samples are verified after each epoch, for at most {n}.",
                "每一轮结束后检验全部样本，最多 {n}。",
                n=epochs,
            ),
        )
    else:
        yield "epochs", say("Training runs for {n}.", "共训练 {n}。", n=epochs)
    if plan.until_loss is not None:
        text = say(
            "It stops early if the total loss after an epoch is at most {n}.",
            "若某一轮结束后总误差不超过 {n}，则提前停止。",
            n=course.typed(plan.until_loss),
        )
        yield "until_loss", text


def _arithmetic(course: Course) -> Iterator[Convention]:
    if places := course.model.places:
        roles = join(
            say("{role} to {n}", "{role}保留 {n} 位", role=_ROLES.get(role, role), n=n)
            for role, n in places.items()
        )
        yield (
            "round",
            say(
                "As by hand, work goes on from rounded decimals: {roles}.",
                "仿照手算，四舍五入后再往下算：{roles}。",
                roles=roles,
            ),
        )
    else:
        text = say(
            "Every digit is carried, and {n} decimals are shown. ≈ marks a value that needs the hidden ones.",
            "计算时保留全部数位，只显示 {n} 位小数；≈ 表示该值用到了未显示的数位。",
            n=course.digits,
        )
        yield "round", text
    if course.keys.pin:
        yield (
            "pin",
            say(
                "Work goes on from given values of {ids}.",
                "{ids} 改用指定的值往下算。",
                ids=join(course.keys.pin),
            ),
        )
