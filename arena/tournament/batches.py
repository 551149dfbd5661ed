"""Hands out matches in batches: long enough to hide the cost of a message, short at the end."""

import threading
from collections.abc import Iterator
from itertools import islice

from arena.match.spec import MatchSpec

_TARGET_SECONDS = 0.5
_MAX_BATCH = 128


class Batches:
    """Several threads may take from it at once."""

    def __init__(self, specs: Iterator[MatchSpec], count: int) -> None:
        self.left = count
        self._specs = specs
        self._size = 1
        self._lock = threading.Lock()

    def take(self, workers: int) -> list[MatchSpec]:
        """The next batch, which is empty once there are no more."""
        with self._lock:
            fair_share = max(1, self.left // (4 * workers))
            batch = list(islice(self._specs, min(self._size, fair_share)))
            self.left -= len(batch)
        return batch

    def learn(self, matches: int, seconds: float) -> None:
        """Size the coming batches by how long this one took."""
        fitting = int(_TARGET_SECONDS * matches / max(seconds, 1e-6))
        self._size = max(1, min(fitting, 2 * self._size, _MAX_BATCH))
