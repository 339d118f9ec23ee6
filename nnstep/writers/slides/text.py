"""Paragraphs as DrawingML. Built as text, they take a fraction of python-pptx's time."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any
from xml.sax.saxutils import escape

from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from nnstep.core.text import Language, Phrase
from nnstep.page.figures import Tone
from nnstep.writers.office import LOCALES
from nnstep.writers.runs import TextRun, runs
from nnstep.writers.styles import LOOKS

LEADING = 1.3
"""The height of a line, in ems. It is fixed, so that it does not depend on a computer's fonts."""

_LEVELS = {0: "", 1: ' baseline="30000"', -1: ' baseline="-25000"'}


def paragraph(
    lines: Sequence[Phrase],
    language: Language,
    size: float,
    tone: Tone = "plain",
    *,
    side: str = "l",
    bold: bool = False,
) -> str:
    """The lines, with PowerPoint's own subscripts and superscripts. The side is l, ctr or r."""
    look = _look(language, size) + (' b="1"' if bold else "")
    ink = "" if tone == "plain" else solid(LOOKS[tone].ink[1:].upper())
    texts = ("".join(_run(run, look, ink) for run in runs(line, language)) for line in lines)
    # An empty cell would take the height of the default size.
    content = f"<a:br><a:rPr {look}/></a:br>".join(texts) or f"<a:endParaRPr {look}/>"
    return _paragraph(content, size, side)


def tabbed(cells: Sequence[Phrase], stops: Sequence[float], language: Language, size: float) -> str:
    """One line, with each cell flush right against its stop, which is in ems."""
    look = _look(language, size)
    content = "".join(_run(run, look, "") for cell in cells for run in (TextRun("\t"), *runs(cell, language)))
    tabs = "".join(f'<a:tab pos="{Pt(size * stop)}" algn="r"/>' for stop in stops)
    return _paragraph(content, size, "l", f"<a:tabLst>{tabs}</a:tabLst>")


def fill(shape: Any, paragraphs: str) -> None:
    """Put the paragraphs in place of the shape's empty one."""
    shape.text_frame._txBody[-1:] = parsed(paragraphs)


def parsed(markup: str) -> list[Any]:
    return list(parse_xml(f"<a:tbl {nsdecls('a')}>{markup}</a:tbl>"))


def solid(colour: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>'


def _look(language: Language, size: float) -> str:
    return f'lang="{LOCALES[language]}" sz="{round(100 * size)}"'


def _run(run: TextRun, look: str, ink: str) -> str:
    slant, face = (' i="1"', '<a:latin typeface="Times New Roman"/>') if run.italic else ("", "")
    properties = f"<a:rPr {look}{_LEVELS[run.level]}{slant}>{ink}{face}</a:rPr>"
    return f"<a:r>{properties}<a:t>{escape(run.text)}</a:t></a:r>"


def _paragraph(content: str, size: float, side: str, tabs: str = "") -> str:
    spacing = f'<a:lnSpc><a:spcPts val="{round(100 * size * LEADING)}"/></a:lnSpc>'
    return f'<a:p><a:pPr algn="{side}">{spacing}{tabs}</a:pPr>{content}</a:p>'
