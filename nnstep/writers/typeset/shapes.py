"""What a typesetter must know of a piece of maths: its parts, which are upright, and how wide it is."""

from __future__ import annotations

import re
from collections.abc import Iterator
from unicodedata import east_asian_width

from nnstep.core.maths import Array, Chain, Fenced, Maths, Numeral, Power, Ratio, Sign, Symbol, Word
from nnstep.core.text import Language, is_negation, plain, visible

OPENERS, CLOSERS = frozenset("([{⟨"), frozenset(")]}⟩")
RELATIONS = frozenset("=≈≠<>≤≥⇒→←⊂⊆∈")
SCRIPT = 0.75
"""The size of a subscript or a superscript."""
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


def is_unary(parts: tuple[Maths, ...], index: int) -> bool:
    """Whether this part is a negation, in a chain whose brackets may be signs of their own."""
    before = parts[index - 1]
    return is_negation(parts, index) and not (index and isinstance(before, Sign) and before.mark in CLOSERS)


def _letter_width(letter: str) -> float:
    if letter in " .,:;!'|[]iljI":
        return 0.34
    if letter in "()ftr-":
        return 0.4
    if letter.isdigit() or (letter.isascii() and letter.islower() and letter not in "mw"):
        return 0.53
    return 1.0 if east_asian_width(letter) in "WF" or letter in "MW—…⇒→" else 0.8


def text_width(text: str) -> float:
    """In ems of Computer Modern, erring on the wide side."""
    return sum(map(_letter_width, text))


def width(maths: Maths, language: Language) -> float:
    """In ems, erring on the wide side."""
    match maths:
        case Numeral(digits):
            return text_width(digits.replace("-", "−")) + 2 * ("e" in digits)
        case Sign(mark):
            return (
                0.5 if mark in OPENERS or mark in CLOSERS or mark in ",/|" else 0.8 if mark == "·" else 1.35
            )
        case Symbol(base, _, above, argument):
            scripts = SCRIPT * max(text_width(maths.below), text_width(above))
            return 0.15 + text_width(visible(base) + (argument and f"({argument})")) + scripts
        case Word(text):
            return text_width(plain(text, language))
        case Chain(parts):
            return sum(width(part, language) for part in parts)
        case Fenced(body):
            return width(body, language) + (2 if is_tall(body) else 0.9)
        case Ratio(top, bottom):
            return max(width(top, language), width(bottom, language)) + 0.3
        case Power(base, exponent):
            return width(base, language) + SCRIPT * width(exponent, language)
        case Array(rows):
            return 0.5 + sum(1 + max(width(c, language) for c in cells) for cells in zip(*rows, strict=True))
