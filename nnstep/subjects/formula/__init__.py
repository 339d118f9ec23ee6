"""Any formula that a course can type, with its gradients."""

from nnstep.catalog import Subject
from nnstep.core.text import say

SUBJECT = Subject(
    {
        "formula": {
            "Work": "work.Formula",
            "Index": "tutor.FormulaIndex",
            "Questions": "tutor.FormulaQuestions",
            "WhatIf": "tutor.FormulaWhatIf",
            "Recipe": "variants.FormulaRedraw",
        }
    },
    [say("Formulas and their gradients", "公式与梯度")],
    other_names={"formula": ("formulas", "expression", "公式", "表达式")},
)
