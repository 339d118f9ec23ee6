"""Files: read within a limit, written whole or not at all, and never at the cost of what a user wrote."""

from __future__ import annotations

import errno
import os
import re
import shutil
import time
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from nnstep.core.problem import Fault, Problem
from nnstep.core.text import Phrase, say

LONGEST_NAME = 80
"""In bytes."""
_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8) if os.name == "nt" else ()
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", re.IGNORECASE)


def read_bytes(path: Path, megabytes: int) -> bytes:
    limit = megabytes * 2**20
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1) if path.stat().st_size <= limit else None
    except (OSError, ValueError) as error:
        cause = say("This file cannot be read: {why}.", "无法读取这个文件：{why}。", why=reason(error))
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
    if os.name == "nt" and (":" in path.name or _DEVICES.fullmatch(path.name.partition(".")[0].rstrip())):
        cause = say(
            "Windows keeps this name for itself, and would write no file.", "这是 Windows 保留的名称，写不出文件。"
        )
        raise Problem(Fault(cause, say("Choose another name.", "请换一个文件名。"), file=str(path)))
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
            move(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise unwritable(path, error) from None


def move(source: Path, target: Path) -> None:
    """Rename. A virus scanner or OneDrive holds what is newly written for a moment, so a refusal is waited out."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


class Record:
    """Checksums of the files that nnstep wrote. Any other content is a user's, and must not be lost."""

    def __init__(self, path: Path) -> None:
        self._checksums: set[bytes] = set()
        with suppress(OSError):
            self._checksums = set(path.read_bytes().split())

    def lists(self, name: str, content: bytes) -> bool:
        return _checksum(name, content) in self._checksums

    @staticmethod
    def of(files: Mapping[str, bytes]) -> bytes:
        """The content of a record that lists these files."""
        return b"".join(_checksum(name, content) + b"\n" for name, content in files.items())


def _digest(content: bytes) -> str:
    from hashlib import sha256

    return sha256(content).hexdigest()


def _checksum(name: str, content: bytes) -> bytes:
    return _digest(name.encode(errors="replace") + b"\0" + content).encode()


def back_up(path: Path, name: str, content: bytes, record: Record) -> Path | None:
    """If writing this content would lose what a user wrote, copy the file to NAME.bak and return the copy."""
    if not path.is_file() or (earlier := path.read_bytes()) in (b"", content) or record.lists(name, earlier):
        return None
    spare = (path.with_name(f"{path.name}.bak{number or ''}") for number in count())
    copy_file(path, kept := next(copy for copy in spare if not os.path.lexists(copy)))
    return kept


def copy_file(source: Path, target: Path, *, follow_symlinks: bool = True) -> None:
    """With its times and permissions. `shutil.copy2` does the same through a call that wine does not have."""
    shutil.copyfile(source, target, follow_symlinks=follow_symlinks)
    shutil.copystat(source, target, follow_symlinks=follow_symlinks)


def write_keeping(path: Path, content: bytes, *, keep_edits: bool = False) -> Phrase:
    """Write a file that the user did not name as an export. Return the words for what was kept of theirs, if any.

    With `keep_edits`, a file that they edited stays as it is for as long as nnstep has nothing new to put there.
    """
    record = Record(record_path := _record_path(path))
    try:
        if keep_edits and record.lists(path.name, content) and path.is_file() and path.stat().st_size:
            return ""
        copy = back_up(path, path.name, content, record)
    except OSError as error:
        raise unwritable(path, error) from None
    write_whole(path, content)
    with suppress(Problem):  # With no record, the next run only makes a copy that it need not have made.
        write_whole(record_path, Record.of({path.name: content}))
    kept = say("Kept the earlier {path} as {copy}", "原有的 {path} 已另存为 {copy}", path=str(path), copy=str(copy))
    return kept if copy else ""


def _record_path(path: Path) -> Path:
    """Where a single file's record is: with the user's caches, so that their own folders stay clean."""
    caches = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
    folder = os.environ.get("NNSTEP_RECORDS") or Path(caches, "nnstep")
    return Path(folder, _digest(os.fsencode(os.path.realpath(path))))


def safe_name(name: str) -> str:
    """A person's name as a file name that every system accepts: its letters, combining marks and digits."""
    letters = (c if unicodedata.category(c)[0] in "LMN" else " " for c in unicodedata.normalize("NFC", name))
    safe = "-".join("".join(letters).split()).encode()[:LONGEST_NAME].decode(errors="ignore")
    return f"{safe}_" if _DEVICES.fullmatch(safe) else safe or "student"


def kept_apart(names: Iterable[str], pattern: str = "{}-{}") -> list[str]:
    """The names, with a number added to each that a system which ignores letter case would take for an earlier one."""
    taken: dict[str, str] = {}
    for base in names:
        name, number = base, 1
        while (key := unicodedata.normalize("NFKC", name).upper().casefold()) in taken:
            name = pattern.format(base, number := number + 1)
        taken[key] = name
    return list(taken.values())


def unwritable(path: Path, error: OSError) -> Problem:
    cause = say("This file cannot be written: {why}.", "无法写入这个文件：{why}。", why=reason(error))
    remedy = say(
        "Check the folder and the free space, and close any program that has it open.",
        "请检查文件夹和剩余空间，并关闭正在使用它的程序。",
    )
    return Problem(Fault(cause, remedy, file=str(path)))


_REASONS = {
    errno.ENOENT: say("it does not exist", "文件不存在"),
    errno.EISDIR: say("it is a folder", "这是一个文件夹"),
    errno.ENOTDIR: say("a part of its path is not a folder", "路径中有一段不是文件夹"),
    errno.EEXIST: say("a file has the name of one of its folders", "路径中的文件夹与已有的文件重名"),
    errno.EACCES: say("permission is denied", "没有权限"),
    errno.EPERM: say("permission is denied", "没有权限"),
    errno.EROFS: say("the disk is read-only", "磁盘是只读的"),
    errno.ENOSPC: say("the disk is full", "磁盘已满"),
    errno.ENAMETOOLONG: say("its name is too long", "文件名太长"),
    errno.ELOOP: say("its links run in a circle", "符号链接构成了循环"),
}


def reason(error: Exception) -> Phrase:
    """Why a file could not be used. The system's own words are English, so Chinese gets the error's code."""
    if not isinstance(error, OSError) or error.errno == errno.EINVAL:
        return say("its name is not allowed, or its drive does not answer", "文件名不合法，或所在的驱动器没有响应")
    code = errno.errorcode.get(error.errno or 0, type(error).__name__)
    other = say("{why}", "系统错误 {code}", why=error.strerror or str(error), code=code)
    return _REASONS.get(error.errno or 0, other)
