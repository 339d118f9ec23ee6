"""Cutting maths into lines must not change what it says."""

import math
import re

from hypothesis import given
from hypothesis import strategies as st

from nnstep.core.maths import Fenced, Numeral, Power, Ratio, Symbol, Word, between, chain
from nnstep.page.blocks import Column, Row, Table
from nnstep.writers.typeset.breaks import WIDEST, pieces, slices, wrap
from nnstep.writers.typeset.columns import A4, fit_to_a4
from nnstep.writers.typeset.ruler import Ruler
from nnstep.writers.typeset.tex import tex


def compounds(inner):
    """Maths with its value, worked out beside it."""
    several = st.lists(inner, min_size=2, max_size=5)

    def joined(mark, fold):
        return several.map(lambda ps: (between(mark, [Fenced(m) for m, _ in ps]), fold(v for _, v in ps)))

    return st.one_of(
        joined("+", sum),
        joined("×", math.prod),
        st.tuples(inner, inner).map(lambda p: (Ratio(p[0][0], p[1][0]), p[0][1] / p[1][1])),
        inner.map(lambda p: (Power(Fenced(p[0]), Numeral("2")), p[1] ** 2)),
        inner.map(
            lambda p: (Power(Symbol("e"), Ratio(p[0], chain(Numeral("1"), "+", p[0]))), math.exp(p[1] / (1 + p[1])))
        ),
    )


NUMERALS = st.integers(10000, 20000).map(lambda n: (Numeral(str(n / 10000)), n / 10000))


def calculate(source):
    spellings = {r"\left": "", r"\right": "", r"\times": "*", r"\text{exp}": "exp", "{}": "", "}{": ")/(", "^": "**"}
    for old, new in spellings.items():
        source = source.replace(old, new)
    source = re.sub(r"\\d?frac", "", source).replace("{", "(").replace("}", ")")
    return eval(source, {"e": math.e, "exp": math.exp})


@given(st.recursive(NUMERALS, compounds, max_leaves=12))
def test_the_pieces_read_in_turn_give_the_same_value_and_each_fits_a_line(pair):
    maths, value = pair
    cut = pieces(maths, "en")
    assert math.isclose(calculate("".join(tex(piece, "en") for piece in cut)), value)
    assert max(Ruler("en").width(piece) for piece in cut) < 2 * WIDEST


@given(st.recursive(NUMERALS, compounds, max_leaves=12), st.integers(9, 30), st.booleans())
def test_wrapped_lines_read_in_turn_give_the_same_value_and_fit_their_room(pair, room, stacked):
    maths, value = pair
    ruler = Ruler("en", stacked=stacked)
    lines = [chain(*line) for line in wrap(maths, ruler, room)]
    assert math.isclose(calculate("".join(tex(line, "en") for line in lines)), value)
    assert max(map(ruler.width, lines)) < 2 * room


def test_a_line_breaks_before_a_sign_and_never_before_a_negation():
    term = chain(Numeral("0.1234"), "×", Fenced(chain("−", Numeral("0.5678"))))
    cut = [tex(piece, "en") for piece in pieces(chain(term, "−", term), "en")]
    assert cut == [r"0.1234\times ( - 0.5678)", r"{} - 0.1234\times ( - 0.5678)"]


def test_only_a_word_too_long_for_a_line_is_sliced():
    assert slices("an ordinary back-propagation") == ["an ordinary back-propagation"]
    assert slices("a " + "b" * 30) == ["a " + "b" * 12, "b" * 12, "b" * 6]


def test_a_wide_table_is_cut_into_parts_that_each_repeat_its_first_column():
    cells = [Word("row"), *(Numeral(f"{n}.12345") for n in range(40))]
    parts = list(fit_to_a4(Table([Column("", "number")] * 41, [Row(cells)]), "en"))
    assert all(sum(part.widths) <= A4 + 1e-9 for part in parts)
    assert all(part.table.rows[0].cells[0] == cells[0] for part in parts)
    assert [cell for part in parts for cell in part.table.rows[0].cells[1:]] == cells[1:]
