"""How each tone looks on paper. Tones differ in their outline too, so a photocopy keeps them apart."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from nnstep.page.figures import Tone

LARGEST = 1e150
"""A diverging run is drawn up to here. Beyond it, the arithmetic of the axes would overflow."""


@dataclass(frozen=True)
class Look:
    ink: str
    fill: str
    line: Literal["solid", "dashed", "dotted", "dashdot"]
    weight: float
    """Of the outline, in points."""


LOOKS: dict[Tone, Look] = {
    "plain": Look("#1f2933", "#f4f6f9", "solid", 0.9),
    "changed": Look("#0b5cad", "#e3effb", "dashdot", 1.7),
    "right": Look("#146c36", "#e2f4e7", "solid", 2.0),
    "wrong": Look("#b3261e", "#fdecea", "dashed", 1.1),
    "muted": Look("#6b7280", "#ffffff", "dotted", 0.9),
}
