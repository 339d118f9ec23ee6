"""nnstep list, new and schema"""

from __future__ import annotations

import json
from pathlib import Path

import click

from nnstep.cli.common import PATH, ascii_option, emit, language_of, language_option, tell, wrote
from nnstep.cli.help import command
from nnstep.core.text import Language, say


@command(
    say("List the bundled scenarios by topic.", "按主题列出内置例题。"), examples=["nnstep list --lang zh"], name="list"
)
@language_option
@ascii_option
def list_scenarios(lang: Language | None, ascii: bool) -> None:
    from nnstep.library import listing
    from nnstep.writers.terminal import show

    show(listing(language_of(lang)), ascii=ascii)


@command(
    say("Copy a bundled scenario, with its comments, to edit.", "复制一道内置例题（连同注释），以便修改。"),
    examples=["nnstep new backprop homework.yaml"],
)
@click.argument("name")
@click.argument("file", required=False, type=PATH)
@language_option
def new(name: str, file: Path | None, lang: Language | None) -> None:
    from nnstep.library import copy_bundled

    language, written = language_of(lang), copy_bundled(name, file)
    for path in written:
        wrote(path, language)
    tell(say("Edit it, then: nnstep run {path}", "修改后运行：nnstep run {path}", path=str(written[0])), language)


@command(
    say(
        "Print the scenario's JSON Schema, with which editors complete and check keys.",
        "输出例题的 JSON Schema，供编辑器补全和检查键名。",
    ),
    examples=["nnstep schema > nnstep.schema.json"],
)
@language_option
def schema(lang: Language | None) -> None:
    from nnstep.library import scenario_schema

    emit(json.dumps(scenario_schema(), indent=1, ensure_ascii=False).encode() + b"\n")
