"""A lesson on its way into an Office file, and the file on its way out."""

from __future__ import annotations

from dataclasses import replace
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from nnstep.core.problem import Fault, Problem
from nnstep.core.text import Language, plain, say
from nnstep.page.blocks import Handout, Section, Table

LOCALES: dict[Language, str] = {"en": "en-GB", "zh": "zh-CN"}
ACCENT = "1F3A5F"
SHADE = "E9EEF5"
RULE = "C5CDD8"


def gathered(handout: Handout, most_rows: int) -> list[Section]:
    """The sections that have anything in them. A lesson too long to open is refused before it is set."""
    sections, rows = [], 0
    for section in handout.sections:
        rows += sum(len(block.rows) if isinstance(block, Table) else 1 for block in section.blocks)
        if rows > most_rows:
            cause = say(
                "This lesson has more than {n} rows, which is the limit for this format.",
                "这份讲解超过了 {n} 行，已达到这种格式的上限。",
                n=f"{most_rows:,}",
            )
            remedy = say(
                "Choose fewer steps with --steps, use --detail table, or export it as .csv.",
                "请用 --steps 少选几步，或改用 --detail table，或导出为 .csv。",
            )
            raise Problem(Fault(cause, remedy))
        if blocks := [block for block in section.blocks if not isinstance(block, Table) or block.rows]:
            sections.append(replace(section, blocks=blocks))
    return sections


def saved(document: Any, handout: Handout) -> bytes:
    """The file's bytes, which hold no clock time and so are the same every time."""
    about = document.core_properties
    about.title = plain(handout.title, handout.language)[:255]
    about.language = LOCALES[handout.language]
    about.author = about.last_modified_by = about.comments = ""
    draft, final = BytesIO(), BytesIO()
    document.save(draft)
    with ZipFile(draft) as source, ZipFile(final, "w") as target:
        for name in source.namelist():
            target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return final.getvalue()
