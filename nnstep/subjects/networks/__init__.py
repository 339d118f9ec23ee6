"""One-layer learning rules, back-propagation, other kinds of network, and ensembles.

Begin with `perceptron.py` and `backprop.py`, and then `units.py` and `optimisers.py`, which both use.
"""

from nnstep.catalog import Subject
from nnstep.core.text import say
from nnstep.reading.document import Document

_RULES = ("perceptron", "hebb", "delta", "lms")
"""The names in `rules.RULES`, which is loaded only when one of them is used."""
_NETWORK = {
    "Work": "lesson.work.NetworkWork",
    "Index": "tutor.wide.WideIndex",
    "Exercise": "tutor.exercise.NetworkExercise",
    "Marker": "tutor.marker.NetworkMarker",
    "Questions": "tutor.lookup.NetworkQuestions",
    "WhatIf": "tutor.what_if.NetworkWhatIf",
    "Recipe": "homework.recipe.NetworkRecipe",
    "Starter": "reading.starter.NetworkStarter",
}
_ENSEMBLE = _NETWORK | {
    "Work": "ensembles.work.EnsembleWork",
    "Index": "tutor.lookup.LearningIndex",
    "Exercise": "tutor.exercise.LearningExercise",
    "WhatIf": "tutor.what_if.LearningWhatIf",
    "Recipe": "ensembles.recipe.EnsembleRecipe",
}


def _topic(document: Document) -> int:
    if document.algorithm in _RULES:
        return 0 if document.algorithm == "perceptron" else 1
    return 3 if "network" in document.data or document.algorithm == "ensemble" else 2


SUBJECT = Subject(
    algorithms=dict.fromkeys((*_RULES, "backprop", "forward"), _NETWORK) | {"ensemble": _ENSEMBLE},
    topics=[
        say("The perceptron", "感知器"),
        say("Other one-layer rules", "其他单层学习规则"),
        say("Feed-forward networks and back-propagation", "前馈网络与反向传播"),
        say("Other kinds of network, and ensembles", "其他类型的网络与集成"),
    ],
    topic_of=_topic,
    place=1,
    other_names={
        "perceptron": ("感知器", "感知机", "离散感知器", "单层感知器", "单层感知机", "discrete perceptron"),
        "hebb": ("hebbian", "赫布"),
        "delta": ("δ", "连续感知器"),
        "lms": ("adaline", "widrow-hoff", "LMS (Widrow-Hoff)", "最小均方", "自适应线性单元", "自适应线性神经元"),
        "backprop": (
            "bp",
            "back-propagation",
            "反向传播",
            "误差反向传播",
            "误差反向传播（BP）",
            "误差逆传播",
            "误差反传",
        ),
        "forward": ("forward pass", "forward propagation", "正向传播", "前向传播"),
        "ensemble": ("ensemble of networks", "集成", "神经网络集成"),
    },
)
