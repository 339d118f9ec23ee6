"""Associative memories."""

from nnstep.catalog import Subject
from nnstep.core.text import say

SUBJECT = Subject(
    {"hopfield": {"Work": "hopfield.Hopfield"}},
    [say("Associative memories", "联想记忆网络")],
    other_names={"hopfield": ("discrete Hopfield", "dhnn", "离散型 Hopfield", "离散 Hopfield", "霍普菲尔德")},
)
