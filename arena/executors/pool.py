"""An executor that keeps a pool of worker processes on this machine."""

from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from queue import Queue
from time import perf_counter
from typing import Generic

from arena.executors.batches import Batches, Item
from arena.executors.executor import MAX_BACKLOG, PULSE, Result, ResultStream, Task
from arena.executors.worker import Worker
from arena.process.cores import cores_for


class PoolExecutor(Generic[Item, Result]):
    """A thread feeds each worker. A worker's process starts when it is first given work."""

    def __init__(self, task: Task[Item, Result], jobs: int) -> None:
        self._task = task
        self._workers = [Worker(task) for _ in range(jobs)]

    def run(self, batches: Batches[Item]) -> ResultStream[Result]:
        finished: Queue[Result] = Queue(MAX_BACKLOG)
        workers = self._workers[: batches.left]
        for worker, core in zip(workers, cores_for(len(workers)), strict=True):
            worker.core = core

        def feed(worker: Worker[Item, Result]) -> None:
            while not worker.is_stopped and (batch := batches.take(len(workers))):
                began = perf_counter()
                for result in worker.work(batch):
                    finished.put(result)
                batches.learn(len(batch), perf_counter() - began)

        def collect() -> list[Result]:
            return [finished.get() for _ in range(finished.qsize())]

        with ThreadPoolExecutor(len(self._workers)) as threads:
            feeding = {threads.submit(feed, worker) for worker in workers}
            try:
                while feeding:
                    ended, feeding = wait(feeding, PULSE, FIRST_EXCEPTION)
                    yield collect()
                    for thread in ended:
                        thread.result()
            except BaseException:
                for worker in workers:
                    worker.stop()
                while wait(feeding, PULSE / 10).not_done:
                    collect()  # A thread may be waiting for room.
                self.close()
                raise

    def close(self) -> None:
        with ThreadPoolExecutor() as threads:
            list(threads.map(Worker.close, self._workers))
        self._workers = [Worker(self._task) for _ in self._workers]
