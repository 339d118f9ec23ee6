"""Are two items correlated? After Han, Kamber and Pei, "Data Mining", section 6.3. `measures` has every formula."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from math import gcd
from typing import Any, NamedTuple

from nnstep.core.maths import Maths, Word, chain
from nnstep.core.numbers import decimals, typed
from nnstep.core.text import GAP, Language, Phrase, join, plain, say
from nnstep.page.blocks import Section
from nnstep.page.board import Board, Part
from nnstep.page.handwork import HandWork
from nnstep.reading.document import Document
from nnstep.subjects.itemsets import measures
from nnstep.subjects.itemsets.contingency import verdicts, views
from nnstep.subjects.itemsets.contingency.keys import ContingencyKeys, Pair, read_pair
from nnstep.subjects.itemsets.contingency.slips import SLIPS
from nnstep.subjects.itemsets.contingency.views import Square
from nnstep.subjects.itemsets.lesson.words import HEADINGS, MEASURE_NAMES, percent
from nnstep.subjects.itemsets.measures import BASIC, CELLS, NULL_INVARIANT, Counts
from nnstep.subjects.itemsets.task import TEXTBOOK
from nnstep.terms import functions
from nnstep.terms.term import Quantity, apply, total

INVARIANT = [measure.__name__ for measure in NULL_INVARIANT]
CORRELATION, SIGNIFICANT = say("correlation", "相关性"), say("significant", "显著")
_SIGN = functions.threshold("sign", Fraction(-1), Fraction(0), Fraction(0), "sgn")


class Cell(NamedTuple):
    seen: Quantity
    due: Quantity


class Contingency(HandWork[ContingencyKeys]):
    Keys = ContingencyKeys
    name = say("Correlation in a contingency table", "列联表与相关分析")
    idea = say(
        "If two items are independent, each cell O is close to E, the count that its row and column totals predict. "
        "χ² adds up the departures, and lift gives their direction. The null-invariant measures take no notice of "
        "the baskets that hold neither item.",
        "若两个项相互独立，每一格的观测频数 O 应接近由行、列合计算出的期望频数 E。χ² 衡量总的偏离程度，"
        "提升度指出偏离的方向。零不变度量则不受零事务（两项都不含的事务）的影响。",
    )
    roles = {
        "table": say("The table", "列联表"),
        "expected": say("Expected counts", "期望频数"),
        "deviation": say("The cells' shares of χ²", "各格的 χ² 分量"),
        "chi_square": HEADINGS["chi_square"],
        "significant": say("The test", "显著性检验"),
        **{name: HEADINGS[name] for name in BASIC},
        "correlation": say("Correlation", "相关性"),
        **{name: HEADINGS[name] for name in INVARIANT},
    }
    outcome = [role for role in roles if role != "deviation"]
    conditions = {
        "cells": say("every expected count is 5 or more, and no cell is empty", "期望频数都不小于 5，且没有空格"),
        "round": say("the expected counts have at most two decimals", "期望频数至多有两位小数"),
        "ties": say(
            "lift, χ² and Kulczynski are clear of their boundaries", "提升度、χ² 和 Kulczynski 都不在临界值附近"
        ),
    }
    slips = SLIPS

    @cached_property
    def pair(self) -> Pair:
        return read_pair(self.keys)

    @cached_property
    def names(self) -> tuple[Phrase, Phrase]:
        first, second = map(self.keys.display, self.pair.names)
        return first, second

    def conventions(self) -> Iterator[tuple[str, Phrase]]:
        a, b = self.names
        yield "items", say("Confidence is that of {a} ⇒ {b}.", "置信度按 {a} ⇒ {b} 计算。", a=a, b=b)
        yield (
            "significance",
            say(
                "χ² has no continuity correction. With 1 degree of freedom, its critical value at {level} is {n}.",
                "χ² 不作连续性校正；自由度为 1，显著性水平为 {level} 时，临界值为 {n}。",
                level=percent(self.keys.significance),
                n=typed(verdicts.critical(self.keys.significance)),
            ),
        )

    def work_out(self, board: Board) -> dict[str, Any]:
        square = self._from_counts(board) if self.pair.typed else self._from_table(board)
        n = Counts(square[0][0], square[0][2], square[2][0], square[2][2])
        scene = partial(views.scene, board, self.names, square)
        board.beside(partial(scene, 1))

        board.step(say("the counts expected by chance", "期望频数"))
        board.beside(partial(scene, 2))
        due = {
            (i, j): board.note("expected", "E", measures.expected(square[i][2], square[2][j], n.total), i, j)
            for i, j in CELLS
        }

        board.step(say("χ², cell by cell", "逐格计算 χ²"))
        board.beside(partial(scene, 3))
        # Rounding may have made a 0 of an expected count that is not, so the margins decide which cells count.
        cells = {(i, j): Cell(square[i][j], due[i, j]) for i, j in CELLS if square[i][2].value and square[2][j].value}
        shares = [board.note("deviation", "d", measures.deviation(*c), *at, origin=c) for at, c in cells.items()]
        found = {"chi_square": board.note("chi_square", _word("chi_square"), total(shares), origin=shares)}
        test = apply(functions.ABOVE, found["chi_square"], verdicts.critical(self.keys.significance))
        significant = board.note("significant", Word(SIGNIFICANT), test)
        board.remark(verdicts.of_chi_square(board, found["chi_square"], list(due.values()), self.keys.significance))

        def measure(names: Iterable[str]) -> dict[str, Quantity]:
            return {name: board.note(name, _word(name), TEXTBOOK.measure(name, n), origin=n) for name in names}

        board.step(say("support, confidence and lift", "支持度、置信度与提升度"))
        board.beside(partial(scene, 4))
        found |= measure(BASIC)
        sign = board.note("correlation", Word(CORRELATION), apply(_SIGN, found["lift"] - 1))
        board.remark(verdicts.of_lift(board, self.names, found, n))

        board.step(say("the null-invariant measures", "零不变度量"))
        board.beside(partial(scene, 5))
        found |= measure(INVARIANT)
        board.remark(verdicts.of_invariants(board, found, square[1][1]))

        board.result()
        board.draw(views.completed(board, self.names, square, due))
        board.remark(verdicts.in_short(self.names, found, n, self.keys.significance))
        self._found = {name: found[name] for name in (*BASIC, "chi_square", *INVARIANT)}
        self._prefer(board, square, list(due.values()))
        return {
            "table": [[int(cell.value) for cell in row[:2]] for row in square[:2]],
            "expected": [[due[i, j] for j in (0, 1)] for i in (0, 1)],
            "measures": self._found,
            "correlation": verdicts.DIRECTIONS[int(sign.value)],
            "significant": bool(significant.value),
        }

    def _from_table(self, board: Board) -> Square:
        rows = measures.observed(self.pair.counts)
        o = board.matrix("table", "O", rows, _round_numbers([*rows[0], *rows[1]], max(map(max, rows))))
        cells: Any = [[o.at(i, j) for j in (0, 1)] for i in (0, 1)]
        board.draw(views.stated(board, self.names))
        board.step(say("the totals", "行、列合计"))
        r = [board.note("table", "R", cells[i][0] + cells[i][1], i) for i in (0, 1)]
        c = [board.note("table", "C", cells[0][j] + cells[1][j], j) for j in (0, 1)]
        return _whole([[*cells[0], r[0]], [*cells[1], r[1]], [*c, board.note("table", "N", r[0] + r[1])]])

    def _from_counts(self, board: Board) -> Square:
        given, symbols = self.pair.counts, views.SYMBOLS
        choices = _round_numbers(given, given.total - 1)
        places = zip(self.pair.typed, (symbols[0][0], symbols[0][2], symbols[2][0]), given, strict=False)
        both, left, right = (board.number(f"counts.{key}", symbol, n, choices) for key, symbol, n in places)
        n = Counts(both, left, right, board.number("total", "N", given.total, ()))
        board.draw(views.stated(board, self.names))
        board.step(say("the rest of the table", "补全列联表"))
        first, second, neither = (board.note("table", "O", measures.observed(n)[i][j], i, j) for i, j in CELLS[1:])
        r, c = board.note("table", "R", n.total - left, 1), board.note("table", "C", n.total - right, 1)
        return _whole([[both, first, left], [second, neither, r], [right, c, n.total]])

    def _prefer(self, board: Board, square: Square, due: list[Quantity]) -> None:
        found = {name: float(value.value) for name, value in self._found.items()}
        board.prefer("cells", min(each.value for each in due) >= 5 and all(square[i][j].value for i, j in CELLS))
        board.prefer("round", all(decimals(Fraction(each.value), 2) is not None for each in due))
        board.prefer("ties", abs(found["lift"] - 1) >= 0.05 and abs(found["kulczynski"] - 0.5) >= 0.02)
        board.prefer("ties", abs(found["chi_square"] - verdicts.critical(self.keys.significance)) >= 0.5)

    def stated(self, part: Part) -> Iterator[Maths]:
        """The table states them."""
        return iter(())

    def given(self) -> Phrase:
        cells = (cell for given in self.givens() for cell in given.flat)
        return join((chain(cell.symbol, "=", self.board.written(cell)) for cell in cells), GAP)

    def closing_alone(self) -> list[Section]:
        (section,) = self.closing()
        table, verdict = section.blocks
        return [replace(section, blocks=[table, views.measures_table(self.board, self._found), verdict])]

    def with_givens(self, values: Mapping[Quantity, Fraction]) -> Document:
        """An item's name may hold a dot, so `counts` is written whole."""
        if not self.pair.typed:
            return super().with_givens(values)
        *counts, n = (typed(values.get(given.flat[0], given.flat[0].value)) for given in self.givens())
        changes = {"counts": dict(zip(self.pair.typed, counts, strict=True)), "total": n, "items": [*self.pair.names]}
        return self.document.with_keys(changes)

    def setting(self) -> Phrase:
        return say(
            "The table counts the baskets with and without {a} and {b}.",
            "下表按是否含有 {a} 和 {b}，对事务作了统计。",
            a=self.names[0],
            b=self.names[1],
        )

    def tasks(self) -> Mapping[str, Phrase]:
        return {
            "table": say("the missing entries of the table", "表中未给出的各数"),
            "expected": say(
                "the count expected in each cell if the items were independent", "两项独立时各格的期望频数"
            ),
            "chi_square": say("χ², and whether it is significant", "χ² 值，并判断是否显著"),
            "correlation": say(
                "the support, confidence and lift, and whether the correlation is positive or negative",
                "支持度、置信度和提升度，并判断两项是正相关还是负相关",
            ),
            "invariant": say(
                "the all-confidence, max-confidence, Kulczynski, cosine and Jaccard measures, and the imbalance ratio",
                "全置信度、最大置信度、Kulczynski、余弦、Jaccard 和不平衡比",
            ),
        }

    def answer_id(self, value: Quantity, language: Language) -> str:
        """No name is used twice, so none needs its step."""
        return plain(value.symbol, language)


def _word(measure: str) -> Word:
    return Word(MEASURE_NAMES[measure])


def _whole(square: Square) -> Square:
    for row in square:
        for count in row:
            count.whole = True
    return square


def _round_numbers(counts: Iterable[Fraction], most: Fraction) -> range:
    """What a variant may have: counts as round as these, about 20 to 200 of them, and none much above `most`."""
    step = gcd(*map(int, counts))
    while most > 200 * step:
        step *= 10
    while most < 20 * step and (factor := next((f for f in (5, 2) if step % f == 0), 0)):
        step //= factor
    return range(step, max(int(most), 20 * step) + 1, step)
