"""Where a step's scenes stand on the screen: beside the working, beneath it, or nowhere. The working comes first."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from nnstep.page.blocks import Section, Table
from nnstep.page.live import Live
from nnstep.writers.terminal.lines import Line, length, padded
from nnstep.writers.terminal.pen import Pen
from nnstep.writers.terminal.scenes import draw_scene
from nnstep.writers.terminal.tables import TableLines

USUAL_WIDTH = 80
"""Any working is readable in so many columns."""
AMPLE_ROWS, LEAST_ROWS = 20, 10
"""The rows of working that a scene beneath it should leave in view; and must, unless it is asked for."""
SQUEEZED_WIDTH, SQUEEZED_ROWS = 40, 4
"""The room that is left to the working by a scene that is asked for."""
PROSE_WIDTHS = 45, 30
"""A column of words is given the first of these if there is room, and reads well enough in the second."""
TALLEST = 24


class Room(NamedTuple):
    width: int
    height: int


class Stage:
    """One step's scenes, arranged for one size of screen. Those after the first are shown if there is room."""

    def __init__(self, section: Section, lives: Sequence[Live], pen: Pen, screen: Room, *, asked: bool) -> None:
        self._pen, self._screen = pen, screen
        self.working = screen
        """The room that is left to the working."""
        self.shown: list[tuple[Live, Room]] = []
        if not lives:
            return
        tables = [TableLines(block, pen, screen.width) for block in section.blocks if isinstance(block, Table)]
        whole, needed = (
            max([SQUEEZED_WIDTH, *(table.width_needed(prose) + 1 for table in tables)]) for prose in PROSE_WIDTHS
        )
        usual = min(screen.width * 5 // 8, USUAL_WIDTH)  # The same for most steps, so that their scenes stay put.
        tries = [(self._beside, width) for width in (max(whole, usual), max(needed, usual), needed)]
        tries += [(self._beneath, AMPLE_ROWS), (self._beside, min(needed, USUAL_WIDTH)), (self._beneath, LEAST_ROWS)]
        if asked:
            tries += [(self._beneath, SQUEEZED_ROWS), (self._beside, SQUEEZED_WIDTH)]
        for arrange, kept in tries:
            arrange(lives, kept)
            if self.shown:
                break

    def _rows(self, live: Live, room: Room) -> int:
        return len(draw_scene(live, 0, self._pen, *room)) if min(room) > 0 else 0

    def _beside(self, lives: Sequence[Live], kept: int) -> None:
        """Put as many as fit to the right of working that keeps so many columns."""
        height = self._screen.height
        for live in lives:
            room = Room(self._screen.width - kept - 1, min(height, TALLEST))
            if not (rows := self._rows(live, room)):
                break
            self.shown.append((live, room))
            self.working, height = Room(kept, self._screen.height), height - rows - 1

    def _beneath(self, lives: Sequence[Live], kept: int) -> None:
        """Put the first, if it fits, under working that keeps so many rows; and the second to its right, if both do."""
        first, (width, height) = lives[0], self._screen
        room = Room(width, min(height - min(kept, LEAST_ROWS) - 1, TALLEST))
        ways = [[(first, room)]]
        for second in lives[1:2]:
            if taken := max(map(length, draw_scene(second, 0, self._pen, *room)), default=0):
                ways.insert(0, [(first, room._replace(width=width - taken - 2)), (second, room._replace(width=taken))])
        for way in ways:
            rows = [self._rows(*each) for each in way]
            if min(rows) > 0 and max(rows) < height - kept:
                self.shown, self.working = way, Room(width, height - max(rows) - 1)
                return

    def draw(self, working: list[Line], moment: int) -> list[Line]:
        """The working's lines, with the scenes as they are at this moment."""
        scenes = [[[], *draw_scene(live, moment, self._pen, *room)] for live, room in self.shown]
        if self.working.width != self._screen.width:
            return _side_by_side(working, self.working.width, [line for scene in scenes for line in scene][1:])
        if len(scenes) > 1:
            scenes = [_side_by_side(scenes[0], self.shown[0][1].width, scenes[1])]
        return [*working, *[[]] * (self.working.height - len(working)), *(line for scene in scenes for line in scene)]


def _side_by_side(left: Sequence[Line], width: int, right: Sequence[Line]) -> list[Line]:
    return [padded(one or [], width + 1) + (other or []) for one, other in zip_longest(left, right)]
