"""Starts agents' processes: by forking a template where that is safe, and otherwise afresh."""

import json
import os
import pickle
import re
import socket
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from arena.process import family, sandbox
from arena.process.child import Child, cannot_start, child_environment
from arena.process.deadline import MAX_COMPILING, PERIOD
from arena.process.family import Family
from arena.process.server import Server
from arena.process.spare import Spare

START_METHOD = "ARENA_START_METHOD"
"""The environment variable that turns forking off, when it is `spawn`."""
_KILLED = -9
_READ_AT_START = re.compile(r"PYTHON|ARENA_(?!DB)|PATH$|LD_|XDG_|HOME$")

_spares: list[Spare] = []


def keep_spare_template() -> None:
    """Fork this process's first template now. Call it before the process is told any secret."""
    if _may_fork() and psutil.Process().num_threads() == 1:
        with suppress(OSError):  # A template that starts afresh will meet it again, and report it.
            _spares.append(Spare())


def _may_fork() -> bool:
    """macOS's system libraries are not safe to fork, and Windows can't."""
    return sys.platform == "linux" and os.environ.get(START_METHOD) != "spawn"


class Template:
    """Starts processes that run a `Server`. Several threads may share it."""

    def __init__(self, *, sandboxed: bool) -> None:
        self.sandboxed = sandboxed
        self.can_fork = _may_fork()
        self._process: tuple[Child | Spare, socket.socket] | None = None

    def start(
        self, server: type[Server], trusted: Sequence[Any], mounts: Sequence[sandbox.Mount]
    ) -> "Child | Fork":
        """A new process. `trusted` goes to `Server.preload`, and a sandbox shows `mounts`."""
        wrapper = sandbox.command(mounts) if self.sandboxed else []
        with family.lock:
            if self.can_fork and (fork := self._fork(server, trusted, wrapper)):
                return fork
        return Child(server.__module__, detached=True, wrapper=wrapper)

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

    def _fork(
        self, server: type[Server], trusted: Sequence[Any], wrapper: Sequence[str]
    ) -> "Fork | None":
        try:
            requests, replies, output = os.pipe(), os.pipe(), os.pipe()
        except OSError as error:
            raise cannot_start(error) from error
        theirs, ours = [requests[0], replies[1], output[1]], [requests[1], replies[0], output[0]]
        was_running = self._process is not None
        self._process = self._process or self._start_template()
        surroundings = None if self.sandboxed else (child_environment(), str(Path.cwd()))
        pids = self._ask("fork", server, trusted, wrapper, surroundings, pipes=theirs)
        for pipe in theirs if pids else (*theirs, *ours):
            os.close(pipe)
        if pids:
            return Fork(self, pids, ours)
        self.can_fork = was_running and self._process is None  # If it was killed, start another.
        return None

    def _start_template(self) -> tuple[Child | Spare, socket.socket]:
        child: Child | Spare
        if _spares and not self.sandboxed:
            child = _spares.pop()
            control = child.control
        else:
            child, control = self._start_afresh()
        control.settimeout(MAX_COMPILING)
        if pid := control.recv(2**10):  # In the sandbox, the child itself is only bubblewrap.
            child.family.add_helper(int(pid))
        return child, control

    def _start_afresh(self) -> tuple[Child, socket.socket]:
        control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            streams = {"stdin": theirs, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            wrapper = sandbox.template_command() if self.sandboxed else ()
            child = Child("arena.process.forking", detached=True, wrapper=wrapper, streams=streams)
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


_shared: dict[bool, tuple[dict[str, str], Template]] = {}
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_shared.clear)
    os.register_at_fork(after_in_child=_spares.clear)


def shared_template(*, sandboxed: bool) -> Template:
    """This process's template for installed code. It lasts, so that a later run starts at once."""
    settings = {name: value for name, value in os.environ.items() if _READ_AT_START.match(name)}
    with family.lock:
        if known := _shared.get(sandboxed):
            if known[0] == settings and known[1].can_fork:
                return known[1]
            known[1].close()
        _shared[sandboxed] = settings, Template(sandboxed=sandboxed)
        return _shared[sandboxed][1]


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
