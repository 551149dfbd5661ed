"""A Python child process that never outlives its parent, and its side of the pipes."""

import atexit
import os
import secrets
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import IO, cast

from arena.api.errors import ArenaError
from arena.process import reaper

ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8:backslashreplace",
    "PYTHONUNBUFFERED": "1",
    # One core each, so that no agent thinks on its opponent's.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}

# Ctrl-C reaches the whole process group, but only the host should act on it.
_BOOTSTRAP = "import signal; signal.signal(2, signal.SIG_IGN); import {0}; {0}.main()"

_starting = threading.Lock()


class Child:
    """Runs `module.main()`, and talks to it through `requests` and `replies`.

    A `detached` child has no terminal, and what it prints arrives on `output`.
    """

    def __init__(self, module: str, *, detached: bool = False, wrapper: Sequence[str] = ()) -> None:
        self._mark = _new_mark()
        self._detached = detached
        try:
            with _starting:
                marks = {_reaper_mark(): "1", self._mark: "1"}
            self._process = subprocess.Popen(
                [*wrapper, sys.executable, "-P", "-c", _BOOTSTRAP.format(module)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if detached else None,
                env=os.environ | ENVIRONMENT | marks,
                start_new_session=detached,
            )
        except OSError as error:
            raise ArenaError(f"can't start a process: {error}", hint="try fewer --jobs") from error
        self.pid = self._process.pid
        self.requests = cast(IO[bytes], self._process.stdin)
        self.replies = cast(IO[bytes], self._process.stdout)
        self.output = cast(IO[bytes], self._process.stderr)

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def kill(self) -> None:
        """End it and all that it started. Any thread may call this, to free one that is reading."""
        reaper.sweep(self._mark)
        if self._detached and hasattr(os, "killpg"):
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
        self._process.kill()

    def close(self, patience: float = 0) -> int:
        """Kill it unless it ends within `patience` seconds. Returns its exit status."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
        self.kill()
        with suppress(OSError):
            self.requests.close()
        self.replies.close()
        return self._process.wait()


def describe_exit(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    return f"was ended by signal {-status} ({signal.strsignal(-status)})"


def take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """In the child: the requests and the replies, moved to where no `print` or `input` goes."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def _new_mark() -> str:
    return f"ARENA_MARK_{secrets.token_hex(8).upper()}"


@cache
def _reaper_mark() -> str:
    """Start this process's reaper, whose standard input ends when this process does."""
    mark = _new_mark()
    process = subprocess.Popen(
        [sys.executable, "-P", reaper.__file__, mark],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    atexit.register(process.communicate, b"\n")
    return mark
