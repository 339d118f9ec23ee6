"""The mistakes that can be made in an exercise which starts half-way."""

from __future__ import annotations

from dataclasses import dataclass

from nnstep.core.text import say
from nnstep.subjects.itemsets.slips import SLIPS, AprioriMistake
from nnstep.subjects.itemsets.task import Method


@dataclass(frozen=True)
class JoinsAny(Method):
    """Joins every two sets that differ in one item, wherever it stands."""


@dataclass(frozen=True)
class SwapsMarks(Method):
    """Takes closed for maximal, and maximal for closed."""


OWN_SLIPS = {
    "join-any": AprioriMistake(
        "连接不看前缀",
        say("Every two sets that differ in one item were joined.", "凡是只差一项的两个项集都作了连接。"),
        say("Join only those that differ in their last item.", "只有最后一项不同的两个项集才能连接。"),
        JoinsAny(),
    ),
    "closed-for-maximal": AprioriMistake(
        "闭项集与极大项集混淆",
        say("Closed and maximal were confused.", "把闭频繁项集和极大频繁项集弄反了。"),
        say(
            "A closed set has no superset of the same count; a maximal one has no frequent superset at all.",
            "闭项集没有计数相同的超集；极大频繁项集则没有任何频繁的超集。",
        ),
        SwapsMarks(),
    ),
}
EVERY_SLIP = SLIPS | OWN_SLIPS
