"""A program's process. Threads read its output, since Windows can't poll a pipe."""

import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO

import psutil

from arena.api.errors import ArenaError, UsageError
from arena.process.child import TIME_TO_EXIT, child_environment, describe_exit
from arena.process.forfeit import Forfeit
from arena.process.protocol import MAX_REPLY
from arena.programs import lines
from arena.text.commands import split_command

FLUSH = "if it has answered, it must end the line and flush its output"

_ANSWERS = ("ready", "info", "move")
_FIRST_LOOK, _LONGEST_WAIT = 0.01, 0.5
_WAITING_FOR_ANOTHER = ("pipe_read", "do_wait")
"""Linux's names for where a thread waits for a pipe, and for a child."""


def find_command(command: str, folder: Path) -> list[str]:
    """The program's path, and its arguments. A path with spaces in it needs no quotes."""
    is_one_path = os.path.isfile(folder / command)  # noqa: PTH113
    try:
        words = [command] if is_one_path else split_command(command)
    except ValueError as error:
        raise UsageError(f"can't read the command {command[:100]!r}: {error}") from None
    first, *arguments = words or [""]
    own = folder / Path(first).expanduser()
    is_bare = os.path.basename(first) == first  # noqa: PTH119
    if os.name == "nt" and os.path.isfile(built := f"{own}.exe"):  # noqa: PTH113
        own = Path(built)  # Before Python 3.12, `which` adds no suffix to a path.
    if program := (is_bare and shutil.which(first)) or shutil.which(own):
        return [os.fspath(program), *arguments]
    if os.path.isfile(own):  # noqa: PTH113
        hint = "put its interpreter before it"
        if os.name == "posix":
            hint = f"make it so with chmod +x, or {hint}"
        raise UsageError(f"{own.name} is not executable", hint=hint)
    raise UsageError(f"there is no program {first[:100]!r}", hint="install it, or give its path")


class Process:
    """A running program. Its standard error, and any line that is no answer, go to `sys.stderr`."""

    def __init__(self, command: Sequence[str], folder: Path) -> None:
        environment = child_environment()
        del environment["PYTHONUNBUFFERED"]  # It must buffer as it does for its author.
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder, env=environment
            )
        except OSError as error:
            raise _cannot_run(folder / command[0], error) from None
        self._log, self._last_logged, self._last_stray = sys.stderr, "", ""
        self._answers: SimpleQueue[tuple[str, str] | None] = SimpleQueue()
        self._reader = threading.Thread(target=self._read_answers, daemon=True)
        self._logger = threading.Thread(target=self._read_log, daemon=True)
        self._reader.start()
        self._logger.start()

    def send(self, texts: Iterable[str]) -> None:
        assert self._process.stdin
        self._last_stray = ""
        with suppress(OSError):  # It has ended, as `answers` will find.
            self._process.stdin.write("".join(texts).encode(errors="replace"))
            self._process.stdin.flush()

    def answers(self, awaited: str) -> Iterator[tuple[str, str]]:
        """Each answer's first word and the rest. The referee ends a wait that takes too long."""
        wait, was_stuck = _FIRST_LOOK, False
        while True:
            try:
                answer = self._answers.get(timeout=wait)
            except Empty:
                is_stuck = self._is_stuck()
                if is_stuck and was_stuck:
                    problem = f"the program waits for input, but its `{awaited}` has not arrived"
                    if self._last_stray:
                        problem += f"; it last wrote {self._last_stray[:80]!r}, which is no answer"
                    raise Forfeit("timeout", f"{problem}; {FLUSH}") from None
                wait = _FIRST_LOOK if is_stuck else min(2 * wait, _LONGEST_WAIT)
                was_stuck = is_stuck
                continue
            if answer is None:
                raise Forfeit("crash", self._how_it_ended(awaited))
            yield answer

    def close(self, *, patiently: bool = False) -> None:
        """End it and all that it started: if `patiently`, after it has had time to exit."""
        assert self._process.stdin
        if patiently:
            with suppress(OSError):
                self._process.stdin.close()
            self._reader.join(TIME_TO_EXIT)
        if self._reader.is_alive():
            for each in self._family():
                with suppress(psutil.Error):
                    each.kill()
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()
        for thread in {self._reader, self._logger} - {threading.current_thread()}:
            thread.join(TIME_TO_EXIT)

    def _read_answers(self) -> None:
        for text in _lines(self._process.stdout):
            if (answer := lines.split(text))[0] in _ANSWERS:
                self._answers.put(answer)
            else:
                self._log.write(text)
                self._last_stray = text.strip() or self._last_stray
        self._answers.put(None)

    def _read_log(self) -> None:
        for text in _lines(self._process.stderr):
            self._log.write(text)
            self._last_logged = text.strip() or self._last_logged

    def _how_it_ended(self, awaited: str) -> str:
        try:
            ending = describe_exit(self._process.wait(TIME_TO_EXIT))
        except subprocess.TimeoutExpired:
            ending = "closed its output"
        self._logger.join(TIME_TO_EXIT)
        last_said = self._last_logged and f"; it last said: {self._last_logged[:200]}"
        return f"the program {ending} before its `{awaited}`{last_said}"

    def _is_stuck(self) -> bool:
        """Whether it waits for the arena, which waits for it. Only Linux tells."""
        if not _only_waits(self._process.pid):
            return False
        reader = Path(f"/proc/self/task/{self._reader.native_id}")
        are_waiting = all(_only_waits(each.pid) for each in self._family()) and _waits(reader)
        return are_waiting and self._answers.empty()

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            root = psutil.Process(self._process.pid)
            return [*root.children(recursive=True), root]
        return []


def _cannot_run(program: Path, error: OSError) -> ArenaError:
    cause, hint = error.strerror, "check its #! line, or that it was built for this machine"
    with suppress(OSError), program.open("rb") as file:
        if (first := file.readline(MAX_REPLY)).startswith(b"#!") and first.endswith(b"\r\n"):
            cause, hint = "its #! line ends in CRLF", "save it with Unix line endings"
    return ArenaError(f"can't run {program.name}: {cause}", hint=hint)


def _lines(pipe: IO[bytes] | None) -> Iterator[str]:
    """A line that is too long comes in pieces."""
    assert pipe
    with pipe:
        while data := pipe.readline(MAX_REPLY):
            yield data.decode(errors="replace")


def _only_waits(pid: int) -> bool:
    with suppress(OSError):
        return all(map(_waits, Path(f"/proc/{pid}/task").iterdir()))
    return False


def _waits(thread: Path) -> bool:
    with suppress(OSError):
        return (thread / "wchan").read_text("ascii").endswith(_WAITING_FOR_ANOTHER)
    return False
