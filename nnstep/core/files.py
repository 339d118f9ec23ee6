"""Files: read within a limit, and written whole or not at all."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from nnstep.core.problem import Fault, Problem
from nnstep.core.text import Phrase, say


def read_bytes(path: Path, megabytes: int) -> bytes:
    limit = megabytes * 2**20
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1) if path.stat().st_size <= limit else None
    except (OSError, ValueError) as error:
        cause = say("This file cannot be read: {why}.", "无法读取这个文件：{why}。", why=_reason(error))
        remedy = say("Check its name and its folder.", "请检查文件名和所在的文件夹。")
        raise Problem(Fault(cause, remedy, file=str(path))) from None
    if content is None or len(content) > limit:
        cause = say("This file is over the limit of {n} MB.", "这个文件超过了 {n} MB 的上限。", n=megabytes)
        raise Problem(Fault(cause, say("Use a part of it.", "请只取其中一部分。"), file=str(path)))
    return content


def guard_inputs(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse to write to a file that the work was read from, under any of its names."""
    if os.path.exists(path) and any(source.exists() and path.samefile(source) for source in inputs):  # noqa: PTH110
        cause = say("This file is an input, and would be lost.", "这是输入文件，写入会把它覆盖。")
        raise Problem(Fault(cause, say("Choose another name.", "请换一个文件名。"), file=str(path)))


def write_whole(path: Path, content: bytes) -> None:
    """Write beside the file and then swap, so that a full disk or Ctrl-C leaves the earlier file whole."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".nnstep-{os.urandom(6).hex()}"
    try:
        if target.exists() and not target.is_file():  # A device or a pipe is written to, never replaced.
            target.write_bytes(content)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise unwritable(path, error) from None


def unwritable(path: Path, error: OSError) -> Problem:
    cause = say("This file cannot be written: {why}.", "无法写入这个文件：{why}。", why=_reason(error))
    remedy = say(
        "Check the folder and the free space, and close any program that has it open.",
        "请检查文件夹和剩余空间，并关闭正在使用它的程序。",
    )
    return Problem(Fault(cause, remedy, file=str(path)))


def _reason(error: Exception) -> Phrase:
    reasons: dict[type, Phrase] = {
        FileNotFoundError: say("it does not exist", "文件不存在"),
        IsADirectoryError: say("it is a folder", "这是一个文件夹"),
        PermissionError: say("permission is denied", "没有权限"),
    }
    return reasons.get(type(error), getattr(error, "strerror", None) or str(error))
