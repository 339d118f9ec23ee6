"""Where an Apriori scenario starts: from baskets, from one level's frequent sets, or from given counts."""

from __future__ import annotations

from nnstep.core.problem import refuse
from nnstep.page.work import Work
from nnstep.reading.document import Document, fold
from nnstep.reading.fields import needless
from nnstep.subjects.itemsets.halfway.keys import StartKeys
from nnstep.subjects.itemsets.lesson.work import AprioriWork
from nnstep.subjects.itemsets.slips import HALFWAY_SLIPS


class Apriori(AprioriWork):
    Keys = StartKeys

    @classmethod
    def start(cls, document: Document) -> Work:
        given = set(map(fold, document.data))
        if "frequent" in given:
            from nnstep.subjects.itemsets.halfway.joining import JoinWork

            return JoinWork(document)
        if "counts" in given:
            from nnstep.subjects.itemsets.halfway.counting import CountsWork

            return CountsWork(document)
        work = cls(document)
        refuse([needless(("total",), "`counts`")] if "total" in given else [])
        refuse([needless(("slip",), "`frequent` / `counts`")] if work.keys.slip in HALFWAY_SLIPS else [])
        return work
