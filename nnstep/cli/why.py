"""nnstep why"""

from __future__ import annotations

from typing import Any

import click

from nnstep.cli.common import STANDARD_OUTPUT, ascii_option, emit, language_of, language_option, opening, set_option
from nnstep.cli.help import command, option
from nnstep.core.text import say


@command(
    say(
        "Show where a value comes from, or why an itemset or a rule is in or out.",
        "给出一个值的推导过程，或说明一个项集、一条规则为何入选或落选。",
    ),
    say(
        "ID is a printed name, @, and the step. Greek letters may be spelled out.",
        "名称由讲义中的符号、@ 和步骤号组成。希腊字母可以用英文拼写。",
    ),
    examples=[
        "nnstep why backprop w14@1",
        "nnstep why perceptron net@3 --depth 5",
        'nnstep why milk "{coffee, milk}"',
        'nnstep why milk "milk => bread"',
    ],
)
@click.argument("scenario")
@click.argument("words", nargs=-1, required=True, metavar="ID")
@option(
    "--depth",
    type=click.IntRange(0),
    default=3,
    metavar="N",
    help=say("How many levels of sources to show. Default: 3.", "往前追溯的层数。默认为 3。"),
)
@option(
    "--format",
    "output",
    type=click.Choice(["terminal", "markdown", "json"], case_sensitive=False),
    default="terminal",
    help=STANDARD_OUTPUT,
)
@set_option
@language_option
@ascii_option
def why(scenario: str, words: tuple[str, ...], depth: int, output: str, **options: Any) -> None:
    from nnstep.catalog import open_document
    from nnstep.tutor.opening import open_for_id
    from nnstep.tutor.why import DEEPEST, explain
    from nnstep.writers.terminal import progress, show

    with opening(document := open_document(scenario, options["settings"])):
        work, typed = open_for_id(document, " ".join(words))
    language = language_of(options["lang"], work.language)
    with progress(work, language, ascii=options["ascii"]):
        explanation = explain(work, typed, min(depth, DEEPEST))
    deeper = say("--depth {n} goes further back.", "用 --depth {n} 可以继续往前追溯。", n=depth + 2)
    handout = explanation.handout(language, deeper if depth < DEEPEST else "")
    if output == "json":
        from nnstep.writers.trace import as_json

        emit(as_json(explanation.data(language)), output)
    elif output == "markdown":
        from nnstep.writers.markdown import markdown

        emit(markdown(handout).encode())
    else:
        show(handout, ascii=options["ascii"])
