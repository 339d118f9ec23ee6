"""How wide a phrase is and where it may wrap: between words and between terms, never within a number."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from nnstep.core.maths import Array, Chain, Fenced, Maths, Numeral, Power, Ratio, Sign, Word, between, chain
from nnstep.core.text import Joined, Language, Phrase, is_negation, plain, spans
from nnstep.writers.runs import ems, grouped, runs

Line: TypeAlias = list[str | Maths]

RELATIONS = "=≈≠<>≤≥⇒→←"
_WORD = re.compile(r"[（“]?[\u3400-\u9fff][，。、；：）”？！]*\s*|[^\s\u3400-\u9fff]{1,30}\s*|\s+")


@dataclass(frozen=True)
class Ruler:
    """Measures in ems of one typeface."""

    language: Language
    scale: float
    """The typeface's width against the broad one that `ems` assumes. Chinese is square in all of them."""
    stacked: bool = False
    """Whether fractions and matrices are set in two dimensions, and signs spaced, as in an equation."""

    @lru_cache(maxsize=8192)  # noqa: B019 (bounded, and a ruler holds nothing)
    def width(self, phrase: Phrase) -> float:
        if self.stacked:
            match phrase:
                case Chain(parts):
                    return sum(map(self.width, parts))
                case Sign():
                    return 1.2
                case Fenced(body, _):
                    return self.width(body) + 0.9
                case Ratio(top, bottom):
                    return max(self.width(top), self.width(bottom)) + 0.5
                case Array(rows):
                    return sum(max(map(self.width, column)) + 1 for column in zip(*rows, strict=True)) + 0.6
        return sum(self._text(run.text) * (0.72 if run.level else 1) for run in runs(phrase, self.language))

    def _text(self, text: str) -> float:
        square = sum(character >= "\u2e80" for character in text)
        return self.scale * ems(text) + (1 - self.scale) * square

    def least(self, phrase: Phrase, room: float) -> float:
        """The width of the widest piece that stays whole, given so much room."""
        return max((self.width(piece) for piece in self._pieces(phrase, room)), default=0)

    def wrap(self, phrase: Phrase, room: float) -> list[Line]:
        if self.width(phrase) <= room:
            return [list(spans(phrase, self.language))]
        lines: list[Line] = [[]]
        used = 0.0
        for piece in self._pieces(phrase, room):
            width = self.width(piece) + 0.3 * (not isinstance(piece, str))
            if lines[-1] and used + width > room:
                lines.append([])
                used = 0
            line = lines[-1]
            if line and not isinstance(line[-1], str) and not isinstance(piece, str):
                line[-1] = chain(line[-1], piece)
            else:
                line.append(piece)
            used += width
        return lines

    def _pieces(self, phrase: Phrase, room: float) -> Iterator[str | Maths]:
        for span in spans(phrase, self.language):
            yield from _WORD.findall(span) if isinstance(span, str) else self._terms(span, room)

    def _terms(self, maths: Maths, room: float) -> list[Maths]:
        """The maths cut at its loosest signs, and then at tighter ones, until each piece fits."""
        if self.width(maths) <= room:
            return [maths]
        parts = chain(maths).parts
        for marks in (RELATIONS, "+−,;", "×·/"):
            cuts = [i for i in range(1, len(parts)) if _breaks(parts, i, marks)]
            if cuts:
                pieces = (Chain(parts[a:b]) for a, b in zip([0, *cuts], [*cuts, len(parts)], strict=True))
                return [term for piece in pieces for term in self._terms(piece, room)]
        widest = max(range(len(parts)), key=lambda i: self.width(parts[i]))
        if opened := self._opened(parts[widest]):
            return self._terms(chain(*parts[:widest], opened, *parts[widest + 1 :]), room)
        if (
            isinstance(word := parts[widest], Word)
            and len(cut := _WORD.findall(plain(word, self.language))) > 1
        ):
            return [chain(*parts[:widest], Word(cut[0])), *map(Word, cut[1:]), *parts[widest + 1 :]]
        return [maths]

    def _opened(self, maths: Maths) -> Maths | None:
        """The same maths on one line, with its brackets as loose marks, so that it can be cut inside."""
        match maths:
            case Fenced(body, marks) if not isinstance(body, Numeral):
                return chain(Word(marks[0]), body, Word(marks[1]))
            case Ratio(top, bottom):
                return chain(grouped(top), "/", grouped(bottom))
            case Power(base, exponent) if self.width(exponent) > self.width(base):
                return chain(base, Word("^"), Fenced(exponent))
            case Power(base, exponent) if opened := self._opened(base):
                *front, last = chain(opened).parts
                return chain(*front, Power(last, exponent))
            case Array(rows):
                return Fenced(between(";", (between(",", row) for row in rows)), "[]")
        return None


def _breaks(parts: tuple[Maths, ...], index: int, marks: str) -> bool:
    """Whether a line may begin at this part: at an operator, or after a comma."""
    before, part = parts[index - 1], parts[index]
    if isinstance(before, Sign):
        return before.mark in ",;" and before.mark in marks
    opening = isinstance(before, Word) and before.text in tuple("([{|")
    operator = isinstance(part, Sign) and part.mark in marks and part.mark not in ",;"
    return operator and not opening and not is_negation(parts, index)


def has_maths(phrase: Phrase) -> bool:
    return not all(isinstance(span, str) for span in spans(phrase, "en"))


def phrase_of(lines: list[Line]) -> Phrase:
    """Wrapped lines as one phrase again."""
    return Joined(tuple(span for line in lines for span in line))
