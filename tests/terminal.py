"""Runs the `arena` command as a user does, in a folder of the test's own."""

import io
import json
import logging
import os
import signal
import sqlite3
import subprocess
import sys
import textwrap
from contextlib import chdir, closing, nullcontext, redirect_stderr, redirect_stdout
from unittest.mock import patch

from arena import cli
from arena.executors.local import in_process
from tests.levels import IS_WINDOWS

OWN_TERMINAL = (
    {"creationflags": subprocess.CREATE_NO_WINDOW} if IS_WINDOWS else {"start_new_session": True}
)
"""How to start a command for `press_ctrl_c`."""
_CTRL_C = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1])) and kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""


def press_ctrl_c(process):
    """As a terminal does, to every process that it holds."""
    if IS_WINDOWS:
        subprocess.run([sys.executable, "-c", _CTRL_C, str(process.pid)], check=True)
    else:
        os.killpg(process.pid, signal.SIGINT)


class Terminal:
    def __init__(self, folder, *, has_workers=False):
        self.folder = folder
        self._executor = nullcontext if has_workers else in_process

    def __call__(self, *words, status=0):
        """Run a command in this process, to save start-up. Agent processes are still real."""
        out, err, log = io.StringIO(), io.StringIO(), logging.getLogger("arena")
        with (
            self._executor(),
            chdir(self.folder),
            redirect_stdout(out),
            redirect_stderr(err),
            patch.object(sys, "argv", ["arena", *map(str, words)]),
            patch.multiple(log, handlers=[], propagate=True),
        ):
            try:
                cli.main()
            except SystemExit as stop:
                done = subprocess.CompletedProcess(words, stop.code, out.getvalue(), err.getvalue())
        assert done.returncode == status, done.stderr + done.stdout
        return done

    def rows(self, *words, status=0):
        return json.loads(self(*words, "--format", "json", status=status).stdout)

    def error(self, *words, status=2):
        """The one line that a refused command ends with."""
        done = self(*words, status=status)
        assert "Traceback" not in done.stderr and "ARENA_DEBUG" not in done.stderr
        last = done.stderr.splitlines()[-1]
        assert last.startswith("error: ")
        return last

    def start(self, *words, env=None, **how):
        """Run a command as a real process, for signals and for what only a fresh one shows."""
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "arena", *map(str, words)],
            cwd=self.folder,
            env=os.environ | (env or {}),
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"} | how,
        )

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    def sql(self, query, db="arena.db"):
        """Plain sqlite3, so that what is stored is not judged by the code that stored it."""
        with closing(sqlite3.connect(self.folder / db, timeout=30)) as connection, connection:
            return connection.execute(query).fetchall()
