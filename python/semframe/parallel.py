"""Running work on all cores. Threads are enough, since the kernels release the GIL."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import TypeVar

from semframe import progress
from semframe.errors import InputError

Job = TypeVar("Job")
Result = TypeVar("Result")

MOST_THREADS = 1024


def thread_count(threads: int | None) -> int:
    """`threads`, or by default the number of cores that this process may use."""
    if threads is None:
        has_affinity = hasattr(os, "sched_getaffinity")
        return len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    if not 1 <= threads <= MOST_THREADS:
        raise InputError(f"threads must be from 1 to {MOST_THREADS}, not {threads}")
    return threads


def run_all(
    work: Callable[[Job], Result],
    jobs: Sequence[Job],
    description: str | None,
    threads: int | None = None,
) -> list[Result]:
    """`work`'s results in the order of `jobs`, under one progress bar if it has a description.

    After an error or Ctrl-C, the kernels of the other jobs stop too.
    """
    workers, stop = thread_count(threads), Event()
    if workers == 1:
        return progress.collect(map(work, jobs), description, len(jobs))
    signs = (*progress.stop_signs.get(), stop)
    pool = ThreadPoolExecutor(workers, initializer=progress.stop_signs.set, initargs=(signs,))
    try:
        return progress.collect(pool.map(work, jobs), description, len(jobs))
    finally:
        stop.set()
        pool.shutdown(wait=False, cancel_futures=True)


def aside(call: Callable[[], Result], *, is_long: bool) -> Result:
    """For a call that cannot be stopped: Ctrl-C ends the wait, and it runs out on its thread."""
    if not is_long:
        return call()
    pool = ThreadPoolExecutor(1)
    try:
        return pool.submit(call).result()
    finally:
        pool.shutdown(wait=False)
