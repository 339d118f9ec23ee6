"""The JSON trace, which scripts read."""

from __future__ import annotations

from typing import Any

import orjson

from nnstep.core.text import Language, plain
from nnstep.page.lesson import Lesson
from nnstep.terms.spell import Spelling
from nnstep.terms.term import Quantity

FORMAT = 1


def write(lesson: Lesson) -> bytes:
    work = lesson.work

    def values(quantities: list[Quantity]) -> list[dict[str, Any]]:
        entries = (entry(quantity, work.digits, lesson.language) for quantity in quantities)
        return (
            [{key: e[key] for key in ("id", "role", "at", "formula")} for e in entries]
            if lesson.worksheet
            else list(entries)
        )

    trace = {
        "format": FORMAT,
        "algorithm": work.algorithm,
        "title": plain(work.title, lesson.language),
        "steps": [
            {"step": step, **work.record(step), "values": values(work.values(step))}
            for step in lesson.shown()
        ],
        "final": values(work.values("final")) if lesson.detail != "result" and lesson.steps != "none" else [],
        "result": {} if lesson.worksheet else work.result(),
    }
    return as_json(trace)


def as_json(data: Any) -> bytes:
    """Valid JSON in UTF-8: a value that is infinite or does not exist is null."""
    return orjson.dumps(data, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY)


def entry(quantity: Quantity, digits: int, language: Language) -> dict[str, Any]:
    line = Spelling(quantity, digits)
    return {
        "id": quantity.id,
        "role": quantity.role,
        "at": list(quantity.at),
        "formula": plain(line.formula, language),
        "working": line.python,
        "value": float(quantity.value) + 0.0,
        "shown": line.shown,
        "approximate": line.approximate,
    } | ({"pinned": True} if quantity.pinned else {})
