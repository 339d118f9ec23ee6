"""nnstep list, new and schema"""

from __future__ import annotations

import json
from pathlib import Path

import click

from nnstep.cli.common import PATH, ascii_option, emit, language_of, language_option, tell, wrote
from nnstep.core.text import Language, say


@click.command("list")
@language_option
@ascii_option
def list_scenarios(lang: Language | None, ascii: bool) -> None:
    """List the bundled scenarios by topic.

    \b
    Example:
      nnstep list --lang zh
    """
    from nnstep.library import listing
    from nnstep.writers.terminal import show

    show(listing(language_of(lang)), ascii=ascii)


@click.command()
@click.argument("name")
@click.argument("file", required=False, type=PATH)
@language_option
def new(name: str, file: Path | None, lang: Language | None) -> None:
    """Copy a bundled scenario, with its comments, to edit.

    NAME is any name from `nnstep list`; each algorithm's name is one. Nothing is overwritten.

    \b
    Example:
      nnstep new backprop homework.yaml
    """
    from nnstep.library import copy_bundled

    language, written = language_of(lang), copy_bundled(name, file)
    for path in written:
        wrote(path, language)
    tell(say("Edit it, then: nnstep run {path}", "修改后运行：nnstep run {path}", path=str(written[0])), language)


@click.command()
def schema() -> None:
    """Print the scenario's JSON Schema, with which editors complete and check keys.

    \b
    Example:
      nnstep schema > nnstep.schema.json
    """
    from nnstep.library import scenario_schema

    emit(json.dumps(scenario_schema(), indent=1, ensure_ascii=False).encode() + b"\n")
