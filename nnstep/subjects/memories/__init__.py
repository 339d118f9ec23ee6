"""Associative memories."""

from nnstep.catalog import Subject
from nnstep.core.text import say

_MARKING = {"Exercise": "marking.Symmetry", "Questions": "marking.Parts"}
_VARIANTS = {"Recipe": "variants.DamagedProbes"}

SUBJECT = Subject(
    {"hopfield": {"Work": "hopfield.Hopfield", **_MARKING, **_VARIANTS}, "bam": {"Work": "bam.Bam", **_VARIANTS}},
    [say("Associative memories", "联想记忆网络")],
    other_names={
        "hopfield": ("discrete Hopfield", "dhnn", "离散型 Hopfield", "离散 Hopfield", "霍普菲尔德"),
        "bam": ("bidirectional associative memory", "Kosko", "双向联想记忆"),
    },
)
