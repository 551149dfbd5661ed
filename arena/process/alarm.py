"""Interrupts a worker's own thread, for code that runs there: the game, and unisolated agents."""

import _thread
import faulthandler
import os
import signal
import sys
import threading
from time import monotonic

from arena.process import watchdog
from arena.process.deadline import Deadline

_PERIOD = 0.5
_GRACE = 5.0
_TERMINAL = "CON" if os.name == "nt" else "/dev/tty"


class Overdue(BaseException):
    """Raised in the running code when its deadline has passed."""


class Alarm:
    """Holds the deadline of whatever runs now. It rings only after `install`."""

    def __init__(self) -> None:
        self.deadline: Deadline | None = None
        self.is_installed = False
        self._debugging = False
        self._longest = 0.0
        self._rang_at = self._armed_at = 0.0

    def install(self) -> None:
        """Take over this process's SIGINT, and its `breakpoint()`. Call it on the main thread."""
        self.is_installed = True
        signal.signal(signal.SIGINT, self._raise_if_due)
        sys.breakpointhook = self._debug
        watchdog.watch(self._check)

    def is_due(self) -> bool:
        deadline = self.deadline
        return deadline is not None and not self._debugging and deadline.has_passed()

    def _check(self) -> None:
        now, deadline = monotonic(), self.deadline
        seconds = 0 if deadline is None else deadline.seconds
        if self.is_due():
            if now > self._rang_at + _PERIOD:
                self._rang_at = now
                _interrupt_main_thread()
        elif not self._debugging and (now > self._armed_at + _PERIOD or seconds > self._longest):
            # Native code may ignore the signal, and starve this thread too. Then this timer, which
            # needs no interpreter, is not put off again, and ends the worker.
            self._armed_at, self._longest = now, max(self._longest, seconds)
            faulthandler.dump_traceback_later(self._longest + _GRACE, exit=True, file=2)

    def _raise_if_due(self, *_: object) -> None:
        if self.is_due():
            raise Overdue

    def _debug(self, *_: object, **__: object) -> None:
        """The worker's standard input is taken, so the debugger opens the terminal itself."""
        import pdb
        from pathlib import Path

        self._debugging = True
        faulthandler.cancel_dump_traceback_later()
        keys, screen = Path(_TERMINAL).open(), Path(_TERMINAL).open("w", buffering=1)  # noqa: SIM115
        pdb.Pdb(stdin=keys, stdout=screen).set_trace(sys._getframe(1))


def _interrupt_main_thread() -> None:
    if hasattr(signal, "pthread_kill"):  # A real signal also ends a sleep.
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
    else:
        _thread.interrupt_main()


alarm = Alarm()
