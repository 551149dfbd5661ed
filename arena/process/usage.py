"""Measures a family of processes from outside: processor time, waiting for a core, and memory."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from arena.process.family import Family

MEGABYTE = 2**20
_BUSY = ("R", "D")  # The states of a thread that is ready to run, or waits for the disk.
_SCHEDULER_CLOCK = 2
_IS_LINUX = sys.platform == "linux"

Reading = tuple[float, float, dict[int, float]]
"""Seconds of processor time: the root's own, all the others' together, and each descendant's."""


class Usage:
    """The root's processor time is always current. The rest is as `refresh` last found it."""

    def __init__(self, family: Family) -> None:
        self.family = family
        self._own_clock = _cpu_clock(family.root)
        self._own = self._others = self._departed = 0.0
        self._by_descendant: dict[int, float] = {}

    @property
    def last_cpu(self) -> Reading:
        return self._own, self._others, self._by_descendant

    def read_cpu(self) -> Reading:
        return self.read_own_cpu(), self._others, self._by_descendant

    def read_own_cpu(self) -> float:
        try:  # noqa: SIM105  (This runs at every move, and `suppress` is slower.)
            self._own = self._own_clock()
        except (OSError, psutil.Error):
            pass
        return self._own

    def refresh(self) -> None:
        """Look for descendants, and add up their time with that of the children that have ended."""
        self._add_up(self.family.find_descendants())

    def disown_descendants(self) -> None:
        """Count no more time for those that it has now."""
        self.family.disown_descendants()
        self._add_up([])

    def _add_up(self, descendants: list[psutil.Process]) -> None:
        """Only Linux adds an ended child's time to its parent's. Elsewhere its last one stands."""
        by_descendant, ended = {}, 0.0
        for process in (self.family.root, *descendants):
            with suppress(psutil.Error, OSError):
                times = process.cpu_times()
                ended += times.children_user + times.children_system
                if process is not self.family.root:
                    by_descendant[process.pid] = _cpu_clock(process)()
        if not _IS_LINUX:
            gone = self._by_descendant.keys() - by_descendant.keys()
            ended = self._departed = self._departed + sum(self._by_descendant[pid] for pid in gone)
        self._others = max(self._others, ended + sum(by_descendant.values()))
        self._by_descendant = by_descendant

    def waits(self) -> dict[Path, float]:
        return {thread: time_without_a_core(thread) for thread in self._threads()}

    def is_ready_to_run(self) -> bool:
        """Whether any thread but the caller's wants a core."""
        caller = str(threading.get_native_id())
        for thread in (each for each in self._threads() if each.name != caller):
            with suppress(OSError, IndexError):
                if (thread / "stat").read_text("latin-1").rpartition(")")[2].split()[0] in _BUSY:
                    return True
        return False

    def resident(self) -> int:
        """Bytes in memory. A page that several of the processes share counts for each."""
        total = 0
        for process in self._processes():
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    def holds_more_than(self, limit: float) -> bool:
        """Whether over `limit` bytes are in memory, with each shared page counted once on Linux.

        No other system tells a process's share, and macOS lets only root read page tables.
        """
        if self.resident() <= limit:
            return False
        if not (_IS_LINUX and self.family.descendants):
            return True
        total = 0
        for process in self._processes():  # This reads page tables, so it comes last.
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
        return total > limit

    def _processes(self) -> list[psutil.Process]:
        return [self.family.root, *self.family.descendants.values()]

    def _threads(self) -> Iterator[Path]:
        """Only Linux tells of threads' waiting."""
        for process in self._processes() if _IS_LINUX else ():
            with suppress(OSError):
                yield from Path(f"/proc/{process.pid}/task").iterdir()


def own_thread() -> Path:
    return Path(f"/proc/self/task/{threading.get_native_id()}")


def time_without_a_core(thread: Path) -> float:
    """The seconds that a thread has waited, short of a wait that is still going on."""
    with suppress(OSError, IndexError):
        return int((thread / "schedstat").read_bytes().split()[1]) / 1e9
    return 0


def _cpu_clock(process: psutil.Process) -> Callable[[], float]:
    """A function that reads the seconds that all the threads of a process have run."""
    if sys.platform == "linux":  # This is the clock that clock_getcpuclockid(3) gives.
        return partial(time.clock_gettime, ~process.pid << 3 | _SCHEDULER_CLOCK)
    return lambda: sum(process.cpu_times()[:2])
