"""A Python child process that never outlives its parent, and its side of the pipes."""

import atexit
import os
import secrets
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import cache
from typing import IO, Any, cast

from arena.api.errors import ArenaError
from arena.process import family, reaper
from arena.process.family import Family

if sys.platform == "win32":
    from arena.process import windows

ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8:backslashreplace",
    "PYTHONUNBUFFERED": "1",
    # One core each, so that no agent thinks on its opponent's.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    # What Numba caches names a drop-in's private package, which `python agent.py` can't import.
    "NUMBA_CACHE_DIR": "__pycache__/arena",
}
_BOOTSTRAP = (
    # Ctrl-C reaches the whole process group, but only the host should act on it.
    "import gc, signal; signal.signal(2, signal.SIG_IGN); "
    # At its default the collector takes a fifth of the time of the imports.
    "gc.set_threshold(20_000); import {0}; {0}.main()"
)

# Windows ignores `start_new_session`. There a new group is deaf to Ctrl-C, and a process that has
# no console outlasts the closing of the window.
_NEW_PROCESS_GROUP = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
_NO_CONSOLE = getattr(subprocess, "DETACHED_PROCESS", 0)
_FIRST_WINDOWS_FAULT = 0xC000_0000

MARK = "ARENA_MARK_"
TIME_TO_EXIT = 0.5
"""The seconds to wait for the exit status of a process that has closed its pipe."""

is_child = False


class Child:
    """Runs `module.main()`, and talks to it through `requests` and `replies`.

    A `detached` child has no terminal, and what it prints arrives on `output`. `wrapper` goes
    before the command, and `streams` replace the pipes, as `subprocess.Popen` takes them.
    """

    def __init__(
        self,
        module: str,
        *,
        detached: bool = False,
        wrapper: Sequence[str] = (),
        streams: Mapping[str, Any] = {},
    ) -> None:
        self._detached = detached
        mark, pipe = _new_mark(), subprocess.PIPE
        pipes: dict[str, Any] = {
            "stdin": pipe,
            "stdout": pipe,
            "stderr": pipe if detached else None,
        }
        output = None
        try:
            with family.lock, ExitStack() as theirs:
                if sys.platform == "win32" and detached:
                    output, printing = windows.output_pipe()
                    pipes["stderr"] = theirs.enter_context(printing)
                self._process = _start_python(
                    ["-c", _BOOTSTRAP.format(module)],
                    child_environment() | {mark: "1"},
                    wrapper,
                    start_new_session=detached,
                    creationflags=_NEW_PROCESS_GROUP if detached else 0,
                    **pipes | dict(streams),
                )
                self.family = Family(self._process.pid, mark)
        except OSError as error:
            raise cannot_start(error) from error
        self.requests = cast(IO[bytes], self._process.stdin)
        self.replies = cast(IO[bytes], self._process.stdout)
        self.output = cast(IO[bytes], output or self._process.stderr)

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def kill(self) -> None:
        """End it and all that it started. Any thread may call this, to free one that is reading."""
        self.family.find_descendants()  # While they still have their parents.
        self._process.kill()
        self.family.kill_descendants()

    def close(self, patience: float = 0) -> int:
        """Kill it unless it ends within `patience` seconds. Returns its exit status."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
        self.kill()
        self.family.close()
        if not self._detached:  # Otherwise the pipes are a `Channel`'s, which has more to read.
            with suppress(OSError):
                self.requests.close()
            self.replies.close()
        return self._process.wait()


def child_environment() -> dict[str, str]:
    # A leftover `arena.run` in a submission must not write to the instructor's database.
    inherited = {name: value for name, value in os.environ.items() if name != "ARENA_DB"}
    return inherited | ENVIRONMENT | _reaper_mark()


def cannot_start(error: OSError) -> ArenaError:
    return ArenaError(f"can't start a process: {error}", hint="try fewer --jobs")


def describe_exit(status: int) -> str:
    if status >= _FIRST_WINDOWS_FAULT:
        return f"was ended by Windows (status {status:#x})"
    if status >= 0:
        return f"exited with status {status}"
    return f"was ended by signal {-status} ({signal.strsignal(-status)})"


def take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """In the child: the requests and the replies, moved to where no `print` or `input` goes."""
    global is_child
    is_child = True
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def _start_python(
    arguments: Sequence[str], environment: dict[str, str], wrapper: Sequence[str] = (), **how: Any
) -> "subprocess.Popen[bytes]":
    """Start the interpreter itself, so that it is the process that is measured and killed.

    On Windows a virtual environment's `python.exe` only launches it. `multiprocessing` goes round
    the launcher in the same way.
    """
    python = sys.executable
    if sys.platform == "win32" and sys.prefix != sys.base_prefix:
        environment = environment | {"__PYVENV_LAUNCHER__": python}
        python = sys._base_executable  # type: ignore[attr-defined]
    return subprocess.Popen([*wrapper, python, "-P", *arguments], env=environment, **how)


def _new_mark() -> str:
    return f"{MARK}{secrets.token_hex(8).upper()}"


@cache
def _reaper_mark() -> dict[str, str]:
    """Start a reaper, whose standard input ends when this process does.

    A child needs none: its parent ends its descendants, or else the host's reaper does.
    """
    if is_child:
        return {}
    mark = _new_mark()
    process = _start_python(
        [reaper.__file__, mark],
        dict(os.environ),
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=_NO_CONSOLE,
    )
    Family(process.pid)  # So that it counts as no agent's.
    atexit.register(process.communicate, b"\n")
    return {mark: "1"}
