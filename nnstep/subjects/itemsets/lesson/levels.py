"""One level as a step: the join, the prune, the count and the survivors."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import partial

from nnstep.core.text import Phrase, join, say
from nnstep.page.blocks import Block, Column, Kind, Note, Row, Section, Table
from nnstep.page.figures import Tone
from nnstep.subjects.itemsets.baskets import Itemset
from nnstep.subjects.itemsets.lesson import words
from nnstep.subjects.itemsets.lesson.ancestors import frequent_only_as_groups
from nnstep.subjects.itemsets.lesson.figures import basket_scenes
from nnstep.subjects.itemsets.lesson.joining import join_blocks, skipped_blocks
from nnstep.subjects.itemsets.lesson.run import MOST_NAMED, AprioriRun
from nnstep.subjects.itemsets.lesson.words import frequent_of
from nnstep.subjects.itemsets.level import Level

LISTS = [Column("", "label"), Column(say("Itemsets", "项集"), "verdict")]
BASKETS = Column(say("Baskets", "事务"), "working")
COUNTING = say("Count the baskets that hold each candidate", "计数：找出包含各候选项集的事务")


def heading(size: int) -> Phrase:
    return say("Step {k} · {k}-itemsets", "第 {k} 步 · {k} 项集", k=size)


def level_section(run: AprioriRun, size: int, whole: bool) -> Section:
    level = run.levels[size - 1]
    joining = join_blocks(run, level, whole) if size > 1 else ()
    blocks = [*joining, *skipped_blocks(run, level, whole), *_count(run, level, whole), *_survivors(run, level)]
    status = join([frequent_of(size - 1), listing(run, run.level(size - 1).frequent, 12)], ": ") if size > 1 else ""
    return Section(heading(size), blocks, step=size, status=status, scenes=partial(basket_scenes, run, blocks))


def listing(run: AprioriRun, itemsets: Collection[Itemset], most: int = 45) -> Phrase:
    """The sets, or just their number if they are many."""
    if (number := len(itemsets)) > min(most, run.rows_to_show(number)):
        return words.sets(number)
    return words.some([run.items.set(itemset) for itemset in itemsets], most)


def commonest(level: Level, most: int) -> list[Itemset]:
    """The candidates in order; if there are too many, those with the highest counts."""
    if len(level.candidates) <= most:
        return list(level.candidates)
    return [itemset for itemset, _ in level.candidates.most_common(most)]


def _count(run: AprioriRun, level: Level, whole: bool) -> Iterator[Block]:
    if counted := len(level.candidates):
        shown = commonest(level, run.rows_to_show(counted, whole))
        highest = say("The candidates with the highest counts", "计数最高的候选项集")
        yield count_table(run, shown, COUNTING if len(shown) == counted else highest, reveals=level.size > 1)
        yield from words.left_out(len(shown), counted, "" if whole else f"--steps {level.size}")


def count_table(run: AprioriRun, itemsets: Sequence[Itemset], title: Phrase = "", *, reveals: bool = False) -> Table:
    named = any(run.count(itemset).value <= MOST_NAMED for itemset in itemsets)
    columns = [words.ITEMSET, BASKETS] if named else [words.ITEMSET]
    columns += [Column(words.HEADINGS["count"], "value"), Column(words.HEADINGS["support"], "working")]
    columns += [Column("", "value"), words.VERDICT]
    rows = []
    for itemset in itemsets:
        count, support = (run.spelled(value) for value in (run.count(itemset), run.support(itemset)))
        verdict, tone = _verdict(run, itemset)
        baskets = [_holders(run, itemset)] if named else []
        cells = [run.items.set(itemset), *baskets, count.value, support.working, support.value, verdict]
        rows.append(Row(cells, (count.quantity, support.quantity), tone, run.items.about(itemset)))
    return Table(columns, rows, title, reveals)


def _holders(run: AprioriRun, itemset: Itemset) -> Phrase:
    rows = run.holders(itemset)
    names = [run.items.basket(row) for row in rows[: MOST_NAMED + 1]]
    return words.some(names, MOST_NAMED if len(rows) <= MOST_NAMED else 3, " ")


def _verdict(run: AprioriRun, itemset: Itemset) -> tuple[Phrase, Tone]:
    test = {"count": int(run.count(itemset).value), "n": run.task.least_for(itemset)}
    level = run.level(len(itemset))
    if itemset in level.frequent:
        return say("{count} ≥ {n}: frequent", "{count} ≥ {n}：频繁", **test), "right"
    if itemset in level.kept:
        return say("{count} < {n}: kept to join", "{count} < {n}：留作连接", **test), "changed"
    if itemset in level.candidates:
        return say("{count} < {n}: out", "{count} < {n}：淘汰", **test), "wrong"
    return say("never counted", "未参加计数"), "muted"


def _survivors(run: AprioriRun, level: Level) -> Iterator[Block]:
    size, (candidates, frequent) = level.size, words.list_names(level.size)
    rows = [
        Row([candidates, listing(run, level.candidates)]),
        Row([frequent, listing(run, level.frequent)], tone="right"),
    ]
    yield Table(LISTS, rows, reveals=True) if size > 1 else Table(LISTS, rows[1:])
    if level.carried:
        note = say(
            "Kept to join: {sets}. Not frequent, but with a deeper item added the threshold is lower.",
            "留作连接：{sets}。它们本身不频繁，但加入更深层的项之后阈值会降低。",
            sets=listing(run, level.carried),
        )
        yield Note(note, reveals=True)
    if size == 2 and run.scenario.hierarchy:
        yield from frequent_only_as_groups(run, level)
    if not level.kept:
        yield Note(say("{l} is empty, so the search ends.", "{l} 为空，搜索结束。", l=frequent_of(size)), reveals=True)
    elif size == run.task.max_size:
        yield Note(
            say("Sets of over {n} items are not wanted, so the search ends.", "项集最多取 {n} 项，搜索结束。", n=size)
        )


def total_columns(kind: Kind) -> list[Column]:
    headings = [say("Joined", "连接"), say("Dropped", "剪去"), say("Counted", "计数"), say("Frequent", "频繁")]
    return [Column(say("Size", "项数"), "label"), *(Column(heading, kind) for heading in headings)]


def level_totals(run: AprioriRun, sizes: Sequence[int]) -> Table:
    """One row a level."""
    rows = []
    for level in map(run.level, sizes):
        joined, counted = len(level.joined), len(level.candidates)
        totals = (joined, joined - counted, counted, len(level.frequent))
        rows.append(Row([level.size, *(f"{number:,}" for number in totals)]))
    return Table(total_columns("number"), rows, reveals=True)
