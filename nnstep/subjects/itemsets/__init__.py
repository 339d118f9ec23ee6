"""Frequent itemsets and association rules."""

from nnstep.catalog import Subject
from nnstep.core.text import say

_APRIORI = {
    "Work": "start.Apriori",
    "Index": "tutor.lookup.AprioriIndex",
    "Explainer": "tutor.lookup.AprioriExplainer",
    "WhatIf": "tutor.lookup.AprioriWhatIf",
    "Exercise": "tutor.exercise.AprioriExercise",
    "Marker": "tutor.lists.AprioriMarker",
    "Questions": "tutor.questions.AprioriQuestions",
    "Recipe": "variants.AprioriRecipe",
    "Starter": "reading.starter.AprioriStarter",
}
_FP_GROWTH = _APRIORI | {
    "Work": "growth.work.GrowthWork",
    "Explainer": "growth.tutor.questions.GrowthExplainer",
    "Exercise": "growth.tutor.marker.GrowthExercise",
    "Marker": "growth.tutor.marker.GrowthMarker",
    "Questions": "growth.tutor.questions.GrowthQuestions",
    "Recipe": "growth.variants.GrowthRecipe",
}
_CONTINGENCY = {"Work": "contingency.work.Contingency"} | {
    name: f"contingency.tutor.Contingency{name}" for name in ("Index", "Exercise", "Marker", "Questions")
}

SUBJECT = Subject(
    {"apriori": _APRIORI, "fp-growth": _FP_GROWTH, "contingency": _CONTINGENCY},
    [say("Association rules", "关联规则")],
    runs_files="apriori",
    other_names={
        "apriori": (
            "association rules",
            "关联规则",
            "先验",
            "frequent itemsets and association rules",
            "频繁项集与关联规则",
        ),
        "fp-growth": ("FP-tree", "frequent pattern growth", "FP 增长", "FP 树", "频繁模式增长", "频繁模式树"),
        "contingency": ("contingency table", "chi-square", "列联表", "相依表", "卡方检验"),
    },
)
