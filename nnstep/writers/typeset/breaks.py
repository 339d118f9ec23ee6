"""Long maths cut into pieces between which a line may break. A number is never cut."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nnstep.core.maths import Chain, Fenced, Maths, Numeral, Power, Ratio, Sign, Symbol, Word, chain
from nnstep.core.text import Language, plain
from nnstep.writers.typeset.shapes import CHINESE, CLOSERS, OPENERS, RELATIONS, is_unary, width

NOTHING = Word("")
"""Stands before a piece's leading + or after its closing comma, so that the sign keeps its spacing."""
WIDEST = 16
"""Ems past which a fraction, a power or a name is broken up too."""
WIDEST_TERM = 12
"""The same for a product, or what stands in brackets."""

_TERMS = RELATIONS | set("+−∪∩∧")
_FACTORS = _TERMS | set("×·/")


def pieces(maths: Maths, language: Language, room: float = 9) -> list[Maths]:
    """The maths in pieces, each of as many whole terms as fit in `room` ems, and at least one."""
    if width(maths, language) <= room:
        return [maths]
    lines: list[list[Maths]] = []
    left = 0.0
    for run in _unbreakable(tuple(_opened(maths, language, room)), language, room):
        size = width(Chain(run), language)
        if size > left:
            lines.append([NOTHING] if lines and isinstance(run[0], Sign) and run[0].mark in _FACTORS else [])
            left = room
        lines[-1] += run
        left -= size
    return [Chain((*line, NOTHING) if line[-1] == Sign(",") else tuple(line)) for line in lines]


def _unbreakable(parts: tuple[Maths, ...], language: Language, room: float) -> Iterator[tuple[Maths, ...]]:
    for term in _cut(parts, _TERMS):
        if width(Chain(term), language) > max(room, WIDEST_TERM):
            yield from _cut(term, _FACTORS)
        else:
            yield term


def _cut(parts: tuple[Maths, ...], marks: frozenset[str]) -> Iterator[tuple[Maths, ...]]:
    """The parts, cut before each of these signs, after each comma, and between two words."""
    start = 0
    for index in range(1, len(parts)):
        before, part = parts[index - 1], parts[index]
        operator = isinstance(part, Sign) and part.mark in marks and not is_unary(parts, index)
        if operator or before == Sign(",") or (isinstance(before, Word) and isinstance(part, Word)):
            yield parts[start:index]
            start = index
    yield parts[start:]


def _opened(maths: Maths, language: Language, room: float) -> Iterator[Maths]:
    """The maths as one flat run, in which whatever is too wide has been taken apart."""
    size = width(maths, language)
    parts: tuple[Maths, ...]
    match maths:
        case Chain():
            parts = maths.parts
        case Fenced(body, marks) if size > max(room, WIDEST_TERM):
            bars = marks[0] not in OPENERS or marks[1] not in CLOSERS
            parts = (Word(marks[0]), body, Word(marks[1])) if bars else (Sign(marks[0]), body, Sign(marks[1]))
        case Ratio(top, bottom) if size > WIDEST:
            parts = (_grouped(top), Sign("/"), _grouped(bottom))
        case Power(Symbol("e", ()), exponent) if size > WIDEST:
            parts = (Word("exp"), Fenced(exponent))
        case Power(Fenced(body, "()"), exponent) if size > WIDEST:
            yield from _opened(chain("(", body), language, room)
            yield from (Sign(")"), Power(NOTHING, exponent))
            return
        case Word() | Symbol() if size > WIDEST:
            yield from map(Word, re.findall(r"\S{1,12}\s*|\s+", plain(maths, language)))
            return
        case _:
            yield maths
            return
    for part in parts:
        yield from _opened(part, language, room)


def _grouped(side: Maths) -> Maths:
    """One side of a fraction that is set on one line."""
    parts = side.parts if isinstance(side, Chain) else (side,)
    loose = any(isinstance(p, Sign | Ratio) or (isinstance(p, Numeral) and not _is_bare(p)) for p in parts)
    return Fenced(side) if loose else side


def _is_bare(numeral: Numeral) -> bool:
    return numeral.digits.replace(".", "").isdigit()


def slices(text: str) -> list[str]:
    """The text, cut inside each word that is too long for a line."""
    marked = re.sub(rf"[^\s{CHINESE}]{{28,}}", lambda word: "\n".join(re.findall(".{1,12}", word[0])), text)
    return marked.split("\n")
