"""Competitive learning: self-organising maps and learning vector quantisation."""

from nnstep.catalog import Subject
from nnstep.core.text import say

_MARKING = {
    "Index": "marking.Units",
    "Exercise": "marking.AnyWinner",
    "Marker": "marking.NamedWinner",
    "Questions": "marking.Parts",
}

SUBJECT = Subject(
    {"som": {"Work": "som.Som", **_MARKING}, "lvq": {"Work": "lvq.Lvq", **_MARKING}},
    [say("Competitive learning", "竞争学习")],
    other_names={
        "som": (
            *("Kohonen", "sofm", "self-organising map", "self-organizing map", "competitive", "winner-take-all"),
            *("自组织映射", "自组织特征映射", "竞争", "胜者为王"),
        ),
        "lvq": ("lvq1", "learning vector quantisation", "learning vector quantization", "学习向量量化", "学习矢量量化"),
    },
)
