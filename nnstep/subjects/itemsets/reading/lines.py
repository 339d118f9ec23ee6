"""A basket written as one line: its id, and what stands between its items."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from itertools import chain

from nnstep.core.problem import quoted
from nnstep.core.text import Phrase, say

LETTERS = "letters"
"""The separator by which `ACD` is three items."""
LEADING_ID = re.compile(r"([^\W\d]+[ _#-]?\d+|\d+(?=:(?: |$)|：))\s*[:：]\s*")
"""A basket's id at the start of its line: `T1: a, b`."""
_LOOSE_ID = re.compile(r"[^\W\d]*[_#-]?\d+(\s*=\s*|\.?\s+|[)）、]\s*)(?=\S)")
_BINNED_OR_NOT = re.compile(r"(?:=\[[-−\d.]+,[-−\d.]+[)\]]|[^,，、])+")
"""A name in a line. The comma of a bin, as in age=[20,30), separates nothing."""
_MARKS = re.compile(r"[\s;；|,]+")


def split_line(line: str, separator: str = "") -> list[str]:
    """The names in a line. Commas separate them too, unless the separator is some other mark."""
    if separator == LETTERS:
        return re.findall(r"[^\s,，、]", line)
    if not separator and "=[" in line:
        return [name for part in _BINNED_OR_NOT.findall(line) if (name := part.strip())]
    pattern = {"": "[,，、]", " ": r"[\s,，、]"}.get(separator) or re.escape(separator)
    return [name for part in re.split(pattern, line) if (name := part.strip())]


def split_name(name: str) -> list[str]:
    """The names in one entry of a list or one cell of a row, which only a Chinese comma can still separate."""
    return split_line(name.replace("、", "，"), "，")


def leading_ids(rows: Sequence[Sequence[str]]) -> list[str]:
    """The id that begins each row, such as `T1: `, `T1 = `, `01 ` or `1. `; nothing, unless most rows have one."""
    for pattern in (LEADING_ID, _LOOSE_ID):
        if 2 * sum(bool(row and pattern.match(row[0])) for row in rows[:200]) > len(rows[:200]):
            found = [match[0] if row and (match := pattern.match(row[0])) else "" for row in rows]
            labelled = ((label, " ".join(row)[len(label) :]) for row, label in zip(rows, found, strict=True) if label)
            words = [[bare_id(label), *rest.split()] for label, rest in labelled]
            if pattern is LEADING_ID or begin_with_ids(words):
                return found
    return []


def bare_id(label: str) -> str:
    return label.strip().rstrip(":：=.)）、 ")


def doubtful_name(baskets: Sequence[Sequence[str]], usual: str = ",") -> tuple[int, Phrase, Phrase] | None:
    """The first basket with a name that may be several items: its number, the question to ask, and the remedy.

    `usual` is the separator that the baskets were split by. Naming it under `separator` settles any doubt.
    """
    names = dict.fromkeys(chain.from_iterable(baskets))
    if cut := next((name for name in names if _is_badly_split(name, names)), None):
        cause = say("{name} still holds a bracket or a separator.", "{name} 中仍有括号或分隔符。", name=quoted(cut))
        remedy = say(
            "Write every basket in the same way. If it is one item's name, add `separator: {usual}`.",
            "请统一各事务的写法；若它确是一个项的名称，请加上 `separator: {usual}`。",
            usual=_typed(usual),
        )
        return next(number for number, basket in enumerate(baskets) if cut in basket), cause, remedy
    sizes = [len(basket) - basket.count("") for basket in baskets]
    together = set(chain.from_iterable(basket for basket, size in zip(baskets, sizes, strict=True) if size > 1))
    alone = dict[str, int]()
    for number in (number for number, size in enumerate(sizes) if size == 1):
        alone.setdefault("".join(baskets[number]), number)
    marked = [name for name in alone if name not in together and _MARKS.search(name)]
    if together:  # Other lines were split, so a line that was not is doubtful only if its words are items elsewhere.
        known = together.union(alone)
        doubtful = [name for name in marked if _are_known(_MARKS.split(name), known)]
        how = say("separate them as in the other lines", "请改用与其他各行相同的分隔符")
    else:
        doubtful = marked
        if not marked and _are_letter_sets(list(alone)):
            doubtful = [name for name in alone if len(name) > 1]
        mark = re.search("[;；|]", "".join(marked))
        word = f'"{mark[0]}"' if mark else "space" if marked else LETTERS
        how = say("add `separator: {word}`", "请加上 `separator: {word}`", word=word)
    if not doubtful:
        return None
    remedy = say(
        "For several, {how}; for one, add `separator: {usual}`.",
        "若是几个项，{how}；若是一个，请加上 `separator: {usual}`。",
        how=how,
        usual=_typed(usual),
    )
    return alone[doubtful[0]], one_or_several(doubtful[0]), remedy


def one_or_several(line: str) -> Phrase:
    return say("Is {line} one item, or several?", "{line} 是一个项，还是几个项？", line=quoted(line))


def _typed(separator: str) -> str:
    return "tab" if separator == "\t" else f'"{separator}"'


def _is_badly_split(name: str, names: Collection[str]) -> bool:
    """Whether a name has a bracket with no partner, or is another item with a mark or a count beside it."""
    if name.isalnum():
        return False
    if sum(map(name.count, "([{（【")) != sum(map(name.count, ")]}）】")):
        return True
    parts = [part.strip() for part in re.split(r"[,;；|\t]|[=*×]\s*\d+$", name)]
    return len(parts) > 1 and any(part in names for part in parts if part)


def _are_known(words: Sequence[str], known: set[str]) -> bool:
    """Whether these words are items elsewhere: two of them, or one of a row of single letters."""
    found = sum(word in known for word in words if word)
    return found >= (1 if all(len(word) == 1 for word in words) else 2)


def _are_letter_sets(names: Sequence[str]) -> bool:
    """Whether the names are sets drawn from one small alphabet, as ACD, BCE and BE are."""
    letters = "".join(names)
    if not re.fullmatch("[A-Z]+|[a-z]+|[0-9]+", letters) or any(len(set(name)) < len(name) for name in names):
        return False
    ordered = all(list(name) == sorted(name) for name in names)
    return len(letters) >= (1 if ordered else 1.5) * len(set(letters)) + 1


def begin_with_ids(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first cells name the rows: T1, T2 and so on, which come nowhere else."""
    stems, firsts = set(), set()
    for row in rows:
        if not row or row[0] in firsts or not (match := re.fullmatch(r"(\D*)\d[\d-]*", row[0])):
            return False
        stems.add(match[1])
        firsts.add(row[0])
    others = set(chain.from_iterable(row[1:] for row in rows)) - {""}
    if len(rows) < 2 or len(stems) > 1 or not others or not firsts.isdisjoint(others):
        return False
    return len(rows) > 3 or stems.isdisjoint(name.rstrip("0123456789") for name in others)
