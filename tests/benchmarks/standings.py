"""Standings for 200 agents and 437,800 matches, against reading the results with `sqlite3`.

    python -m tests.benchmarks.standings [FOLDER]

The databases are made up in FOLDER, by default a temporary one, unless they are already there.
"""

import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from time import perf_counter

import numpy as np

import arena
from tests.ratings.simulation import duels
from tests.ratings.stored import store

AGENTS, ROUNDS, REPEATS = 200, 11, 3


def make_up(db, *, by_payoff, repeated):
    results = duels(np.random.default_rng(1), np.linspace(-400, 400, AGENTS), ROUNDS, draws=0.3)
    digests = [number % 400_000 for number in range(len(results.rounds))] if repeated else None
    labels = [f"agent{number}" for number in range(AGENTS)]
    store(db, results, labels, digests=digests, ranked_by_payoff=by_payoff)


def read_plainly(db):
    with closing(sqlite3.connect(db)) as connection:
        query = "SELECT match_id, seat, agent, payoff, outcome, forfeit FROM results"
        return connection.execute(query).fetchall()


def call(db):
    assert len(arena.Database(db).standings()) == AGENTS


def command(db):
    words = [sys.executable, "-m", "arena", "standings", "--db", db]
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL)


def seconds(job, db):
    began = perf_counter()
    job(db)
    return perf_counter() - began


def main(folder):
    cases = {"elo": (False, False), "repeats": (False, True), "payoff": (True, False)}
    print("case      sqlite3  allowed  Python call  whole command")
    for name, (by_payoff, repeated) in cases.items():
        if not (db := folder / f"{name}.db").exists():
            make_up(db, by_payoff=by_payoff, repeated=repeated)
        plain, called, whole = (
            min(seconds(job, db) for _ in range(REPEATS)) for job in (read_plainly, call, command)
        )
        print(f"{name:8}{plain:7.2f} s{2 * plain + 1:7.2f} s{called:11.2f} s{whole:13.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
