"""An executor that works in the calling process. Nothing protects it from code that hangs."""

from time import monotonic
from typing import Generic

from arena.executors.batches import Batches, Item
from arena.executors.executor import PULSE, Result, ResultStream, Task
from arena.match.pool import close_pool


class InProcessExecutor(Generic[Item, Result]):
    def __init__(self, task: Task[Item, Result]) -> None:
        self._task = task

    def run(self, batches: Batches[Item]) -> ResultStream[Result]:
        while batches.left:
            finished: list[Result] = []
            due = monotonic() + PULSE
            while monotonic() < due and (batch := batches.take(workers=1)):
                finished += map(self._task.run, batch)
            yield finished

    def close(self) -> None:
        close_pool()
