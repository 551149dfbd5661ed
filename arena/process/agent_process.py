"""The host's handle on a process that runs untrusted code, under limits on time and memory."""

import os
import signal
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import psutil

from arena.api.errors import ArenaError
from arena.api.limits import MEMORY, STARTUP_TIME, Limits
from arena.process import protocol
from arena.process.channel import Channel
from arena.process.child import TIME_TO_EXIT, Child, describe_exit
from arena.process.deadline import MAX_COMPILING, PERIOD, Allowance, Deadline, Timing
from arena.process.family import Family
from arena.process.forfeit import Forfeit
from arena.process.sandbox import Mount
from arena.process.server import Server
from arena.process.template import Template
from arena.process.usage import MEGABYTE, Usage

if sys.platform == "win32":
    from arena.process import windows

_BOOT = Allowance(MAX_COMPILING, "did not start")  # No untrusted code has run yet.
_COMPILER_BYTES = 512 * MEGABYTE  # The most memory that is put down to the arena's compiler.
_TIME_TO_DUMP = 0.03
_WAIT_FOR_DUMP = 1.0 if sys.platform == "win32" else 0.1  # There a thread must wait for the GIL.
_NOTICES = protocol.COMPILING, protocol.COMPILED
_CPU_TO_GROW = 0.01  # In less processor time, a process can't touch much new memory.


@cache
def start_up_allowance(startup_time: float | None) -> Allowance:
    seconds = startup_time or STARTUP_TIME
    return Allowance(seconds, f"took over {seconds:g} s off the clock (--startup-time)")


class AgentProcess:
    """A new process that runs `server`. A failure of the untrusted code in it raises Forfeit.

    `trusted` is loaded before memory is counted. A sandbox shows `mounts`.
    """

    def __init__(
        self,
        template: Template,
        server: type[Server],
        limits: Limits,
        trusted: Sequence[Any],
        mounts: Sequence[Mount],
    ) -> None:
        self._sandboxed = template.sandboxed
        self._child = template.start(server, trusted, mounts)
        self._channel = Channel(self._child.requests, self._child.replies, self._child.output)
        self._usage = Usage(self._child.family)
        self._memory = limits.memory or MEMORY
        self._start_up = start_up_allowance(limits.startup_time)
        self._baseline: float = float("inf")
        self._requests = self._resident_before = self._compiler_bytes = 0
        self._cpu_at_memory_check, self._compiling = -_CPU_TO_GROW, 0.0
        self._paused: list[psutil.Process] = []
        self.is_alive = True
        self._boot(trusted)

    def set_up(self, operation: str, *arguments: Any) -> Any:
        """Ask for something that is off the clock, but within the limit on start-up."""
        return self.ask(self._start_up, operation, *arguments)[0]

    def ask(self, allowance: Allowance, operation: str, *arguments: Any) -> tuple[Any, Timing]:
        """Call a method of the process's `Server`. Returns its result, and what the call took."""
        self._requests += 1
        request = protocol.encode_request((self._requests, operation, arguments))
        deadline = Deadline(allowance, self._usage)
        if self._paused:
            self._resume()
        try:
            self._channel.send(request)
            line = self._channel.receive(PERIOD)
            if not line or line in _NOTICES:
                line = self._wait(deadline, line)
            timing, lateness = deadline.end()
            if lateness:
                raise Forfeit("timeout", lateness)
            value = protocol.decode_reply(line, self._requests)
        except BaseException:
            self.close()
            raise
        if type(value) is Forfeit:
            raise value
        return value, timing

    def pause(self) -> None:
        """Stop it and its descendants until the next request, so that none thinks meanwhile."""
        if self._paused:  # Windows counts suspensions, and would want a resumption for each.
            return
        family = self._usage.family
        self._paused = [family.root, *family.find_descendants()]
        for process in self._paused:
            with suppress(psutil.Error):
                process.suspend()

    @property
    def has_gone(self) -> bool:
        """Whether it ended, or wrote a reply, while nothing was asked of it."""
        return self._channel.receive(0) is not None

    @property
    def has_barely_run(self) -> bool:
        """Whether it has done too little, since `is_bloated` was asked, to have changed much."""
        own, others, descendants = self._usage.last_cpu
        return own + others < self._cpu_at_memory_check + _CPU_TO_GROW and not descendants

    @property
    def is_bloated(self) -> bool:
        """Whether it holds so much memory that what it has left over could cost the next match."""
        own, others, _ = self._usage.last_cpu
        self._cpu_at_memory_check = own + others
        return self._usage.holds_more_than(self._baseline + self._memory * MEGABYTE / 2)

    def output(self) -> str | None:
        return self._channel.take_output()

    def kill(self) -> None:
        """Kill the process, from any thread. That frees a thread that is waiting in `ask`."""
        self._child.kill()

    def close(self, patience: float = 0) -> int:
        """End the process. Returns its exit status, or 0 if it was closed before."""
        if not self.is_alive:
            return 0
        self.is_alive = False
        status = self._child.close(patience)
        self._channel.close()
        return status

    def _boot(self, trusted: Sequence[Any]) -> None:
        try:
            self.ask(_BOOT, "boot", self._memory * MEGABYTE, *trusted)
        except Forfeit as failure:
            self.close()
            last_line = (self.output() or "").strip().rpartition("\n")[2]
            raise ArenaError(f"an agent's process failed: {failure.message} {last_line}") from None
        if self._is_under_bubblewrap:
            *helpers, python = self._child.family.root.children(recursive=True)
            self._usage = Usage(Family(python.pid, helpers=[each.pid for each in helpers]))
        self._baseline = self._usage.resident()

    @property
    def _is_under_bubblewrap(self) -> bool:
        return self._sandboxed and isinstance(self._child, Child)

    def _wait(self, deadline: Deadline, line: bytes | None) -> bytes:
        """The reply. Until it comes after `line`, the limits are checked every `PERIOD`."""
        check_at, is_compiling = 0.0, False
        while True:
            if line in _NOTICES:
                is_compiling = self._note_compiling(deadline, line == protocol.COMPILING)
            elif line:
                if is_compiling:
                    self._note_compiling(deadline, has_begun=False)
                return line
            if line == b"" or time.perf_counter() >= check_at:
                self._enforce(deadline, has_gone=line == b"", is_compiling=is_compiling)
                check_at = time.perf_counter() + PERIOD
            line = self._channel.receive(PERIOD)

    def _enforce(self, deadline: Deadline, *, has_gone: bool, is_compiling: bool) -> None:
        if has_gone or self._child.has_ended:  # A grandchild may be holding the pipe open.
            status = self.close(TIME_TO_EXIT)
            if self._is_under_bubblewrap and 128 < status < 128 + signal.NSIG:
                status = 128 - status  # That is how bubblewrap passes on a signal.
            raise Forfeit("crash", f"its process {describe_exit(status)}")
        if lateness := deadline.lateness():
            self._request_traceback()
            raise Forfeit("timeout", lateness)
        limit = self._baseline + self._memory * MEGABYTE
        if self._usage.holds_more_than(limit + (_COMPILER_BYTES if is_compiling else 0)):
            raise Forfeit("memory", f"used over {self._memory} MB (--memory)")

    def _note_compiling(self, deadline: Deadline, has_begun: bool) -> bool:
        """Stop or restart the clock. Returns whether it is stopped.

        Only the process says that it compiles. So the total is capped, and compiling during a
        move is written into the match's log or, in the sandbox, not believed.
        """
        is_move = deadline.allowance not in (self._start_up, _BOOT)
        if has_begun:
            if (is_move and self._sandboxed) or self._compiling > MAX_COMPILING:
                return False
            deadline.begin_compiling()
            self._resident_before = self._usage.resident()
            return True
        if seconds := deadline.end_compiling():
            grown = max(0, self._usage.resident() - self._resident_before)
            excused = min(grown, _COMPILER_BYTES - self._compiler_bytes)
            self._compiler_bytes += excused
            self._baseline += excused
            self._compiling += seconds
            if is_move:
                self._channel.output.write(f"[{seconds:.1f} s of compiling were off the clock]\n")
        return False

    def _resume(self) -> None:
        while self._paused:
            with suppress(psutil.Error):
                self._paused.pop().resume()

    def _request_traceback(self) -> None:
        output = self._channel.output
        printed, give_up_at = output.size, time.perf_counter() + _WAIT_FOR_DUMP
        with suppress(OSError):
            if sys.platform == "win32":
                windows.request_traceback(self._usage.family.root.pid)
            else:
                os.kill(self._usage.family.root.pid, signal.SIGUSR1)
            while output.size == printed and time.perf_counter() < give_up_at:
                self._channel.receive(PERIOD)
            time.sleep(_TIME_TO_DUMP)
