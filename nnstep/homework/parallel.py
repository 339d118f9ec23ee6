"""Independent jobs, shared among the processors where that is safe and cheap. No result depends on it."""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections.abc import Callable, Generator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, TypeVar

T = TypeVar("T")

JOBS_A_PROCESS, MOST_PROCESSES = 8, 8
_job: list[Callable[[int], Any]] = []
"""In a forked process, the job that it inherited."""


def _processes(jobs: int) -> int:
    """Only Linux forks safely, and starting Python afresh costs about as much as it would save."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return 1
    return min(len(os.sched_getaffinity(0)), jobs // JOBS_A_PROCESS, MOST_PROCESSES)


def _adopt(job: Callable[[int], Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    _job.append(job)


def _do(index: int) -> Any:
    return _job[0](index)


def each(job: Callable[[int], T], count: int) -> Generator[T, None, None]:
    """job(0), job(1) and so on. The first is done here, so that the others find everything loaded."""
    yield job(0)
    try:
        processes = _processes(count)
        pool = ProcessPoolExecutor(processes, get_context("fork"), _adopt, (job,)) if processes > 1 else None
    except (OSError, NotImplementedError):  # Some containers have no semaphores.
        pool = None
    if pool is None:
        yield from map(job, range(1, count))
        return
    try:
        yield from pool.map(_do, range(1, count))
    finally:
        pool.shutdown(cancel_futures=True)
