"""The four steps of a design: the inequalities, and then either one unit or two layers, with their check."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from nnstep.core.maths import Maths, Symbol, chain
from nnstep.core.text import CLAUSE, Phrase, join, say
from nnstep.page.blocks import Block, Column, Note, Row, Table
from nnstep.page.working import NAME, VALUE, WORKING
from nnstep.subjects.logic import notation as n
from nnstep.subjects.logic.design import contradiction
from nnstep.subjects.logic.expression import Expression, spelled
from nnstep.subjects.logic.units import Network, TruthTable, Unit, size
from nnstep.terms.functions import threshold
from nnstep.terms.spell import Spelling, formula
from nnstep.terms.term import Operand, Quantity, apply, lift, total

_ROWS = say("Rows", "所用的行")
_BOUNDS = (NAME, Column(_ROWS), Column(say("They need", "要求")), Column(say("So", "因此")), VALUE)


class Stage(NamedTuple):
    heading: Phrase
    blocks: Sequence[Block]
    outcome: Phrase
    values: Sequence[Quantity] = ()
    aside: Phrase = ""


def _line(symbol: Symbol, role: str, step: int, term: Operand) -> Quantity:
    at = tuple(int(index) for index in (*symbol.indices, symbol.argument) if index)
    return Quantity(symbol, lift(term).value, role, step, at, lift(term), whole=True)


def _numbered(base: str, *indices: int, above: str = "", row: int | None = None) -> Symbol:
    return Symbol(base, tuple(str(index + 1) for index in indices), above, "" if row is None else str(row + 1))


class Steps:
    def __init__(self, table: TruthTable, network: Network, names: Sequence[Phrase]) -> None:
        self.table, self.network, self.names = table, network, names
        self.x = [
            [Quantity(_numbered("x", i, row=row), Fraction(value), "given", given=True) for i, value in enumerate(x)]
            for row, x in enumerate(table.x)
        ]
        self.used: dict[str, Sequence[int]] = {}
        """The rows of the truth table that each line of step 2 uses, by what the line is about."""
        self.outputs: list[list[tuple[Quantity, Quantity]]] = []
        """For each unit, the hidden ones first, its net input and its output at each row."""
        self.stages = [self._inequalities(), *(self._two_layers() if network.hidden else self._one_unit())]

    def _inequalities(self) -> Stage:
        table = self.table
        rows = [Row((*n.first_cells(table, r), n.inequality(table, r)), about=n.row_id(r)) for r in table.rows]
        outcome = join((n.inequality(table, row) for row in table.rows), CLAUSE)
        return Stage(n.INEQUALITIES, [Table((n.ROW, n.INPUTS, n.TARGET, n.INEQUALITY), rows)], outcome)

    def _one_unit(self) -> Iterator[Stage]:
        unit, found = self.network.output, dict[int, Quantity]()
        smallest_first = sorted(range(self.table.inputs), key=lambda i: size([unit.weights[i]]))
        rows = [self._weight(i, found) for i in smallest_first]
        weights, (w, theta_is) = [found[i] for i in sorted(found)], n.equations(self.network)
        how = say(
            "A row that must fire has a larger net than a row that must not. Each such pair bounds the weights; "
            "take the smallest whole numbers.",
            "应当兴奋的行，净输入必大于应当抑制的行。每取这样的两行，就得到权值的一个界；取绝对值最小的整数。",
        )
        yield Stage(n.SOLVING, [Note(how), Table(_BOUNDS, rows)], w, list(found.values()))

        nets = self._nets(weights, self.x, 3)
        bound = self._threshold(nets)
        (theta,) = bound.values
        rows = [Row((*n.first_cells(self.table, r), *self._worked(net)), (net,)) for r, net in enumerate(nets)]
        nets_table = Table((n.ROW, n.INPUTS, n.TARGET, WORKING, Column(Symbol("net"), "value")), rows)
        how = say(
            "The threshold lies between the nets that fire and those that do not. Take the whole number nearest to 0.",
            "阈值应介于兴奋各行与抑制各行的净输入之间，取最接近 0 的整数。",
        )
        blocks: list[Block] = [nets_table, Note(how), Table(_BOUNDS, [bound])]
        yield Stage(say("the threshold", "确定阈值"), blocks, theta_is, [*nets, theta], w)
        yield self._check(nets, theta)

    def _weight(self, i: int, found: dict[int, Quantity]) -> Row:
        """The least weight that some pair of rows allows, given the smaller weights. It is added to those `found`."""
        table, weights, symbol = self.table, self.network.output.weights, _numbered("w", i)
        sign, bounds = 1 if weights[i] > 0 else -1, []
        for on, off in product(table.rows_that(True), table.rows_that(False)) if weights[i] else ():
            change = [(a > b) - (a < b) for a, b in zip(table.x[on], table.x[off], strict=True)]
            others = {k: change[k] for k in range(table.inputs) if change[k] and k != i}
            against = {k: factor * weights[k] for k, factor in others.items()}
            if (
                change[i] == sign
                and all(v < 0 for v in against.values())
                and sign * weights[i] + sum(against.values()) == 1
            ):
                bounds.append((len(others), off, on, others))
        if not bounds:  # With a weight other than 0, this happens only where rows are left out.
            found[i] = _line(symbol, "weight", 2, weights[i])
            reason = say("found by trial", "试算得出") if weights[i] else say("not needed", "无需此输入")
            return Row((symbol, "", "", reason, n.numeral(weights[i])), (found[i],))
        _, off, on, others = min(bounds)
        bound = n.combination((-sign * factor for factor in others.values()), (found[k] for k in others))
        found[i] = _line(symbol, "weight", 2, bound + 1 if sign > 0 else bound - 1)
        self.used[found[i].id] = off, on
        need = n.between_nets(table, n.in_weights(table.x[off]), n.in_weights(table.x[on]))
        so = chain(symbol, ">" if sign > 0 else "<", formula(bound))
        return Row((symbol, n.numbers_of((off, on)), need, so, n.numeral(weights[i])), (found[i],))

    def _threshold(self, nets: Sequence[Quantity]) -> Row:
        table, unit = self.table, self.network.output
        closest = table.closest(unit.weights)
        below, above = (None if row is None else nets[row] for row in closest)
        ends = [*([below + int(not table.strict)] if below else ()), *([above - int(table.strict)] if above else ())]
        at_an_end = (end for end in ends if end.value == unit.threshold)
        term = min(at_an_end, key=lambda end: end not in nets, default=lift(unit.threshold))
        rows = n.numbers_of(row for row in closest if row is not None)
        need = n.between_nets(table, below.symbol if below else None, above.symbol if above else None)
        cells = (n.THETA, rows, need, n.thresholds_for(table, unit.weights), n.numeral(unit.threshold))
        return Row(cells, (_line(n.THETA, "threshold", 3, term),))

    def _two_layers(self) -> Iterator[Stage]:
        yield self._contradiction()
        how = say(
            "Write the function as an OR of ANDs, and give each AND a hidden unit. "
            "An input has weight 1, and one after NOT has −1.",
            "把函数写成与或式，每个与项用一个隐层神经元实现：原变量的权值取 1，反变量的权值取 −1。",
        )
        blocks, values = list[Block]([Note(how)]), list[Quantity]()
        for j, unit in enumerate(self.network.hidden):
            weights, theta = self._chosen(unit, 3, "1", j)
            nets = self._nets(weights, self.x, 3, j)
            blocks += [Note(self._purpose(j, unit)), self._unit_table(nets, theta, _numbered("h", j), 3)]
            values += [*weights, theta, *(value for pair in self.outputs[-1] for value in pair)]
        equations = n.equations(self.network)
        yield Stage(say("the hidden layer", "隐层"), blocks, join(equations[:2], CLAUSE), values)

        weights, theta = self._chosen(self.network.output, 4, "2")
        nets = self._nets(weights, [[unit[row][1] for unit in self.outputs] for row in self.table.rows], 4)
        how = say("The output unit is their OR: {it}.", "输出神经元实现或运算：{it}。", it=join(equations[2:], CLAUSE))
        heading, check = say("the output unit, and the check", "输出神经元与验证"), self._check(nets, theta)
        yield Stage(heading, [Note(how), *check.blocks], check.outcome, [*weights, theta, *nets, *check.values])

    def _contradiction(self) -> Stage:
        table, (on, off) = self.table, contradiction(self.table)

        def added(rows: Counter[int], fire: bool) -> Row:
            left = [sum(table.x[row][i] * times for row, times in rows.items()) for i in range(table.inputs)]
            summed = chain(n.in_weights(left), table.sign(fire), n.numeral(rows.total()), "·", n.THETA)
            listed = self.used[about := "firing" if fire else "silent"] = list(rows.elements())
            each = join((n.inequality(table, row) for row in listed), CLAUSE)
            return Row((n.numbers_of(listed), each, summed), about=about)

        columns = Column(_ROWS, "label"), Column(n.INEQUALITY.heading), Column(say("Added up", "相加"), "value")
        verdict = say(
            "These contradict each other, so no single unit can do it: the function is not linearly separable.",
            "两式矛盾，所以单个神经元无法实现：该函数线性不可分。",
        )
        blocks: list[Block] = [Table(columns, [added(on, True), added(off, False)]), Note(verdict, "changed", True)]
        rows = n.rows_named(sorted([*on, *off]))
        return Stage(n.SOLVING, blocks, say("No solution: {rows} contradict.", "无解：{rows}相互矛盾。", rows=rows))

    def _chosen(self, unit: Unit, step: int, layer: str, *at: int) -> tuple[list[Quantity], Quantity]:
        weights = [_line(_numbered("w", *at, i, above=layer), "weight", step, w) for i, w in enumerate(unit.weights)]
        return weights, _line(_numbered("θ", *at, above=layer), "threshold", step, unit.threshold)

    def _purpose(self, j: int, unit: Unit) -> Phrase:
        inputs: list[Expression] = [str(i) if w > 0 else ("not", (str(i),)) for i, w in enumerate(unit.weights) if w]
        return say(
            "{h} is {term}, with weights {w} and threshold {theta}.",
            "{h} 实现 {term}，权值取 {w}，阈值取 {theta}。",
            h=_numbered("h", j),
            term=spelled(("and", tuple(inputs)), lambda i: self.names[int(i)]),
            w=n.vector(unit.weights),
            theta=n.numeral(unit.threshold),
        )

    def _nets(self, w: Sequence[Quantity], inputs: Sequence[Sequence[Quantity]], step: int, *at: int) -> list[Quantity]:
        sums = (total(a * b for a, b in zip(w, x, strict=True)) for x in inputs)
        return [_line(_numbered("net", *at, row=row), "net", step, term) for row, term in enumerate(sums)]

    @staticmethod
    def _worked(net: Quantity) -> tuple[Maths, Maths]:
        line = Spelling(net, 0)
        return line.working, line.value

    def _unit_table(self, nets: Sequence[Quantity], theta: Quantity, name: Symbol, step: int) -> Table:
        """A unit at every row. The last unit's outputs are held against the targets."""
        table, low = self.table, Fraction(self.table.low_out)
        fire = threshold("sign" if low else "step", low, low if table.strict else Fraction(1), Fraction(0))
        outputs = [
            _line(Symbol(name.base, name.indices, argument=str(row + 1)), "output", step, apply(fire, net - theta))
            for row, net in enumerate(nets)
        ]
        self.outputs.append(list(zip(nets, outputs, strict=True)))
        is_new, is_last = nets[0].step == step, not name.indices
        seen = table.through(self.network.hidden if is_last else ())
        columns = [n.ROW, n.INPUTS if seen is table else Column(Symbol("h"), "label"), n.TARGET]
        columns += [WORKING, Column(Symbol("net", name.indices), "value")] if is_new else []
        columns += [Column(say("Against θ", "与阈值比较"), "verdict"), Column(name, "value")]
        rows = []
        for row, (net, output) in enumerate(self.outputs[-1]):
            value, limit, state = (n.numeral(Fraction(each.value)) for each in (net, theta, output))
            test = chain(value, table.sign(output.value == 1), limit)
            cells = (*n.first_cells(seen, row), *(self._worked(net) if is_new else ()), test, state)
            rows.append(Row(cells, (net, output) if is_new else (output,), "right" if is_last else "plain"))
        return Table(columns, rows)

    def _check(self, nets: Sequence[Quantity], theta: Quantity) -> Stage:
        table, outputs = self._unit_table(nets, theta, Symbol("y"), 4), [y for _, y in self.outputs[-1]]
        assert [y.value for y in outputs] == list(map(self.table.d, self.table.rows))
        right = say("In every row, {same}.", "每一行都有 {same}。", same=chain(Symbol("y"), "=", n.D))
        return Stage(n.CHECK, [table, Note(right, "right")], right, outputs)
