"""The host's end of a process's three pipes. No call blocks for longer than it is told to."""

import os
import select
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import IO, Any

from arena.process.output import Output
from arena.process.protocol import MAX_REPLY

if sys.platform == "win32":
    from arena.process import windows

_CHUNK = 2**16  # A pipe holds no more, so one read empties it.
_READABLE, _WRITABLE = 1, 4  # POLLIN and POLLOUT


class Channel:
    """What the process prints is collected whenever the host waits, so printing never blocks."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes], output: IO[bytes]) -> None:
        self.output = Output()
        self._unsent = self._received = b""
        self._is_at_end = False
        self._write: Callable[[bytes], int]
        self._ends: list[Any] = [requests, replies, output]
        self._poll: Any
        if sys.platform == "win32":
            self._ends[:2] = windows.relay(requests), windows.relay(replies)
            self._write, self._read_reply = self._ends[0].send, self._ends[1].recv
            self._poll = windows.SocketPoll()
        else:
            os.set_blocking(requests.fileno(), False)
            self._write = partial(os.write, requests.fileno())
            self._read_reply = partial(os.read, replies.fileno())
            self._poll = select.poll()
        self._requests, self._replies, self._output = (end.fileno() for end in self._ends)
        # In this order, so that whoever sees a reply also sees all that was printed before it.
        self._poll.register(self._replies, _READABLE)
        if sys.platform != "win32":
            self._poll.register(self._output, _READABLE)

    def send(self, message: bytes) -> None:
        """What does not fit in the pipe is sent during `receive`."""
        try:
            message = message[self._write(message) :]
        except BlockingIOError:
            pass
        except OSError:  # The process has gone, which `receive` will tell.
            message = b""
        if message:
            self._poll.register(self._requests, _WRITABLE)
        elif self._unsent:
            self._poll.unregister(self._requests)
        self._unsent = message

    def receive(self, seconds: float) -> bytes | None:
        """The next line, or None if none is whole yet. It is empty once the process has gone."""
        received = self._received
        if not (self._is_at_end or (received and b"\n" in received)):
            for ready, _ in self._poll.poll(1000 * seconds):
                if ready == self._replies:
                    received += (data := self._read_reply(_CHUNK))
                    self._is_at_end = not data
                elif ready == self._output:
                    self._read_output()
                else:
                    self.send(self._unsent)
            if sys.platform == "win32":
                self._read_output()
        end = received.find(b"\n") + 1 or (len(received) if len(received) > MAX_REPLY else 0)
        self._received = received[end:]
        return received[:end] if end or self._is_at_end else None

    def take_output(self) -> str | None:
        """All that the process has printed since the last call."""
        return self.output.take()

    def close(self) -> None:
        """Call it once the process has ended, to collect its last output."""
        if sys.platform == "win32" or self._output in dict(self._poll.poll(0)):
            self._read_output()
        while self._ends:
            with suppress(OSError):
                self._ends.pop().close()

    def _read_output(self) -> None:
        if sys.platform == "win32":
            self.output.add(windows.read_waiting(self._ends[2]))
        elif data := os.read(self._output, _CHUNK):
            self.output.add(data)
        else:
            self._poll.unregister(self._output)
