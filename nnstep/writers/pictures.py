"""Each figure of a lesson as a picture of its own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from nnstep.core.problem import Fault, Problem
from nnstep.core.text import join, say
from nnstep.page.figures import Figure
from nnstep.page.lesson import Lesson
from nnstep.writers import drawing


def svg_files(lesson: Lesson) -> Iterator[tuple[str, bytes]]:
    for name, figure in _figures(lesson).items():
        yield name, drawing.svg(figure, lesson.language, titled=True).encode()


def png_files(lesson: Lesson) -> Iterator[tuple[str, bytes]]:
    for name, figure in _figures(lesson).items():
        yield name, drawing.png(figure, lesson.language, titled=True)


def _figures(lesson: Lesson) -> dict[str, Figure]:
    """The figures in order, by name: network, loss, network-2. With none in print, those beside the first step."""
    sections = list(lesson.handout().sections)
    found = [block for section in sections for block in section.blocks if isinstance(block, Figure)]
    for section in [] if found else [section for section in sections if section.step][:1]:
        found = [scene.figure for scene in section.scenes() if isinstance(scene.figure, Figure) and not scene.absent]
    figures: dict[str, Figure] = {}
    seen: Counter[str] = Counter()
    for figure in found:
        seen[figure.name] += 1
        name = figure.name if seen[figure.name] == 1 else f"{figure.name}-{seen[figure.name]}"
        figures[name] = replace(figure, title=join([figure.title, *lesson.work.notices], " · "))
    if not figures:
        cause = say("This lesson has no figure to draw.", "这份讲解中没有可以导出的图。")
        remedy = say("Export it as .pdf, .docx or .html instead.", "请改为导出 .pdf、.docx 或 .html。")
        if lesson.worksheet or lesson.detail == "result":
            remedy = say(
                "--worksheet and --detail result leave figures out: try without them.",
                "--worksheet 和 --detail result 会略去一些图，请去掉后再试。",
            )
        raise Problem(Fault(cause, remedy))
    return figures
