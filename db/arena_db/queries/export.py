"""Flat rows for other tools, streamed in the order of an index so that nothing is held."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Select, and_, select

from arena_db.records import Row
from arena_db.schema import entrants, logs, matches, moves, results, tournaments, verdicts


def export(connection: Connection, table: str, wanted: Sequence[int] | None) -> Iterator[Row]:
    """A table's rows, with the names that make each readable alone."""
    ids = select(tournaments.c.id).order_by(tournaments.c.id)
    for each in connection.scalars(ids).all() if wanted is None else wanted:
        rows = connection.execute(_query(table, each))
        names = [str(name) for name in rows.keys()]  # noqa: SIM118
        for row in rows:
            yield dict(zip(names, row, strict=True))


def _query(table: str, tournament: int) -> Select[Any]:
    m, r = matches.c, results.c
    if table == "tournaments":
        return select(tournaments).where(tournaments.c.id == tournament)
    if table == "entrants":
        return select(entrants).where(entrants.c.tournament_id == tournament)
    within = (
        select(m.tournament_id, tournaments.c.game)
        .select_from(matches.join(tournaments))
        .where(m.tournament_id == tournament)
        .order_by(m.number)
    )
    if table == "matches":
        return within.add_columns(*(column for column in m if column is not m.tournament_id))
    if table == "results":
        return within.add_columns(m.number, m.round, *r).join(results, r.match_id == m.id)
    if table == "verdicts":
        return (
            within.add_columns(m.number, r.agent, moves.c.move, *verdicts.c)
            .join(verdicts, verdicts.c.match_id == m.id)
            .join(moves, and_(moves.c.match_id == m.id, moves.c.ply == verdicts.c.ply))
            .join(results, and_(r.match_id == m.id, r.seat == moves.c.seat))
        )
    part = {"moves": moves, "logs": logs}[table]
    return (
        within.add_columns(m.number, r.agent, *part.c)
        .join(part, part.c.match_id == m.id)
        .outerjoin(results, and_(r.match_id == m.id, r.seat == part.c.seat))
    )
