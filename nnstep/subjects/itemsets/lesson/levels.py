"""One level as a step: its candidates, the scan that counts them, and the frequent ones."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import partial

from nnstep.core.maths import Symbol, chain
from nnstep.core.text import Phrase, join, say
from nnstep.page.blocks import Block, Column, Kind, Note, Row, Section, Table
from nnstep.page.figures import Tone
from nnstep.subjects.itemsets.baskets import Itemset
from nnstep.subjects.itemsets.lesson import words
from nnstep.subjects.itemsets.lesson.ancestors import frequent_only_as_groups
from nnstep.subjects.itemsets.lesson.figures import basket_scenes
from nnstep.subjects.itemsets.lesson.joining import join_blocks, skipped_blocks, why_no_join
from nnstep.subjects.itemsets.lesson.run import MOST_NAMED, AprioriRun
from nnstep.subjects.itemsets.lesson.words import frequent_of
from nnstep.subjects.itemsets.level import Level

EMPTY = Symbol("∅")
LISTS = [Column("", "label"), Column("", "verdict")]
BASKETS = Column(say("Baskets", "所在事务"), "verdict", name="baskets")
"""Like the support, it tells the count, and so is held back with it."""
COUNTING = say("Scan the baskets, and count those that hold each candidate", "扫描事务数据库，对每个候选项集计数")


def heading(size: int) -> Phrase:
    return say("Scan {k}: frequent {k}-itemsets", "第 {k} 次扫描：频繁 {k}-项集", k=size)


def level_section(run: AprioriRun, size: int, whole: bool) -> Section:
    level = run.levels[size - 1]
    blocks = list(_candidates(run, level, whole))
    if level.candidates:
        blocks += [*_count(run, level, whole), *_survivors(run, level)]
    title = heading(size) if level.candidates else say("Candidate {k}-itemsets", "候选 {k}-项集", k=size)
    status = join([frequent_of(size - 1), listing(run, run.level(size - 1).frequent, 12)], ": ") if size > 1 else ""
    return Section(title, blocks, step=size, status=status, scenes=partial(basket_scenes, run, blocks))


def _candidates(run: AprioriRun, level: Level, whole: bool) -> Iterator[Block]:
    """How they come about, and then their list; or why there are none."""
    size = level.size
    if size > 1 and level.joined:
        yield from join_blocks(run, level, whole)
    yield from skipped_blocks(run, level, whole)
    if not level.candidates:
        why = say("No set is left to count", "没有剩下需要计数的项集")
        text = say(
            "{why}: {empty}, and the search ends.",
            "{why}，{empty}，搜索结束。",
            why=why if level.joined or size == 1 else why_no_join(run, size),
            empty=chain(words.candidates_of(size), "=", EMPTY),
        )
        yield Note(text, reveals=True)
    elif size > 1:
        yield Table(LISTS, [Row([words.list_names(size)[0], listing(run, level.candidates)])], reveals=True)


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
        highest = say("The candidates with the highest counts", "支持度计数最高的候选项集")
        yield count_table(run, shown, COUNTING if len(shown) == counted else highest, reveals=level.size > 1)
        yield from words.left_out(len(shown), counted, "" if whole else f"--steps {level.size}")


def count_table(run: AprioriRun, itemsets: Sequence[Itemset], title: Phrase = "", *, reveals: bool = False) -> Table:
    named = any(len(run.holders(itemset)) <= MOST_NAMED for itemset in itemsets)
    columns = [words.ITEMSET, BASKETS] if named else [words.ITEMSET]
    columns += [Column(say("Count", "支持度计数"), "value")]
    columns += [Column(words.HEADINGS["support"], "verdict", name="support"), words.VERDICT]
    tones: dict[str, Tone] = {"baskets": "plain", "support": "plain"}
    rows = []
    for itemset in itemsets:
        count, support = (run.spelled(value) for value in (run.count(itemset), run.support(itemset)))
        verdict, tone = count_verdict(run, itemset)
        baskets = [_holders(run, itemset)] if named else []
        cells = [run.items.set(itemset), *baskets, count.value, words.equation(support), verdict]
        rows.append(Row(cells, (count.quantity, support.quantity), tone, run.items.about(itemset), tones))
    return Table(columns, rows, title, reveals)


def _holders(run: AprioriRun, itemset: Itemset) -> Phrase:
    """T1 T3; or 30 + 20, where those rows stand for so many baskets."""
    rows = run.holders(itemset)
    if run.task.baskets.times is not None and 0 < len(rows) <= MOST_NAMED:
        return run.spelled(run.count(itemset)).working
    names = [run.items.basket(row) for row in rows[: MOST_NAMED + 1]]
    return words.some(names, MOST_NAMED if len(rows) <= MOST_NAMED else 3, " ")


def count_verdict(run: AprioriRun, itemset: Itemset) -> tuple[Phrase, Tone]:
    test = {"count": int(run.count(itemset).value), "n": run.task.least_for(itemset)}
    level = run.level(len(itemset))
    if itemset in level.frequent:
        return say("{count} ≥ {n}: frequent", "{count} ≥ {n}：频繁", **test), "right"
    if itemset in level.kept:
        return say("{count} < {n}: kept to join", "{count} < {n}：留作连接", **test), "changed"
    if itemset in level.candidates:
        return say("{count} < {n}: infrequent", "{count} < {n}：非频繁", **test), "wrong"
    return say("never counted", "未参加计数"), "muted"


def _survivors(run: AprioriRun, level: Level) -> Iterator[Block]:
    size = level.size
    found = listing(run, level.frequent) if level.frequent else EMPTY
    yield Table(LISTS, [Row([words.list_names(size)[1], found], tone="right")], reveals=size > 1)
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
    headings = [say("Joined", "连接"), say("Pruned", "剪枝"), say("Counted", "计数"), say("Frequent", "频繁")]
    return [Column(say("Size", "项数"), "label"), *(Column(heading, kind) for heading in headings)]


def level_totals(run: AprioriRun, sizes: Sequence[int]) -> Table:
    """One row a level. Where nothing is joined, it has only the size and the frequent sets."""
    rows, columns = [], total_columns("number")
    shown = slice(None) if run.joins else slice(None, None, len(columns) - 1)
    for level in map(run.level, sizes):
        joined, counted = len(level.joined), len(level.candidates)
        totals = (joined, joined - counted, counted, len(level.frequent))
        cells: list[Phrase] = [level.size, *(f"{number:,}" for number in totals)]
        if run.joins or level.frequent:
            rows.append(Row(cells[shown]))
    return Table(columns[shown], rows, reveals=True)
