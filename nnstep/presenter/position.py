"""Where a presentation stands, and the moves that it can make. It knows nothing of keys or screens."""

from __future__ import annotations

from bisect import bisect_right

from nnstep.page.blocks import Equation, Table
from nnstep.page.lesson import Lesson
from nnstep.page.live import lives
from nnstep.page.work import Work
from nnstep.presenter.changes import mark_changes
from nnstep.presenter.reveals import Reveal, has_answers, reveals
from nnstep.presenter.route import Place, Route


class Position:
    """The section on screen, and how much of it is revealed. A move that raises a Problem changes neither."""

    def __init__(self, lesson: Lesson) -> None:
        self.original = self.route = Route(lesson, lesson.work)
        self.settings: list[str] = []
        """The what-ifs in force, as they were typed."""
        self.route.look_ahead()
        self.go(self.route.start())

    def go(self, place: Place, *, finished: bool = False, route: Route | None = None) -> None:
        """Move to the start of a section; or, if `finished`, to its end."""
        route = route or self.route
        section = route.section(place)
        if route is not self.original and self.original.nearest(place) == place:
            section = mark_changes(section, self.original.section(place))
        self.lives, self.route, self.place, self.section = lives(section), route, place, section
        self.reveals = reveals(section)
        self.index = len(self.reveals) - 1 if finished else 0

    @property
    def reveal(self) -> Reveal:
        return self.reveals[self.index]

    @property
    def finished(self) -> bool:
        return self.index == len(self.reveals) - 1

    @property
    def ended(self) -> bool:
        return self.finished and self.place.part == "closing" and self.route.after(self.place) is None

    def forward(self) -> None:
        if not self.finished:
            self.index += 1
        elif place := self.route.after(self.place):
            self.go(place)

    def back(self) -> None:
        if self.index:
            self.index -= 1
        else:
            self.previous()

    def finish(self) -> None:
        """Show the rest of this section; or, if it is all shown, the whole of the next."""
        if not self.finished:
            self.index = len(self.reveals) - 1
        elif place := self.route.after(self.place):
            self.go(place, finished=True)

    def previous(self) -> None:
        if place := self.route.before(self.place):
            self.go(place, finished=True)

    def suppose(self, work: Work, setting: str) -> None:
        """Switch to the run that a what-if gave, and stay at the same row."""
        route = Route(self.original.lesson, work)
        route.look_ahead()
        self._switch(route)
        self.settings.append(setting)

    def restore(self) -> None:
        """Drop every what-if, and stay at the same row."""
        self._switch(self.original)
        self.settings.clear()

    def _switch(self, route: Route) -> None:
        reveal, finished = self.reveal, self.finished
        self.go(route.nearest(self.place), finished=finished, route=route)
        if not finished:
            self.index = max(0, bisect_right(self.reveals, reveal) - 1)

    def target(self) -> str:
        """What `why` should explain: the latest row on screen that names something."""
        for b, block in reversed(list(enumerate(self.section.blocks[: self.reveal.block + 1]))):
            if isinstance(block, Equation) and block.about:
                return block.about
            if isinstance(block, Table):
                partly = b == self.reveal.block and has_answers(block)
                for row in reversed(block.rows[: self.reveal.row + 1] if partly else block.rows):
                    if row.about or row.values:
                        return row.about or row.values[-1].id
        return ""

    def moment(self) -> int:
        """How far the section's scenes have come."""
        block, row, answered = self.reveal
        if not self.lives or block < 0:
            return 0
        return self.lives[0].moment(block, row if has_answers(self.section.blocks[block]) else None, answered)
