"""An answer taken apart into items, counts and punctuation."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from nnstep.core.problem import Fault, Problem, quoted
from nnstep.core.text import say
from nnstep.subjects.itemsets.lesson.items import Items, folded
from nnstep.subjects.itemsets.reading.scenario import no_such_item

LONGEST_TEXT = 100_000
Kind = Literal["item", "count", "open", "close", "comma", "stop", "line"]
_MARKS: dict[str, Kind] = {
    **dict.fromkeys("{[(<⟨〈〈《【", "open"),
    **dict.fromkeys("}])>⟩〉〉》】", "close"),
    **dict.fromkeys(",、", "comma"),
    ";": "stop",
}
_COUNT = re.compile(r"\s*(?:[:×*=]\s*(\d{1,12})|\(\s*(\d{1,12})\s*\))(?!\.?\d)")
_BARE_COUNT = re.compile(r"(?:x\s?)?(\d{1,12})(?!\.?\d)(?:\s?(?:times|次))?")
_FILLER = re.compile(r"(?:(?:null|root)(?![a-z])|根[结节]点|根)(?:\s*:\s*\d+)?|and(?![\w:])|和", re.IGNORECASE)
_GAP = re.compile(r"[-=]+>|[-\s→⇒⟶≥=|/\\`'\"+&.。:∅─│├└┬┤*•]")
_CONDITION = re.compile(r"(?<=[})\]>⟩])\s*\|[^|{(<⟨\[]*$")
"""The paper writes a conditional tree as {(f:3, c:3)}|m."""


class Token(NamedTuple):
    kind: Kind
    value: int = 0
    """An item's number, or a count."""
    column: int = 0


def tokens(items: Items, answer: Any, separator: str = ", ") -> list[Token]:
    """Of a text, or of what YAML made of it, whose entries had this separator between them."""
    text = separator.join(map(_as_text, answer)) if isinstance(answer, list) else _as_text(answer)
    if len(text) > LONGEST_TEXT:
        cause = say(
            "This answer is over the limit of {n} characters.",
            "这个答案超过了 {n} 个字符的上限。",
            n=f"{LONGEST_TEXT:,}",
        )
        raise Problem(Fault(cause, say("Compare it with `--format json`.", "请改用 `--format json` 的结果来对照。")))
    return [token for line in text.split("\n") for token in (*_of_line(items, line), Token("line"))]


def _as_text(answer: Any) -> str:
    if isinstance(answer, list):
        return "{" + ", ".join(map(_as_text, answer)) + "}"
    if not isinstance(answer, dict):
        return str(answer)
    if listed := next((name for name in ("path", "items") if {name, "count"} <= answer.keys()), None):
        return f"{_as_text(answer[listed])}: {answer['count']}"  # As the JSON trace has it.
    pairs = [name if value in (None, "", "~") else f"{name}: {_as_text(value)}" for name, value in answer.items()]
    return _as_text(pairs)


def _of_line(items: Items, line: str) -> list[Token]:
    """By the names as they were typed; or else in any letter case or width, and by their translations."""
    text, indent = _CONDITION.sub("", line.strip()), len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
    try:
        return list(_scan(items, text, items.exact, indent))
    except Problem:
        return list(_scan(items, folded(text), items.loose, indent))


def _scan(items: Items, text: str, known: Mapping[str, int], indent: int) -> Iterator[Token]:
    lengths, at, last = sorted(set(map(len, known)), reverse=True), 0, "line"
    while at < len(text):
        starts = (text[at : at + length] for length in lengths)
        name = next((n for n in starts if n in known and not text[at + len(n) - 1 :][:2].isdecimal()), "")
        name = name or (text[at:] if text[at:] in known else "")
        filler = _FILLER.match(text, at)
        count = _COUNT.match(text, at) if last in ("item", "close") else None
        token, end = None, at + 1
        if count := count or (None if name or last in ("line", "count", "open") else _BARE_COUNT.match(text, at)):
            token, end = Token("count", int(count[count.lastindex or 0])), count.end()
        elif name and not (filler and len(filler[0]) > len(name)):
            token, end = Token("item", known[name], indent + at), at + len(name)
        elif gap := filler or _GAP.match(text, at):
            end = gap.end()
        elif text[at] in _MARKS:
            token = Token(_MARKS[text[at]])
        else:
            raise Problem(_unknown(items, text, at))
        if token:
            yield token
        at, last = end, token.kind if token else last


def _unknown(items: Items, text: str, at: int) -> Fault:
    word = next((found[0] for found in re.finditer(r"[\w.]+", text) if found.start() <= at < found.end()), text[at])
    if any(map(str.isalpha, word)):
        return no_such_item(word, items.names)
    cause = say("{text} is neither an item nor a count.", "{text} 既不是项，也不是计数。", text=quoted(word))
    return Fault(cause, say("Write a count after a colon, as in A:3.", "计数请写在冒号之后，如 A:3。"))
