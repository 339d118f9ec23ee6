"""The book's Apriori is the definition, and the fast path gives the same."""

import random

import numpy as np
import pytest

from nnstep.catalog import bundled, open_work
from nnstep.subjects.itemsets import fast
from nnstep.subjects.itemsets.apriori import apriori, holders, join, prune
from nnstep.subjects.itemsets.rules import strong_rules
from nnstep.subjects.itemsets.slips import SLIPS
from tests.apriori.brute import lesson
from tests.apriori.test_brute_force import draw_baskets, draw_hierarchy, scenario


def drawn(seed):
    """Two in three have a hierarchy with a threshold for each level, and one in four has a slip."""
    draw = random.Random(seed)
    keys = {"baskets": draw_baskets(draw, "abcdez", draw.choice((6, 14, 90)))}
    shares = [f"{draw.randint(10, 60)}%" for _ in range(3)]
    if seed % 3:
        keys["hierarchy"] = draw_hierarchy(draw)[1]
    if seed % 3 == 2:
        keys |= {"levels": "same", "filter": draw.choice(("none", "parent", "parent-itemset"))}
    return scenario(
        **keys,
        min_support=shares if seed % 3 else shares[0],
        min_confidence=draw.choice(("0", "0.5", "0.75", "0.75" + "0" * 30 + "1", "1")),
        min_lift=draw.choice((None, 1, 1.25)),
        max_size=draw.choice((None, None, 1, 2, 3)),
        max_consequent=draw.choice((None, 1, 2)),
        item_order=draw.choice(("name", "count", "appearance")),
        slip=draw.choice(list(SLIPS)) if seed % 4 == 0 else None,
        closed=True,
        maximal=True,
    )


def contents(level):
    lists = (level.joined, level.related, level.skipped, level.carried)
    tallies = (level.candidates, level.frequent, level.kept)
    return (
        level.size,
        [(len(sets), list(sets), [itemset in sets for itemset in level.joined]) for sets in (*lists, *tallies)],
        [(list(tally.items()), tally.most_common(3)) for tally in tallies],
        list(level.pruned.items()),
    )


def test_the_papers_join_and_prune():
    frequent = [(1, 2, 3), (1, 2, 4), (1, 3, 4), (1, 3, 5), (2, 3, 4)]
    assert join(frequent) == [(1, 2, 3, 4), (1, 3, 4, 5)]
    assert prune(join(frequent), frequent) == {(1, 3, 4, 5): [(1, 4, 5), (3, 4, 5)]}


@pytest.mark.parametrize("seed", range(300))
def test_the_fast_path_finds_what_the_book_finds(seed):
    task = drawn(seed).scenario.task
    book, packed = apriori(task), fast.apriori(task)
    assert list(map(contents, packed)) == list(map(contents, book))
    for itemset in (itemset for level in book for itemset in level.joined):
        assert list(fast.holders(task, itemset)) == holders(task, itemset)

    counts = {itemset: count for level in book for itemset, count in level.kept.items()}
    right = strong_rules(task, [itemset for level in book for itemset in level.frequent], counts)
    found = fast.strong_rules(task, packed)
    assert found.listed(np.arange(len(found))) == right.listed(np.arange(len(right)))
    assert np.array_equal(found.counts[:3], right.counts[:3])


@pytest.mark.parametrize("seed", range(24))
def test_a_lesson_is_the_same_either_way(seed, monkeypatch):
    def outputs(is_needed):
        monkeypatch.setattr(fast, "is_needed", lambda _: is_needed)
        done = drawn(seed)
        return lesson(done), done.result(), [done.record(step) for step in range(1, done.reach(99) + 1)]

    assert outputs(True) == outputs(False)


@pytest.mark.quick
def test_bundled_lessons_run_the_books_code():
    works = [work for work in map(open_work, bundled()) if work.algorithm == "apriori"]
    assert len(works) > 5
    assert [work.document.path.stem for work in works if fast.is_needed(work.scenario.task)] == []
