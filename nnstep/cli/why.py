"""nnstep why"""

from __future__ import annotations

from typing import Any

import click

from nnstep.cli.common import ascii_option, emit, language_of, language_option, set_option
from nnstep.core.text import say

DEEPEST = 50


@click.command()
@click.argument("scenario")
@click.argument("words", nargs=-1, required=True, metavar="ID")
@click.option(
    "--depth",
    type=click.IntRange(0, DEEPEST, clamp=True),
    default=3,
    metavar="N",
    help="How many levels of sources to show. Default: 3.",
)
@click.option(
    "--format",
    "output",
    type=click.Choice(["terminal", "markdown", "json"], case_sensitive=False),
    default="terminal",
    help="What goes to standard output.",
)
@set_option
@language_option
@ascii_option
def why(scenario: str, words: tuple[str, ...], depth: int, output: str, **options: Any) -> None:
    """Show where a value comes from, or why an itemset or a rule is in or out.

    ID is a printed name, @, and the step. Greek letters may be spelled out.

    \b
    Examples:
      nnstep why backprop w14@1
      nnstep why perceptron net@3 --depth 5
      nnstep why milk "{coffee, milk}"
      nnstep why milk "milk => bread"
    """
    from nnstep.catalog import open_work
    from nnstep.page.blocks import Handout
    from nnstep.page.lesson import notice_sections
    from nnstep.tutor.why import explain
    from nnstep.writers.terminal import progress, show

    work = open_work(scenario, options["settings"])
    language = language_of(options["lang"], work.language)
    with progress(work, language, ascii=options["ascii"]):
        explanation = explain(work, " ".join(words), depth)
    deeper = say("--depth {n} goes further back.", "用 --depth {n} 可以继续往前追溯。", n=depth + 2)
    title = say("Why: {subject}", "来历：{subject}", subject=explanation.subject)
    sections = explanation.sections(deeper if depth < DEEPEST else "")
    handout = Handout(title, language, [*notice_sections(work.notices), *sections])
    if output == "json":
        from nnstep.writers.trace import as_json

        emit(as_json(explanation.data(language)))
    elif output == "markdown":
        from nnstep.writers.markdown import markdown

        emit(markdown(handout).encode())
    else:
        show(handout, ascii=options["ascii"])
