"""Tournaments: which there are, and what each planned."""

from typing import NamedTuple

from sqlalchemy import Connection, func, select

from arena_db.errors import QueryError, not_found
from arena_db.queries import MAX_ID, rows_of
from arena_db.records import EntrantRecord, Row, TournamentRecord
from arena_db.schema import entrants, matches, tournaments


class StoredTournament(NamedTuple):
    id: int
    status: str
    record: TournamentRecord
    entrants: tuple[EntrantRecord, ...]
    """In the plan's order, each as it last played."""


def listing(connection: Connection, only: int | None = None) -> list[Row]:
    """Every tournament, newest first, or `only` one."""
    t = tournaments.c
    agents = select(func.count(entrants.c.agent.distinct())).where(entrants.c.tournament_id == t.id)
    played = select(func.count()).where(matches.c.tournament_id == t.id)
    query = select(
        t.id,
        t.name,
        t.game,
        agents.scalar_subquery().label("agents"),
        played.scalar_subquery().label("matches"),
        t.size,
        t.status,
        t.started_at,
        t.seed,
    )
    query = query if only is None else query.where(t.id == only)
    return rows_of(connection, query.order_by(t.id.desc()))


def headings(connection: Connection, newest: int, limit: int) -> list[Row]:
    """The tournaments from the id `newest` down, with nothing that would have to be counted."""
    t = tournaments.c
    query = select(t.id, t.name, t.game, t.size, t.status, t.started_at).where(t.id <= newest)
    return rows_of(connection, query.order_by(t.id.desc()).limit(limit))


def find(connection: Connection, which: int | str | None) -> int:
    """The id of the tournament with this id or name, or of the latest."""
    t = tournaments.c
    query = select(func.max(t.id))
    if which is not None:
        text = str(which)
        is_id = text.isdecimal() and len(text) < len(str(MAX_ID))
        query = query.where(t.id == int(text) if is_id else t.name == text)
    if found := connection.scalar(query):
        return int(found)
    if which is None:
        raise QueryError("the database holds no tournament yet", hint="start one with `arena run`")
    names = connection.scalars(select(t.name).where(t.name.is_not(None))).all()
    raise not_found("there is no tournament", str(which), names, "`arena tournaments` lists them")


def named(connection: Connection, name: str) -> list[int]:
    """The ids of the tournaments with this name, oldest first. Only a ladder's share one."""
    t = tournaments.c
    return list(connection.scalars(select(t.id).where(t.name == name).order_by(t.id)))


def find_all(connection: Connection, which: int | str | None) -> list[int]:
    """As `find`, but a ladder's name stands for all its tournaments, and None for every one."""
    if which is None:
        up_to_latest = select(tournaments.c.id).where(tournaments.c.id <= find(connection, None))
        return list(connection.scalars(up_to_latest.order_by(tournaments.c.id)))
    return named(connection, str(which)) or [find(connection, which)]


def load(connection: Connection, tournament: int) -> StoredTournament:
    columns = tournaments.c[("status", *TournamentRecord._fields)]
    status, *fields = connection.execute(
        select(*columns).where(tournaments.c.id == tournament)
    ).one()
    rows = connection.execute(
        select(*entrants.c[EntrantRecord._fields])
        .where(entrants.c.tournament_id == tournament)
        .order_by(entrants.c.id)
    )
    latest = {row.agent: EntrantRecord(*row) for row in rows}
    return StoredTournament(tournament, status, TournamentRecord(*fields), tuple(latest.values()))


def played(connection: Connection, tournament: int, size: int) -> bytearray:
    """A flag for each match number from 0 to `size`: whether it is stored."""
    flags = bytearray(size + 1)
    numbers = select(matches.c.number).where(matches.c.tournament_id == tournament)
    for number in connection.scalars(numbers):
        flags[number] = True
    return flags
