"""One exercise's terms applied to a sheet: its lines named, marked under the right conventions, and graded."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from nnstep.core.text import Phrase, say
from nnstep.page.work import Work
from nnstep.tutor.assignment import Assignment, marking_keys
from nnstep.tutor.conventions import Conventions, as_keys
from nnstep.tutor.grades import graded
from nnstep.tutor.marker import Marker, marker_of
from nnstep.tutor.marks import Marked
from nnstep.tutor.naming import Naming

_COPIED = say(
    "The sheet fits another variant, so nothing is carried.", "这份答案与另一份题目相符，因此不按承前错误给分。"
)


class Grader:
    def __init__(self, work: Work, *, handed_out: bool = False) -> None:
        """A variant that was handed out had a worksheet, which printed every convention and so fixed it."""
        places = marking_keys(work).places
        self.marker, self.handed_out = marker_of(work, places), handed_out
        self.work, self.naming = self.marker.work, Naming(self.marker)
        self._conventions, self._assignments = Conventions(self.marker, places), cache(self._assignment)

    @staticmethod
    def _assignment(marker: Marker, columns: tuple[str, ...]) -> Assignment:
        return Assignment(marker.work, marker.exercise.index, columns)

    @property
    def assignment(self) -> Assignment:
        return self._assignments(self.marker, ())

    def mark(self, answers: Mapping[str, Any], columns: Sequence[str] = (), *, advise: bool = False) -> Marked:
        """`columns` are the questions of a form. With `advise`, fixed conventions are tried too, for a note."""
        own = self._conventions.read(answers, {})
        reading = own if self.handed_out else self._conventions.best(answers, own)
        notes = [_another_convention(reading.keys)] if reading.keys else []
        if advise and reading.marked.wrong:
            other = self._conventions.best(answers, own, fixed_too=True)
            notes += [] if other.marked.wrong else [_fixed_convention(other.keys)]
        assignment = self._assignments(reading.marker, tuple(filter(reading.marker.knows, columns)))
        marked = replace(reading.marked, notes=notes, parts=graded(assignment, reading.marked))
        if self.handed_out or assignment.keys.ask:
            answered = {key for mark in (*marked.marks, *marked.implied) for key in mark.ids}
            on_sheet = {blank.id for blank in assignment.blanks if assignment.has_room_for(blank.role)}
            marked = replace(marked, unanswered=len((on_sheet | assignment.asked.keys()) - answered))
        return marked

    def as_copied(self, marked: Marked, theirs: Marked) -> Marked:
        """The marks of a sheet that fits another variant: nothing is carried, and what fits that one earns nothing."""
        marks = [m.judged("wrong", notes=[_COPIED]) if m.verdict == "carried" else m for m in marked.marks]
        marked = replace(marked, marks=[replace(mark, mistakes=(), workings=tuple) for mark in marks])
        fitting = {
            each.id for mark in (*theirs.marks, *theirs.implied) for each in mark.answered if each.verdict != "wrong"
        }
        return replace(marked, parts=graded(self.assignment, marked, fitting))


def _another_convention(keys: Mapping[str, Any]) -> Phrase:
    return say(
        "This work follows another convention, and is marked by it. The scenario would too, with {keys}.",
        "这份答案采用了另一种约定，已按该约定批改。在例题中写上 {keys}，即可得到同样的结果。",
        keys=as_keys(keys),
    )


def _fixed_convention(keys: Mapping[str, Any]) -> Phrase:
    return say(
        "Every answer would be right with {keys}, but this exercise fixes its own convention.",
        "若改用 {keys}，这些答案全都正确；但本题已规定了自己的约定。",
        keys=as_keys(keys),
    )
