"""Marks for lists of itemsets and of rules."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import replace
from typing import Any, NamedTuple

from nnstep.core.maths import Numeral, chain
from nnstep.core.numbers import typed as as_typed
from nnstep.core.problem import Fault, Problem
from nnstep.core.text import SPACE, Phrase, join, say
from nnstep.subjects.itemsets.baskets import Itemset
from nnstep.subjects.itemsets.lesson.run import Run
from nnstep.subjects.itemsets.lesson.words import equation, measure_name, some
from nnstep.subjects.itemsets.lesson.work import AprioriWork
from nnstep.subjects.itemsets.level import subsets
from nnstep.subjects.itemsets.rules import Rule
from nnstep.subjects.itemsets.tutor.exercise import AprioriExercise
from nnstep.subjects.itemsets.tutor.following import Following, Topic
from nnstep.subjects.itemsets.tutor.reading import Strays, named, read_itemsets, read_rules, topic_of
from nnstep.tutor.attempt import Attempt
from nnstep.tutor.marker import Marker
from nnstep.tutor.marks import TRIVIAL, UNEXPLAINED, Mark, Order

SHOWN, EXPLAINED, LONGEST_KEY = 12, 6, 200_000
_PLACES = {"joined": -3, "pruned": -2, "candidates": -1, "frequent": 10, "itemsets": 11, "rules": 12}
"""Where each list comes in its step, among the numbers."""


class Listing(NamedTuple):
    id: str
    topic: Topic
    members: Set[Any]
    strays: Strays


class AprioriMarker(Marker):
    work: AprioriWork
    exercise: AprioriExercise

    def read_list(self, typed: str, answer: Any) -> Listing | None:
        return (topic := topic_of(self.work, typed)) and read_listing(self.work, typed, topic, answer)

    def mark_lists(self, listings: Sequence[Listing], attempt: Attempt) -> Iterator[Mark]:
        return mark_lists(self.exercise, listings, attempt)


def read_listing(work: AprioriWork, typed: str, topic: Topic, answer: Any) -> Listing:
    run, items = work.run, work.run.items
    if (size := len(run.rules) if topic.kind == "rules" else sum(map(len, _right_sets(run, topic)))) > LONGEST_KEY:
        cause = say(
            "The right list has {n} entries: too many to mark.",
            "正确的列表有 {n} 项，太多了，无法批改。",
            n=f"{size:,}",
        )
        raise Problem(Fault(cause, say("Ask for single counts and rules.", "请改为核对单个项集的计数或单条规则。")))
    strays: Strays = {}
    if topic.kind == "rules":
        return Listing(typed, topic, read_rules(items, answer, strays), strays)
    return Listing(typed, topic, read_itemsets(items, answer, topic.size, strays), strays)


def mark_lists(exercise: AprioriExercise, listings: Sequence[Listing], attempt: Attempt) -> Iterator[Mark]:
    run = exercise.work.run
    numbers = {
        e.quantity.id: e.written.value for e in attempt.entries if e.verdict != "right" and math.isfinite(e.value)
    }
    right, written = dict[Topic, Set[Any]](), dict[Topic, Set[Any]]()
    astray, gutted = bool(numbers), False
    for typed, topic, members, strays in sorted(listings, key=lambda listing: _order(run, listing.topic)):
        key, earlier = _key(run, topic), {other: sets for other, sets in written.items() if other != topic}
        data = (_data(run, members), _data(run, key), _listed(run, members), _listed(run, key))
        mark = Mark(typed, "right", *data, _order(run, topic))
        if members or not strays:
            written[topic] = members
        if strays:
            astray = True
            yield _with_strays(mark, strays)
        elif members == key or (topic.kind in ("joined", "pruned") and Following(run, right, {}).gives(topic, members)):
            right[topic] = members
            yield mark
        elif astray and Following(run, earlier, numbers).gives(topic, members):
            if members or not (gutted or _is_miscounted(attempt, mark.order)):
                yield replace(mark, verdict="carried")
            else:
                reasons = [*_differences(run, topic, members, key), TRIVIAL]
                yield replace(mark, verdict="wrong", notes=reasons, trivial=True)
        else:
            mistakes = [
                m for m, slipped in exercise.methods if Following(slipped, earlier, numbers).gives(topic, members)
            ]
            thinned = not members or len(key - members) > 1
            astray, gutted = True, gutted or (thinned and not mistakes and topic.kind != "pruned")
            notes = [*_differences(run, topic, members, key), *[UNEXPLAINED] * (not mistakes)]
            yield replace(mark, verdict="wrong", mistakes=mistakes, notes=notes)


def _is_miscounted(attempt: Attempt, order: Order) -> bool:
    """Whether the numbers before a list hold more than one slip: a wrong 0, or several wrong counts."""
    wrong = [entry for entry in attempt.wrong.values() if entry.order < order]
    miscounts = sum(entry.quantity.role in ("count", "support") for entry in wrong)
    return miscounts > 1 or not all(entry.value for entry in wrong)


def _with_strays(mark: Mark, strays: Strays) -> Mark:
    return replace(
        mark,
        verdict="wrong",
        given=[*mark.given, *strays],
        answer=join([*[mark.answer] * bool(mark.given), *strays], ", "),
        notes=[join((fault.cause, fault.remedy), SPACE) for fault in strays.values()],
        strays=list(strays.values()),
    )


def _order(run: Run, topic: Topic) -> Order:
    step = min(topic.size or len(run.levels), len(run.levels)) if topic.kind != "rules" else run.last
    return step, _PLACES[topic.kind] + 20 * max(topic.size - len(run.levels), 0)


def _right_sets(run: Run, topic: Topic) -> list[Collection[Itemset]]:
    """The key to a list of itemsets, a level at a time."""
    if topic.kind == "itemsets":
        return [level.frequent for level in run.levels]
    level = run.level(topic.size)
    lists = {"joined": level.joined, "pruned": level.pruned, "candidates": level.candidates, "frequent": level.frequent}
    return [lists[topic.kind]]


def _key(run: Run, topic: Topic) -> Set[Any]:
    return set(run.best()) if topic.kind == "rules" else set().union(*_right_sets(run, topic))


def _sorted(members: Set[Any]) -> list[Any]:
    return sorted(members, key=lambda member: (len(member), member))


def _data(run: Run, members: Set[Any]) -> list[Any]:
    typed = run.items.typed
    return [
        {"if": typed(member.left), "then": typed(member.right)} if isinstance(member, Rule) else typed(member)
        for member in _sorted(members)
    ]


def _listed(run: Run, members: Set[Any]) -> Phrase:
    separator = "; " if any(isinstance(member, Rule) for member in members) else ", "
    return some([named(run.items, member) for member in _sorted(members)[: SHOWN + 1]], SHOWN, separator)


def _differences(run: Run, topic: Topic, members: Set[Any], key: Set[Any]) -> Iterator[Phrase]:
    for template, differing in (
        (say("{it} is missing: {why}.", "漏掉了 {it}：{why}。"), key - members),
        (say("{it} does not belong: {why}.", "不应有 {it}：{why}。"), members - key),
    ):
        for member in _sorted(differing)[:EXPLAINED]:
            yield say(template.en, template.zh, it=named(run.items, member), why=_reason(run, topic, member))
        if (more := len(differing) - EXPLAINED) > 0:
            yield say("… and {n} more.", "……另有 {n} 个。", n=more)


def _reason(run: Run, topic: Topic, member: Any) -> Phrase:
    if isinstance(member, Rule):
        if not run.is_frequent(member.items):
            return say("{set} is not frequent", "{set} 不是频繁项集", set=named(run.items, member.items))
        return _rule_reason(run, member)
    if topic.size not in (0, len(member)):
        return say("its size is {n}", "它是 {n} 项集", n=len(member))
    level = run.level(len(member))
    if run.task.related(member):
        return say("it holds an item beside its own ancestor", "它同时含有某一项及其祖先")
    if member in level.skipped:
        return say("the filter passes it over", "它已被过滤条件排除")
    if not run.task.may_mix(member):
        return say("its items are on different levels", "它的各项不在同一层")
    if topic.kind in ("frequent", "itemsets") or len(member) == 1:
        count, least = int(run.count(member).value), run.task.least_for(member)
        sign = "≥" if count >= least else "<"
        fields: dict[str, Phrase] = {"n": Numeral(str(count)), "sign": sign, "least": least}
        return say("its count is {n} {sign} {least}", "它的计数 {n} {sign} {least}", **fields)
    if topic.kind == "joined":
        if member in level.joined:
            return say("in the lesson's item order it is joined", "按讲解中项的顺序，连接会得到它")
        return say("in the lesson's item order it is not joined", "按讲解中项的顺序，连接不会得到它")
    rare = max((subset for subset in subsets(member) if not run.is_frequent(subset)), default=None)
    if rare and member not in level.candidates:
        return say("its subset {set} is not frequent", "它的子集 {set} 不是频繁项集", set=named(run.items, rare))
    return say("none of its subsets rules it out", "它的子集都满足要求")


def _rule_reason(run: Run, rule: Rule) -> Phrase:
    if len(rule.right) > run.task.longest_right(len(rule.items)):
        return say("its right side is longer than `max_consequent`", "它的后件超过了 `max_consequent`")
    parts = []
    for name, passes in run.passes(rule).items():
        line = equation(run.spelled(run.measure(name, rule)))
        comparison = chain(line, "≥" if passes else "<", Numeral(as_typed(run.task.thresholds[name])))
        parts.append(join((measure_name(name), comparison), " "))
    return join(parts)
