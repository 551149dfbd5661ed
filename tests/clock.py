"""A clock that stands still until it is moved, so that no test depends on the machine's speed."""

import math

from arena.api import turn
from arena.process import deadline
from arena.process.usage import Usage


class ManualClock:
    """The time is a file's size in milliseconds, so an agent can move it from its own process."""

    def __init__(self, folder):
        self._folder = folder
        self._file = folder / "now"

    def install(self, monkeypatch):
        def waits(usage):
            return {"main": _seconds_in(self._folder / str(usage.family.root.pid))}

        monkeypatch.setattr(deadline, "perf_counter", self.now)
        monkeypatch.setattr(turn, "perf_counter", self.now)
        monkeypatch.setattr(turn, "monotonic", self.now)
        monkeypatch.setattr(Usage, "waits", waits)
        monkeypatch.setattr(deadline, "time_without_a_core", lambda thread: 0)
        # This clock jumps, which would otherwise look like a referee that was stopped.
        monkeypatch.setattr(deadline, "_LONGEST_GAP", math.inf)

    def now(self):
        return _seconds_in(self._file)

    def advance(self, seconds):
        with self._file.open("a") as file:
            file.write("." * round(1000 * seconds))

    def thinking(self, seconds):
        """A line of an agent's source that takes so long."""
        return _appending(repr(str(self._file)), seconds)

    def waiting_for_a_core(self, seconds):
        """A line of an agent's source during which its process has no core."""
        own_queue = f"os.path.join({str(self._folder)!r}, str(os.getpid()))"
        return f"{_appending(own_queue, seconds)}; {self.thinking(seconds)}"


def _seconds_in(file):
    return file.stat().st_size / 1000 if file.exists() else 0.0


def _appending(path, seconds):
    return f"open({path}, 'ab', buffering=0).write(b'.' * {round(1000 * seconds)})"
