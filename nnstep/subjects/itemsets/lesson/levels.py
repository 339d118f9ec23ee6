"""One level as a step: the join, the prune, the count and the survivors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from nnstep.core.text import Phrase, join, say
from nnstep.page.blocks import Block, Column, Kind, Note, Row, Section, Table
from nnstep.page.figures import Tone
from nnstep.subjects.itemsets.baskets import Ints, Itemset
from nnstep.subjects.itemsets.itemsets import Fate, Level
from nnstep.subjects.itemsets.lesson import words
from nnstep.subjects.itemsets.lesson.ancestors import only_in_general
from nnstep.subjects.itemsets.lesson.joining import join_blocks, skipped_blocks
from nnstep.subjects.itemsets.lesson.run import MOST_NAMED, Run
from nnstep.subjects.itemsets.lesson.words import candidates_of, frequent_of
from nnstep.terms.spell import Spelling

LISTS = [Column("", "label"), Column(say("Itemsets", "项集"), "verdict")]
COUNTING = say("Count the baskets that hold each candidate", "计数：找出包含各候选项集的事务")


def heading(size: int) -> Phrase:
    return say("Step {k} · {k}-itemsets", "第 {k} 步 · {k} 项集", k=size)


def level_section(run: Run, size: int, whole: bool) -> Section:
    level = run.levels[size - 1]
    joining = join_blocks(run, level, whole) if size > 1 else ()
    blocks = [*joining, *skipped_blocks(run, level, whole), *_count(run, level, whole), *_survivors(run, level)]
    return Section(heading(size), blocks, step=size, status=status(run, size - 1) if size > 1 else "")


def status(run: Run, size: int) -> Phrase:
    return join([frequent_of(size), listing(run, run.levels[size - 1], Fate.FREQUENT, most=12)], ": ")


def listing(run: Run, level: Level, *fates: int, most: int = 45) -> Phrase:
    """The candidates with these fates, or just their number if they are many."""
    if len(rows := level.rows(*fates)) > min(most, run.room(len(rows))):
        return words.sets(len(rows))
    return words.some([run.items.set(itemset) for itemset in level.itemsets(rows)], len(rows))


def commonest(level: Level, most: int) -> Ints:
    """The rows of the counted candidates, in order; if there are too many, those with the highest counts."""
    rows: Ints = np.flatnonzero(level.counted)
    if len(rows) <= most:
        return rows
    rows = rows[level.counts[rows] >= np.partition(level.counts[rows], -most)[-most]]
    ranked: Ints = rows[np.argsort(-level.counts[rows], kind="stable")[:most]]
    return ranked


def _count(run: Run, level: Level, whole: bool) -> Iterator[Block]:
    counted = int(level.counted.sum())
    rows = commonest(level, run.room(counted, whole))
    if not counted:
        return
    title = COUNTING
    if len(rows) < counted:
        title = say("The candidates with the highest counts", "计数最高的候选项集")
    yield count_table(run, level.itemsets(rows), level.fates[rows].tolist(), title, reveals=level.size > 1)
    yield from words.left_out(len(rows), counted, "" if whole else f"--steps {level.size}")


def count_table(
    run: Run, itemsets: Sequence[Itemset], fates: Sequence[int], title: Phrase = "", *, reveals: bool = False
) -> Table:
    named = any(run.count(itemset).value <= MOST_NAMED for itemset in itemsets)
    columns = [
        words.ITEMSET,
        *[Column(say("Baskets", "事务"), "working")] * named,
        Column(words.COUNT, "value"),
        Column(say("Support", "支持度"), "working"),
        Column("", "value"),
        words.VERDICT,
    ]
    rows = []
    for itemset, fate in zip(itemsets, fates, strict=True):
        count, support = (Spelling(value, run.keys.digits) for value in (run.count(itemset), run.support(itemset)))
        verdict, tone = _verdict(run, itemset, fate)
        baskets = [_holders(run, itemset)] if named else []
        cells = [run.items.set(itemset), *baskets, count.value, support.working, support.value, verdict]
        rows.append(Row(cells, (count.quantity, support.quantity), tone, run.items.about(itemset)))
    return Table(columns, rows, title, reveals)


def _holders(run: Run, itemset: Itemset) -> Phrase:
    rows = run.holders(itemset)
    return words.some(
        [run.items.basket(row) for row in rows[: MOST_NAMED if len(rows) <= MOST_NAMED else 3].tolist()], len(rows), " "
    )


def _verdict(run: Run, itemset: Itemset, fate: int) -> tuple[Phrase, Tone]:
    test = {"count": int(run.count(itemset).value), "n": run.least(itemset)}
    if fate == Fate.FREQUENT:
        return say("{count} ≥ {n}: frequent", "{count} ≥ {n}：频繁", **test), "right"
    if fate == Fate.CARRIED:
        return say("{count} < {n}: kept to join", "{count} < {n}：留作连接", **test), "changed"
    if fate == Fate.RARE:
        return say("{count} < {n}: out", "{count} < {n}：淘汰", **test), "wrong"
    return say("never counted", "未参加计数"), "muted"


def list_names(size: int) -> tuple[Phrase, Phrase]:
    candidates = say("Candidates {c}", "候选项集 {c}", c=candidates_of(size))
    return candidates, say("Frequent {l}", "频繁项集 {l}", l=frequent_of(size))


def _survivors(run: Run, level: Level) -> Iterator[Block]:
    size, (candidates, frequent) = level.size, list_names(level.size)
    rows = [
        Row([candidates, listing(run, level, Fate.FREQUENT, Fate.CARRIED, Fate.RARE)]),
        Row([frequent, listing(run, level, Fate.FREQUENT)], tone="right"),
    ]
    yield Table(LISTS, rows, reveals=True) if size > 1 else Table(LISTS, rows[1:])
    if len(level.rows(Fate.CARRIED)):
        note = say(
            "Kept to join: {sets}. Not frequent, but with a deeper item added the threshold is lower.",
            "留作连接：{sets}。它们本身不频繁，但加入更深层的项之后阈值会降低。",
            sets=listing(run, level, Fate.CARRIED),
        )
        yield Note(note, reveals=True)
    if size == 2 and run.task.parents:
        yield from only_in_general(run, level)
    if not len(level.kept):
        yield Note(say("{l} is empty, so the search ends.", "{l} 为空，搜索结束。", l=frequent_of(size)), reveals=True)
    elif size == run.task.max_size:
        yield Note(say("The search ends at max_size, {n}.", "已达到 max_size（{n}），搜索结束。", n=size))


def total_columns(kind: Kind) -> list[Column]:
    headings = [say("Joined", "连接"), say("Dropped", "剪去"), say("Counted", "计数"), say("Frequent", "频繁")]
    return [Column(say("Size", "项数"), "label"), *(Column(heading, kind) for heading in headings)]


def level_totals(run: Run, sizes: Sequence[int]) -> Table:
    """One row a level."""
    rows = []
    for level in (run.levels[size - 1] for size in sizes):
        counted = int(level.counted.sum())
        totals = (len(level), len(level) - counted, counted, int(level.kept.frequent.sum()))
        rows.append(Row([level.size, *(f"{number:,}" for number in totals)]))
    return Table(total_columns("number"), rows, reveals=True)
