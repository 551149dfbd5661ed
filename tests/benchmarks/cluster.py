"""Two Dask workers against `--jobs 2`, and the most that one host can take in."""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, process_time

import arena
from arena import storage
from arena.tournament.fixtures import Fixtures
from arena.tournament.worker import REFEREEING, Worker
from arena_db.writer import Writer, add_tournament
from tests.dask_cluster import Cluster

LIMITS = arena.Limits(nodes=8_000)
PLAN = arena.Plan("connect4", ["pvs", "alphabeta"], rounds=300, seed=1, limits=LIMITS)


def rate(db, **where):
    """Matches a second over the whole call, and the host's own CPU seconds for each."""
    began, worked = monotonic(), process_time()
    arena.run(PLAN, db=db, **where)
    seconds, work, matches = monotonic() - began, process_time() - worked, 2 * PLAN.rounds
    with closing(sqlite3.connect(db)) as connection:
        [(plies,)] = connection.execute("SELECT avg(plies) FROM matches")
    print(
        f"{next(iter(where))}: {matches / seconds:.1f} matches a second, {plies:.0f} plies and "
        f"{2000 * seconds / matches:.0f} ms each, {1000 * work / matches:.2f} ms of it in the host"
    )
    return matches / seconds


def against_local(folder):
    import distributed  # noqa: F401  (So that the host's CPU time is for matches alone.)

    Fixtures.draw_up(PLAN).prepare()
    local = rate(folder / "local.db", jobs=2)
    with closing(Cluster(folder / "cluster")) as cluster:
        cluster.add_workers("one", "two")
        print(f"ratio: {rate(folder / 'cluster.db', cluster=cluster.address) / local:.1%}")


def writer_ceiling(folder, matches=20_000, together=200):
    fixtures = Fixtures.draw_up(PLAN)
    with closing(Worker(REFEREEING)) as worker:
        samples = list(worker.work(list(fixtures.specs())[:20]))
    records = [samples[n % len(samples)]._replace(number=n) for n in range(matches)]
    with storage.writing(folder / "writer.db") as connection:
        with connection.begin():
            writer = Writer(connection, add_tournament(connection, fixtures.record()))
            writer.enter(fixtures.entrant_records())
        began = monotonic()
        for first in range(0, matches, together):
            writer.add_matches(records[first : first + together])
        seconds = monotonic() - began
    moves = sum(len(record.moves) for record in records)
    print(f"writer: {matches / seconds:,.0f} matches and {moves / seconds:,.0f} moves a second")


FIGURES = {"rate": against_local, "writer": writer_ceiling}

if __name__ == "__main__":
    for name in sys.argv[1:] or FIGURES:
        with TemporaryDirectory() as scratch:
            FIGURES[name](Path(scratch))
