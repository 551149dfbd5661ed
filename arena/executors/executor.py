"""What every executor offers: items go in by batches, and their results stream out."""

from collections.abc import Callable, Generator
from typing import Generic, NamedTuple, Protocol, TypeVar

from arena.executors.batches import Batches, Item

Result = TypeVar("Result")

PULSE = 0.1
"""The seconds between two lists of a result stream."""
MAX_BACKLOG = 1_000
"""When so many results wait to be taken from a stream, no more work is handed out."""

ResultStream = Generator[list[Result], None, None]
"""Every `PULSE`, the results that have finished, perhaps none. Closing it stops the work."""


class Task(NamedTuple, Generic[Item, Result]):
    """What to do with each item, such as playing a match. An `ArenaError` stops all the work.

    The functions are pickled, so each is defined at the top of a module.
    """

    run: Callable[[Item], Result]
    give_up: Callable[[Item, str], Result]
    """Runs in the host for an item that keeps killing its worker, and is told how it died."""
    set_up_worker: Callable[[Item], None] | None = None
    """Runs once in each worker process, before its first item."""


class Executor(Protocol[Item, Result]):
    """Does one task. It may keep processes from one `run` to the next, until it is closed."""

    def run(self, batches: Batches[Item]) -> ResultStream[Result]: ...

    def close(self) -> None: ...
