"""nnstep works a perceptron, a network or Apriori step by step. `nnstep.run` is the way in from Python."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nnstep.api import Lesson, Problem, Step, Value, run

__all__ = ["Lesson", "Problem", "Step", "Value", "run"]


def __getattr__(name: str) -> Any:
    """Load the Python interface on first use, so that the command line never pays for it."""
    if name not in __all__:
        raise AttributeError(name)
    from nnstep import api

    return getattr(api, name)
