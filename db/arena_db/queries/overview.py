"""An overview of a tournament: a summary of each match, and search statistics by ply."""

from itertools import groupby
from typing import NamedTuple

from sqlalchemy import Connection, and_, func, select

from arena_db.queries import ladders, rows_of
from arena_db.records import ResultRecord, Row
from arena_db.schema import matches, moves, results


class Brief(NamedTuple):
    """A match without its moves and logs."""

    id: int
    ending: str
    plies: int
    results: tuple[ResultRecord, ...]


def briefs(connection: Connection, tournament: int, limit: int) -> list[Brief]:
    """A tournament's first `limit` matches, in the schedule's order."""
    m = matches.c
    own = select(m.id, m.tournament_id, m.number, m.ending, m.plies)
    own = own.where(ladders.counts_in(connection, tournament))
    first = own.order_by(m.tournament_id, m.number).limit(limit).subquery().c
    rows = connection.execute(
        select(first.id, first.ending, first.plies, *results.c[ResultRecord._fields])
        .where(results.c.match_id == first.id)
        .order_by(first.tournament_id, first.number, results.c.seat)
    )
    return [
        Brief(id_, ending, plies, tuple(ResultRecord(*seat[3:]) for seat in seats))
        for (id_, ending, plies), seats in groupby(rows, key=lambda row: row[:3])
    ]


def seats_by_match(connection: Connection, tournament: int) -> list[list[Row]]:
    """Each match's results, with its id and round."""
    m = matches.c
    query = select(m.id, m.round, *results.c[ResultRecord._fields]).select_from(
        matches.join(results)
    )
    rows = rows_of(
        connection, query.where(ladders.counts_in(connection, tournament)).order_by(m.round, m.id)
    )
    return [list(seats) for _, seats in groupby(rows, key=lambda row: row["id"])]


def endings(connection: Connection, tournament: int) -> dict[str, int]:
    """How many matches had each ending."""
    query = select(matches.c.ending, func.count()).where(ladders.counts_in(connection, tournament))
    return dict(connection.execute(query.group_by(matches.c.ending)).all())


def searches_by_ply(connection: Connection, tournament: int, last: int, span: int) -> list[Row]:
    """Each agent's mean depth and nodes over every `span` plies, up to the ply `last`."""
    m, r = moves.c, results.c
    groups = r.agent, (m.ply - 1) // span
    query = (
        select(r.agent, *(func.avg(m[name]).label(name) for name in ("ply", "depth", "nodes")))
        .select_from(matches.join(moves))
        .join(results, and_(r.match_id == m.match_id, r.seat == m.seat))
        .where(ladders.counts_in(connection, tournament), m.seconds.is_not(None), m.ply <= last)
    )
    return rows_of(connection, query.group_by(*groups).order_by(*groups))
