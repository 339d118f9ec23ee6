"""How many columns of a terminal a text takes."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import accumulate
from unicodedata import category, east_asian_width

_JOINED = re.compile("(?<=[^\0-\u2000])(?:\u200d[^\0-\u2000]|[\U0001f3fb-\U0001f3ff])")
"""What merges into the emoji before it."""
_AS_EMOJI = "\ufe0f"
"""Makes the narrow symbol before it a wide one."""


def cell_len(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_columns, _JOINED.sub("", text)))


def cropped(text: str, width: int) -> str:
    """As much of the text as fits."""
    return text[: sum(used <= width for used in accumulate(map(_columns, text)))]


@lru_cache(maxsize=4096)
def _columns(character: str) -> int:
    if category(character) in ("Mn", "Me", "Cf"):
        return int(character == _AS_EMOJI)
    return 2 if east_asian_width(character) in "WF" else 1
