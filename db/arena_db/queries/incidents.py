"""What a tournament's summary must point out: forfeits and errors."""

from sqlalchemy import Connection, and_, exists, func, select

from arena_db.queries import ladders, rows_of
from arena_db.records import Row
from arena_db.schema import entrants, logs, matches, results


def forfeits(connection: Connection, tournament: int) -> list[Row]:
    """For each agent, kind of forfeit and message: how many, and the first such match."""
    r = results.c
    calls = ladders.calls(connection, tournament)
    field = select(entrants.c.id).where(entrants.c.tournament_id.in_(calls))
    counts = exists().where(matches.c.id == r.match_id, ladders.counts_in(connection, tournament))
    query = (
        select(r.agent, r.forfeit, func.count().label("matches"))
        .add_columns(func.min(r.match_id).label("match"), logs.c.message)
        .outerjoin(logs, and_(logs.c.match_id == r.match_id, logs.c.seat == r.seat))
        .where(r.entrant_id.in_(field), r.forfeit.is_not(None), counts)
        .group_by(r.agent, r.forfeit, logs.c.message)
    )
    return rows_of(connection, query)


def errors(connection: Connection, tournament: int) -> Row:
    """How many matches the game itself broke, the first of them, and its message."""
    m = matches.c
    query = (
        select(func.count().label("matches"), func.min(m.id).label("match"), logs.c.message)
        .select_from(matches)
        .outerjoin(logs, and_(logs.c.match_id == m.id, logs.c.seat.is_(None)))
        .where(ladders.counts_in(connection, tournament), m.ending == "error")
    )
    return rows_of(connection, query)[0]
