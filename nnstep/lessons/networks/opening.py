"""How a lesson begins: the rule, the given values and the conventions in force."""

from __future__ import annotations

from collections.abc import Iterator

from nnstep.core.maths import Array, Numeral, Symbol
from nnstep.core.text import Phrase, counted, join, say
from nnstep.engines.networks.dual import DualPerceptron
from nnstep.engines.networks.kinds import FunctionalLink
from nnstep.engines.training.tracer import Tracer
from nnstep.lessons.networks.conventions import conventions
from nnstep.lessons.networks.course import GAP, Course, equals, vector
from nnstep.lessons.networks.sketch import sketch
from nnstep.lessons.networks.weights import weight_tables
from nnstep.lessons.preface import preface
from nnstep.page.blocks import Block, Column, Equation, Note, Row, Section, Table
from nnstep.terms.spell import formula
from nnstep.terms.term import Quantity, quantities

MOST_SAMPLES, FIRST_SAMPLES = 16, 6
_BACKPROP = say(
    "Signals go forward to the outputs. The error goes backward, through the weights as they were, and each weight moves against its gradient.",
    "信号正向传播到输出层，误差再沿修改前的权值反向传播，每个权值都朝负梯度方向调整。",
)


def title(course: Course) -> Phrase:
    if rule := course.setup.rule:
        return rule.title
    kind = course.network.kind.title
    if course.network.signal is None:
        return say("{kind}, run forward", "{kind}的前向计算", kind=kind)
    return say("{kind}, trained by back-propagation", "用误差反向传播（BP）算法训练{kind}", kind=kind)


def opening(course: Course) -> list[Section]:
    tracer = course.run.trace(course.run.first, "floats")
    return [
        *preface(course.keys),
        Section(say("The rule", "算法"), [*_idea(course), _formulas(course, tracer)]),
        Section(say("Given", "已知条件"), list(_given(course, tracer))),
        Section(say("Conventions", "约定"), [conventions(course)]),
    ]


def settings(course: Course) -> Phrase:
    """η and its like, in one line."""
    get, name = course.setup.get, course.names.plain
    pairs = [
        (name("rate"), get("learning_rate")),
        (name("momentum"), get("momentum") or None),
        (Symbol("λ"), get("steepness")),
        (Symbol("g"), get("context_gain")),
    ]
    return join((equals(symbol, course.typed(value)) for symbol, value in pairs if value is not None), GAP)


def _idea(course: Course) -> Iterator[Block]:
    if course.slip:
        warning = say(
            "This run makes a mistake on purpose. {what}",
            "本次计算故意犯了一个错误。{what}",
            what=course.slip,
        )
        yield Note(warning, "wrong")
    if rule := course.setup.rule:
        yield Note(rule.idea)
    else:
        yield Note(course.network.kind.idea)
        if course.network.signal is not None:
            yield Note(_BACKPROP)
    if isinstance(course.network, DualPerceptron):
        dual = say(
            "In the dual form w = Σ α·y·x, where y is +1 or −1 by class. Only inner products of samples are needed, and they stand in the Gram matrix G.",
            "对偶形式把权值写成 w = Σ α·y·x，其中 y 按类别取 +1 或 −1。训练时只用到样本之间的内积，即 Gram 矩阵 G。",
        )
        yield Note(dual)


def _formulas(course: Course, tracer: Tracer) -> Table:
    """The formulas as the engine has them, each once, with no indices."""
    last, numbers = course.last, range(1, course.last + 1)
    signal = (
        say("Learning signal", "学习信号")
        if course.names.one_layer
        else say("Error signal, output layer", "输出层误差信号")
    )
    wanted: list[tuple[Phrase, str, int]] = [(say("Input", "输入"), "input", 0)]
    for layer in numbers:
        wanted += [(say("Net input", "净输入"), "net", layer), (say("Output", "输出"), "output", layer)]
    wanted += [(say("Loss", "误差"), "loss", last), (signal, "signal", last)]
    wanted += [(say("Error signal, hidden layer", "隐层误差信号"), "signal", layer) for layer in numbers[:-1]]
    change = say("Change", "调整量")
    wanted += [(change, f"{slot}_change", n) for slot in ("weight", "offset") for n in numbers[::-1]]
    wanted += [(say("New weight", "新权值"), "weight", last)]
    rows: dict[object, Row] = {}
    for label, slot, layer in sorted(wanted, key=lambda entry: entry[1] not in ("input", "net")):
        for unit in range(min(course.layers[layer - 1].size, 8) if slot in ("net", "output") else 1):
            if (value := tracer.cell(slot, layer, unit)) and value.definition:
                assert isinstance(value.symbol, Symbol)
                right = formula(value.definition, value.step, general=True)
                updated = any(q.name == value.name for q in quantities(value.definition))
                line = equals(Symbol(value.symbol.base), right)
                rows.setdefault(line, Row((label, _assigned(value, right) if updated else line)))
    return Table((Column("", "text"), Column("", "formula")), list(rows.values()))


def _assigned(value: Quantity, right: Phrase) -> Phrase:
    assert isinstance(value.symbol, Symbol)
    return join((Symbol(value.symbol.base), right), " ← ")


def _given(course: Course, tracer: Tracer) -> Iterator[Block]:
    start = course.run.first
    if not course.names.one_layer:
        yield sketch(course)
    line = [
        part
        for part in (settings(course), course.parameters(start) if course.names.one_layer else "")
        if part
    ]
    if course.network.signal is not None or course.setup.get("steepness") or course.setup.get("context_gain"):
        yield Note(join(line, GAP))
    yield from _source(course)
    yield from _samples(course)
    if (
        (prepared := tracer.column("input", 0, 0, MOST_SAMPLES))
        and course.keys.data
        and course.keys.data.scale != "none"
    ):
        yield _scaling(course, prepared)
    if isinstance(kind := course.network.kind, FunctionalLink):
        yield from _functions(course, kind, tracer)
    if isinstance(course.network, DualPerceptron) and len(samples := course.model.samples) <= 10:
        gram = course.network.samples.T @ course.network.samples
        rows = tuple(
            tuple(course.numeral(gram.at(i, j).value) for j in range(len(samples)))
            for i in range(len(samples))
        )
        yield Equation(equals(Symbol("G"), Array(rows)))
    if not course.names.one_layer:
        yield from weight_tables(course, start)


def _source(course: Course) -> Iterator[Block]:
    data, plan = course.setup.dataset, course.model.plan
    if data.path:
        file = say(
            "{file} (read as {name})", "{file}（按 {name} 编码读取）", file=data.path.name, name=data.encoding
        )
        yield Note(
            say(
                "{file} has {rows}: {a} to train on and {b} held out. Inputs: {columns}.",
                "{file} 共 {rows}，其中训练集 {a} 行，测试集 {b} 行。输入：{columns}。",
                file=file if data.encoding else data.path.name,
                rows=counted(len(data.samples), "row", "rows", "行"),
                a=len(plan.training),
                b=len(plan.held_out),
                columns=join(
                    [*map(course.keys.display, data.columns[:20]), *["…"] * (len(data.columns) > 20)]
                ),
            )
        )
    elif named := [(course.names.of("given", 0, row)) for row in range(min(len(data.samples.x), 20))]:
        shown = [(symbol, f"x{symbol.indices[-1]}") for symbol in named]
        if pairs := [
            join((s, course.keys.display(name)), ": ") for s, name in shown if name in course.keys.names
        ]:
            yield Note(join(pairs, GAP))
    if data.labels:
        units, low = course.layers[-1].size, course.layers[-1].activation.of_unit(0).low
        codes = [
            [1 if unit == (k if units > 1 else k - 1) else low for unit in range(units)]
            for k in range(len(data.labels))
        ]
        rows = [
            Row((course.keys.display(label), vector([Numeral(str(bit)) for bit in code])))
            for label, code in zip(data.labels[:MOST_SAMPLES], codes, strict=False)
        ]
        yield Table((Column(say("Class", "类别")), Column(course.whole_name("target", course.last))), rows)


def _samples(course: Course) -> Iterator[Block]:
    samples = course.model.samples
    count = len(samples) if len(samples) <= MOST_SAMPLES else FIRST_SAMPLES
    parts = [("given", 0, samples.x), *[("target", course.last, samples.d)] * bool(len(samples.d))]
    columns = [
        Column(say("Sample", "样本"), "label"),
        *(Column(course.whole_name(slot, n)) for slot, n, _ in parts),
    ]
    rows: list[list[Phrase]] = [
        [k + 1, *(course.given(values, k) for _, _, values in parts)] for k in range(count)
    ]
    if len(samples.starts) > 1:
        columns.append(Column(say("Sequence", "序列"), "number"))
        rows = [[*row, sum(start <= k for start in samples.starts)] for k, row in enumerate(rows)]
    yield Table(columns, [Row(row) for row in rows])
    if count < len(samples):
        more = counted(len(samples) - count, "more sample", "more samples", "个样本")
        yield Note(say("… and {more}.", "……另有 {more}。", more=more), "muted")


def _scaling(course: Course, prepared: list[Quantity]) -> Table:
    rows = []
    for value, column in zip(prepared, course.setup.dataset.columns, strict=False):
        assert value.definition is not None
        fitted = {
            q.name: equals(q.symbol, course.typed(q.value))
            for q in quantities(value.definition)
            if q.role == "scale"
        }
        line = equals(value.symbol, formula(value.definition, value.step))
        rows.append(Row((course.keys.display(column), line, join(fitted.values()))))
    columns = (
        Column(say("Input", "输入")),
        Column("", "formula"),
        Column(say("From the training rows", "由训练集求得")),
    )
    return Table(columns, rows, say("Scaling", "数据缩放"))


def _functions(course: Course, kind: FunctionalLink, tracer: Tracer) -> Iterator[Block]:
    functions = tracer.column("function", 0, 0, 2 * MOST_SAMPLES)
    yield Note(
        join((equals(h.symbol, formula(h.definition, h.step)) for h in functions if h.definition), GAP)
    )
    if len(kind.functions) <= 2 * MOST_SAMPLES and kind.inputs <= MOST_SAMPLES:
        yield Note(
            say(
                "U has a row for each function and a column for each input: 1 where the function depends on the input.",
                "矩阵 U 的每一行对应一个函数，每一列对应一个输入；函数依赖于该输入时取 1。",
            )
        )
        yield Equation(
            equals(Symbol("U"), Array(tuple(tuple(Numeral(str(u)) for u in row) for row in kind.depends)))
        )
