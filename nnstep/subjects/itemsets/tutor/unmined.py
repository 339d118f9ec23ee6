"""`why` on baskets with no threshold at all: nothing is mined, and any itemset or rule is measured."""

from __future__ import annotations

import re

from nnstep.catalog import work_class
from nnstep.core.problem import Fault, Problem
from nnstep.core.text import Phrase, say
from nnstep.page.working import working_table
from nnstep.reading.document import Document, fold
from nnstep.subjects.itemsets.lesson.explain import measured
from nnstep.subjects.itemsets.lesson.work import AprioriWork
from nnstep.subjects.itemsets.reading.keys import ADD_SUPPORT, RULE_CHOICES, RULE_THRESHOLDS, AprioriKeys
from nnstep.subjects.itemsets.rules import Rule
from nnstep.subjects.itemsets.tutor.reading import read_list_id
from nnstep.terms.term import Quantity
from nnstep.tutor.why import Explainer, Explanation


class Unmined(AprioriWork):
    """Only the single items are counted, so a file of any size will do."""

    stand_ins = {"Explainer": "tutor.unmined.Measurer"}


def open_if_bare(document: Document) -> Unmined | None:
    given = set(map(fold, document.data))
    if given.isdisjoint(("baskets", "records", "data")) or given & {"min_support", "min_count", *RULE_THRESHOLDS}:
        return None
    of_the_miner = work_class(document.algorithm).Keys.keys.keys() - AprioriKeys.keys.keys()
    idle = given & {*RULE_CHOICES, *of_the_miner}
    with document.blamed():
        return Unmined(document.with_keys({**dict.fromkeys(idle), "min_count": "1", "max_size": "1"}))


class Measurer(Explainer):
    work: Unmined

    def name(self, value: Quantity) -> Phrase:
        return value.symbol

    def explain(self, typed: str, depth: int) -> Explanation:
        run = self.work.run
        try:
            subject = run.items.subject(typed)
        except Problem:
            if re.match(r"\s*[\w-]+ ?[(（]", typed):
                return super().explain(typed, depth)
            if read_list_id(self.work, typed):
                cause = say("With no minimum support there are no lists.", "没有最小支持度，就得不到这个列表。")
                raise Problem(Fault(cause, ADD_SUPPORT)) from None
            raise
        if isinstance(subject, Rule):
            return Explanation(self, run.items.rule(subject), blocks=[measured(run, subject)])
        table = working_table([run.count(subject), run.support(subject)], self.work.digits)
        return Explanation(self, run.items.set(subject), blocks=[table])
