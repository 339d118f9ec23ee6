"""What the commands share: options, the language, and the two streams."""

from __future__ import annotations

import locale
import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from nnstep.core.problem import Fault, Problem
from nnstep.core.text import Language, Phrase, join, plain, say

PATH = click.Path(path_type=Path)

language_option = click.option(
    "--lang",
    type=click.Choice(["en", "zh"], case_sensitive=False),
    help="English or Chinese. Default: the scenario's language, else your locale's.",
)
set_option = click.option(
    "--set", "settings", multiple=True, metavar="KEY=VALUE", help="Change a key for this run. Repeatable."
)
ascii_option = click.option(
    "--ascii",
    is_flag=True,
    envvar="NNSTEP_ASCII",
    help="Print ASCII in place of symbols and box lines, for terminals that misalign them.",
)


def export_option(what: str) -> Callable[[Any], Any]:
    return click.option("--export", "exports", multiple=True, type=PATH, metavar="FILE", help=f"{what} Repeatable.")


TABLE_KEYS = {
    "encoding": ("NAME", "The table's encoding, such as gbk, if it is misjudged."),
    "sheet": ("NAME", "The sheet of a workbook. Default: the first."),
    "header": ("N", "The number of the table's last row above the data; or true or false."),
}


def table_options(command: Any) -> Any:
    for name, (metavar, words) in reversed(TABLE_KEYS.items()):
        command = click.option(f"--{name}", default="", metavar=metavar, help=words)(command)
    return command


def table_keys(options: Mapping[str, Any]) -> dict[str, str]:
    return {name: options[name] for name in TABLE_KEYS if options[name]}


def language_of(*preferred: Language | None) -> Language:
    """The first language that is given, or else the locale's."""
    if chosen := next(filter(None, preferred), None):
        return chosen
    variables = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, variables), None) or locale.setlocale(locale.LC_CTYPE)
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"


def tell(message: Phrase, language: Language) -> None:
    """A line for standard error, which keeps standard output for results."""
    print(plain(message, language), file=sys.stderr)


def wrote(path: object, language: Language) -> None:
    tell(say("Wrote {path}", "已写入 {path}", path=str(path)), language)


def emit(content: bytes) -> None:
    """Bytes to standard output as they are: UTF-8, whatever the locale."""
    sys.stdout.flush()
    sys.stdout.buffer.write(content)


def complain(problem: Problem, arguments: Sequence[str]) -> None:
    asked = re.search(r"--lang[ =](en|zh)\b", " ".join(arguments).lower())
    language = language_of(asked and ("zh" if asked[1] == "zh" else "en"), problem.language)
    print(problem.describe(language), file=sys.stderr)


def system_problem(error: OSError) -> Problem:
    cause = say("Reading or writing failed: {why}.", "读写失败：{why}。", why=error.strerror or str(error))
    remedy = say("Check the file's name and the free space.", "请检查文件名和剩余空间。")
    return Problem(Fault(cause, remedy, file=str(error.filename or "")[:200]))


def usage_problem(error: click.UsageError) -> Problem:
    """Click's complaint in English, with ours in Chinese."""
    chinese = "命令的写法有误（{why}）"
    fields: dict[str, Phrase] = {"why": error.format_message()}
    if isinstance(error, click.NoSuchOption):
        chinese, fields["name"] = "没有 {name} 这个选项。", error.option_name
    elif isinstance(error, click.BadParameter) and error.param:
        chinese = "缺少 {name}。" if isinstance(error, click.MissingParameter) else "{name} 的值不对。"
        fields["name"] = error.param.get_error_hint(error.ctx)
        if choices := getattr(error.param.type, "choices", None):
            chinese, fields["choices"] = chinese + "可选的有：{choices}。", join(choices)
    command = error.ctx.command_path if error.ctx else "nnstep"
    remedy = say("`{command} --help` shows an example.", "`{command} --help` 中有用法示例。", command=command)
    return Problem(Fault(say("{why}", chinese, **fields), remedy))
