"""Chooses the executor for work on this machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from arena.api.limits import check_number
from arena.executors.batches import Item
from arena.executors.executor import Executor, Result, Task
from arena.executors.in_process import InProcessExecutor
from arena.executors.pool import PoolExecutor
from arena.process.cores import core_count

MAX_JOBS = 1_024

_is_in_process = ContextVar("in_process", default=False)


def check_jobs(jobs: int | None) -> None:
    check_number("jobs", jobs, 1, MAX_JOBS)


def local_executor(task: Task[Item, Result], jobs: int | None) -> Executor[Item, Result]:
    """A pool of `jobs` worker processes, by default one for each core."""
    if _is_in_process.get():
        return InProcessExecutor(task)
    return PoolExecutor(task, jobs or core_count())


@contextmanager
def in_process() -> Iterator[None]:
    """Within the block, local work is done in the calling process, and no worker is started."""
    token = _is_in_process.set(True)
    try:
        yield
    finally:
        _is_in_process.reset(token)
