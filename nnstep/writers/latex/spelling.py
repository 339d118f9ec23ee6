"""Phrases in LaTeX."""

from __future__ import annotations

from collections.abc import Iterator

from nnstep.core.text import Language, Phrase, spans
from nnstep.writers.shapes import is_tall
from nnstep.writers.typeset.breaks import pieces, slices
from nnstep.writers.typeset.ruler import Ruler, serif
from nnstep.writers.typeset.tex import tex, tex_text

BREAK = r"\allowbreak{}"


def inline(phrase: Phrase, language: Language) -> str:
    return "".join(source for source, _ in runs(phrase, language))


def runs(phrase: Phrase, language: Language) -> Iterator[tuple[str, float]]:
    """The phrase's source bit by bit, each with its width in ems."""
    for span in spans(phrase, language):
        if isinstance(span, str):
            for index, part in enumerate(slices(span)):
                yield BREAK * bool(index) + tex_text(part), serif(part)
            continue
        for index, piece in enumerate(pieces(span, language)):
            source = f"${tex(piece, language) or '{}'}$"
            boxed = rf"\tall{{{source}}}" if is_tall(piece) else source
            yield BREAK * bool(index) + boxed, Ruler(language).width(piece)
