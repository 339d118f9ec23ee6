"""nnstep works a perceptron, a network or Apriori step by step. From Python, use `run`, `check` and `why`."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nnstep.api.lessons import Lesson, Step, Value, run
    from nnstep.api.marks import Answer, ClassMarks, Marks, check
    from nnstep.api.reasons import Why, why
    from nnstep.core.problem import Problem

__all__ = ["Answer", "ClassMarks", "Lesson", "Marks", "Problem", "Step", "Value", "Why", "check", "run", "why"]
_HOMES = {
    "api.lessons": ("Lesson", "Step", "Value", "run"),
    "api.marks": ("Answer", "ClassMarks", "Marks", "check"),
    "api.reasons": ("Why", "why"),
    "core.problem": ("Problem",),
}


def __getattr__(name: str) -> Any:
    """Load the Python interface on first use, so that the command line never pays for it."""
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"nnstep.{module}"), name)
    raise AttributeError(name)
