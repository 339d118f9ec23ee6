"""Things in a row, each as near to where it would like to be as its neighbours allow."""

from __future__ import annotations

from collections.abc import Sequence


def nearest(wishes: Sequence[float], offsets: Sequence[float], pulls: Sequence[float]) -> list[float]:
    """Places no closer together than the offsets, by pooling adjacent violators. A pull weighs a wish."""
    pools: list[tuple[float, float, int]] = []
    for wish, offset, pull in zip(wishes, offsets, pulls, strict=True):
        shift, count = wish - offset, 1
        while pools and pools[-1][0] > shift:
            other, weight, members = pools.pop()
            shift = (shift * pull + other * weight) / (pull + weight)
            pull, count = pull + weight, count + members
        pools.append((shift, pull, count))
    shifts = [shift for shift, _, count in pools for _ in range(count)]
    return [shift + offset for shift, offset in zip(shifts, offsets, strict=True)]
