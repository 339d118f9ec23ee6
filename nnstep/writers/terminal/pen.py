"""Phrases as the characters that a given stream can show."""

from __future__ import annotations

import re
import unicodedata
from functools import cache
from typing import TextIO

from nnstep.core.quick import unchanging
from nnstep.core.text import Language, Phrase, plain, spans
from nnstep.terms.names import GREEK
from nnstep.writers.wrapping import JOINER, TIE, tied

_SHORT_MATHS = 30
_LONGEST_NAME = 24
"""In cells. Users' words that are wider than this are taken for a sentence."""
_SPELLED = {
    **dict(zip("−–—‐×·⋅∙÷′‘’“”≈∂⟨⟩∣•∩∧", "----****/'''\"\"~d<>|*n&", strict=True)),
    **{"≠": "!=", "≤": "<=", "≥": ">=", "⇒": "=>", "→": "->", "←": "<-", "↑": "^", "↓": "v", "±": "+/-"},
    **{"…": "...", "⋯": "...", "⋮": ":", "∞": "inf", "√": "sqrt", "‖": "||", "″": "''", "ᵀ": "^T", "⊙": ".*"},
    **{"⌊": "floor(", "⌋": ")", "⌈": "ceil(", "⌉": ")", "\u0302": "hat"},
    **{"Σ": "Sum", "∑": "Sum", "Π": "Prod", "∏": "Prod", "∇": "grad ", "∆": "Delta"},
    **{"∪": "U", "∅": "{}", "∈": "in", "∉": "not in", "⊂": "in", "⊆": "in", "⋈": "join", "∖": "\\"},
    **{"✓": "ok", "✔": "ok", "✗": "x", "✘": "x", "■": "#", "□": ".", TIE: TIE, JOINER: JOINER},
    **dict(zip("─│├└┌┐┘┤┬┴┼", "-|+`+++++++", strict=True)),
    **{letter: name for name, letter in GREEK.items()},
}
_RAISED = "[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+(?=([0-9]?))"
_LOWERED = "(?:(?<=[^\\d,_])())?[ᵢⱼₖ₀-₉]+(?:,[ᵢⱼₖ₀-₉]+)*"
_CHANGE = r"Δ(?=[^\W\d_])"
_PRODUCT = "(?<=[α-ω])(?=[A-Za-zα-ω])"
"""These are slow to compile, and only ASCII needs them."""


@unchanging
class Pen:
    """Spells phrases in one language: in Unicode, or with ASCII names for the symbols."""

    language: Language
    ascii: bool = False
    encoding: str = "utf-8"

    def text(self, phrase: Phrase) -> str:
        return self._spell(plain(phrase, self.language))

    def prose(self, phrase: Phrase) -> str:
        """The text, with each name and each short piece of maths tied so that it stays on one line."""
        parts = []
        for span in spans(phrase, self.language, _tied_if_short):
            text = span if isinstance(span, str) else plain(span, self.language)
            parts.append(text if isinstance(span, str) or len(text) > _SHORT_MATHS else text.replace(" ", TIE))
        return self._spell("".join(parts))

    def _spell(self, text: str) -> str:
        if not self.ascii or text.isascii():
            return text
        text = re.sub(_RAISED, lambda m: "^" + unicodedata.normalize("NFKC", m[0]) + ("_" if m[1] else ""), text)
        text = re.sub(_LOWERED, _lowered, text)
        text = re.sub(_PRODUCT, " ", re.sub(_CHANGE, "Δ_", text.replace(" · ", " | ")))
        return "".join([_character(character, self.encoding) for character in text])


def _tied_if_short(text: str) -> str:
    return tied(text) if len(text.encode("gb18030", "replace")) <= _LONGEST_NAME else text


def _lowered(indices: re.Match[str]) -> str:
    """wᵢ₄ is w_i4, and δ₁ is delta1."""
    mark = "" if indices[1] is None or indices[0].isdigit() else "_"
    return mark + unicodedata.normalize("NFKC", indices[0])


@cache
def _character(character: str, encoding: str) -> str:
    """A symbol in ASCII. Letters and Chinese punctuation stay, as escapes if the encoding lacks them."""
    if character in _SPELLED:
        return _SPELLED[character]
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(character, "")):
        return greek[2].lower() if greek[1] == "SMALL" else greek[2].title()
    if unicodedata.category(character)[0] in "LM" or unicodedata.east_asian_width(character) in "WF":
        return character.encode(encoding, "backslashreplace").decode(encoding)
    simple = unicodedata.normalize("NFKC", character).replace("⁄", "/")
    return (simple if simple.isascii() else character).encode("ascii", "backslashreplace").decode()


def pen_for(stream: TextIO, language: Language, *, ascii: bool = False) -> Pen:
    """A pen that writes ASCII if that is asked for, or if the stream cannot hold the symbols."""
    encoding = stream.encoding or "utf-8"
    return Pen(language, ascii or not "⇒⠁".encode(encoding, "ignore"), encoding)
