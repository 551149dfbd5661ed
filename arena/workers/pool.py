"""Plays matches, or does another duty, on this machine's cores."""

from collections.abc import Generator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from queue import Queue
from time import monotonic

from arena.workers.batches import Batches, Task
from arena.workers.worker import Duty, Result, Worker

PULSE = 0.1
"""Seconds between deliveries."""
_BACKLOG = 1_000

Deliveries = Generator[list[Result], None, None]
"""What has finished, perhaps nothing, every `PULSE`. Closing it stops the tasks in hand."""


def work_locally(duty: Duty[Task, Result], batches: Batches[Task], jobs: int) -> Deliveries[Result]:
    finished: Queue[Result] = Queue(_BACKLOG)
    workers = [Worker(duty) for _ in range(min(jobs, batches.left))]
    is_closing = False

    def feed(worker: Worker[Task, Result]) -> None:
        try:
            while not is_closing and (batch := batches.take(len(workers))):
                began = monotonic()
                for result in worker.work(batch):
                    finished.put(result)
                batches.learn(len(batch), monotonic() - began)
        finally:
            worker.close()

    def collect() -> list[Result]:
        return [finished.get() for _ in range(finished.qsize())]

    with ThreadPoolExecutor(jobs) as threads:
        feeding = {threads.submit(feed, worker) for worker in workers}
        try:
            while feeding:
                ended, feeding = wait(feeding, PULSE, FIRST_EXCEPTION)
                yield collect()
                for thread in ended:
                    thread.result()
        finally:
            is_closing = True
            for worker in workers:
                worker.stop()
            while wait(feeding, PULSE / 10).not_done:
                collect()  # A thread may be waiting for room.
