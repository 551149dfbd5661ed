"""The queries. Each takes a connection and returns plain data."""

from sqlalchemy import Connection, Executable

from arena_db.records import Row

MAX_ID = 2**63 - 1


def rows_of(connection: Connection, query: Executable) -> list[Row]:
    return [dict(row) for row in connection.execute(query).mappings()]
