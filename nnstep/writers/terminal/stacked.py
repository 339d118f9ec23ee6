"""A row of a table that is too wide for columns, written as `net = w·x = working = value`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from nnstep.writers.terminal.lines import Line, flow

_STEPS = ("formula", "working")
_ROOM_AFTER_HEADING = 22


class Entry(NamedTuple):
    kind: str
    heading: str
    text: str
    style: str


def relation(text: str) -> tuple[str, str]:
    """The sign that leads to a value, which is = unless the value brings its own; and the rest."""
    return (text[:2], text[2:].lstrip()) if text[:2] in ("= ", "≈ ", "~ ") else ("= ", text)


def draw_stacked(entries: Sequence[Entry], colon: str, width: int) -> list[Line]:
    lines: list[Line] = []
    facts: list[Line] = []
    for run in _runs(entries):
        if not (filled := [entry for entry in run if entry.text]):
            continue
        first, *rest = filled
        names_row = first is entries[0] and first.kind == "label" and not first.text.isdigit()
        heading = run[-1].heading if first is run[0] and first.kind == "formula" else first.heading
        items = _fact(first, heading + colon if heading and not names_row else "", width)
        if not rest and first.kind not in _STEPS:
            facts += items
            continue
        lines += _facts(facts, lines, width)
        facts = []
        for entry in rest:
            sign, text = relation(entry.text)
            items.append([("plain", sign), (entry.style, text)])
        lines += flow(items, width, indent=3 if lines else 1)
    return lines + _facts(facts, lines, width)


def _runs(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    """The entries in runs that equal each other. An empty cell still parts those on either side of it."""
    run: list[Entry] = []
    for entry in entries:
        if run and not _goes_on(run, entry):
            yield run
            run = []
        run.append(entry)
    if run:
        yield run


def _goes_on(run: list[Entry], entry: Entry) -> bool:
    last = run[-1]
    if last.kind == "label":
        return entry.kind == "formula"
    if last.kind == "formula":
        return entry.kind in ("working", "value")
    # Under a heading of its own, a value may be a count of its working, and no equal of it.
    derived = not entry.heading or any(earlier.kind == "formula" for earlier in run)
    return last.kind == "working" and entry.kind == "value" and derived


def _fact(entry: Entry, heading: str, width: int) -> list[Line]:
    text: Line = [(entry.style, entry.text)]
    if cell_len(heading) + min(cell_len(entry.text), _ROOM_AFTER_HEADING) + 3 > width and heading:
        return [[("muted", heading.rstrip())], text]
    return [[("muted", heading), *text]]


def _facts(facts: list[Line], above: list[Line], width: int) -> list[Line]:
    return flow(facts, width, indent=3 if above else 1, hang=0 if above else 2, gap=2, maths=False)
