"""A worker: a process that does tasks, and the handle that keeps one running."""

import os
import pickle
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import IO, Generic, NamedTuple, TypeVar

from arena.errors import ArenaError
from arena.processes.child import Child, describe_exit, take_pipes
from arena.workers.batches import Task

ATTEMPTS = 3
"""A task that takes so many workers down with it is given up."""

_TIME_TO_EXIT = 0.5

Result = TypeVar("Result")


class Duty(NamedTuple, Generic[Task, Result]):
    """A kind of work. In place of a result, either function may give the reason to stop it all."""

    do: Callable[[Task], Result | str]
    """Runs in the worker, so it is a module's own function."""
    give_up: Callable[[Task, str], Result | str]
    """Runs in the host, and is told how the workers died."""


class Worker(Generic[Task, Result]):
    """Does tasks in a process of its own, and starts another if that one dies."""

    def __init__(self, duty: Duty[Task, Result]) -> None:
        self._duty = duty
        self._child: Child | None = None
        self._is_stopped = False

    def work(self, tasks: Sequence[Task]) -> Iterator[Result]:
        """Exactly one result for each task, in order, unless the worker is stopped."""
        pending, deaths = deque(tasks), 0
        while pending and not self._is_stopped:
            child = self._child = self._child or Child(__name__)
            try:
                _send(child.requests, (self._duty.do, list(pending)))
                while pending and not self._is_stopped:
                    result: Result = _checked(pickle.load(child.replies))
                    pending.popleft()
                    deaths = 0
                    yield result
            except (EOFError, OSError, pickle.UnpicklingError):
                self._child = None
                status = child.close(_TIME_TO_EXIT)
                if (deaths := deaths + 1) == ATTEMPTS and not self._is_stopped:
                    cause, deaths = f"the worker {describe_exit(status)}, {ATTEMPTS} times over", 0
                    yield _checked(self._duty.give_up(pending.popleft(), cause))

    def stop(self) -> None:
        """End `work` at once, from any thread."""
        self._is_stopped = True
        if child := self._child:
            child.kill()

    def close(self) -> None:
        if self._child:
            self._child.close()
            self._child = None


def _checked(result: Result | str) -> Result:
    if isinstance(result, str):
        raise ArenaError(result)
    return result


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def main() -> None:
    requests, replies = take_pipes()
    try:
        while True:
            do, tasks = pickle.load(requests)
            for task in tasks:
                _send(replies, do(task))
    except (EOFError, BrokenPipeError):  # The host has gone.
        os._exit(0)
