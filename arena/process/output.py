"""Collects what an agent prints, up to a cap."""

import io
import threading

from arena.text.escaping import storable

MAX_OUTPUT = 16_384

_HALF = MAX_OUTPUT // 2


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
        """All that was kept since the last call, with the same line ends on every system."""
        if not self._size:
            return None
        with self._lock:
            cut = self._size - len(self._head) - len(self._tail)
            data = self._head + (f"\n[{cut:,} bytes cut]\n".encode() if cut else b"") + self._tail
            self._head, self._tail, self._size = b"", b"", 0
        return storable(data.decode(errors="replace").replace("\r\n", "\n")) or None
