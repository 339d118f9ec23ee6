"""A set of files, written all together or not at all."""

from __future__ import annotations

import os
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from nnstep.core.files import Record, back_up, copy_file, guard_inputs, move, unwritable
from nnstep.core.problem import Fault, Problem, refuse
from nnstep.core.text import say

RECORD = ".nnstep-make"
"""It stays with its set, so that --force knows what it may remove wherever the set has been moved to."""
PRINTED = "print"
"""How the name of a file for the printer begins."""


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
    """Write the files in place of an earlier set. Return the files kept from that, being edited or added."""
    record, kept = Record(out / RECORD), []
    draft = out / f".nnstep-{os.urandom(6).hex()}"
    new = draft / "new"
    try:
        for path in _users_files(out, files, record, inputs):
            name = path.relative_to(out).as_posix()
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            copy_file(path, new / name, follow_symlinks=name in files)
            if name not in files:
                kept.append(path)
        for name, content in {**files, RECORD: Record.of(files)}.items():
            if copy := back_up(new / name, name, content, record):
                kept.insert(0, out / copy.relative_to(new))
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            (new / name).write_bytes(content)
        _swap(out, new, draft.with_name(f"{draft.name}-old"))
        for path in [path for path in out.glob(f"{PRINTED}*") if path.name not in files and path.is_file()]:
            if record.lists(path.name, path.read_bytes()):  # It has the earlier set's numbers.
                path.unlink()
            else:
                kept.append(path)
    except OSError as error:
        raise unwritable(out, error) from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return kept


def _users_files(out: Path, names: Collection[str], record: Record, inputs: Sequence[Path]) -> Iterator[Path]:
    """Whatever the user wrote, or is making this set from, in the files and folders that the set will take up."""
    for part in dict.fromkeys(Path(name).parts[0] for name in names):
        for path in (out / part, *out.glob(f"{part}.bak*"), *(out / part).rglob("*")):
            if path.is_file():
                is_ours = record.lists(path.relative_to(out).as_posix(), path.read_bytes())
                if not is_ours or any(map(path.samefile, inputs)):
                    yield path
            elif path.is_symlink() and path.parent != out:
                yield path


def _swap(out: Path, new: Path, old: Path) -> None:
    """Move the old set aside and the new one in. The old one is deleted only then, and otherwise comes back."""
    parts = [path.name for path in new.iterdir()]
    aside = [(out / part, old / part) for part in parts if os.path.lexists(out / part)]
    with ExitStack() as undo:
        old.mkdir()
        undo.callback(old.rmdir)
        for source, target in [*aside, *((new / part, out / part) for part in parts)]:
            move(source, target)
            undo.callback(move, target, source)
        undo.pop_all()
    shutil.rmtree(old, ignore_errors=True)
