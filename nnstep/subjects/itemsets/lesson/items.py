"""Items, itemsets and rules by name: as they are displayed, and as a student types them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any, cast

from nnstep.core.maths import Maths, Word, between, chain
from nnstep.core.numbers import keyboard
from nnstep.core.problem import Fault, Problem, nearest
from nnstep.core.text import Phrase, Text, join, say
from nnstep.subjects.itemsets.baskets import Itemset
from nnstep.subjects.itemsets.reading.scenario import Scenario, no_such_item
from nnstep.subjects.itemsets.rules import Rule

_GAPS = frozenset(" \t\n,、;{}[]()'\"∧^&+∪")
ARROW = re.compile("=+>|-+>|[⇒→⟹⟶]|＝＞")
LONGEST_TEXT = 5000


class Items:
    def __init__(self, scenario: Scenario) -> None:
        self.names, self.keys, self._ids = scenario.names, scenario.keys, scenario.source.ids
        self._times = scenario.own.times
        self._parsed = lru_cache(1024)(self._parse)

    def name(self, item: int) -> Phrase:
        return self.keys.display(self.names[item])

    def listed(self, items: Iterable[int]) -> Phrase:
        return join(map(self.name, items), ", ")

    def set(self, itemset: Iterable[int]) -> Phrase:
        return join(("{", self.listed(itemset), "}"), "")

    def rule(self, rule: Rule) -> Phrase:
        return join(map(self.listed, rule), " ⇒ ")

    def maths(self, *sides: Itemset) -> Maths:
        """An itemset, or a rule's two sides, to stand in a formula."""
        words = (between(",", (Word(cast(str | Text, self.name(item))) for item in side)) for side in sides)
        return chain(between("⇒", words))

    def typed(self, itemset: Iterable[int]) -> list[str]:
        return [self.names[item] for item in itemset]

    def as_data(self, subject: Itemset | Rule) -> Any:
        """An itemset or a rule as JSON has it."""
        if isinstance(subject, Rule):
            return {"if": self.typed(subject.left), "then": self.typed(subject.right)}
        return self.typed(subject)

    def about(self, subject: Itemset | Rule) -> str:
        """The itemset or rule in the names as typed, which `subject` reads back."""
        if isinstance(subject, Rule):
            return " => ".join(", ".join(self.typed(side)) for side in subject)
        return "{" + ", ".join(self.typed(subject)) + "}"

    def basket(self, row: int) -> str:
        return self._ids[row] if self._ids else f"T{row + 1}"

    def basket_with_times(self, row: int) -> str:
        """T1 ×30, where a row may stand for many baskets."""
        return self.basket(row) if self._times is None else f"{self.basket(row)} ×{self._times[row]}"

    def subject(self, text: str) -> Itemset | Rule:
        """The itemset or the rule that this text names."""
        if whole := self._parsed(text):
            return whole
        arrows = list(ARROW.finditer(text[:LONGEST_TEXT]))[:10]
        for arrow in arrows:
            if self._parsed(left := text[: arrow.start()]) and self._parsed(right := text[arrow.end() :]):
                return self.sides(left, right)
        names = ARROW.sub(",", text)
        raise Problem(self._unknown(names) if not arrows or self._first_unknown(names) else _no_rule())

    def sides(self, left: str | Iterable[str], right: str | Iterable[str]) -> Rule:
        rule = Rule(self.read(left), self.read(right))
        if len(set(rule.items)) < len(rule.items):
            raise Problem(_no_rule())
        return rule

    def read(self, given: str | Iterable[str]) -> Itemset:
        """The itemset in `{A, C}`, `A C` or `AC`, or in a list of such; displayed names will do."""
        found: list[int] = []
        for text in [given] if isinstance(given, str) else list(given) or [""]:
            if not (items := self._parsed(text)):
                raise Problem(self._unknown(text))
            found += items
        return tuple(sorted(dict.fromkeys(found)))

    def _first_unknown(self, text: str) -> str:
        """The first word that names no item."""
        words = (word.strip(" {}[]()") for word in re.split("[,，、]", text[:LONGEST_TEXT]))
        return next((word for word in words if word and not self._parsed(word)), "")

    def _unknown(self, text: str) -> Fault:
        word = self._first_unknown(text) or text
        displayed = [name for names in self.keys.names.values() for name in names.values()]
        return no_such_item(word, displayed if nearest(word, displayed) else self.names)

    def _parse(self, text: str) -> Itemset:
        """The items that make up the text, by exact names or else loosely; nothing, if any word is no item."""
        if len(text) > LONGEST_TEXT:
            return ()
        return _tokens(text, self.exact) or _tokens(folded(text), self.loose)

    @cached_property
    def exact(self) -> dict[str, int]:
        return {name: item for item, name in enumerate(self.names)}

    @cached_property
    def loose(self) -> dict[str, int]:
        """The items by their names and translations, in any letter case or width."""
        shown = [
            (other, self.exact[name])
            for name, names in self.keys.names.items()
            if name in self.exact
            for other in names.values()
        ]
        return {folded(name): item for name, item in (*shown, *self.exact.items())}


def folded(text: str) -> str:
    return re.sub(r"\s*([,=])\s*", r"\1", keyboard(text).casefold())


def _no_rule() -> Fault:
    cause = say("A rule needs two sides, with no item on both.", "规则要有前件和后件，且两者不能有相同的项。")
    return Fault(cause, say("Write, say, A,B => C.", "例如可写成 A,B => C。"))


def _tokens(text: str, known: dict[str, int]) -> Itemset:
    """The names that make up the whole text, longest first; or nothing. Names may hold commas and spaces."""
    lengths: Sequence[int] = sorted({len(name) for name in known if name}, reverse=True)
    rest: dict[int, Itemset] = {len(text): ()}
    for start in reversed(range(len(text))):
        for end in (start + length for length in lengths):
            if end in rest and text[start:end] in known:
                rest[start] = (known[text[start:end]], *rest[end])
                break
        else:
            if text[start] in _GAPS and start + 1 in rest:
                rest[start] = rest[start + 1]
    return tuple(sorted(set(rest.get(0, ()))))
