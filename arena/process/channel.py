"""The host's end of a process's three pipes. No call blocks for longer than it is told to."""

import os
import selectors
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


class Channel:
    """What the process prints is collected whenever the host waits, so printing never blocks."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes], output: IO[bytes]) -> None:
        self.output = Output()
        self._unsent = self._received = b""
        self._is_at_end = False
        self._selector = getattr(selectors, "PollSelector", selectors.SelectSelector)()
        self._write: Callable[[bytes], int]
        self._ends: list[Any] = [requests, replies, output]
        if _CAN_POLL_PIPES:
            os.set_blocking(requests.fileno(), False)
            self._write = partial(os.write, requests.fileno())
            read_reply, read_output = (partial(os.read, p.fileno()) for p in (replies, output))
        else:
            self._ends = [_relay(pipe) for pipe in self._ends]
            self._write = self._ends[0].send
            read_reply, read_output = self._ends[1].recv, self._ends[2].recv
        self._read_reply, self._read_output = read_reply, read_output
        # In this order, so that whoever sees a reply also sees all that was printed before it.
        self._selector.register(self._ends[1], selectors.EVENT_READ, self._take_reply)
        self._selector.register(self._ends[2], selectors.EVENT_READ, self._take_output)

    def send(self, message: bytes) -> None:
        """What does not fit in the pipe is sent during `receive`."""
        self._unsent = message
        self._send_some()
        if self._unsent:
            self._selector.register(self._ends[0], selectors.EVENT_WRITE, self._send_the_rest)

    def receive(self, seconds: float) -> bytes | None:
        """The next line, or None if none is whole yet. It is empty once the process has gone."""
        if not (self._is_at_end or b"\n" in self._received):
            for key, _ in self._selector.select(seconds):
                key.data()
        line, newline, rest = self._received.partition(b"\n")
        if newline or len(line) > MAX_REPLY:
            self._received = rest
            return line + newline
        return b"" if self._is_at_end else None

    def take_output(self) -> str | None:
        """All that the process has printed since the last call."""
        if not _CAN_POLL_PIPES and self._ends:
            self.receive(_RELAY_SECONDS)
        return self.output.take()

    def close(self) -> None:
        """Call it once the process has ended, to collect its last output."""
        for key, _ in self._selector.select(0 if _CAN_POLL_PIPES else _RELAY_SECONDS):
            if key.data == self._take_output:
                self._take_output()
        while self._ends:
            with suppress(OSError):
                self._ends.pop().close()

    def _send_some(self) -> None:
        try:
            self._unsent = self._unsent[self._write(self._unsent) :]
        except BlockingIOError:
            pass
        except OSError:  # The process has gone, which `receive` will tell.
            self._unsent = b""

    def _send_the_rest(self) -> None:
        self._send_some()
        if not self._unsent:
            self._selector.unregister(self._ends[0])

    def _take_reply(self) -> None:
        data = self._read_reply(_CHUNK)
        self._received += data
        self._is_at_end = not data

    def _take_output(self) -> None:
        if data := self._read_output(_CHUNK):
            self.output.add(data)
        else:
            self._selector.unregister(self._ends[2])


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
