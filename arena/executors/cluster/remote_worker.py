"""The arena on one Dask worker: a job's unpacked drop-ins, and a `Worker` for each thread.

No plugin's code runs in Dask's own process. The arguments of tasks are pickled by hand, so that
the scheduler need not have the arena, and Dask does not take them apart.
"""

import os
import pickle
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from arena.api.errors import ArenaError
from arena.api.limits import Limits
from arena.discovery.mounts import installed_packages
from arena.discovery.programs.building import build_program
from arena.discovery.spec import Spec, build_game, build_trusted
from arena.executors.cluster.bundle import Bundle
from arena.executors.cluster.versions import Versions, check_versions
from arena.executors.match_task import PLAY_MATCH
from arena.executors.worker import Worker
from arena.match.spec import MatchSpec
from arena.process import sandbox
from arena.process.child import TIME_TO_EXIT, Child, describe_exit, take_pipes
from arena.process.isolation import Isolation
from arena.text.tracebacks import describe_error
from arena_db.records import MatchRecord

_PERIOD = 0.1


class Job(NamedTuple):
    """All that a machine needs before it can play a tournament's matches."""

    versions: Versions
    bundle: Bundle
    game: Spec
    installed_agents: Sequence[Spec]
    isolation: Isolation


class RemoteWorker:
    def __init__(self, scratch: str) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="arena-", dir=scratch)).resolve()
        self._moved: dict[Spec, Spec] = {}
        self._preparer = Child(__name__)
        self._workers: dict[int, Worker[MatchSpec, MatchRecord]] = {}
        self._playing: set[Worker[MatchSpec, MatchRecord]] = set()
        self._is_closed = False
        self._lock = threading.Lock()

    def prepare(self, job: Job) -> None:
        """Compile and train with no time limit, as the host does, so that no agent is charged."""
        child = self._preparer
        try:
            self._moved = job.bundle.unpack(self._folder)
            if job.isolation == "sandbox":
                sandbox.check_hidden([self._folder], installed_packages())
            agents = list(map(self._moved_agent, job.installed_agents))
            programs = {each.source for each in self._moved.values() if each.source.manifest}
            pickle.dump((self._moved[job.game], agents, programs, job.isolation), child.requests)
            child.requests.flush()
            failure = child.replies.read().decode()
        finally:
            status = child.close(TIME_TO_EXIT)
        if failure or status:
            cause = failure or f"its process {describe_exit(status)}"
            raise ArenaError(f"it can't prepare to play {job.game.name}: {cause}")

    def play(self, specs: Sequence[MatchSpec]) -> list[MatchRecord]:
        with self._lock:
            if self._is_closed:
                return []
            worker = self._workers.setdefault(threading.get_ident(), Worker(PLAY_MATCH))
            self._playing.add(worker)
        try:
            return list(worker.work([self._moved_spec(spec) for spec in specs]))
        finally:
            with self._lock:
                self._playing.remove(worker)

    def close(self) -> None:
        """Stop whatever is in play, from any thread, and leave nothing behind."""
        with self._lock:
            self._is_closed = True
        self._preparer.kill()
        while playing := list(self._playing):
            for worker in playing:
                worker.stop()
            time.sleep(_PERIOD)
        for worker in self._workers.values():
            worker.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _moved_agent(self, agent: Spec) -> Spec:
        """The bundle knows an agent without a tuning's values, and a drop-in's base not at all."""
        return self._moved.get(agent._replace(tuned=()), agent)._replace(tuned=agent.tuned)

    def _moved_spec(self, spec: MatchSpec) -> MatchSpec:
        seats = tuple(each._replace(agent=self._moved_agent(each.agent)) for each in spec.seats)
        return spec._replace(game=self._moved[spec.game], seats=seats)


_remote_workers: dict[str, RemoteWorker] = {}


def open_remote_worker(pickled_job: bytes) -> Callable[[bytes], bytes]:
    """A task. It returns the function that plays a batch here.

    The remote worker lasts while Dask keeps that result, which is until the host lets go of
    it, however the host ends. Dask itself never stops a task that is running.
    """
    from distributed import get_worker

    job: Job = pickle.loads(pickled_job)
    check_versions(job.versions)
    dask_worker = get_worker()
    key = dask_worker.get_current_task()
    remote = _remote_workers[key] = RemoteWorker(dask_worker.local_directory)

    def is_wanted() -> bool:
        task = dask_worker.state.tasks.get(key)
        is_held = task is not None and task.state in ("executing", "memory")
        return is_held and dask_worker.status.name not in ("closing", "closed")

    def close_once_released() -> None:
        while is_wanted():
            time.sleep(_PERIOD)
        remote.close()
        if _remote_workers.get(key) is remote:
            del _remote_workers[key]

    threading.Thread(target=close_once_released, name="remote-worker", daemon=True).start()
    remote.prepare(job)
    return partial(_play_batch, key)


def _play_batch(key: str, pickled_specs: bytes) -> bytes:
    """A task. It returns the records, all or none, and the seconds that they took."""
    specs, began = pickle.loads(pickled_specs), time.perf_counter()
    records = _remote_workers[key].play(specs) if key in _remote_workers else []
    if len(records) < len(specs):
        raise ArenaError("it was stopped in mid-play", hint="start it again")
    return pickle.dumps((records, time.perf_counter() - began))


def main() -> None:
    """The process that prepares. It replies with what went wrong, if anything did."""
    requests, replies = take_pipes()
    game_spec, agents, programs, isolation = pickle.load(requests)
    try:
        game = build_game(game_spec)
        game.prepare()
        for agent in agents:
            build_trusted(agent).prepare(game)
        for program in programs:
            build_program(program, Limits(), sandboxed=isolation == "sandbox")
    except Exception as error:
        replies.write(describe_error(error).encode(errors="backslashreplace"))
        replies.flush()
    os._exit(0)
