"""What a scenario says of itself, at the top of any lesson."""

from __future__ import annotations

from nnstep.core.text import say
from nnstep.page.blocks import Note, Section
from nnstep.reading.keys import Keys


def preface(keys: Keys) -> list[Section]:
    """`about` often tells the outcome, so a worksheet leaves it out."""
    notes = [Note(keys.about, reveals=True)] if keys.about else []
    if keys.source:
        notes.append(Note(say("Source: {source}", "出处：{source}", source=keys.source), "muted"))
    return [Section("", notes)] if notes else []
