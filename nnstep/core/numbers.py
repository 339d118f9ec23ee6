"""Numbers: read as typed, rounded as at school, and shown without noise."""

from __future__ import annotations

import math
import re
import unicodedata
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

Number: TypeAlias = Fraction | float
"""A fraction is exact. A float has been through an irrational function or a long run."""

LARGEST_EXPONENT = 100
LONGEST_NUMBER = 100
_DECIMAL = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e([+-]?\d+))?"
_NUMBER = re.compile(rf"({_DECIMAL})(?: */ *({_DECIMAL}))?", re.ASCII | re.IGNORECASE)
_DASHES = str.maketrans("−–—‐⁄", "----/")


def keyboard(text: str) -> str:
    """The text as an English keyboard would type it: no full-width forms, and a plain minus."""
    if text.isascii():
        return text.strip()
    # Superscripts and ½ stay as they are, or 10² would be read as 102.
    wide = (unicodedata.normalize("NFKC", c) if unicodedata.east_asian_width(c) == "F" else c for c in text)
    return "".join(wide).translate(_DASHES).strip()


def read_number(text: str) -> Fraction | None:
    """What 0.1, 1e-3, 1/3, .5 or −0.5 means; None for anything else, or for a number past the limits."""
    match = _NUMBER.fullmatch(keyboard(text)) if len(text) <= LONGEST_NUMBER else None
    if not match or any(abs(int(power or 0)) > LARGEST_EXPONENT for power in match.group(2, 4)):
        return None
    top = Fraction(Decimal(match[1]))
    if not match[3]:
        return top
    bottom = Fraction(Decimal(match[3]))
    return top / bottom if bottom else None


def exact(value: Number) -> Fraction:
    """A float as the shortest decimal that gives it: 0.1 is one tenth."""
    return Fraction(Decimal(repr(float(value)))) if isinstance(value, float) else value


def rounded(value: Number, places: int) -> Fraction:
    """The value to so many decimals, with halves away from zero."""
    return Fraction(_units(value, places), 10**places)


def _trusted(value: Number) -> Fraction:
    """A float without its last two digits, which are noise: 0.12499999999999999 is 0.125."""
    return Fraction(Decimal(f"{value:.15g}")) if isinstance(value, float) else value


def _units(value: Number, places: int) -> int:
    top, bottom = _trusted(value).as_integer_ratio()
    units: int = (2 * abs(top) * 10**places + bottom) // (2 * bottom)
    return -units if top < 0 else units


def decimals(value: Fraction, most: int = 30) -> int | None:
    """How many decimals write the value in full, if no more than `most` do."""
    if 10**most % (bottom := value.denominator):
        return None
    places = 0
    while 10**places % bottom:
        places += 1
    return places


def fixed(value: Number, places: int) -> str:
    """The value with exactly so many decimals, and never as -0."""
    units = _units(value, places)
    digits = str(abs(units)).rjust(places + 1, "0")
    return "-" * (units < 0) + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)


def shown(value: Number, digits: int) -> str:
    """The value to `digits` decimals. Trailing zeros stay only where digits were dropped after them."""
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return _shown(*_trusted(value).as_integer_ratio(), digits)


@lru_cache(4096)
def _shown(top: int, bottom: int, digits: int) -> str:
    number = Fraction(top, bottom)
    if number and not Fraction(1, 2 * 10**digits) <= abs(number) < 10**15:
        context = Context(prec=max(digits, 2), rounding=ROUND_HALF_UP)
        return f"{context.divide(number.numerator, number.denominator).normalize():e}".replace("e+", "e")
    places = decimals(number, digits)
    return fixed(number, digits if places is None else places)


_TINY = {10**power: power for power in range(7, 31)}
"""The powers of ten that are easier to read with an exponent, as an optimiser's ε is."""


def typed(value: Number, digits: int = 17) -> str:
    """A given number as its author wrote it (1.70710678, 1/3); to `digits` decimals if it is too long."""
    if isinstance(value, Fraction):
        if value.numerator == 1 and value.denominator in _TINY:
            return f"1e-{_TINY[value.denominator]}"
        if (places := decimals(value, max(digits, 12))) is not None:
            return fixed(value, places)
        if value.denominator < 1000:
            return str(value)
    return shown(value, digits)


def percent(share: Number, digits: int = 2) -> str:
    return shown(share * 100, digits) + "%"
