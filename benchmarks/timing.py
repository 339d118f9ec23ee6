"""What every benchmark shares."""

import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple


class Result(NamedTuple):
    work: str
    ours: float
    theirs: float = 0
    peer: str = ""

    def cells(self) -> list[str]:
        beside = (
            [self.peer, duration(self.theirs), f"{self.theirs / self.ours:.{1 if self.theirs > self.ours else 2}f}"]
            if self.peer
            else [""] * 3
        )
        return [self.work, duration(self.ours), *beside]


def duration(time: float) -> str:
    return f"{time:.2f} s" if time >= 0.1 else f"{1000 * time:.0f} ms"


def seconds(work: Callable[[], object], runs: int = 3) -> float:
    """The best of several runs."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def python(*arguments: object) -> Callable[[], object]:
    """A whole Python process, as something to time."""

    def run() -> None:
        done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True)
        if done.returncode > 1 or b"Traceback" in done.stderr:  # `check` exits with 1 for a wrong answer.
            raise RuntimeError(done.stderr.decode())

    return run


def nnstep(*arguments: object) -> Callable[[], object]:
    return python("-m", "nnstep", *arguments)


def usage(*arguments: object) -> tuple[float, float]:
    """The processor's seconds and the most megabytes that a Python process takes. Windows cannot tell.

    `check` exits with 1 for a wrong answer, and an alarm may end a process that takes too long.
    """
    script = (
        "import resource, subprocess, sys; done = subprocess.run(sys.argv[1:], capture_output=True);"
        "assert done.returncode in (0, 1, -14) and b'Traceback' not in done.stderr, done.stderr.decode();"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN); print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    busy, peak = subprocess.check_output([sys.executable, "-c", script, sys.executable, *map(str, arguments)]).split()
    return float(busy), int(peak) / 2 ** (20 if sys.platform == "darwin" else 10)


def peak_megabytes(*arguments: object) -> float:
    """The most memory that an nnstep command takes; 0 on Windows."""
    return 0 if sys.platform == "win32" else usage("-m", "nnstep", *arguments)[1]
