"""A figure drawn by matplotlib, the same whatever the user's own matplotlib settings."""

from __future__ import annotations

from functools import cache
from io import BytesIO
from pathlib import Path
from textwrap import fill
from typing import Any, Literal

import matplotlib.figure
import matplotlib.style
from matplotlib.font_manager import fontManager
from matplotlib.text import Text

from nnstep.core.text import Language
from nnstep.page.figures import Figure, Graph
from nnstep.writers.drawing.graphs import draw_graph
from nnstep.writers.drawing.plots import draw_plot
from nnstep.writers.fonts import fonts_for
from nnstep.writers.runs import unicode_text

DOTS_PER_INCH = 220
LONGEST_SIDE = 5000
"""In pixels. A larger figure is drawn at a lower resolution."""
TITLE_WIDTH = {"en": 80, "zh": 48}
"""The characters in a line of a title."""
SETTINGS: dict[str, Any] = {"text.parse_math": False, "svg.hashsalt": "nnstep", "font.size": 10}


def draw(figure: Figure, language: Language, kind: Literal["svg", "png"], *, titled: bool) -> bytes:
    with matplotlib.style.context(["default", SETTINGS]):
        canvas = matplotlib.figure.Figure()
        axes = canvas.add_axes((0, 0, 1, 1))
        if isinstance(figure, Graph):
            canvas.set_size_inches(draw_graph(axes, figure, language))
        else:
            canvas.set_size_inches(draw_plot(axes, figure, language))
        if titled:
            axes.set_title(fill(unicode_text(figure.title, language), TITLE_WIDTH[language]), pad=10)
        _set_fonts(canvas.findobj(Text))
        dpi = min(DOTS_PER_INCH, LONGEST_SIDE / max(canvas.get_size_inches()))
        picture = BytesIO()
        canvas.savefig(picture, format=kind, dpi=dpi, bbox_inches="tight", pad_inches=0.04)
    return picture.getvalue()


def _set_fonts(texts: list[Text]) -> None:
    found = fonts_for("".join(text.get_text() for text in texts).replace("\n", ""))
    for font in found.fonts[1:]:
        _register(font.path)
    for text in texts:
        lines = map(found.printable, text.get_text().split("\n"))
        text.set(text="\n".join(lines), fontfamily=[font.family for font in found.fonts])


@cache
def _register(path: Path) -> None:
    fontManager.addfont(path)
