"""What the measures say about the two items."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from statistics import NormalDist

from nnstep.core.numbers import Number, typed
from nnstep.core.text import SPACE, Phrase, join, say
from nnstep.page.board import Board
from nnstep.subjects.itemsets.contingency.views import Names
from nnstep.subjects.itemsets.lesson.words import percent
from nnstep.subjects.itemsets.measures import Counts
from nnstep.terms.term import Quantity

DIRECTIONS = {1: "positive", 0: "independent", -1: "negative"}
FEW = 5
"""Below this expected count, χ² is too far from its distribution for the test."""


def critical(significance: Fraction) -> Fraction:
    """To three decimals, as in a printed table. With one degree of freedom, χ² is a standard normal, squared."""
    return round(Fraction(NormalDist().inv_cdf(float(significance) / 2) ** 2), 3)


def _sign(number: Number) -> int:
    return (number > 0) - (number < 0)


def of_chi_square(board: Board, chi: Quantity, due: Sequence[Quantity], significance: Fraction) -> Phrase:
    if sum(value.role == "deviation" for value in board.values) < len(due):
        return say(
            "An item is in every basket, so there is nothing to test. The cells that must be empty are left out.",
            "有一个项出现在每个事务中，无从检验；必定为空的格不计。",
        )
    fields = {"chi": board.written(chi), "n": typed(critical(significance))}
    if chi.value > critical(significance):
        text = say("{chi} is above {n}, so independence is rejected.", "{chi} 大于 {n}，拒绝两项独立的假设。", **fields)
    else:
        text = say(
            "{chi} is not above {n}, so independence is not rejected.",
            "{chi} 不大于 {n}，不能拒绝两项独立的假设。",
            **fields,
        )
    rough = say(
        "An expected count is below {n}, so the test is only rough.", "有期望频数小于 {n}，检验结果仅供参考。", n=FEW
    )
    return join((text, rough), SPACE) if min(each.value for each in due) < FEW else text


def _relation(names: Names, found: Mapping[str, Quantity], n: Counts) -> Phrase:
    fields = {"a": names[0], "b": names[1]}
    if (direction := _sign(found["lift"].value - 1)) > 0:
        return say("{a} and {b} are positively correlated", "{a} 与 {b} 正相关", **fields)
    if direction < 0:
        return say("{a} and {b} are negatively correlated", "{a} 与 {b} 负相关", **fields)
    if n.total.value * n.both.value == n.left.value * n.right.value:
        return say("{a} and {b} are independent", "{a} 与 {b} 相互独立", **fields)
    return say("{a} and {b} are nearly independent", "{a} 与 {b} 近似独立", **fields)


def of_lift(board: Board, names: Names, found: Mapping[str, Quantity], n: Counts) -> Phrase:
    side = {1: say("above 1", "大于 1"), 0: say("1", "等于 1"), -1: say("below 1", "小于 1")}
    return say(
        "The lift is {side}: {relation}. Of the baskets with {a}, a share of {sure} hold {b}; of all baskets, {all}.",
        "提升度{side}，{relation}。含 {a} 的事务中，含 {b} 的占 {sure}；而在全部事务中占 {all}。",
        side=side[_sign(found["lift"].value - 1)],
        relation=_relation(names, found, n),
        a=names[0],
        b=names[1],
        sure=board.written(found["confidence"]),
        all=board.written(n.right / n.total),
    )


def of_invariants(board: Board, found: Mapping[str, Quantity], neither: Quantity) -> Phrase:
    leaning = _sign(found["kulczynski"].value - Fraction(1, 2))
    reading = {
        1: say("above 0.5, which points to a positive association", "大于 0.5，表明两项正关联"),
        0: say("0.5, which is neutral", "等于 0.5，是中性的"),
        -1: say("below 0.5, which points to a negative association", "小于 0.5，表明两项负关联"),
    }
    imbalance = found["imbalance_ratio"]
    balance = say("0: the items are equally common", "为 0，两项同样常见")
    if imbalance.value:
        balance = say(
            "{n}, where 0 is for equally common items and 1 for wholly lopsided ones",
            "为 {n}（两项同样常见时为 0，相差越悬殊越接近 1）",
            n=board.written(imbalance),
        )
    differs = say(
        "Lift says otherwise, since it depends on how many baskets hold neither item: here {n}.",
        "提升度的结论与此不同，因为它受零事务个数的影响，这里有 {n} 个。",
        n=board.written(neither),
    )
    first = say("Kulczynski is {reading}.", "Kulczynski {reading}。", reading=reading[leaning])
    last = say("The imbalance ratio is {balance}.", "不平衡比{balance}。", balance=balance)
    return join((first, last) if leaning == _sign(found["lift"].value - 1) else (first, differs, last), SPACE)


def in_short(names: Names, found: Mapping[str, Quantity], n: Counts, significance: Fraction) -> Phrase:
    relation, level = _relation(names, found, n), percent(significance)
    if found["chi_square"].value > critical(significance):
        return say("{r}, significantly so at {level}.", "{r}，在 {level} 的水平上显著。", r=relation, level=level)
    if found["lift"].value == 1:
        return say("{r}.", "{r}。", r=relation)
    return say(
        "{r} in these baskets, but not significantly so at {level}.",
        "在这些事务中，{r}，但在 {level} 的水平上不显著。",
        r=relation,
        level=level,
    )
