"""Hands out items in batches: long enough to hide the cost of a message, short at the end."""

import threading
from collections.abc import Iterator
from itertools import islice
from typing import Generic, TypeVar

Item = TypeVar("Item")

_TARGET_SECONDS = 0.5
_MAX_BATCH = 128


class Batches(Generic[Item]):
    """Several threads may take from it at once."""

    def __init__(self, items: Iterator[Item], count: int) -> None:
        self.left = count
        self._items = items
        self._size = 1
        self._lock = threading.Lock()

    def take(self, workers: int) -> list[Item]:
        """The next batch, which is empty once there are no more."""
        with self._lock:
            fair_share = max(1, self.left // (4 * workers))
            batch = list(islice(self._items, min(self._size, fair_share)))
            self.left -= len(batch)
        return batch

    def learn(self, items: int, seconds: float) -> None:
        """Size the coming batches by how long this one took."""
        fitting = int(_TARGET_SECONDS * items / max(seconds, 1e-6))
        self._size = max(1, min(fitting, 2 * self._size, _MAX_BATCH))
