"""Threshold units that are designed, not trained, to compute a logical function."""

from nnstep.catalog import Subject
from nnstep.core.text import say

_DESIGN = {
    "Work": "lesson.Design",
    "Explainer": "questions.DesignExplainer",
    "Questions": "questions.DesignQuestions",
    "Marker": "marking.DesignMarker",
    "Recipe": "variants.DesignRecipe",
}

SUBJECT = Subject(
    {"design": _DESIGN},
    [say("Threshold units by design", "阈值神经元的设计")],
    other_names={
        "design": ("McCulloch-Pitts", "McCulloch–Pitts", "M-P", "MP 模型", "MP 神经元", "threshold logic", "阈值逻辑")
    },
)
