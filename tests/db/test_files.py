import os
import sqlite3
from contextlib import closing
from unittest.mock import patch

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from arena_db import connection, migrations, schema

RUN = ["run", "tictactoe", "random", "random", "--isolation", "none"]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_migrations_build_the_schema(tmp_path):
    with connection.writing(tmp_path / "new.db") as opened:
        assert compare_metadata(MigrationContext.configure(opened), schema.metadata) == []
        assert opened.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
    scripts = ScriptDirectory(migrations.__path__[0]).walk_revisions()
    assert tuple(script.revision for script in scripts)[::-1] == migrations.FORMATS


@pytest.mark.parametrize("words", [["history"], ["sql", "SELECT 1"], ["export"], ["resume"]])
def test_a_query_never_creates_a_database(terminal, words):
    assert "there is no database" in terminal.error(*words, status=1)
    assert contents(terminal.folder) == {}


@pytest.mark.parametrize("kind", ["text", "one byte", "delete", "wal"])
def test_a_strangers_file_is_refused_and_left_untouched(terminal, kind):
    if kind in ("delete", "wal"):
        with closing(sqlite3.connect(terminal.folder / "arena.db")) as other:
            other.executescript(f"PRAGMA journal_mode = {kind}; CREATE TABLE matches (id)")
    else:
        terminal.write("arena.db", "my thesis" * 99 if kind == "text" else "x")
    before = contents(terminal.folder)
    for words in (RUN, ["history"]):
        assert "not an arena database" in terminal.error(*words, status=1)
    assert contents(terminal.folder) == before


def test_a_newer_releases_file_is_refused_and_left_untouched(terminal):
    terminal(*RUN)
    terminal.sql("UPDATE alembic_version SET version_num = '99'")
    before = contents(terminal.folder)
    for words in (RUN, ["history"]):
        assert "from a newer release" in terminal.error(*words, status=1)
    assert contents(terminal.folder) == before


def test_a_read_only_file_can_be_queried_and_refuses_a_run(terminal):
    """Root may write anywhere, so SQLite is told what the system would tell anyone else."""
    terminal(*RUN)
    before, really_open = contents(terminal.folder), connection._open

    def open_read_only(path, mode, *pragmas):
        return really_open(path, mode.replace("mode=rw", "mode=ro"), *pragmas)

    with patch.object(os, "access", lambda path, mode: mode != os.W_OK):
        assert len(terminal.rows("history")) == 2
        assert contents(terminal.folder) == before
        with patch.object(connection, "_open", open_read_only):
            assert "make the file and its folder writable" in terminal.error(*RUN, status=1)


def test_the_file_comes_from_the_flag_or_else_the_environment(terminal, monkeypatch):
    monkeypatch.setenv("ARENA_DB", "from env?#%.db")
    terminal(*RUN)
    terminal(*RUN, "--db", "flag.db")
    assert set(contents(terminal.folder)) == {"from env?#%.db", "flag.db"}
    assert "folder exists" in terminal.error(*RUN, "--db", "no/where.db", status=1)
