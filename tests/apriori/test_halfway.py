"""Exercises that start from a level or from counts, against brute force on the baskets behind them."""

import json
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, combinations_with_replacement

import pytest

from nnstep.catalog import open_work
from nnstep.core.problem import Problem
from nnstep.core.text import plain
from nnstep.homework.variants import variants
from nnstep.page.lesson import Lesson
from nnstep.subjects.itemsets.feasible import conflict
from nnstep.tutor.assignment import Assignment
from nnstep.tutor.marker import marker_of
from nnstep.tutor.slots import boxes_of
from nnstep.tutor.what_if import what_if
from nnstep.tutor.why import explain
from nnstep.writers.formats import FORMATS, render
from tests.apriori.brute import Brute, itemsets, lesson, rules
from tests.apriori.test_brute_force import draw_baskets
from tests.presenter.seat import Seat
from tests.support import blank_but_for_decimals, command

BUNDLED = ["join-prune", "given-counts"]


def start(**keys):
    return open_work({"algorithm": "apriori", **keys})


def sets_of(items, sizes):
    return [each for size in sizes for each in combinations(items, size)]


def marks(work, **answers):
    return {mark.id: mark for mark in marker_of(work).mark(answers)}


@pytest.mark.parametrize("seed", range(40))
def test_join_and_prune(seed):
    draw = random.Random(seed)
    size, order = draw.randint(1, 4), draw.sample("abcdef", 6)
    every = sets_of(order, [size])
    given = draw.sample(every, draw.randint(1, len(every)))
    done = start(frequent=[draw.sample(each, size) for each in given], item_order=order, separator=",")
    larger = sets_of(order, [size + 1])
    joined = [list(s) for s in larger if s[:-1] in given and (*s[:-2], s[-1]) in given]
    candidates = [list(s) for s in larger if set(combinations(s, size)) <= set(given)]
    assert (done.result()["joined"], done.result()["candidates"]) == (joined, candidates)
    assert lesson(done, "zh") and {m.verdict for m in marks(done, **Assignment(done).answers("en")).values()} == {
        "right"
    }


@pytest.mark.parametrize(
    "typed", ["{1, 2, 3}, {1, 2, 4}, {1, 3, 4}, {1, 3, 5}, {2, 3, 4}", "1,2,3; 1,2,4; 1,3,4; 1,3,5; 2,3,4"]
)
def test_the_papers_example(typed):
    found = start(frequent=typed).result()
    assert (found["joined"], found["candidates"]) == ([list("1234"), list("1345")], [list("1234")])


@pytest.mark.parametrize("seed", range(40))
def test_counts_give_what_their_baskets_give(seed):
    draw = random.Random(seed)
    baskets = [list("abcde"), *draw_baskets(draw, "abcde")]
    brute = Brute(baskets, [least := 2])
    listed = [s for s in map(frozenset, sets_of("abcde", range(1, 6))) if s in brute.frequent or draw.random() < 0.2]
    counts = {", ".join(draw.sample(sorted(s), len(s))): brute.count(s) for s in listed}
    done = start(counts=counts, total=len(baskets), min_count=least, min_confidence=0.6, closed=True, maximal=True)
    assert itemsets(done) == brute.frequent
    assert {rule: (f["count"], f["confidence"], f["lift"]) for rule, f in rules(done).items()} == brute.rules(
        Fraction(3, 5)
    )
    for each in done.result()["itemsets"]:
        above = [n for other, n in brute.frequent.items() if other > set(each["items"])]
        assert (each["closed"], each["maximal"]) == (each["count"] not in above, not above)
    assert lesson(done, "zh") and not done.notices


@pytest.mark.parametrize("seed", range(30))
def test_with_counts_missing_no_rule_is_guessed(seed):
    draw = random.Random(seed)
    baskets = [list("abcd"), *draw_baskets(draw, "abcd")]
    brute = Brute(baskets, [1])
    listed = {frozenset("a"), frozenset("ab"), *(s for s in sorted(brute.frequent, key=sorted) if draw.random() < 0.6)}
    counts = {", ".join(sorted(s)): brute.count(s) for s in listed}
    done = start(counts=counts, total=len(baskets), min_confidence=0.5)
    true = {rule: facts for rule, facts in brute.rules(Fraction(1, 2)).items() if rule[0] | rule[1] in listed}
    expected = {
        (x, y): (sure, lift if y in listed else None) for (x, y), (_, sure, lift) in true.items() if x in listed
    }
    assert {rule: (facts["confidence"], facts["lift"]) for rule, facts in rules(done).items()} == expected
    undecided = {(frozenset(rule["if"]), frozenset(rule["then"])) for rule in done.result()["undecided"]}
    assert undecided == {(x, y) for x, y in brute.rules(0) if x | y in listed and x not in listed}
    assert bool(done.notices) == bool(undecided)
    for kind in ("text", "csv", "json", "html"):
        assert b"nan" not in render(Lesson(done, detail=draw.choice(("full", "result"))), kind).lower()[-3000:]


def test_impossible_counts_are_exactly_those_that_no_baskets_have():
    """Every table of six baskets and three items is listed."""
    kinds, draw = sets_of(range(3), range(4)), random.Random(0)
    tables = [
        {s: sum(set(s) <= set(basket) for basket in baskets) for s in kinds}
        for baskets in combinations_with_replacement(kinds, 6)
    ]
    seen = Counter()
    for _ in range(200):
        counts = {s: draw.choice(tables)[s] for s in [(), *draw.sample(kinds[1:], draw.randint(2, 7))]}
        is_possible = any(counts.items() <= table.items() for table in tables)
        assert is_possible == (not conflict(counts, {})), counts
        seen[is_possible] += 1
    assert min(seen.values()) > 40


def test_large_true_counts_are_never_refused():
    draw = random.Random(2)
    cells = {kind: draw.choice((0, 1, draw.randrange(10**7))) for kind in sets_of(range(7), range(8))}
    counts = {s: sum(n for kind, n in cells.items() if set(s) <= set(kind)) for s in sets_of(range(7), range(4))}
    assert conflict(counts, {}) == []


PAIRS = {"A": 5, "B": 5, "C": 5, "A, B": 1, "A, C": 1, "B, C": 1}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"counts": {"A": 3, "A, B, C": 4}}, "{A, B, C} is counted 4 times, but its subset {A} only 3"),
        ({"counts": {"A": 11}}, "in only 10 baskets"),
        ({"counts": {"A": 6, "B": 7, "A, B": 2}}, "none of {A, B} would number 10 − 6 − 7 + 2 = −1"),
        ({"counts": PAIRS}, "No 10 baskets can give"),
        ({"counts": {"A": 9, "B": 9, "C": 9, "A, B, C": 6}}, "No 10 baskets can give"),
        ({"counts": {"A": 6, "A, B": 4, "B, A": 4}}, "twice"),
        ({"counts": {"A": 6, "B": 5, "AB": 4}}, "separator: letters"),
        ({"counts": {"A": 6, "B": ""}}, "in quotes"),
        ({"counts": {"A": 6, "A, B": 4}, "closed": True}, "no count is given for {B}"),
        ({"counts": {"A": 6, "A, B": 4}, "min_lift": 1}, "no count is given for {B}"),
        ({"counts": {"A": 6, "A, B": 4}, "min_confidence": 0.5, "measures": "cosine"}, "no count is given for {B}"),
        ({"counts": {"A, B": 4}, "min_confidence": 0.5}, "no count is given for {A}, {B}"),
        ({"counts": {"A": 8, "B": 7}, "min_count": 3, "maximal": True}, "{A, B} is in 3 or more baskets"),
        ({"counts": {"A": 8}, "focus": "A"}, "needs `baskets`"),
        ({"counts": {"A": 8}, "baskets": [["A"]]}, "both given"),
        ({"counts": {"A": 8}, "slip": "or-for-and"}, "cannot be made"),
        ({"baskets": [["A"]], "min_count": 1}, "needs `counts`"),
    ],
)
def test_refusals_of_counts(keys, cause):
    with pytest.raises(Problem) as refused:
        start(total=10, **keys)
    assert cause in str(refused.value) and refused.value.describe("zh") != refused.value.describe("en")


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"frequent": [["A", "B"], ["A", "B", "C"]]}, "differ in size"),
        ({"frequent": [["A", "B"], ["B", "A"]]}, "twice"),
        ({"frequent": []}, "a list of itemsets"),
        ({"frequent": ["AB", "AC", "BC"]}, "separator: letters"),
        ({"frequent": [["A", "B"]], "min_support": 2}, "needs `baskets`"),
        ({"frequent": [[f"i{n}"] for n in range(300)]}, "The limit is 256"),
        ({"counts": {"A": 2}}, "needs `total`"),
    ],
)
def test_other_refusals(keys, cause):
    with pytest.raises(Problem, match=cause):
        start(**keys)


def test_a_slip_in_the_join_is_named_or_carried():
    work = start(frequent=["AB", "AC", "BC", "BD", "CE"], separator="letters")
    assert [m.verdict for m in marks(work, joined="ABC, BCD", pruned="BCD", C3="ABC").values()] == ["right"] * 3
    found = marks(work, joined="BCD", C3="none")
    assert (found["joined"].verdict, found["C3"].verdict) == ("wrong", "carried")
    assert "{A, B} and {A, C} differ in their last item alone" in plain(found["joined"].notes[0])
    assert marks(work, joined="ABC, ABD, ACE, BCD, BCE")["joined"].mistakes[0].name == "join-any"
    assert marks(work, joined="ABC, BCD", C3="ABC, BCD")["C3"].mistakes[0].name == "prune-skipped"


def test_marks_from_counts():
    work = open_work("given-counts")
    found = marks(work, frequent="A; B; C; AB; BC", closed="A; B; AB; BC", maximal="AB; BC")
    assert [mark.verdict for mark in found.values()] == ["wrong", "carried", "carried"]
    assert found["frequent"].mistakes[0].name == "strict-threshold"
    assert marks(work, closed="ABC", maximal="A; B; AB; BC; ABC")["closed"].mistakes[0].name == "closed-for-maximal"
    assert marks(work, maximal=dict.fromkeys("ABC", ""))["maximal"].verdict == "right"
    (note, _) = marks(work, closed="A; B; C; AB; BC; ABC")["closed"].notes
    assert "its superset {B, C} has the same count, 4" in plain(note)
    assert marks(work, **{"conf(A => B)": 0.714})["conf(A => B)"].mistakes[0].name == "confidence-over-right"
    assert "no count is given for {A, D}" in " ".join(map(plain, marks(work, rules="D => A")["rules"].notes))


def test_a_missing_count_does_not_stop_the_marking():
    work = start(counts={"A": 6, "A, B": 4}, total=7, min_confidence=0.5)
    found = marks(work, rules="A => B; B => A", **{"conf(A => B)": 0.571})
    assert found["conf(A => B)"].mistakes[0].name == "confidence-over-total"
    assert "no count is given for {B}" in " ".join(map(plain, found["rules"].notes))
    assert len(variants(work, 3, 0).scenarios) == 3


def test_the_key_has_a_list_that_is_asked_for_by_name():
    assert Assignment(open_work("join-prune", ["ask=pruned"])).answers("en")["pruned"].count("{") == 3


def test_a_class_gets_further_items():
    made = variants(open_work("join-prune"), 40, 0)
    assert len({json.dumps(open_work(each).result()) for each in made.scenarios}) == 40
    assert [plain(note) for note in made.notes] == [
        "The original's items give too few variants, so these are used too: 6."
    ]


def test_why():
    assert "joined, and then pruned: {1, 4, 5} is not in L3" in command("why", "join-prune", "1345").out.replace(
        "\n", ""
    )
    assert explain(open_work("given-counts"), "{A, C}").kept
    bare = start(counts={"A": 6, "A, B": 4}, total=10)
    told = {value["role"]: value["value"] for value in explain(bare, "A => B").data("en")["values"]}
    assert told["confidence"] == 4 / 6 and "lift" not in told
    for typed in ("B => A", "lift(A => B)", "{B}", "count(B)"):
        with pytest.raises(Problem, match=r"no count is given for \{B\}"):
            explain(bare, typed)


def test_what_if():
    assert itemsets(what_if(open_work("given-counts"), "count(A,B)=4"))[frozenset("AB")] == 4
    assert what_if(open_work("given-counts"), "min_support=50%").result()["itemsets"][-1]["items"] == ["A", "B"]
    assert what_if(open_work("join-prune"), "L3=[[1, 2], [1, 3]]").result()["joined"] == [list("123")]


@pytest.mark.parametrize("name", BUNDLED)
def test_variants_differ_and_their_sheets_give_nothing_away(name):
    made = variants(open_work(name), 8, 5)
    works = list(map(open_work, made.scenarios))
    assert not made.notes and len({json.dumps(work.result()) for work in works}) == 8
    if name == "join-prune":
        assert all(work.result()["pruned"] and work.result()["candidates"] for work in works)
        assert len({blank_but_for_decimals(work) for work in works}) == 1
    loose = open_work(name, ["min_support=40%"] if name == "given-counts" else ["item_order=[5, 4]"])
    assert blank_but_for_decimals(loose) == blank_but_for_decimals(open_work(name))


@pytest.mark.parametrize("name", BUNDLED)
def test_it_is_exported_and_presented(name):
    for kind in FORMATS.keys() - {"svg", "png", "pdf", "pptx", "docx"}:
        assert all(render(Lesson(open_work(name), "zh", worksheet=blank), kind) for blank in (True, False))
    user = Seat(Lesson(open_work(name)))
    for _ in range(80):
        user.press("pagedown")
    assert user.controls.position.ended


def test_each_list_has_a_chinese_label_and_a_question_leaves_the_count_to_the_student():
    groups = (group for name in BUNDLED for group in boxes_of(Assignment(open_work(name)), "zh"))
    labels = [plain(box.label, "zh") for group in groups for box in group.boxes if not box.is_number]
    assert labels == ["连接结果", "候选项集 C4", "频繁项集", "闭频繁项集", "极大频繁项集", "强规则"]
    assert "Minimum support: 30%." in command("run", "given-counts", "--question").out


def test_a_question_does_not_tell_which_sets_are_frequent_by_the_rules_that_lack_a_count():
    counts = {"A": 6, "A, B": 4, "A, C": 2}
    told = {plain(start(counts=counts, total=10, min_count=n, min_confidence=0.5).notices[0]) for n in (2, 3)}
    assert len(told) == 1 and "B ⇒ A; C ⇒ A" in min(told)


def test_one_pair_of_braces_is_one_set_where_its_items_have_no_counts():
    work = start(counts={"A, B": 4, "A, C": 1}, total=10, min_count=3)
    assert marks(work, frequent="{A, B}")["frequent"].verdict == "right"


@pytest.mark.parametrize("algorithm", ["apriori", "fp-growth"])
def test_closed_and_maximal_sets_of_baskets_are_marked(algorithm):
    """The frequent sets are a:3, b:3, c:2, ab:2 and bc:2."""
    keys = {"baskets": ["ab", "abc", "bc", "a"], "separator": "letters", "closed": True, "maximal": True}
    work = open_work({"algorithm": algorithm, "min_count": 2, **keys})
    assert [mark.verdict for mark in marks(work, closed="a; b; ab; bc", maximal="ab; bc").values()] == ["right"] * 2
    assert "{b, c} has the same count" in plain(marks(work, closed="a; b; c; ab; bc")["closed"].notes[0])
    found = marks(work, itemsets="a; b; c; ab", maximal="c; ab")
    assert [mark.verdict for mark in found.values()] == ["wrong", "carried"]
