"""Verdicts on Apriori's lists and measures."""

from itertools import combinations, permutations
from random import Random

import pytest

from nnstep.catalog import open_work
from nnstep.core.text import plain
from nnstep.subjects.itemsets.tutor.follow_through import is_join, unions
from nnstep.tutor.marker import marker_of

SHOP = {
    "algorithm": "apriori",
    "baskets": [list(basket) for basket in ("ACD", "BCE", "ABCE", "BE")],
    "min_support": 2,
    "min_confidence": "100%",
}
"""Agrawal and Srikant's example: L2 is AC, BC, BE and CE, and L3 is BCE."""


def marks(answers, *settings, scenario=SHOP):
    found = marker_of(open_work(scenario, settings)).mark(answers)
    return [" ".join([mark.verdict, *(mistake.name for mistake in mark.mistakes)]) for mark in found]


@pytest.mark.parametrize(
    "answer",
    [
        [["A", "C"], ["C", "B"], ["B", "E"], ["C", "E"]],
        ["AC", "BC", "BE", "EC"],
        [{"A": "", "C": ""}, "B C", "B,E", "{C, E}"],
        ["(A", "C)", "(B", "C)", "(B", "E)", "(C", "E)"],
        "{A, C}, {B, C}, {B, E}, {C, E}",
        "{{A,C}:2, {B,C}:2, {B,E}:3, {C,E}:2}",
        "｛A，C｝、｛B，C｝、｛B，E｝、｛C，E｝",
        "[[A, C], [B, C], [B, E], [C, E]]",
        "[AC, BC, BE, CE]",
        "A, C; B, C; B, E; C, E",
        "ac bc be ce",
    ],
)
def test_forms_of_a_list(answer):
    assert marks({"L2": answer}) == ["right"]


def test_lists_of_one_set_and_of_none():
    answers = {"L1": "A, B, C, E", "C3": ["B", "C", "E"], "L3": "{B, C, E}", "C4": [], "L4": "∅", "L5": "{}"}
    assert set(marks(answers)) == {"right"}


def test_rules():
    rules = ["A => C", "B -> E", "E ⇒ B", "B, C => E", {"if": ["C", "E"], "then": ["B"]}]
    assert marks({"rules": rules}) == marks({"规则": "A=>C; B=>E; E=>B; BC=>E; {C,E}=>B"}) == ["right"]
    (short,) = marker_of(open_work(SHOP)).mark({"rules": [*rules[1:], "C => A"]})
    assert [plain(note) for note in short.notes[:2]] == [
        "A ⇒ C is missing: confidence 2/2 = 1 ≥ 1.",
        "C ⇒ A does not belong: confidence 2/3 = 0.6667 < 1.",
    ]


def test_a_join_under_another_item_order_is_right():
    """With C first, CA, CB and CE join to three sets; with B before it, two of them are never made."""
    assert marks({"joined@3": ["BCE"]}) == ["right"]
    assert marks({"joined@3": ["ABC", "ACE", "BCE"], "pruned@3": ["ABC", "ACE"], "C3": ["BCE"]}) == ["right"] * 3
    assert marks({"joined@3": ["ABE", "BCE"]}) == marks({"joined@3": ["ABC"]}) == ["wrong"]


def test_the_search_for_an_order_agrees_with_trying_them_all():
    random = Random(0)
    for _ in range(60):
        size = random.choice([2, 3])
        sets = set(random.sample(list(combinations(range(5), size)), random.randint(2, 7)))
        possible, joins = unions(sets), set()
        for order in permutations(range(5)):
            rows = [sorted(itemset, key=order.index) for itemset in sets]
            joins.add(frozenset(tuple(sorted({*a, *b})) for a, b in combinations(rows, 2) if a[:-1] == b[:-1]))
        guesses = [frozenset(s for s in sorted(possible) if random.random() < 0.6) for _ in range(10)]
        for guess in (*joins, *guesses):
            assert is_join(guess, sets, possible) == (guess in joins or guess == possible)


def test_a_miscount_is_carried_through_the_levels_to_the_rules():
    answers = {
        "count(B,C)": "1",
        "support(C,B)": "25%",
        "L2": ["AC", "BE", "CE"],
        "C3": [],
        "confidence(B => C)": "1/3",
        "rules": "A => C; B => E; E => B",
    }
    assert marks(answers) == ["wrong", *["carried"] * 5]


def test_an_empty_level_earns_nothing_after_it():
    assert marks({"L1": [], "L2": [], "L3": []}) == ["wrong"] * 3


def test_measures_may_be_worked_from_rounded_supports():
    seven = {**SHOP, "baskets": [["A", "B"]] * 3 + [["A"]] + [["C"]] * 3}
    assert marks({"confidence(A => B)": "0.751"}, scenario=seven) == ["right"]  # 0.429/0.571
    assert marks({"confidence(A => B)": "0.753"}, scenario=seven) == ["wrong"]


@pytest.mark.parametrize(
    ("answers", "settings", "slip"),
    [
        ({"L1": "B, C, E"}, (), "strict-threshold"),
        ({"L1": "A, B, C, E"}, ("min_support=60%",), "count-rounded-down"),
        ({"count(A,C)": "3"}, (), "or-for-and"),
        ({"C3": ["ABC", "ACE", "BCE"]}, (), "prune-skipped"),
        ({"confidence(A => C)": "0.667"}, (), "confidence-over-right"),
        ({"confidence(A => C)": "50%"}, (), "confidence-over-total"),
        ({"lift(A => C)": "1/3"}, (), "lift-without-total"),
        ({"count(X)": "5"}, ("hierarchy={X: [A, C]}",), "children-added"),
    ],
)
def test_slips(answers, settings, slip):
    assert marks(answers, *settings) == [f"wrong {slip}"]
