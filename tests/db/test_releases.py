"""The second promise: a database written by a release opens, whole, in every later one.

Each file in `releases/` was written by the release that brought its format, and never changes.
`python -m tests.db.test_releases` writes the one for a new format.
"""

import gzip
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import arena
from arena_db import connection
from arena_db.migrations import FORMATS
from arena_db.schema import metadata
from tests.submissions import hand_in
from tests.terminal import Terminal

FOLDER = Path(__file__).with_name("releases")
GAMES = [
    "tictactoe",
    "connect4",
    "pig:players=3,goal=10",
    "2048",
    "kuhn",
    "rps:rounds=3",
    "dilemma:rounds=3,noise=0.1",
    "cournot:rounds=2",
]


def everything(path, columns=None):
    """Each table's rows. Given an older file's `columns`, only those."""
    with closing(sqlite3.connect(path)) as file:
        if columns is None:
            tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'alem%'"
            columns = {
                table: [row[1] for row in file.execute(f"PRAGMA table_info({table})")]
                for (table,) in file.execute(tables).fetchall()
            }
        rows = {
            table: sorted(file.execute(f"SELECT {', '.join(names)} FROM {table}"), key=repr)
            for table, names in columns.items()
        }
    return columns, rows


@pytest.mark.parametrize("version", FORMATS)
def test_a_releases_database_is_read_whole_and_can_be_added_to(terminal, version):
    path = terminal.folder / "arena.db"
    path.write_bytes(gzip.decompress((FOLDER / f"format_{version}.db.gz").read_bytes()))
    columns, rows = everything(path)
    database = arena.Database(path)
    assert all(rows.values())
    assert {table: len(list(database.export(table))) for table in rows} == {
        table: len(kept) for table, kept in rows.items()
    }
    assert everything(path, columns)[1] == rows

    for tournament in database.tournaments():
        standings = database.standings(tournament["id"])
        assert len(standings) == tournament["agents"]
        assert database.stats(tournament["id"])
        assert f'game = "{tournament["game"]}"' in database.config(tournament["id"])
    for match in database.history(limit=None):
        shown = terminal("show", match["match"])
        length = "1 ply" if match["plies"] == 1 else f"{match['plies']} plies"
        assert length in shown.stdout and "warning" not in shown.stderr
    assert database.sprt("test")["pairs"] == 2

    terminal("resume", "unfinished", "--allow-changes")  # The bundled agents may have moved on.
    assert len(database.history(tournament="unfinished")) == 2


@pytest.mark.parametrize("version", FORMATS)
def test_a_migrated_database_has_the_schema_of_a_new_one(terminal, version):
    old, new = terminal.folder / "old.db", terminal.folder / "new.db"
    old.write_bytes(gzip.decompress((FOLDER / f"format_{version}.db.gz").read_bytes()))
    schemas = []
    for path in (old, new):
        with connection.writing(path) as opened:
            assert compare_metadata(MigrationContext.configure(opened), metadata) == []
        with closing(sqlite3.connect(path)) as file:
            names = file.execute("SELECT type, name FROM sqlite_master ORDER BY name").fetchall()
        schemas.append((names, everything(path)[0]))
    assert schemas[0] == schemas[1]


def write_release(terminal):
    quick = ["--seed", "1", "--nodes", "100"]
    for game in GAMES:
        agents = ["pvs", "mcts"] if game in GAMES[:2] else ["random"] * (2 + ("=3,goal" in game))
        terminal("run", game, *agents, *quick, "--max-plies", "60")
    terminal("review", "--tournament", "1")
    terminal("sprt", "tictactoe", "greedy", "random", "--max-pairs", "2", "--name", "test", *quick)
    hand_in(terminal, "broken", "print('hello'); return 0")
    terminal("run", "tictactoe", "broken", "random", "--plugins", "class", *quick)
    terminal("run", "tictactoe", "greedy", "random", "--name", "unfinished", *quick)
    for table, key in (("moves", "match_id"), ("results", "match_id"), ("matches", "id")):
        terminal.sql(f"DELETE FROM {table} WHERE {key} = (SELECT max(id) FROM matches)")
    terminal.sql(
        "UPDATE tournaments SET status = 'unfinished', finished_at = NULL WHERE name = 'unfinished'"
    )
    terminal.sql(f"UPDATE tournaments SET plan = replace(plan, '{terminal.folder}/', '')")
    terminal.sql("VACUUM")
    with (FOLDER / f"format_{FORMATS[-1]}.db.gz").open("xb") as file:
        file.write(gzip.compress((terminal.folder / "arena.db").read_bytes(), mtime=0))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write_release(Terminal(Path(folder)))
