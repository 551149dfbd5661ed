"""A worker's spare template: a fork of the worker, made before the worker is told anything.

Agents' processes then have Python at the same addresses as their referee. The processor's caches
and branch predictor serve both, so a move costs an eighth less, and one interpreter fewer starts.
"""

import os
import socket
from typing import NoReturn

from arena.process.family import Family


class Spare:
    """Make it while this process has one thread, no secret and no file open but the standard three.

    It is used as a template's `Child` is.
    """

    def __init__(self) -> None:
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.family = Family(os.fork() or self._become_template(theirs))

    def close(self) -> None:
        self.family.find_descendants()  # While they still have their parents.
        self.family.root.kill()
        self.family.kill_descendants()
        self.family.root.wait()

    def _become_template(self, theirs: socket.socket) -> NoReturn:
        try:
            from arena.process import forking  # Only Linux can import it.

            os.setsid()
            with self.control, theirs, open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(theirs.fileno(), 0)
                os.dup2(nowhere.fileno(), 1)
                os.dup2(nowhere.fileno(), 2)
            forking.main()
        finally:
            os._exit(1)
