"""Where YAML's syntax differs from what people write: what can be mended, and what to say of the rest."""

from __future__ import annotations

import codecs
import re
from collections.abc import Callable, Sequence

import yaml

from nnstep.core.problem import Fault, KeyPath
from nnstep.core.text import Phrase, say
from nnstep.reading.printed import TRANSPOSED

_TRANSPOSED_LIST = rf"(?<![^\s\[,])(\[[^\[\];\n]++\]) ?{TRANSPOSED}(?![^\s,\]}}])"
_QUOTED_PATH = r'(?i)\b((?:file|scenario|data|hierarchy): +)"((?:\\\\)?(?:[^"\\\n]++\\(?!u[0-9a-f]{4}))++[^"\\\n]++)"'
_DEEPEST_BRACKET = 5
TRANSPOSE_BY_HAND = say(
    "Only a vector may have a transpose mark. Write a matrix's columns as its rows.",
    "只有向量可以带转置符号；矩阵请先转置好，再按行写出。",
)


def without_transpose_marks(content: bytes) -> bytes:
    """YAML allows nothing after a list, so [1, 2]ᵀ loses its mark. A matrix keeps it: there it has a meaning."""
    return _mended(content, _TRANSPOSED_LIST, lambda found: found[1])


def with_paths_as_typed(content: bytes) -> bytes:
    """In double quotes YAML would find a new line and a tab in a Windows path, so such a path gets single ones."""
    if b"\\" not in content:
        return content
    return _mended(content, _QUOTED_PATH, lambda found: "{}'{}'".format(found[1], found[2].replace("'", "''")))


def _mended(content: bytes, pattern: str, mend: Callable[[re.Match[str]], str]) -> bytes:
    try:
        text = content.decode(_encoding(content))
    except UnicodeError:
        return content
    mended, count = re.subn(pattern, mend, text)
    return mended.encode() if count else content


def rejoin_brackets(node: yaml.CollectionNode) -> None:
    """Undo YAML's cuts within round brackets: it takes {x: (1, 2)} for `x: (1` and a key `2)`."""
    entries, joined, place = node.value, [], 0
    while place < len(entries):
        first = entries[place][1] if isinstance(node, yaml.MappingNode) else entries[place]
        joined.append(entries[place])
        place += 1
        if _opened(_plain(first)) > 0 and (rest := _until_closed(_opened(first.value), entries, place)):
            first.value = ", ".join([first.value, *rest])
            place += len(rest)
    node.value = joined


def _until_closed(depth: int, entries: Sequence[yaml.Node | tuple[yaml.Node, yaml.Node]], start: int) -> list[str]:
    """The pieces from here to the one that closes the brackets; none, if they are never closed."""
    pieces: list[str] = []
    for place in range(start, len(entries)):
        entry = entries[place]
        piece = _plain(entry) if isinstance(entry, yaml.Node) else "" if entry[1].value else _plain(entry[0])
        if not piece or (depth := depth + _opened(piece)) > _DEEPEST_BRACKET:
            break
        pieces.append(piece)
        if depth <= 0:
            return pieces
    return []


def _plain(node: yaml.Node) -> str:
    """A scalar's text, if it was typed with no quotes."""
    return str(node.value) if isinstance(node, yaml.ScalarNode) and not node.style else ""


def _opened(text: str) -> int:
    return text.count("(") + text.count("（") - text.count(")") - text.count("）")


def _encoding(content: bytes) -> str:
    return "utf-16" if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8"


_LOOKALIKES = {
    "：": ": ",
    "，": ",",
    "【": "[",
    "】": "]",
    "［": "[",
    "］": "]",
    "｛": "{",
    "｝": "}",
    "\u3000": " ",
    "\xa0": " ",
}


def lookalike(text: str) -> tuple[str, str] | None:
    """A full-width character in the text that YAML does not know, and the one that was probably meant."""
    return next(((wide, meant) for wide, meant in _LOOKALIKES.items() if wide in text), None)


def lookalike_fault(found: tuple[str, str], key: KeyPath = (), line: int = 0) -> Fault:
    cause = say("`{wide}` is a full-width character.", "`{wide}` 是全角字符。", wide=found[0])
    if found[0] == "\xa0":
        cause = say(
            "A space here is a no-break space, as copied from a web page.",
            "这里有一个不换行空格，多半是从网页复制来的。",
        )
    remedy = say("Switch to English input and type `{meant}`.", "请切换到英文输入法，改为 `{meant}`。", meant=found[1])
    return Fault(cause, remedy, key, line=line)


def colon_for_equals(text: str) -> Phrase:
    """The remedy for a line such as `η = 0.1`; nothing, for any other."""
    found = re.fullmatch(r"\s*([^\s:=]{1,30}) ?[=＝] ?([^:=]{1,60})", text)
    return say("Write `{line}`.", "请写成 `{line}`。", line=f"{found[1]}: {found[2].strip()}") if found else ""


_COMPLAINTS = {
    r"',' or '\]'": say("a comma or `]` is missing", "缺少逗号或 `]`"),
    r"',' or '}'": say("a comma or `}}` is missing", "缺少逗号或 `}}`"),
    r"expected ':'": say("a key has no colon and space after it", "键的后面缺少冒号和空格"),
    r"not allowed": say("a colon or a dash stands where none can", "这个位置不能有冒号或短横线"),
    r"cannot start any token|tab character": say("a character cannot stand here", "有一个字符不能出现在这里"),
    r"end of stream": say("a quotation mark is never closed", "引号没有闭合"),
    r"escape|hex": say("a backslash within double quotes must be doubled", "双引号中的反斜杠要写两个"),
    r"alias|anchor|alphabetic": say("text that begins with * or & needs quotes", "以 * 或 & 开头的文字要加引号"),
    r"another document|document start": say("more follows the end of the text", "正文结束之后还有内容"),
    r"expected (key|'-'|<block end>)": say(
        "a line is indented wrongly, or goes on past its value", "缩进不对，或值的后面还有多余的内容"
    ),
    r"nest": say("brackets are nested too deeply", "括号嵌套得太深"),
    r"node content": say("a value is missing, or begins with a mark", "缺少值，或值以符号开头"),
}
"""Our words for YAML's own, which are English only, and differ between its two parsers."""


def syntax_fault(error: yaml.YAMLError, content: bytes) -> Fault:
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        cause = say(
            "This is not UTF-8 text, or it holds a control character.", "这不是 UTF-8 文本，或其中含有控制字符。"
        )
        remedy = say(
            "Save it as UTF-8: in Notepad, choose Save As, then Encoding.",
            "请另存为 UTF-8：在记事本中选“另存为”，再选“编码”。",
        )
        return Fault(cause, remedy, line=content[: getattr(error, "position", 0)].count(b"\n") + 1)
    lines = content.decode(_encoding(content), "replace").splitlines() or [""]
    last = min(error.problem_mark.line, len(lines) - 1)
    unclosed = error.context_mark and any(word in (error.context or "") for word in ("flow", "key", "quoted"))
    first = min(error.context_mark.line, last) if error.context_mark and unclosed else last
    for index in dict.fromkeys((first, last, max(last - 1, 0))):
        # What follows a proper key is a value, where Chinese punctuation is welcome outside brackets.
        head, _, value = lines[index].partition("#")[0].partition(": ")
        if found := lookalike(head) or (value[:1] in "[{【" and lookalike(value)):
            return lookalike_fault(found, line=index + 1)
    known = (words for pattern, words in _COMPLAINTS.items() if re.search(pattern, error.problem or ""))
    why = next(known, say("{own}", "无法解析这里的写法", own=error.problem or ""))
    cause = say("This is not valid YAML: {why}.", "YAML 语法有误：{why}。", why=why)
    return Fault(cause, _remedy(lines[first], lines[last]), line=first + 1, other_line=last + 1)


def _remedy(first: str, last: str) -> Phrase:
    """For the lines at which the fault begins and ends."""
    if last.startswith("```"):
        return say("Remove the lines of ``` that came with the copy.", "请删去复制时带来的 ``` 行。")
    if re.search(r'"[^"]*\\', last):
        return say("Use single quotes, or / in a path.", "请改用单引号；路径中也可以用 / 分隔。")
    if "\t" in last:
        return say("Indent with spaces, not tabs.", "请用空格缩进，不要用制表符。")
    if re.search(rf"\] ?{TRANSPOSED}", last):
        return TRANSPOSE_BY_HAND
    return colon_for_equals(first.partition("#")[0]) or say(
        "Check the indentation, the brackets and the space after each colon. Put text with : # * [ {{ in quotes.",
        "请检查缩进、括号和冒号后的空格；含有 : # * [ {{ 的文字要加引号。",
    )
