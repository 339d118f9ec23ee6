"""The Apriori lesson: the baskets, each level's join, prune and count, and then the rules."""

from __future__ import annotations

from nnstep.lessons.apriori.work import AprioriWork
from nnstep.scenario.document import Document

__all__ = ["AprioriWork", "start"]


def start(document: Document) -> AprioriWork:
    return AprioriWork(document)
