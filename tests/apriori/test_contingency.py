"""A contingency table, against the closed formula for χ², printed figures, and the same baskets mined for rules."""

import math
import random

import pytest

from nnstep.catalog import open_work
from nnstep.core.problem import Problem
from nnstep.core.text import plain
from nnstep.homework.variants import variants
from nnstep.page.lesson import Lesson
from nnstep.subjects.itemsets.contingency.slips import SLIPS
from nnstep.subjects.itemsets.contingency.verdicts import critical
from nnstep.tutor.assignment import Assignment
from nnstep.tutor.marker import marker_of
from nnstep.tutor.what_if import what_if
from nnstep.tutor.why import explain
from nnstep.writers.formats import render
from tests.apriori.test_choosing import by_definition


def table(**keys):
    return open_work({"algorithm": "contingency", **keys})


def text(work):
    return " ".join(render(Lesson(work), "text").decode().split())


@pytest.mark.parametrize("seed", range(40))
def test_both_forms_agree_with_the_definitions(seed):
    draw = random.Random(seed)
    a, b, c, d = (draw.choice((0, draw.randint(1, 9), draw.randint(1, 300))) for _ in range(4))
    a += not (a + b) * (a + c)
    baskets = [["x", "y"]] * a + [["x"]] * b + [["y"]] * c + [[]] * d
    n = len(baskets)
    expected = by_definition(baskets, {"x"}, {"y"})
    expected |= {"support": a / n, "confidence": a / (a + b), "lift": a / (a + b) / ((a + c) / n)}
    found = table(table=[[a, b], [c, d]]).result()
    assert found["measures"] == pytest.approx(expected)
    assert [*found["expected"][0], *found["expected"][1]] == pytest.approx(
        [r * k / n for r in (a + b, c + d) for k in (a + c, b + d)]
    )
    assert found["correlation"] == ("negative", "independent", "positive")[(a * d >= b * c) + (a * d > b * c)]
    assert found["significant"] == (math.erfc(math.sqrt(expected["chi_square"] / 2)) < 0.05)
    assert table(items=["x", "y"], counts={"y, x": a, "y": a + c, "x": a + b}, total=n).result() == found


def test_printed_figures():
    """Han and Kamber's games and videos, and their data set D6; Tan's tea and coffee; the table of χ²."""
    games = open_work("contingency").result()["measures"]
    assert (round(games["chi_square"], 1), round(games["lift"], 2)) == (555.6, 0.89)
    d6 = table(table=[[1000, 10], [100000, 100000]]).result()["measures"]
    names = ("lift", "all_confidence", "max_confidence", "kulczynski", "cosine", "imbalance_ratio")
    assert [round(d6[name], 2) for name in names] == [1.97, 0.01, 0.99, 0.5, 0.1, 0.99]
    assert open_work("tea-coffee").result()["measures"]["lift"] == 0.9375
    assert [float(critical(level)) for level in (0.05, 0.01, 0.001)] == [3.841, 6.635, 10.828]


def test_what_it_says():
    assert "A and B are independent." in text(table(table=[[10, 20], [30, 60]]))
    assert "only rough" in (small := text(table(table=[[3, 1], [1, 3]]))) and "not significantly so at 5%" in small
    assert "nothing to test" in text(table(table=[[3, 0], [4, 0]]))
    assert "nearly independent" in text(table(table=[[1001, 1000], [1000, 1000]], round=2))
    assert "Lift says otherwise" in text(table(table=[[100, 1000], [1000, 100000]]))


def test_percentages_and_more_items():
    counts = {"A": "60%", "B": "75%", "C": 10, "AB": "40%"}
    found = table(counts=counts, total=5000, separator="letters", items="B, A").result()
    assert found["table"] == [[2000, 1750], [1000, 250]]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"table": [[1, -2], [3, 4]]}, "cannot be -2"),
        ({"table": [[0.4, 0.2], [0.3, 0.1]]}, "whole number"),
        ({"table": [[1, 2, 3], [3, 4, 7], [4, 6, 10]]}, "Leave out the totals"),
        ({"table": [[0, 0], [3, 4]]}, "No basket holds `A`"),
        ({"table": [[1, 2], [3, 4]], "items": ["A", "A"]}, "two different items"),
        ({"table": [[1, 2], [3, 4]], "total": 10}, "needs `counts`"),
        ({"table": [[1, 2], [3, 4]], "significance": 0}, "significance level"),
        ({"counts": {"A": 6, "B": 7, "A, B": 2}, "total": 10}, "10 − 6 − 7 + 2 = −1"),
        ({"counts": {"A": 6, "B": 7, "A, B": 7}, "total": 10}, "its subset {A} only 6"),
        ({"counts": {"A": 6, "A, B": 4}, "total": 10}, "No count is given for {B}"),
        ({"counts": {"A": 6, "B": 5, "C": 1, "A, B": 4}, "total": 10}, "under `items`"),
        ({"counts": {"A": "65%", "B": 5, "A, B": 4}, "total": 10}, "no whole count"),
        ({"counts": {"A": 6, "B": 5, "A, B": 4}}, "needs `total`"),
        ({}, "`table` is missing"),
    ],
)
def test_refusals(keys, cause):
    with pytest.raises(Problem) as refused:
        table(**keys)
    assert cause in str(refused.value).replace("be −2", "be -2")


BY_HAND = {
    "over-observed": {"d11": 62.5},
    "no-square": {"d11": 0.1111},
    "one-cell": {"chi2": 55.556},
    "confidence-over-right": {"confidence": 0.5333},
    "confidence-over-total": {"confidence": 0.4},
    "lift-without-total": {"lift": 0.0000889},
    "confidence-for-lift": {"lift": 0.667},
    "cell-for-total": {"lift": 5.714},
    "all-for-max": {"all_conf": 0.667},
    "no-root": {"cosine": 0.0000889},
    "both-counted-twice": {"jaccard": 0.296},
}


@pytest.mark.parametrize("name", SLIPS)
def test_each_slip_is_named(name):
    (mark,) = marker_of(open_work("contingency")).mark(BY_HAND[name])
    assert name in [mistake.name for mistake in mark.mistakes]


def test_marks_follow_the_student():
    def verdicts(**answers):
        return [mark.verdict for mark in marker_of(open_work("contingency")).mark(answers)]

    assert verdicts(提升度=0.889, 相关性="负相关", **{"lift(video, game)": 0.889, "χ²": 555.556}) == ["right"] * 4
    assert verdicts(lift=1.125, correlation="positive") == ["wrong", "carried"]
    assert verdicts(chi2=2.5, significant="no") == ["wrong", "carried"]
    assert verdicts(correlation="independent") == ["wrong"]
    assert verdicts(confidence=0.6, lift=0.8) == ["wrong", "carried"]
    assert verdicts(E11=5000, d11=200, chi_square=700) == ["wrong", "carried", "carried"]
    with pytest.raises(Problem):
        verdicts(**{"confidence(video => game)": 0.533})


def test_the_picture_follows_the_rows():
    (scene,) = open_work("contingency").step(2).scenes()
    mark = scene.marks["E12@2"]
    assert set(mark.about) == {(1, 2), (3, 1), (3, 2)}
    assert {place: plain(part) for place, part in mark.changes.items()} == {(1, 1): "2000 (1500)"}
    assert plain(open_work("tea-coffee").step(1).scenes()[0].figure.rows[2][1]) == "?"


def test_why_and_what_if():
    assert explain(open_work("tea-coffee"), "kulc").data("en")["values"][0]["value"] == (0.75 + 0.1875) / 2
    dotted = table(counts={"v1.2": 6, "7": 5, "v1.2, 7": 4}, total=10)
    assert what_if(dotted, "O11=3").result()["measures"]["lift"] == 1


@pytest.mark.parametrize("name", ["contingency", "tea-coffee"])
def test_variants_are_fit_to_set(name):
    made = variants(open_work(name), 8, 3)
    assert not made.notes
    for found in (open_work(each).result() for each in made.scenarios):
        assert all(due >= 5 and round(due, 2) == due for row in found["expected"] for due in row)
        assert abs(found["measures"]["lift"] - 1) >= 0.05


@pytest.mark.parametrize(
    ("typed", "meant", "answers"),
    [
        (
            "significant",
            1,
            ["yes, 3.906 > 3.841", "3.9 > 3.84, so yes", "reject H0", "not independent", "是，拒绝原假设"],
        ),
        (
            "significant",
            0,
            ["No, it is not significant", "cannot reject H0", "insignificant", "不显著", "不能拒绝原假设"],
        ),
        ("correlation", 1, ["positive, since lift > 1", "They are positively correlated.", "正相关（提升度>1）", "+1"]),
        ("correlation", -1, ["negative, but not significant", "负相关", "−1"]),
        ("correlation", 0, ["no correlation", "independent (lift = 1)", "不相关"]),
    ],
)
def test_a_verdict_is_read_from_its_words(typed, meant, answers):
    marks = [marker_of(open_work("contingency")).mark({typed: answer})[0] for answer in answers]
    assert {(mark.given, len(mark.mistakes)) for mark in marks} == {(meant, 0)}


@pytest.mark.parametrize("answer", ["positive or negative", "not positive", "0.889"])
def test_an_answer_that_gives_no_verdict_is_not_guessed_at(answer):
    with pytest.raises(Problem, match="does not say which"):
        marker_of(open_work("contingency")).mark({"correlation": answer})


def test_the_key_gives_its_verdicts_in_words():
    key = Assignment(open_work("contingency"))
    assert (key.answers("en")["significant"], key.answers("zh")["相关性"]) == ("yes", "负相关")
    (mark,) = marker_of(key.work).mark({"correlation": "1"})
    assert (plain(mark.answer), plain(mark.key)) == ("positive", "negative")
