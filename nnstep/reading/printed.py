"""Numbers, vectors and matrices as lessons and books print them: −½, ln(20), (1, 2)ᵀ, [1 2; 3 4].

These functions only take text apart. `fields` says what is wrong with it.
"""

from __future__ import annotations

import re
import unicodedata
from fractions import Fraction
from itertools import accumulate
from typing import Any, cast

from nnstep.core.numbers import LARGEST_EXPONENT, LONGEST_NUMBER, decimals, exact, keyboard, read_number, rounded
from nnstep.terms.names import outside_brackets
from nnstep.terms.term import Term, apply

TRANSPOSED = r"(?:[ᵀ⊤T'′’]|\^[Tt⊤]|\^\{T\})"
"""The marks that may follow a vector's closing bracket."""

_OPENERS, _CLOSERS = "([⟨【", ")]⟩】"
_VULGAR = re.compile(r"(\d*)([¼-¾⅐-⅞])")
_RAISED = re.compile("[⁻⁰¹²³⁴-⁹]+")
_LOWER = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_ONE_WORD = re.compile(r"[-+.\w]*", re.ASCII)
_ROW_END = re.compile(r";|[┐│]\s*[│└]|\n")


def number(text: str) -> Fraction | None:
    """What 0.1, ½, 60%, ln(20) or 3/8 = 37.5% means; None if it is no number, or its sides disagree."""
    if (plain := read_number(text)) is not None or len(text) > LONGEST_NUMBER:
        return plain
    first, *others = map(_side, re.split("[=≈]", keyboard(text).lstrip("≈")))
    return first if first is not None and all(_agrees(first, other) for other in others) else None


def _agrees(value: Fraction, other: Fraction | None) -> bool:
    """Whether the other is this value, in full or rounded."""
    places = None if other is None else decimals(other)
    return other == (rounded(value, places) if places else value)


def _side(text: str) -> Fraction | None:
    if (text := text.strip()).endswith("%"):
        hundredths = read_number(text[:-1])
        return None if hundredths is None else hundredths / 100
    if re.fullmatch(r"[-+\d./ ]*", text):  # 1 -1 may be a vector, and 1-3 a range, so neither is worked out.
        return read_number(text)
    from nnstep.terms.expression import fold, parse  # It loads numpy, which `--help` does without.

    try:
        value = cast(Term, fold(parse(spelled_out(text)), lambda leaf: leaf, apply)).value
        return exact(value) if not value or 10**-LARGEST_EXPONENT <= abs(value) <= 10**LARGEST_EXPONENT else None
    except (ArithmeticError, ValueError):
        return None


def spelled_out(text: str) -> str:
    """1½ as (1+1/2), 10⁻³ as 10^(-3) and √2 as sqrt(2)."""
    text = _VULGAR.sub(lambda found: f"({found[1]}+{unicodedata.normalize('NFKC', found[2])})", text)
    text = _RAISED.sub(lambda found: f"^({found[0].translate(_LOWER)})", text)
    return re.sub(r"√([\d.]+)", r"√(\1)", text).replace("√", "sqrt")


def _depths(text: str) -> list[int]:
    """How many brackets are open after each character."""
    return list(accumulate((character in _OPENERS) - (character in _CLOSERS) for character in text))


def is_transposed(text: str) -> bool:
    return bool(re.search(rf"[{re.escape(_CLOSERS)}]\s*{TRANSPOSED}$", keyboard(text)))


def _inside(text: str) -> str:
    """The text without the brackets that enclose all of it, and without a transpose mark after them."""
    body = re.sub(rf"\s*{TRANSPOSED}$", "", text) if is_transposed(text) else text
    depths = _depths(body)
    return body[1:-1].strip() if len(body) > 1 and all(depths[:-1]) and depths[0] > 0 == depths[-1] else text


def _parts(text: str) -> list[str]:
    """The text cut at each comma or semicolon that is outside brackets."""
    return [part.strip() for part in outside_brackets(text, "[,;、]")]


def cells(value: Any) -> list[Any]:
    """The entries of a vector: of a list, or of text such as (1, 2)ᵀ, 1，2 or [1 −2]. One value is a vector of one."""
    entries = value if isinstance(value, list) else [value]
    return [cell for entry in entries for cell in (_cells(entry) if isinstance(entry, str) else [entry])]


def sides(value: Any) -> list[str]:
    """The numbers of a shape: [5, 3], 5×3 or 5x3."""
    return [side.strip() for cell in cells(value) for side in re.split("[×xX*]", keyboard(str(cell)))]


def _cells(text: str) -> list[str]:
    if _ONE_WORD.fullmatch(text):
        return [text]
    found = []
    for part in _parts(_inside(keyboard(text).strip("┌┐│└┘ "))):
        words = part.split()
        spaced = len(words) > 1 and all(number(word) is not None and not re.match(r"0\d", word) for word in words)
        found += words if spaced else [part]
    return found


def rows(value: Any) -> list[Any] | None:
    """The rows of a matrix, each still to be read as a vector; None if the value is one vector."""
    entries = value if isinstance(value, list) else [value]
    if not all(isinstance(entry, str) for entry in entries):
        return entries if any(isinstance(entry, list) for entry in entries) else None
    text = _inside(keyboard(", ".join(entries)))  # YAML has cut [1, 2; 3, 4] at its commas.
    if len(lines := [line for line in _ROW_END.split(text) if line.strip()]) > 1:
        return lines if any(len(cells(line)) > 1 for line in lines) else None  # A column is a vector.
    parts = entries if len(entries) > 1 else _parts(text)
    several = [len(cells(part)) > 1 for part in parts]
    # In [1，2, 3] the Chinese comma is a slip of the hand, and begins no row.
    surely = any(is_row and "，" not in part.strip("()（）") for part, is_row in zip(parts, several, strict=True))
    return parts if len(parts) > 1 and (all(several) or surely) else None
