"""Printed symbols written as a scenario's keys: `θ: 0.5`, `l: 0.9`, `w14: 0.2`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from nnstep.core.problem import Problem
from nnstep.reading.document import fold
from nnstep.subjects.networks import notation
from nnstep.subjects.networks.reading.values import symbols as read_notation
from nnstep.terms.names import canonical

_KEYS = {
    "rate": "learning_rate",
    "momentum": "momentum",
    "weight": "weights",
    "history": "weights",
    "bias": "bias",
    "threshold": "threshold",
}
"""The key that gives the values of each role."""
_NOT_GIVEN = ("input", "target", "output", "net")


def key_of_symbol(typed: str, data: Mapping[str, Any], *, one_layer: bool) -> str | None:
    """The key that this symbol stands for in the scenario's notation, as `--set` would name it.

    It is "" for a symbol of something else, such as the target, and None if the notation has no such symbol.
    """
    chosen: dict[str, str] = {}
    for name in ("book", "notation"):
        with suppress(Problem):  # A wrong one is reported with the other keys.
            chosen |= read_notation(next((value for key, value in data.items() if fold(key) == name), {}))
    symbols = notation.in_force("", chosen, one_layer=one_layer)
    name = canonical(typed).removesuffix("(0)")
    roles = {canonical(symbols[role]): role for role in (*_NOT_GIVEN, *_KEYS) if symbols[role]}
    if name in roles:
        return _KEYS.get(roles[name], "")
    parameters = {canonical(s) for role, s in symbols.items() if role.endswith(("weight", "bias", "threshold"))}
    numbered = re.fullmatch(r"(\D+?)\^?\d[\d,]*", name)
    return f"weights.{typed}" if numbered and numbered[1] in parameters else None
