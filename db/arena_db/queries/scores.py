"""Results, counted by agent and by pairing. Matches that ended in an error are left out."""

from sqlalchemy import Connection, and_, case, func, select

from arena_db.queries import rows_of
from arena_db.records import Row
from arena_db.schema import matches, results


def tally(connection: Connection, tournament: int) -> list[Row]:
    r = results.c
    query = (
        select(
            r.agent,
            func.count().label("matches"),
            func.count().filter(r.outcome == "win").label("wins"),
            func.count().filter(r.outcome == "draw").label("draws"),
            func.count().filter(r.outcome == "loss").label("losses"),
            func.count(r.forfeit).label("forfeits"),
            func.avg(r.payoff).label("mean_payoff"),
        )
        .select_from(matches.join(results))
        .where(matches.c.tournament_id == tournament, r.outcome.is_not(None))
    )
    return rows_of(connection, query.group_by(r.agent).order_by(func.avg(r.payoff).desc()))


def crosstable(connection: Connection, tournament: int) -> list[Row]:
    """For each agent and opponent: how often it finished ahead, level and behind."""
    own, other = results.c, (across := results.alias()).c
    counts = {"wins": own.place < other.place, "draws": own.place == other.place}
    counts["losses"] = own.place > other.place
    query = (
        select(own.agent, other.agent.label("opponent"), func.count().label("matches"))
        .add_columns(*(func.count(case((when, 1))).label(name) for name, when in counts.items()))
        .add_columns(func.avg(own.payoff).label("mean_payoff"))
        .select_from(matches.join(results))
        .join(across, and_(other.match_id == own.match_id, other.seat != own.seat))
        .where(matches.c.tournament_id == tournament, own.outcome.is_not(None))
    )
    return rows_of(connection, query.group_by(own.agent, other.agent))
