"""The starter for Apriori."""

from __future__ import annotations

from collections.abc import Sequence

from nnstep.core.text import Language, say
from nnstep.reading.starter import Line, Starter


class AprioriStarter(Starter):
    def lines(self, language: Language) -> Sequence[Line]:
        return (
            ("min_support: 50%", say("A share; or a count, from 2 up.", "最小支持度；也可写支持度计数（不小于 2）。")),
            (
                "min_confidence: 70%",
                say("Leave it out for the itemsets alone.", "最小置信度；只求频繁项集时删去这一行。"),
            ),
            (
                "baskets:\n  - A, C, D\n  - B, C, E\n  - A, B, C, E\n  - B, E",
                say("One a line, with commas between its items.", "每行一个事务，各项之间用逗号分隔。"),
            ),
        )
