"""The outcome as data: complete, and in the names as typed."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from fractions import Fraction
from functools import cache
from heapq import merge
from itertools import islice, pairwise
from typing import Any

from nnstep.core.text import Language, plain, say
from nnstep.page.work import Sheet
from nnstep.subjects.itemsets.baskets import Itemset, without
from nnstep.subjects.itemsets.lesson.run import AprioriRun
from nnstep.subjects.itemsets.measures import Counts
from nnstep.subjects.itemsets.rules import Rule

MOST_LISTED = 5000
"""The JSON trace lists up to so many of a level's joined, pruned, skipped or carried sets."""

LABELS = {
    "same-level": say("same-level", "同层"),
    "cross-level": say("cross-level", "层间"),
    "single-dimensional": say("single-dimensional", "单维"),
    "inter-dimensional": say("inter-dimensional", "维间"),
    "hybrid": say("hybrid", "混合维"),
    "closed": say("closed", "闭"),
    "maximal": say("maximal", "极大"),
}


def kinds(run: AprioriRun, itemset: Itemset) -> dict[str, str]:
    """How a rule of these items is labelled, where there is a hierarchy or there are records."""
    labels = {}
    if run.scenario.hierarchy:
        labels["levels"] = "same-level" if run.task.on_one_level(itemset) else "cross-level"
    if run.scenario.source.columns:
        columns = len({dimension(run, item) for item in itemset})
        labels["dimensions"] = (
            "single-dimensional" if columns == 1 else "inter-dimensional" if columns == len(itemset) else "hybrid"
        )
    return labels


def dimension(run: AprioriRun, item: int) -> str:
    """An item's column. A group of a hierarchy has that of the items under it."""
    columns, names = run.scenario.source.columns, run.scenario.names
    below = (names[other] for other, above in enumerate(run.task.ancestors) if item in above)
    return columns.get(names[item]) or next((columns[name] for name in below if name in columns), "")


def _itemsets(run: AprioriRun) -> Iterator[tuple[Itemset, dict[str, Any]]]:
    support = cache(lambda count: run.task.method.measure("support", Counts(count, None, None, run.task.baskets.total)))
    for level in run.levels:
        for itemset, count in level.frequent.items():
            facts = {"count": count, "support": support(count)}
            yield itemset, facts | {name: itemset in marked for name, marked in run.marks.items()}


def _rules(run: AprioriRun) -> Iterator[tuple[Rule, dict[str, Any]]]:
    names = run.keys.all_measures
    columns = [run.rules.counts.both, *map(run.rules.measure, names)]
    rows = zip(*(column[run.ranking].tolist() for column in columns), strict=True)
    for rule, row in zip(run.best(), rows, strict=True):
        yield rule, dict(zip(("count", *names), row, strict=True)) | kinds(run, rule.left + rule.right)


def companions(run: AprioriRun, focus: int) -> list[tuple[Itemset, int, Fraction]]:
    """What is frequent together with an item, with the count and the lift; the commonest first."""
    found, own = [], int(run.count((focus,)).value)
    for before, level in pairwise(run.levels):
        counts = dict(before.kept.items())
        for itemset, both in level.frequent.items():
            if focus in itemset:
                rest = without(itemset, focus)
                lift = run.task.method.lift(Counts(both, own, counts[rest], run.task.baskets.total))
                found.append((rest, both, Fraction(*lift)))
    return sorted(found, key=lambda each: (-each[1], -each[2]))


def result(run: AprioriRun) -> dict[str, Any]:
    typed = run.items.typed
    rules = [run.items.as_data(rule) | facts for rule, facts in _rules(run)]
    for rule in rules if "conviction" in run.keys.further else ():
        if rule["conviction"] == math.inf:
            rule["conviction"] = "inf"  # JSON has no infinity.
    outcome = {
        "transactions": run.task.baskets.total,
        "itemsets": [{"items": typed(itemset)} | facts for itemset, facts in _itemsets(run)],
        "rules": rules,
    }
    if (focus := run.scenario.focus) is not None:
        ranked = companions(run, focus)
        outcome["focus"] = [{"items": typed(items), "count": n, "lift": float(lift)} for items, n, lift in ranked]
    if warnings := run.scenario.source.warnings:
        outcome["warnings"] = [plain(warning) for warning in warnings]
    return outcome


def record(run: AprioriRun, step: int) -> dict[str, Any]:
    if step > len(run.levels):
        return {"kind": "rules"}
    level = run.level(step)
    groups: dict[str, list[Collection[Itemset]]] = {
        "joined": [level.joined],
        "pruned": [level.pruned, level.related],
        "skipped": [level.skipped],
        "carried": [level.carried],
        "frequent": [level.frequent],
    }
    lists = {
        name: [run.items.typed(s) for s in islice(merge(*parts), None if name == "frequent" else MOST_LISTED)]
        for name, parts in groups.items()
    }
    totals = {name: sum(map(len, parts)) for name, parts in groups.items()}
    return {"kind": "level", "size": step, **lists, "totals": totals}


def sheets(run: AprioriRun, language: Language) -> dict[str, Sheet]:
    names = [plain(run.keys.display(name), language) for name in run.scenario.names]

    def cell(itemset: Itemset) -> str:
        return "{" + ", ".join([names[item] for item in itemset]) + "}"

    itemsets = (
        [cell(s), len(s), *(int(v) if isinstance(v, bool) else v for v in facts.values())]
        for s, facts in _itemsets(run)
    )
    tables = {"itemsets": Sheet(["items", "size", "count", "support", *run.marks], itemsets)}
    if run.task.wants_rules:
        header = ["if", "then", "count", *run.keys.all_measures, *kinds(run, (0,))]
        rows = ([*map(cell, rule), *facts.values()] for rule, facts in _rules(run))
        tables["rules"] = Sheet(header, rows)
    return tables
