"""Where a tournament's matches are played and kept. None of it bears on their results."""

from dataclasses import dataclass
from pathlib import Path

from arena.isolation import sandbox
from arena.limits import check_number
from arena.processes.cores import core_count
from arena.tournament.batches import Batches
from arena.tournament.fixtures import Fixtures
from arena.tournament.pool import Deliveries, play_locally

MAX_JOBS = 1_024


@dataclass(frozen=True)
class Venue:
    database: Path
    jobs: int | None
    progress: bool
    cluster: str | None = None
    """The address of a Dask scheduler, to play there in place of here."""

    def __post_init__(self) -> None:
        check_number("jobs", self.jobs, 1, MAX_JOBS)

    def prepare(self, fixtures: Fixtures) -> None:
        if fixtures.plan.isolation == "sandbox":
            sources = [each.source for each in fixtures.catalog.inventories]
            drop_ins = [source.path for source in sources if source.is_drop_in]
            sandbox.check_hidden([self.database, *drop_ins], sources)
        fixtures.prepare()

    def play(self, batches: Batches) -> Deliveries:
        return play_locally(batches, self.jobs or core_count())
