"""What a writer must know of a piece of maths: its parts, its matrices, and which parts are upright."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from nnstep.core.maths import Array, Chain, Fenced, Maths, Power, Ratio, Word, chain
from nnstep.core.text import Phrase, spans

CHINESE = "\u2e80-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef"
"""The ranges of Chinese characters and punctuation, for a regular expression's [ ]."""

NOTHING = Word("")
"""An empty operand. A sign beside it keeps its spacing, and a minus after it is not taken for a negation."""

_VARIABLES = re.compile("(?:[A-Za-z0-9α-ωΑ-Ωŷ∂,+−]\u0302?′?)*")
HAT = "\u0302"
"""After a letter, it stands above it: m̂."""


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


def has_matrix(maths: Maths) -> bool:
    return any(isinstance(part, Array) for part in walk(maths))


def is_word(name: str, letters: int = 2) -> bool:
    """Whether part of a symbol is a word, set upright (net, 身高), or variables, set in italics (Δw, t−1)."""
    return not _VARIABLES.fullmatch(name) or re.search(f"[A-Za-z]{{{letters}}}", name) is not None


def around_matrices(parts: Iterable[Maths]) -> list[Maths]:
    """Each matrix among the parts, and each stretch between two matrices as one chain."""
    found: list[Maths] = []
    for are_matrices, run in groupby(parts, lambda part: isinstance(part, Array)):
        stretch = tuple(run)
        if are_matrices:
            found += stretch
        else:
            found.append(chain(NOTHING, *stretch) if found else chain(*stretch))
    return found


def has_maths(phrase: Phrase) -> bool:
    return not all(isinstance(span, str) for span in spans(phrase, "en"))
