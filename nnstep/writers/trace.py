"""The JSON trace, which scripts read."""

from __future__ import annotations

from typing import Any

import orjson

from nnstep.core.text import Language, plain
from nnstep.page.lesson import Lesson
from nnstep.terms.spell import Spelling
from nnstep.terms.term import Quantity, Step

FORMAT = 1


def write(lesson: Lesson) -> bytes:
    work = lesson.work

    def listed(step: Step, key: str) -> dict[str, Any]:
        quantities, whole = lesson.values(step)
        entries = [entry(quantity, work.digits, lesson.language) for quantity in quantities]
        if lesson.worksheet:
            entries = list(map(_blank, entries))
        return {key: entries} if whole else {key: entries, "truncated": True}

    trace = {
        "format": FORMAT,
        "algorithm": work.algorithm,
        "title": plain(work.title, lesson.language),
        "notices": [plain(notice, lesson.language) for notice in lesson.notices],
        "steps": [
            {"step": step, **({} if lesson.worksheet else work.record(step)), **listed(step, "values")}
            for step in lesson.shown()
        ],
        **({"final": []} if lesson.detail == "result" or lesson.steps == "none" else listed("final", "final")),
        "result": {} if lesson.worksheet else work.result(),
    }
    return as_json(trace)


def _blank(entry: dict[str, Any]) -> dict[str, Any]:
    given = ("value", "shown", "pinned") if entry.get("pinned") else ()
    return {name: entry[name] for name in ("id", "role", "at", "formula", *given)}


def as_json(data: Any) -> bytes:
    """Valid JSON in UTF-8: a value that is infinite or does not exist is null."""
    return orjson.dumps(data, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY)


def entry(quantity: Quantity, digits: int, language: Language) -> dict[str, Any]:
    line, value = Spelling(quantity, digits), float(quantity.value) + 0.0
    return {
        "id": quantity.id,
        "role": quantity.role,
        "at": list(quantity.at),
        "formula": plain(line.formula, language),
        "working": line.python,
        "value": int(value) if quantity.whole and value.is_integer() else value,
        "shown": line.shown,
        "approximate": line.approximate,
    } | ({"pinned": True} if quantity.pinned else {})
