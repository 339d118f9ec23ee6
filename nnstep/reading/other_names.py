"""The other names of an algorithm or a choice: 感知器 is `perceptron`, and so is `The perceptron rule`."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TypeAlias

from nnstep.core.numbers import keyboard

OtherNames: TypeAlias = Mapping[str, Sequence[str]]
"""Each of our names, with the others that it goes by."""

NO_OTHER_NAMES: OtherNames = MappingProxyType({})
_FILLERS = re.compile(
    r"^(the|an?) |['’]s\b|( (learning|rule|algorithm|network|function))+$|(学习|规则|算法|神经|网络|函数)+$"
)


def meant(typed: str, names: OtherNames) -> str | None:
    """Our name for what was typed, if it has one."""
    if not (wanted := _gist(typed)):
        return None
    return next((own for own, others in names.items() if wanted in map(_gist, (own, *others))), None)


def _gist(name: str) -> str:
    """A name without its letter case, spaces, hyphens between words, or words such as `rule` and 算法."""
    return re.sub(r"[\s_]|(?<=\w)-(?=\w)", "", _FILLERS.sub("", keyboard(name[:100]).lower()))
