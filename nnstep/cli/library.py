"""nnstep list, new and schema"""

from __future__ import annotations

import json
from pathlib import Path

import click

from nnstep.cli.common import PATH, ascii_option, emit, language_of, language_option, tell, wrote
from nnstep.cli.help import command, option
from nnstep.core.files import write_whole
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
    say("Write a scenario to edit.", "生成一份可供修改的例题。"),
    say(
        "An algorithm's name gives a plain starter with the usual conventions. Any other name from `nnstep list` "
        "gives a copy of that scenario, and `paper` an exam paper. Nothing is overwritten.",
        "名称是算法名时，生成一份采用通行约定的简单模板；是 `nnstep list` 中的其他名称时，"
        "复制该例题；是 `paper` 时，生成一份试卷。不会覆盖已有的文件。",
    ),
    examples=["nnstep new backprop homework.yaml", "nnstep new perceptron --example", "nnstep new paper"],
)
@click.argument("name")
@click.argument("file", required=False, type=PATH)
@option(
    "--example",
    is_flag=True,
    help=say("Copy the bundled scenario in place of a starter.", "不生成模板，而是复制同名的内置例题。"),
)
@language_option
def new(name: str, file: Path | None, example: bool, lang: Language | None) -> None:
    from nnstep.library import write_new

    language = language_of(lang)
    written = write_new(name, file, language, example=example)
    for path in written:
        wrote(path, language)
    tell(say("Edit it, then: nnstep run {path}", "修改后运行：nnstep run {path}", path=str(written[0])), language)


@command(
    say(
        "Print the scenario's JSON Schema, with which editors complete and check keys.",
        "输出例题的 JSON Schema，供编辑器补全和检查键名。",
    ),
    examples=["nnstep schema --export nnstep.schema.json"],
)
@option("--export", "path", type=PATH, metavar="FILE", help=say("Write it to this file.", "写入该文件。"))
@language_option
def schema(path: Path | None, lang: Language | None) -> None:
    from nnstep.library import scenario_schema

    content = json.dumps(scenario_schema(), indent=1, ensure_ascii=False).encode() + b"\n"
    if path:
        write_whole(path, content)
        wrote(path, language_of(lang))
    else:
        emit(content, "json")
