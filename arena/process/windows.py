"""What stands in on Windows for polling pipes, and for the signal that asks for a traceback."""

import _thread
import os
import select
import socket
import sys
import threading
import traceback
from contextlib import suppress
from typing import IO

assert sys.platform == "win32"

import _winapi  # noqa: E402
import ctypes  # noqa: E402
import msvcrt  # noqa: E402

_CHUNK = 2**16
_OUTPUT_BYTES = 2**20
_READABLE, _WRITABLE = 1, 4  # POLLIN and POLLOUT


class SocketPoll:
    """`select.poll`, for sockets."""

    def __init__(self) -> None:
        self._events: dict[int, int] = {}
        self.register, self.unregister = self._events.__setitem__, self._events.pop

    def poll(self, milliseconds: float) -> list[tuple[int, int]]:
        wanted = [
            [end for end, e in self._events.items() if e == kind] for kind in (_READABLE, _WRITABLE)
        ]
        readable, writable, _ = select.select(wanted[0], wanted[1], [], milliseconds / 1000)
        return [(end, self._events[end]) for end in (*readable, *writable)]


def relay(pipe: IO[bytes]) -> socket.socket:
    """Windows can wait only on sockets, so a thread copies between the pipe and a socket."""
    ours, theirs = socket.socketpair()
    ours.setblocking(False)
    for end in (ours, theirs):  # The pair is TCP, which would hold back a second short message.
        end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)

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


def output_pipe() -> tuple[IO[bytes], IO[bytes]]:
    """The ends to read and to write. It has room for all that is printed between two looks."""
    reading, writing = _winapi.CreatePipe(None, _OUTPUT_BYTES)
    return (
        os.fdopen(msvcrt.open_osfhandle(reading, os.O_NOINHERIT), "rb", 0),
        os.fdopen(msvcrt.open_osfhandle(writing, os.O_NOINHERIT), "wb", 0),
    )


def read_waiting(pipe: IO[bytes]) -> bytes:
    """What the pipe holds now."""
    with suppress(OSError):  # The other end is closed.
        if count := _winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe.fileno()))[0]:
            return os.read(pipe.fileno(), count)
    return b""


def print_traceback_on_request() -> None:
    """Start a thread for that. It is not among `threading`'s, which are taken for an agent's."""
    event, main = _traceback_event(os.getpid()), threading.get_ident()

    def answer() -> None:
        _winapi.WaitForSingleObject(event, _winapi.INFINITE)
        lines = traceback.format_stack(sys._current_frames()[main], limit=100)
        os.write(2, "".join(["Stack:\n", *lines]).encode(errors="backslashreplace"))

    _thread.start_new_thread(answer, ())


def request_traceback(pid: int) -> None:
    event = _traceback_event(pid)
    ctypes.windll.kernel32.SetEvent(event)
    _winapi.CloseHandle(event)


def _traceback_event(pid: int) -> int:
    """The same name gives the same event in any process."""
    return int(ctypes.windll.kernel32.CreateEventW(None, False, False, f"arena-traceback-{pid}"))
