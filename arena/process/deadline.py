"""A time limit that leaves out the time spent waiting for a core."""

import os
import threading
from contextlib import suppress
from pathlib import Path
from time import monotonic

_LEAST_CREDIT = 1.0
_CREDIT_PER_SECOND = 2.0

_RESOLUTION = 0.001  # A reading costs as much as a quick move, so a fresh one is used again.

_own = threading.local()


class RunQueue:
    """How long a thread has been ready to run while it had no core. Only Linux tells."""

    def __init__(self, thread: int) -> None:
        self._file = -1
        self._seconds = self._read_at = 0.0
        with suppress(OSError):
            self._file = os.open(Path("/proc", str(thread), "schedstat"), os.O_RDONLY)

    def seconds(self) -> float:
        if self._file >= 0 and (now := monotonic()) > self._read_at + _RESOLUTION:
            self._read_at = now
            with suppress(OSError, IndexError):  # The thread may have ended.
                self._seconds = int(os.pread(self._file, 128, 0).split()[1]) / 1e9
        return self._seconds

    def __del__(self) -> None:
        if self._file >= 0:
            os.close(self._file)


class Deadline:
    """Starts now. Time that this thread or `others` spend waiting for a core is credited."""

    def __init__(self, seconds: float, *others: RunQueue) -> None:
        if not hasattr(_own, "queue"):
            _own.queue = RunQueue(threading.get_native_id())
        self.seconds = seconds
        self._queues: tuple[RunQueue, ...] = (_own.queue, *others)
        self._waited_before = self._waited()
        self._began = monotonic()

    def elapsed(self) -> float:
        return monotonic() - self._began

    def charged(self) -> float:
        """The elapsed time less the credit, which is capped: an agent can make the load itself."""
        elapsed, waited = self.elapsed(), self._waited() - self._waited_before
        return max(0, elapsed - min(waited, max(_LEAST_CREDIT, _CREDIT_PER_SECOND * self.seconds)))

    def has_passed(self) -> bool:
        return self.elapsed() > self.seconds and self.charged() > self.seconds

    def _waited(self) -> float:
        return sum(map(RunQueue.seconds, self._queues))
