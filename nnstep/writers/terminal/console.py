"""Styled lines on standard output, in the colours that the terminal and the user's settings allow."""

from __future__ import annotations

from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from nnstep.writers.terminal.lines import STYLES, Line, unstyled

_STYLES = {name: Style.parse(style) for name, style in STYLES.items() if style}


class Output(Console):
    def put(self, lines: list[Line]) -> None:
        if self.color_system:
            segments = [Segment(text, _STYLES.get(name)) for line in lines for name, text in (*line, ("", "\n"))]
        else:
            segments = [Segment(unstyled(lines))]
        self.print(Segments(segments), crop=False)

    def on_broken_pipe(self) -> None:
        """Rich would exit with status 1, which here means a wrong answer."""
        raise BrokenPipeError
