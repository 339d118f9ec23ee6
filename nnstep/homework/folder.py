"""A set of files, written all together or not at all."""

from __future__ import annotations

import os
import shutil
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

from nnstep.core.files import guard_inputs, unwritable
from nnstep.core.problem import Fault, Problem, refuse
from nnstep.core.text import say

RECORD = ".nnstep-make"
"""A checksum of each file made, by which --force knows what it may remove of an earlier set."""


def _checksum(name: str, content: bytes) -> str:
    return sha256(name.encode(errors="replace") + b"\0" + content).hexdigest()


def check_room(out: Path, names: Collection[str], inputs: Sequence[Path], *, force: bool) -> None:
    """Refuse if these files cannot go into the folder, or would replace any without leave."""
    targets = [out / name for name in names]
    _check_spelling(names)
    taken = [path for path in (*targets, out / RECORD) if os.path.lexists(path)]
    for path in taken:
        guard_inputs(path, inputs)
    folders = dict.fromkeys(folder for path in targets for folder in path.parents)
    blocked = [f for f in folders if os.path.lexists(f) and not os.path.isdir(f)]  # noqa: PTH112
    cause = say("This is in the way of what is to be written.", "它占用了要写入的位置。")
    remedy = say("Move it, or name another folder with --out.", "请把它移走，或用 --out 指定别的文件夹。")
    refuse(Fault(cause, remedy, file=str(path)) for path in [*blocked, *filter(Path.is_dir, taken)])
    if taken and not force:
        cause = say("This exists already, and would be replaced.", "这个文件已经存在，会被覆盖。")
        remedy = say(
            "Name another folder with --out, or add --force to replace the earlier set.",
            "请用 --out 指定别的文件夹，或加上 --force 替换原有的一套。",
        )
        raise Problem(Fault(cause, remedy, file=str(taken[0])))


def _check_spelling(names: Collection[str]) -> None:
    try:
        os.fsencode("".join(names))
    except UnicodeEncodeError:
        cause = say("This locale cannot spell the students' folders.", "当前的区域设置无法表示学生文件夹的名称。")
        remedy = say("Set the environment variable PYTHONUTF8 to 1.", "请把环境变量 PYTHONUTF8 设为 1。")
        raise Problem(Fault(cause, remedy)) from None


def write_folder(out: Path, files: Mapping[str, bytes], inputs: Sequence[Path]) -> list[Path]:
    """Write the files, and remove the rest of an earlier set. Return what is kept of it, being edited."""
    record = "".join(f"{_checksum(name, content)}\n" for name, content in files.items()).encode()
    home = next(folder for folder in (out, *out.resolve().parents) if os.path.isdir(folder))  # noqa: PTH112
    draft = home / f".nnstep-{os.urandom(6).hex()}"
    try:
        made = set((out / RECORD).read_bytes().split()) if (out / RECORD).is_file() else set()
        (untouched, edited), copies = _earlier(out, files, made, inputs), _rescued(out, files, made)
        files = {**files, **copies}
        for name, content in {**files, RECORD: record}.items():
            (draft / "new" / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / "new" / name).write_bytes(content)
        if home == out:
            _swap(out, draft, [*files, RECORD], untouched)
        else:
            out.parent.mkdir(parents=True, exist_ok=True)
            (draft / "new").rename(out)
    except OSError as error:
        raise unwritable(out, error) from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return [*(out / name for name in copies), *edited]


def _rescued(out: Path, files: Mapping[str, bytes], made: Collection[bytes]) -> dict[str, bytes]:
    """A copy, under a new name, of each file that is to be replaced and that someone has written in."""
    copies = {}
    for name in (name for name in files if (out / name).is_file()):
        content = (out / name).read_bytes()
        if content != files[name] and _checksum(name, content).encode() not in made:
            spare = (f"{name}.bak{number or ''}" for number in count())
            copies[next(copy for copy in spare if not os.path.lexists(out / copy))] = content
    return copies


def _earlier(
    out: Path, files: Collection[str], made: Collection[bytes], inputs: Sequence[Path]
) -> tuple[list[str], list[Path]]:
    """Of the files beside an earlier set's that this one does not replace: those as made, and the others."""
    if not made:
        return [], []
    untouched, edited = [], []
    for path in sorted(filter(Path.is_file, [*out.glob("students/*/*"), *out.glob("keys/*/*")])):
        if (name := path.relative_to(out).as_posix()) in files:
            continue
        if _checksum(name, path.read_bytes()).encode() in made and not any(map(path.samefile, inputs)):
            untouched.append(name)
        else:
            edited.append(path)
    return untouched, edited


def _swap(out: Path, draft: Path, new: Sequence[str], stale: Sequence[str]) -> None:
    """Move the old files aside and the new ones in. If any move fails, all are undone."""
    moves = [(out / name, draft / "old" / name) for name in (*new, *stale) if os.path.lexists(out / name)]
    done = []
    try:
        for source, target in [*moves, *((draft / "new" / name, out / name) for name in new)]:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.rename(target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            target.rename(source)
        raise
    finally:
        for folder in {(out / name).parent for name in (*new, *stale)} - {out}:
            with suppress(OSError):  # Only an empty folder goes.
                folder.rmdir()
