"""Independent jobs, shared among the processors where that is safe and cheap. No result depends on it."""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections.abc import Callable, Generator
from typing import Any, TypeVar

T = TypeVar("T")

JOBS_A_PROCESS, MOST_PROCESSES = 8, 8
_job: Callable[[int], Any]
"""In a worker, the job that it was forked with. A job is a closure, and so cannot be sent."""


def each(job: Callable[[int], T], count: int) -> Generator[T, None, None]:
    """job(0), job(1) and so on. The first is done here, so that the workers find everything loaded."""
    yield job(0)
    if (processes := _processes(count)) < 2:
        yield from map(job, range(1, count))
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(processes, get_context("fork"), _start_worker, (job,))
    try:
        yield from pool.map(_do_job, range(1, count))
    finally:
        pool.shutdown(cancel_futures=True)


def _processes(jobs: int) -> int:
    """Only Linux forks safely, and starting Python afresh costs about as much as it would save."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return 1
    return min(len(os.sched_getaffinity(0)), jobs // JOBS_A_PROCESS, MOST_PROCESSES)


def _start_worker(job: Callable[[int], Any]) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C.


def _do_job(index: int) -> Any:
    return _job(index)
