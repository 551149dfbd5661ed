"""A user's own SQL. It may read, and nothing else."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, cast

from sqlalchemy import Connection

from arena_db.errors import QueryError
from arena_db.queries import plain
from arena_db.records import Row

_READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION}
_READING |= {sqlite3.SQLITE_RECURSIVE}
_READING_PRAGMAS = {"table_info", "table_xinfo", "table_list", "index_list", "index_info"}
_READING_PRAGMAS |= {"foreign_key_list", "foreign_key_check", "integrity_check", "quick_check"}
_STEPS_BETWEEN_SIGNALS = 100_000


def sql(connection: Connection, query: str, parameters: Sequence[Any] = ()) -> Iterator[Row]:
    file = cast(sqlite3.Connection, connection.connection.driver_connection)
    file.set_authorizer(_authorise)
    # Calling back into Python now and then lets Ctrl-C stop a long query.
    file.set_progress_handler(lambda: None, _STEPS_BETWEEN_SIGNALS)
    try:
        cursor = file.execute(query, _plain_values(parameters))
        if cursor.description is None:
            raise QueryError("the query is empty", hint="write a SELECT")
        names = _distinct([column[0] for column in cursor.description])
        for row in cursor:
            values = (value.hex() if isinstance(value, bytes) else value for value in row)
            yield dict(zip(names, values, strict=True))
    except (sqlite3.Error, ValueError) as error:
        code = getattr(error, "sqlite_errorcode", None)
        if code == sqlite3.SQLITE_INTERRUPT:
            raise KeyboardInterrupt from None
        if code in (sqlite3.SQLITE_AUTH, sqlite3.SQLITE_READONLY):
            raise QueryError("sql is read-only", hint="write a SELECT") from None
        cause, way_out = str(error).rstrip("."), "write one SELECT"
        if cause.startswith("no such"):
            way_out = "SELECT sql FROM sqlite_master shows the schema"
        elif "bindings" in cause:
            way_out = "give the parameters as a list, with one value for each ?"
        raise QueryError(f"the query failed: {cause}", hint=way_out) from None


def _plain_values(parameters: Any) -> Any:
    if isinstance(parameters, Mapping):
        return {name: plain(value) for name, value in parameters.items()}
    return list(map(plain, parameters)) if isinstance(parameters, Iterable) else parameters


def _authorise(action: int, subject: str | None, *_: str | None) -> int:
    reads = (
        action in _READING
        or (action == sqlite3.SQLITE_PRAGMA and str(subject).lower() in _READING_PRAGMAS)
        # Table-valued functions such as json_each ask for this. The connection still can't write.
        or (action == sqlite3.SQLITE_UPDATE and subject == "sqlite_master")
    )
    return sqlite3.SQLITE_OK if reads else sqlite3.SQLITE_DENY


def _distinct(names: list[str]) -> list[str]:
    """Two columns with one name, as a join gives, become `id` and `id:2`."""
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name}:{seen[name]}")
    return distinct
