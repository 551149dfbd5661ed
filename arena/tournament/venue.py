"""Where a tournament's matches are played and kept. None of it bears on their results."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from arena.isolation import sandbox
from arena.limits import check_number
from arena.match.spec import MatchSpec
from arena.processes.cores import core_count
from arena.tournament.fixtures import Fixtures
from arena.workers.batches import Batches
from arena.workers.pool import Deliveries, work_locally
from arena.workers.refereeing import REFEREEING
from arena_db.records import MatchRecord

MAX_JOBS = 1_024

log = logging.getLogger("arena")


@dataclass
class Venue:
    """Call `prepare`, and then `play`."""

    database: Path
    jobs: int | None
    progress: bool
    cluster: str | None = None
    """The address of a Dask scheduler, to play there in place of here."""

    def __post_init__(self) -> None:
        check_number("jobs", self.jobs, 1, MAX_JOBS)
        self._play: Callable[[Batches[MatchSpec]], Deliveries[MatchRecord]]
        self._play = partial(work_locally, REFEREEING, jobs=self.jobs or core_count())

    def prepare(self, fixtures: Fixtures) -> None:
        if self.cluster is not None:
            self._go_to_cluster(self.cluster, fixtures)
        if fixtures.plan.isolation == "sandbox":
            sources = [each.source for each in fixtures.catalog.inventories]
            drop_ins = [source.path for source in sources if source.is_drop_in]
            sandbox.check_hidden([self.database, *drop_ins], sources)
        fixtures.prepare()

    def play(self, batches: Batches[MatchSpec]) -> Deliveries[MatchRecord]:
        return self._play(batches)

    def _go_to_cluster(self, address: str, fixtures: Fixtures) -> None:
        from arena.cluster import dispatch  # A local run need not wait for asyncio to load.

        if self.jobs is not None:
            log.warning("--jobs has no say on a cluster, where each thread plays one match")
        orders = dispatch.orders_for(fixtures, self.database)
        dispatch.check_cluster(address, orders)
        self._play = partial(dispatch.play_on_cluster, address=address, orders=orders)
