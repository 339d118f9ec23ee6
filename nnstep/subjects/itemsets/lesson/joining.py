"""How a level's candidates come about: the join, the prune and the filter, each with its reasons."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from nnstep.core.maths import chain
from nnstep.core.text import SPACE, Phrase, join, say
from nnstep.page.blocks import Block, Column, Note, Row, Table
from nnstep.subjects.itemsets.baskets import Itemset
from nnstep.subjects.itemsets.lesson import words
from nnstep.subjects.itemsets.lesson.run import AprioriRun
from nnstep.subjects.itemsets.lesson.words import frequent_of
from nnstep.subjects.itemsets.level import Level, subsets

PAIR, GIVES = say("Join", "连接"), say("Gives", "得到")


def how_to_join(run: AprioriRun, size: int) -> Note:
    before = frequent_of(size - 1)
    both = chain(before, "⋈", before)
    if size == 2:
        alike = say(" on the same level", "同一层的") if run.task.same_level else ""
        how = say(
            "Join: {both} pairs every two of its items{alike}.",
            "连接：{both}，把其中{alike}项两两组合。",
            both=both,
            alike=alike or say("", "的"),
        )
    else:
        how = say(
            "Join: {both} unites every two sets that differ in their last item alone.",
            "连接：{both}，把只有最后一项不同的项集两两合并。",
            both=both,
        )
    return Note(how)


def how_to_prune(size: int) -> Phrase:
    if size == 2:
        return say("Prune: drop each item paired with its own ancestor.", "剪枝：删去项与自己祖先的组合。")
    return say(
        "Prune: by the Apriori property, drop each set with a subset that is not in {before}.",
        "剪枝：根据先验性质，删去有子集不在 {before} 中的项集。",
        before=frequent_of(size - 1),
    )


def why_no_join(run: AprioriRun, size: int) -> Phrase:
    before = frequent_of(size - 1)
    if len(run.level(size - 1).kept) == 1:
        return say("{l} has only one set, so there is nothing to join", "{l} 只有一个项集，无法连接", l=before)
    if size == 2:
        return say("No two items of {l} are on the same level", "{l} 中没有同一层的两个项，无法连接", l=before)
    return say(
        "No two sets of {l} differ in their last item alone", "{l} 中没有只差最后一项的两个项集，无法连接", l=before
    )


def join_blocks(run: AprioriRun, level: Level, whole: bool) -> Iterator[Block]:
    how = [how_to_join(run, level.size).text]
    if level.size > 2 and run.task.method.prunes:
        how.append(how_to_prune(level.size))
    yield Note(join(how, SPACE))
    if run.level(level.size - 1).carried:
        note = say("The sets kept for a deeper item take part too.", "为更深层的项而保留的项集也参加连接。")
        yield Note(note, reveals=True)
    if level.size == 2 and level.related:
        yield Note(how_to_prune(2), reveals=True)
    listed = level.related if level.size == 2 else level.joined
    shown = run.rows_to_show(len(listed), whole)
    if listed and (whole or shown == len(listed)):  # The first few rows of a long table would tell nothing.
        columns = [Column(PAIR, "label"), Column(GIVES, "label"), words.VERDICT]
        yield Table(columns, [_joined(run, level, itemset) for itemset in islice(listed, shown)], reveals=True)
    if shown < len(listed):
        note = say(
            "The join gives {sets}, and the prune drops {n}.",
            "连接得到 {sets}，剪枝删去其中 {n} 个。",
            sets=words.sets(len(level.joined)),
            n=f"{len(level.pruned) + len(level.related):,}",
        )
        yield Note(note, reveals=True)


def joined_from(itemset: Itemset) -> tuple[Itemset, Itemset]:
    """The two sets whose join gives this one."""
    return itemset[:-1], itemset[:-2] + itemset[-1:]


def _joined(run: AprioriRun, level: Level, itemset: Itemset) -> Row:
    out = level.drops(itemset)
    verdict = say("a candidate", "成为候选")
    if out:
        verdict = say("pruned: {why}", "剪枝：{why}", why=why_related(run, itemset) or _lacking(run, level, itemset))
    pair = [subset for subset in subsets(itemset) if subset in run.level(level.size - 1).kept][:2]
    cells = [join(map(run.items.set, pair), " ⋈ "), run.items.set(itemset), verdict]
    return Row(cells, tone="wrong" if out else "right", about=run.items.about(itemset))


def _lacking(run: AprioriRun, level: Level, itemset: Itemset) -> Phrase:
    """The subsets that are not frequent, briefly enough for a table."""
    return join((join(map(run.items.set, level.pruned[itemset])), frequent_of(level.size - 1)), " ∉ ")


def why_related(run: AprioriRun, itemset: Itemset) -> Phrase:
    """Which item of the set is an ancestor of which other; nothing, if none is."""
    if not (pair := run.task.related(itemset)):
        return ""
    item, above = map(run.items.name, pair)
    return say("{above} is an ancestor of {item}", "{above} 是 {item} 的祖先", above=above, item=item)


def why_pruned(run: AprioriRun, itemset: Itemset) -> Phrase:
    if kin := why_related(run, itemset):
        return kin
    missing = run.level(len(itemset)).pruned[itemset]
    return say(
        "{sets} {verb} not in {before}",
        "{sets} 不在 {before} 中",
        sets=join(map(run.items.set, missing)),
        verb="is" if len(missing) == 1 else "are",
        before=frequent_of(len(itemset) - 1),
    )


def why_skipped(run: AprioriRun, itemset: Itemset) -> Phrase:
    parents = run.items.set(sorted({parent for item in itemset for parent in run.task.parents[item]}))
    if all(len(run.task.parents[item]) == 1 for item in itemset):
        return say("its parent {parents} is not frequent", "上一层的 {parents} 非频繁", parents=parents)
    return say(
        "no choice of parents from {parents} makes a frequent set",
        "从 {parents} 中无论怎样选取父项都不频繁",
        parents=parents,
    )


def skipped_blocks(run: AprioriRun, level: Level, whole: bool) -> Iterator[Block]:
    if number := len(level.skipped):
        shown = islice(level.skipped, run.rows_to_show(number, whole))
        cells = [Row([run.items.set(s), why_skipped(run, s)], tone="muted", about=run.items.about(s)) for s in shown]
        title = say("The filter skips {sets}", "过滤跳过了 {sets}", sets=words.sets(number))
        yield Table([words.ITEMSET, Column(say("Why", "原因"), "verdict")], cells, title, reveals=True)
