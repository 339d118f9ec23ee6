"""Which scenario a handed-out sheet answers, wherever the sheet has been moved to."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from nnstep.core.files import read_bytes
from nnstep.core.problem import Fault, Problem, quoted
from nnstep.core.text import say

MEGABYTES = 64


def reference(name: str, scenario: bytes) -> str:
    """A scenario's place in its set, and a checksum that tells it from its namesakes in other sets."""
    return f"{name}#{zlib.crc32(b' '.join(scenario.split())):08x}"


def place_of(written: str) -> str:
    """A reference without its checksum, if it has one."""
    return re.sub(r"#[0-9a-f]{8}$", "", written)


def by_folder(sheet: Path) -> str:
    """The scenario of a sheet that still lies in its set's students/NAME, relative to the sheet."""
    folder = sheet.resolve().parent
    name = f"../../keys/{folder.name}/scenario.yaml"
    return name if folder.parent.name == "students" and (folder / name).is_file() else ""


def referred_to(written: str, folder: Path, named: Sequence[Path]) -> Path:
    """The scenario with this checksum: one that the command named, or one in a set near it or the sheet."""
    name = place_of(written)
    for path in _candidates(name, folder, named):
        if path.is_file() and reference(name, read_bytes(path, MEGABYTES)) == written:
            return path
    cause = say(
        "This sheet answers {name}, which is not found or has changed since the sheet was made.",
        "这份答题纸对应的场景是 {name}，但找不到该文件，或它在出题后被改动过。",
        name=quoted(name),
    )
    remedy = say(
        "Name a scenario in that set's `keys` folder. To use another, write its path on the sheet's `scenario` line.",
        "请在命令中指定这套作业 `keys` 文件夹里的场景；若要改用别的场景，请把它的路径写在答题纸的 `scenario` 一行。",
    )
    raise Problem(Fault(cause, remedy))


def _candidates(name: str, folder: Path, named: Sequence[Path]) -> Iterator[Path]:
    yield from named
    starts = [folder.resolve(), *(path.resolve().parent for path in named), Path.cwd()]
    yield from (above / name for start in starts for above in (start, *start.parents))
    yield from (keys.parent / name for start in starts for keys in start.glob("*/keys"))
