"""The host's end of a process's three pipes. No call blocks for longer than it is told to."""

import os
import select
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import IO, Any

from arena.process.output import Output
from arena.process.protocol import MAX_REPLY

_CHUNK = 2**16  # A pipe holds no more, so one read empties it.
_CAN_POLL_PIPES = os.name != "nt"
_RELAY_SECONDS = 0.005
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
        if _CAN_POLL_PIPES:
            os.set_blocking(requests.fileno(), False)
            self._write = partial(os.write, requests.fileno())
            read_reply, read_output = (partial(os.read, p.fileno()) for p in (replies, output))
            self._poll = select.poll()
        else:
            self._ends = [_relay(pipe) for pipe in self._ends]
            self._write = self._ends[0].send
            read_reply, read_output = self._ends[1].recv, self._ends[2].recv
            self._poll = _SocketPoll()
        self._read_reply, self._read_output = read_reply, read_output
        self._requests, self._replies, self._output = (end.fileno() for end in self._ends)
        # In this order, so that whoever sees a reply also sees all that was printed before it.
        self._poll.register(self._replies, _READABLE)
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
                    self._take_output()
                else:
                    self.send(self._unsent)
        end = received.find(b"\n") + 1 or (len(received) if len(received) > MAX_REPLY else 0)
        self._received = received[end:]
        return received[:end] if end or self._is_at_end else None

    def take_output(self) -> str | None:
        """All that the process has printed since the last call."""
        if not _CAN_POLL_PIPES and self._ends:
            self.receive(_RELAY_SECONDS)
        return self.output.take()

    def close(self) -> None:
        """Call it once the process has ended, to collect its last output."""
        if self._output in dict(self._poll.poll(0 if _CAN_POLL_PIPES else 1000 * _RELAY_SECONDS)):
            self._take_output()
        while self._ends:
            with suppress(OSError):
                self._ends.pop().close()

    def _take_output(self) -> None:
        if data := self._read_output(_CHUNK):
            self.output.add(data)
        else:
            self._poll.unregister(self._output)


class _SocketPoll:
    """`select.poll`, which Windows lacks, for sockets."""

    def __init__(self) -> None:
        self._events: dict[int, int] = {}
        self.register, self.unregister = self._events.__setitem__, self._events.pop

    def poll(self, milliseconds: float) -> list[tuple[int, int]]:
        wanted = [
            [end for end, e in self._events.items() if e == kind] for kind in (_READABLE, _WRITABLE)
        ]
        readable, writable, _ = select.select(wanted[0], wanted[1], [], milliseconds / 1000)
        return [(end, self._events[end]) for end in (*readable, *writable)]


def _relay(pipe: IO[bytes]) -> socket.socket:
    """Windows can wait only on sockets, so there a thread copies between the pipe and a socket."""
    ours, theirs = socket.socketpair()
    ours.setblocking(False)

    def copy() -> None:
        with suppress(OSError, ValueError), theirs, pipe:
            if pipe.writable():
                while data := theirs.recv(_CHUNK):
                    pipe.write(data)
                    pipe.flush()
            else:
                while data := os.read(pipe.fileno(), _CHUNK):
                    theirs.sendall(data)

    threading.Thread(target=copy, name="relay", daemon=True).start()
    return ours
