"""The lessons of one-layer rules and networks."""

from __future__ import annotations

from nnstep.lessons.networks.work import NetworkWork
from nnstep.scenario.document import Document
from nnstep.scenario.networks.checks import read_setup


def start(document: Document) -> NetworkWork:
    return NetworkWork(read_setup(document.algorithm, document))
