"""Marking a sheet that goes by way of gradients, where the lesson does not."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from nnstep.catalog import open_work
from nnstep.core.problem import Problem
from nnstep.page.work import Work
from nnstep.subjects.networks.lesson.work import NetworkWork
from nnstep.subjects.networks.reading.gradients import may_name_gradient
from nnstep.tutor.marker import Marker
from nnstep.tutor.marks import Marked


class NetworkMarker(Marker):
    def __init__(self, work: Work, places: int | None = None) -> None:
        super().__init__(work, places)
        self._given = work, places

    def mark_readable(self, answers: Mapping[str, Any], *, diagnose: bool = True) -> Marked:
        """A student who writes gradients goes on from them, so the weights must be able to carry a wrong one."""
        unshown = isinstance(self.work, NetworkWork) and not self.work.context.shows_gradients
        if unshown and any(self._is_gradient(typed) for typed, answer in answers.items() if answer):
            return self._by_gradients.mark_readable(answers, diagnose=diagnose)
        return super().mark_readable(answers, diagnose=diagnose)

    def _is_gradient(self, typed: str) -> bool:
        with suppress(Problem):
            return may_name_gradient(typed) and any(value.role == "gradient" for value in self.meaning(typed) or ())
        return False

    @cached_property
    def _by_gradients(self) -> Marker:
        """Of the same run, in which each update reads its gradient."""
        work, places = self._given
        return Marker(open_work(work.document.with_keys({"ask": "gradients"})), places)
