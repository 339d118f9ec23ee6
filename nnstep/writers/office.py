"""What Word and PowerPoint files share: their colours, how their text is measured, and how they are saved."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from nnstep.core.text import Language, plain
from nnstep.page.blocks import Handout
from nnstep.writers.shapes import CHINESE
from nnstep.writers.typeset.ruler import Ruler, sans

LOCALES: dict[Language, str] = {"en": "en-GB", "zh": "zh-CN"}
ACCENT = "1F3A5F"
SHADE = "E9EEF5"
RULE = "C5CDD8"

_MEETINGS = re.compile(f"[{CHINESE}](?=[ -~])|[ -~](?=[{CHINESE}])")


def ruler_for(language: Language, scale: float, *, stacked: bool) -> Ruler:
    """A ruler for a typeface `scale` times as wide as DejaVu Sans."""
    return Ruler(language, lru_cache(8192)(lambda text: sans(text, scale) + added_space(text)), stacked)


def added_space(text: str) -> float:
    """The ems that Office adds where Chinese meets Latin."""
    return 0.25 * len(_MEETINGS.findall(text))


def saved(document: Any, handout: Handout, finish: Callable[[bytes], bytes] = bytes) -> bytes:
    """The file's bytes, which hold no clock time and so are the same every time. Each part goes through `finish`."""
    about = document.core_properties
    about.title = plain(handout.title, handout.language)[:255]
    about.language = LOCALES[handout.language]
    about.author = about.last_modified_by = about.comments = ""
    draft, final = BytesIO(), BytesIO()
    document.save(draft)
    with ZipFile(draft) as source, ZipFile(final, "w") as target:
        for name in source.namelist():
            target.writestr(ZipInfo(name), finish(source.read(name)), ZIP_DEFLATED)
    return final.getvalue()
