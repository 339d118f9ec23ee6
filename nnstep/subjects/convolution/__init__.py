"""Convolutional networks: the sizes of their layers, and convolution and pooling cell by cell."""

from nnstep.catalog import Subject
from nnstep.core.text import say

SUBJECT = Subject(
    {
        "shapes": {
            "Work": "sizes.lesson.Shapes",
            "Index": "sizes.tutor.ShapeIndex",
            "Marker": "sizes.tutor.ShapeMarker",
            "Questions": "sizes.tutor.ShapeQuestions",
            "Recipe": "sizes.variants.ShapeRedraw",
        },
        "convolution": {
            "Work": "maps.lesson.Convolution",
            "Index": "maps.tutor.MapIndex",
            "Questions": "maps.tutor.MapQuestions",
            "Exercise": "maps.tutor.MapExercise",
        },
    },
    [say("Convolution, and the sizes of layers", "卷积与各层的尺寸")],
    other_names={
        "shapes": ("shape", "sizes", "layer sizes", "parameter count", "输出尺寸", "参数量"),
        "convolution": ("conv", "cnn", "pooling", "卷积", "池化", "卷积与池化"),
    },
)
