"""Commands and options whose help is in English and Chinese, and the page that `--help` prints.

Declare them with `command` and `option` from here, in place of click's. Click still parses the arguments.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import click

from nnstep.core.problem import Fault, Problem, quoted, suggestion
from nnstep.core.text import Language, Phrase, plain, say

_NARROWEST, WIDEST = 20, 100
_TERM_WIDTH = 26
"""An option that is wider than this has its description on the next line."""

_PLACEHOLDERS = {
    "ANSWERS": "答案",
    "ARGUMENTS": "参数",
    "COMMAND": "命令",
    "FILE": "文件",
    "FOLDER": "文件夹",
    "ID": "名称",
    "KEY=VALUE": "键=值",
    "NAME": "名称",
    "OPTIONS": "选项",
    "SCENARIO": "例题",
}


def placeholder(name: str) -> Phrase:
    """The word that stands for what the user types, such as FILE."""
    return say("{en}", "{zh}", en=name, zh=_PLACEHOLDERS.get(name, name))


class Option(click.Option):
    def __init__(self, *names: Any, words: Phrase, **settings: Any) -> None:
        super().__init__(*names, **settings)
        self.words = words

    def term(self, language: Language) -> str:
        """The option as it is typed: `--export FILE`."""
        names = ", ".join(self.opts)
        if self.is_flag:
            return names
        value = self.metavar or "|".join(getattr(self.type, "choices", ["N"]))
        return f"{names} {plain(placeholder(value), language)}"


def option(*names: str, help: Phrase, **settings: Any) -> Callable[[Any], Any]:
    """As `click.option`, with help in both languages."""
    return click.option(*names, cls=Option, words=help, **settings)


class Command(click.Command):
    """A command whose context's `obj` is the language of its help."""

    allow_extra_args = True  # So that the complaint about them is ours.

    def __init__(self, name: str, about: Sequence[Phrase], examples: Sequence[str], **settings: Any) -> None:
        super().__init__(name, add_help_option=False, **settings)
        self.about, self.examples = about, examples
        words = say("Show this help.", "显示这份帮助。")
        self.params.append(
            Option(["-h", "--help"], words=words, is_flag=True, is_eager=True, expose_value=False, callback=show_help)
        )

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            extra = super().parse_args(ctx, args)
        except click.UsageError as error:
            error.ctx = error.ctx or ctx  # The parser's own errors do not say which command they are about.
            raise
        if extra and not isinstance(self, Group):
            cause = say("{text} was not expected.", "多出了参数 {text}。", text=quoted(" ".join(extra)))
            raise Problem(Fault(cause, see_help(ctx)))
        return extra

    def usage(self) -> Iterator[tuple[str, str]]:
        """Each placeholder of the usage line, with the marks round it."""
        yield "OPTIONS", "[{}]"
        for argument in self.params:
            if isinstance(argument, click.Argument):
                marks = ("{}" if argument.required else "[{}]") + ("..." if argument.nargs < 0 else "")
                yield argument.human_readable_name, "{}" if argument.metavar else marks

    def lists(self, language: Language) -> Iterator[tuple[Phrase, list[tuple[str, Phrase]]]]:
        """Each list of the page: its heading, and its terms with their descriptions."""
        options = [each for each in self.params if isinstance(each, Option) and not each.hidden]
        yield say("Options:", "选项："), [(each.term(language), each.words) for each in options]

    def page(self, path: str, language: Language, width: int = WIDEST) -> str:
        """The help of this command, which is typed as `path`."""
        line = " ".join([path, *(marks.format(plain(placeholder(name), language)) for name, marks in self.usage())])
        parts = [[plain(say("Usage: {line}", "用法：{line}", line=line), language)]]
        parts += [[f"  {line}" for line in _wrapped(plain(words, language), width - 2)] for words in self.about]
        parts.append([plain(say("Examples:", "示例："), language), *(f"  {example}" for example in self.examples)])
        for heading, entries in self.lists(language):
            parts.append([plain(heading, language), *_two_columns(entries, language, width)])
        return "\n\n".join("\n".join(lines) for lines in parts)


class Group(Command, click.Group):
    """The program itself, which has commands."""

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in self.commands:
            cause = say("There is no command {name}.", "没有 {name} 这个命令。", name=quoted(args[0]))
            raise Problem(Fault(cause, suggestion(args[0], self.commands)))
        return super().resolve_command(ctx, args)

    def usage(self) -> Iterator[tuple[str, str]]:
        yield from (("COMMAND", "{}"), ("ARGUMENTS", "[{}]..."), ("OPTIONS", "[{}]"))

    def lists(self, language: Language) -> Iterator[tuple[Phrase, list[tuple[str, Phrase]]]]:
        commands = [(name, each.about[0]) for name, each in self.commands.items() if isinstance(each, Command)]
        yield say("Commands:", "命令："), commands
        yield from super().lists(language)


def command(*about: Phrase, examples: Sequence[str], name: str | None = None) -> Callable[[Any], Command]:
    """As `click.command`. `about` is its paragraphs, of which the first is its line in the list of commands."""
    return click.command(name, cls=Command, about=about, examples=examples)


def _wrapped(text: str, width: int) -> list[str]:
    """Prose needs none of the terminal writer, which would take longer to load than the help does to print."""
    from rich.cells import cell_len

    from nnstep.writers.wrapping import fill, words

    lines = fill(words(text), cell_len, width, overhang=lambda word: word.count(" "))
    return ["".join(line).rstrip() for line in lines]


def _two_columns(entries: Sequence[tuple[str, Phrase]], language: Language, width: int) -> Iterator[str]:
    from rich.cells import cell_len

    margin = max(size for term, _ in entries if (size := cell_len(term)) <= _TERM_WIDTH) + 4
    for term, words in entries:
        lead = f"  {term}"
        if cell_len(term) > _TERM_WIDTH:
            yield lead
            lead = ""
        for line in _wrapped(plain(words, language), max(width - margin, _NARROWEST)):
            yield lead + " " * (margin - cell_len(lead)) + line
            lead = ""


def show_help(context: click.Context, _: object = None, asked: bool = True) -> None:
    """Print the help of the context's command, and end the program."""
    if asked and isinstance(context.command, Command):
        from shutil import get_terminal_size

        page = context.command.page(context.command_path, context.obj, min(get_terminal_size().columns, WIDEST))
        encoding = sys.stdout.encoding or "utf-8"
        print(page.encode(encoding, "replace").decode(encoding), flush=True)
        context.exit()


def see_help(context: click.Context | None) -> Phrase:
    path = context.command_path if context else "nnstep"
    return say("`{command} --help` shows an example.", "`{command} --help` 中有用法示例。", command=path)
