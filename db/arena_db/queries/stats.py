"""Search statistics, summed over the moves that agents chose."""

from typing import Any

from sqlalchemy import ColumnElement, Connection, and_, case, func, select

from arena_db.queries import ladders, rows_of
from arena_db.records import Row
from arena_db.schema import matches, moves, results, verdicts

PHASES = ("opening", "middle", "end")
"""The thirds of a match, by ply."""


def stats(connection: Connection, tournament: int, *, by_phase: bool) -> list[Row]:
    m, r, v = moves.c, results.c, verdicts.c
    third = (m.ply - 1) * len(PHASES) // matches.c.plies
    groups = [r.agent, third] if by_phase else [r.agent]
    phase = [case(dict(enumerate(PHASES)), value=third).label("phase")] if by_phase else []
    # A search that samples reports no leaves, and its nodes don't grow with its depth.
    is_full_width = and_(m.depth > 0, m.nodes > 0, m.leaves.is_not(None))
    branching = case((is_full_width, func.pow(m.nodes, 1.0 / m.depth)))
    query = (
        select(
            r.agent,
            *phase,
            func.count().label("moves"),
            func.avg(m.nodes).label("nodes"),
            func.avg(m.depth).label("depth"),
            func.avg(m.seconds).label("seconds"),
            _ratio(m.nodes, m.seconds).label("nodes_per_second"),
            _ratio(m.cutoffs, m.nodes - m.leaves).label("cutoff_rate"),
            func.avg(branching).label("branching_factor"),
            func.count(v.ply).label("reviewed"),
            func.avg(v.blunder).label("blunder_rate"),
        )
        .select_from(matches.join(moves))
        .join(results, and_(r.match_id == m.match_id, r.seat == m.seat))
        .outerjoin(verdicts, and_(v.match_id == m.match_id, v.ply == m.ply))
        .where(ladders.counts_in(connection, tournament), m.seconds.is_not(None))
    )
    return rows_of(connection, query.group_by(*groups).order_by(*groups))


def _ratio(top: ColumnElement[Any], bottom: ColumnElement[Any]) -> ColumnElement[Any]:
    """One total over another, from the moves that report both. `total` can't overflow."""
    both = and_(top.is_not(None), bottom.is_not(None))
    return func.total(top).filter(both).op("/")(func.total(bottom).filter(both))
