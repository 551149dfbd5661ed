"""Queries on 1,000 and on 1,000,000 matches: `python -m tests.benchmarks.queries [FOLDER]`.

The large database is a real tournament of 1,000 matches, copied into 99 more tournaments of up
to 500,000 matches. It takes 2 GB, and is kept in FOLDER if one is given.
"""

import shutil
import sqlite3
import sys
import tempfile
import timeit
from contextlib import closing
from functools import partial
from pathlib import Path

import arena
from tests.benchmarks.matches import measure
from tests.terminal import Terminal

AGENTS = ["random", "random", "greedy", "alphabeta:depth=1", "alphabeta:depth=5"]
COPIES = [500, 402, *[1] * 97]
FILTERS = [
    {},
    {"agent": "greedy"},
    {"agent": "alphabeta", "opponent": "greedy"},
    {"agent": "random", "opponent": "alphabeta:depth=5", "outcome": "win"},
    {"agent": "alphabeta:depth=5", "opponent": "random", "outcome": "loss"},
    {"opponent": "greedy"},
    {"game": "connect4"},
    {"tournament": 1},
    {"outcome": "draw"},
    {"outcome": "forfeit"},
    {"outcome": "error"},
    {"since": "7d"},
    {"agent": "greedy", "outcome": "loss", "until": "2026-01-01"},
]


def copy(file, table, where, **changed):
    names = [row[1] for row in file.execute(f"PRAGMA table_info({table})")]
    columns = ", ".join(changed.get(name, name) for name in names)
    file.execute(f"INSERT INTO {table} SELECT {columns} FROM {table} WHERE {where}")


def inflate(path):
    with closing(sqlite3.connect(path)) as file, file:
        done = 1_000
        for tournament, copies in enumerate(COPIES, 2):
            seats = len(AGENTS) * (tournament - 1)
            own = {"tournament_id": str(tournament)}
            copy(file, "tournaments", "id = 1", id=str(tournament), size=str(1_000 * copies))
            copy(file, "entrants", "tournament_id = 1", id=f"id + {seats}", **own)
            for index in range(copies):
                time = {"started_at": f"datetime(started_at, '-{1_000 - done // 1_000} hours')"}
                places = {"number": f"number + {1_000 * index}", "round": f"round + {50 * index}"}
                copy(file, "matches", "id <= 1000", id=f"id + {done}", **own, **time, **places)
                moved = {"match_id": f"match_id + {done}", "entrant_id": f"entrant_id + {seats}"}
                copy(file, "results", "match_id <= 1000", **moved, **time)
                copy(file, "moves", "match_id <= 1000", **moved)
                done += 1_000


def best(call):
    return min(timeit.repeat(call, number=1, repeat=5))


def make_databases(terminal):
    small, large = terminal.folder / "small.db", terminal.folder / "large.db"
    if not large.exists():
        words = ["--rounds", 50, "--isolation", "none", "--seed", 1, "--opening-plies", 12]
        terminal("run", "connect4", *AGENTS, *words, "--db", small)
        inflate(shutil.copy(small, large))
    return small, large


def main(folder):
    terminal = Terminal(folder, has_workers=True)
    small, large = make_databases(terminal)
    sizes = terminal.sql("SELECT count(*), sum(plies) FROM matches", large)[0]
    print("{:,} matches, {:,} moves".format(*sizes))
    calls = {f"history {each}": partial(arena.Database.history, **each) for each in FILTERS}
    calls["show"] = partial(arena.Database.moves, match=500)
    calls["standings"] = partial(arena.Database.standings, tournament=1)
    calls["stats"] = partial(arena.Database.stats, tournament=1)
    for name, call in calls.items():
        few, many = (best(partial(call, arena.Database(path))) for path in (small, large))
        print(f"{few * 1000:7.1f} ms {many * 1000:7.1f} ms {many / few:6.2f}x  {name}")
    for tournament in (1, 3):
        words = ["export", tournament, "--table", "moves", "--db", large]
        _, memory, *_ = measure(terminal, *words, period=0.02 if tournament == 1 else 0.5)
        print(f"export of {[1, *COPIES][tournament - 1] * 1_000:,} matches' moves: {memory:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
