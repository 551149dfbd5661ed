"""A worker process, and the handle that replaces it when it dies."""

import gc
import os
import pickle
from collections import deque
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import IO, Generic

from arena.api.errors import ArenaError
from arena.executors.batches import Item
from arena.executors.executor import Result, Task
from arena.process.child import TIME_TO_EXIT, Child, describe_exit, take_pipes
from arena.process.cores import pin, schedule_as_batch
from arena.process.template import keep_spare_template

ATTEMPTS = 3
"""An item that kills so many workers in a row is given up."""


class Worker(Generic[Item, Result]):
    """Does a task in a process of its own, and starts another if that one dies."""

    def __init__(self, task: Task[Item, Result]) -> None:
        self._task = task
        self._child: Child | None = None
        self.is_stopped = False
        self.core: int | None = None
        """The core that its next process is to keep to."""

    def work(self, items: Sequence[Item]) -> Iterator[Result]:
        """Exactly one result for each item, in order, unless the worker is stopped."""
        pending, deaths = deque(items), 0
        while pending and not self.is_stopped:
            child = self._child = self._child or self._start()
            try:
                _send(child.requests, (self._task, list(pending)))
                while pending and not self.is_stopped:
                    result = pickle.load(child.replies)
                    if isinstance(result, ArenaError):
                        raise result
                    pending.popleft()
                    deaths = 0
                    yield result
            except (EOFError, OSError, pickle.UnpicklingError):
                self._child = None
                status = child.close(TIME_TO_EXIT)
                if (deaths := deaths + 1) == ATTEMPTS and not self.is_stopped:
                    cause, deaths = f"the worker {describe_exit(status)}, {ATTEMPTS} times over", 0
                    yield self._task.give_up(pending.popleft(), cause)

    def stop(self) -> None:
        """End `work` at once, from any thread."""
        self.is_stopped = True
        if child := self._child:
            child.kill()

    def close(self) -> None:
        if self._child:
            self._child.close()
            self._child = None

    def _start(self) -> Child:
        child = Child(__name__)
        if self.core is not None:
            pin(child.family.root.pid, self.core)
        return child


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def main() -> None:
    schedule_as_batch()
    import_module("arena.match.agent_server")  # Before the fork, so that the template shares it.
    keep_spare_template()
    requests, replies = take_pipes()
    is_set_up = False
    try:
        while True:
            task, items = pickle.load(requests)
            try:
                if task.set_up_worker and not is_set_up:
                    task.set_up_worker(items[0])
                    gc.freeze()  # The collector need never look at the loaded modules again.
                    is_set_up = True
                for item in items:
                    _send(replies, task.run(item))
            except ArenaError as error:
                _send(replies, error)
    except (EOFError, BrokenPipeError):  # The host has gone.
        os._exit(0)
