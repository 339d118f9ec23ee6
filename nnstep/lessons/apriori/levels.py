"""One level as a step: the join, the prune, the count and the survivors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from nnstep.core.text import Phrase, join, say
from nnstep.engines.apriori.baskets import Ints, Itemset
from nnstep.engines.apriori.itemsets import Fate, Level, locate
from nnstep.lessons.apriori import words
from nnstep.lessons.apriori.ancestors import only_in_general
from nnstep.lessons.apriori.run import MOST_NAMED, Run
from nnstep.lessons.apriori.words import candidates_of, frequent_of
from nnstep.page.blocks import Block, Column, Note, Row, Section, Table
from nnstep.page.figures import Tone
from nnstep.terms.spell import Spelling


def level_section(run: Run, size: int, whole: bool) -> Section:
    level = run.levels[size - 1]
    heading = say("Step {k} · {k}-itemsets", "第 {k} 步 · {k} 项集", k=size)
    joining = _join(run, level, whole) if size > 1 else ()
    blocks = [*joining, *_skipped(run, level, whole), *_count(run, level, whole), *_survivors(run, level)]
    return Section(heading, blocks, step=size, status=status(run, size - 1) if size > 1 else "")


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


def _join(run: Run, level: Level, whole: bool) -> Iterator[Block]:
    before = frequent_of(level.size - 1)
    if level.size == 2:
        alike = say(" on the same level", "同一层") if run.task.same_level else ""
        how = say(
            "Join: pair every two items of {before}{alike}.",
            "连接：把 {before} 中{alike}的项两两组合。",
            before=before,
            alike=alike,
        )
    else:
        how = say(
            "Join: put together every two sets of {before} that differ in their last item alone.",
            "连接：把 {before} 中只有最后一项不同的项集两两合并。",
            before=before,
        )
    yield Note(how)
    if not level.previous.frequent.all():
        yield Note(
            say("The sets kept for a deeper item take part too.", "为更深层的项而保留的项集也参加连接。"),
            reveals=True,
        )
    dropped = level.rows(Fate.PRUNED, Fate.RELATED)
    if not len(level):
        yield Note(
            say("There are no such two, so nothing is joined.", "找不到这样的两个，连接不出任何项集。"),
            reveals=True,
        )
        return
    yield Note(
        say(
            "Prune: drop each that has a subset which is not in {before}.",
            "剪枝：删去有子集不在 {before} 中的项集。",
            before=before,
        )
        if level.size > 2 and run.task.method.prunes
        else say("Prune: drop each item paired with its own ancestor.", "剪枝：删去项与自己祖先的组合。")
        if len(dropped)
        else say("Nothing is pruned.", "没有项集被剪枝。"),
        reveals=level.size == 2,
    )
    rows = dropped if level.size == 2 else np.arange(len(level))
    shown = rows[: run.room(len(rows), whole)]
    if len(shown) < len(rows) and not whole:  # Its first few rows would tell nothing.
        shown = rows[:0]
    if len(shown):
        columns = [
            Column(say("Joined from", "连接自"), "label"),
            Column(say("Gives", "得到"), "label"),
            Column(say("Prune", "剪枝"), "verdict"),
        ]
        yield Table(
            columns,
            [_joined(run, level, row, s) for row, s in zip(shown, level.itemsets(shown), strict=True)],
            reveals=True,
        )
    if len(shown) < len(rows):
        note = say(
            "The join gives {sets}, and the prune drops {n}.",
            "连接得到 {sets}，剪枝删去其中 {n} 个。",
            sets=words.sets(len(level)),
            n=f"{len(dropped):,}",
        )
        yield Note(note, reveals=True)


def parents_of(itemset: Itemset) -> tuple[Itemset, Itemset]:
    """The two sets whose join gives this one."""
    return itemset[:-1], itemset[:-2] + itemset[-1:]


def _joined(run: Run, level: Level, row: int, itemset: Itemset) -> Row:
    out = level.fates[row] in (Fate.PRUNED, Fate.RELATED)
    verdict = say("pruned: {why}", "剪去：{why}", why=obstacle(run, itemset)) if out else say("stays", "保留")
    cells = [join(map(run.items.set, parents_of(itemset)), " + "), run.items.set(itemset), verdict]
    return Row(cells, tone="wrong" if out else "right", about=run.items.about(itemset))


def kinship(run: Run, itemset: Itemset) -> Phrase:
    """Which item of the set is an ancestor of which other; nothing, if none is."""
    for item in itemset if run.task.ancestors else ():
        for above in set(run.task.ancestors[item]).intersection(itemset):
            return say(
                "{above} is an ancestor of {item}",
                "{above} 是 {item} 的祖先",
                above=run.items.name(above),
                item=run.items.name(item),
            )
    return ""


def obstacle(run: Run, itemset: Itemset) -> Phrase:
    """Why a joined set is pruned."""
    if kin := kinship(run, itemset):
        return kin
    missing = [s for s in combinations(itemset, len(itemset) - 1) if locate(run.levels, s) is None]
    return say(
        "{sets} {verb} not in {before}",
        "{sets} 不在 {before} 中",
        sets=join(map(run.items.set, missing)),
        verb="is" if len(missing) == 1 else "are",
        before=frequent_of(len(itemset) - 1),
    )


def why_skipped(run: Run, itemset: Itemset) -> Phrase:
    parents = run.items.set(sorted({parent for item in itemset for parent in run.task.parents[item]}))
    if all(len(run.task.parents[item]) == 1 for item in itemset):
        return say("its parent {parents} is not frequent", "上一层的 {parents} 不频繁", parents=parents)
    return say(
        "no choice of parents from {parents} makes a frequent set",
        "从 {parents} 中无论怎样选取父项都不频繁",
        parents=parents,
    )


def _skipped(run: Run, level: Level, whole: bool) -> Iterator[Block]:
    rows = level.rows(Fate.SKIPPED)
    shown = level.itemsets(rows[: run.room(len(rows), whole)])
    if shown:
        cells = [
            Row([run.items.set(s), why_skipped(run, s)], tone="muted", about=run.items.about(s))
            for s in shown
        ]
        title = say("The filter skips {sets}", "过滤跳过了 {sets}", sets=words.sets(len(rows)))
        yield Table([words.ITEMSET, Column(say("Why", "原因"), "verdict")], cells, title, reveals=True)


def _count(run: Run, level: Level, whole: bool) -> Iterator[Block]:
    counted = int(level.counted.sum())
    rows = commonest(level, run.room(counted, whole))
    if not counted:
        return
    title = say("Count the baskets that hold each candidate", "计数：找出包含各候选项集的事务")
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
        count, support = (
            Spelling(value, run.keys.digits) for value in (run.count(itemset), run.support(itemset))
        )
        verdict, tone = _verdict(run, itemset, fate)
        baskets = [_holders(run, itemset)] if named else []
        cells = [run.items.set(itemset), *baskets, count.value, support.working, support.value, verdict]
        rows.append(Row(cells, (count.quantity, support.quantity), tone, run.items.about(itemset)))
    return Table(columns, rows, title, reveals)


def _holders(run: Run, itemset: Itemset) -> Phrase:
    rows = run.holders(itemset)
    return words.some(
        [run.items.basket(row) for row in rows[: MOST_NAMED if len(rows) <= MOST_NAMED else 3].tolist()],
        len(rows),
        " ",
    )


def _verdict(run: Run, itemset: Itemset, fate: int) -> tuple[Phrase, Tone]:
    least = run.least(itemset)
    if fate == Fate.FREQUENT:
        return say("≥ {n}: frequent", "≥ {n}：频繁", n=least), "right"
    if fate == Fate.CARRIED:
        return say("< {n}: kept to join", "< {n}：留作连接", n=least), "changed"
    if fate == Fate.RARE:
        return say("< {n}: out", "< {n}：淘汰", n=least), "wrong"
    return say("never counted", "未参加计数"), "muted"


def _survivors(run: Run, level: Level) -> Iterator[Block]:
    size = level.size
    rows = [
        Row(
            [
                say("Candidates {c}", "候选项集 {c}", c=candidates_of(size)),
                listing(run, level, Fate.FREQUENT, Fate.CARRIED, Fate.RARE),
            ]
        ),
        Row(
            [
                say("Frequent {l}", "频繁项集 {l}", l=frequent_of(size)),
                listing(run, level, Fate.FREQUENT),
            ],
            tone="right",
        ),
    ]
    yield Table(
        [Column("", "label"), Column(say("Itemsets", "项集"), "verdict")], rows if size > 1 else rows[1:]
    )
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
        yield Note(
            say("{l} is empty, so the search ends.", "{l} 为空，搜索结束。", l=frequent_of(size)),
            reveals=True,
        )
    elif size == run.task.max_size:
        yield Note(say("The search ends at max_size, {n}.", "已达到 max_size（{n}），搜索结束。", n=size))


def level_totals(run: Run, sizes: Sequence[int]) -> Table:
    """One row a level."""
    headings = [
        say("Joined", "连接"),
        say("Dropped", "剪去"),
        say("Counted", "计数"),
        say("Frequent", "频繁"),
    ]
    columns = [Column(say("Size", "项数"), "label"), *(Column(heading, "number") for heading in headings)]
    rows = []
    for level in (run.levels[size - 1] for size in sizes):
        counted = int(level.counted.sum())
        totals = (len(level), len(level) - counted, counted, int(level.kept.frequent.sum()))
        rows.append(Row([level.size, *(f"{number:,}" for number in totals)]))
    return Table(columns, rows, reveals=True)
