"""The program of a template: it loads trusted code, and forks a process for each request.

It is a fresh interpreter, or a fork of one. It never sees a seed or a move, so a fork inherits no
secret.
"""

import gc
import io
import json
import os
import pickle
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NoReturn

from arena.process import namespaces
from arena.process.child import MARK
from arena.process.server import Server, serve

MAX_MESSAGE = 2**20
_PIPES = 3
_STATUS_UNKNOWN = -9


class _Forker:
    def __init__(self, control: socket.socket) -> None:
        self._control = control
        self._statuses: dict[int, int | None] = {}
        self._sandboxes: dict[int, int] = {}
        """For each sandboxed fork, a pipe. Closing it ends the sandbox, and all that runs there."""

    def fork(
        self,
        pipes: Sequence[int],
        server: type[Server],
        trusted: Sequence[Any],
        wrapper: Sequence[str],
        surroundings: tuple[dict[str, str], str] | None,
    ) -> list[int] | None:
        """The new process's id, and those of its sandbox. None if it can't be forked safely.

        `surroundings` are the host's environment and folder, which may have changed.
        """
        try:
            if surroundings:
                _adopt(*surroundings)
            server.preload(*trusted)
            if len(os.listdir("/proc/self/task")) > 1:  # noqa: PTH208
                return None  # Another thread may hold a lock, which a fork could never take.
            gc.freeze()  # A collection in a fork would otherwise copy every page of objects.
            pids = self._fork_in(wrapper, pipes, server) if wrapper else [self._fork(pipes, server)]
        except Exception:  # A process that is started afresh will meet it again, and report it.
            return None
        self._statuses[pids[0]] = None
        return pids

    def reap(self, _: Sequence[int], pid: int) -> int:
        """The exit status of a fork that has been killed."""
        if pid in self._sandboxes:
            os.close(self._sandboxes.pop(pid))
        with suppress(ChildProcessError):
            while True:  # Adopted orphans are reaped too.
                ended, status = os.waitpid(-1, 0 if self._statuses[pid] is None else os.WNOHANG)
                if not ended:
                    break
                if ended in self._statuses:
                    self._statuses[ended] = os.waitstatus_to_exitcode(status)
        found = self._statuses.pop(pid)
        return _STATUS_UNKNOWN if found is None else found

    def _fork(self, pipes: Sequence[int], server: type[Server]) -> int:
        return os.fork() or self._become(server, pipes)

    def _fork_in(
        self, wrapper: Sequence[str], pipes: Sequence[int], server: type[Server]
    ) -> list[int]:
        """bubblewrap builds the sandbox around `cat`, which holds it open, and a fork joins it."""
        lifeline, bubblewrap, holder = _open_sandbox(wrapper)
        reading, writing = os.pipe()
        if not (between := os.fork()):
            try:
                os.close(reading)
                os.close(lifeline)
                namespaces.join(holder)
                os.chdir("/tmp")
                if pid := os.fork():
                    os.write(writing, str(pid).encode())
                else:
                    os.close(writing)
                    self._become(server, pipes)
            finally:
                os._exit(0)
        os.close(writing)
        os.waitpid(between, 0)
        with os.fdopen(reading) as reported:
            text = reported.read()
        if not text:
            os.close(lifeline)
            raise OSError("can't join the sandbox")
        self._sandboxes[int(text)] = lifeline
        return [int(text), bubblewrap, holder]

    def _become(self, server: type[Server], pipes: Sequence[int]) -> NoReturn:
        try:
            os.setsid()
            namespaces.adopt_orphans()
            for standard, pipe in enumerate(pipes):
                os.dup2(pipe, standard)
            for inherited in (self._control.detach(), *pipes, *self._sandboxes.values()):
                os.close(inherited)
            sys.stdout = sys.__stdout__ = _standard_stream(1, "<stdout>")  # type: ignore[misc]
            sys.stderr = sys.__stderr__ = _standard_stream(2, "<stderr>")  # type: ignore[misc]
            serve(server())
        finally:
            os._exit(1)


def _standard_stream(descriptor: int, name: str) -> io.TextIOWrapper:
    """The template's own remembers that its file could seek, so `reconfigure` would seek a pipe."""
    file = io.FileIO(descriptor, "w", closefd=False)
    file.name = name
    stream = io.TextIOWrapper(file, "utf-8", "backslashreplace", write_through=True)
    vars(stream)["mode"] = "w"
    return stream


def _adopt(environment: dict[str, str], folder: str) -> None:
    for name in os.environ.keys() - environment.keys():
        if not name.startswith(MARK):
            del os.environ[name]
    os.environ.update(environment)
    os.chdir(folder)


def _open_sandbox(wrapper: Sequence[str]) -> tuple[int, int, int]:
    """A pipe to the sandbox's first process, and the ids of bubblewrap and of that process."""
    reading, writing = os.pipe()
    command = [*wrapper, "--as-pid-1", "--info-fd", str(writing), "cat"]
    pipe = subprocess.PIPE
    with os.fdopen(reading) as info:
        try:
            process = subprocess.Popen(command, 0, stdin=pipe, stdout=pipe, pass_fds=[writing])
        finally:
            os.close(writing)
        assert process.stdin and process.stdout
        process.returncode = 0  # `reap` waits for it, so `subprocess` must not.
        with process.stdin, process.stdout:
            process.stdin.write(b".")
            if not process.stdout.read(1):  # The echo shows that every mount is in place.
                raise OSError("bubblewrap failed")
            holder = json.loads(os.read(info.fileno(), 2**16))["child-pid"]
            return os.dup(process.stdin.fileno()), process.pid, holder


def main() -> None:
    control = socket.socket(fileno=os.dup(0))
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    namespaces.adopt_orphans()
    forker = _Forker(control)
    control.send(str(os.getpid()).encode())
    while True:
        message, pipes, _, _ = socket.recv_fds(control, MAX_MESSAGE, _PIPES)
        if not message:
            os._exit(0)
        operation, *arguments = pickle.loads(message)
        reply = getattr(forker, operation)(pipes, *arguments)
        for pipe in pipes:
            os.close(pipe)
        control.send(json.dumps(reply).encode())
