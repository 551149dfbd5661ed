"""Opens the database, and turns its errors into `ArenaError`."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection

from arena.api.errors import ArenaError, UsageError
from arena_db import connection
from arena_db.errors import DatabaseError, QueryError

File = str | os.PathLike[str] | None
Which = int | str | None
"""A tournament's id or name. None is the latest."""

_NO_PATH = re.compile(r":memory:$|file:|sqlite(\+\w+)?:", re.IGNORECASE)
"""What `sqlite3` and SQLAlchemy take in place of a path."""


def database_path(db: File) -> Path:
    path = Path(db or os.environ.get("ARENA_DB") or "arena.db")
    if _NO_PATH.match(path.as_posix()):
        raise UsageError(
            f"the database is a file, which each query opens anew, so it can't be {str(path)!r}",
            hint="give a path; for results that you won't keep, one in a temporary folder",
        )
    return path.expanduser()


@contextmanager
def reading(db: File, *, may_upgrade: bool = True) -> Iterator[Connection]:
    with _translated(), connection.reading(database_path(db), may_upgrade=may_upgrade) as opened:
        yield opened


@contextmanager
def writing(db: File) -> Iterator[Connection]:
    with _translated(), connection.writing(database_path(db)) as opened:
        yield opened


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except QueryError as error:
        raise UsageError(error.problem, hint=error.hint) from error
    except DatabaseError as error:
        failure = ArenaError(error.problem, hint=error.hint)
        for note in getattr(error.__cause__, "__notes__", ()):
            failure.add_note(note)
        raise failure from error
    except UnicodeEncodeError as error:
        raise UsageError(f"{error.object!r:.60} is not valid text", hint="type it again") from error
