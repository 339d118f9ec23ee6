"""The lists that FP-growth works out, by name."""

from __future__ import annotations

from typing import NamedTuple

from nnstep.core.maths import Fenced, Maths, Word, chain
from nnstep.core.text import Phrase, say
from nnstep.subjects.itemsets.fp_growth import Path
from nnstep.subjects.itemsets.growth import words
from nnstep.subjects.itemsets.growth.run import ORDER_STEP, SORT_STEP, TREE_STEP, GrowthRun
from nnstep.subjects.itemsets.lesson.opening import ORDER
from nnstep.terms.term import Quantity

SUFFIX_LISTS = {"base": "bases", "tree": "conditional", "patterns": "patterns"}
"""What is asked of each item, with its role."""
_CHINESE = {
    "order": ORDER.zh,
    "sorted": "排序后",
    "tree": words.TREE.zh,
    "bases": words.BASE.zh,
    "conditional": words.CONDITIONAL.zh,
    "patterns": words.PATTERNS.zh,
}


class Name(NamedTuple):
    kind: str
    """`order`, `sorted`, `tree`, `base`, `patterns` or `itemsets`."""
    suffix: Path = ()
    number: int = 0
    """The row of a sorted basket; or the size of some itemsets, with 0 for all."""

    @property
    def role(self) -> str:
        return SUFFIX_LISTS[self.kind] if self.suffix else "patterns" if self.kind == "itemsets" else self.kind

    def id(self, run: GrowthRun) -> str:
        if self.kind == "itemsets" and self.number:
            return f"L{self.number}"
        subject = run.items.basket(self.number) if self.kind == "sorted" else ",".join(run.items.typed(self.suffix))
        return f"{self.kind}({subject})" if subject else self.kind

    def line(self, run: GrowthRun, step: int) -> Quantity:
        """Its line on an answer sheet."""
        symbol: Maths = Word(say(self.kind, _CHINESE[self.role]))
        if self.suffix or self.kind == "sorted":
            symbol = chain(
                symbol, Fenced(run.items.maths(self.suffix) if self.suffix else Word(run.items.basket(self.number)))
            )
        line = Quantity(symbol, 0, self.role, step)
        line.name = self.id(run)
        return line

    def step(self, run: GrowthRun) -> int:
        if self.suffix or self.kind == "itemsets":
            return run.step_of_suffix(self.suffix[-1]) if self.suffix else run.mining_steps
        return {"order": ORDER_STEP, "sorted": SORT_STEP, "tree": TREE_STEP}[self.kind]

    def place(self, run: GrowthRun) -> tuple[int, ...]:
        """Puts it after all that it is worked out from."""
        if self.kind == "itemsets":
            return run.mining_steps, 30, self.number
        within = (20, 0) if self.kind == "patterns" else (10, len(self.suffix))
        return self.step(run), *within, self.kind == "tree", self.number

    def label(self, run: GrowthRun) -> Phrase:
        if self.kind == "sorted":
            basket, items = run.items.basket(self.number), run.items.set(run.task.baskets.basket(self.number))
            return say("{basket} {items}, sorted", "{basket} {items} 排序后", basket=basket, items=items)
        if not self.suffix:
            return {"order": ORDER, "tree": words.TREE}.get(self.kind, words.PATTERNS)
        it = run.items.listed(self.suffix)
        if self.kind == "patterns":
            return say("Patterns that end in {it}", "以 {it} 为后缀的频繁模式", it=it)
        return say(
            "{what} of {it}", "{it} 的{what}", what=words.BASE if self.kind == "base" else words.CONDITIONAL, it=it
        )


ORDER_NAME, TREE_NAME = Name("order"), Name("tree")
