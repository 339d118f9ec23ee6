"""A phrase as runs of ordinary text, some raised or lowered: maths where there is no equation editor."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from nnstep.core.maths import Chain, Fenced, Maths, Numeral, Power, Ratio, Sign, Symbol, scientific
from nnstep.core.text import Language, Phrase, grouped, is_negation, plain, spans, visible

_TIGHT = {"/": "/", ";": "; "}


class TextRun(NamedTuple):
    """A stretch of text in one style."""

    text: str
    level: int = 0
    """1 for a superscript, −1 for a subscript."""
    italic: bool = False


@lru_cache(maxsize=8192)
def runs(phrase: Phrase, language: Language) -> tuple[TextRun, ...]:
    joined: list[TextRun] = []
    for span in spans(phrase, language):
        for run in [TextRun(span)] if isinstance(span, str) else _runs(span, language):
            if joined and (joined[-1].level, joined[-1].italic) == (run.level, run.italic):
                joined[-1] = TextRun(joined[-1].text + run.text, run.level, run.italic)
            elif run.text:
                joined.append(run)
    return tuple(joined)


def _runs(maths: Maths, language: Language) -> Iterator[TextRun]:
    match maths:
        case Symbol(base, _, above, argument):
            yield TextRun(visible(base), italic=is_variable(base))
            yield from (TextRun(visible(text), level) for text, level in ((above, 1), (maths.below, -1)) if text)
            yield TextRun(argument and f"({visible(argument)})")
        case Numeral() if (spelled := scientific(maths)) is not maths:
            yield from _runs(spelled, language)
        case Chain(parts):
            for index, part in enumerate(parts):
                if is_negation(parts, index):
                    yield TextRun("−")
                elif isinstance(part, Sign):
                    text = _TIGHT.get(part.mark) or plain(part)
                    yield TextRun(text if index else text.lstrip())
                else:
                    yield from _runs(part, language)
        case Fenced(body, marks):
            yield from (TextRun(marks[0]), *_runs(body, language), TextRun(marks[1]))
        case Ratio(top, bottom):
            yield from (*_runs(grouped(top), language), TextRun("/"), *_runs(grouped(bottom), language))
        case Power(base, exponent):
            yield from _runs(base, language)
            # Text has one level of script, so a subscript within an exponent is a Unicode one.
            yield from (TextRun(_scripted(run), 1, run.italic) for run in _runs(exponent, language))
        case _:
            yield TextRun(plain(maths, language))


def is_variable(base: str) -> bool:
    """Whether a symbol is set in italics, as w and Δw are and as net and 年龄 are not."""
    letter = base.removeprefix("Δ").rstrip("′\u0302")
    return len(letter) == 1 and letter.isalpha() and unicodedata.east_asian_width(letter) != "W"


SCRIPTS = {
    1: dict(zip("0123456789+−()in", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁱⁿ", strict=True)),
    -1: dict(zip("0123456789+−(),aehijklmnoprstx", "₀₁₂₃₄₅₆₇₈₉₊₋₍₎,ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜₓ", strict=True)),
}


def _scripted(run: TextRun) -> str:
    """The run in Unicode's raised or lowered characters; or, if it lacks one of them, after ^ or _."""
    if not run.level:
        return run.text
    if set(run.text) <= SCRIPTS[run.level].keys():
        return "".join(SCRIPTS[run.level][character] for character in run.text)
    return ("^" if run.level > 0 else "_") + (run.text if run.text.isalnum() else f"({run.text})")


def unicode_text(phrase: Phrase, language: Language) -> str:
    """The phrase as one string, with Unicode's own subscripts and superscripts: w₁₄."""
    return "".join(map(_scripted, runs(phrase, language)))
