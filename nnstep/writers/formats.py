"""The export formats. Each is one module with `write(lesson) -> bytes`, loaded only when it is used."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from nnstep.core.files import guard_inputs, write_whole
from nnstep.core.problem import Fault, Problem, quoted, suggestion
from nnstep.core.text import say
from nnstep.page.lesson import Lesson


@dataclass(frozen=True)
class Format:
    module: str
    suffixes: tuple[str, ...]
    extra: str = ""
    """The extra that installs its libraries."""
    binary: bool = False


FORMATS = {
    "text": Format("terminal", (".txt",)),
    "markdown": Format("markdown", (".md", ".markdown")),
    "json": Format("trace", (".json",)),
    "csv": Format("spreadsheet", (".csv",)),
    "latex": Format("latex", (".tex",)),
    "html": Format("html", (".html", ".htm"), "html"),
    "pdf": Format("pdf", (".pdf",), "pdf", binary=True),
    "docx": Format("word", (".docx",), "office", binary=True),
    "pptx": Format("slides", (".pptx",), "office", binary=True),
    "svg": Format("pictures", (".svg",), "figures"),
    "png": Format("pictures", (".png",), "figures", binary=True),
}


def format_of(path: Path) -> str:
    names = {suffix: name for name, kind in FORMATS.items() for suffix in kind.suffixes}
    if path.suffix.lower() not in names:
        cause = say(
            "No format has the suffix {suffix}.", "没有后缀为 {suffix} 的格式。", suffix=quoted(path.suffix)
        )
        raise Problem(Fault(cause, suggestion(path.suffix, names), file=str(path)))
    return names[path.suffix.lower()]


def render(lesson: Lesson, name: str) -> bytes:
    kind = FORMATS[name]
    try:
        content: bytes = import_module(f"nnstep.writers.{kind.module}").write(lesson)
    except ModuleNotFoundError as error:
        cause = say(
            "{name} needs the library {library}.",
            "{name} 格式需要 {library} 库。",
            name=name,
            library=str(error.name),
        )
        remedy = say(
            'Run: pip install "nnstep[{extra}]"', '请运行：pip install "nnstep[{extra}]"', extra=kind.extra
        )
        raise Problem(Fault(cause, remedy)) from None
    return content


def export(lesson: Lesson, path: Path) -> list[Path]:
    """Write the lesson in the format that the suffix names, and return the files written."""
    guard_inputs(path, lesson.work.inputs)
    write_whole(path, render(lesson, format_of(path)))
    return [path]
