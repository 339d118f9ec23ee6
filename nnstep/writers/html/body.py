"""Sections as HTML elements. The classes are what the style sheets and the script go by."""

from __future__ import annotations

from base64 import b64encode
from dataclasses import dataclass
from html import escape

from nnstep.core.text import Language, Phrase, plain, say
from nnstep.page.blocks import Block, Column, Equation, Note, Row, Section, Table
from nnstep.page.figures import Figure, Plot
from nnstep.page.live import lives
from nnstep.writers.cells import has_headings, is_blank, is_flush_right, with_equals_signs
from nnstep.writers.html.mathml import inline

_NO_FIGURES = say(
    'To see this figure, run: pip install "nnstep[figures]"', '要显示此图，请运行：pip install "nnstep[figures]"'
)


def _own_tone(row: Row, column: Column) -> str:
    return f" {row.tones[column.name]}" if column.name in row.tones else ""


def _classes(column: Column) -> str:
    return f"{column.kind} flush" if is_flush_right(column) else column.kind


@dataclass(frozen=True)
class Body:
    language: Language
    figures: bool = True
    """False where they cannot be drawn: each then says what to install."""

    def element(self, tag: str, phrase: Phrase, kind: str = "") -> str:
        """The phrase in an element of this class; or nothing, if it is empty."""
        content = inline(phrase, self.language)
        opening = f'{tag} class="{kind}"' if kind else tag
        return content and f"<{opening}>{content}</{tag}>"

    def section(self, section: Section) -> str:
        heading = self.element("h2", section.heading) + self.element("p", section.aside, "aside")
        parts = [heading and f"<header>{heading}</header>", self.element("template", section.status)]
        for block in section.blocks:
            markup = self._block(block)
            parts.append(f'<div class="reveals">{markup}</div>' if block.reveals else markup)
        for live in lives(section)[:1]:
            if isinstance(figure := live.at(live.last).figure, Plot):
                parts.append(f'<div class="live">{self._figure(figure)}</div>')
        step = "" if section.step is None else f' data-step="{section.step}"'
        return "\n".join([f"<section{step}>", *filter(None, parts), "</section>"])

    def _block(self, block: Block) -> str:
        if isinstance(block, Note):
            return self.element("p", block.text, block.tone)
        if isinstance(block, Equation):
            return self.element("div", block.maths, "equation")
        return self._table(with_equals_signs(block)) if isinstance(block, Table) else self._figure(block)

    def _table(self, table: Table) -> str:
        workings = sum(column.kind == "working" for column in table.columns)
        classes = {"worked": workings > 0, "full": workings == 1, "blank": is_blank(table)}
        kinds = " ".join(name for name, applies in classes.items() if applies)
        head = "".join(
            f'<th scope="col" class="{_classes(column)}">{inline(column.heading, self.language)}</th>'
            for column in table.columns
        )
        # A phone sets a row of working as a list, in which each cell names its column.
        names = [f' data-name="{self._attribute(column.heading)}"' if workings else "" for column in table.columns]
        lines = [f'<div class="table">{self.element("h3", table.title)}<table class="{kinds}">']
        lines.append(f"<thead><tr>{head}</tr></thead><tbody>" if has_headings(table) else "<tbody>")
        for row in table.rows:
            cells = "".join(
                f'<td class="{_classes(column)}{_own_tone(row, column)}"{name}>{inline(cell, self.language)}</td>'
                for column, name, cell in zip(table.columns, names, row.cells, strict=True)
            )
            lines.append(f'<tr class="{row.tone}">{cells}</tr>')
        return "\n".join([*lines, "</tbody></table></div>"])

    def _figure(self, figure: Figure) -> str:
        if self.figures:
            from nnstep.writers.drawing import svg

            drawing = b64encode(svg(figure, self.language).encode()).decode()
            picture = f'<img alt="{self._attribute(figure.title)}" src="data:image/svg+xml;base64,{drawing}">'
        else:
            picture = self.element("p", _NO_FIGURES, "muted")
        return f"<figure>{self.element('figcaption', figure.title)}{picture}</figure>"

    def _attribute(self, phrase: Phrase) -> str:
        return escape(plain(phrase, self.language))
