"""What there is to run: the bundled scenarios by topic, a starter or a copy to edit, and the schema of the keys."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from nnstep.catalog import bundled, find_bundled, open_document, open_work, other_names, own, subjects, work_class
from nnstep.core.files import write_whole
from nnstep.core.problem import Fault, refuse
from nnstep.core.text import Language, Phrase, plain, say
from nnstep.page.blocks import Column, Handout, Note, Row, Section, Table
from nnstep.reading.document import Document, parse_document, read_document
from nnstep.reading.fields import words
from nnstep.reading.starter import Starter

_PAPER = (
    say("title: Mid-term exam", "title: 期中考试"),
    say('about: "Time allowed: 90 minutes. Show your working."', "about: 考试时间 90 分钟。请写出计算过程。"),
    say("language: en", "language: zh"),
    say(
        "problems:  # Each names one of your files, or a scenario of `nnstep list`.",
        "problems:  # 每题写一个例题文件，或 `nnstep list` 中的名称。",
    ),
    "  - {scenario: perceptron, points: 30}",
    "  - {scenario: backprop, points: {forward: 18, signals: 12, weights: 10}}",
    "  - {scenario: milk, points: 30, ask: [candidates, frequent, rules]}",
)


def _title(document: Document) -> Phrase:
    return words(document.data["title"]) if "title" in document.data else open_work(document).title


def listing(language: Language) -> Handout:
    documents = {name: read_document(path) for name, path in bundled().items()}
    names = sorted(documents, key=lambda name: name != documents[name].algorithm)
    sections = []
    for subject in subjects().values():
        topics = {n: subject.topic_of(documents[n]) for n in names if documents[n].algorithm in subject.algorithms}
        for place, topic in enumerate(subject.topics):
            if rows := [Row((n, _title(documents[n]))) for n in topics if topics[n] == place]:
                sections.append(Section(topic, [Table((Column("", "label"), Column("")), rows)]))
    hint = say(
        "Run one with `nnstep run NAME`, or copy it with `nnstep new NAME --example`.",
        "用 `nnstep run 名称` 运行，用 `nnstep new 名称 --example` 复制一份来修改。",
    )
    return Handout(say("Bundled scenarios", "内置例题"), language, [*sections, Section("", [Note(hint, "muted")])])


def write_new(name: str, target: Path | None, language: Language, *, example: bool = False) -> list[Path]:
    """Write an algorithm's starter, or a copy of a bundled scenario; and any data file that it reads.

    Return what was written.
    """
    if name.lower() in ("paper", "exam", "试卷"):
        target = target / "paper.yaml" if target and target.is_dir() else target or Path("paper.yaml")
        return _written({target: "".join(f"{plain(line, language)}\n" for line in _PAPER).encode()})
    source = find_bundled(name)
    document = open_document(source)
    target = target / source.name if target and target.is_dir() else target or Path(source.name)
    copies = {target: source.read_bytes()}
    if (algorithm := document.algorithm) == source.stem and not example:
        copies[target] = own(algorithm, Starter)(document, work_class(algorithm).keys_of(algorithm)).content(language)
    if file := parse_document(copies[target], name).data.get("data", {}).get("file"):
        content, beside = (source.parent / file).read_bytes(), target.parent / file
        if not (beside.is_file() and beside.read_bytes() == content):
            copies[beside] = content
    return _written(copies)


def _written(copies: dict[Path, bytes]) -> list[Path]:
    cause, remedy = (
        say("This file exists already.", "这个文件已经存在。"),
        say("Name another file or folder.", "请换一个文件名或文件夹。"),
    )
    refuse(Fault(cause, remedy, file=str(path)) for path in copies if os.path.lexists(path))
    for path, content in copies.items():
        write_whole(path, content)
    return list(copies)


def scenario_schema() -> dict[str, Any]:
    """The JSON Schema of a scenario or a paper, built from the same keys that are checked."""
    from nnstep.tutor.exams.paper import PaperKeys

    names = {name: [name, *others] for name, others in other_names().items()}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "nnstep scenario",
        "type": "object",
        "if": {"required": ["problems"]},
        "then": PaperKeys.schema(),
        "else": {"required": ["algorithm"]},
        "properties": {"algorithm": {"enum": [name for each in names.values() for name in each]}},
        "allOf": [
            {
                "if": {"properties": {"algorithm": {"enum": each}}, "required": ["algorithm"]},
                "then": work_class(name).schema(name),
            }
            for name, each in names.items()
        ],
    }
