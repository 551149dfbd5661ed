"""Interrupts a worker's own thread, for code that runs there: the game, and unisolated agents."""

import faulthandler
import os
import signal
import sys
import threading
import time
from functools import cached_property

from arena.process import compiling
from arena.process.deadline import PERIOD, Allowance, Deadline
from arena.process.family import Family
from arena.process.usage import Usage

_RING_PERIOD = 0.5
_GRACE = 5.0
_TERMINAL = "CON" if os.name == "nt" else "/dev/tty"


class Overdue(BaseException):
    """Raised in the running code when its deadline has passed."""


class Alarm:
    """Watches whatever runs now. It rings only after `install`."""

    def __init__(self) -> None:
        self.deadline: Deadline | None = None
        """Set this while an agent runs."""
        self.game_step: list[float] | None = None
        """Set this to a new list of the seconds allowed, each time the game is to do some work.

        That happens at every move, so its deadline is made only if the work lasts until a check.
        """
        self.is_installed = self.is_debugging = False
        self._step: tuple[list[float], Deadline] | None = None
        self._overdue: tuple[object, str] | None = None
        self._is_compiling = False
        self._longest = self._rang_at = self._armed_at = 0.0
        compiling.listeners.append(self._note_compiling)

    def install(self) -> None:
        """Take over this process's SIGINT, and its `breakpoint()`. Call it on the main thread."""
        self.is_installed = True
        signal.signal(signal.SIGINT, self._raise_if_due)
        sys.breakpointhook = self._debug
        threading.Thread(target=self._watch, name="watchdog", daemon=True).start()

    def begin_match(self) -> None:
        """Outside a worker, the processes that run already are the caller's, and no agent's."""
        if not self.is_installed:
            self._usage.disown_descendants()

    def new_deadline(self, allowance: Allowance) -> Deadline:
        return Deadline(allowance, self._usage, self.is_installed, is_continued=False)

    def kill_processes_of(self, deadline: Deadline) -> None:
        """End what an overdue call has started, or the next agent would be charged for it."""
        if self.is_installed:
            self._usage.family.kill_descendants(spared=deadline.descendants_before)

    def lateness(self) -> str | None:
        """Why the code that runs now is overdue, if the watchdog has found that it is."""
        running, overdue = self.deadline or self.game_step, self._overdue
        return overdue[1] if overdue and overdue[0] is running else None

    @cached_property
    def _usage(self) -> Usage:
        return Usage(Family(os.getpid()))

    def _watch(self) -> None:
        while not self.is_debugging:
            self._check()
            time.sleep(PERIOD if self.deadline else 2 * PERIOD)

    def _check(self) -> None:
        now, agents, step = time.monotonic(), self.deadline, self.game_step
        deadline = agents or (step and self._deadline_of(step))
        is_new = not deadline or deadline.age() < PERIOD
        if deadline and not is_new and (lateness := self.lateness() or deadline.lateness()):
            self._overdue = agents or step, lateness
            if now > self._rang_at + _RING_PERIOD:
                self._rang_at = now
                _interrupt_main_thread()
            return
        seconds = deadline.allowance.seconds if deadline else 0
        is_stale = now > self._armed_at + _RING_PERIOD or seconds > self._longest
        if is_stale and not (self.is_debugging or self._is_compiling):
            # Native code may ignore the signal, and starve this thread too. Then this timer, which
            # needs no interpreter, is not put off again, and ends the worker.
            self._armed_at, self._longest = now, max(self._longest, seconds)
            faulthandler.dump_traceback_later(self._longest + _GRACE, exit=True, file=2)

    def _deadline_of(self, step: list[float]) -> Deadline:
        if self._step is None or self._step[0] is not step:
            self._step = step, self.new_deadline(Allowance(step[0], "the game took too long"))
        return self._step[1]

    def _note_compiling(self, is_compiling: bool) -> None:
        self._is_compiling, deadline = is_compiling, self.deadline
        if is_compiling and self.is_installed:
            faulthandler.cancel_dump_traceback_later()
        if deadline and is_compiling:
            deadline.begin_compiling()
        elif deadline:
            deadline.end_compiling()

    def _raise_if_due(self, *_: object) -> None:
        if not self.is_debugging and self.lateness():
            raise Overdue

    def _debug(self, *_: object, **__: object) -> None:
        """The worker's standard input is taken, so the debugger opens the terminal itself."""
        import pdb
        from pathlib import Path

        self.is_debugging = True
        faulthandler.cancel_dump_traceback_later()
        keys, screen = Path(_TERMINAL).open(), Path(_TERMINAL).open("w", buffering=1)  # noqa: SIM115
        pdb.Pdb(stdin=keys, stdout=screen).set_trace(sys._getframe(1))


def _interrupt_main_thread() -> None:
    """Send the main thread a real signal, which also ends a sleep."""
    if hasattr(signal, "pthread_kill"):
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
    else:
        signal.raise_signal(signal.SIGINT)


alarm = Alarm()
