"""Figures as pictures. matplotlib is loaded only when one is drawn, so `layout` serves TikZ without it."""

from __future__ import annotations

from nnstep.core.text import Language
from nnstep.page.figures import Figure


def svg(figure: Figure, language: Language, *, titled: bool = False) -> str:
    """An `<svg>` element that needs no font, and can stand beside others in one page."""
    from nnstep.writers.drawing.canvas import draw
    from nnstep.writers.drawing.embedding import embeddable

    return embeddable(draw(figure, language, "svg", titled=titled), figure.title, language)


def png(figure: Figure, language: Language, *, titled: bool = False) -> bytes:
    """A picture that records its own resolution, and so its size on paper."""
    from nnstep.writers.drawing.canvas import draw

    return draw(figure, language, "png", titled=titled)
