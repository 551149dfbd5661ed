"""The other side of an `AgentProcess`: reads requests, calls a server's methods, and replies."""

import faulthandler
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from traceback import walk_tb
from typing import Any

from arena.process import compiling, protocol
from arena.process.child import take_pipes
from arena.process.forfeit import Forfeit
from arena.process.output import flush_replaced

if sys.platform == "win32":
    from arena.process import windows

# Libraries reserve far more than they touch, so the kernel's limit is only a backstop for the
# referee's, against one allocation that would swamp the machine.
_RESERVED = 2**30


class Server:
    """Each public method of a subclass is an operation that `AgentProcess.ask` can name."""

    @staticmethod
    def preload(*trusted: Any) -> None:
        """Load trusted code. A template does this before it forks, so that the forks share it."""

    def _end_request(self) -> None:
        """Called after each operation, whether it returned or raised."""

    def boot(self, memory: int, *trusted: Any) -> None:
        """Limit this process's memory to about `memory` bytes more than the trusted code needs."""
        self.preload(*trusted)
        if sys.platform == "linux":
            import resource

            data_pages = int(Path("/proc/self/statm").read_bytes().split()[5])
            most = data_pages * resource.getpagesize() + 2 * memory + _RESERVED
            with suppress(ValueError, OSError):  # A lower limit is already in force.
                resource.setrlimit(resource.RLIMIT_DATA, (most, most))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def serve(server: Server) -> None:
    """Answer requests until the host closes the pipe."""
    requests, replies = take_pipes()
    pid, request_pipe, reply_pipe = os.getpid(), requests.fileno(), replies.fileno()

    def send(line: bytes) -> None:
        if os.getpid() != pid:  # The agent has forked, and this copy has no seat.
            os._exit(0)
        while line:
            line = line[os.write(reply_pipe, line) :]

    def tell_of_compiling(has_begun: bool) -> None:
        if os.getpid() == pid:
            send(protocol.COMPILING if has_begun else protocol.COMPILED)

    compiling.listeners[:] = [tell_of_compiling]
    faulthandler.enable()
    if sys.platform == "win32":
        windows.print_traceback_on_request()
    else:
        faulthandler.register(signal.SIGUSR1)
    streams = sys.stdout, sys.stderr
    while request := protocol.read_request(request_pipe):
        number, operation, arguments = request
        try:
            reply = protocol.encode_reply(number, getattr(server, operation)(*arguments))
        except BaseException as error:
            reply = protocol.encode_forfeit(number, _forfeit_for(error))
        flush_replaced(*streams)
        server._end_request()
        send(reply)
    os._exit(0)


def _forfeit_for(error: BaseException) -> Forfeit:
    modules = (frame.f_globals.get("__name__") for frame, _ in walk_tb(error.__traceback__))
    if "bdb" in modules:  # The debugger found no terminal, and quit.
        return Forfeit("crash", "it reached a breakpoint; to debug it, add --isolation none")
    return Forfeit.from_exception(error)
