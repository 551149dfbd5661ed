"""Two Dask workers against `--jobs 2`, and the most that one host can take in.

Name the figures to measure, or none for both: rate, ceiling.
"""

import asyncio
import pickle
import sys
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, process_time

import distributed  # noqa: F401  (Now, so that no run pays for it.)
import psutil

import arena
from arena.executors.cluster.scheduler import session
from arena.executors.match_task import PLAY_MATCH
from arena.executors.worker import Worker
from arena.tournament import storage
from arena.tournament.resolve import resolve
from arena.tournament.versions import Versions
from arena_db.writer import Writer, add_tournament
from tests.executors.dask_cluster import Cluster

LIMITS = arena.Limits(nodes=30_000)
PLAN = arena.Plan("connect4", ["pvs", "alphabeta"], rounds=120, seed=1, limits=LIMITS)
BATCH_SECONDS = 0.5


def against_local(folder, pairs=3):
    """Whole calls, start-up included. Dask is not running while the local run is timed."""

    def timed(**where):
        began = monotonic()
        arena.run(PLAN, db=folder / "arena.db", **where)
        return monotonic() - began

    resolve(PLAN).prepare()
    times, matches = [], 2 * PLAN.rounds
    for pair in range(pairs):
        here = timed(jobs=2)
        with closing(Cluster(folder / str(pair))) as cluster:
            cluster.add_workers("one", "two")
            there = timed(cluster=cluster.address)
        times.append((here, there))
        print(
            f"matches of {2000 * here / matches:.0f} ms: {matches / here:.1f} a second with "
            f"--jobs 2, {matches / there:.1f} on Dask, {here / there:.0%}"
        )
    here, there = map(sum, zip(*times, strict=True))
    print(f"in all: {here / there:.0%} (target 85%)")


def seconds_a_match(folder, matches=10_000, together=200):
    """The host's time to make a spec, and to read and write its record."""
    resolved = resolve(replace(PLAN, rounds=matches // 2))
    with closing(Worker(PLAY_MATCH)) as worker:
        samples = list(
            worker.work(list(islice(resolved.specs(resolved.format.schedule(None).pairings), 20)))
        )
    records = [pickle.dumps(samples[n % len(samples)]._replace(number=n)) for n in range(matches)]
    specs, writing = resolved.specs(resolved.format.schedule(None).pairings), 0
    with storage.writing(folder / "arena.db") as connection:
        with connection.begin():
            writer = Writer(
                connection,
                add_tournament(connection, Versions(resolved, Path()).tournament_record()),
            )
            writer.enter(Versions(resolved, Path()).entrant_records())
        began = monotonic()
        for first in range(0, matches, together):
            pickle.dumps(list(islice(specs, together)))
            finished = [pickle.loads(each) for each in records[first : first + together]]
            writing -= monotonic()
            writer.add_matches(finished)
            writing += monotonic()
        seconds = monotonic() - began
    moves = sum(len(record.moves) for record in samples) / len(samples)
    print(
        f"the writer alone: {matches / writing:,.0f} matches of {moves:.0f} moves a second, "
        f"{matches * moves / writing:,.0f} moves; with specs and records {matches / seconds:,.0f}"
    )
    return seconds / matches


def seconds_a_task(folder, tasks=1_000, together=50):
    """The host's CPU time for one Dask task."""

    async def submit_all(scheduler):
        [machine] = await scheduler.list_workers()
        function = scheduler.submit(machine, type, b"")

        async def feed():
            for _ in range(tasks // together):
                await scheduler.submit(machine, function, b"x")

        await asyncio.gather(*(feed() for _ in range(together)))

    with closing(Cluster(folder / "cluster")) as cluster:
        cluster.add_workers("one")
        dask = psutil.Process(cluster.processes["scheduler"].pid)
        before = process_time(), sum(dask.cpu_times()[:2])
        with session(cluster.address, submit_all) as done:
            done.result()
        host, theirs = process_time() - before[0], sum(dask.cpu_times()[:2]) - before[1]
    print(f"a task: {1000 * host / tasks:.2f} ms in the host, {1000 * theirs / tasks:.2f} in Dask")
    return host / tasks


def ceiling(folder):
    match, task = seconds_a_match(folder), seconds_a_task(folder)
    for length in (0.05, 0.5, 5):
        cores = 1 / (match / length + task / max(length, BATCH_SECONDS))
        print(f"matches of {length} s: the host is busy at {cores:,.0f} cores")


FIGURES = {"rate": against_local, "ceiling": ceiling}

if __name__ == "__main__":
    for name in sys.argv[1:] or FIGURES:
        with TemporaryDirectory() as scratch:
            FIGURES[name](Path(scratch))
