"""The host's handle on a process that runs untrusted code, under limits on time and memory."""

import os
import signal
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from arena.api.errors import ArenaError
from arena.api.limits import MEMORY, STARTUP_TIME, Limits
from arena.process import protocol, sandbox, watchdog
from arena.process.child import Child, describe_exit
from arena.process.deadline import Deadline, RunQueue
from arena.process.forfeit import Forfeit
from arena.process.output import Drain

_MEGABYTE = 2**20
_HOST_STARTUP = 300.0  # No agent's code has run yet, but a kernel may need compiling.
_DESCENDANTS_PERIOD = 0.2  # Listing a process's descendants is slow.
_TIME_TO_DUMP = 0.03
_TIME_TO_EXIT = 0.5


class AgentProcess:
    """A new process that runs `module.main()`. A failure of the code in it raises Forfeit.

    Given `mounts`, the process runs in a sandbox that shows those paths.
    """

    def __init__(self, module: str, limits: Limits, mounts: Sequence[Path] | None) -> None:
        self._sandboxed = mounts is not None
        wrapper = () if mounts is None else sandbox.command(mounts)
        self._child = Child(module, detached=True, wrapper=wrapper)
        self._drain = Drain(self._child.output)
        self._process = psutil.Process(self._child.pid)
        self._queue = RunQueue(self._child.pid)
        self._memory = limits.memory or MEMORY
        self._startup_time = limits.startup_time or STARTUP_TIME
        self._baseline: int | None = None
        self._descendants: list[psutil.Process] = []
        self._descendants_listed_at = 0.0
        self._requests = 0
        self._deadline = Deadline(0)
        self._lateness = ""
        self._forfeit: Forfeit | None = None
        self.is_alive = True

    def boot(self, game: object = None) -> None:
        """Wait for the process, with the game loaded. Memory is counted from here."""
        try:
            deadline = self.deadline(_HOST_STARTUP)
            self.ask(deadline, "did not start", "boot", game, self._memory * _MEGABYTE)
        except Forfeit as failure:
            self.close()
            last_line = (self.output() or "").strip().rpartition("\n")[2]
            raise ArenaError(f"a seat's process failed: {failure.message} {last_line}") from None
        if self._sandboxed:
            self._process = self._process.children(recursive=True)[-1]
            self._queue = RunQueue(self._process.pid)
        self._baseline = self._process.memory_info().rss

    def deadline(self, seconds: float) -> Deadline:
        return Deadline(seconds, self._queue)

    def set_up(self, operation: str, *arguments: Any) -> Any:
        """Ask for something that is off the clock, but within the limit on start-up."""
        if self._baseline is None:
            self.boot()
        lateness = f"took over {self._startup_time:g} s off the clock (--startup-time)"
        return self.ask(self.deadline(self._startup_time), lateness, operation, *arguments)

    def ask(self, deadline: Deadline, lateness: str, operation: str, *arguments: Any) -> Any:
        """Call a method of the process's `Server`, and return what it returns."""
        self._requests += 1
        request = protocol.encode_request((self._requests, operation, arguments))
        self._deadline, self._lateness = deadline, lateness
        try:
            value = protocol.decode_reply(self._exchange(request), self._requests)
        except Forfeit:
            self.close()
            raise
        if isinstance(value, Forfeit):
            raise value
        return value

    @property
    def has_ended(self) -> bool:
        return self._child.has_ended

    @property
    def is_bloated(self) -> bool:
        """Whether it holds so much memory that what it has left over could cost the next match."""
        return self._grown_by() > self._memory / 2

    def output(self) -> str | None:
        return self._drain.take()

    def kill(self) -> None:
        """Free the thread that is waiting in `ask`."""
        self._child.kill()

    def close(self) -> None:
        if self.is_alive:
            self.is_alive = False
            self._child.close()

    def _exchange(self, request: bytes) -> bytes:
        line = b""
        watchdog.watch(self._enforce)
        try:
            with suppress(OSError):
                self._child.requests.write(request)
                self._child.requests.flush()
                line = self._child.replies.readline(protocol.MAX_REPLY + 1)
        finally:
            watchdog.unwatch(self._enforce)
        if self._forfeit:
            raise self._forfeit
        if not line:
            self.is_alive = False
            status = self._child.close(_TIME_TO_EXIT)
            if self._sandboxed and 128 < status < 128 + signal.NSIG:
                status = 128 - status  # That is how bubblewrap passes on a signal.
            raise Forfeit("crash", f"its process {describe_exit(status)}")
        if self._deadline.has_passed():
            raise Forfeit("timeout", self._lateness)
        return line

    def _enforce(self) -> None:
        """Runs on the watchdog's thread. Killing the process ends the wait for its reply."""
        if self._forfeit:
            return
        if self._deadline.has_passed():
            self._forfeit = Forfeit("timeout", self._lateness)
            self._request_traceback()
        elif self._baseline is not None and self._grown_by() > self._memory:
            self._forfeit = Forfeit("memory", f"used over {self._memory} MB (--memory)")
        if self._forfeit or self._child.has_ended:  # A grandchild may be holding the pipe open.
            self._child.kill()

    def _request_traceback(self) -> None:
        if hasattr(signal, "SIGUSR1"):
            with suppress(OSError):
                os.kill(self._process.pid, signal.SIGUSR1)
                time.sleep(_TIME_TO_DUMP)

    def _grown_by(self) -> float:
        """Resident megabytes over the baseline, its descendants' included."""
        resident = 0
        with suppress(psutil.Error):
            thinks_long = self._deadline.elapsed() > _DESCENDANTS_PERIOD / 4
            if thinks_long and time.monotonic() > self._descendants_listed_at + _DESCENDANTS_PERIOD:
                self._descendants_listed_at = time.monotonic()
                self._descendants = self._process.children(recursive=True)
        for process in (self._process, *self._descendants):
            with suppress(psutil.Error):
                resident += process.memory_info().rss
        return (resident - (self._baseline or 0)) / _MEGABYTE
