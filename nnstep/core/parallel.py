"""Independent jobs, shared among the processors where that is safe and cheap. No result depends on it."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import TypeVar

T = TypeVar("T")

JOBS_A_PROCESS, MOST_PROCESSES = 8, 8


def _processes(jobs: int) -> int:
    """Only Linux forks safely, and starting Python afresh costs about as much as it would save."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return 1
    return min(len(os.sched_getaffinity(0)), jobs // JOBS_A_PROCESS, MOST_PROCESSES)


def _work(job: Callable[[int], T], share: range, results: Connection, parents: Sequence[Connection]) -> None:
    """It stops in silence at any failure, or when the parent has gone. The parent meets the failure again."""
    with suppress(BaseException):
        for end in parents:
            end.close()
        for index in share:
            results.send(job(index))


def each(job: Callable[[int], T], count: int) -> Generator[T, None, None]:
    """job(0), job(1) and so on. The first is done here, so that the others find everything loaded."""
    yield job(0)
    if (processes := _processes(count)) < 2:
        yield from map(job, range(1, count))
        return
    context, ends = get_context("fork"), list[Connection]()
    with ExitStack() as stack:
        for first in range(1, processes + 1):
            own, theirs = context.Pipe()
            ends.append(stack.enter_context(own))
            with theirs, suppress(OSError):  # With no process to be had, its share is done here.
                share = range(first, count, processes)
                (worker := context.Process(target=_work, args=(job, share, theirs, ends), daemon=True)).start()
                stack.callback(worker.join)
                stack.callback(worker.kill)
        for index in range(1, count):
            try:
                result = ends[(index - 1) % processes].recv()
            except (EOFError, OSError):
                result = job(index)
            yield result
