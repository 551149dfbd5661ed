"""How many processes can run at once, and how they share the cores."""

import os
from contextlib import suppress


def core_count() -> int:
    """The cores that this process may use, which in a container or a batch job is not all."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def cores_for(workers: int) -> list[int | None]:
    """A core of its own for each worker, where they would fill every core anyway.

    A referee and its agents take turns, and run a fifth faster if they share one core's caches.
    """
    cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
    return [*cores] if len(cores) == workers else [None] * workers


def pin(pid: int, core: int) -> None:
    """Keep a process on one core, with all that it goes on to start."""
    with suppress(OSError):
        os.sched_setaffinity(pid, [core])


def schedule_as_batch() -> None:
    """Ask Linux not to let this process, or any that it starts, preempt another as it wakes.

    A referee and an agent wake each other at every move, and each is about to sleep anyway.
    """
    if hasattr(os, "sched_setscheduler"):
        with suppress(OSError):
            if os.sched_getscheduler(0) == os.SCHED_OTHER:
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
