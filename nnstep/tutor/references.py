"""Which variant a sheet answers. The set decides that wherever it can, and the sheet's own line only otherwise."""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations
from pathlib import Path

from nnstep.core.files import read_bytes, safe_name
from nnstep.core.numbers import keyboard
from nnstep.core.problem import Fault, Problem, quoted
from nnstep.core.text import join, plain, say
from nnstep.reading.document import fold, read_document
from nnstep.reading.fields import words

MEGABYTES = 64
SCENARIO = "scenario.yaml"
ORIGINAL = "original"
"""What a sheet gives as its version if it answers a paper's own numbers."""
UNTITLED = say("Exam", "试卷")
_VERSION_A = f"keys/A/{SCENARIO}"
_PIECE = re.compile(r"\d+|[\u2e80-\u9fff]|[^-_\d\u2e80-\u9fff]+")
"""A number, a word, or a Chinese character, since Chinese has no spaces."""


def checksum(scenario: bytes) -> str:
    """What tells a variant from its namesakes in other sets."""
    return f"#{zlib.crc32(b' '.join(scenario.split())):08x}"


def place_of(written: str) -> str:
    """A reference without its checksum, if it has one."""
    return re.sub(r"#[0-9a-f]{8}$", "", written)


def is_unchanged(path: Path, written: str) -> bool:
    """Whether the file has the checksum that a reference ends with, if it ends with one."""
    return place_of(written) == written or (path.is_file() and written.endswith(checksum(read_bytes(path, MEGABYTES))))


def set_of(variant: Path) -> Path | None:
    """The folder of the homework set that a scenario is a variant of, if it is one."""
    keys = variant.resolve().parent.parent
    return keys.parent if variant.name == SCENARIO and keys.name == "keys" and variant.is_file() else None


def is_version(variant: Path) -> bool:
    """Whether it is version A or B of a paper, which many students share."""
    return bool(re.fullmatch("[A-Z]", variant.resolve().parent.name))


def set_around(sheet: Path) -> Path | None:
    """The folder of the homework set that a sheet lies in."""
    return next((up for up in sheet.resolve().parents[:3] if any(up.glob(f"keys/*/{SCENARIO}"))), None)


class HomeworkSet:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def variants(self) -> dict[str, Path]:
        """By the name of each one's folder."""
        return {path.parent.name: path for path in sorted(self.folder.glob(f"keys/*/{SCENARIO}"))}

    @cached_property
    def _by_token(self) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        turned: dict[str, list[Path]] = {}
        for name, path in ((name, path) for name, path in self.variants.items() if not is_version(path)):
            for token in dict.fromkeys(_tokens(name)):
                found.setdefault(token, []).append(path)
            for token in dict.fromkeys(_turned(name)):
                turned.setdefault(token, []).append(path)
        return turned | found  # Li Yang and Yang Li each keep their own name.

    def variant_of(self, names: Sequence[str]) -> Path | None:
        """The one variant that was made for a student who goes by one of these names."""
        for name in names:
            whole, *parts = _tokens(safe_name(name)) or [""]
            numbered = {path for part in parts if part.isdecimal() for path in self._only(part)}
            found = [path for token in (whole, *parts) for path in self._only(token)]
            if found and len(numbered) < 2:
                return found[0]
        return None

    def _only(self, token: str) -> list[Path]:
        return paths if len(paths := self._by_token.get(token, [])) == 1 else []

    def variant_within(self, name: str) -> Path | None:
        """The variant of the one student whose name or number stands among other words, as in 李四作业3."""
        pieces = _PIECE.findall(safe_name(name).casefold())
        spans = {
            (start, end): set(paths)
            for start, end in combinations(range(len(pieces) + 1), 2)
            if len(token := "".join(pieces[start:end])) > 1 and (paths := self._by_token.get(token))
        }
        # 李四光 holds 李四, and is not he.
        longest = [
            paths
            for span, paths in spans.items()
            if sum(start <= span[0] and span[1] <= end for start, end in spans) == 1
        ]
        fitting = set.intersection(*longest) if longest else set()
        return fitting.pop() if len(fitting) == 1 else None


def _turned(folder: str) -> list[str]:
    """A name with its last word first, or its first word last: leeann for Ann Lee."""
    words = [word for word in folder.casefold().split("-") if not re.search(r"\d", word)]
    return ["".join(words[cut:] + words[:cut]) for cut in (1, -1)] if len(words) > 1 else []


def _tokens(folder: str) -> list[str]:
    """What a student may be known by: number and name together, the number, or the name."""
    words = folder.casefold().split("-")
    numbers = [word for word in words if re.search(r"\d{3}", word) and words[0] != "variant"]
    return [token for token in ("".join(words), *numbers, "".join(w for w in words if w not in numbers)) if token]


def referred_to(written: str, folder: Path, named: Sequence[Path]) -> Path:
    """The scenario with this checksum: one that the command named, or one in a set near it or the sheet."""
    for path in _candidates(place_of(written).replace("\\", "/"), folder, named):
        if path.is_file() and is_unchanged(path, written):
            return path
    raise has_changed(written)


def sets_of_versions(paper: Path | None, folder: Path) -> list[Path]:
    """The sets in versions that a sheet in this folder may belong to: the one round it, or those made of this paper."""
    named = [paper] if paper else []
    homes = (set_around(path) for path in (*filter(set_of, named), folder / SCENARIO))
    if around := [home for home in homes if home and (home / _VERSION_A).is_file()]:
        return around[:1]
    near = {
        path.resolve() for path in _candidates(_VERSION_A, folder, named) if path.match(_VERSION_A) and path.is_file()
    }
    titles = _titles(paper) if paper and near else ()
    made_of_it = (
        path
        for path in near
        if any(
            own.startswith(tuple(f"{title}{mark}" for title in titles for mark in (" (", "（")))
            for own in _titles(path)
        )
    )
    return sorted(path.parents[2] for path in made_of_it)


def _titles(path: Path) -> list[str]:
    with suppress(Problem, AttributeError):
        title = next((value for key, value in read_document(path).data.items() if fold(key) == "title"), UNTITLED)
        return [plain(title if title is UNTITLED else words(title), language) for language in ("en", "zh")]
    return []


def version_called(written: str, sets: Callable[[], Sequence[Path]]) -> Path | None:
    """The version of a paper that a sheet names by its letter alone, as in `B` or `B 卷`."""
    if not (letter := re.fullmatch(r"(?:version |paper |试卷)?\s*([A-Z])\s*卷?", keyboard(written), re.IGNORECASE)):
        return None
    found = [path for home in sets() if (path := home / "keys" / letter[1].upper() / SCENARIO).is_file()]
    if len(found) == 1:
        return found[0]
    cause = say("No set of this paper has a version {name}.", "没有找到这份试卷的 {name} 卷。", name=letter[1].upper())
    if found:
        homes = join(quoted(path.parents[2].name) for path in found)
        cause = say("Several sets have this version: {sets}.", "有几套试卷都有这个卷别：{sets}。", sets=homes)
    remedy = say(
        "Check the letter, or name the set in the command, as in `nnstep check SET/keys/A/scenario.yaml …`.",
        "请核对卷别，或在命令中指明是哪一套，如 `nnstep check 文件夹/keys/A/scenario.yaml …`。",
    )
    raise Problem(Fault(cause, remedy))


def has_changed(written: str) -> Problem:
    cause = say(
        "This sheet answers {name}, which is not found or has changed since the sheet was made.",
        "这份答题纸对应的题目是 {name}，但找不到该文件，或它在出题后被改动过。",
        name=quoted(place_of(written)),
    )
    remedy = say(
        "Name a scenario under `keys` in the set that was handed out. `make` with the same seed makes that again.",
        "请在命令中指定当时那套作业 `keys` 文件夹里的题目；用同一个种子运行 `make` 可以重新生成那一套。",
    )
    return Problem(Fault(cause, remedy))


def _candidates(name: str, folder: Path, named: Sequence[Path]) -> Iterator[Path]:
    yield from named
    starts = [folder.resolve(), *(path.resolve().parent for path in named), Path.cwd()]
    yield from (above / name for start in starts for above in (start, *start.parents))
    yield from (keys.parent / name for start in starts for keys in start.glob("*/keys"))
