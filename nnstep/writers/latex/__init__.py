"""LaTeX: one file for xelatex, with tables that break across pages and figures in TikZ."""

from __future__ import annotations

import re
from collections.abc import Iterator
from importlib.resources import files
from itertools import zip_longest

from nnstep.core.text import Language, Phrase
from nnstep.page.blocks import Block, Equation, Note, Table
from nnstep.page.figures import Graph, Tone
from nnstep.page.lesson import Lesson
from nnstep.writers.cells import is_flush_right, tone_of
from nnstep.writers.latex.tikz import axes, diagram
from nnstep.writers.shapes import CHINESE
from nnstep.writers.styles import LOOKS
from nnstep.writers.typeset.columns import Fitted, fit_to_a4
from nnstep.writers.typeset.ruler import Ruler
from nnstep.writers.typeset.tex import latex, latex_pieces

MOST_LINES = 12
"""A page cannot break inside a row, so a taller cell goes on in the next row."""

_CHINESE = r"""\usepackage[scheme=plain]{ctex}
\IfFontExistsTF{Noto Serif CJK SC}{%
  \xeCJKsetup{AutoFallBack=true}\setCJKfallbackfamilyfont{\CJKrmdefault}{Noto Serif CJK SC}}{}"""


def write(lesson: Lesson) -> bytes:
    handout = lesson.handout()
    language = handout.language
    parts = [rf"\lessontitle{{{latex(handout.title, language)}}}"]
    for section in handout.sections:
        if section.title:
            parts.append(rf"\freshsheet\lessontitle{{{latex(section.title, language)}}}")
        heading, aside = latex(section.heading, language), latex(section.aside, language)
        if heading or aside:
            parts.append(rf"\lessonsection{{{heading}}}{{{aside}}}")
        for block in section.blocks:
            parts += _block(block, language)
    body = "\n\n".join(parts)
    return f"{_preamble(body)}\n\n\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n".encode()


def _preamble(body: str) -> str:
    """Loads only the packages that this body needs."""
    lines = [(files(__name__) / "preamble.tex").read_text(encoding="utf-8")]
    lines += [rf"\definecolor{{{tone}ink}}{{HTML}}{{{look.ink[1:].upper()}}}" for tone, look in LOOKS.items()]
    if r"\begin{tikzpicture}" in body:
        lines.append(r"\usepackage{tikz}\usetikzlibrary{arrows.meta}")
    if r"\begin{axis}" in body:
        lines.append(r"\usepackage{pgfplots}\pgfplotsset{compat=1.16}")
    if re.search(f"[{CHINESE}]", body):
        lines.append(_CHINESE)
    return "\n".join(lines)


def _block(block: Block, language: Language) -> Iterator[str]:
    if isinstance(block, Note) and block.is_title:
        yield rf"\blocktitle{{{latex(block.text, language)}}}"
    elif isinstance(block, Note):
        yield _toned(latex(block.text, language), block.tone)
    elif isinstance(block, Equation):
        yield rf"{{\centering {latex(block.maths, language)}\par}}"
    else:
        if title := latex(block.title, language):
            yield rf"\blocktitle{{{title}}}"
        if isinstance(block, Table):
            yield from ("\n".join(_table(part, language)) for part in fit_to_a4(block, language))
        else:
            picture = diagram(block, language) if isinstance(block, Graph) else axes(block, language)
            yield f"{{\\centering\\fit{{%\n{picture}}}\\par}}\\medskip"


def _toned(source: str, tone: Tone) -> str:
    return rf"\textcolor{{{tone}ink}}{{{source}}}" if source and tone != "plain" else source


def _table(part: Fitted, language: Language) -> Iterator[str]:
    table = part.table
    rooms = [part.room(index) for index in range(len(table.columns))]
    shape = ""
    for index, column in enumerate(table.columns):
        shape += r"@{\qquad}" if part.gutter(index) else r"!{\color{lightgray}\vrule}" if part.blank and index else ""
        shape += f"{'R' if is_flush_right(column) else 'L'}{{{10 * rooms[index]:.1f}pt}}"
    headings = [latex(column.heading, language) for column in table.columns]
    kind = "shorttable" if part.is_short(Ruler(language)) else "longtable"
    repeats_heading = kind == "longtable" and any(headings)
    yield rf"\begin{{{kind}}}{{{shape}}}"
    yield r"\toprule"
    if any(headings):
        yield " & ".join(heading and rf"\textbf{{{heading}}}" for heading in headings) + r" \\ \midrule"
    if repeats_heading:
        yield r"\endhead \bottomrule \endfoot"
    for number, row in enumerate(table.rows):
        tones = [tone_of(row, column) for column in table.columns]
        cells = [_portions(cell, room, language) for cell, room in zip(row.cells, rooms, strict=True)]
        if part.blank:
            yield r"\hline\writingroom{}%" if number else r"\writingroom{}%"
        lines = list(zip_longest(*cells, fillvalue=""))
        # A page does not break so as to leave the first row, or the last, by itself.
        held = len(lines) == 1 and number in (0, len(table.rows) - 2) and len(table.rows) > 1
        for line in lines:
            yield " & ".join(map(_toned, line, tones)) + (r" \\*" if held else r" \\")
    yield ("" if repeats_heading else r"\bottomrule") + rf"\end{{{kind}}}"


def _portions(cell: Phrase, room: float, language: Language) -> list[str]:
    """The cell's LaTeX, in parts of about MOST_LINES lines."""
    portions, filled = [""], 0.0
    for source, width in latex_pieces(cell, language):
        if filled > MOST_LINES * room:
            portions, filled = [*portions, ""], 0.0
        portions[-1] += source
        filled += width
    return portions
