"""Plays matches on this machine's cores."""

from collections.abc import Generator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from queue import Queue
from time import monotonic

from arena.tournament.batches import Batches
from arena.tournament.worker import Worker
from arena_db.records import MatchRecord

PULSE = 0.1
"""Seconds between deliveries."""
_BACKLOG = 1_000

Deliveries = Generator[list[MatchRecord], None, None]
"""What has finished, perhaps nothing, every `PULSE`. Closing it stops the matches in play."""


def play_locally(batches: Batches, jobs: int) -> Deliveries:
    finished: Queue[MatchRecord] = Queue(_BACKLOG)
    workers = [Worker() for _ in range(min(jobs, batches.left))]
    is_closing = False

    def feed(worker: Worker) -> None:
        try:
            while not is_closing and (batch := batches.take(len(workers))):
                began = monotonic()
                for record in worker.play(batch):
                    finished.put(record)
                batches.learn(len(batch), monotonic() - began)
        finally:
            worker.close()

    def collect() -> list[MatchRecord]:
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
