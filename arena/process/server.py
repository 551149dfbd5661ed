"""The other side of an `AgentProcess`: reads requests, calls a server's methods, and replies."""

import faulthandler
import os
import pickle
import random
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.process import protocol
from arena.process.child import take_pipes
from arena.process.forfeit import Forfeit

# Libraries reserve far more than they touch, so the kernel's limit is only a backstop for the
# watchdog's, against one allocation that would swamp the machine.
_RESERVED = 2**30


class Server:
    """Each public method of a subclass is an operation that `AgentProcess.ask` can name."""

    def __init__(self) -> None:
        self._output = os.dup(2)

    def boot(self, game: Any, memory: int) -> None:
        """Limit this process's memory to about `memory` bytes more than it has now."""
        if sys.platform == "linux":
            import resource

            data_pages = int(Path("/proc/self/statm").read_text().split()[5])
            most = data_pages * resource.getpagesize() + 2 * memory + _RESERVED
            with suppress(ValueError, OSError):  # A lower limit is already in force.
                resource.setrlimit(resource.RLIMIT_DATA, (most, most))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    def _end_output(self) -> None:
        """Tell the host that all of a match's output has been written."""
        os.write(self._output, protocol.END_OF_MATCH)


def serve(server_class: type[Server]) -> None:
    """Answer requests until the host closes the pipe."""
    requests, replies = take_pipes()
    server, pid = server_class(), os.getpid()
    faulthandler.enable()
    if hasattr(signal, "SIGUSR1"):
        faulthandler.register(signal.SIGUSR1)
    random.seed(0)  # For tables that a module draws as it is imported.
    while True:
        try:
            number, operation, arguments = pickle.load(requests)
        except EOFError:
            os._exit(0)
        try:
            outcome = getattr(server, operation)(*arguments)
        except BaseException as error:
            outcome = Forfeit.from_exception(error)
        if os.getpid() != pid:  # The agent forked, and this copy has no seat.
            os._exit(0)
        protocol.write_reply(replies, number, outcome)
