"""Which pages a scenario or a paper gives. The command and `nnstep.run` both come this way."""

from __future__ import annotations

from nnstep.core.text import Language
from nnstep.page.lesson import Detail, Lesson
from nnstep.page.work import Work
from nnstep.tutor.assignment import Assignment
from nnstep.tutor.exams.pages import PaperPages
from nnstep.tutor.exams.paper import Paper
from nnstep.tutor.tasks import Task


def to_hand_out(
    work: Work | Paper, language: Language, steps: str | None, detail: Detail, worksheet: bool, question: bool
) -> Lesson:
    """The question, or the worksheet; of a paper that is asked for neither, the key."""
    if isinstance(work, Paper):
        pages = PaperPages(work, language)
        return pages.questions() if question else pages.to_hand_out() if worksheet else pages.key()
    task = Task(Assignment(work), language)
    return task.as_lesson() if question else task.worksheet(steps, detail)
