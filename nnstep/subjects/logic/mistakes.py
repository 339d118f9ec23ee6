"""Why a student's design is wrong: the rows that it fails, and the classic mistake that would explain them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from nnstep.core.maths import Symbol, chain
from nnstep.core.text import Phrase, say
from nnstep.subjects.logic import notation as n
from nnstep.subjects.logic.units import Exact, Network, TruthTable, Unit, net
from nnstep.tutor.marks import Mistake

SHOWN = 3
"""The failing rows that are worked out."""

_CHECK = say("Put every row through your design.", "应把每一行都代入验证。")
ROW_FAILS = Mistake(
    "row-fails", say("The design does not give every row.", "设计结果不能满足所有的行。"), _CHECK, "未满足真值表"
)
ONE_UNIT = Mistake(
    "one-unit",
    say(
        "No single unit can compute this function, since its inequalities contradict.",
        "该函数的不等式组相互矛盾，单个神经元无法实现。",
    ),
    say("Add a hidden layer.", "应当加入隐层。"),
    "误判为线性可分",
)
WRONG_WAY = Mistake(
    "wrong-way",
    say("The inequality points the wrong way.", "不等号的方向反了。"),
    say("The net must reach the threshold only where the unit is to fire.", "只有应当兴奋的行，净输入才达到阈值。"),
    "不等号反向",
)
_BIAS = Mistake(
    "bias-for-threshold",
    say("The bias was given in place of the threshold.", "把偏置当成了阈值。"),
    say("They have opposite signs: θ = −b.", "二者符号相反：θ = −b。"),
    "偏置当作阈值",
)
_INVERTED = Mistake(
    "inverted",
    say("Every output is the opposite of its target.", "每一行的输出都与期望输出相反。"),
    say("The unit must fire where d = 1.", "神经元应在 d = 1 的行兴奋。"),
    "输出相反",
)
_TRANSPOSED = Mistake(
    "transposed",
    say("The hidden units' weights were written as columns.", "隐层神经元的权值写成了列。"),
    say("Write a row for each unit.", "每个神经元应写一行。"),
    "矩阵转置",
)


def at_threshold(table: TruthTable) -> Mistake:
    what = say("A net equal to the threshold was taken the other way.", "净输入恰好等于阈值的情形处理错了。")
    test = chain(Symbol("net"), table.sign(True), n.THETA)
    remedy = say("Here a unit fires when {test}.", "本题规定 {test} 时兴奋。", test=test)
    return Mistake("at-threshold", what, remedy, "等于阈值")


def _other_states(table: TruthTable) -> Mistake:
    what = say("The design takes false to be {it}.", "设计时把“假”取成了 {it}。", it=n.numeral(-1 - table.low_in))
    remedy = say("Here it is {it}.", "本题取 {it}。", it=n.numeral(table.low_in))
    return Mistake("other-states", what, remedy, "取值不符")


def slips(table: TruthTable, network: Network) -> list[Mistake]:
    """Those that, once undone, leave no row wrong."""
    hidden, output = network
    *negated, last = (unit._replace(threshold=-unit.threshold) for unit in (*hidden, output))
    other = -1 - table.low_in
    undone = [
        (at_threshold(table), replace(table, strict=not table.strict), network),
        (_BIAS, table, Network(negated, last)),
        (_other_states(table), replace(table.with_low_inputs(other), low_out=other), network),
        (_INVERTED, replace(table, on=tuple(not on for on in table.on)), network),
    ]
    if len(hidden) == table.inputs:
        turned = [Unit(tuple(each.weights[j] for each in hidden), unit.threshold) for j, unit in enumerate(hidden)]
        undone.append((_TRANSPOSED, table, Network(turned, output)))
    return [mistake for mistake, meant, design in undone if not meant.failures(design)]


def failing_rows(table: TruthTable, network: Network) -> Iterator[Phrase]:
    seen, unit, failures = table.through(network.hidden), network.output, table.failures(network)
    for row in failures[:SHOWN]:
        working, value = n.products(unit.weights, seen.x[row]), n.numeral(net(unit.weights, seen.x[row]))
        yield say(
            "Row {n} fails: {x} gives {h}{net}, so the output is {y}. It should be {d}.",
            "第 {n} 行不满足：{x} 时，{h}{net}，输出为 {y}，而应为 {d}。",
            n=row + 1,
            x=chain(n.X, "=", n.vector(table.x[row])),
            h=say("{h} and ", "{h}，", h=chain(Symbol("h"), "=", n.vector(seen.x[row]))) if network.hidden else "",
            net=chain(
                Symbol("net"), "=", working, "=", value, table.sign(not table.on[row]), n.numeral(unit.threshold)
            ),
            y=n.numeral(table.state(not table.on[row])),
            d=n.numeral(table.d(row)),
        )
    if more := failures[SHOWN:]:
        yield say("Also wrong: {rows}.", "{rows}也不满足。", rows=n.rows_named(more))


def no_threshold(table: TruthTable, weights: Sequence[Exact]) -> Phrase:
    below, above = table.closest(weights)
    assert below is not None and above is not None
    return say(
        "No threshold suits these weights: row {a} must fire and has net {x}, while row {b} must not and has net {y}.",
        "任何阈值都不适合这组权值：第 {a} 行应当兴奋，净输入为 {x}；第 {b} 行应当抑制，净输入却为 {y}。",
        a=above + 1,
        b=below + 1,
        x=n.numeral(net(weights, table.x[above])),
        y=n.numeral(net(weights, table.x[below])),
    )


def no_output_unit(seen: TruthTable) -> Phrase:
    """Why no output unit can follow a hidden layer. `seen` is the table as that layer leaves it."""
    alike = ((a, b) for a in seen.rows for b in seen.rows[a:] if seen.x[a] == seen.x[b] and seen.on[a] != seen.on[b])
    if rows := next(alike, None):
        return say(
            "No output unit can follow this hidden layer: {rows} have different targets, and both give {h}.",
            "这个隐层之后，任何输出神经元都无法实现：{rows}的期望输出不同，隐层的输出却都是 {h}。",
            rows=n.rows_named(rows),
            h=chain(Symbol("h"), "=", n.vector(seen.x[rows[0]])),
        )
    return say(
        "After this hidden layer the rows are still not linearly separable.", "经过这个隐层，各行仍然线性不可分。"
    )
