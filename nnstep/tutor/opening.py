"""What a command or a call names: one scenario, or a paper of several."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nnstep.catalog import is_paper, open_work
from nnstep.page.work import Work
from nnstep.reading.document import Document

if TYPE_CHECKING:
    from nnstep.tutor.exams.paper import Paper


def open_exercise(document: Document) -> Work | Paper:
    if not is_paper(document):
        return open_work(document)
    from nnstep.tutor.exams.paper import Paper  # A lesson starts sooner without it.

    return Paper(document)


def open_for_id(document: Document, typed: str) -> tuple[Work, str]:
    """The work that an id is about, and the id within it."""
    from nnstep.tutor.exams.paper import Paper
    from nnstep.tutor.why import open_to_explain

    return Paper(document).named(typed) if is_paper(document) else (open_to_explain(document), typed)
