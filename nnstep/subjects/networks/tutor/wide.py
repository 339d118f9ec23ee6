"""Finding one value of a wide network without naming all the others, of which there may be a million."""

from __future__ import annotations

from nnstep.subjects.networks.lesson.closing import final_values
from nnstep.subjects.networks.lesson.gradients import step_values
from nnstep.subjects.networks.lesson.work import NetworkWork
from nnstep.subjects.networks.training.tracer import Units
from nnstep.subjects.networks.tutor.lookup import NetworkIndex
from nnstep.terms.names import canonical, split_id
from nnstep.terms.term import Quantity, Step

MOST_PARTS = 16
"""After so many, it is quicker to name every value."""


def _is_a_parameter(value: Quantity) -> bool:
    """Or a parameter's gradient or change. These stand at (layer, unit, column)."""
    return len(value.at) == 3


class WideIndex(NetworkIndex):
    """For a wide network, it hands each question on to the index of just those units that the question is about."""

    def __init__(self, work: NetworkWork) -> None:
        super().__init__(work)
        self._parts: dict[Units, NetworkIndex] = {}

    def resolve(self, typed: str) -> list[Quantity]:
        if part := self._for_name(typed):
            first, *others = found = part.resolve(typed)
            if not (others and _is_a_parameter(first)):  # A part has only some of a matrix.
                return found
        return super().resolve(typed)

    def knows(self, typed: str) -> bool:
        return part.knows(typed) if (part := self._for_name(typed)) else super().knows(typed)

    def near(self, value: Quantity | None = None) -> NetworkIndex:
        units = {(value.at[0], value.at[1] - 1)} if value and _is_a_parameter(value) else set()
        return self._part(units) or self

    def _for_name(self, typed: str) -> NetworkIndex | None:
        """A parameter's name holds its unit's number."""
        context, name = self.work.context, canonical(split_id(typed)[0])
        if not context.is_wide:
            return None
        units = ((layer.number, row) for layer in context.layers for row in range(layer.size))
        return self._part({unit for unit in units if str(context.names.number(*unit)) in name})

    def _part(self, units: set[tuple[int, int]]) -> NetworkIndex | None:
        """It has two units of each layer besides, so that every vector is there, and is seen to be one."""
        context = self.work.context
        if not context.is_wide:
            return None
        chosen = frozenset(units | {(layer.number, row) for layer in context.layers for row in range(layer.size)[:2]})
        if chosen not in self._parts and (len(self._parts) < MOST_PARTS or not units):
            self._parts[chosen] = _Part(self.work, chosen)
        return self._parts.get(chosen)


class _Part(NetworkIndex):
    """Every unit's net, output and signal, but only some units' parameters."""

    def __init__(self, work: NetworkWork, units: Units) -> None:
        super().__init__(work)
        self._units = units

    def _worked(self, step: Step) -> list[Quantity]:
        context = self.work.context
        self.work.each_value(step)  # It trains that far, and reports a value that does not exist.
        return list(final_values(context, self._units) if step == "final" else step_values(context, step, self._units))

    def _reads_givens(self, value: Quantity) -> bool:
        """The other units' sums would only bring those units' weights."""
        return value.role not in ("net", "signal") or (value.at[0], value.at[1] - 1) in self._units

    def cells(self, layer: int, slot: str) -> list[tuple[int, int]]:
        return self.work.context.model.cells(layer, slot, sorted(row for n, row in self._units if n == layer))
