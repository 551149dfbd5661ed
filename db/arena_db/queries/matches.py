"""Whole matches, read back as they were written."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, bindparam, select

from arena_db.errors import QueryError
from arena_db.queries import MAX_ID, plain
from arena_db.records import LogRecord, MatchRecord, MoveRecord, ResultRecord
from arena_db.schema import logs, matches, moves, results


class StoredMatch(NamedTuple):
    id: int
    tournament: int
    record: MatchRecord


def _part(table: Table, fields: tuple[str, ...]) -> Any:
    chosen = select(*table.c[fields]).where(table.c.match_id == bindparam("id"))
    return chosen.order_by(table.c[fields[0]])


_HEAD = select(matches).where(matches.c.id == bindparam("id"))
_RESULTS = _part(results, ResultRecord._fields)
_MOVES = _part(moves, MoveRecord._fields)
_LOGS = _part(logs, LogRecord._fields)


def load(connection: Connection, match: int) -> StoredMatch:
    match = plain(match)
    which = {"id": match}
    head = connection.execute(_HEAD, which).first() if 0 < match <= MAX_ID else None
    if head is None:
        raise QueryError(f"there is no match {match}", hint="`arena history` lists them")
    record = MatchRecord(
        head.number,
        head.round,
        head.ending,
        head.position,
        head.opening_plies,
        head.digest,
        head.started_at,
        tuple(ResultRecord(*row) for row in connection.execute(_RESULTS, which)),
        tuple(MoveRecord(*row) for row in connection.execute(_MOVES, which)),
        tuple(LogRecord(*row) for row in connection.execute(_LOGS, which)),
    )
    return StoredMatch(match, head.tournament_id, record)


def tournament_of(connection: Connection, match: int) -> int:
    """The id of a match's tournament, or 0 if there is no such match."""
    return connection.scalar(select(matches.c.tournament_id).where(matches.c.id == match)) or 0


def ids_of(connection: Connection, tournament: int) -> Iterator[int]:
    """The ids of a tournament's matches in the schedule's order, streamed."""
    ids = select(matches.c.id).where(matches.c.tournament_id == tournament)
    return iter(connection.scalars(ids.order_by(matches.c.number)))
