"""The table that most of a lesson is made of: name, formula, working, value."""

from __future__ import annotations

from collections.abc import Iterable

from nnstep.core.text import Phrase, say
from nnstep.page.blocks import Column, Row, Table
from nnstep.page.figures import Tone
from nnstep.terms.spell import Spelling
from nnstep.terms.term import Quantity

NAME = Column("", "label")
FORMULA = Column(say("Formula", "公式"), "formula")
WORKING = Column(say("Working", "计算过程"), "working")
VALUE = Column(say("Value", "结果"), "value")


def value_cell(line: Spelling) -> Phrase:
    if line.quantity.pinned:
        return say("{value} (pinned)", "{value}（指定）", value=line.value if not line.approximate else line.shown)
    return line.value


def working_row(quantity: Quantity, digits: int, tone: Tone = "plain") -> Row:
    line = Spelling(quantity, digits)
    return Row((quantity.symbol, line.formula, line.working, value_cell(line)), (quantity,), tone)


def working_table(values: Iterable[Quantity], digits: int, title: Phrase = "") -> Table:
    return Table((NAME, FORMULA, WORKING, VALUE), [working_row(value, digits) for value in values], title)
