"""A basket with `times` is the same as so many baskets written out."""

import random
import tracemalloc

import pytest

from nnstep.homework.variants import variants
from nnstep.subjects.itemsets import fast
from nnstep.subjects.itemsets.slips import SLIPS
from nnstep.tutor.marker import marker_of
from nnstep.tutor.what_if import what_if
from tests.apriori.brute import Brute, itemsets, lesson, named, refusal, work
from tests.apriori.test_brute_force import draw_baskets, draw_hierarchy, scenario

SHOP = """
min_support: 30%
min_confidence: 60%
baskets:
  - {items: [A, B], times: 30}
  - {items: "A, B, C", times: 20}
  - T9: {items: [B, C], times: 49}
  - [A]
"""


@pytest.mark.parametrize("seed", range(40))
def test_it_is_the_same_as_writing_them_out(seed, monkeypatch):
    draw = random.Random(seed)
    rows = [(basket, draw.choice((1, 1, 2, 7))) for basket in draw_baskets(draw, "abcdez", draw.choice((6, 200)))]
    written_out = [basket for basket, times in rows for _ in range(times)]
    keys = {"min_count": len(written_out) // 5 + 1, "min_confidence": 0.6, "item_order": "count"}
    if seed % 2:
        keys |= {"hierarchy": draw_hierarchy(draw)[1], "slip": draw.choice(list(SLIPS))}
    expected = scenario(baskets=written_out, **keys)
    assert seed % 2 or itemsets(expected) == Brute(written_out, [keys["min_count"]]).frequent
    for is_needed in (True, False):
        monkeypatch.setattr(fast, "is_needed", lambda _, chosen=is_needed: chosen)
        assert scenario(baskets=[{"items": b, "times": n} for b, n in rows], **keys).result() == expected.result()


def test_pairs_of_many_items_in_short_baskets():
    draw = random.Random(1)
    rows = [([f"i{n}" for n in draw.sample(range(60), 3)], draw.randint(1, 9)) for _ in range(200)]
    short = scenario(baskets=[{"items": basket, "times": times} for basket, times in rows], min_count=8)
    assert itemsets(short) == itemsets(scenario(baskets=[b for b, times in rows for _ in range(times)], min_count=8))


@pytest.mark.parametrize("is_needed", [True, False])
def test_a_billion_baskets_take_no_room(is_needed, monkeypatch):
    monkeypatch.setattr(fast, "is_needed", lambda _: is_needed)
    tracemalloc.start()
    done = work(
        "min_support: 40%\nmin_lift: 1\nbaskets: [{items: [a, b], times: 600000000}, {items: a, times: 400000000}]"
    )
    assert named(itemsets(done)) == {"a": 10**9, "b": 6 * 10**8, "ab": 6 * 10**8}
    assert [rule["lift"] for rule in done.result()["rules"]] == [1, 1]
    assert "600000000 + 400000000" in lesson(done)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5_000_000


def test_the_lesson_adds_the_rows_up():
    text = lesson(work(SHOP))
    assert "T9 | B, C | 49" in text
    assert "{A} | 30 + 20 + 1 | 51 | 51/100 = 0.51 | 51 ≥ 30: frequent" in text


def test_counting_rows_is_noticed():
    (mark,) = marker_of(work(SHOP)).mark({"count(B)": 3})
    assert mark.verdict == "wrong" and "number of rows" in mark.notes[0].en


def test_what_if_keeps_the_times():
    assert named(itemsets(what_if(work(SHOP), "T9=A, C")))["A"] == 100


def test_variants_keep_the_total():
    drawn = [scenario(**{**each, "algorithm": None}) for each in variants(work(SHOP), 6, 1).scenarios]
    assert {each.result()["transactions"] for each in drawn} == {100}
    assert len({tuple(sorted(each.scenario.own.times)) for each in drawn}) > 1


@pytest.mark.parametrize(
    ("basket", "cause"),
    [
        ("{items: [a], times: 0}", "whole number from 1"),
        ("{items: [a], times: 2.5}", "whole number from 1"),
        ("{items: a, b, times: 3}", "`items` and `times` alone"),
        ("{item: [a], times: 3}", "`items` and `times` alone"),
        ("{items: [a], times: 1000000000}", "over 1,000,000,000"),
    ],
)
def test_refusals(basket, cause):
    assert cause in refusal(f"min_support: 50%\nbaskets: [{basket}, [a, b]]")


@pytest.mark.parametrize(
    ("baskets", "ids", "names"),
    [
        ("[{items, times}, {a, times}]", ["T1", "T2"], ["a", "items", "times"]),
        ("[{items: [a, b]}, {times: [a, c]}]", ["items", "times"], ["a", "b", "c"]),
        ("[{times: 3}, [a]]", ["times", "T2"], ["3", "a"]),
        ("{items: [a, b], times: [a]}", ["items", "times"], ["a", "b"]),
        ("[{items: [a, b]}, {items: [a], times: 2}]", ["T1", "T2"], ["a", "b"]),
    ],
)
def test_an_item_or_a_basket_may_be_called_items_or_times(baskets, ids, names):
    read = work(f"min_count: 1\nbaskets: {baskets}").scenario
    assert (list(read.source.ids), list(read.names)) == (ids, names)
