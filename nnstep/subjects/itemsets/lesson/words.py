"""Headings and phrases that several parts of the lesson share."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from nnstep.core import numbers
from nnstep.core.maths import Maths, Numeral, Symbol, chain
from nnstep.core.text import Phrase, Text, counted, join, say
from nnstep.page.blocks import Column, Note
from nnstep.terms.spell import Spelling
from nnstep.terms.term import Quantity

ITEMSET = Column(say("Itemset", "项集"), "label")
RULE = Column(say("Rule", "规则"), "label")
VERDICT = Column(say("Verdict", "结论"), "verdict")
COUNT = say("Count", "计数")
NONE = say("none", "无")
HEADINGS = {
    "support": say("Support", "支持度"),
    "confidence": say("Confidence", "置信度"),
    "lift": say("Lift", "提升度"),
    "leverage": say("Leverage", "杠杆率"),
    "conviction": say("Conviction", "确信度"),
    "kulczynski": say("Kulczynski", "Kulczynski"),
    "cosine": say("Cosine", "余弦"),
}


def candidates_of(size: int) -> Symbol:
    return Symbol("C", (str(size),))


def frequent_of(size: int) -> Symbol:
    return Symbol("L", (str(size),))


def sets(number: int) -> Text:
    return counted(number, "set", "sets", "个项集")


def rules(number: int) -> Text:
    return counted(number, "rule", "rules", "条规则")


def percent(share: Fraction) -> str:
    """A threshold as it was given: 37.5%, or 1/3."""
    return numbers.typed(share * 100) + "%" if numbers.decimals(share) is not None else numbers.typed(share)


def out_of(count: int, total: int) -> Text:
    share = Fraction(count, total)
    return say(
        "{count} of {total} {sign} {share}",
        "{count}/{total} {sign} {share}",
        count=count,
        total=total,
        sign="=" if numbers.decimals(share, 4) is not None else "≈",
        share=numbers.percent(share),
    )


def equation(line: Spelling) -> Maths:
    """Working and value on one line: 3/8 = 0.375."""
    return chain(line.working, "≈" if line.approximate else "=", Numeral(line.shown))


def figure(quantity: Quantity, digits: int) -> Maths:
    return Numeral(Spelling(quantity, digits).shown)


def some(parts: Sequence[Phrase], total: int, separator: Phrase = ", ") -> Phrase:
    """These parts, and a mark if they are only the first of more."""
    return join([*parts, *["…"] * (total > len(parts))], separator) if total else NONE


def left_out(shown: int, total: int, option: str = "") -> list[Note]:
    """Says how to see the rest of a table."""
    if shown >= total:
        return []
    more = say("See more with {option}. ", "用 {option} 查看更多。", option=option) if option else ""
    note = say(
        "Shown: {shown} of {total}. {more}For every frequent itemset and rule, use --export result.csv.",
        "共 {total} 行，这里显示 {shown} 行。{more}用 --export result.csv 可导出全部频繁项集和规则。",
        shown=f"{shown:,}",
        total=f"{total:,}",
        more=more,
    )
    return [Note(note, "muted", reveals=True)]
