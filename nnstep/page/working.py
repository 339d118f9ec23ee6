"""What every subject's lesson has: a preface, tables of formula, working and value, and the conventions."""

from __future__ import annotations

from collections.abc import Iterable

from nnstep.core.text import Phrase, say
from nnstep.page.blocks import Column, Note, Row, Section, Table
from nnstep.page.figures import Tone
from nnstep.reading.keys import Keys
from nnstep.terms.spell import Spelling
from nnstep.terms.term import Quantity

RULE, GIVEN, CONVENTIONS = say("The rule", "算法"), say("Given", "已知条件"), say("Conventions", "约定")
RESULT = say("Result", "结果")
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


def key_cell(key: str, *, chosen: bool) -> Phrase:
    """The key that changes a convention, marked if the scenario leaves it at its default."""
    return key if chosen or not key else say("{key} (default)", "{key}（默认）", key=key)


def convention_table(entries: Iterable[tuple[str, Phrase, bool]]) -> Table:
    """Each entry is a key, what is in force, and whether the scenario chose it."""
    rows = [Row((text, key_cell(key, chosen=chosen))) for key, text, chosen in entries]
    return Table((Column(say("In force", "本例的约定")), Column(say("Key", "对应的键"), "label")), rows)


def preface(keys: Keys) -> list[Section]:
    """`about` often tells the outcome, so a worksheet leaves it out."""
    notes = [Note(keys.about, reveals=True)] if keys.about else []
    if keys.source:
        notes.append(Note(say("Source: {source}", "出处：{source}", source=keys.source), "muted"))
    return [Section("", notes)] if notes else []
