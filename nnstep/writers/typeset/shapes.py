"""What a typesetter must know of a piece of maths: its parts, and which of them are upright."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nnstep.core.maths import Array, Chain, Fenced, Maths, Power, Ratio
from nnstep.core.text import Phrase, spans

CHINESE = "\u2e80-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef"
"""The ranges of Chinese characters and punctuation, for a regular expression's [ ]."""

_VARIABLES = re.compile("(?:[A-Za-z0-9α-ωΑ-Ωŷ∂,+−]′?)*")


def walk(maths: Maths) -> Iterator[Maths]:
    """The maths and everything in it."""
    yield maths
    inner: tuple[Maths, ...]
    match maths:
        case Chain(parts):
            inner = parts
        case Fenced(body):
            inner = (body,)
        case Ratio(first, second) | Power(first, second):
            inner = (first, second)
        case Array(rows):
            inner = tuple(cell for row in rows for cell in row)
        case _:
            return
    for part in inner:
        yield from walk(part)


def is_tall(maths: Maths) -> bool:
    return any(isinstance(part, Ratio | Array) for part in walk(maths))


def is_word(name: str, letters: int = 2) -> bool:
    """Whether part of a symbol is a word, set upright (net, 身高), or variables, set in italics (Δw, t−1)."""
    return not _VARIABLES.fullmatch(name) or re.search(f"[A-Za-z]{{{letters}}}", name) is not None


def has_maths(phrase: Phrase) -> bool:
    return not all(isinstance(span, str) for span in spans(phrase, "en"))
