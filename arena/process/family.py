"""Finds the processes that a child has started, even those that have left their parent.

A process belongs to its parent's family, or else to the family whose mark is in its environment.
Each process is read once, when it is first seen, so a look costs one listing of process ids.
"""

import os
import threading
from collections.abc import Container, Iterable
from contextlib import suppress

import psutil

_MAX_PASSES = 20
_KEEPS_DEAD_PARENTS = os.name == "nt"

lock = threading.RLock()
"""Hold it from starting a process until its `Family` exists, or another family could claim it."""

_owners: dict[int, "Family | None"] = dict.fromkeys(psutil.pids())
_marked: dict[str, "Family"] = {}


class Family:
    """A process and its descendants. `helpers` belong to it too, but are not counted as those."""

    def __init__(self, pid: int, mark: str | None = None, helpers: Iterable[int] = ()) -> None:
        self.root = psutil.Process(pid)
        self.descendants: dict[int, psutil.Process] = {}
        self._mark = mark
        with lock:
            for each in (pid, *helpers):
                self.add_helper(each)
            if mark:
                _marked[mark] = self

    def add_helper(self, pid: int) -> None:
        with lock:
            _forget(pid)
            _owners[pid] = self

    def find_descendants(self) -> list[psutil.Process]:
        with lock:
            pids = set(psutil.pids())
            for pid in _owners.keys() - pids:
                _forget(pid)
            for pid in pids - _owners.keys():
                _owner_of(pid)
            return list(self.descendants.values())

    def kill_descendants(self, spared: Container[int] = ()) -> None:
        """Kill them, and look again in case some were forking meanwhile."""
        killed: set[psutil.Process] = set()
        for _ in range(_MAX_PASSES):
            living = {each for each in self.find_descendants() if each.pid not in spared} - killed
            if not living:
                return
            for process in living:
                with suppress(psutil.Error):
                    process.kill()
            killed |= living

    def disown_descendants(self) -> None:
        """Those that it has now belong to no family, and nor does what they go on to start."""
        with lock:
            for process in self.find_descendants():
                _owners[process.pid] = None
            self.descendants.clear()

    def close(self) -> None:
        with lock:
            _marked.pop(self._mark or "", None)


def _owner_of(pid: int) -> Family | None:
    if pid not in _owners:
        try:
            process = psutil.Process(pid)
        except (psutil.Error, OSError):
            return None  # It may be listed before it can be read, so the next look tries again.
        _owners[pid] = None
        with suppress(psutil.Error, OSError):
            if owner := _by_parent(process) or _by_mark(process):
                _owners[pid], owner.descendants[pid] = owner, process
    return _owners[pid]


def _by_parent(process: psutil.Process) -> Family | None:
    """Windows soon uses an id again, and an orphan there still names its dead parent's."""
    owner = _owner_of(pid := process.ppid())
    if owner and _KEEPS_DEAD_PARENTS:
        parent = owner.descendants.get(pid, owner.root)
        if not parent.is_running() or parent.create_time() > process.create_time():
            return None
    return owner


def _by_mark(process: psutil.Process) -> Family | None:
    return next((_marked[name] for name in process.environ() if name in _marked), None)


def _forget(pid: int) -> None:
    if owner := _owners.pop(pid, None):
        owner.descendants.pop(pid, None)
