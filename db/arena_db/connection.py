"""Opens a database. Another program's, or a newer release's, is refused and left unchanged."""

import math
import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path

from sqlalchemy import Connection, NullPool, create_engine, event
from sqlalchemy.exc import DBAPIError

from arena_db.errors import DatabaseError
from arena_db.migrations import FORMATS, upgrade
from arena_db.snapshots import Changed, Snapshot, is_writable, snapshot_of, stamps_of

APPLICATION_ID = int.from_bytes(b"ARNA")
BUSY_SECONDS = 60

_ELSEWHERE = "name another file with --db"
_WAYS_OUT = {
    sqlite3.SQLITE_FULL: "free some space",
    sqlite3.SQLITE_IOERR: "check that the disk has space",
    sqlite3.SQLITE_READONLY: f"make the file and its folder writable, or {_ELSEWHERE}",
    sqlite3.SQLITE_CANTOPEN: f"check that its folder exists and is writable, or {_ELSEWHERE}",
    sqlite3.SQLITE_BUSY: "end the transaction that another program holds on it",
    sqlite3.SQLITE_CORRUPT: "restore a backup, or try the sqlite3 shell's .recover",
}


@contextmanager
def reading(path: Path, *, may_upgrade: bool = True) -> Iterator[Connection]:
    """A connection that sees one moment of the database and can't change it.

    A file in an older format is upgraded first: itself if it may be, or else a copy.
    """
    with _explained(path), _readable(path) as source:
        found = _format_of(source, path)
        if found is None:
            raise DatabaseError(
                f"there is no database at {path}", hint="start one with `arena run`"
            )
        if found != FORMATS[-1] and may_upgrade and is_writable(source):
            _migrate(source)
        elif found != FORMATS[-1]:
            snapshot = _upgraded_copy(source.resolve(), stamps_of(source.resolve()))
            source = snapshot.path  # It lasts as long as the snapshot has a name.
        with _connect(source, _reading_mode(source), "BEGIN", "query_only = ON") as connection:
            yield connection


@contextmanager
def writing(path: Path) -> Iterator[Connection]:
    """A connection whose transactions take the write lock first. It creates the file if need be."""
    with _explained(path):
        if path.is_file() and not is_writable(path):
            raise DatabaseError(f"can't write {path}", hint=_WAYS_OUT[sqlite3.SQLITE_READONLY])
        if _format_of(path, path) != FORMATS[-1]:
            _migrate(path)
        _use_wal(path)
        pragmas = "foreign_keys = ON", "synchronous = FULL"
        with _connect(path, "mode=rw", "BEGIN IMMEDIATE", *pragmas) as connection:
            yield connection


@contextmanager
def _readable(path: Path) -> Iterator[Path]:
    """The database itself where SQLite can keep a reader apart from writers, or else a copy."""
    if not path.is_file() or is_writable(path):
        yield path
        return
    deadline = time.monotonic() + BUSY_SECONDS
    while time.monotonic() < deadline:
        if holder := _hold_log(path):
            with closing(holder):
                yield path
            return
        try:
            snapshot = snapshot_of(path)
        except Changed:
            continue
        yield snapshot.path
        return
    raise DatabaseError(f"{path} keeps changing while it is copied", hint="try again later")


def _hold_log(path: Path) -> sqlite3.Connection | None:
    """A connection that keeps a writer's log from being deleted, if there is a log to join."""
    if not all(Path(f"{path.resolve()}-{part}").exists() for part in ("wal", "shm")):
        return None
    try:
        return _open(path, "mode=ro", "schema_version")
    except sqlite3.OperationalError:
        return None


@lru_cache(maxsize=1)
def _upgraded_copy(path: Path, stamps: object) -> Snapshot:
    """A copy of a database that may be in use. Calls share one until its files' stamps change."""
    snapshot = Snapshot()
    source = _open(path, _reading_mode(path))
    with closing(source) as file, closing(_open(snapshot.path, "mode=rwc")) as copy:
        file.backup(copy)
    _migrate(snapshot.path)
    return snapshot


def _format_of(source: Path, path: Path) -> str | None:
    """The format's version, or None if there is no database yet. `source` is `path` or its copy."""
    if not path.exists():
        return None
    if not path.is_file():
        raise DatabaseError(f"{path} is not a file", hint=_ELSEWHERE)
    with closing(_open(source, _reading_mode(source))) as file:
        file.execute("BEGIN")
        (application,) = file.execute("PRAGMA application_id").fetchone()
        tables = {name for (name,) in file.execute("SELECT name FROM sqlite_master")}
        # SQLite takes a file of one byte for an empty one.
        if not application and not tables and path.stat().st_size != 1:
            return None
        if application != APPLICATION_ID or "alembic_version" not in tables:
            raise _not_ours(path)
        (found,) = file.execute("SELECT max(version_num) FROM alembic_version").fetchone()
    if found not in FORMATS:
        raise DatabaseError(
            f"{path} is from a newer release (format {found}; this one reads up to {FORMATS[-1]})",
            hint=f"upgrade the arena, or {_ELSEWHERE}",
        )
    return str(found)


def _reading_mode(path: Path) -> str:
    """How to read without leaving a trace, which depends on whether a write-ahead log is there."""
    if Path(f"{path.resolve()}-wal").exists():
        return "mode=ro"  # Closing a writable connection would fold the log into the file.
    return "mode=rw"  # A read-only connection would leave an empty log behind.


def _migrate(path: Path) -> None:
    # Foreign keys stay off: with them on, rebuilding a table deletes its children.
    with _connect(path, "mode=rwc", "BEGIN IMMEDIATE") as connection, connection.begin():
        connection.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
        upgrade(connection)


def _use_wal(path: Path) -> None:
    """Changing the journal ignores the busy timeout, so wait here."""
    deadline = time.monotonic() + BUSY_SECONDS
    with closing(_open(path, "mode=rw")) as file:
        while True:
            try:
                file.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.02)


def _open(path: Path, mode: str, *pragmas: str) -> sqlite3.Connection:
    # SQLite takes the server of a Windows network path only as a part of the path.
    uri = re.sub("^file://(?!/)", "file:////", f"{path.resolve().as_uri()}?{mode}")
    # With no isolation level the driver begins nothing itself, so DDL rolls back too.
    file = sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS, isolation_level=None)
    for pragma in pragmas:
        file.execute(f"PRAGMA {pragma}")
    if not file.execute("SELECT sqlite_compileoption_used('ENABLE_MATH_FUNCTIONS')").fetchone()[0]:
        file.create_function("pow", 2, math.pow, deterministic=True)
    return file


_opened: ContextVar[sqlite3.Connection] = ContextVar("opened")
# One engine serves every file, since each engine compiles every statement anew.
_engine = create_engine("sqlite://", creator=lambda: _opened.get(), poolclass=NullPool)


def _connect(path: Path, mode: str, begin: str, *pragmas: str) -> Connection:
    _opened.set(_open(path, mode, *pragmas))
    connection = _engine.connect()
    event.listen(connection, "begin", lambda each: each.exec_driver_sql(begin))
    return connection


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        if _code(cause) == sqlite3.SQLITE_NOTADB:
            raise _not_ours(path) from None
        way_out = _WAYS_OUT.get(_code(cause), _ELSEWHERE)
        raise DatabaseError(f"can't use {path}: {cause}", hint=way_out) from error


def _code(error: BaseException | None) -> int:
    """SQLite's primary result code, which is the low byte of the extended one."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _not_ours(path: Path) -> DatabaseError:
    return DatabaseError(f"{path} is not an arena database, and was left as it is", hint=_ELSEWHERE)
