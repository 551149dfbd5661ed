"""Collects what an agent prints, up to a cap."""

import io
import sys
import threading
from contextlib import suppress
from typing import Any

from arena.text.escaping import storable

MAX_OUTPUT = 16_384

_HALF = MAX_OUTPUT // 2


class Output:
    """Keeps the start and the end of the output, which hold the first and the last error."""

    def __init__(self) -> None:
        self._head = self._tail = b""
        self.size = 0
        """The bytes that were printed since the last `take`."""
        self._lock = threading.Lock()

    def write(self, text: str) -> None:
        self.add(text.encode(errors="backslashreplace"))

    def add(self, data: bytes) -> None:
        with self._lock:
            room = _HALF - len(self._head)
            self._head += data[:room]
            self._tail = (self._tail + data[room:])[-_HALF:]
            self.size += len(data)

    def take(self) -> str | None:
        """All that was kept since the last call, with the same line ends on every system."""
        if not self.size:
            return None
        with self._lock:
            cut = self.size - len(self._head) - len(self._tail)
            data = self._head + (f"\n[{cut:,} bytes cut]\n".encode() if cut else b"") + self._tail
            self._head, self._tail, self.size = b"", b"", 0
        return storable(data.decode(errors="replace").replace("\r\n", "\n")) or None


def flush_replaced(stdout: object, stderr: object) -> None:
    """The arena's own streams hold nothing back, but an agent's replacements may."""
    if sys.stdout is not stdout or sys.stderr is not stderr:
        for stream in (sys.stdout, sys.stderr):
            with suppress(Exception):
                stream.flush()


class OutputStream(io.TextIOWrapper):
    """A stand-in for `sys.stdout`, which an agent may reconfigure, wrap or close."""

    def __init__(self, output: Output) -> None:
        super().__init__(_Sink(output), "utf-8", "backslashreplace", write_through=True)


class _Sink(io.RawIOBase):
    name = "<stdout>"

    def __init__(self, output: Output) -> None:
        self._output = output

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        """For `faulthandler` and `subprocess`. What they write there is not collected."""
        return 2

    def write(self, data: Any) -> int:
        self._output.add(data := bytes(data))
        return len(data)

    def close(self) -> None:
        """It stays open, since a wrapper that is dropped would close it under the next one."""
