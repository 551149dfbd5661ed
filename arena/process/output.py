"""Collects what an agent prints, up to a cap."""

import io
import os
import threading
from typing import IO

from arena.process.protocol import END_OF_MATCH
from arena.text.escaping import storable

MAX_OUTPUT = 16_384

_HALF = MAX_OUTPUT // 2
_PATIENCE = 1.0


class Output(io.TextIOBase):
    """Keeps the start and the end of the output, which hold the first and the last error."""

    def __init__(self) -> None:
        self._head = self._tail = b""
        self._size = 0
        self._lock = threading.Lock()

    def write(self, text: str) -> int:
        self.add(text.encode(errors="backslashreplace"))
        return len(text)

    def add(self, data: bytes) -> None:
        with self._lock:
            room = _HALF - len(self._head)
            self._head += data[:room]
            self._tail = (self._tail + data[room:])[-_HALF:]
            self._size += len(data)

    def take(self) -> str | None:
        """All that was kept since the last call."""
        with self._lock:
            cut = self._size - len(self._head) - len(self._tail)
            data = self._head + (f"\n[{cut:,} bytes cut]\n".encode() if cut else b"") + self._tail
            self._head, self._tail, self._size = b"", b"", 0
        return storable(data.decode(errors="replace")) or None


class Drain:
    """Reads a process's output as it comes, so that printing never blocks it."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._output = Output()
        self._caught_up = threading.Event()
        threading.Thread(target=self._read, args=(pipe,), name="drain", daemon=True).start()

    def take(self) -> str | None:
        """A match's output. Call it once the process has marked the match's end, or has ended."""
        self._caught_up.wait(_PATIENCE)
        self._caught_up.clear()
        return self._output.take()

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while data := os.read(pipe.fileno(), 2**16):
                self._output.add(data.replace(END_OF_MATCH, b""))
                if END_OF_MATCH in data:
                    self._caught_up.set()
        self._caught_up.set()
