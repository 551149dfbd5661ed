"""A reader whom the system really forbids to write, in a process of its own."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest

from tests.db.test_files import RUN, contents

IS_ROOT = os.name == "posix" and os.geteuid() == 0
UNPRIVILEGED = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if IS_ROOT else []
SLOW_READER = """
import arena
rows = arena.Database().sql("SELECT n FROM filler")
first = next(rows)
input("begun\\n")
print(first["n"] + sum(row["n"] for row in rows))
print(*next(arena.Database().sql("SELECT sum(n) FROM filler")).values())
"""
# The next format, which adds a table.
LATER_RELEASE = """
import arena
from arena_db import connection
def upgrade(opened):
    opened.exec_driver_sql("CREATE TABLE added AS SELECT count(*) AS n FROM matches")
    opened.exec_driver_sql("UPDATE alembic_version SET version_num = 'next'")
connection.FORMATS, connection.upgrade = (*connection.FORMATS, "next"), upgrade
for _ in range(2):
    print(*next(arena.Database().sql("SELECT n FROM added")).values())
"""

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        os.name != "posix" or (IS_ROOT and not shutil.which("setpriv")),
        reason="it needs POSIX permissions, and root needs setpriv to give up its privileges",
    ),
]


@pytest.fixture
def db(terminal):
    terminal(*RUN)
    yield terminal.folder / "arena.db"
    permit(terminal.folder, 0o755, 0o644)


@pytest.fixture
def start(db, tmp_path_factory):
    """Starts Python as the reader, who must leave nothing in its temporary folder."""
    scratch = tmp_path_factory.mktemp("scratch")
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    env = os.environ | {"TMPDIR": str(scratch)}
    yield lambda *words: subprocess.Popen(
        [*UNPRIVILEGED, sys.executable, *words], cwd=db.parent, env=env, text=True, **pipes
    )
    assert list(scratch.iterdir()) == []


def permit(folder, folder_mode=0o555, file_mode=0o444):
    folder.chmod(folder_mode)
    for file in folder.iterdir():
        file.chmod(file_mode)


@contextmanager
def owner(db, script):
    permit(db.parent, 0o755, 0o644)
    with closing(sqlite3.connect(db, isolation_level=None)) as connection:
        connection.executescript(script)
        yield connection


@pytest.mark.parametrize("is_in_use", [False, True])
def test_a_reader_sees_one_moment_though_the_owner_writes(db, start, is_in_use):
    fill = """
        CREATE TABLE filler AS WITH RECURSIVE up(n) AS
        (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 20000) SELECT n, zeroblob(300) FROM up
    """
    with owner(db, fill) as connection:
        if not is_in_use:
            connection.close()
        permit(db.parent)
        reader = start("-c", SLOW_READER)
        assert reader.stdout.readline() == "begun\n"
        with owner(db, "DELETE FROM filler WHERE n > 3; VACUUM; PRAGMA wal_checkpoint"):
            pass
    permit(db.parent)
    assert reader.communicate("\n") == (f"{20_000 * 20_001 // 2}\n6\n", "")


@pytest.mark.parametrize("is_in_use", [False, True])
def test_an_older_format_is_migrated_in_a_copy(db, start, is_in_use):
    with owner(db, "UPDATE tournaments SET name = 'cup'") as connection:
        if not is_in_use:
            connection.close()
        permit(db.parent)
        before = {path.name: path.stat().st_mtime_ns for path in db.parent.iterdir()}
        assert start("-c", LATER_RELEASE).communicate() == ("2\n2\n", "")
        assert {path.name: path.stat().st_mtime_ns for path in db.parent.iterdir()} == before


def test_a_log_that_was_copied_without_its_index_is_read(db, start):
    with owner(db, "UPDATE tournaments SET name = 'cup'"):
        for part in ("", "-wal"):
            shutil.copy(f"{db}{part}", db.with_name(f"copy.db{part}"))
    permit(db.parent)
    assert "cup" in start("-m", "arena", "tournaments", "--db", "copy.db").communicate()[0]


@pytest.mark.parametrize("modes", [(0o555, 0o444), (0o755, 0o444), (0o555, 0o644)])
def test_a_query_works_a_run_is_refused_and_neither_leaves_a_trace(db, start, modes):
    permit(db.parent, *modes)
    before = contents(db.parent)
    query, run = start("-m", "arena", "history", "--format", "jsonl"), start("-m", "arena", *RUN)
    assert len(query.communicate()[0].splitlines()) == 2
    assert "make the file and its folder writable" in run.communicate()[1]
    assert contents(db.parent) == before
