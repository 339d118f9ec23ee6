"""Places for edge labels. Each lies along its own edge, clear of the others and, if it can, of lines."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from nnstep.writers.drawing.geometry import Segment, along, length, near

ARROW = 10.0
"""Room left at each end of an edge."""
SHARES = (0.12, 0.88, 0.25, 0.75, 0.0, 1.0, 0.06, 0.94, 0.19, 0.81, 0.33, 0.67, 0.41, 0.59, 0.5)
"""How far along an edge a label may sit, best first. Edges between two ranks cross most in the middle."""


def place_labels(
    lines: Sequence[Sequence[complex]], widths: Sequence[float], height: float
) -> tuple[dict[int, Segment], int]:
    """The stretch of its line that each label covers, and how many labels found no clear place."""
    options = {n: _options(n, lines, width, height) for n, width in enumerate(widths) if width}
    placed: dict[int, Segment] = {}
    crowded = 0
    for n in sorted(options, key=lambda n: sum(not crossings for crossings, _ in options[n])):
        clear = [
            (crossings, spot)
            for crossings, spot in options[n]
            if not any(near(spot, other, height) for other in placed.values())
        ]
        crowded += not clear
        placed[n] = min(clear or options[n], key=lambda option: option[0])[1]
    return placed, crowded


def _options(number: int, lines: Sequence[Sequence[complex]], width: float, height: float) -> list[tuple[int, Segment]]:
    """Each place for a label, with the number of other lines that it would hide. A bend counts as two."""
    line = lines[number]
    others = [segment for n, other in enumerate(lines) if n != number for segment in pairwise(other)]
    slack = length(line) - width - 2 * ARROW
    options = []
    for share in SHARES:
        start = ARROW + share * slack
        spot = along(line, start), along(line, start + width)
        bent = abs(along(line, start + width / 2) - sum(spot) / 2) > 1
        hidden = sum(near(spot, other, height / 2) for other in others)
        options.append((hidden + 2 if bent else hidden, spot))
    return options
