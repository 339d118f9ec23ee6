"""Which list an id names: `order`, `sorted(T1)`, `tree`, `base(m)`, `tree(m)` or `patterns(m)`."""

from __future__ import annotations

import re

from nnstep.core.numbers import keyboard
from nnstep.core.problem import Fault, Problem, quoted, suggestion
from nnstep.core.text import say
from nnstep.subjects.itemsets.growth.names import ORDER_NAME, SUFFIX_LISTS, TREE_NAME, Name
from nnstep.subjects.itemsets.growth.run import GrowthRun
from nnstep.subjects.itemsets.growth.tutor.written import LONGEST_PATH
from nnstep.subjects.itemsets.growth.work import GrowthWork
from nnstep.subjects.itemsets.tutor.reading import read_list_id
from nnstep.terms.names import split_id

_WORDS = {
    "order": r"(item |the )?order( of (the )?items)?|f[- ]?list|l|header( table)?|项?头表|(频繁)?(项的?)?(顺序|排序)",
    "sorted": r"(sorted|ordered)( (frequent )?items| basket| transaction)?|排序后?(的(事务|频繁项))?",
    "tree": r"(conditional |cond\.? ?|the )?(fp[- _]?)?tree( paths)?|paths|conditional|(条件 ?)?(fp[- ]?)?(树|tree)",
    "base": r"(conditional |cond\.? ?)?(pattern[- _]?)?bases?|cpb|prefix paths|条件模式基|前缀路径",
    "patterns": r"(frequent )?(patterns?|itemsets)( generated)?|(产生的)?频繁(模式|项集)",
}
_LINK = r"[|_-]|\s(?:of|for|(?:ending|that end) (?:in|with))\s|\s|(?<=[^\x00-\x7f])"
_OF = rf"\s*(?:[(\[{{](?P<a>.+)[)\]}}]|(?:{_LINK})(?P<b>.+))"
"""An item after a list's name: base(m), base of m, 条件模式基m."""
_UNSAID = re.compile(r"conditional|(conditional |条件 ?)(fp[- ]?)?(tree|树)", re.IGNORECASE)
_FORMS = {
    kind: re.compile(
        rf"(?:{name})(?:{_OF})?|(?:以 ?)?(?P<c>.+?)\s*(?:为后缀)?(?:的|['’]s\s|[\s-])\s*(?:{name})", re.I | re.S
    )
    for kind, name in _WORDS.items()
}


def is_marked(run: GrowthRun) -> bool:
    return len(run.order) <= LONGEST_PATH


def too_large() -> Problem:
    cause = say("This exercise is too large for its trees to be followed.", "本题规模太大，无法逐步核对 FP 树。")
    return Problem(Fault(cause, say("Ask about an itemset or a rule.", "请改为核对单个项集或规则。")))


def asked(run: GrowthRun) -> list[Name]:
    """The lists that the lesson works out, in its order."""
    if not (run.tree and run.order and is_marked(run)):
        return [ORDER_NAME] if is_marked(run) else []
    baskets = [Name("sorted", number=row) for row in run.rows_by_hand]
    return [ORDER_NAME, *baskets, TREE_NAME, *(Name(kind, (item,)) for item in run.suffixes for kind in SUFFIX_LISTS)]


def read_name(work: GrowthWork, typed: str) -> Name | None:
    """None if it names none of these lists. It may yet name the rules, or a number."""
    run, text = work.run, split_id(typed)[0]
    if "  " in text or _UNSAID.fullmatch(text):  # Two cells of a table; or a conditional tree, but whose?
        return None
    matches = [(kind, form.fullmatch(each)) for each in (text, keyboard(text)) for kind, form in _FORMS.items()]
    failure = None
    for kind, match in matches:
        try:
            if match and (name := _named(run, kind, (match["a"] or match["b"] or match["c"] or "").strip())):
                return name
        except Problem as problem:  # Other words than a name in brackets may be about something else.
            failure = failure or (problem if match and (match["a"] or not (match["b"] or match["c"])) else None)
    if failure:
        raise failure
    if not (which := read_list_id(work, typed)) or which.kind in ("rules", "closed", "maximal"):
        return None
    if which.kind not in ("frequent", "itemsets"):
        cause = say("FP-growth makes no candidates.", "FP-growth 不产生候选项集。")
        raise Problem(Fault(cause, say("Write, say, base(A) or patterns(A).", "例如可写成 base(A)、patterns(A)。")))
    return Name("itemsets", number=which.size) if run.is_grown else None


def _named(run: GrowthRun, kind: str, subject: str) -> Name | None:
    if kind == "order" or (kind in ("sorted", "base") and not subject):
        return ORDER_NAME if kind == "order" and not subject else None
    if kind == "patterns" and not subject:
        return Name("itemsets") if run.is_grown else None
    if not run.tree or (kind != "sorted" and subject and not run.is_grown):
        raise too_large()
    if kind == "sorted":
        return Name(kind, number=_row(run, subject))
    itemset = run.items.read(subject) if subject else ()
    found = (each.suffix for each in run.conditionals if tuple(sorted(each.suffix)) == itemset)
    return Name(kind, next(found, ()) or (*run.tree.sorted(itemset), *sorted(set(itemset) - set(run.order))))


def _row(run: GrowthRun, subject: str) -> int:
    ids = [run.items.basket(row) for row in range(run.task.baskets.height)]
    for known in (ids, [keyboard(each).casefold() for each in ids]):
        for wanted in (subject, keyboard(subject).casefold(), f"t{subject}"):
            if wanted in known:
                return known.index(wanted)
    cause = say("There is no basket {name}.", "没有 {name} 这个事务。", name=quoted(subject))
    raise Problem(Fault(cause, suggestion(subject, ids)))
