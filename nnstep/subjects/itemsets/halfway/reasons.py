"""Why a set with a given count, or a rule, is in a list or is not."""

from __future__ import annotations

from typing import Any

from nnstep.core.maths import Numeral, chain
from nnstep.core.text import Phrase, say
from nnstep.page.blocks import Block, Note
from nnstep.page.working import working_table
from nnstep.subjects.itemsets.baskets import Itemset
from nnstep.subjects.itemsets.halfway.counted import CountsRun, supersets
from nnstep.subjects.itemsets.halfway.work import HalfwayWork
from nnstep.subjects.itemsets.lesson.explain import explain_rule, measured, why_rejected
from nnstep.subjects.itemsets.rules import Rule
from nnstep.subjects.itemsets.tutor.follow_through import ListId
from nnstep.subjects.itemsets.tutor.lists import rule_reason

_KINDS = {
    "itemsets": say("frequent", "频繁项集"),
    "closed": say("closed", "闭频繁项集"),
    "maximal": say("maximal", "极大频繁项集"),
}


def reason(run: CountsRun, which: ListId, member: Any) -> Phrase:
    itemset = member.items if isinstance(member, Rule) else member
    if itemset not in run.given:
        return run.not_given([itemset])
    if isinstance(member, Rule) and run.is_frequent(itemset):
        missing = run.lacks_to_judge(member) if run.offers(member) else []
        return run.not_given(missing) if missing else rule_reason(run, member)
    if which.size not in (0, len(itemset)):
        return say("its size is {n}", "它是 {n} 项集", n=len(itemset))
    if which.kind not in run.marks or not run.is_frequent(itemset):
        sign = "≥" if run.is_frequent(itemset) else "<"
        return chain(
            run.count(itemset).symbol, "=", run.figure(run.count(itemset)), sign, Numeral(str(run.task.least[0]))
        )
    above = supersets(itemset, run.frequent())
    if which.kind == "maximal":
        text = say(
            "its superset {set} is frequent",
            "它的超集 {set} 是频繁的",
            set=run.items.set(above[0] if above else ()),
        )
        return text if above else say("no superset is frequent", "它没有频繁的超集")
    if equal := next((other for other in above if run.given[other] == run.given[itemset]), None):
        fields = {"set": run.items.set(equal), "n": run.given[equal]}
        return say("its superset {set} has the same count, {n}", "它的超集 {set} 的计数同样是 {n}", **fields)
    return say("no superset has its count", "它没有计数相同的超集")


def of_rule(run: CountsRun, rule: Rule) -> tuple[list[Block], bool | None]:
    if missing := run.lacks_to_judge(rule):
        raise run.refusal(missing)
    if not run.task.wants_rules:
        return [measured(run, rule)], None
    if not run.is_frequent(rule.items):
        fields = {"rule": run.items.rule(rule), "why": reason(run, ListId("rules"), rule)}
        note = say("{rule} is not strong: {why}.", "{rule} 不是强规则：{why}。", **fields)
        return [Note(note, "wrong"), measured(run, rule)], False
    return list(explain_rule(run, rule)), not why_rejected(run, rule)


def of_itemset(work: HalfwayWork, run: CountsRun, subject: Itemset) -> tuple[list[Block], bool | None]:
    blocks: list[Block] = []
    table = working_table([run.support(subject)], work.digits)
    for asked in (asked for asked in work.lists() if asked.which.kind != "rules"):
        is_in = subject in work.members(asked.which)
        text = say(
            "{set} {verb} {kind}: {why}.",
            "{set} {verb}{kind}：{why}。",
            set=run.items.set(subject),
            verb=say("is", "是") if is_in else say("is not", "不是"),
            kind=_KINDS[asked.which.kind],
            why=work.reason(asked.which, subject),
        )
        blocks.append(Note(text, "right" if is_in else "wrong"))
    return [*blocks, table], run.is_frequent(subject) if work.lists() else None
