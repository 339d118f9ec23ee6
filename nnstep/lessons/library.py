"""The bundled scenarios: listed by topic, and copied to edit."""

from __future__ import annotations

import os
from pathlib import Path

from nnstep.core.files import write_whole
from nnstep.core.problem import Fault, refuse
from nnstep.core.text import Language, say
from nnstep.engines.networks.rules import RULES
from nnstep.lessons.catalog import bundled, find_bundled
from nnstep.page.blocks import Column, Handout, Note, Row, Section, Table
from nnstep.scenario.document import Document, read_document
from nnstep.scenario.fields import words

_TOPICS = (
    say("The perceptron", "感知器"),
    say("Other one-layer rules", "其他单层学习规则"),
    say("Feed-forward networks and back-propagation", "前馈网络与反向传播"),
    say("Other kinds of network, and ensembles", "其他类型的网络与集成"),
    say("Association rules", "关联规则"),
)


def _topic(document: Document) -> int:
    if document.algorithm in RULES:
        return int(document.algorithm != "perceptron")
    if document.algorithm == "apriori":
        return 4
    return 3 if "network" in document.data or document.algorithm == "ensemble" else 2


def listing(language: Language) -> Handout:
    documents = {name: read_document(path) for name, path in bundled().items()}
    names = sorted(documents, key=lambda name: name != documents[name].algorithm)
    sections = [
        Section(topic, [Table((Column("", "label"), Column("")), rows)])
        for index, topic in enumerate(_TOPICS)
        if (rows := [Row((n, words(documents[n].data["title"]))) for n in names if _topic(documents[n]) == index])
    ]
    hint = say(
        "Run one with `nnstep run NAME`, or copy it with `nnstep new NAME`.",
        "用 `nnstep run 名称` 运行，用 `nnstep new 名称` 复制一份来修改。",
    )
    return Handout(say("Bundled scenarios", "内置场景"), language, [*sections, Section("", [Note(hint, "muted")])])


def copy_bundled(name: str, target: Path | None) -> list[Path]:
    """Copy a scenario, and the data file that it reads. Return what was written."""
    source = find_bundled(name)
    target = target / source.name if target and target.is_dir() else target or Path(source.name)
    copies = {target: source.read_bytes()}
    if file := read_document(source).data.get("data", {}).get("file"):
        content, beside = (source.parent / file).read_bytes(), target.parent / file
        if not (beside.is_file() and beside.read_bytes() == content):
            copies[beside] = content
    cause, remedy = (
        say("This file exists already.", "这个文件已经存在。"),
        say("Name another file or folder.", "请换一个文件名或文件夹。"),
    )
    refuse(Fault(cause, remedy, file=str(path)) for path in copies if os.path.lexists(path))
    for path, content in copies.items():
        write_whole(path, content)
    return list(copies)
