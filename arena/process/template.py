"""Starts agents' processes: by forking a template where that is safe, and otherwise afresh."""

import json
import os
import pickle
import socket
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from arena.api.errors import ArenaError
from arena.process import family, sandbox
from arena.process.child import Child
from arena.process.deadline import MAX_COMPILING, PERIOD
from arena.process.family import Family
from arena.process.server import Server

START_METHOD = "ARENA_START_METHOD"
"""The environment variable that turns forking off, when it is `spawn`."""
_KILLED = -9


class Template:
    """Starts processes that run one kind of server. Several threads may share it."""

    def __init__(self, server: type[Server], *, sandboxed: bool) -> None:
        self.sandboxed = sandboxed
        self._server = server
        # macOS's system libraries are not safe to fork, and Windows can't.
        self.can_fork = sys.platform == "linux" and os.environ.get(START_METHOD) != "spawn"
        self._process: tuple[Child, socket.socket] | None = None

    def start(self, trusted: Sequence[Any], mounts: Sequence[Path]) -> "Child | Fork":
        """A new process. `trusted` goes to `Server.preload`, and a sandbox shows `mounts`."""
        wrapper = sandbox.command(mounts) if self.sandboxed else []
        with family.lock:
            if self.can_fork and (fork := self._fork(trusted, wrapper)):
                return fork
        return Child(self._server.__module__, detached=True, wrapper=wrapper)

    def reap(self, pid: int) -> int:
        """The exit status of a fork that was killed. What it left to the template is ended too."""
        with family.lock:
            if self._process is None:
                return _KILLED
            self._process[0].family.kill_descendants()
            status = self._ask("reap", pid)
        return _KILLED if status is None else int(status)

    def close(self) -> None:
        with family.lock:
            if self._process:
                (child, control), self._process = self._process, None
                control.close()
                child.close()

    def _fork(self, trusted: Sequence[Any], wrapper: Sequence[str]) -> "Fork | None":
        try:
            requests, replies, output = os.pipe(), os.pipe(), os.pipe()
        except OSError as error:
            raise ArenaError(f"can't start a process: {error}", hint="try fewer --jobs") from error
        theirs, ours = [requests[0], replies[1], output[1]], [requests[1], replies[0], output[0]]
        was_running = self._process is not None
        self._process = self._process or self._start_template()
        pids = self._ask("fork", self._server, trusted, wrapper, pipes=theirs)
        for pipe in theirs if pids else (*theirs, *ours):
            os.close(pipe)
        if pids:
            return Fork(self, pids, ours)
        self.can_fork = was_running and self._process is None  # If it was killed, start another.
        return None

    def _start_template(self) -> tuple[Child, socket.socket]:
        control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        control.settimeout(MAX_COMPILING)
        with theirs:
            streams = {"stdin": theirs, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            wrapper = sandbox.template_command() if self.sandboxed else ()
            child = Child("arena.process.forking", detached=True, wrapper=wrapper, streams=streams)
        if pid := control.recv(2**10):  # In the sandbox, the child itself is only bubblewrap.
            child.family.add_helper(int(pid))
        return child, control

    def _ask(self, *request: Any, pipes: Sequence[int] = ()) -> Any:
        """The template's reply. If it gives none it is closed, and the reply is None."""
        assert self._process is not None
        control = self._process[1]
        try:
            socket.send_fds(control, [pickle.dumps(request)], pipes)
            return json.loads(control.recv(2**10))
        except BaseException as error:
            self.close()
            if isinstance(error, OSError | ValueError):
                return None
            raise


class Fork:
    """A process that a template has forked. It is used as a `Child` is."""

    def __init__(self, template: Template, pids: Sequence[int], pipes: Sequence[int]) -> None:
        self._template = template
        self.family = Family(pids[0], helpers=pids[1:])
        modes = zip(pipes, ("wb", "rb", "rb"), strict=True)
        self.requests, self.replies, self.output = (os.fdopen(*each, 0) for each in modes)

    @property
    def has_ended(self) -> bool:
        with suppress(psutil.Error):
            return bool(self.family.root.status() == psutil.STATUS_ZOMBIE)
        return True

    def kill(self) -> None:
        with suppress(psutil.Error):
            self.family.root.kill()
        self.family.kill_descendants()

    def close(self, patience: float = 0) -> int:
        give_up_at = time.monotonic() + patience
        while time.monotonic() < give_up_at and not self.has_ended:
            time.sleep(PERIOD / 10)
        self.kill()
        return self._template.reap(self.family.root.pid)
