"""The classic mistakes. Each of these modules adds its own to `classic.SLIPS`."""

from nnstep.subjects.networks.mistakes import classic, optimising, perceptrons

__all__ = ["classic", "optimising", "perceptrons"]
