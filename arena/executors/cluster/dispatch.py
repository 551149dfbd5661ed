"""Plays matches on a Dask cluster. The host stays the only writer.

Each task is tied to one worker that has been checked, so no match reaches one that has not. The
batches of a worker that goes are handed to the others.
"""

import asyncio
import logging
import pickle
import warnings
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from typing import Any

from arena.api.errors import ArenaError, summarise
from arena.executors.batches import Batches
from arena.executors.cluster.remote_worker import Job, open_remote_worker
from arena.executors.cluster.scheduler import Machine, Scheduler, session
from arena.executors.cluster.versions import check_versions
from arena.executors.executor import MAX_BACKLOG, PULSE, ResultStream
from arena.match.spec import MatchSpec
from arena_db.records import MatchRecord

_LISTING_PERIOD = 0.5

log = logging.getLogger("arena")


class ClusterExecutor:
    """Plays a job's matches on the workers of the scheduler at `address`.

    The connection and the workers' processes last from one `run` to the next, until it is closed.
    """

    def __init__(self, address: str, job: Job) -> None:
        _check_workers(address, job)
        self._address = address
        self._job = job
        self._session = ExitStack()
        self._open: tuple[_Dispatcher, Future[None]] | None = None

    def run(self, batches: Batches[MatchSpec]) -> ResultStream[MatchRecord]:
        dispatcher, dispatching = self._open = self._open or self._connect()
        finished, played = dispatcher.finished, dispatcher.play(batches)
        try:
            has_ended = False
            while not has_ended:
                has_ended = bool(wait([played, dispatching], PULSE, FIRST_COMPLETED).done)
                yield [finished.get() for _ in range(finished.qsize())]
            if not played.done():
                dispatching.result()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._open = None
        self._session.close()

    def _connect(self) -> tuple["_Dispatcher", Future[None]]:
        dispatcher = _Dispatcher(self._job)
        dispatching = self._session.enter_context(session(self._address, dispatcher.run))
        self._session.callback(dispatcher.close)
        return dispatcher, dispatching


def _check_workers(address: str, job: Job) -> None:
    """Before anything is stored: refuse a cluster that is out of reach, or has a wrong worker."""

    async def check_all(scheduler: Scheduler) -> None:
        checks = {
            machine: scheduler.submit_by_name(machine, check_versions, dict(job.versions))
            for machine in await scheduler.list_workers()
        }
        while pending := sorted(checks.keys() & await scheduler.list_workers()):
            await asyncio.sleep(PULSE / 2)
            for machine in (each for each in pending if checks[each].done()):
                if (check := checks.pop(machine)).status == "error":
                    raise _refusal(machine, await check.exception())

    with session(address, check_all) as checking:
        checking.result()


class _Dispatcher:
    """Keeps two batches in flight for each thread of the cluster: one in play, and the next.

    The host's thread calls `play` and `close`. All else runs in the session's event loop.
    """

    _scheduler: Scheduler
    _batches: Batches[MatchSpec]
    _played: Future[None]

    def __init__(self, job: Job) -> None:
        self.finished: SimpleQueue[MatchRecord] = SimpleQueue()
        self._job = pickle.dumps(job)
        self._unplayed = 0
        self._handed_back: list[list[MatchSpec]] = []
        self._serving: dict[Machine, asyncio.Task[ArenaError | None]] = {}
        self._refused: set[Machine] = set()
        self._threads = 0
        self._loop: asyncio.AbstractEventLoop | None = None
        self._has_work = asyncio.Event()
        self._is_closed = False

    def play(self, batches: Batches[MatchSpec]) -> Future[None]:
        """Take on more, once the last are played. The future is done when all are `finished`."""
        self._batches, self._played = batches, Future()
        if batches.left:
            self._unplayed = batches.left  # Last, since it lets the feeders begin.
        else:
            self._played.set_result(None)
        if self._loop:
            with suppress(RuntimeError):  # The session has failed, as its own future tells.
                self._loop.call_soon_threadsafe(self._has_work.set)
        return self._played

    def close(self) -> None:
        self._is_closed = True

    async def run(self, scheduler: Scheduler) -> None:
        self._scheduler, self._loop = scheduler, asyncio.get_running_loop()
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # "Large graph"
            job = scheduler.client.submit(bytes, self._job, pure=False)
        was_empty = False
        try:
            while not self._is_closed:
                self._update_workers(await scheduler.list_workers(), job)
                is_empty = bool(self._unplayed) and not self._serving
                if is_empty and not was_empty:
                    log.warning(f"{scheduler.address} has no worker; waiting for one to join")
                was_empty = is_empty
                await asyncio.sleep(_LISTING_PERIOD)
        finally:
            for task in self._serving.values():
                task.cancel()

    def _update_workers(self, present: set[Machine], job: Any) -> None:
        """Let go of the workers that have left or failed, and take on those that have come."""
        for machine in self._serving.keys() - present:
            self._serving.pop(machine).cancel()
            log.warning(f"worker {machine} has gone; its matches go to the others")
        self._refused &= present
        for machine in present - self._serving.keys() - self._refused:
            self._serving[machine] = asyncio.create_task(self._serve(machine, job))
        for machine in [each for each, task in self._serving.items() if task.done()]:
            if refusal := self._serving.pop(machine).result():
                if not self._serving:
                    raise refusal
                self._refused.add(machine)
                log.warning(str(refusal))
        self._threads = sum(machine.threads for machine in self._serving)

    async def _serve(self, machine: Machine, job: Any) -> ArenaError | None:
        """Feed a worker until the session ends, or else return why it is of no use."""
        remote = self._scheduler.submit_by_name(machine, open_remote_worker, job)
        feeders = []
        try:
            await _outcome(remote)
            for is_spare in [False] * machine.threads + [True] * machine.threads:
                feeders.append(asyncio.create_task(self._feed(machine, remote, is_spare)))
            await asyncio.gather(*feeders)
        except _TaskFailed as failure:
            return _refusal(machine, failure.args[0])
        finally:
            for feeder in feeders:
                feeder.cancel()
            remote.release()
        return None

    async def _feed(self, machine: Machine, remote: Any, is_spare: bool) -> None:
        while not self._is_closed:
            if not (batch := self._next_batch(is_spare)):
                self._has_work.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(PULSE):
                        await self._has_work.wait()
                continue
            task = self._scheduler.submit(machine, remote, pickle.dumps(batch))
            try:
                records, seconds = pickle.loads(await _outcome(task))
            except BaseException:
                self._handed_back.append(batch)
                raise
            finally:
                task.release()
            self._batches.learn(len(batch), seconds)
            for record in records:
                self.finished.put(record)
            self._unplayed -= len(records)
            if not self._unplayed:
                self._played.set_result(None)

    def _next_batch(self, is_spare: bool) -> list[MatchSpec]:
        """The next batch. It is empty while the writer lags, or if it would wait near the end."""
        if not self._unplayed:
            return []
        is_scarce = self._batches.left < self._threads
        if self.finished.qsize() > MAX_BACKLOG or (is_spare and is_scarce):
            return []
        return self._handed_back.pop() if self._handed_back else self._batches.take(self._threads)


class _TaskFailed(Exception):
    """A worker's failure, as against the host's."""


async def _outcome(task: Any) -> Any:
    try:
        return await task
    except (Exception, asyncio.CancelledError) as error:
        if (this := asyncio.current_task()) and this.cancelling():
            raise
        raise _TaskFailed(error) from None


def _refusal(machine: Machine, error: BaseException) -> ArenaError:
    cause = summarise(error)
    if isinstance(error, ImportError):
        cause = f"it lacks this version of the arena ({error}); install it there"
    return ArenaError(f"worker {machine} is refused: {cause}")
