"""Words in English and Chinese, and their plain spelling.

A sentence holds both languages and its fields, and is put into one language only when it is written.
So a lesson or an error is built once, and a sentence cannot lack its translation.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from string import Formatter
from typing import Literal, TypeAlias

from nnstep.core.maths import Array, Chain, Fenced, Maths, Numeral, Power, Ratio, Sign, Symbol, Word
from nnstep.core.maths import Joined as Joined
from nnstep.core.maths import Phrase as Phrase
from nnstep.core.maths import Text as Text

Language: TypeAlias = Literal["en", "zh"]


def say(en: str, zh: str, /, **fields: Phrase) -> Text:
    """A sentence of ours. What users typed goes in the fields, never in the templates."""
    return Text(en, zh, fields)


def bilingual(en: str, zh: str) -> Text:
    """A user's own words, in each language."""
    return say("{en}", "{zh}", en=en, zh=zh)


def counted(number: int, one: str, many: str, zh: str) -> Text:
    """A number with its noun: counted(2, "step", "steps", "步")."""
    return say("{n} {en}", "{n} {zh}", n=f"{number:,}", en=one if number == 1 else many, zh=zh)


COMMA = say(", ", "、")
CLAUSE = say(", ", "，")
SPACE = say(" ", "")
GAP = "   "
"""Between facts on one line."""
TIE = "\u00a0"
"""A space at which a line breaks only if it must."""


def join(parts: Iterable[Phrase], separator: Phrase = COMMA) -> Joined:
    return Joined(tuple(piece for part in parts for piece in (separator, part))[1:])


def first_few(parts: Sequence[Phrase], most: int, separator: Phrase = COMMA) -> Joined:
    """The parts, or so many of them and then an ellipsis."""
    return join(parts if len(parts) <= most else [*parts[:most], "…"], separator)


@cache
def _pieces(template: str) -> list[tuple[str, str | None]]:
    return [(literal, field) for literal, field, _, _ in Formatter().parse(template)]


_HAN = re.compile("[\u3001-\u9fff\uff01-\uff1f]")


def _chinese_pieces(text: Text) -> Iterator[tuple[str, str | None]]:
    """A Chinese template has spaces round a field for a Latin name or a number. A Chinese name needs none."""
    before = ""
    for literal, field in _pieces(text.zh):
        filling = text.fields[field] if field else ""
        after = plain(filling, "zh") if literal[-1:] == " " or isinstance(filling, str | Text | Word) else ""
        if literal[:1] == " " and _HAN.match(before[-1:]) and _HAN.match(literal[1:2]):
            literal = literal[1:]
        if literal[-1:] == " " and _HAN.match(literal[-2:-1]) and _HAN.match(after):
            literal = literal[:-1]
        yield literal, field
        before = after


def spans(phrase: Phrase, language: Language, filling: Callable[[str], str] = str) -> Iterator[str | Maths]:
    """The phrase in one language, as runs of literal text and of maths. What is no template goes through `filling`."""
    if isinstance(phrase, Text):
        for literal, field in _pieces(phrase.en) if language == "en" else _chinese_pieces(phrase):
            if literal:
                yield literal
            if field:
                yield from spans(phrase.fields[field], language, filling)
    elif isinstance(phrase, Joined):
        for part in phrase.parts:
            yield from spans(part, language, filling)
    elif isinstance(phrase, str | int):
        yield filling(visible(str(phrase)))
    else:
        yield phrase


_CONTROLS = [*range(0x20), *range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A), 0xFFFE, 0xFFFF]
_ESCAPES = {code: ascii(chr(code))[1:-1] for code in _CONTROLS} | {ord("\n"): " ", ord("\t"): " "}


def visible(text: str) -> str:
    """The text on one line, with characters that would command a terminal written as escapes."""
    return text if text.isprintable() else text.translate(_ESCAPES).encode(errors="backslashreplace").decode()


def plain(phrase: Phrase, language: Language = "en") -> str:
    """The phrase as one line of Unicode text."""
    return "".join(span if isinstance(span, str) else _linear(span, language) for span in spans(phrase, language))


RAISED = str.maketrans("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
LOWERED = str.maketrans("ijk0123456789", "ᵢⱼₖ₀₁₂₃₄₅₆₇₈₉")
OPENERS, CLOSERS = frozenset("([{⟨⌊⌈"), frozenset(")]}⟩⌋⌉")
"""Brackets, which are signs of their own once a line has been broken between them."""
_SIGNS = {",": ", ", "Σ": "Σ ", "Π": "Π "} | {mark: mark for mark in ("×", "·", "…", *OPENERS, *CLOSERS)}


def _is_lettered(maths: Maths) -> bool:
    return isinstance(maths, Symbol) and not set("ijk").isdisjoint(maths.below)


def _linear(maths: Maths, language: Language, *, lowered: bool = False) -> str:
    """Indices stay on the line, as in w14, unless a letter is among them or their neighbours': Σ wᵢ₄·xᵢ + θ₄."""
    match maths:
        case Numeral(digits):
            return digits.replace("-", "−").replace("inf", "∞")
        case Sign(mark):
            return _SIGNS.get(mark, f" {mark} ")
        case Chain(parts):
            lowered = lowered or any(map(_is_lettered, parts))
            spelled = (_linear(part, language, lowered=lowered) for part in parts)
            return "".join("−" if is_negation(parts, i) else text for i, text in enumerate(spelled))
        case Symbol(base, _, above, argument):
            below = maths.below.translate(LOWERED) if lowered or _is_lettered(maths) else maths.below
            link = "_" if below[:1].isascii() and below[:1].isalpha() else ""
            return visible(base + above.translate(RAISED) + link + below) + (argument and f"({argument})")
        case Word(text):
            return plain(text, language)
        case Fenced(body, marks):
            return marks[0] + _linear(body, language, lowered=lowered) + marks[1]
        case Ratio(top, bottom):
            return f"{_linear(grouped(top), language)}/{_linear(grouped(bottom), language)}"
        case Power(base, exponent):
            power = _linear(grouped(exponent), language)
            return _linear(base, language) + {"2": "²", "T": "ᵀ"}.get(power, "^" + power)
        case Array(rows):
            return "[" + "; ".join(", ".join(_linear(cell, language) for cell in row) for row in rows) + "]"
    raise TypeError(f"A field must be words or maths, and not a {type(maths).__name__}. See Board.written.")


def is_negation(parts: tuple[Maths, ...], index: int) -> bool:
    """Whether this part of a chain is a minus with nothing before it to subtract from."""
    part, before = parts[index], parts[index - 1]
    leads = index == 0 or (isinstance(before, Sign) and before.mark not in CLOSERS)
    return isinstance(part, Sign) and part.mark == "−" and leads


def grouped(maths: Maths) -> Maths:
    """One side of a fraction, or an exponent, set on one line: in brackets if it has operators of its own."""
    for part in maths.parts if isinstance(maths, Chain) else (maths,):
        signed = isinstance(part, Numeral) and any(mark in part.digits for mark in "-/e")
        if signed or isinstance(part, Sign | Ratio):
            return Fenced(maths)
    return maths
