"""The queries. Each takes a connection and returns plain data."""

from typing import Any

from sqlalchemy import Connection, Executable, Select, func, select

from arena_db.records import Row

MAX_ID = 2**63 - 1


def plain(value: Any) -> Any:
    """A NumPy scalar as Python's own. SQLite would take it for a blob, which equals no number."""
    return value.item() if getattr(value, "shape", None) == () else value


def rows_of(connection: Connection, query: Executable) -> list[Row]:
    return [dict(row) for row in connection.execute(query).mappings()]


def columns_of(connection: Connection, query: Select[*tuple[Any, ...]]) -> dict[str, str]:
    """Each column as one text, with commas. That is several times faster to read than rows."""
    joined = (func.group_concat(column).label(column.name) for column in query.subquery().c)
    row = connection.execute(select(*joined)).mappings().one()
    return {name: text or "" for name, text in row.items()}
