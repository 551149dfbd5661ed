import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from arena_db import connection, migrations, schema
from tests.levels import IS_WINDOWS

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


def test_the_file_comes_from_the_flag_or_else_the_environment(terminal, monkeypatch):
    name = "from env#%.db" if IS_WINDOWS else "from env?#%.db"  # No file there has a `?`.
    monkeypatch.setenv("ARENA_DB", name)
    terminal(*RUN)
    terminal(*RUN, "--db", "flag.db")
    assert set(contents(terminal.folder)) == {name, "flag.db"}
    assert "folder exists" in terminal.error(*RUN, "--db", "no/where.db", status=1)
