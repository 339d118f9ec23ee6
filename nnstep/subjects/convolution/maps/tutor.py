"""What is asked of a convolution, and how its maps are named as wholes."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from nnstep.core.maths import Symbol
from nnstep.core.text import Phrase
from nnstep.page.blocks import Section
from nnstep.subjects.convolution.maps.describing import side_by_side
from nnstep.subjects.convolution.maps.lesson import Convolution
from nnstep.subjects.convolution.maps.parts import in_view
from nnstep.terms.term import Quantity, Step
from nnstep.tutor.exercise import Exercise
from nnstep.tutor.lookup import Index
from nnstep.tutor.questions import MOST_VALUES, Part, Questions

MOST_IN_VIEW = 50


class MapIndex(Index):
    def place(self, value: Quantity) -> tuple[float, ...]:
        """Several maps are written one after another."""
        channels = value.symbol.argument if isinstance(value.symbol, Symbol) else ""
        return *map(int, filter(None, channels.split(","))), *value.at

    def groups(self, step: Step) -> dict[str, list[Quantity]]:
        """`output@2` is what layer 2 gives. A map's letter needs no layer above it, since its step says that."""
        groups: dict[str, list[Quantity]] = {}
        for value in sorted(values := self.work.values(step), key=self.place):
            symbol = value.symbol
            assert isinstance(symbol, Symbol)
            channel = f"({symbol.argument})" if symbol.argument else ""
            names = {symbol.base, symbol.base + channel, symbol.base + symbol.below + channel}
            for name in names | ({"output", "y", "输出"} if value.role == values[-1].role else set()):
                groups.setdefault(name, []).append(value)
        return groups


class MapQuestions(Questions):
    work: Convolution

    @cached_property
    def parts(self) -> Mapping[str, Part]:
        roles = self.work.roles
        convolution = Part(roles["convolution"], ("convolution",), ("channel",))
        return {"convolution": convolution, **{role: Part(roles[role], (role,)) for role in ("activation", "pooling")}}

    def kept_in_view(self, section: Section) -> list[Phrase]:
        """A quiz has no picture, so the layer's input is written out, if it is small."""
        work, kept = self.work, super().kept_in_view(section)
        image = work.layers[(section.step or 1) - 1].image
        is_small = sum(len(row) for channel in image for row in channel) <= MOST_IN_VIEW
        return [side_by_side(work.board, image, work.keys), *kept] if is_small else kept

    def on_sheet(self) -> list[Quantity]:
        """Of a large map, the cells that the worksheet has."""
        steps = range(1, self.work.reach(MOST_VALUES) + 1)
        return [value for step in steps for value in in_view(self.work.values(step))][:MOST_VALUES]


class MapExercise(Exercise):
    @cached_property
    def has_thresholds(self) -> bool:
        """After a ReLU or a max pool, 0 is an everyday answer, and may be carried like any other."""
        return True
