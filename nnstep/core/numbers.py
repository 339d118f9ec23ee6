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
    return Fraction(_units(*_trusted(value), places), 10**places)


def _trusted(value: Number) -> tuple[int, int]:
    """The value's top and bottom. A float's last two digits are noise: 0.12499999999999999 is 0.125."""
    return (Decimal(f"{value:.15g}") if isinstance(value, float) else value).as_integer_ratio()


def _units(top: int, bottom: int, places: int) -> int:
    units: int = (2 * abs(top) * 10**places + bottom) // (2 * bottom)
    return -units if top < 0 else units


def decimals(value: Fraction, most: int = 30) -> int | None:
    """How many decimals write the value in full, if no more than `most` do."""
    return _decimals(value.denominator, most)


def _decimals(bottom: int, most: int) -> int | None:
    if 10**most % bottom:
        return None
    places = 0
    while 10**places % bottom:
        places += 1
    return places


def fixed(value: Number, places: int) -> str:
    """The value with exactly so many decimals, and never as -0."""
    return _with_point(_units(*_trusted(value), places), places)


def _with_point(units: int, places: int) -> str:
    digits = str(abs(units)).rjust(places + 1, "0")
    return "-" * (units < 0) + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)


def shown(value: Number, digits: int) -> str:
    """The value to `digits` decimals. Trailing zeros stay only where digits were dropped after them."""
    return _shown_float(value, digits) if isinstance(value, float) else _shown(*value.as_integer_ratio(), digits)


@lru_cache(1024)
def _shown_float(value: float, digits: int) -> str:
    return _shown(*_trusted(value), digits) if math.isfinite(value) else str(value)


@lru_cache(1024)
def _shown(top: int, bottom: int, digits: int) -> str:
    if 0 < 2 * abs(top) * 10**digits < bottom or abs(top) >= 10**15 * bottom:  # It would round to 0, or is huge.
        context = Context(prec=max(digits, 2), rounding=ROUND_HALF_UP)
        return f"{context.divide(top, bottom).normalize():e}".replace("e+", "e")
    if (places := _decimals(bottom, digits)) is None:
        places = digits
    return _with_point(_units(top, bottom, places), places)


_TINY = {10**power: power for power in range(7, 31)}
"""The powers of ten that are easier to read with an exponent, as an optimiser's ε is."""


def typed(value: Number, digits: int = 17) -> str:
    """A given number as its author wrote it (1.70710678, 1/3); to `digits` decimals if it is too long."""
    return _typed(*value.as_integer_ratio(), digits) if isinstance(value, Fraction) else shown(value, digits)


@lru_cache(1024)
def _typed(top: int, bottom: int, digits: int) -> str:
    if top == 1 and bottom in _TINY:
        return f"1e-{_TINY[bottom]}"
    if (places := _decimals(bottom, max(digits, 12))) is not None:
        return _with_point(_units(top, bottom, places), places)
    return f"{top}/{bottom}" if bottom < 1000 else _shown(top, bottom, digits)


def percent(share: Number, digits: int = 2) -> str:
    return shown(share * 100, digits) + "%"
