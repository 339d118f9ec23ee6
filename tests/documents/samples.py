"""Lessons for the writers' tests: real ones, and ones built to be awkward."""

from types import SimpleNamespace

from nnstep.catalog import open_work
from nnstep.core.maths import Array, Fenced, Numeral, Power, Ratio, Symbol, Word, between, chain, listed
from nnstep.core.text import say
from nnstep.page.blocks import Column, Equation, Handout, Note, Row, Section, Table
from nnstep.page.figures import Edge, Graph, Node, Plot, Series
from nnstep.page.lesson import Lesson
from nnstep.page.working import FORMULA, NAME, VALUE, WORKING

MARKUP = [
    *("[x]", "[/x]", ":tea:", "a|b", "*c*", "$5", "$x$", "<b>", "=1+1", "_d_", "`e`", "~~f~~", "1. g", "- h"),
    *("# i", "> j", "&amp;", "[k](l)", "www.m.org", "n@o.org", r"\input{p}", "50%", "q^^41", "#read(1)"),
    *('"r"', "</script>", "--s", "t\\", "u}", "v;w", "//y", "'z''", "%%{a}%%", "$$b$$", "fa:fa-car"),
]


def built(*blocks, language="en", title="Title"):
    """A lesson of one section."""
    return of_sections(Section("Heading", blocks, step=1), language=language, title=title)


def of_sections(*sections, language="en", title="Title"):
    handout = Handout(title, language, sections)
    work = SimpleNamespace(given=lambda: "", notices=[])
    return SimpleNamespace(
        handout=lambda: handout, shown=lambda: [1], detail="full", worksheet=False, form=None, work=work
    )


def marked_up():
    """Each text that could be taken for markup: as a note, a cell, a word, a symbol and a figure's label."""
    rows = [Row([text, listed([Word(text)], "{}"), chain(Symbol(text, ("1",)), "+", Numeral("2"))]) for text in MARKUP]
    nodes = [Node(text) for text in MARKUP]
    graph = Graph("g", "Graph", [[Node("root")], nodes], [Edge((0, 0), (1, i)) for i in range(len(nodes))])
    plot = Plot("p", "Plot", r"\x $", "50% #", [Series(text, [(0, i), (1, 2)]) for i, text in enumerate(MARKUP[:8])])
    table = Table([Column("A"), Column("B"), Column("C")], rows)
    return built(*map(Note, MARKUP), table, graph, plot, title=r"</title> \end{document} #x $")


NUMBERS = [f"{n}.{n * 37 % 1000:03}7" for n in range(100, 400)]


def oversized():
    """Working, fractions, powers, words, matrices and tables that are each too wide for a page."""
    numerals = list(map(Numeral, NUMBERS))
    products = [chain(a, "×", Fenced(chain("−", a))) for a in numerals]
    few = between("+", products[:12])
    workings = [
        between("+", products),
        chain(Word("step"), Fenced(few)),
        Ratio(numerals[0], chain(numerals[1], "+", Power(Symbol("e"), few))),
        Power(Fenced(few), Numeral("2")),
        between("×", numerals[:30]),
        listed(numerals[:30]),
        listed([Word("long" * 40), Word("name " * 30)], "{}"),
    ]
    rows = [Row([Symbol("w", ("1", "4")), Symbol("x"), working, Numeral("-3.25e-15")]) for working in workings]
    wide = Table([Column(f"c{i}", "number") for i in range(30)], [Row(numerals[:30])] * 3)
    matrix = Array((tuple(numerals[:14]),) * 2)
    return built(
        Table((NAME, FORMULA, WORKING, VALUE), rows),
        Note(say("Text {word} {maths}", "文字 {word} {maths}", word="word" * 60, maths=few)),
        Equation(few),
        Equation(chain(matrix, "×", matrix, "=", matrix)),
        wide,
    )


REAL = [(name, language) for name in ("perceptron", "backprop", "milk") for language in ("en", "zh")]
PRINTED = {"perceptron": "−0.175", "backprop": "0.1311"}
"""A figure that each lecture works out, and that a worksheet must not give away."""


def real(name, language="en", **choices):
    return Lesson(open_work(name), language, **choices)
