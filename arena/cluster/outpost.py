"""A tournament's presence on one Dask worker: its drop-ins unpacked, and a Worker for each thread.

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

from arena.cluster.editions import Editions, check_editions
from arena.cluster.parcel import Parcel
from arena.discovery.recipe import Recipe, build_game, build_trusted
from arena.discovery.sources import Source
from arena.errors import ArenaError
from arena.isolation import Isolation, sandbox
from arena.isolation.forfeit import explain
from arena.match.spec import MatchSpec
from arena.processes.child import Child, describe_exit, take_pipes
from arena.workers.refereeing import REFEREEING
from arena.workers.worker import Worker
from arena_db.records import MatchRecord

_PERIOD = 0.1
_TIME_TO_EXIT = 0.5


class Orders(NamedTuple):
    """All that a machine needs before it can play a tournament's matches."""

    editions: Editions
    parcel: Parcel
    game: Recipe
    installed_agents: Sequence[Recipe]
    isolation: Isolation


class Outpost:
    def __init__(self, scratch: str) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="arena-", dir=scratch)).resolve()
        self._addresses: dict[Source, Source] = {}
        self._preparer = Child(__name__)
        self._workers: dict[int, Worker[MatchSpec, MatchRecord]] = {}
        self._playing: set[Worker[MatchSpec, MatchRecord]] = set()
        self._is_closed = False
        self._lock = threading.Lock()

    def prepare(self, orders: Orders) -> None:
        """Compile and train with no time limit, as the host does, lest an agent pay for it."""
        child = self._preparer
        try:
            self._addresses = orders.parcel.unpack(self._folder)
            if orders.isolation == "sandbox":
                sandbox.check_hidden([self._folder], [])
            pickle.dump((self._moved(orders.game), orders.installed_agents), child.requests)
            child.requests.flush()
            failure = child.replies.read().decode()
        finally:
            status = child.close(_TIME_TO_EXIT)
        if failure or status:
            cause = failure or f"its process {describe_exit(status)}"
            raise ArenaError(f"it can't prepare to play {orders.game.name}: {cause}")

    def play(self, specs: Sequence[MatchSpec]) -> list[MatchRecord]:
        with self._lock:
            if self._is_closed:
                return []
            worker = self._workers.setdefault(threading.get_ident(), Worker(REFEREEING))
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

    def _moved(self, recipe: Recipe) -> Recipe:
        return recipe._replace(source=self._addresses.get(recipe.source, recipe.source))

    def _moved_spec(self, spec: MatchSpec) -> MatchSpec:
        seats = tuple(each._replace(agent=self._moved(each.agent)) for each in spec.seats)
        return spec._replace(game=self._moved(spec.game), seats=seats)


_outposts: dict[str, Outpost] = {}


def open_outpost(pickled_orders: bytes) -> Callable[[bytes], bytes]:
    """A task. It returns the function that plays a batch here.

    The outpost lasts for as long as Dask keeps that result, which is until the host lets go of
    it, however the host ends. Dask itself never stops a task that is running.
    """
    from distributed import get_worker

    orders: Orders = pickle.loads(pickled_orders)
    check_editions(orders.editions)
    dask_worker = get_worker()
    key = dask_worker.get_current_task()
    outpost = _outposts[key] = Outpost(dask_worker.local_directory)

    def is_wanted() -> bool:
        task = dask_worker.state.tasks.get(key)
        is_held = task is not None and task.state in ("executing", "memory")
        return is_held and dask_worker.status.name not in ("closing", "closed")

    def close_once_released() -> None:
        while is_wanted():
            time.sleep(_PERIOD)
        outpost.close()
        if _outposts.get(key) is outpost:
            del _outposts[key]

    threading.Thread(target=close_once_released, name="outpost", daemon=True).start()
    outpost.prepare(orders)
    return partial(_play_batch, key)


def _play_batch(key: str, pickled_specs: bytes) -> bytes:
    """A task. It returns the records, all or none, and the seconds that they took."""
    specs, began = pickle.loads(pickled_specs), time.monotonic()
    records = _outposts[key].play(specs) if key in _outposts else []
    if len(records) < len(specs):
        raise ArenaError("it was stopped in mid-play; start it again")
    return pickle.dumps((records, time.monotonic() - began))


def main() -> None:
    """The process that prepares. It replies with what went wrong, if anything did."""
    requests, replies = take_pipes()
    recipe, agents = pickle.load(requests)
    try:
        game = build_game(recipe)
        game.prepare()
        for agent in agents:
            build_trusted(agent).prepare(game)
    except Exception as error:
        replies.write(explain(error).encode(errors="backslashreplace"))
        replies.flush()
    os._exit(0)
