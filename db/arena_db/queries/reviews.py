"""Which moves await a review, and what reviews have found."""

from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, func, or_, select

from arena_db.queries import plain, rows_of
from arena_db.records import Row
from arena_db.schema import matches, moves, results, verdicts
from arena_db.verdicts import Verdict

_ON_ITS_MOVE = and_(verdicts.c.match_id == moves.c.match_id, verdicts.c.ply == moves.c.ply)
_LOSS = verdicts.c.best_value - verdicts.c.value


def backlog(
    connection: Connection, tournament: int, match: int | None, budget: int | None
) -> dict[int, int]:
    """How many moves await a verdict, by match: of one match, or else of the whole tournament."""
    match = plain(match)
    within = matches.c.tournament_id == tournament if match is None else matches.c.id == match
    query = _awaiting(budget, matches.c.id, func.count().label("moves")).where(within)
    return {row["id"]: row["moves"] for row in rows_of(connection, query.group_by(matches.c.id))}


def awaiting(connection: Connection, match: int, budget: int | None) -> list[int]:
    """The plies of a match that have no verdict or, given a `budget`, none made with it."""
    query = _awaiting(budget, moves.c.ply).where(matches.c.id == match)
    return list(connection.scalars(query.order_by(moves.c.ply)))


def of_match(connection: Connection, match: int) -> list[Row]:
    """Each judged move with its verdict, beside its agent's own value and depth."""
    m = moves.c
    query = _judged(
        m.match_id.label("match"),
        m.ply,
        m.seat,
        results.c.agent,
        m.move,
        m.value.label("own_value"),
        m.depth.label("own_depth"),
        *verdicts.c[Verdict._fields[2:]],
        _LOSS.label("loss"),
    )
    return rows_of(connection, query.where(matches.c.id == plain(match)).order_by(m.ply))


def by_agent(connection: Connection, tournament: int) -> list[Row]:
    """Each agent's tally, the fewest blunders a move first, with where it lost the most."""
    v, count = verdicts.c, func.count()
    rate = (count.filter(v.blunder) / count).label("blunder_rate")
    query = _judged(
        results.c.agent,
        count.label("moves"),
        count.filter(v.method == "exact").label("exact"),
        count.filter(v.blunder).label("blunders"),
        rate,
        count.filter(v.threw == "win").label("wins_thrown"),
        count.filter(v.threw == "draw").label("draws_thrown"),
        count.filter(v.horizon).label("horizons"),
        func.avg(_LOSS).label("mean_loss"),
        # SQLite takes a bare column from the row that has the one maximum.
        func.max(_LOSS).label("worst_loss"),
        v.match_id.label("worst_match"),
    ).where(matches.c.tournament_id == tournament)
    rows = rows_of(connection, query.group_by(results.c.agent).order_by(rate, results.c.agent))
    return [
        row
        | {
            "blunder_rate": float(row["blunder_rate"]),
            "worst_match": row["worst_match"] if row["worst_loss"] else None,
        }
        for row in rows
    ]


def _awaiting(budget: int | None, *columns: ColumnElement[Any]) -> Select[Any]:
    """Only a move that an agent chose has a time. A game that failed may fail again."""
    unjudged = verdicts.c.ply.is_(None)
    return (
        select(*columns)
        .select_from(matches.join(moves).outerjoin(verdicts, _ON_ITS_MOVE))
        .where(matches.c.ending != "error", moves.c.seconds.is_not(None))
        .where(unjudged if budget is None else or_(unjudged, verdicts.c.budget != budget))
    )


def _judged(*columns: ColumnElement[Any]) -> Select[Any]:
    by_its_agent = and_(results.c.match_id == moves.c.match_id, results.c.seat == moves.c.seat)
    joined = matches.join(moves).join(verdicts, _ON_ITS_MOVE).join(results, by_its_agent)
    return select(*columns).select_from(joined)
