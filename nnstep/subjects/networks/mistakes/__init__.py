"""The classic mistakes. Each of these modules adds its own to `classic.SLIPS`."""

from nnstep.subjects.networks.mistakes import classic, optimising

__all__ = ["classic", "optimising"]
