"""What every format shares of wrapping: where words end, which signs begin a term, and how lines are filled."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from nnstep.core.text import TIE as TIE

Item = TypeVar("Item")

TERM_SIGNS = "=≈≠<>≤≥⇒→←⊂⊆∈+−∪∩∧⋈"
"""A formula breaks before one of these, and inside a term only if the term is too long for a line."""
JOINER = "\u2060"
"""Stands between two Chinese characters that are parted only if they must be. It takes no room."""

_HAN = "\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_CLOSING, _OPENING = r"，。、；：？！）》」』】”’…%,.;:?!)\]}", r"（《「『【“‘(\[{"
_TIED = TIE + JOINER
_WORDS = rf"(?<= )(?=[^ ])|(?:(?<=[{_HAN}])|(?=[{_HAN}]))(?<![{_OPENING}{_TIED}])(?![{_CLOSING} {_TIED}])"
"""It is slow to compile, so text in ASCII goes without it."""


def words(text: str) -> list[str]:
    """Words with the spaces after them, and Chinese characters with their punctuation."""
    return [word for word in re.split("(?<= )(?=[^ ])" if text.isascii() else _WORDS, text) if word]


def tied(name: str) -> str:
    """The name, marked so that it is one word."""
    name = re.sub(r"(?<=\w) (?=\w)", TIE, name)
    return name if name.isascii() else re.sub(r"(?<=[^\W!-~])(?=\w)|(?<=\w)(?=[^\W!-~])", JOINER, name)


def untied(text: str) -> str:
    return text.replace(TIE, " ").replace(JOINER, "")


def fill(
    items: Iterable[Item], size: Callable[[Item], float], room: float, overhang: Callable[[Item], float] = lambda _: 0
) -> list[list[Item]]:
    """The items in order, as many to a line (or a page) as fit in the room, and at least one.

    The overhang is the part of an item that may pass the end of a line, such as the space after a word.
    """
    lines: list[list[Item]] = [[]]
    used = 0.0
    for item in items:
        needed = size(item)
        if lines[-1] and used + needed - overhang(item) > room:
            lines.append([])
            used = 0
        lines[-1].append(item)
        used += needed
    return lines
